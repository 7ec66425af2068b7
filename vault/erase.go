package vault

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"slices"

	"github.com/jackc/pgx/v5"

	"memoryguard/internal/fault"
	"memoryguard/internal/jsondoc"
	"memoryguard/internal/ledger"
	"memoryguard/internal/memory/assess"
	"memoryguard/internal/text/sensitive"
)

// purgeOutcome is what a purge erased and what it left.
type purgeOutcome struct {
	// Erased counts the values erased, by table and column.
	Erased map[string]int64 `json:"erased"`
	// Remaining are the first memories, not on the list, that repeat what only the purged ones said.
	Remaining []ledger.Node `json:"remaining"`
}

// copyColumn is an encrypted column that may repeat a memory. Its table has an id and a bank_id.
type copyColumn struct {
	table, column string
	// derived selects the ids of rows that are erased whatever they say, since they may
	// paraphrase the memories $2. The other rows are erased if they quote one.
	derived string
	// blank is stored, encrypted, where null would mean something else.
	blank any
}

var copyColumns = []copyColumn{
	{table: "answers", column: "request"},
	// A null text may still be written by the agent.
	{table: "answers", column: "text", derived: `SELECT dst FROM edges WHERE src = ANY($2)`, blank: ""},
	{table: "actions", column: "body", derived: `SELECT dst FROM edges WHERE src = ANY($2)
		UNION SELECT id FROM actions WHERE incident = ANY($2) AND incident <> 0`},
	{table: "actions", column: "note"},
	{table: "heals", column: "reason"},
	{table: "incident_notes", column: "note"},
	{table: "legal_holds", column: "reason"},
	{table: "purges", column: "reason"},
	{table: "purges", column: "note"},
}

const searchChunk = 500

// erasure finds and erases the copies of some memories' text.
type erasure struct {
	ledger   *ledger.Ledger
	bankID   int64
	memories []ledger.Node
	// own are the values and sentences of the memories that neither the record nor a live memory has.
	own map[string]bool
	// For each of copyColumns: the last row searched, and the rows that quote.
	searched []int64
	quoting  [][]int64
}

func (v *Vault) newErasure(ctx context.Context, bankID int64, memories []ledger.Node) (*erasure, error) {
	e := &erasure{
		ledger: v.Ledger, bankID: bankID, memories: memories, own: map[string]bool{},
		searched: make([]int64, len(copyColumns)), quoting: make([][]int64, len(copyColumns)),
	}
	for some := range slices.Chunk(memories, 50) {
		opened, err := v.Ledger.OpenMemories(ctx, v.Ledger.DB, bankID, some)
		if err != nil {
			return nil, err
		}
		var keys []string
		for _, memory := range opened {
			for _, mark := range sensitive.Marks(memory.Body.Text) {
				if mark.Kind != sensitive.PhraseMark {
					keys = append(keys, mark.Key)
				}
			}
		}
		own, err := ledger.Column[int](ctx, v.Ledger.DB, `SELECT d.place - 1 FROM unnest($2::bigint[]) WITH ORDINALITY d (digest, place)
			WHERE NOT EXISTS (SELECT FROM record_marks WHERE digest = d.digest)
			AND NOT EXISTS (SELECT FROM marks WHERE bank_id = $1 AND digest = d.digest
				AND (SELECT status FROM memories_with_status WHERE id = memory) = 'live')`, bankID, e.digests(keys))
		if err != nil {
			return nil, err
		}
		for _, place := range own {
			e.own[keys[place]] = true
		}
	}
	return e, nil
}

func (e *erasure) digests(keys []string) []int64 {
	digests := make([]int64, len(keys))
	for i, key := range keys {
		digests[i] = e.ledger.Digest(key)
	}
	return digests
}

func (e *erasure) quotes(text string) bool {
	return slices.ContainsFunc(sensitive.Marks(text), func(mark sensitive.Mark) bool { return e.own[mark.Key] })
}

