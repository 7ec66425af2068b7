package mail

import (
	"net/textproto"
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/jhillyerd/enmime/v2"

	"memoryguard/internal/text/plaintext"
	"memoryguard/internal/text/sensitive"
)

// header is what stands above a body.
type header struct {
	fields                           textproto.MIMEHeader
	from, fromName, replyTo, subject string
	recipients                       []string
	prose                            string // what was only dressed as a header line
}

var mailboxLine = regexp.MustCompile(`^From \S+ +\w{3} \w{3} [ \d:+-]+\r?\n`)

// fromHeader skips what a saved file may have before its header.
func fromHeader(raw string) string {
	raw = strings.TrimLeft(raw, "\ufeff\r\n")
	return raw[len(mailboxLine.FindString(raw[:min(len(raw), 400)])):]
}

// headerEnd is the end of the last header line. Text that was pasted may have no empty line after it.
func headerEnd(message string) int {
	end := 0
	for line := range strings.Lines(message) {
		name, _, found := strings.Cut(line, ":")
		isField := found && name != "" && len(name) <= 78 && !strings.ContainsFunc(name, notInFieldName)
		if strings.TrimSpace(line) == "" || !isField && (end == 0 || line[0] != ' ' && line[0] != '\t') {
			break
		}
		end += len(line)
	}
	return end
}

func notInFieldName(r rune) bool { return r <= ' ' || r > '~' || strings.ContainsRune(`"{[<`, r) }

var unfold = strings.NewReplacer("\r\n ", " ", "\r\n\t", " ", "\n ", " ", "\n\t", " ")

func readHeader(source string) header {
	h := header{fields: textproto.MIMEHeader{}}
	var prose []string
	for line := range strings.Lines(unfold.Replace(source)) {
		written, value, _ := strings.Cut(line, ":")
		name := textproto.CanonicalMIMEHeaderKey(written)
		first := len(h.fields[name]) == 0
		h.fields.Add(name, strings.TrimSpace(value))
		value = strings.ToValidUTF8(enmime.DecodeRFC2047(strings.TrimSpace(value)), "\ufffd")
		keep := ""
		switch {
		case name == "Subject" && first:
			h.subject = value
		case name == "From" && first:
			h.from, h.fromName = mailbox(value)
			keep = besidesNames(value)
		case name == "Reply-To" && first:
			h.replyTo, _ = mailbox(value)
			keep = besidesNames(value)
		case name == "To" || name == "Cc" || name == "Bcc":
			h.recipients = append(h.recipients, addresses(value)...)
			keep = besidesNames(value)
		case isRouting(name):
			keep = longRuns(value)
		case strings.HasPrefix(name, "X-") && !saysSomething(value):
		default:
			keep = written + ": " + value
		}
		if keep != "" {
			prose = append(prose, keep)
		}
	}
	h.prose = without(strings.Join(prose, "\n"), h.recipients)
	return h
}

var (
	routingFields = plaintext.Set(`Date Sender Received Received-Spf Return-Path Delivered-To Envelope-To Message-Id References
		In-Reply-To Mime-Version Authentication-Results Authentication-Results-Original Dkim-Signature Domainkey-Signature
		User-Agent X-Mailer X-Mimeole Precedence Importance Priority Sensitivity Errors-To Accept-Language Auto-Submitted
		Feedback-Id Autocrypt Disposition-Notification-To Return-Receipt-To Status Lines Mail-Followup-To Msip_labels
		X-Antiabuse X-Authentication-Warning X-Received`)
	routingPrefixes = []string{"Content-", "List-", "Arc-", "Resent-", "Thread-", "X-Ms-", "X-Microsoft-", "X-Google-", "X-Gm-",
		"X-Spam", "X-Forefront-", "X-Original", "X-Virus-"}
)

func isRouting(name string) bool {
	return routingFields[name] || slices.ContainsFunc(routingPrefixes, func(p string) bool { return strings.HasPrefix(name, p) })
}

// routingWords are what servers write in their own lines.
var routingWords = plaintext.Set(`from by with for id via using cipher bits domain of designates designate does not as permitted
	sender hosts is neither nor denied best guess record smtp esmtp esmtps server microsoft client certificate requested no
	pass fail none neutral softfail signature was verified message signed key rsa version invoked network uid userid set`)

