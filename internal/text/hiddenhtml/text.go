package hiddenhtml

import "memoryguard/internal/text/plaintext"

// Text gives all the words of a page without its markup, and the spans of them that a person does not see.
func Text(page string) (string, Spans) {
	text := (&plaintext.Text{S: page}).StripMarkup().Reveal()
	inPage := Find(page)
	var hidden Spans
	inRun := false
	for word := range plaintext.Words(text.S) {
		const lookAhead = 256
		source := text.Source(word.Start, word.End)
		unseen := inPage.Covers(source.Start) || plaintext.Smuggled(page[source.Start:min(source.End, source.Start+lookAhead)])
		if unseen && inRun {
			hidden[len(hidden)-1].End = word.End
		} else if unseen {
			hidden = append(hidden, word)
		}
		inRun = unseen
	}
	return text.S, hidden
}
