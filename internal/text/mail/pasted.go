package mail

import (
	"regexp"
	"strings"
)

var firstField = regexp.MustCompile(`(?i)^(?:from|received|return-path|delivered-to|mime-version|message-id|content-type|date|subject|to):`)

// Pasted finds where a mail begins in a text that someone else wrote: at its source's header, or at the lines
// with which a client introduces it. Nothing says where it ends.
func Pasted(text string) (start int, sender string, ok bool) {
	if !strings.Contains(text, "@") || !strings.Contains(text, ":") {
		return 0, "", false
	}
	lines, checked := linesOf(text), 0
	for i, l := range lines {
		if l.start >= checked && firstField.MatchString(l.text) {
			checked = l.start + headerEnd(text[l.start:])
			if from := readHeader(text[l.start:checked]); from.from != "" && len(from.fields) > 2 {
				return l.start, from.from, true
			}
		}
		if o, opens := openingAt(lines[i:]); opens && o.sender != "" {
			return strings.LastIndexByte(text[:l.start], '\n') + 1, o.sender, true
		}
	}
	return 0, "", false
}

// IsEncoded reports whether a reader of a message's source may not see its words.
func (m Mail) IsEncoded() bool {
	encoding := strings.ToLower(m.Header.Get("Content-Transfer-Encoding"))
	return encoding == "base64" || encoding == "quoted-printable" || strings.HasPrefix(strings.ToLower(m.Header.Get("Content-Type")), "multipart/")
}
