package ledger

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"
	"github.com/jackc/pgx/v5/pgxpool"
)

// sessionSettings turn off the compiling of plans, which costs more than any of the guard's queries take to run, and
// have Postgres free the locks of a replica whose host has vanished, which it would otherwise keep for two hours.
const sessionSettings = `SET jit = off; SET tcp_keepalives_idle = 10; SET tcp_keepalives_interval = 5;
	SET tcp_keepalives_count = 4; SET tcp_user_timeout = 30000`

var errReadOnly = errors.New("the database is read-only: the guard needs the primary")

// Pool is the connections to a Postgres that takes writes, directly or through a pooler such as PgBouncer.
type Pool struct {
	*pgxpool.Pool
	// Pooled is true behind a pooler, which may give each transaction another session.
	Pooled bool
	disk   diskWatch
}

// Connect changes nothing in the database.
func Connect(ctx context.Context, url string, connections int) (*Pool, error) {
	config, err := pgxpool.ParseConfig(url)
	if err != nil {
		return nil, fmt.Errorf("read the Postgres URL: %w", err)
	}
	config.MaxConns = int32(connections)
	pool, each := &Pool{}, config.ConnConfig
	each.ValidateConnect = requireWritable
	staysOpen := each.OnPgError
	each.OnPgError = func(conn *pgconn.PgConn, failure *pgconn.PgError) bool {
		pool.disk.note(failure)
		// A session can stay read-only for good, while a new one reaches the new primary.
		return failure.Code != readOnly && staysOpen(conn, failure)
	}
	if pool.Pooled, err = behindPooler(ctx, each); err != nil {
		return nil, fmt.Errorf("connect to Postgres: %w", err)
	}
	switch {
	case !pool.Pooled:
		config.AfterConnect = func(ctx context.Context, conn *pgx.Conn) error {
			_, err := conn.Exec(ctx, sessionSettings)
			return err
		}
	case !strings.Contains(url, "default_query_exec_mode"):
		// Settings and named statements would stay behind in a session that others use next.
		each.DefaultQueryExecMode = pgx.QueryExecModeCacheDescribe
	}
	if pool.Pool, err = pgxpool.NewWithConfig(ctx, config); err != nil {
		return nil, fmt.Errorf("connect to Postgres: %w", err)
	}
	return pool, nil
}

// requireWritable also has a URL of several hosts go on to the next.
func requireWritable(ctx context.Context, conn *pgconn.PgConn) error {
	shown := conn.ExecParams(ctx, `SHOW transaction_read_only`, nil, nil, nil, nil).Read()
	if shown.Err == nil && string(shown.Rows[0][0]) == "on" {
		return errReadOnly
	}
	return shown.Err
}

// behindPooler knows a pooler by the process id that it makes up for each client.
func behindPooler(ctx context.Context, config *pgx.ConnConfig) (bool, error) {
	conn, err := pgx.ConnectConfig(ctx, config)
	if err != nil {
		return false, err
	}
	defer func() { _ = conn.Close(ctx) }()
	var process uint32
	var path string
	err = conn.QueryRow(ctx, `SELECT pg_backend_pid(), current_setting('search_path')`, pgx.QueryExecModeExec).
		Scan(&process, &path)
	if err != nil {
		return false, err
	}
	// Otherwise a scratch ledger would be opened in the place of the real one.
	if asked := config.RuntimeParams["search_path"]; asked != "" && asked != path {
		return false, errors.New("the pooler drops the URL's search_path: connect to Postgres itself")
	}
	return process != conn.PgConn().PID(), nil
}
