// Package vault looks after text that agents may no longer read: audited reads,
// legal holds, purges by two people, and the end of the retention period.
package vault

import (
	"context"

	"github.com/jackc/pgx/v5"

	"memoryguard/internal/app/config"
	"memoryguard/internal/fault"
	"memoryguard/internal/hindsight/mirror"
	"memoryguard/internal/ledger"
	"memoryguard/lineage"
)

// Vault is safe for concurrent use, on any number of replicas.
type Vault struct {
	Ledger   *ledger.Ledger
	Mirror   *mirror.Mirror
	Lineage  *lineage.Lineage
	Settings config.Analyst
}

// Read opens a memory of the caller's bank for a person. If it is withheld, nothing
// is returned unless an event that names the part wanted commits with the read.
func (v *Vault) Read(ctx context.Context, by ledger.Caller, id, part string) (ledger.Opened, error) {
	node, err := ledger.ParseNode(id, ledger.MemoryNode)
	if err != nil {
		return ledger.Opened{}, err
	}
	var found []ledger.Opened
	err = v.Ledger.Transact(ctx, func(tx pgx.Tx) error {
		if found, err = v.Ledger.OpenMemories(ctx, tx, by.Bank.ID, []ledger.Node{node}); err != nil {
			return err
		}
		if len(found) == 0 {
			return fault.NotFound("there is no memory %q", id)
		}
		if status := found[0].Status; !status.Withheld() || status == ledger.Purged {
			return nil
		}
		batch := &pgx.Batch{}
		ledger.QueueEvent(batch, by, "vault.read", id, map[string]any{"part": part, "status": found[0].Status})
		return ledger.Send(ctx, tx, batch)
	})
	if err != nil {
		return ledger.Opened{}, err
	}
	return found[0], nil
}

// locked runs work under the bank's exclusive lock, which orders holds, heals and erasures.
func (v *Vault) locked(ctx context.Context, bankID int64, work func(pgx.Tx) error) error {
	return ledger.Retry(ctx, func() error {
		return v.Ledger.Transact(ctx, func(tx pgx.Tx) error {
			if err := ledger.LockBank(ctx, tx, bankID); err != nil {
				return err
			}
			return work(tx)
		})
	})
}
