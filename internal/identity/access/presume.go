package access

import (
	"context"
	"errors"
	"sync"

	"github.com/jackc/pgx/v5"

	"memoryguard/internal/fault"
	"memoryguard/internal/ledger"
)

// A key's role, banks and grants never change, so a process may remember them and
// save a round trip. The ledger still decides: QueueConfirm rides in the request's first batch.

type credentials struct{ digest, bank string }

type knownCallers struct {
	mutex   sync.RWMutex
	callers map[credentials]ledger.Caller
}

func (k *knownCallers) get(by credentials) (ledger.Caller, bool) {
	k.mutex.RLock()
	defer k.mutex.RUnlock()
	caller, ok := k.callers[by]
	return caller, ok
}

// set forgets a caller whose key or bank the ledger lacks.
func (k *knownCallers) set(by credentials, caller ledger.Caller) {
	const limit = 10_000
	k.mutex.Lock()
	defer k.mutex.Unlock()
	if k.callers == nil || len(k.callers) >= limit {
		k.callers = map[credentials]ledger.Caller{}
	}
	caller.Presumed = by.digest
	if caller.Bank.ID == 0 {
		delete(k.callers, by)
	} else {
		k.callers[by] = caller
	}
}

// Presume is Authenticate from memory, where it can be. Nothing may be done for
// the caller, or told to it, until QueueConfirm or Reauthenticate has passed.
func (s *Store) Presume(ctx context.Context, secret, bank string) (ledger.Caller, error) {
	by := credentials{string(secretDigest(secret)), bank}
	if caller, ok := s.known.get(by); ok {
		return caller, nil
	}
	return s.remember(ctx, by)
}

func (s *Store) remember(ctx context.Context, by credentials) (ledger.Caller, error) {
	caller, err := findCaller(ctx, s.Ledger.DB, bySecret, []byte(by.digest), by.bank)
	s.known.set(by, caller)
	return caller, err
}

// Reauthenticate says why a presumed caller is refused, if it is.
func (s *Store) Reauthenticate(ctx context.Context, caller ledger.Caller) error {
	if caller.Presumed == "" {
		return nil
	}
	_, err := s.remember(ctx, credentials{caller.Presumed, caller.Bank.Name})
	return err
}

// QueueConfirm brings a presumed caller up to date, and fails the batch if its key has ended.
func QueueConfirm(batch *pgx.Batch, caller *ledger.Caller) {
	if caller.Presumed == "" {
		return
	}
	batch.Queue(`SELECT `+ledger.BankColumns+`, now(), i.revision, k.person_id FROM api_keys k, banks b, installation i
		WHERE k.id = $1 AND (k.digest = $2 OR k.old_digest = $2 AND k.overlap_ends > now()) AND `+keyUsable+`
			AND b.id = $3 AND b.name = $4`,
		int64(caller.Key.ID), []byte(caller.Presumed), caller.Bank.ID, caller.Bank.Name).
		QueryRow(func(row pgx.Row) error {
			err := row.Scan(append(caller.Bank.Columns(), &caller.Now, &caller.Revision, &caller.Key.PersonID)...)
			if errors.Is(err, pgx.ErrNoRows) {
				return fault.Unavailable("contention", "the key or the bank has just changed; try again")
			}
			return err
		})
}
