package ledger

import (
	"context"
	"errors"
	"io"
	"net"
	"slices"
	"sync/atomic"

	"github.com/jackc/pgx/v5/pgconn"
)

// Postgres's codes for a server that answers and cannot write.
const (
	readOnly = "25006"
	diskFull = "53100"
)

// outageClasses are connection exceptions, lack of resources, shutdown or start-up, and I/O errors.
var outageClasses = []string{"08", "53", "57", "58"}

// IsDown reports whether err means that Postgres cannot serve now, and not that the request or the guard is wrong.
func IsDown(err error) bool {
	if _, connecting := errors.AsType[*pgconn.ConnectError](err); connecting {
		return true
	}
	if failure, ok := errors.AsType[*pgconn.PgError](err); ok {
		return failure.Code == readOnly || slices.Contains(outageClasses, failure.Code[:min(2, len(failure.Code))])
	}
	_, network := errors.AsType[net.Error](err)
	return network || errors.Is(err, io.ErrUnexpectedEOF) || errors.Is(err, pgconn.ErrConnClosed) || pgconn.SafeToRetry(err)
}

// diskWatch remembers that a statement found the disk full. No cheap probe can tell, as small writes still find
// room in the pages that exist.
type diskWatch struct{ full atomic.Bool }

func (d *diskWatch) note(failure *pgconn.PgError) {
	if failure.Code == diskFull {
		d.full.Store(true)
	}
}

// Writable fails while Postgres is down or read-only, and from the time that its disk was found full until a
// megabyte fits again.
func (p *Pool) Writable(ctx context.Context) error {
	if _, err := p.Exec(ctx, `DELETE FROM leases WHERE false`); err != nil || !p.disk.full.Load() {
		return err
	}
	if err := p.HasRoom(ctx); err != nil {
		return err
	}
	p.disk.full.Store(false)
	return nil
}

// HasRoom writes a megabyte to a temporary table, and drops it.
func (p *Pool) HasRoom(ctx context.Context) error {
	_, err := p.Exec(ctx, `CREATE TEMPORARY TABLE room ON COMMIT DROP AS
		SELECT repeat('x', 1000) FROM generate_series(1, 1000)`)
	return err
}