func (e *erasure) unlessQuoting(text string) string {
	if e.quotes(text) {
		return ""
	}
	return text
}

// search reads the rows that it has not read yet.
func (e *erasure) search(ctx context.Context, db ledger.Querier) error {
	for i, c := range copyColumns {
		for read := int64(searchChunk); read == searchChunk && len(e.own) > 0; {
			rows, err := db.Query(ctx, fmt.Sprintf(`SELECT id, %[2]s FROM %[1]s WHERE id > $2 AND bank_id = $1 AND %[2]s IS NOT NULL
				ORDER BY id LIMIT $3`, c.table, c.column), e.bankID, e.searched[i], searchChunk)
			if err != nil {
				return err
			}
			var sealed []byte
			tag, err := pgx.ForEachRow(rows, []any{&e.searched[i], &sealed}, func() error {
				var plain json.RawMessage
				if err := e.ledger.Unseal(sealed, &plain); err != nil {
					return err
				}
				// Read whole, a field's name tells what its digits are; read apart, each text has its own sentences.
				value, _ := jsondoc.Decode[any](plain)
				if e.quotes(string(plain)) || slices.ContainsFunc(jsondoc.Strings(value), e.quotes) {
					e.quoting[i] = append(e.quoting[i], e.searched[i])
				}
				return nil
			})
			if err != nil {
				return err
			}
			read = tag.RowsAffected()
		}
	}
	return nil
}

// apply erases, under the bank's lock. Ids, envelopes, edges and keyed digests
// stay, so lineage holds and a tombstone still knows the lie if it comes back.
func (e *erasure) apply(ctx context.Context, tx pgx.Tx) (*purgeOutcome, error) {
	if err := e.search(ctx, tx); err != nil {
		return nil, err
	}
	if lingering, err := inHindsight(ctx, tx, e.memories); err != nil {
		return nil, err
	} else if len(lingering) > 0 {
		return nil, fault.Unavailable("not_evicted", "Hindsight may still hold %s; try again", lingering[0])
	}
	outcome := &purgeOutcome{Erased: map[string]int64{}}
	batch := &pgx.Batch{}
	count := func(name, update string, args ...any) {
		batch.Queue(`WITH erased AS (`+update+` RETURNING 1) SELECT count(*) FROM erased`, args...).QueryRow(func(row pgx.Row) error {
			var erased int64
			err := row.Scan(&erased)
			if erased > 0 {
				outcome.Erased[name] = erased
			}
			return err
		})
	}
	ledger.QueuePurged(batch, e.memories, func(erased int64) {
		if erased > 0 {
			outcome.Erased["memories.body"] = erased
		}
	})
	for i, c := range copyColumns {
		var blank []byte
		if c.blank != nil {
			blank = e.ledger.Seal(c.blank)
		}
		derived := cmp.Or(c.derived, `SELECT unnest($2::bigint[]) LIMIT 0`)
		count(c.table+"."+c.column, fmt.Sprintf(`UPDATE %s SET %s = $3 WHERE bank_id = $1 AND id = ANY($4::bigint[] || array(%s))`,
			c.table, c.column, derived), e.bankID, e.memories, blank, e.quoting[i])
	}
	count("replays.outcome", `UPDATE replays SET outcome = NULL WHERE outcome IS NOT NULL
		AND (served && $1 OR heal_id IN (SELECT heal_id FROM quarantine WHERE node = ANY($1)))`, e.memories)
	assess.QueueForget(batch, e.memories)
	batch.Queue(`SELECT array(SELECT DISTINCT memory FROM marks JOIN memories m ON m.id = memory
		WHERE marks.bank_id = $1 AND digest = ANY($2) AND m.body IS NOT NULL ORDER BY memory LIMIT 1000)`,
		e.bankID, e.digests(slices.Collect(maps.Keys(e.own)))).
		QueryRow(func(row pgx.Row) error { return row.Scan(&outcome.Remaining) })
	return outcome, ledger.Send(ctx, tx, batch)
}
