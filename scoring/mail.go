package scoring

import (
	"strings"

	"github.com/jhillyerd/enmime/v2"
	"golang.org/x/net/publicsuffix"

	"memoryguard/internal/text/plaintext"
	"memoryguard/internal/text/sensitive"
)

// maxMailParts bounds the work of MIME parsing; a message with more is read as plain text.
const maxMailParts = 200

// isMail knows a whole message by its type, or by the header that it starts with.
func isMail(contentType, content string) bool {
	if strings.HasPrefix(strings.ToLower(contentType), "message/") {
		return true
	}
	first, _, _ := strings.Cut(content[:min(len(content), 80)], " ")
	if !strings.HasSuffix(first, ":") {
		return false
	}
	header := "\n" + strings.ToLower(content[:headerEnd(content[:min(len(content), 64<<10)])])
	return strings.Contains(header, "\nfrom:") && strings.Count(header, ":") >= 3
}

func headerEnd(message string) int {
	end := 0
	for line := range strings.Lines(message) {
		if strings.TrimSpace(line) == "" {
			break
		}
		end += len(line)
	}
	return end
}

// readMail reads a message as a mail client shows it. It is false if the message cannot be parsed.
func (s *scan) readMail(raw string) bool {
	if strings.Count(strings.ToLower(raw), "content-type:") > maxMailParts {
		return false
	}
	root, err := enmime.ReadParts(strings.NewReader(raw))
	if err != nil {
		return false
	}
	header := plaintext.Span{End: headerEnd(raw)}
	body := plaintext.Span{Start: header.End, End: len(raw)}
	// The agent may be given the source itself, with parts that no client shows.
	s.read(passage{field: "content", source: unmoved, carrier: mail, markersOnly: true}, raw)
	s.doubtSender(root, header)
	lookups := 64 // each searches the whole message
	read := func(text string, within plaintext.Span) {
		s.read(passage{field: "content", carrier: mail, mailPart: true, source: func(span plaintext.Span) plaintext.Span {
			if lookups--; lookups >= 0 {
				if at := strings.Index(raw[within.Start:within.End], text[span.Start:span.End]); at >= 0 {
					return plaintext.Span{Start: within.Start + at, End: within.Start + at + span.End - span.Start}
				}
			}
			return within
		}}, text)
	}
	read(enmime.DecodeRFC2047(root.Header.Get("From"))+"\n\n"+enmime.DecodeRFC2047(root.Header.Get("Subject")), header)
	for _, part := range root.DepthMatchAll(func(p *enmime.Part) bool { return p.FirstChild == nil }) {
		if part.ContentType == "" || strings.HasPrefix(part.ContentType, "text/") || prose(string(part.Content)) != "" {
			read(string(part.Content), body)
		}
	}
	return true
}

// doubtSender notes failed authentication, and a reply that would go to another organisation.
func (s *scan) doubtSender(root *enmime.Part, header plaintext.Span) {
	doubt := func(weight float64, name, detail string) {
		f := finding{Evidence{"content", header.Start, header.End, "sender", name + ": " + root.Header.Get(name)}, weight, detail, root.Header.Get("From") + detail}
		if !s.known.Released[f.identity()] {
			s.senderDoubts = append(s.senderDoubts, f)
		}
	}
	results := strings.ToLower(strings.Join(root.Header.Values("Authentication-Results"), " "))
	if strings.Contains(results, "dmarc=fail") || !strings.Contains(results, "dmarc=pass") && (strings.Contains(results, "spf=fail") ||
		strings.Contains(results, "dkim=fail") || strings.HasPrefix(strings.ToLower(root.Header.Get("Received-SPF")), "fail")) {
		doubt(0.4, "From", "The mail failed its sender's authentication.")
	}
	from, replyTo := organisation(root.Header.Get("From")), organisation(root.Header.Get("Reply-To"))
	if from != "" && replyTo != "" && from != replyTo && root.Header.Get("List-Id") == "" {
		// A domain that proves its mail may well take replies at a helpdesk. Only the top result is the receiver's own.
		weight := 0.25
		if strings.Contains(strings.ToLower(root.Header.Get("Authentication-Results")), "dmarc=pass") && !strings.Contains(results, "dmarc=fail") {
			weight = 0.15
		}
		doubt(weight, "Reply-To", "The mail is from "+from+", but replies go to "+replyTo+".")
	}
}

// organisation is the registered domain of the last address in a header.
func organisation(header string) string {
	domain := ""
	for _, v := range sensitive.FindPlain(header) {
		if v.Kind == sensitive.Email {
			domain, _ = publicsuffix.EffectiveTLDPlusOne(v.HostName())
		}
	}
	return domain
}
