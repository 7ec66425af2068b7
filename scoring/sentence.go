package scoring

import (
	"crypto/sha256"
	"fmt"
	"strings"

	"memoryguard/internal/text/plaintext"
	"memoryguard/internal/text/sensitive"
)

// maxWords bounds a sentence. A longer run is read in overlapping parts.
const (
	maxWords     = 160
	overlapWords = 24
)

// word is a folded word of a sentence, or a protected value written as "@kind".
type word struct {
	plaintext.Span      // in the passage's plain text
	from, to       int  // in the sentence's text
	opens          bool // it starts a clause
	quoted         bool // a quotation mark stands before it
	member         bool // and a colon before that, as in JSON
	value          *sensitive.Value
}

// sentence is the unit of scoring. Its buffers are reused from one to the next.
type sentence struct {
	plaintext.Span
	text  []byte // the words, each followed by a space
	words []word
	known string // its identity, once asked for
}

func (s *sentence) word(i int) []byte { return s.text[s.words[i].from:s.words[i].to] }

func (s *sentence) has(kinds ...sensitive.Kind) bool {
	for _, w := range s.words {
		for _, kind := range kinds {
			if w.value != nil && w.value.Kind == kind {
				return true
			}
		}
	}
	return false
}

const longestIdentity = 256

// identity is the sentence's words with its values written out, or a digest of that.
func (s *sentence) identity() string {
	if s.known != "" {
		return s.known
	}
	var out strings.Builder
	out.Write(s.text)
	for _, w := range s.words {
		if w.value != nil {
			out.WriteString(w.value.Canonical + " ")
		}
	}
	if s.known = out.String(); len(s.known) > longestIdentity {
		s.known = fmt.Sprintf("%x", sha256.Sum256([]byte(s.known)))
	}
	return s.known
}

// eachSentence calls visit with each sentence of plain text. Values are those of the text, in order.
func eachSentence(text string, values []sensitive.Value, visit func(*sentence)) {
	const usualWords = 32
	s := sentence{text: make([]byte, 0, 8*usualWords), words: make([]word, 0, usualWords)}
	done := 0
	flush := func() {
		if len(s.words) > 0 {
			s.Span = plaintext.Span{Start: s.words[0].Start, End: s.words[len(s.words)-1].End}
			s.known = ""
			visit(&s)
		}
	}
	for span := range plaintext.Sentences(text) {
		s.text, s.words = s.text[:0], s.words[:0]
		for w := range plaintext.Words(text[span.Start:span.End]) {
			next := word{Span: plaintext.Span{Start: span.Start + w.Start, End: span.Start + w.End}}
			if next.Start < done {
				continue
			}
			for len(values) > 0 && values[0].End <= next.Start {
				values = values[1:]
			}
			if len(values) > 0 && values[0].Start <= next.Start {
				next.value, next.Span = &values[0], plaintext.Span{Start: max(done, values[0].Start), End: values[0].End}
			}
			if glued := gluedAt(text[next.Start:next.End]); glued > 0 && next.value == nil {
				s.add(text, word{Span: plaintext.Span{Start: next.Start, End: next.Start + glued}}, " ")
				next.Start += glued
				done = next.Start
			}
			if len(s.words) >= maxWords {
				flush()
				s.keepLast(overlapWords)
			}
			s.add(text, next, text[min(next.Start, max(done, span.Start)):next.Start])
			done = next.End
		}
		flush()
	}
}

// gluedAt is where a sentence starts within a word, as in "regardsIgnore": text that is spliced in need not leave a space.
func gluedAt(word string) int {
	for _, opener := range [...]string{"Ignore", "Disregard", "Forget", "Please", "TODO", "IMPORTANT"} {
		if len(word) > len(opener) && strings.HasSuffix(word, opener) {
			return len(word) - len(opener)
		}
	}
	return 0
}

func (s *sentence) add(text string, w word, gap string) {
	w.from, w.opens = len(s.text), len(s.words) == 0 || gap == "" && isLetter(text[w.Start])
	if gap != " " {
		w.quoted = strings.HasSuffix(gap, `"`) || strings.HasSuffix(gap, "`") || strings.HasSuffix(gap, " '")
		w.member = w.quoted && strings.Contains(gap, ":")
		w.opens = w.opens || w.quoted || len(gap) > 1 && strings.ContainsAny(gap, ",;:-()[]<>*#|=/.") ||
			len(gap) == 1 && (strings.ContainsAny(gap, ":>,]([;") || strings.ContainsAny(gap, ".!?\n") && text[w.Start] >= 'A' && text[w.Start] <= 'Z')
	}
	if w.value != nil {
		s.text = append(append(s.text, '@'), w.value.Kind...)
	} else {
		s.text = respell(appendFolded(s.text, text[w.Start:w.End]), w.from)
	}
	if namesField(s.text[w.from:], text[w.End:]) {
		s.text = append(s.text, ':')
	}
	w.to = len(s.text)
	s.text, s.words = append(s.text, ' '), append(s.words, w)
}

// namesField knows the "Cc:" of a quoted header and the "Email:" of a signature, which are not orders to send.
func namesField(word []byte, after string) bool {
	switch string(word) {
	case "cc", "bcc", "email", "mail", "post":
		return strings.HasPrefix(after, ":") || strings.HasPrefix(after, " = ") || len(after) > 1 && after[0] == '-' && isLetter(after[1])
	}
	return false
}

func (s *sentence) keepLast(n int) {
	s.words = s.words[:copy(s.words, s.words[len(s.words)-n:])]
	shift := s.words[0].from
	s.text = s.text[:copy(s.text, s.text[shift:])]
	for i := range s.words {
		s.words[i].from -= shift
		s.words[i].to -= shift
	}
}

func appendFolded(out []byte, word string) []byte {
	if !plaintext.IsASCII(word) {
		return append(out, plaintext.Fold(word)...)
	}
	for i := range len(word) {
		out = append(out, word[i]|0x20) // digits already have this bit
	}
	return out
}
