package mirror

import (
	"context"
	"errors"
	"sync"
	"time"

	"github.com/google/uuid"
	"github.com/jackc/pgx/v5"

	"memoryguard/internal/hindsight"
	"memoryguard/internal/ledger"
)

// acceptedWrites are asynchronous writes that Hindsight has taken under the ids which the ledger holds already.
// They are made due together, off the callers' time. Any that a crash forgets become due when their lease ends.
type acceptedWrites struct {
	mutex sync.Mutex
	ids   []uuid.UUID
}

func (a *acceptedWrites) add(id uuid.UUID) {
	a.mutex.Lock()
	defer a.mutex.Unlock()
	a.ids = append(a.ids, id)
}

func (a *acceptedWrites) take() (ids []uuid.UUID) {
	a.mutex.Lock()
	defer a.mutex.Unlock()
	ids, a.ids = a.ids, nil
	return ids
}

const duePage = 100

// settleDue looks into accepted operations, and writes whose process went silent.
// Bank 0 stands for all.
func (m *Mirror) settleDue(ctx context.Context, bankID int64) error {
	if ids := m.accepted.take(); len(ids) > 0 {
		_, err := m.ledger.DB.Exec(ctx, `UPDATE writes SET check_at = now()
			WHERE id IN (SELECT id FROM writes WHERE id = ANY($1) FOR UPDATE SKIP LOCKED)`, ids)
		if err != nil {
			return err
		}
	}
	for {
		// A page of operations that still run is no reason to ask again at once.
		if settled, err := m.settlePage(ctx, bankID); err != nil || settled < duePage/2 {
			return err
		}
	}
}

func (m *Mirror) settlePage(ctx context.Context, bankID int64) (settled int, err error) {
	const recheck = 500 * time.Millisecond
	rows, err := m.ledger.DB.Query(ctx, `
		UPDATE writes w SET check_at = now() + $2 FROM banks b
		WHERE b.id = w.bank_id AND w.id IN (SELECT id FROM writes WHERE check_at <= now() AND $1::bigint IN (0, bank_id)
			ORDER BY check_at LIMIT $3 FOR UPDATE SKIP LOCKED)
		RETURNING w.id, w.bank_id, w.documents, w.added, w.superseded, w.operations, b.name`, bankID, recheck, duePage)
	if err != nil {
		return 0, err
	}
	type dueWrite struct {
		ledger.Write
		Bank string
	}
	due, err := pgx.CollectRows(rows, pgx.RowToStructByPos[dueWrite])
	for _, write := range due {
		result, known, failure := m.outcomeOf(ctx, write.Bank, write.Operations)
		if known {
			failure, settled = m.settle(ctx, write.Write, result), settled+1
		}
		if err = errors.Join(err, failure); hindsight.IsOutage(failure) {
			break
		}
	}
	return settled, err
}

func (m *Mirror) outcomeOf(ctx context.Context, bank string, operations []string) (result ledger.Outcome, known bool, err error) {
	if len(operations) == 0 {
		return ledger.Lost, true, nil
	}
	for _, id := range operations {
		switch operation, err := m.hindsight.Operation(ctx, bank, id); {
		case err != nil, operation.Running():
			return result, false, err
		case operation.Unknown():
			result = ledger.Lost
		case !operation.Completed():
			result = max(result, ledger.Failed)
		}
	}
	return result, true, nil
}
