package memory

import (
	"slices"
	"strings"

	"memoryguard/internal/hindsight"
	"memoryguard/internal/hindsight/mirror"
	"memoryguard/internal/ledger"
	"memoryguard/internal/text/plaintext"
	"memoryguard/internal/text/sensitive"
)

// letters is text without all that Hindsight may change as it joins parts: spacing, punctuation and escapes.
func letters(text string) string {
	return strings.ReplaceAll(sensitive.Normalise(plaintext.Read(hindsight.WithoutTokens(text)).S), " ", "")
}

// unaccounted returns the letters of a stored text that none of the parts explains.
func unaccounted(text string, parts []ledger.Opened) string {
	var known strings.Builder
	for _, part := range parts {
		known.WriteString(letters(part.Body.Text))
	}
	rest := hindsight.Unredact(text, known.String(), letters)
	// Newest first: a superseded part may still be listed, and may overlap its successor.
	for _, part := range slices.Backward(parts) {
		pieces := []string{part.Body.Text}
		if blocks := hindsight.Blocks(part.Body.Blocks); blocks != nil {
			pieces = nil
			for _, block := range slices.Backward(blocks) {
				pieces = append(pieces, block.Text)
			}
		}
		for _, piece := range pieces {
			own := letters(piece)
			if at := strings.LastIndex(rest, own); at >= 0 {
				rest = rest[:at] + rest[at+len(own):]
			}
		}
	}
	return rest
}

// onlyRepeats reports whether unaccounted letters are made of the parts alone.
func onlyRepeats(rest string, parts []ledger.Opened) bool {
	known := make([]string, len(parts))
	for i, part := range parts {
		known[i] = letters(part.Body.Text)
	}
	slices.SortFunc(known, func(a, b string) int { return len(b) - len(a) })
	for _, own := range known {
		rest = strings.ReplaceAll(rest, own, "")
	}
	return rest == ""
}

// planForeign decides what of a document that changed behind the guard's back is a new memory.
func planForeign(e *entry, parts []ledger.Opened) *change {
	live := filter(parts, isLive)
	c := &change{entry: e}
	known, _ := mirror.Content(live).(string)
	whole := hindsight.Unredact(e.Text, known, func(text string) string { return text })
	if added, extends := extension(whole, live); extends && added != "" {
		c.draft = newDraft(e, added, true)
	} else {
		c.draft, c.superseded = newDraft(e, e.Text, false), live
	}
	// Text that was evicted has come back.
	found := letters(c.draft.Body.Text)
	c.draft.condemned = slices.ContainsFunc(parts, func(part ledger.Opened) bool {
		own := letters(part.Body.Text)
		return isWithheld(part) && part.RemovedAt != nil && own != "" && strings.Contains(found, own)
	})
	return c
}
