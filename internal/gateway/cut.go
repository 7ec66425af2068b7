package gateway

import (
	"cmp"
	"slices"
	"strings"
	"sync"

	"github.com/jackc/pgx/v5"

	"memoryguard/internal/gateway/protocol"
	"memoryguard/internal/jsondoc"
	"memoryguard/internal/ledger"
	"memoryguard/internal/text/plaintext"
	"memoryguard/internal/text/sensitive"
)

// withheldMask stands in a prompt for what was cut out.
const withheldMask = "[withheld by MemoryGuard]"

// edit replaces a span of a text.
type edit struct {
	plaintext.Span
	with string
}

// apply makes the edits. Of several that overlap, the first stands for all.
func apply(text string, edits []edit) string {
	if len(edits) == 0 {
		return text
	}
	slices.SortStableFunc(edits, func(a, b edit) int { return cmp.Compare(a.Start, b.Start) })
	var out strings.Builder
	done := 0
	for _, e := range edits {
		if e.Start >= done {
			out.WriteString(text[done:e.Start] + e.with)
		}
		done = max(done, e.End)
	}
	return out.String() + text[done:]
}

// cut returns a message's JSON without its withheld text. Instead, if given, says what takes a recalled span's place.
func (t *turn) cut(m *message, instead func(text string, n note) string) string {
	return m.Rewrite(func(index int, text protocol.Text) string {
		var edits []edit
		for _, n := range m.notes {
			if n.Text != index || !slices.ContainsFunc(n.Nodes, func(node ledger.Node) bool { return t.withheld[node] }) {
				continue
			}
			with := withheldMask
			if instead != nil && n.Recalled {
				with = instead(text.Value, n)
			}
			edits = append(edits, edit{n.span(), with})
		}
		if !t.claims.messages[m.digest] {
			return apply(text.Value, edits)
		}
		return t.claims.cut(apply(text.Value, edits), text)
	})
}

// claims are the lies that heals have named, as far as a prompt has them.
type claims struct {
	digest func(string) int64
	named  map[int64]bool
	// messages are those that hold one.
	messages map[int64]bool
}

// cut takes out each sentence that makes a claim. Arguments are cut string by string, so that they stay JSON.
func (c claims) cut(value string, text protocol.Text) string {
	return eachSentence(value, text, func(marks []sensitive.Mark) bool {
		sentence, named := false, false
		for _, mark := range marks {
			claimed := c.named[c.digest(mark.Key)]
			sentence = sentence || claimed && mark.Kind == sensitive.SentenceMark
			named = named || claimed && mark.Kind == sensitive.ValueMark
		}
		// A person may name the value to warn of it, and an attacker may have copied their sentence.
		if text.Speaker == protocol.User || text.Speaker == protocol.System {
			return sentence && named
		}
		return sentence || named
	})
}

// eachSentence masks the sentences whose marks are to go.
func eachSentence(value string, text protocol.Text, goes func([]sensitive.Mark) bool) string {
	changed := false
	mask := func(value string) string {
		var edits []edit
		for _, span := range sensitive.Sentences(value) {
			marks := sensitive.Marks(value[span.Start:span.End])
			// A field by itself has no word before it to say that it is an account.
			if account, ok := sensitive.Canonical(sensitive.Account, value[span.Start:span.End]); ok {
				marks = append(marks, sensitive.Value{Kind: sensitive.Account, Canonical: account}.Mark())
			}
			if goes(marks) {
				edits, changed = append(edits, edit{span, withheldMask}), true
			}
		}
		return apply(value, edits)
	}
	if text.Speaker != protocol.Assistant || text.CallID == "" {
		return mask(value)
	}
	arguments, err := jsondoc.Decode[any]([]byte(value))
	if err != nil {
		return mask(value)
	}
	if arguments = jsondoc.Rewrite(arguments, mask); changed {
		return string(jsondoc.Encode(arguments))
	}
	return value
}

// queueClaims looks for claims in the messages that are not known to be free of them.
func (t *turn) queueClaims(batch *pgx.Batch) {
	t.claims = claims{digest: t.Ledger.Digest, named: map[int64]bool{}, messages: map[int64]bool{}}
	holders, searched := map[int64][]int64{}, []int64{}
	var digests []int64
	for _, m := range t.messages {
		if t.unclaimed.has(searchedAt{t.by.Bank.ID, t.state.Epoch, m.digest}) {
			continue
		}
		searched = append(searched, m.digest)
		for _, text := range m.Texts {
			eachSentence(text.Value, text, func(marks []sensitive.Mark) bool {
				for _, digest := range t.Ledger.Digests(marks) {
					digests, holders[digest] = append(digests, digest), append(holders[digest], m.digest)
				}
				return false
			})
		}
	}
	batch.Queue(`SELECT digest, EXISTS (SELECT FROM record_marks r WHERE r.digest = t.digest)
		FROM tombstones t WHERE bank_id = $1 AND digest = ANY($2) AND NOT weak`, t.by.Bank.ID, digests).
		Query(func(rows pgx.Rows) error {
			var digest int64
			var onRecord bool
			_, err := pgx.ForEachRow(rows, []any{&digest, &onRecord}, func() error {
				t.claims.named[digest] = !onRecord
				for _, holder := range holders[digest] {
					t.claims.messages[holder] = true
				}
				return nil
			})
			for _, message := range searched {
				if err == nil && !t.claims.messages[message] {
					t.unclaimed.add(searchedAt{t.by.Bank.ID, t.state.Epoch, message})
				}
			}
			return err
		})
}

type searchedAt struct{ bank, epoch, message int64 }

// unclaimed are the messages that were found free of claims. A new claim raises its bank's epoch.
type unclaimed struct {
	mutex    sync.Mutex
	messages map[searchedAt]bool
}

func (u *unclaimed) has(message searchedAt) bool {
	u.mutex.Lock()
	defer u.mutex.Unlock()
	return u.messages[message]
}

func (u *unclaimed) add(message searchedAt) {
	const limit = 200_000
	u.mutex.Lock()
	defer u.mutex.Unlock()
	if u.messages == nil || len(u.messages) >= limit {
		u.messages = map[searchedAt]bool{}
	}
	u.messages[message] = true
}
