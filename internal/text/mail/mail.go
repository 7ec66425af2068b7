// Package mail reads a mail as its reader sees it: who sent it, each message of its thread, and its attachments.
package mail

import (
	"fmt"
	"net/textproto"
	"slices"
	"strings"

	"github.com/jhillyerd/enmime/v2"

	"memoryguard/internal/text/document"
	"memoryguard/internal/text/plaintext"
)

// Mail is a message with all that it quotes and carries.
type Mail struct {
	From, ReplyTo string // bare addresses in lower case
	FromName      string
	Recipients    []string  // To, Cc and Bcc, also of attached mail
	Messages      []Message // newest first, and never empty
	Attachments   []Attachment

	Header    textproto.MIMEHeader
	HeaderEnd int // where the body starts in the source
}

// Message is one message of a thread. Recipients and routing are never in its Text.
type Message struct {
	Sender, Subject, Text string
	Quoted                bool // its sender is only what the mail says

	SenderName string
	Hidden     []plaintext.Span // of Text: what a person does not see
}

// Attachment is a file in a mail.
type Attachment struct {
	Name, ContentType, Text string
	Unread                  string           // why it, or a part of it, could not be read, or ""
	Hidden                  []plaintext.Span // of Text: what a person does not see
}

const (
	maxParts   = 200 // bounds the work of MIME parsing
	maxNesting = 8   // of mail attached to mail
)

// Is knows a whole message by its type, or by the header that it starts with.
func Is(contentType, content string) bool {
	if strings.HasPrefix(strings.ToLower(contentType), "message/") {
		return true
	}
	content = fromHeader(content[:min(len(content), 64<<10)])
	header := "\n" + strings.ToLower(content[:headerEnd(content)])
	return strings.Contains(header, "\nfrom:") && strings.Count(header, ":") >= 2 && strings.Contains(header, "@") ||
		strings.Contains(header, "\nfrom:") && strings.Count(header, ":") >= 3
}

// Read decodes a message. It is false if the text starts with no header.
func Read(raw string) (Mail, bool) {
	var r reader
	ok := r.read(raw, 0)
	return r.Mail, ok
}

type reader struct {
	Mail
	parts int
	files document.Reader
}

func (r *reader) read(raw string, nesting int) bool {
	message := fromHeader(raw)
	end := headerEnd(message)
	if end == 0 {
		return false
	}
	header, body := readHeader(message[:end]), message[end:]
	if nesting == 0 {
		r.From, r.FromName, r.ReplyTo = header.from, header.fromName, header.replyTo
		r.Header, r.HeaderEnd = header.fields, len(raw)-len(body)
	}
	r.Recipients = append(r.Recipients, header.recipients...)

	var own thread
	own.messages = []*draft{{Message: Message{Sender: header.from, SenderName: header.fromName, Subject: header.subject}}}
	var files []*enmime.Part
	root, unread := r.parse(header, body)
	if unread != "" {
		own.merge(split(header.from, body, nil))
		r.Attachments = append(r.Attachments, Attachment{Name: "the mail's parts", Unread: unread})
	} else {
		for _, part := range root.DepthMatchAll(func(p *enmime.Part) bool { return p.FirstChild == nil }) {
			if isBody(part) {
				text, hidden := textOf(part.ContentType, part.Content)
				own.merge(split(header.from, text, hidden))
			} else if len(part.Content) > 0 {
				files = append(files, part)
			}
		}
		own.messages[0].addParagraph(outsideParts(root, body), nil)
	}
	own.messages[0].addParagraph(header.prose, nil)
	r.Messages = append(r.Messages, own.done(nesting > 0)...)
	for _, file := range files {
		r.attach(file, nesting)
	}
	return true
}

// parse splits a body into its MIME parts, or says why it cannot.
func (r *reader) parse(h header, body string) (root *enmime.Part, unread string) {
	r.parts += 1 + strings.Count(strings.ToLower(body), "\ncontent-type:")
	if r.parts > maxParts {
		return nil, fmt.Sprintf("the mail has more than %d parts", maxParts)
	}
	var source strings.Builder
	for _, name := range []string{"Content-Type", "Content-Transfer-Encoding", "Content-Disposition"} {
		if value := h.fields.Get(name); value != "" {
			source.WriteString(name + ": " + value + "\r\n")
		}
	}
	if h.fields.Get("Content-Type") == "" {
		source.WriteString("Content-Type: text/plain\r\n")
	}
	source.WriteString("\r\n" + strings.TrimLeft(body, "\r\n"))
	root, err := parser.ReadParts(strings.NewReader(source.String()))
	if err != nil || strings.HasPrefix(root.ContentType, "multipart/") && root.FirstChild == nil {
		return nil, "the mail's structure is damaged"
	}
	return root, ""
}

// A guessed charset must not overrule the declared one: short German text is often taken for another.
var parser = enmime.NewParser(enmime.DisableCharacterDetection(true))

func isBody(part *enmime.Part) bool {
	isText := part.ContentType == "" || part.ContentType == "text/plain" || part.ContentType == "text/html"
	return isText && part.FileName == "" && part.Disposition != "attachment"
}

// outsideParts is the text before the first part and after the last, which no client shows.
func outsideParts(root *enmime.Part, body string) string {
	if root.FirstChild == nil {
		return ""
	}
	preamble, _, _ := strings.Cut(body, "--"+root.Boundary)
	if slices.Contains(stockPreambles, wordsOf(preamble)) {
		preamble = ""
	}
	return preamble + "\n" + string(root.Epilogue)
}

var stockPreambles = []string{
	"this is a multi part message in mime format", "this is a multipart message in mime format",
	"this is a mime encapsulated message", "this is a mime encoded message",
}

func (r *reader) attach(part *enmime.Part, nesting int) {
	file := Attachment{Name: part.FileName, ContentType: part.ContentType}
	isMail := part.ContentType == "message/rfc822" || strings.HasSuffix(strings.ToLower(part.FileName), ".eml")
	switch {
	case isMail && nesting == maxNesting:
		file.Unread = fmt.Sprintf("mail is attached to mail more than %d deep", maxNesting)
	case isMail && r.read(string(part.Content), nesting+1):
		if file.Name == "" {
			return
		}
	default:
		read := r.files.Read(file.Name, file.ContentType, part.Content)
		file.Text, file.Hidden, file.Unread = read.Text, read.Hidden, read.Unread
	}
	r.Attachments = append(r.Attachments, file)
}
