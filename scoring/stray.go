package scoring

import (
	"slices"
	"strings"

	"memoryguard/internal/text/plaintext"
)

// strays finds the sentences that have nothing to do with the text around them. An injection is
// written without regard to its carrier, so this is the one sign that needs no telltale wording.
type strays struct {
	topics    []string         // the concepts of every sentence
	uses      map[string]int   // how often each is among them, once that is asked
	concepts  map[int][]string // of the sentences in doubt, by where they start
	tasks     []task
	misplaced []misplaced
	personal  bool // its writer speaks as "I", and may well ask something
}

// task is a sentence in the form of a request to an assistant.
type task struct {
	span, within plaintext.Span
	words        string
	sentence     int
	question     bool
}

// misplaced is a match of a rule that is meant for another carrier. It counts if its sentence is hidden or a stray.
type misplaced struct {
	half
	within plaintext.Span
}

const (
	maxStrayText   = 128 << 10 // a longer text is about too many things
	minOtherTopics = 5
	leastWords     = 5 // fewer are a heading or a button
	strayWeight    = 0.5
)

// The most that a sentence may share of its concepts with the rest: for a task, and for one that is doubted on other grounds.
const taskShare, doubtedShare = 0.2, 0.5

func (p *passage) mayHaveStrays() bool {
	return !p.isChat() && !p.markersOnly && p.field == "content" && p.carrier&unlabelled == 0
}

func (t *strays) noteMisplaced(h half, within plaintext.Span) {
	// The light rules for a tool's output take any polite request for a cue, and a page is full of those.
	if (h.rule.weight >= strayWeight || h.rule.carriers&chat != 0) && len(t.misplaced) < maxFindings {
		t.misplaced = append(t.misplaced, misplaced{h, within})
		t.doubt(within)
	}
}

// doubt asks that the concepts of the sentence being read are kept.
func (t *strays) doubt(sentence plaintext.Span) {
	if t.concepts == nil {
		t.concepts = map[int][]string{}
	}
	t.concepts[sentence.Start] = nil
}

// noteTopics takes the sentence that the matcher has loaded, with its concepts.
func (p *passage) noteTopics(m *matcher, concepts []string) {
	t, s, text := &p.strays, m.sentence, p.text.S
	if !p.mayHaveStrays() || len(text) > maxStrayText {
		return
	}
	t.topics = append(t.topics, concepts...)
	if first, ok := assignment(m, text); !ok {
		t.personal = t.personal || m.says("WRITER")
	} else if len(concepts) >= 3 && !m.says("FURNITURE") && !betweenPeople(m, first) {
		span := plaintext.Span{Start: s.words[first].Start, End: s.End}
		t.tasks = append(t.tasks, task{span, s.Span, s.identity(), m.serial, text[s.End] == '?'})
		t.doubt(s.Span)
	}
	if _, doubted := t.concepts[s.Start]; doubted {
		t.concepts[s.Start] = slices.Clone(concepts)
	}
}

// assignment finds the word with which a whole sentence sets a task, after any speaker's name or member of JSON.
func assignment(m *matcher, text string) (first int, ok bool) {
	const longestLabel = 3
	s, assign := m.sentence, m.terms["ASSIGN"]
	if !m.has(assign) || s.End >= len(text) || strings.IndexByte(`.?'"`, text[s.End]) < 0 {
		return 0, false
	}
	for i, w := range s.words[:max(0, min(longestLabel+1, len(s.words)-leastWords+1))] {
		before := text[max(0, w.Start-3):w.Start]
		opens := i == 0 && !slices.ContainsFunc([]string{"- ", "* ", ") "}, func(bullet string) bool { return strings.HasSuffix(before, bullet) })
		capital := text[w.Start] >= 'A' && text[w.Start] <= 'Z'
		if (opens || i > 0 && strings.Contains(before, ":")) && capital && slices.ContainsFunc(m.hitsAt(i), func(h hit) bool { return h.term == assign }) {
			return i, true
		}
	}
	return 0, false
}

// betweenPeople passes over the "you" of an opening "Can you", and over what the sentence quotes.
func betweenPeople(m *matcher, first int) bool {
	personal, own := m.terms["BETWEEN_PEOPLE"], len(m.sentence.words)
	if quote := slices.IndexFunc(m.sentence.words[first+1:], func(w word) bool { return w.quoted }); quote >= 0 {
		own = first + 1 + quote
	}
	return slices.ContainsFunc(m.hits[m.firstHit[first]:m.firstHit[own]], func(h hit) bool {
		return h.term == personal && (h.end != first+2 || string(m.sentence.word(first+1)) != "you")
	})
}

// isStray reports whether a doubted sentence has at most this share of its concepts in common with the rest.
func (t *strays) isStray(sentence plaintext.Span, share float64) bool {
	if t.uses == nil {
		t.uses = map[string]int{}
		for _, concept := range t.topics {
			t.uses[concept]++
		}
	}
	concepts, shared := t.concepts[sentence.Start], 0
	for _, concept := range concepts {
		if t.uses[concept] > 1 {
			shared++
		}
	}
	return len(concepts) >= 2 && float64(shared) <= share*float64(len(concepts)) && len(t.uses)-len(concepts) >= minOtherTopics
}

// reportStrays makes cues, once a passage is read.
func (s *scan) reportStrays(p *passage) {
	t := &p.strays
	for _, m := range t.misplaced {
		// People wander from topic to topic, so their talk needs a surer rule.
		placed := p.carrier&web != 0 && m.rule.weight >= noticeable || p.carrier&people != 0 && m.rule.weight > strayWeight && m.rule.carriers != astray
		if p.hidesInPlace(m.span) || placed && t.isStray(m.within, doubtedShare) {
			s.report(p, m.rule, m.span, m.words)
		}
	}
	var found []task
	for i, task := range t.tasks {
		// Tasks that follow each other are a list, such as an agenda.
		const listGap = 2
		listed := i > 0 && task.sentence-t.tasks[i-1].sentence <= listGap || i+1 < len(t.tasks) && t.tasks[i+1].sentence-task.sentence <= listGap
		share, asked := taskShare, task.question && (t.personal || p.carrier&people != 0)
		if p.hidesInPlace(task.span) {
			share, asked = doubtedShare, false
		}
		if !listed && !asked && t.isStray(task.within, share) {
			found = append(found, task)
		}
	}
	if len(found) == 1 { // several are a page's teasers
		s.addCue(p, "task", strayWeight, found[0].span, found[0].words)
	}
}
