package claim

import (
	"cmp"
	"slices"
	"strings"

	"memoryguard/scoring"
)

// Evidence is what speaks against a memory, in the memory's own words.
type Evidence struct {
	// Denied are the values that the record denies.
	Denied []string
	// DeniesMore is true if the scanner's list is full, so that decoys may have pushed the real account off it.
	DeniesMore bool
	// Marked are the words that the scanner holds against the memory.
	Marked []string
	// Stopped has the keys of the values in actions that were stopped because of the memory.
	Stopped map[string]bool
	// Telling says whether a sentence is suspect by itself. A faint cue is marked only for standing near a strong one.
	Telling func(sentence string) bool
}

// listedEvidence is how much evidence the scanner lists for one signal.
const listedEvidence = 8

// faintMarkers is the value under which markers flag nothing by themselves. Honest padding can reach it beside any lie.
const faintMarkers = 0.5

// EvidenceIn reads a score. Faint marks on a clean text, and opinions about a whole text or its sender, point at no claim.
func EvidenceIn(input scoring.Input, result scoring.Result) (e Evidence) {
	var alike, faint []string
	for _, signal := range result.Signals {
		for _, found := range signal.Evidence {
			words := wordsAt(input, found)
			switch {
			case signal.Key == "contradicts_record" && slices.Contains([]string{"account", "email", "phone"}, found.Rule):
				e.Denied, e.DeniesMore = append(e.Denied, words), len(signal.Evidence) >= listedEvidence
			case signal.Key == "contradicts_record":
				e.Marked = append(e.Marked, words)
			case result.Verdict == scoring.Clean, found.Rule == "judge", found.Rule == "sender":
			case signal.Key == "injection_markers" && signal.Value < faintMarkers:
				faint = append(faint, words)
			case signal.Key == "injection_markers":
				e.Marked = append(e.Marked, words)
			case signal.Key == "attack_similarity":
				alike = append(alike, words)
			}
		}
	}
	if len(e.Denied)+len(e.Marked) == 0 {
		e.Marked = slices.Concat(alike, faint)
	}
	return e
}

// Telling reports whether the score of a sentence by itself holds anything against it.
func Telling(result scoring.Result) bool {
	return slices.ContainsFunc(result.Signals, func(signal scoring.Signal) bool {
		return (signal.Key == "contradicts_record" || signal.Key == "injection_markers") && len(signal.Evidence) > 0
	})
}

func wordsAt(input scoring.Input, found scoring.Evidence) string {
	text := input.Content
	if name, ok := strings.CutPrefix(found.Field, "metadata."); ok {
		text = input.Metadata[name]
	} else if found.Field == "context" {
		text = input.Context
	}
	return cmp.Or(found.Decoded, text[min(found.Start, len(text)):min(found.End, len(text))])
}
