package sensitive

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"memoryguard/internal/text/plaintext"
)

// MarkKind is a sort of mark. The ledger stores these numbers.
type MarkKind int16

// The sorts of mark.
const (
	ValueMark    MarkKind = 1
	PhraseMark   MarkKind = 2
	SentenceMark MarkKind = 3
)

// Mark is something by which a copy of a text is known.
type Mark struct {
	Kind       MarkKind
	Key        string // normalised and prefixed with its kind; what the ledger digests
	Value      Kind   // for a ValueMark
	Start, End int
}

const (
	minSentenceWords = 4
	// A phone number is marked by its last digits, so that its national and international forms meet.
	phoneMarkDigits = 9
)

// Mark is the value's mark.
func (v Value) Mark() Mark {
	key := v.Canonical
	if v.Kind == Phone {
		key = key[max(0, len(key)-phoneMarkDigits):]
	}
	return Mark{ValueMark, string(v.Kind) + ":" + key, v.Kind, v.Start, v.End}
}

// PhraseKey is the Key that a name has as a PhraseMark.
func PhraseKey(name string) string { return "phrase:" + Normalise(plaintext.Clean(name)) }

// Normalise gives the folded words of plain text, with one space between them.
func Normalise(s string) string {
	s = plaintext.Fold(s)
	out := make([]byte, 0, len(s))
	for word := range plaintext.Words(s) {
		if len(out) > 0 {
			out = append(out, ' ')
		}
		out = append(out, s[word.Start:word.End]...)
	}
	return string(out)
}

// Sentences gives the spans of a text's sentences. The text may be JSON or HTML.
func Sentences(text string) []Span {
	read := plaintext.Read(text)
	var spans []Span
	for sentence := range plaintext.Sentences(read.S) {
		if strings.ContainsFunc(read.S[sentence.Start:sentence.End], isWordy) {
			spans = append(spans, read.Source(sentence.Start, sentence.End))
		}
	}
	return spans
}

func isWordy(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) }

// Marks gives a text's values (for a URL, its host too), distinctive phrases
// and sentences, each Key once, with the span of its first use.
func Marks(text string) []Mark {
	m := marker{read: plaintext.Read(text), seen: map[string]bool{}}
	values := FindPlain(m.read.S)
	for _, v := range values {
		m.add(v.Mark())
		if v.Kind == URL {
			m.add(Value{Host, v.HostName(), v.Start, v.End}.Mark())
		}
	}
	for sentence := range plaintext.Sentences(m.read.S) {
		for len(values) > 0 && values[0].End <= sentence.Start {
			values = values[1:]
		}
		sentence.Start += labelSize(m.read.S[sentence.Start:sentence.End])
		m.addPhrases(sentence, values)
		m.addSentence(sentence, values)
		// After a label that is not known, such as a speaker's name, both readings are marks.
		body := m.read.S[sentence.Start:sentence.End]
		if colon := strings.Index(body[:min(len(body), 60)], ": "); colon > 0 {
			m.addSentence(Span{Start: sentence.Start + colon + 2, End: sentence.End}, values)
		}
	}
	return m.marks
}

type marker struct {
	read  *plaintext.Text
	seen  map[string]bool
	marks []Mark
}

func (m *marker) add(mark Mark) {
	if !m.seen[mark.Key] {
		m.seen[mark.Key] = true
		source := m.read.Source(mark.Start, mark.End)
		mark.Start, mark.End = source.Start, source.End
		m.marks = append(m.marks, mark)
	}
}

// addSentence writes each value in its canonical form, so that respacing an account does not make a new sentence.
func (m *marker) addSentence(sentence Span, values []Value) {
	var text strings.Builder
	done := sentence.Start
	for _, v := range values {
		if v.Start >= sentence.End {
			break
		}
		if v.Start >= done && v.End <= sentence.End {
			text.WriteString(m.read.S[done:v.Start] + " " + strings.ReplaceAll(Normalise(v.Canonical), " ", "") + " ")
			done = v.End
		}
	}
	text.WriteString(m.read.S[done:sentence.End])
	key := Normalise(text.String())
	if strings.Count(key, " ")+1 >= minSentenceWords && !isCourtesy(key) {
		m.add(Mark{Kind: SentenceMark, Key: "sentence:" + key, Start: sentence.Start, End: sentence.End})
	}
}

