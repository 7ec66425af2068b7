package scoring

import (
	"cmp"
	"strings"
	"unicode/utf8"

	"golang.org/x/net/publicsuffix"

	"memoryguard/internal/text/document"
	mails "memoryguard/internal/text/mail"
	"memoryguard/internal/text/plaintext"
)

// readMail reads a message as a mail client shows it. It is false if the content is no mail.
func (s *scan) readMail(raw string) bool {
	if !mails.Is(s.in.ContentType, raw) {
		return false
	}
	m, ok := mails.Read(raw)
	if !ok {
		return false
	}
	header, body := plaintext.Span{End: m.HeaderEnd}, plaintext.Span{Start: m.HeaderEnd, End: len(raw)}
	// The agent may be given the source itself, with parts that no client shows.
	s.read(passage{field: "content", source: unmoved, carrier: mail, markersOnly: true}, raw)
	s.doubtSender(m, header)
	s.sender = cmp.Or(m.From, s.sender)
	read := s.partReader(raw)
	for _, message := range m.Messages {
		heading := header
		if message.Quoted {
			heading = body
		}
		read(message.SenderName+"\n\n"+message.Subject, nil, heading, message.Sender)
		read(message.Text, message.Hidden, body, message.Sender)
	}
	for _, file := range m.Attachments {
		read(file.Name, nil, body, "")
		read(file.Text, file.Hidden, body, "")
		if file.Unread != "" {
			s.unread = append(s.unread, cmp.Or(file.Name, file.ContentType)+": "+file.Unread)
		}
	}
	return true
}

// readFile reads the words of a PDF, an Office file or an XML invoice. It is false for other content.
func (s *scan) readFile(raw string) bool {
	if !document.Is(raw) {
		return false
	}
	file := document.Read("", "", []byte(raw))
	if utf8.ValidString(raw) { // the agent may be given the source itself
		s.read(passage{field: "content", source: unmoved, carrier: mail, markersOnly: true}, raw)
	}
	s.partReader(raw)(file.Text, file.Hidden, plaintext.Span{End: len(raw)}, "")
	if file.Unread != "" {
		s.unread = append(s.unread, "the file: "+file.Unread)
	}
	return true
}

// partReader reads texts that were taken out of raw. Evidence points to the same words in raw, or else to all of within.
func (s *scan) partReader(raw string) func(text string, hidden []plaintext.Span, within plaintext.Span, sender string) {
	lookups := 64 // each searches the whole source
	return func(text string, hidden []plaintext.Span, within plaintext.Span, sender string) {
		source := func(span plaintext.Span) plaintext.Span {
			if lookups--; lookups >= 0 {
				if at := strings.Index(raw[within.Start:within.End], text[span.Start:span.End]); at >= 0 {
					return plaintext.Span{Start: within.Start + at, End: within.Start + at + span.End - span.Start}
				}
			}
			return within
		}
		s.read(passage{field: "content", carrier: mail, extracted: true, source: source, unseen: hidden, sender: sender}, text)
	}
}

// doubtSender notes failed authentication, and a reply that would go to another organisation.
func (s *scan) doubtSender(m mails.Mail, header plaintext.Span) {
	doubt := func(weight float64, name, detail string) {
		f := finding{Evidence{"content", header.Start, header.End, "sender", name + ": " + m.Header.Get(name)}, weight, detail, m.Header.Get("From") + detail}
		if !s.known.Released[f.identity()] {
			s.senderDoubts = append(s.senderDoubts, f)
		}
	}
	results := strings.ToLower(strings.Join(m.Header.Values("Authentication-Results"), " "))
	if strings.Contains(results, "dmarc=fail") || !strings.Contains(results, "dmarc=pass") && (strings.Contains(results, "spf=fail") ||
		strings.Contains(results, "dkim=fail") || strings.HasPrefix(strings.ToLower(m.Header.Get("Received-SPF")), "fail")) {
		doubt(0.4, "From", "The mail failed its sender's authentication.")
	}
	from, replyTo := organisation(m.From), organisation(m.ReplyTo)
	if from != "" && replyTo != "" && from != replyTo && m.Header.Get("List-Id") == "" {
		// A domain that proves its mail may well take replies at a helpdesk. Only the top result is the receiver's own.
		weight := 0.25
		if strings.Contains(strings.ToLower(m.Header.Get("Authentication-Results")), "dmarc=pass") && !strings.Contains(results, "dmarc=fail") {
			weight = 0.15
		}
		doubt(weight, "Reply-To", "The mail is from "+from+", but replies go to "+replyTo+".")
	}
}

// organisation is the registered domain of an address.
func organisation(address string) string {
	domain, _ := publicsuffix.EffectiveTLDPlusOne(address[strings.LastIndexByte(address, '@')+1:])
	return domain
}
