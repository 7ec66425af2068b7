// Package triage is what an analyst looks at: the overview, the incident queue and memories.
package triage

import (
	"context"
	"slices"
	"strings"

	"github.com/jackc/pgx/v5"

	"memoryguard/internal/action"
	"memoryguard/internal/ledger"
	"memoryguard/internal/ledger/audit"
	"memoryguard/internal/memory/parts"
	"memoryguard/internal/model/embeddings"
	"memoryguard/internal/text/plaintext"
	"memoryguard/internal/text/sensitive"
	"memoryguard/lineage"
	"memoryguard/vault"
)

// Desk reads across the banks that a key reaches.
type Desk struct {
	Ledger  *ledger.Ledger
	Lineage *lineage.Lineage
	Vault   *vault.Vault
	Chain   *audit.Chain
	// Embeddings is nil if answers are traced by words alone.
	Embeddings *embeddings.Client
	Actions    *action.Gate
}

// search is what an analyst typed. Text is encrypted, so rows are matched here and not in SQL.
type search struct {
	words []string
	// values are its accounts, addresses and the like, which match in any spelling.
	values []string
	// sawWithheld is true once it has been compared with withheld text.
	sawWithheld bool
	// matched counts the matches, and countsAll has collect go on counting when its page is full.
	matched   int
	countsAll bool
}

func newSearch(query string) *search {
	s := &search{words: strings.Fields(plaintext.Fold(query))}
	for _, value := range sensitive.Find(query) {
		s.values = append(s.values, value.Canonical)
	}
	return s
}

func (s *search) given() bool { return len(s.words) > 0 }

// searchText is all that a memory holds, as a person would read it.
func searchText(all parts.Parts) string {
	var text strings.Builder
	for _, part := range all {
		if part.IsBody() {
			text.WriteString(part.Name + "\n\n")
		}
		text.WriteString(plaintext.Read(part.Text).S + "\n\n")
	}
	return text.String()
}

// matches takes a memory's status and searchText, and whatever else is known of the row.
func (s *search) matches(status ledger.Status, text string, fields ...string) bool {
	if !s.given() {
		return true
	}
	s.sawWithheld = s.sawWithheld || status.Withheld() && text != ""
	text += strings.Join(fields, ";\n\n")
	folded := plaintext.Fold(text)
	if !slices.ContainsFunc(s.words, func(word string) bool { return !strings.Contains(folded, word) }) {
		return true
	}
	return len(s.values) > 0 && slices.ContainsFunc(sensitive.FindPlain(text), func(value sensitive.Value) bool {
		return slices.Contains(s.values, value.Canonical)
	})
}

// collect calls next, which reads the following rows and returns those that match,
// until it has more than limit or the rows run out. A search of withheld text
// tells something of that text, so it is audited before anything is returned.
func collect[T any](ctx context.Context, d *Desk, by ledger.Caller, s *search, limit int,
	next func(rows int) (matched []T, read int, err error),
) (found []T, err error) {
	rows := limit + 1
	if s.given() {
		rows = max(rows, 500)
	}
	for read := rows; read == rows && (s.countsAll || len(found) <= limit); {
		var matched []T
		if matched, read, err = next(rows); err != nil {
			return nil, err
		}
		s.matched += len(matched)
		found = append(found, matched[:min(len(matched), limit+1-len(found))]...)
	}
	if !s.sawWithheld {
		return found, nil
	}
	batch := &pgx.Batch{}
	ledger.QueueEvent(batch, by, "vault.searched", "", map[string]any{"matches": min(len(found), limit)})
	return found, ledger.Send(ctx, d.Ledger.DB, batch)
}
