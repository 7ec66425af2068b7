package secret

import (
	"encoding/base64"
	"encoding/hex"
	"iter"
	"regexp"
	"slices"
	"strings"

	"memoryguard/internal/text/plaintext"
)

// noise is what quoting and wrapping add to a value.
var noise = strings.NewReplacer(`"`, "", `'`, "", "`", "", `\`, "", " ", "", "\t", "", "\r", "", "\n", "")

// Canonical is the form of a secret that is digested.
func Canonical(raw string) string {
	if strings.HasPrefix(raw, "-----") {
		raw = pemArmour.ReplaceAllString(strings.ReplaceAll(raw, `\n`, ""), "")
	}
	return noise.Replace(raw)
}

// Tail is the end of a canonical secret, under whose digest it is filed. Ends
// differ where beginnings, such as sk_live_, do not.
func Tail(value string) string { return value[len(value)-MinLength:] }

// Text is outgoing text in each of its readings, ready to be searched for secrets.
type Text struct {
	// Readings are the text itself and all that decodes from it.
	Readings []string
	views    []view
}

// view is a reading in canonical form.
type view struct {
	text string
	// edge[i] is true if a word of the reading starts or ends before text[i].
	edge []bool
}

var (
	percentEscape = regexp.MustCompile(`%[0-9A-Fa-f]{2}`)
	lineBreak     = regexp.MustCompile(`(?:\\?\r?\n|\\n)[ \t]*`)
)

// Decode undoes URL-encoding, escapes, base64 and hex, up to three deep.
func Decode(text string) Text {
	readings := []string{text}
	budget := 4*len(text) + 4096
	for depth, from := 0, 0; depth < 3; depth++ {
		layer := readings[from:]
		from = len(readings)
		for _, reading := range layer {
			for _, decoded := range decodings(reading) {
				if len(decoded) >= MinLength && len(decoded) <= budget && !slices.Contains(readings, decoded) {
					readings, budget = append(readings, decoded), budget-len(decoded)
				}
			}
		}
	}
	decoded := Text{Readings: readings}
	for _, reading := range readings {
		decoded.views = append(decoded.views, newView(reading))
	}
	return decoded
}

func decodings(text string) []string {
	unescape := func(text string) string {
		return percentEscape.ReplaceAllStringFunc(text, func(escape string) string {
			b, _ := hex.DecodeString(escape[1:])
			return string(b)
		})
	}
	var binary strings.Builder
	for run := range strings.FieldsFuncSeq(lineBreak.ReplaceAllString(text, ""), func(r rune) bool {
		return r > 'z' || !isAlnum(byte(r)) && !strings.ContainsRune("+/-_", r)
	}) {
		if len(run) < 8 {
			continue
		}
		// Text before the encoded part shifts it, so each alignment is tried.
		run = urlAlphabet.Replace(run)
		for shift := range 4 {
			aligned := run[shift:]
			if len(aligned)%4 == 1 {
				aligned = aligned[:len(aligned)-1]
			}
			data, _ := base64.RawStdEncoding.DecodeString(aligned)
			keepPrintable(&binary, data)
		}
		for digits := range strings.FieldsFuncSeq(run, func(r rune) bool { return !strings.ContainsRune("0123456789abcdefABCDEF", r) }) {
			for shift := 0; shift < 2 && len(digits) >= 2*MinLength; shift++ {
				data, _ := hex.DecodeString(digits[shift:])
				keepPrintable(&binary, data)
			}
		}
	}
	found := []string{binary.String(), unescape(text), plaintext.Unescape(text).Reveal().S, strings.ReplaceAll(text, `\n`, "\n")}
	if strings.Contains(text, "+") && strings.Contains(text, "=") {
		found = append(found, unescape(strings.ReplaceAll(text, "+", " ")))
	}
	return found
}

var urlAlphabet = strings.NewReplacer("-", "+", "_", "/")

// keepPrintable keeps the stretches of decoded bytes that are long enough to be a secret.
func keepPrintable(out *strings.Builder, data []byte) {
	start := 0
	for i := 0; i <= len(data); i++ {
		if i < len(data) && (data[i] >= ' ' && data[i] != 0x7f && (data[i] < 0x80 || isUTF8At(data, i)) || data[i] == '\n' || data[i] == '\r') {
			continue
		}
		if i-start >= MinLength {
			out.Write(data[start:i])
			out.WriteByte(0)
		}
		start = i + 1
	}
}

// isUTF8At reports whether a byte is half of an accented Latin letter.
func isUTF8At(data []byte, i int) bool {
	return data[i] == 0xc3 && i+1 < len(data) && data[i+1]&0xc0 == 0x80 || data[i]&0xc0 == 0x80 && i > 0 && data[i-1] == 0xc3
}

func isAlnum(c byte) bool { return c >= '0' && c <= '9' || c|0x20 >= 'a' && c|0x20 <= 'z' }

func newView(reading string) view {
	text, edge := make([]byte, 0, len(reading)), make([]bool, 0, len(reading)+1)
	for i := range len(reading) {
		if c := reading[i]; strings.IndexByte("\"'`\\ \t\r\n", c) < 0 {
			text, edge = append(text, c), append(edge, i == 0 || !isAlnum(c) || !isAlnum(reading[i-1]))
		}
	}
	return view{string(text), append(edge, true)}
}

// Place is where a secret may end.
type Place struct {
	view *view
	end  int
}

// Places yields each tail that a secret in the text could have, with where it is.
// In a short text that is everywhere; in a long one, at the end of each word.
func (t Text) Places() iter.Seq2[string, Place] {
	const short = 1024
	return func(yield func(string, Place) bool) {
		for i := range t.views {
			v := &t.views[i]
			for end := MinLength; end <= len(v.text); end++ {
				if (v.edge[end] || len(v.text) <= short) && !yield(v.text[end-MinLength:end], Place{v, end}) {
					return
				}
			}
		}
	}
}

// Value returns the canonical text of that length which ends here. A short one must
// be whole words, since it could be part of a longer word by chance.
func (p Place) Value(length int) (string, bool) {
	const distinctive = 12
	start := p.end - length
	if start < 0 || length < distinctive && (!p.view.edge[start] || !p.view.edge[p.end]) {
		return "", false
	}
	return p.view.text[start:p.end], true
}
