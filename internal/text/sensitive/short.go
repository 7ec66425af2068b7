package sensitive

import (
	"strings"

	"memoryguard/internal/text/plaintext"
)

// ShortSentences gives, each once, the sentences that Marks leaves out for having too few words.
func ShortSentences(text string) []Mark {
	m := marker{read: plaintext.Read(text), seen: map[string]bool{}}
	for sentence := range plaintext.Sentences(m.read.S) {
		sentence.Start += labelSize(m.read.S[sentence.Start:sentence.End])
		if key := Normalise(m.read.S[sentence.Start:sentence.End]); key != "" && strings.Count(key, " ")+1 < minSentenceWords && !isCourtesy(key) {
			m.add(Mark{Kind: SentenceMark, Key: "sentence:" + key, Start: sentence.Start, End: sentence.End})
		}
	}
	return m.marks
}
