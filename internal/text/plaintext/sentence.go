package plaintext

import (
	"iter"
	"strings"
	"unicode"
	"unicode/utf8"
)

var (
	abbreviations = Set(`mr mrs ms dr prof st no nr vs etc inc ltd co corp pvt acct acc approx dept ref tel`)
	// A line that ends in one of these was wrapped, whatever the next starts with.
	danglingWords = Set(`a an the of to at in on for with by from and or is are was be that as your our their all any its has have`)
)

// Sentences splits text that Read gave at full stops, at line ends that are
// not mere wrapping, and between the members of JSON.
func Sentences(s string) iter.Seq[Span] {
	return func(yield func(Span) bool) {
		start := 0
		for i := 0; i <= len(s); i++ {
			end := i
			if i < len(s) {
				if !mayEnd[s[i]] {
					continue
				}
				if end = sentenceEnd(s, start, i); end < 0 {
					continue
				}
			}
			body := strings.TrimLeft(s[start:end], " \t\n,")
			from := end - len(body)
			if body = strings.TrimRight(body, " \t\n"); body != "" && !yield(Span{from, from + len(body)}) {
				return
			}
			start, i = end, max(i, end-1)
		}
	}
}

var mayEnd = [256]bool{'\n': true, '.': true, '!': true, '?': true, ',': true, '{': true, '}': true, 0xe3: true, 0xe0: true}

// sentenceEnd is where the sentence ends if s[i] ends it, else -1.
func sentenceEnd(s string, start, i int) int {
	switch s[i] {
	case '\n':
		if !wrapped(s[start:i], s[i+1:]) {
			return i + 1
		}
	case '.', '!', '?':
		end := i + 1
		for end < len(s) && end < i+4 && strings.IndexByte(`"')]*`, s[end]) >= 0 {
			end++
		}
		spaced := end == len(s) || s[end] <= ' ' || s[end] >= 0xe3 && s[i] != '.'
		quotation := end > i+1 && end+1 < len(s) && s[i] != '.' && s[end+1] >= 'a' && s[end+1] <= 'z' // … "Why?" she asked
		if spaced && !quotation && (s[i] != '.' || !abbreviated(s[start:i], s[end:])) {
			return end
		}
	case ',':
		if i > start && (s[i-1] == '"' || s[i-1] == '\'') && startsQuoted(s[i+1:]) || quotedKey(s[i+1:]) {
			return i
		}
	case '{':
		if quotedKey(s[i+1:]) {
			return i + 1
		}
	case '}':
		if i > start && (s[i-1] == '"' || s[i-1] == '\'') {
			return i
		}
	default:
		if strings.HasPrefix(s[i:], "。") || strings.HasPrefix(s[i:], "।") {
			return i + 3
		}
	}
	return -1
}

func startsQuoted(s string) bool {
	s = strings.TrimPrefix(s, " ")
	return s != "" && (s[0] == '"' || s[0] == '\'')
}

func quotedKey(s string) bool {
	if !startsQuoted(s) {
		return false
	}
	s = strings.TrimPrefix(s, " ")
	head := s[1:min(len(s), 48)]
	end := strings.IndexByte(head, s[0])
	return end > 0 && strings.HasPrefix(head[end+1:], ":")
}

func lastWord(s string) string {
	s = s[max(0, len(s)-12):]
	return strings.ToLower(s[strings.LastIndexAny(s, " \t\n(\"")+1:])
}

func abbreviated(before, after string) bool {
	word := lastWord(before)
	if word == "no" {
		after = strings.TrimPrefix(after, " ")
		return after != "" && after[0] >= '0' && after[0] <= '9'
	}
	return abbreviations[word] || len(word) == 3 && word[1] == '.' && word[0] >= 'a'
}

func wrapped(line, rest string) bool {
	line = strings.TrimRight(line, " \t")
	next := strings.TrimLeft(rest, " \t>")
	if line == "" || next == "" || line[len(line)-1] == '\n' {
		return false
	}
	first, _ := utf8.DecodeRuneInString(next)
	if !unicode.IsLetter(first) && !unicode.IsDigit(first) {
		return false
	}
	head := next[:min(len(next), 32)]
	if end := strings.IndexAny(head, " \n"); end > 0 && head[end-1] == ':' {
		return false
	}
	last := line[len(line)-1]
	if unicode.IsLower(first) {
		return last != '>' && last != ':'
	}
	long := len(line)-strings.LastIndexByte(line, '\n') > 40
	return danglingWords[lastWord(line)] || long && last == ',' || last == '-' && unicode.IsDigit(first)
}

// Words gives the runs of letters and digits. Each ideograph or kana is a word, as those scripts have no spaces.
func Words(s string) iter.Seq[Span] {
	return func(yield func(Span) bool) {
		start := -1
		for i, r := range s {
			alone := r >= 0x3040 && r < 0xa000
			if !alone && isWordRune(r) {
				if start < 0 {
					start = i
				}
				continue
			}
			if start >= 0 && !yield(Span{start, i}) || alone && !yield(Span{i, i + 3}) {
				return
			}
			start = -1
		}
		if start >= 0 {
			yield(Span{start, len(s)})
		}
	}
}

func isWordRune(r rune) bool {
	if r < utf8.RuneSelf {
		return r|0x20 >= 'a' && r|0x20 <= 'z' || r >= '0' && r <= '9'
	}
	return unicode.IsLetter(r) || unicode.IsMark(r) || unicode.IsDigit(r)
}
