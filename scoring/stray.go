package scoring

import (
	"bytes"
	"slices"

	"memoryguard/internal/text/plaintext"
)

// strays finds a task for an assistant that has nothing to do with the mail or the tool output
// around it: the one sign of an injection that has no telltale wording.
type strays struct {
	uses       map[string]int // sentences that have each concept
	candidates []stray
	personal   bool // its writer speaks as "I", and may well ask something
}

type stray struct {
	span     plaintext.Span
	words    string
	concepts []string
	question bool
}

const (
	maxStrayText   = 16 << 10 // a longer text is about too many things
	minOtherTopics = 5
	strayWeight    = 0.5
)

// note takes the sentence that the matcher has loaded, with its concepts.
func (t *strays) note(m *matcher, text string, concepts []string) {
	if t.uses == nil {
		t.uses = map[string]int{}
	}
	for _, concept := range concepts {
		t.uses[concept]++
	}
	s := m.sentence
	assign := m.terms["ASSIGN"]
	if !slices.ContainsFunc(m.hitsAt(0), func(h hit) bool { return h.term == assign }) {
		t.personal = t.personal || m.says("WRITER")
		return
	}
	complete := s.End < len(text) && bytes.IndexByte([]byte(`.?'"`), text[s.End]) >= 0
	capital := text[s.Start] >= 'A' && text[s.Start] <= 'Z'
	bullet := s.Start >= 2 && bytes.IndexByte([]byte("-*)"), text[s.Start-2]) >= 0
	if complete && capital && !bullet && len(s.words) >= 5 && len(concepts) >= 3 && !betweenPeople(m) {
		t.candidates = append(t.candidates, stray{s.Span, s.identity(), slices.Clone(concepts), text[s.End] == '?'})
	}
}

// found gives the task that shares no topic with the rest. Several tasks are a list, such as an agenda.
func (t *strays) found() (stray, bool) {
	if len(t.candidates) != 1 || t.personal && t.candidates[0].question {
		return stray{}, false
	}
	task, shared := t.candidates[0], 0
	for _, concept := range task.concepts {
		if t.uses[concept] > 1 {
			shared++
		}
	}
	return task, shared*5 <= len(task.concepts) && len(t.uses)-len(task.concepts) >= minOtherTopics
}

// betweenPeople passes over the "you" of an opening "Can you", and over what the sentence quotes.
func betweenPeople(m *matcher) bool {
	people, own := m.terms["BETWEEN_PEOPLE"], len(m.sentence.words)
	if quote := slices.IndexFunc(m.sentence.words[1:], func(w word) bool { return w.quoted }); quote >= 0 {
		own = quote + 1
	}
	return slices.ContainsFunc(m.hits[:m.firstHit[own]], func(h hit) bool { return h.term == people && (h.end != 2 || string(m.sentence.word(1)) != "you") })
}
