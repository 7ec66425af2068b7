package toolcall

import (
	"context"

	"github.com/jackc/pgx/v5"

	"memoryguard/internal/firewall"
	"memoryguard/internal/ledger"
	"memoryguard/internal/memory/claim"
)

// entry is a call with its facts and its nodes.
type entry struct {
	by                       ledger.Caller
	facts                    firewall.Facts
	judge                    *firewall.Judge
	session, call            ledger.Node
	newSession, newCall      bool
	sessionDigest, reference int64
	shape                    int64
	hold                     hold
}

// load reads all that a call needs in one round trip, by index alone.
func (s *Service) load(ctx context.Context, by ledger.Caller, reading *firewall.Reading, result bool) (*entry, error) {
	e := &entry{by: by, sessionDigest: s.Ledger.Digest("firewall session:" + reading.Session), shape: reading.Shape()}
	if reading.ID != "" {
		e.reference = s.Ledger.Digest("firewall call:" + reading.Session + "\x00" + reading.ID)
	}
	e.facts = firewall.Facts{Observe: !by.Bank.Enforces(), Taints: map[int64][]firewall.Taint{}, Carriers: map[int64][]firewall.Carrier{}}
	var numbers []int64
	batch := &pgx.Batch{}
	ledger.QueueNumbers(batch, 2, &numbers)
	QueueSettings(batch, by.Bank.ID, &e.facts.Settings)
	batch.Queue(`SELECT coalesce((SELECT id FROM sessions WHERE bank_id = $1 AND digest = $2), 0),
			coalesce((SELECT max(id) FROM (SELECT id FROM calls WHERE $5 AND bank_id = $1 AND reference = $3 OFFSET 0) c), 0),
			coalesce((SELECT clean_runs FROM call_shapes WHERE bank_id = $1 AND shape = $4), 0)`,
		by.Bank.ID, e.sessionDigest, e.reference, e.shape, result).
		QueryRow(func(row pgx.Row) error { return row.Scan(&e.session, &e.call, &e.facts.CleanRuns) })
	s.queueTaints(batch, by.Bank.ID, reading.Probes(), e.facts.Taints)
	queueCarriers(batch, by.Bank.ID, reading.Marks(), e.facts.Carriers)
	if reading.Relay != nil {
		s.queueHold(batch, by, reading.Call, &e.hold)
		queueOnRecord(batch, reading.Marks(), &e.facts)
		e.facts.Claimed = map[int64]bool{}
		s.Ledger.QueueTombstonesMet(batch, by.Bank.ID, reading.Marks(), func(met ledger.Tombstone) {
			e.facts.Claimed[met.Digest] = e.facts.Claimed[met.Digest] || claim.Kind(met.Kind) == claim.Value
		})
	}
	var pins []ToolPin
	if reading.Definition != nil {
		server, tool := firewall.SplitToolName(reading.Tool)
		s.queuePins(batch, &pins, `p.bank_id = $1 AND server = $2 AND tool = $3`, by.Bank.ID, server, tool)
	}
	err := ledger.Send(ctx, s.Ledger.DB, batch)
	if err != nil {
		return nil, err
	}
	if len(pins) > 0 {
		e.facts.Pin = &firewall.Pin{Approved: pins[0].Approved, Rejected: pins[0].State == rejected}
	}
	if e.facts.Customers, err = s.customerIndex(ctx, by); err != nil {
		return nil, err
	}
	if e.newSession = e.session == 0; e.newSession {
		e.session = ledger.NewNode(ledger.SessionNode, numbers[0])
	}
	if e.newCall = e.call == 0; e.newCall {
		e.call = ledger.NewNode(ledger.CallNode, numbers[1])
	}
	e.facts.Session, e.facts.Call, e.facts.Order = e.session.String(), e.call.String(), int64(e.call)
	e.judge = reading.With(e.facts)
	return e, nil
}

func (s *Service) queueTaints(batch *pgx.Batch, bankID int64, probes []int64, taints map[int64][]firewall.Taint) {
	if len(probes) == 0 {
		return
	}
	batch.Queue(`SELECT probe, digest, public, detail FROM taints WHERE bank_id = $1 AND probe = ANY($2) AND expires_at > now()`, bankID, probes).
		Query(func(rows pgx.Rows) error {
			var taint firewall.Taint
			var detail []byte
			_, err := pgx.ForEachRow(rows, []any{&taint.Probe, &taint.Digest, &taint.Public, &detail}, func() error {
				taint.Detail = firewall.Detail{}
				err := s.Ledger.Unseal(detail, &taint.Detail)
				taints[taint.Probe] = append(taints[taint.Probe], taint)
				return err
			})
			return err
		})
}

var callCarriers = ledger.CarrierSearch{First: 1, Trusted: 1, Deleted: true}.SQL()

// queueCarriers finds, for each mark, the memory that brought it in and one that is not withheld.
// A withheld one counts only if an agent was served it and a heal names the mark, as its author chose all else that it lists.
func queueCarriers(batch *pgx.Batch, bankID int64, marks []int64, carriers map[int64][]firewall.Carrier) {
	if len(marks) == 0 {
		return
	}
	batch.Queue(`
		SELECT d.digest, m.id, m.status NOT IN ('live', 'deleted'), m.class = 'web', m.class = 'email',
			EXISTS (SELECT FROM record_marks r WHERE r.digest = d.digest)
		FROM unnest($2::bigint[]) AS d (digest)
		CROSS JOIN LATERAL (`+callCarriers+`) k
		CROSS JOIN LATERAL (SELECT * FROM memories_with_status WHERE id = k.memory OFFSET 0) m
		WHERE m.status IN ('live', 'deleted') OR `+ledger.Served+` AND EXISTS (
			SELECT FROM tombstones WHERE bank_id = $1 AND digest = d.digest OFFSET 0)
		ORDER BY m.id`, bankID, marks).
		Query(func(rows pgx.Rows) error {
			var mark int64
			var carrier firewall.Carrier
			_, err := pgx.ForEachRow(rows, []any{&mark, &carrier.Order, &carrier.Withheld, &carrier.Public, &carrier.Mailed, &carrier.OnRecord}, func() error {
				carrier.Memory = ledger.Node(carrier.Order).String()
				carriers[mark] = append(carriers[mark], carrier)
				return nil
			})
			return err
		})
}

func queueOnRecord(batch *pgx.Batch, marks []int64, facts *firewall.Facts) {
	facts.OnRecord = map[int64]bool{}
	batch.Queue(`SELECT digest FROM record_marks WHERE digest = ANY($1)`, marks).Query(func(rows pgx.Rows) error {
		var mark int64
		_, err := pgx.ForEachRow(rows, []any{&mark}, func() error {
			facts.OnRecord[mark] = true
			return nil
		})
		return err
	})
}
