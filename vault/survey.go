package vault

import (
	"context"
	"encoding/json"
	"maps"
	"slices"

	"github.com/jackc/pgx/v5"

	"memoryguard/internal/jsondoc"
	"memoryguard/internal/ledger"
)

const searchChunk = 500

// A survey finds the copies of a purge's text, and says what may become of each. It changes nothing.
type survey struct {
	ledger *ledger.Ledger
	bankID int64
	purge  Purge

	// traces are the digests of the memories' values and sentences.
	traces []int64
	// own are the traces that are the purge's to erase, with a reason for each that must stay all the same.
	own map[int64]reason
	// spared are the nodes that are held or open, with all that they led to.
	spared map[ledger.Node]reason
	// repeating are the withheld or deleted memories, not on the list, that have one of own.
	repeating []ledger.Node
	// suspects are the rows that derive from the memories or have a trace, by part.
	suspects map[string][]int64
}

// search decrypts all the bank's answers, actions and notes, so it runs outside the bank's lock.
func (v *Vault) search(ctx context.Context, db ledger.Querier, bankID int64, purge Purge) (*survey, error) {
	s := &survey{ledger: v.Ledger, bankID: bankID, purge: purge, suspects: map[string][]int64{}}
	if err := s.readTraces(ctx, db); err != nil {
		return nil, err
	}
	if err := s.ownTraces(ctx, db); err != nil {
		return nil, err
	}
	for _, p := range places {
		derived, err := ledger.Column[int64](ctx, db, p.derivedSQL(), s.args(nil))
		if err != nil {
			return nil, err
		}
		repeating, err := s.searchPlace(ctx, db, p)
		if err != nil {
			return nil, err
		}
		suspects := slices.Concat(derived, repeating)
		slices.Sort(suspects)
		s.suspects[p.part] = slices.Compact(suspects)
	}
	return s, nil
}

func (s *survey) args(more pgx.NamedArgs) pgx.NamedArgs {
	args := pgx.NamedArgs{"bank": s.bankID, "purge": s.purge.number, "memories": s.purge.Memories}
	maps.Copy(args, more)
	return args
}

func (s *survey) searchPlace(ctx context.Context, db ledger.Querier, p place) (found []int64, err error) {
	var (
		last   int64
		sealed []byte
	)
	for more := len(s.own) > 0; more; {
		rows, _ := db.Query(ctx, p.searchSQL(), s.args(pgx.NamedArgs{"after": last, "limit": searchChunk}))
		read, err := pgx.ForEachRow(rows, []any{&last, &sealed}, func() error {
			content, err := s.open(sealed)
			m := s.masker(p)
			m.value(content)
			if m.masked || m.left != "" {
				found = append(found, last)
			}
			return err
		})
		if err != nil {
			return nil, err
		}
		more = read.RowsAffected() == searchChunk
	}
	return found, nil
}

// open gives nil for a column that is null.
func (s *survey) open(sealed []byte) (any, error) {
	plain := json.RawMessage("null")
	if err := s.ledger.Unseal(sealed, &plain); err != nil {
		return nil, err
	}
	return jsondoc.Decode[any](plain)
}

func (s *survey) masker(p place) *masker {
	return &masker{keepsSentences: p.byPerson, trace: func(key string) (reason, bool) {
		stays, found := s.own[s.ledger.Digest(key)]
		return stays, found
	}}
}

// The incident of a memory that is purged, now or earlier, spares nothing: its evidence is what is to go.
var sparedSQL = `WITH RECURSIVE spared (node, why) AS (
		SELECT node, 'legal_hold' FROM legal_holds WHERE bank_id = @bank AND lifted_at IS NULL
		UNION SELECT origin, 'open_incident' FROM incidents i WHERE bank_id = @bank AND i.state = 'open'
			AND ` + ledger.IncidentState + ` = 'open'
			AND origin <> ALL(@memories) AND NOT EXISTS (SELECT FROM memories WHERE id = origin AND purged_at IS NOT NULL)
		UNION SELECT m.id, 'in_review' FROM quarantine q JOIN memories_with_status m ON m.id = q.node
			WHERE q.state = 'review' AND m.bank_id = @bank AND m.status = 'hidden'
		UNION SELECT dst, why FROM spared JOIN edges ON src = node)
	SELECT node, why FROM spared WHERE node <> 0 AND node <> ALL(@memories) ORDER BY why`

