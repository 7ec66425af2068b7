package mirror

import (
	"context"
	"slices"
	"strings"

	"memoryguard/internal/ledger"
	"memoryguard/internal/text/plaintext"
	"memoryguard/internal/text/sensitive"
)

// withdrawals are the facts of a document that stand invalidated after its edits, which come in order.
// That an edit is withheld does not bring a fact back, but it does keep a restoring and a reason out.
func withdrawals(memories []ledger.Opened) (standing []ledger.Curation) {
	for _, memory := range memories {
		edit, live := memory.Body.Curation, memory.Status == ledger.Live
		switch {
		case edit == nil || edit.Fact == "" || memory.DeletedAt != nil:
		case edit.Valid && live:
			standing = slices.DeleteFunc(standing, func(earlier ledger.Curation) bool { return sameFact(edit.Fact, earlier.Fact) })
		case live:
			standing = append(standing, *edit)
		case !edit.Valid && memory.Body.Text == "":
			standing = append(standing, ledger.Curation{Fact: edit.Fact})
		}
	}
	return standing
}

// withdrawAgain invalidates the facts of a rebuilt document that say what was withdrawn before.
func (m *Mirror) withdrawAgain(ctx context.Context, document dirtyDocument, withdrawn []ledger.Curation) error {
	if len(withdrawn) == 0 {
		return nil
	}
	facts, err := m.hindsight.Facts(ctx, document.Bank, document.ID)
	for _, fact := range facts {
		at := slices.IndexFunc(withdrawn, func(edit ledger.Curation) bool { return sameFact(fact.Text, edit.Fact) })
		if at >= 0 && err == nil {
			err = m.hindsight.Invalidate(ctx, document.Bank, fact.ID, withdrawn[at].Reason)
		}
	}
	return err
}

// fillers are words that a model adds or drops without changing a fact.
var fillers = plaintext.Set(`a an the of to for that is are was were has have its their s currently also`)

// sameFact allows for a model that orders or inflects a fact's words differently each time.
func sameFact(a, b string) bool {
	stems := func(fact string) (stems []string) {
		// Hindsight appends when and who after a bar.
		statement, _, _ := strings.Cut(fact, " | ")
		for word := range strings.FieldsSeq(sensitive.Normalise(statement)) {
			if !fillers[word] {
				stems = append(stems, plaintext.Stem(word))
			}
		}
		slices.Sort(stems)
		return slices.Compact(stems)
	}
	return slices.Equal(stems(a), stems(b))
}
