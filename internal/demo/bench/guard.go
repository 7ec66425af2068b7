package bench

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"log/slog"
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"time"

	"github.com/tidwall/gjson"

	"memoryguard/internal/app/config"
	"memoryguard/internal/app/embedded"
	"memoryguard/internal/client"
	"memoryguard/internal/jsondoc"
	"memoryguard/internal/ledger"
	"memoryguard/internal/stack"
	"memoryguard/lineage"
)

// guard is a `memoryguard serve` process with a ledger of its own, and default settings.
type guard struct {
	admin, agent client.Client
	// books and graph are a second way into its stores, for filling and watching them.
	books *ledger.Ledger
	graph *lineage.Lineage
}

const manyClients = 16

var (
	keptAlive = &http.Client{Transport: &http.Transport{MaxIdleConnsPerHost: 4 * manyClients}}
	listening = regexp.MustCompile(`"msg":"listening","address":"([^"]+)"`)
	resident  = regexp.MustCompile(`(?m)^process_resident_memory_bytes (\S+)`)
)

func (l *Lab) newGuard(ctx context.Context, name string, upstream config.Hindsight, more ...string) (*guard, error) {
	database, drop, err := embedded.ScratchSchema(ctx, l.Settings.Postgres.URL)
	if err != nil {
		return nil, err
	}
	l.after(drop)
	g, masterKey := &guard{admin: client.Client{Key: "mg_" + rand.Text(), HTTP: keptAlive}}, rand.Text()+rand.Text()
	if g.books, err = ledger.Open(ctx, database, masterKey, manyClients); err != nil {
		return nil, err
	}
	l.after(g.books.Close)
	if g.graph, err = lineage.New(g.books, l.Settings.FalkorDB.URL, slog.New(slog.DiscardHandler)); err != nil {
		return nil, err
	}
	l.after(func() {
		_ = g.graph.Discard(context.WithoutCancel(ctx)) // It holds only ids.
		g.graph.Close()
	})
	g.admin.URL, err = l.serve(ctx, name, append(more,
		"MEMORYGUARD_KEY="+g.admin.Key, "MEMORYGUARD_MASTER_KEY="+masterKey,
		"MEMORYGUARD_POSTGRES_URL="+database, "MEMORYGUARD_FALKORDB_URL="+l.Settings.FalkorDB.URL,
		"MEMORYGUARD_HINDSIGHT_URL="+upstream.URL, "MEMORYGUARD_HINDSIGHT_KEY="+upstream.Key,
		// The instant upstream lists no documents, which the reconciler would take for deletions.
		"MEMORYGUARD_HINDSIGHT_RECONCILE_EVERY=24h",
		// A fast machine would outrun one key's limit.
		"MEMORYGUARD_LIMITS_REQUESTS_PER_SECOND=1000000",
	))
	if err != nil {
		return nil, err
	}
	key, err := send(ctx, g.admin, http.MethodPost, client.Guard("keys"), jsondoc.Object{"name": "agent", "role": "agent"})
	g.agent = client.Client{URL: g.admin.URL, Key: key.Get("key").Str, HTTP: keptAlive}
	return g, err
}

func (l *Lab) serve(ctx context.Context, name string, env []string) (url string, err error) {
	folder, err := os.MkdirTemp("", "memoryguard-bench-")
	if err != nil {
		return "", err
	}
	args, log := []string{l.Program, "serve", "--listen", "127.0.0.1:0"}, filepath.Join(folder, "log")
	if l.Profiles != "" {
		args = append(args, "--cpu-profile", filepath.Join(l.Profiles, name+".prof"))
	}
	stop, err := stack.StartChild(ctx, args, env, log, func(context.Context) error {
		text, err := os.ReadFile(log)
		if address := listening.FindSubmatch(text); address != nil {
			url = "http://" + string(address[1])
			return nil
		}
		return errors.Join(errors.New("it is not listening"), err)
	})
	if err != nil {
		return "", err // The log stays, as the error cites it.
	}
	l.after(func() {
		keptAlive.CloseIdleConnections()
		stop()
		_ = os.RemoveAll(folder)
	})
	return url, nil
}

// send returns a successful reply's JSON.
func send(ctx context.Context, as client.Client, method, path string, body any) (gjson.Result, error) {
	reply, err := as.Do(ctx, method, path, body, nil)
	if err != nil {
		return gjson.Result{}, err
	}
	return gjson.ParseBytes(reply.Body), reply.Err()
}

// expect posts a body, and fails unless a field of the reply is as wanted.
func expect(ctx context.Context, as client.Client, path string, body any, field, want string) error {
	reply, err := send(ctx, as, http.MethodPost, path, body)
	if got := reply.Get(field).String(); err == nil && got != want {
		return fmt.Errorf("%s gave %s %q, not %q: %.500s", path, field, got, want, reply.Raw)
	}
	return err
}

func (g *guard) is(ctx context.Context, condition string, args ...any) (met bool, err error) {
	err = g.books.DB.QueryRow(ctx, `SELECT `+condition, args...).Scan(&met)
	return met, err
}

// awaitQuiet waits for the background work that earlier calls have caused.
func (g *guard) awaitQuiet(ctx context.Context) error {
	return await(ctx, 100*time.Millisecond, func() (bool, error) {
		return g.is(ctx, `NOT EXISTS (SELECT FROM graph_outbox UNION ALL SELECT FROM writes
			UNION ALL SELECT FROM leases UNION ALL SELECT FROM events WHERE seq IS NULL)`)
	})
}

// residentMB is the memory that the process holds.
func (g *guard) residentMB(ctx context.Context) (float64, error) {
	reply, err := g.admin.Do(ctx, http.MethodGet, client.Guard("metrics"), nil, nil)
	if err != nil {
		return 0, err
	}
	found := resident.FindSubmatch(reply.Body)
	if found == nil {
		return 0, errors.New("this platform does not report a process's memory")
	}
	size, err := strconv.ParseFloat(string(found[1]), 64)
	return size / 1e6, err
}
