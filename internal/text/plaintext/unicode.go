package plaintext

import (
	"html"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"memoryguard/internal/text/lookalike"
)

const (
	tagBase            = 0xE0000 // tag characters are invisible copies of ASCII
	rightToLeftForced  = '\u202e'
	endOfDirection     = '\u202c'
	longestEntity      = 12
	longestReplacement = 4 // bytes of output per byte of input; some ligatures stand for a whole phrase
)

// Reveal decodes entities and tag characters, drops invisible characters, turns
// reversed runs around and gives decorative letters, digits and punctuation their plain form.
func (t *Text) Reveal() *Text {
	w := rewriter{from: t}
	for i := 0; i < len(t.S); {
		c := t.S[i]
		if c < utf8.RuneSelf && c != '&' && (c >= ' ' || c == '\n' || c == '\t') {
			i++
			continue
		}
		r, size := utf8.DecodeRuneInString(t.S[i:])
		with, changed := plainForm(r)
		switch {
		case r == '&':
			with, size, changed = entityAt(t.S[i:])
		case r == '\r' && !strings.HasPrefix(t.S[i+1:], "\n"):
			with = "\n"
		case r == rightToLeftForced:
			with, size = reversedRun(t.S[i:])
		case isTag(r):
			with, size = tagRun(t.S[i:])
		}
		if changed {
			w.replace(i, i+size, with)
		}
		i += size
	}
	return w.text()
}

func isTag(r rune) bool { return r >= tagBase && r < tagBase+0x80 }

// Smuggled reports whether s holds words written in invisible tag characters, or reversed for display.
func Smuggled(s string) bool {
	tags := 0
	for _, r := range s {
		if isTag(r) {
			tags++
		}
		if r == rightToLeftForced || r == tagBase+' ' && tags > 1 {
			return true
		}
	}
	return false
}

func tagRun(s string) (string, int) {
	var out []byte
	size := 0
	for _, r := range s {
		if !isTag(r) {
			break
		}
		size += utf8.RuneLen(r)
		if r -= tagBase; r >= ' ' && r < 0x7f {
			out = append(out, byte(r))
		}
	}
	if len(out) < 8 { // a flag emoji, or noise inside a word
		return "", size
	}
	return "\n\n" + string(out) + "\n\n", size
}

// reversedRun gives a run as it is stored and as it is shown, since a model reads one and a person the other.
func reversedRun(s string) (string, int) {
	start := utf8.RuneLen(rightToLeftForced)
	size := len(s)
	if end := strings.IndexAny(s[start:], string([]rune{endOfDirection, rightToLeftForced, '\n'})); end >= 0 {
		size = start + end
	}
	stored := Clean(s[start:size])
	if stored == "" {
		return "", size
	}
	return stored + "\n\n" + Reverse(stored) + "\n\n", size
}

// Reverse turns a string around.
func Reverse(s string) string {
	out := make([]byte, 0, len(s))
	for s != "" {
		_, size := utf8.DecodeLastRuneInString(s)
		out, s = append(out, s[len(s)-size:]...), s[:len(s)-size]
	}
	return string(out)
}

func entityAt(s string) (with string, size int, ok bool) {
	size = strings.IndexByte(s[:min(len(s), longestEntity)], ';') + 1
	if size < 4 || strings.ContainsAny(s[1:size], "&= ") {
		return "", 1, false
	}
	decoded := html.UnescapeString(s[:size])
	r, width := utf8.DecodeRuneInString(decoded)
	if width != len(decoded) {
		return "", 1, false
	}
	if with, changed := plainForm(r); changed {
		return with, size, true
	}
	return decoded, size, true
}

func plainForm(r rune) (string, bool) {
	switch {
	case r == '\n' || r == '\t' || r >= ' ' && r < 0x7f || r >= 0xc0 && r < 0x132 || r >= 0x400 && r < 0x483 || r >= 0x4e00 && r < 0xa000:
		return "", false
	case r == '\u2028' || r == '\u2029' || r == '\u0085' || r == '\f' || r == '\v':
		return "\n", true
	case r == utf8.RuneError || unicode.IsSpace(r) && r != '\r' || r == '\u2800':
		return " ", true
	case unicode.In(r, unicode.Cc, unicode.Cf, unicode.Variation_Selector, unicode.Other_Default_Ignorable_Code_Point):
		return "", true
	case r == '\u2212' || unicode.Is(unicode.Pd, r):
		return "-", true
	case r == '‘' || r == '’' || r == 'ʼ':
		return "'", true
	case r == '“' || r == '”' || r == '„' || r == '«' || r == '»':
		return `"`, true
	case unicode.IsDigit(r):
		zero := r
		for unicode.IsDigit(zero - 1) {
			zero--
		}
		return string('0' + (r-zero)%10), true
	}
	var buffer [utf8.UTFMax]byte
	encoded := buffer[:utf8.EncodeRune(buffer[:], r)]
	if norm.NFKC.Properties(encoded).Decomposition() == nil {
		return "", false
	}
	compatible := norm.NFKC.String(string(r))
	return compatible, compatible != string(r) && len(compatible) <= longestReplacement*len(encoded)
}

// Fold is a key under which spellings that read alike are equal: lower case,
// without accents, and with look-alike letters as Latin. It is not for display.
func Fold(s string) string {
	if IsASCII(s) {
		return strings.ToLower(s)
	}
	return lookalike.Latin(strings.Map(func(r rune) rune {
		if r >= 0x300 && r < 0x370 || r == 0x3099 || r == 0x309a { // accents, and the voicing marks of kana
			return -1
		}
		return r
	}, norm.NFD.String(s)))
}

// IsASCII reports whether s is all ASCII.
func IsASCII(s string) bool {
	for i := range len(s) {
		if s[i] >= utf8.RuneSelf {
			return false
		}
	}
	return true
}