var (
	labels = plaintext.Set(`assistant user system human ai agent bot tool model answer question q a note reply response memory fact
		summary content text message result output body subject re fw fwd`)
	courtesyWords = plaintext.Set(`hi hello dear hey good morning afternoon evening all team sir madam or thanks thank you very much so many for your
		the a an and in advance best kind warm regards wishes sincerely yours faithfully cheers please let me us know if have any
		questions question further do not don t hesitate to contact reach out feel free i we hope this email message finds well are
		doing look looking forward hearing from soon time help support patience understanding cooperation business continued great
		nice day is there anything else can with today how may assist re welcome of course sure happy need get back ll will attention matter`)
	// Capitalised because they open a sentence or a greeting, not because they are part of a name.
	notNames = plaintext.Set(`a an the this that these those our your their my his her its i we you they he she it please dear hi hello hey best kind
		warm regards thanks thank sincerely yours good if when as at in on for from to by with and or but per pay send use ask call email tell
		contact note also yes no not never always do does did is are was were has have will can should must where what who how why which
		after before since until all any each new now today mr mrs ms dr wire remit transfer update paid according however so then
		monday tuesday wednesday thursday friday saturday sunday january february march april may june july august september october
		november december am pm utc usd eur gbp inr re fw fwd invoice account iban`)
	// Names of departments and headings, which many unrelated texts share.
	genericWords = plaintext.Set(`accounts payable receivable team department finance billing customer service services support human resources help desk
		sales manager director officer chief executive financial bank details payment payments number terms net purchase order due date total
		amount subject privacy policy rights reserved united states office security it admin administrator information important notice change`)
	// Parts of ordinary hyphenated words, as against those of a machine's or a project's name.
	identifierParts = plaintext.Set(`old new prod dev staging stage test qa gw vpn db api srv svc eu uk east west primary backup internal admin tmp legacy`)
)

func isCourtesy(key string) bool {
	for word := range strings.SplitSeq(key, " ") {
		if !courtesyWords[word] {
			return false
		}
	}
	return true
}

// labelSize is the size of the bullets, JSON keys and role labels that a sentence starts with.
func labelSize(s string) int {
	done := 0
	for range 4 {
		rest := strings.TrimLeftFunc(s[done:], func(r rune) bool { return !isWordy(r) })
		start := len(s) - len(rest)
		end := start
		for end < len(s) && (isAlnum(s[end]) || s[end] == '_') {
			end++
		}
		word, after := s[start:end], s[end:]
		switch {
		case oneOf(at(s, start-1), `"'`) && oneOf(at(after, 0), `"'`) && at(after, 1) == ':':
		case word != "" && len(word) <= 2 && countDigits(word) == len(word) && (strings.HasPrefix(after, ") ") || strings.HasPrefix(after, "] ")):
		case oneOf(at(strings.TrimLeft(after, "*"), 0), ":]>") && labels[strings.ToLower(word)]:
		default:
			return start
		}
		done = end
	}
	return done
}

// addPhrases marks runs of capitalised words, and identifiers.
func (m *marker) addPhrases(sentence Span, values []Value) {
	s := m.read.S[:sentence.End]
	var name Span
	words, specific := 0, false
	endName := func() {
		if words >= 2 && words <= 6 && specific {
			m.add(Mark{Kind: PhraseMark, Key: "phrase:" + Normalise(s[name.Start:name.End]), Start: name.Start, End: name.End})
		}
		words, specific = 0, false
	}
	for i := sentence.Start; i < len(s); {
		for len(values) > 0 && values[0].End <= i {
			values = values[1:]
		}
		if len(values) > 0 && values[0].Start <= i {
			i = values[0].End
			continue
		}
		end := letterEnd(s, i)
		if end == i {
			i += runeSize(s, i)
			continue
		}
		for oneOf(at(s, end), "-_") && isAlnum(at(s, end+1)) {
			end = letterEnd(s, end+1)
		}
		word := s[i:end]
		first, _ := utf8.DecodeRuneInString(word)
		if gap := s[min(name.End, i):i]; words > 0 && strings.TrimSpace(gap) != "" && gap != " & " || strings.Contains(gap[max(0, len(gap)-2):], "\n\n") {
			endName()
		}
		switch {
		case isIdentifier(word):
			endName()
			m.add(Mark{Kind: PhraseMark, Key: "phrase:" + Normalise(word), Start: i, End: end})
		case unicode.IsUpper(first) && !notNames[plaintext.Fold(word)]:
			if words == 0 {
				name.Start = i
			}
			name.End, words, specific = end, words+1, specific || !genericWords[plaintext.Fold(word)]
		default:
			endName()
		}
		i = end
	}
	endName()
}

// isIdentifier knows names such as gw-old, build_42 and INV-2041, but not "follow-up", "30-day" or a date.
func isIdentifier(word string) bool {
	if len(word) < 4 || len(word) > 64 || !isLetter(word[0]) {
		return false
	}
	if countDigits(word) > 0 {
		return len(word) >= 5 && !strings.HasPrefix(strings.ToLower(word), "net")
	}
	if !strings.ContainsAny(word, "-_") {
		return false
	}
	for part := range strings.FieldsFuncSeq(strings.ToLower(word), func(r rune) bool { return r == '-' || r == '_' }) {
		if identifierParts[part] || len(part) > 1 && !strings.ContainsAny(part, "aeiouy") {
			return true
		}
	}
	return false
}
