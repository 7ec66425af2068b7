package ledger

import (
	"context"
	"time"

	"memoryguard/internal/identity"
)

// Caller is who makes a request and what held when it began.
type Caller struct {
	Key identity.Key
	// Bank is the bank in the request's path. Its ID is 0 if the ledger has not seen it.
	Bank Bank
	// Now is the database's clock, the one clock that replicas share.
	Now time.Time
	// Revision rises whenever data that processes cache changes.
	Revision int64

	// Presumed is the key's digest, if access.Presume gave this caller from memory.
	Presumed string
}

// Self is the guard as the caller, for background work on a bank.
func (l *Ledger) Self(ctx context.Context, bankID int64) (Caller, error) {
	caller := Caller{Key: identity.Guard()}
	err := l.DB.QueryRow(ctx, `SELECT `+BankColumns+`, b.name, now(), i.revision
		FROM banks b CROSS JOIN installation i WHERE b.id = $1`, bankID).
		Scan(append(caller.Bank.Columns(), &caller.Bank.Name, &caller.Now, &caller.Revision)...)
	return caller, err
}
