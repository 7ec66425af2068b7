package gateway

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"strings"

	"github.com/jackc/pgx/v5"

	"memoryguard/internal/gateway/passage"
	"memoryguard/internal/gateway/protocol"
	"memoryguard/internal/identity"
	"memoryguard/internal/identity/access"
	"memoryguard/internal/ledger"
)

// DefaultBank is that of a request which shows no other.
const DefaultBank = "default"

// OnlyBank is the one bank that a key reaches, or "".
func OnlyBank(key identity.Key) string {
	if len(key.Banks) == 1 && !strings.Contains(key.Banks[0], "*") {
		return key.Banks[0]
	}
	return ""
}

// chooseBank gives a request that names no bank the key's only one, else the one whose recalled text is in the prompt.
func (t *turn) chooseBank(ctx context.Context) (err error) {
	if t.by.Bank.Name == "" {
		name := OnlyBank(t.by.Key)
		if name == "" {
			if name, err = t.recallingBank(ctx); err != nil {
				return err
			}
		}
		if t.by, err = access.Resume(ctx, t.Ledger.DB, t.by.Key.ID, cmp.Or(name, DefaultBank)); err != nil {
			return err
		}
	}
	t.by.Bank, err = t.Ledger.EnsureBank(ctx, t.by.Bank)
	return err
}

// recallingBank is the bank from which the prompt has most sentences, and of equals the one that served them last.
func (t *turn) recallingBank(ctx context.Context) (string, error) {
	sentences, known := map[string]int{}, map[int64]bool{}
	rows, err := t.Ledger.DB.Query(ctx, `SELECT m.digest, b.name,
			jsonb_array_length(jsonb_path_query_array(notes, '$[*] ? (@.recalled == true && exists(@.nodes))'))
		FROM gateway_messages m JOIN banks b ON b.id = m.bank_id WHERE digest = ANY($1) AND b.name LIKE ANY($2)`,
		digestsOf(t.messages), t.by.Key.BankPatterns())
	if err != nil {
		return "", err
	}
	var digest int64
	var bank string
	var count int
	if _, err := pgx.ForEachRow(rows, []any{&digest, &bank, &count}, func() error {
		known[digest] = true
		if count > 0 {
			sentences[bank] += count
		}
		return nil
	}); err != nil {
		return "", err
	}
	var texts []*passage.Text
	var probes []int64
	var searched []*message
	for _, m := range t.messages {
		if known[m.digest] {
			continue
		}
		if len(m.Raw) <= maxRecognised {
			searched = append(searched, m)
		}
		for _, text := range m.Texts {
			if text.Speaker != protocol.Assistant && len(text.Value) <= maxRecognised {
				texts = append(texts, passage.Read(text.Value, t.Ledger.Digest))
				probes = append(probes, texts[len(texts)-1].Probes()...)
			}
		}
	}
	rows, err = t.Ledger.DB.Query(ctx, `SELECT b.name, probe, digest, words FROM gateway_passages p JOIN banks b ON b.id = p.bank_id
		WHERE probe = ANY($1) AND kind = 'recalled' AND b.name LIKE ANY($2) ORDER BY seen_at`, probes, t.by.Key.BankPatterns())
	if err != nil {
		return "", err
	}
	var found passage.Passage
	latest, order := map[string]int{}, 0
	_, err = pgx.ForEachRow(rows, []any{&bank, &found.Probe, &found.Digest, &found.Words}, func() error {
		if slices.ContainsFunc(texts, func(text *passage.Text) bool { return len(text.Find(found)) > 0 }) {
			order++
			sentences[bank], latest[bank] = sentences[bank]+1, order
		}
		return nil
	})
	for _, m := range searched {
		m.unrecalled = order == 0
	}
	if err != nil || len(sentences) == 0 {
		return "", err
	}
	return slices.MaxFunc(slices.Sorted(maps.Keys(sentences)), func(a, b string) int {
		return cmp.Or(cmp.Compare(sentences[a], sentences[b]), cmp.Compare(latest[a], latest[b]))
	}), nil
}

func digestsOf(messages []*message) []int64 {
	digests := make([]int64, len(messages))
	for i, m := range messages {
		digests[i] = m.digest
	}
	return digests
}

func nodesOf(notes []note) []ledger.Node {
	nodes := []ledger.Node{}
	for _, n := range notes {
		nodes = append(nodes, n.Nodes...)
	}
	slices.Sort(nodes)
	return slices.Compact(nodes)
}
