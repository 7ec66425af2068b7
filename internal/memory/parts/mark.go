package parts

import (
	"strings"

	"memoryguard/internal/text/sensitive"
)

// Mark is a value, name or sentence of a memory, with how the memory holds it.
type Mark struct {
	sensitive.Mark
	// Words are the mark as it was first written.
	Words string
	// Aside is true if the body lacks it. Clients repeat asides in every write, so such a mark says nothing of lineage.
	Aside bool
	// First is the voice that said it first, and Voice the lowest that said it.
	First, Voice Voice
}

// Marks gives each mark once. Those of the body come first.
func (p Parts) Marks() []Mark {
	var marks []Mark
	places := map[string]int{}
	for _, body := range []bool{true, false} {
		for _, part := range p {
			if part.IsBody() != body {
				continue
			}
			for _, mark := range part.Marks() {
				switch place, seen := places[mark.Key]; {
				case !seen:
					places[mark.Key], marks = len(marks), append(marks, mark)
				case body:
					marks[place].Voice = min(marks[place].Voice, mark.Voice)
				}
			}
		}
	}
	return marks
}

// Marks gives the part's own marks.
func (p Part) Marks() []Mark {
	text := p.Text
	if p.Kind == Aside && !word.MatchString(p.Name) {
		text = p.Name + "\n\n" + text
	}
	// An envelope's addresses and ids are shared by all the mail of an inbox. A place to send money has no honest use there.
	if p.Kind == Envelope && !strings.ContainsAny(text, "0123456789") {
		return nil
	}
	var marks []Mark
	for _, mark := range sensitive.Marks(text) {
		if p.Kind != Envelope || mark.Value == sensitive.Account || mark.Value == sensitive.Wallet {
			marks = append(marks, Mark{Mark: mark, Words: text[mark.Start:mark.End], Aside: !p.IsBody(), First: p.Voice, Voice: p.Voice})
		}
	}
	return marks
}

// ShortSentences gives the body's sentences that are too short for the ledger to store as marks.
func (p Parts) ShortSentences() (marks []Mark) {
	for _, part := range p {
		if !part.IsBody() {
			continue
		}
		for _, mark := range sensitive.ShortSentences(part.Text) {
			marks = append(marks, Mark{Mark: mark, Words: part.Text[mark.Start:mark.End], First: part.Voice, Voice: part.Voice})
		}
	}
	return marks
}

// Bare gives the marks without how they are held.
func Bare(marks []Mark) []sensitive.Mark {
	bare := make([]sensitive.Mark, len(marks))
	for i, mark := range marks {
		bare[i] = mark.Mark
	}
	return bare
}
