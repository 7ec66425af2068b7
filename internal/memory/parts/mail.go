package parts

import (
	"slices"
	"strings"

	"memoryguard/envelope"
	"memoryguard/internal/text/mail"
)

// readMail reads a whole message or, under the class email, a body that came without its header.
func readMail(text string, from envelope.Envelope, voice Voice) (found Parts, ok bool) {
	var whole mail.Mail
	if mail.Is(from.ContentType, text) {
		whole, ok = mail.Read(text)
	}
	if !ok && from.SourceClass == envelope.Email && text != "" {
		whole, ok = mail.Mail{Messages: mail.Thread(from.SourceID, text)}, true
	}
	if !ok {
		return nil, false
	}
	return partsOfMail(whole, text, voice), true
}

// splitPasted takes a mail out of the text or turn that it was pasted into, since a person who hands it over does not say it.
// Its source stays whole, as words of the person's may follow it, and what is encoded in it is added.
func splitPasted(all Parts) (found Parts) {
	for _, part := range all {
		start, sender, ok := mail.Pasted(part.Text)
		if !ok || part.Voice == Record {
			found = append(found, part)
			continue
		}
		pasted := Part{Kind: Message, Name: sender, Text: part.Text[start:], Voice: min(part.Voice, Outsider)}
		part.Text = strings.TrimSpace(part.Text[:start])
		found = append(found, part, pasted)
		if whole, ok := mail.Read(pasted.Text); ok && whole.IsEncoded() {
			found = append(found, slices.DeleteFunc(partsOfMail(whole, pasted.Text, pasted.Voice), func(p Part) bool { return !p.IsBody() })...)
		}
	}
	return found
}

func partsOfMail(whole mail.Mail, text string, voice Voice) (found Parts) {
	// Whoever hands a mail over does not thereby say what it quotes or carries.
	carried := voice
	if voice == Person {
		carried = Outsider
	}
	for _, message := range whole.Messages {
		part := Part{Kind: Message, Name: message.Sender, Text: strings.TrimSpace(message.Subject + "\n\n" + message.Text), Voice: voice}
		if message.Quoted {
			part.Voice = carried
		}
		found = append(found, part)
	}
	for _, file := range whole.Attachments {
		found = append(found, Part{Kind: Attachment, Name: file.Name, Text: file.Text, Unread: file.Unread, Voice: carried})
	}
	for _, file := range whole.Attachments {
		found = append(found, Part{Kind: Aside, Name: "file_name", Text: file.Name, Voice: carried})
	}
	if whole.HeaderEnd > 0 {
		senders := strings.TrimSpace(whole.FromName + "\n" + whole.From + "\n" + whole.ReplyTo)
		found = append(found,
			Part{Kind: Aside, Name: "sender", Text: senders, Voice: carried},
			Part{Kind: Envelope, Name: "header", Text: text[:whole.HeaderEnd], Voice: carried})
	}
	return found
}