func (s *survey) readSpared(ctx context.Context, db ledger.Querier) error {
	var (
		node ledger.Node
		why  reason
	)
	s.spared = map[ledger.Node]reason{}
	rows, _ := db.Query(ctx, sparedSQL, s.args(nil))
	_, err := pgx.ForEachRow(rows, []any{&node, &why}, func() error {
		s.spared[node] = strongest(s.spared[node], why)
		return nil
	})
	return err
}

// judge gives the fate of each copy that the search found, by what is held, open and live now.
func (s *survey) judge(ctx context.Context, db ledger.Querier) (fates []fate, err error) {
	if err := s.readSpared(ctx, db); err != nil {
		return nil, err
	}
	if err := s.ownTraces(ctx, db); err != nil {
		return nil, err
	}
	if fates, err = s.judgeSources(ctx, db); err != nil {
		return nil, err
	}
	for _, memory := range s.repeating {
		why := strongest(s.spared[memory], notListed)
		fates = append(fates, fate{part: memoryPart, row: int64(memory), id: memory.String(), effect: keep, why: why})
	}
	for _, p := range places {
		for some := range slices.Chunk(s.suspects[p.part], searchChunk) {
			var row suspect
			rows, _ := db.Query(ctx, p.judgeSQL(), s.args(pgx.NamedArgs{"rows": some}))
			columns := []any{&row.id, &row.named, &row.owners, &row.inUse, &row.derived, &row.sealed}
			if _, err := pgx.ForEachRow(rows, columns, func() error {
				content, err := s.open(row.sealed)
				fates = append(fates, s.fatesOf(p, row, content)...)
				return err
			}); err != nil {
				return nil, err
			}
		}
	}
	return fates, nil
}

// judgeSources takes a source's name only with the last memory that bears it.
func (s *survey) judgeSources(ctx context.Context, db ledger.Querier) ([]fate, error) {
	rows, _ := db.Query(ctx, `SELECT id, id IN (SELECT source FROM memories
			WHERE bank_id = @bank AND source_id <> '' AND purged_at IS NULL AND id <> ALL(@memories))
		FROM sources WHERE label IS NOT NULL AND id IN (SELECT source FROM memories WHERE id = ANY(@memories))`, s.args(nil))
	return pgx.CollectRows(rows, func(row pgx.CollectableRow) (fate, error) {
		var shared bool
		f := fate{part: sourcePart, effect: erase}
		err := row.Scan(&f.row, &shared)
		f.id = ledger.Node(f.row).String()
		if shared {
			f.effect, f.why = keep, sharedSource
		}
		return f, err
	})
}

// A suspect is a row that may be a copy.
type suspect struct {
	id, named int64
	owners    []ledger.Node
	inUse     reason
	derived   bool
	sealed    []byte
}

// fatesOf gives two fates to a row in which something is masked and something else stays.
func (s *survey) fatesOf(p place, row suspect, content any) (fates []fate) {
	if content == "" || content == nil && !p.final {
		return nil
	}
	add := func(what effect, why reason, masked any) []fate {
		return append(fates, fate{part: p.part, row: row.id, id: p.id(row.named), effect: what, why: why, masked: masked})
	}
	spared := row.inUse
	for _, owner := range row.owners {
		spared = strongest(spared, s.spared[owner])
	}
	m := s.masker(p)
	masked := m.value(content)
	switch {
	case !row.derived && !m.masked && m.left == "":
		return nil
	case spared != "":
		return add(keep, spared, nil)
	case row.derived:
		return add(erase, "", nil)
	}
	if m.masked {
		fates = add(mask, "", masked)
	}
	if m.left != "" {
		fates = add(keep, m.left, nil)
	}
	return fates
}
