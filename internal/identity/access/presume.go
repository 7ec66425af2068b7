package ledger

import (
	"context"
	"errors"
	"sync"

	"github.com/jackc/pgx/v5"

	"memoryguard/internal/fault"
)

// A key's role, banks and grants never change, so a process may remember them and
// save a round trip. The ledger still decides: QueueConfirm rides in the request's first batch.

type credentials struct{ digest, bank string }

type knownCallers struct {
	mutex   sync.RWMutex
	callers map[credentials]Caller
}

func (k *knownCallers) get(by credentials) (Caller, bool) {
	k.mutex.RLock()
	defer k.mutex.RUnlock()
	caller, ok := k.callers[by]
	return caller, ok
}

// set forgets a caller whose key or bank the ledger lacks.
func (k *knownCallers) set(by credentials, caller Caller) {
	const limit = 10_000
	k.mutex.Lock()
	defer k.mutex.Unlock()
	if k.callers == nil || len(k.callers) >= limit {
		k.callers = map[credentials]Caller{}
	}
	if caller.presumed = by.digest; caller.Bank.ID == 0 {
		delete(k.callers, by)
	} else {
		k.callers[by] = caller
	}
}

// Presume is Authenticate from memory, where it can be. Nothing may be done for
// the caller, or told to it, until QueueConfirm or Reauthenticate has passed.
func (l *Ledger) Presume(ctx context.Context, secret, bank string) (Caller, error) {
	by := credentials{string(secretDigest(secret)), bank}
	if caller, ok := l.known.get(by); ok {
		return caller, nil
	}
	return l.remember(ctx, by)
}

func (l *Ledger) remember(ctx context.Context, by credentials) (Caller, error) {
	caller, err := l.caller(ctx, `k.digest = $1`, []byte(by.digest), by.bank)
	l.known.set(by, caller)
	return caller, err
}

// Reauthenticate says why a presumed caller is refused, if it is.
func (l *Ledger) Reauthenticate(ctx context.Context, caller Caller) error {
	if caller.presumed == "" {
		return nil
	}
	_, err := l.remember(ctx, credentials{caller.presumed, caller.Bank.Name})
	return err
}

// QueueConfirm brings a presumed caller up to date, and fails the batch if its key has ended.
func QueueConfirm(batch *pgx.Batch, caller *Caller) {
	if caller.presumed == "" {
		return
	}
	batch.Queue(`SELECT `+bankColumns+`, now(), i.revision FROM api_keys k, banks b, installation i
		WHERE k.id = $1 AND k.digest = $2 AND `+keyUsable+` AND b.id = $3 AND b.name = $4`,
		int64(caller.Key.ID), []byte(caller.presumed), caller.Bank.ID, caller.Bank.Name).
		QueryRow(func(row pgx.Row) error {
			err := row.Scan(append(caller.Bank.columns(), &caller.Now, &caller.Revision)...)
			if errors.Is(err, pgx.ErrNoRows) {
				return fault.Unavailable("contention", "the key or the bank has just changed; try again")
			}
			return err
		})
}