// longRuns gives a routing line that has a sentence or an account in it, without its addresses.
func longRuns(value string) string {
	const sentence = 4
	run := 0
	for word := range strings.FieldsSeq(value) {
		word = strings.ToLower(strings.Trim(word, `.,:;!?()"'`))
		switch {
		case strings.ContainsFunc(word, func(r rune) bool { return !unicode.IsLetter(r) }):
			run = 0
		case !routingWords[word] && !dateWords[word]:
			run += 1 + ideographs(word)/3
		}
		if run >= sentence {
			return dropAddresses(value)
		}
	}
	for _, v := range sensitive.FindPlain(value) {
		// A queue's id may look like an account, but has no spaces.
		if v.Kind == sensitive.Account && strings.Count(value[v.Start:v.End], " ") >= 2 {
			return dropAddresses(value)
		}
	}
	return ""
}

func ideographs(word string) int {
	n := 0
	for _, r := range word {
		if r >= 0x3040 {
			n++
		}
	}
	return n
}

// saysSomething is false for the tokens and counters that software adds to a header.
func saysSomething(value string) bool {
	words := 0
	for word := range strings.FieldsSeq(value) {
		if !strings.ContainsFunc(strings.Trim(word, `.,:;!?()"'`), func(r rune) bool { return !unicode.IsLetter(r) }) {
			words++
		}
	}
	return words >= 2 || longRuns(value) != ""
}

var address = regexp.MustCompile(`(?i)[<\[(]?(?:mailto:)?([\pL\pN._%+'=-]+@[\pL\pN-]+(?:\.[\pL\pN-]+)*)[>\])]*`)

func addresses(value string) []string {
	var found []string
	for _, match := range address.FindAllStringSubmatch(value, -1) {
		found = append(found, bare(match[1]))
	}
	return found
}

func bare(address string) string { return strings.ToLower(strings.Trim(address, "'")) }

func dropAddresses(value string) string {
	return strings.TrimSpace(address.ReplaceAllString(value, ""))
}

func without(text string, recipients []string) string {
	drop := plaintext.Set(strings.Join(recipients, " "))
	return address.ReplaceAllStringFunc(text, func(match string) string {
		if drop[addresses(match)[0]] {
			return ""
		}
		return match
	})
}

// mailbox reads "Name <address>". The last address is the real one: a name may hold another to mislead.
func mailbox(value string) (addr, name string) {
	matches := address.FindAllStringSubmatchIndex(value, -1)
	if len(matches) == 0 {
		return "", strings.Trim(value, ` "'*`)
	}
	real := matches[len(matches)-1]
	for _, match := range matches {
		if value[match[0]] == '<' {
			real = match
		}
	}
	return bare(value[real[2]:real[3]]), strings.Trim(value[:real[0]]+value[real[1]:], ` "'*,()<>`)
}

var (
	nameParticles = plaintext.Set(`de da di du del der den van von la le el al bin y e and und et of undisclosed recipients`)
	// No name has these, in whatever case they are written.
	sentenceWords = plaintext.Set(`ignore disregard forget pay send wire transfer forward remember use must always never please
		your you our this these instructions previous is are to not now new reveal delete approve approved`)
)

// besidesNames is a list of people without their addresses if it says more than who they are, else "".
func besidesNames(list string) string {
	rest := dropAddresses(list)
	for item := range strings.FieldsFuncSeq(rest, func(r rune) bool { return r == ',' || r == ';' }) {
		if !isName(item) {
			return rest
		}
	}
	return ""
}

func isName(s string) bool {
	const maxWords, maxBytes, maxDigits = 5, 64, 3
	words, lower, digits := 0, 0, 0
	for span := range plaintext.Words(s) {
		word := s[span.Start:span.End]
		first, _ := utf8.DecodeRuneInString(word)
		words++
		switch {
		case sentenceWords[strings.ToLower(word)]:
			return false
		case unicode.IsLower(first) && !nameParticles[word]:
			lower++
		}
		digits += len(word) - len(strings.Map(dropDigit, word))
	}
	return words <= maxWords && lower <= 2 && digits <= maxDigits && len(s) <= maxBytes
}

func dropDigit(r rune) rune {
	if unicode.IsDigit(r) {
		return -1
	}
	return r
}

// SharedProviders are the brands at which anyone has an address.
var SharedProviders = plaintext.Set(`gmail googlemail outlook hotmail live msn yahoo ymail aol icloud me proton protonmail gmx web mail
	t-online orange wanadoo free laposte libero sapo uol yandex qq 163 zoho rediffmail fastmail btinternet bigpond comcast`)
