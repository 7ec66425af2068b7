package ledger

import (
	"context"
	"errors"
	"math/rand/v2"
	"time"

	"github.com/jackc/pgx/v5/pgconn"

	"memoryguard/internal/fault"
)

// Postgres's codes for the ways in which a transaction loses a race.
const (
	staleFacts      = "40001"
	deadlock        = "40P01"
	uniqueViolation = "23505"
)

// Retry runs attempt again for as long as it fails because another transaction
// got there first: require_fresh, a unique violation or a deadlock.
//
// Whoever lost a key to another sees that row on the next try. So to violate the
// same key twice running is no race, and the violation is returned as it is.
func Retry(ctx context.Context, attempt func() error) error {
	const tries = 60
	var lostKey string
	for try := range tries {
		err := attempt()
		key := violatedKey(err)
		if !LostRace(err) || key != "" && key == lostKey {
			return err
		}
		lostKey = key
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-time.After(rand.N(time.Duration(try*try+1) * 200 * time.Microsecond)): //nolint:gosec // Jitter.
		}
	}
	return fault.Unavailable("contention", "too many requests are changing the same data; try again")
}

// LostRace reports whether err may be due to another transaction that got there first.
func LostRace(err error) bool {
	failure, ok := errors.AsType[*pgconn.PgError](err)
	return ok && (failure.Code == staleFacts || failure.Code == uniqueViolation || failure.Code == deadlock)
}

// violatedKey names the constraint and the key of a unique violation, and is "" for any other error.
func violatedKey(err error) string {
	if failure, ok := errors.AsType[*pgconn.PgError](err); ok && failure.Code == uniqueViolation {
		return failure.ConstraintName + " " + failure.Detail
	}
	return ""
}
