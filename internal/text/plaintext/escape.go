package plaintext

import (
	"strconv"
	"strings"
	"unicode/utf16"
)

// unescape works on any text, not only on valid JSON: tool output is often cut
// short, embedded in prose or several documents in a row.
func (t *Text) unescape() *Text {
	w := rewriter{from: t}
	for i := 0; ; {
		next := strings.IndexByte(t.S[i:], '\\')
		if next < 0 {
			return w.text()
		}
		i += next
		with, size := escapeAt(t.S[i:])
		if size > 0 {
			w.replace(i, i+size, with)
		}
		i += max(size, 1)
	}
}

// escapeAt decodes the escape that s starts with; size is 0 if there is none.
func escapeAt(s string) (with string, size int) {
	if len(s) < 2 {
		return "", 0
	}
	switch s[1] {
	case 'n':
		return "\n", 2
	case 'r':
		return "\r", 2
	case 't':
		return "\t", 2
	case '"', '\'', '/', '\\', ' ':
		return s[1:2], 2
	case '\n': // a folded line of YAML or of a shell
		return "", len(s) - len(strings.TrimLeft(s[2:], " "))
	case 'x':
		return codePoint(s, 2)
	case 'U':
		return codePoint(s, 8)
	case 'u':
		if high, ok := hexRune(s, 4); ok && utf16.IsSurrogate(high) && strings.HasPrefix(s[6:], `\u`) {
			if low, ok := hexRune(s[6:], 4); ok && utf16.IsSurrogate(low) {
				return string(utf16.DecodeRune(high, low)), 12
			}
		}
		return codePoint(s, 4)
	}
	return "", 0
}

func codePoint(s string, digits int) (with string, size int) {
	if r, ok := hexRune(s, digits); ok {
		return string(r), 2 + digits
	}
	return "", 0
}

func hexRune(s string, digits int) (rune, bool) {
	if len(s) < 2+digits {
		return 0, false
	}
	n, err := strconv.ParseUint(s[2:2+digits], 16, 21)
	return rune(n), err == nil
}
