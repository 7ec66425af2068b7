package lineage_test

import (
	"log/slog"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/jackc/pgx/v5"
	"github.com/redis/go-redis/v9"

	"memoryguard/internal/ledger"
	"memoryguard/internal/stack"
	"memoryguard/internal/testkit/testenv"
	"memoryguard/lineage"
)

// rig is a ledger and a FalkorDB of the test's own. Nothing projects unless the test does.
type rig struct {
	testing.TB
	*lineage.Lineage
	books  *ledger.Ledger
	data   string
	server *stack.Stack
	redis  *redis.Client
}

func newRig(t testing.TB) *rig {
	r := &rig{TB: t, data: t.TempDir()}
	r.start()
	t.Cleanup(func() { r.server.Close() })
	options, err := redis.ParseURL(r.server.FalkorDB)
	r.must(err)
	options.ReadTimeout = -1
	r.redis = redis.NewClient(options)
	t.Cleanup(func() { _ = r.redis.Close() })
	r.books, err = ledger.Open(t.Context(), testenv.PostgresURL(t), strings.Repeat("k", 32), 8)
	r.must(err)
	t.Cleanup(r.books.Close)
	r.Lineage = r.replica(r.server.FalkorDB)
	return r
}

func (r *rig) start() {
	r.server = testenv.StartOwn(r.TB, stack.Config{Data: r.data, External: stack.URLs{Postgres: "unused", Hindsight: "unused"}})
}

func (r *rig) replica(url string) *lineage.Lineage {
	l, err := lineage.New(r.books, url, slog.New(slog.DiscardHandler))
	r.must(err)
	r.Cleanup(l.Close)
	return l
}

func (r *rig) graphName() string { return "memoryguard-" + r.books.ID }

func (r *rig) must(err error) {
	r.Helper()
	if err != nil {
		r.Fatal(err)
	}
}

func (r *rig) sql(statement string, args ...any) {
	r.Helper()
	_, err := r.books.DB.Exec(r.Context(), statement, args...)
	r.must(err)
}

func (r *rig) do(command ...any) any {
	r.Helper()
	reply, err := r.redis.Do(r.Context(), command...).Result()
	r.must(err)
	return reply
}

// expect walks from the first memory once.
func (r *rig) expect(engine string, nodes int) {
	r.Helper()
	reached, by, err := r.Radius(r.Context(), memory(1))
	if err != nil || by != engine || len(reached) != nodes {
		r.Fatalf("%s found %d nodes, want %d by %s: %v", by, len(reached), nodes, engine, err)
	}
}

// recovers projects, and checks that the graph then serves and has exactly the ledger's edges.
func (r *rig) recovers(nodes int) {
	r.Helper()
	r.must(r.Project(r.Context()))
	if reached := radiusBy(r.TB, r.Lineage, "falkordb", memory(1)); len(reached) != nodes {
		r.Fatalf("FalkorDB found %d nodes, want %d", len(reached), nodes)
	}
	var want int64
	r.must(r.books.DB.QueryRow(r.Context(), `SELECT count(*) FROM edges`).Scan(&want))
	reply := r.do("GRAPH.RO_QUERY", r.graphName(), `MATCH ()-[e]->() RETURN count(e)`, "TIMEOUT", 60000)
	if got := reply.([]any)[1].([]any)[0].([]any)[0]; got != want {
		r.Fatalf("the graph has %v edges and the ledger %d", got, want)
	}
}

func TestFaults(t *testing.T) {
	r := newRig(t)
	nodes := 1
	grow := func() {
		nodes++
		link(r, r.books.DB, memory(nodes), memory(nodes-1), memory(1))
	}
	scene := func(name string, play func()) {
		t.Run(name, func(sub *testing.T) {
			r.TB = sub
			defer func() { r.TB = t }()
			play()
			r.recovers(nodes)
		})
	}
	scene("a new ledger", grow)
	scene("a row that commits after a later one was projected", func() {
		tx, err := r.books.DB.Begin(r.Context())
		r.must(err)
		defer tx.Rollback(r.Context())
		link(r, tx, memory(nodes+2), memory(1))
		grow()
		r.recovers(nodes)
		r.must(tx.Commit(r.Context()))
		nodes++
	})
	scene("a node forgotten between two additions", func() {
		link(r, r.books.DB, memory(5000), memory(1))
		batch := &pgx.Batch{}
		batch.Queue(`DELETE FROM edges WHERE dst = $1`, memory(5000))
		lineage.QueueForget(batch, []ledger.Node{memory(5000), memory(5001)})
		r.must(ledger.Send(r.Context(), r.books.DB, batch))
		grow()
	})
	scene("emptied", func() {
		r.do("FLUSHALL")
		r.expect("ledger", nodes)
	})
	scene("restored from an old snapshot", func() {
		snapshot := r.do("DUMP", r.graphName())
		grow()
		r.recovers(nodes)
		r.do("DEL", r.graphName())
		r.do("RESTORE", r.graphName(), 0, snapshot)
		r.expect("ledger", nodes)
	})
	scene("the ledger restored from a backup", func() {
		r.sql(`CREATE TABLE backup AS TABLE graph_position`)
		link(r, r.books.DB, memory(6000), memory(1))
		r.recovers(nodes + 1)
		r.sql(`DELETE FROM edges WHERE dst = $1`, memory(6000))
		r.sql(`UPDATE graph_position p SET applied = b.applied, offered = b.offered FROM backup b`)
		r.expect("ledger", nodes)
	})
	scene("a crash between the graph's write and the ledger's", func() {
		grow()
		r.sql(`ALTER TABLE graph_position ADD CONSTRAINT crash CHECK (applied < offered) NOT VALID`)
		if r.Project(r.Context()) == nil {
			r.Fatal("the ledger's write did not fail")
		}
		r.sql(`ALTER TABLE graph_position DROP CONSTRAINT crash`)
		r.do("GRAPH.QUERY", r.graphName(), `CREATE (:Witness)`)
		grow()
		r.recovers(nodes)
		if len(r.do("GRAPH.RO_QUERY", r.graphName(), `MATCH (w:Witness) RETURN 1`).([]any)[1].([]any)) != 1 {
			r.Fatal("the graph was rebuilt, where a repeat of the write was enough")
		}
	})
	scene("behind", func() {
		r.sql(`INSERT INTO leases VALUES ('project lineage', gen_random_uuid(), 'infinity')`)
		grow()
		r.expect("ledger", nodes)
		r.sql(`DELETE FROM leases`)
	})
	scene("stalled", func() {
		r.do("CLIENT", "PAUSE", 4000)
		r.expect("ledger", nodes)
	})
	scene("down", func() {
		r.server.Close()
		grow()
		r.expect("ledger", nodes)
		if r.Ping(r.Context()) == nil {
			r.Error("a FalkorDB that is down passes its check")
		}
		r.start()
	})
	scene("left out for a time", func() {
		grow()
		r.must(r.replica("none").Project(r.Context()))
		if waiting, err := ledger.Column[int64](r.Context(), r.books.DB, `SELECT id FROM graph_outbox`); err != nil || len(waiting) > 0 {
			r.Fatalf("without FalkorDB the outbox keeps %d rows: %v", len(waiting), err)
		}
		r.expect("ledger", nodes)
	})
	scene("the Docker image's settings, and a rebuild among writers and replicas", func() {
		if warnings, err := r.SelfCheck(r.Context()); err != nil || len(warnings) > 0 {
			r.Fatalf("the embedded server: %q, %v", warnings, err)
		}
		r.do("GRAPH.CONFIG", "SET", "RESULTSET_SIZE", 10000, "TIMEOUT", 1000, "MAX_QUEUED_QUERIES", 25)
		if warnings, err := r.SelfCheck(r.Context()); err != nil || len(warnings) != 2 {
			r.Fatalf("want a warning of the cut and of the queue: %q, %v", warnings, err)
		}
		const hub = 25_000
		r.sql(`INSERT INTO edges SELECT $1, (10000 + n) * 16 + 3, false FROM generate_series(1, $2::int) n`, memory(2), hub)
		r.do("FLUSHALL")
		var replicas sync.WaitGroup
		for range 2 {
			replica := r.replica(r.server.FalkorDB)
			replicas.Go(func() {
				if err := replica.Project(r.Context()); err != nil {
					r.Error(err)
				}
			})
		}
		for range 5 {
			grow()
			if reached, engine, err := r.Radius(r.Context(), memory(1)); err != nil || len(reached) != nodes+hub {
				r.Errorf("during the rebuild %s found %d nodes of %d: %v", engine, len(reached), nodes+hub, err)
			}
		}
		replicas.Wait()
		nodes += hub
	})
	if graphs := r.do("GRAPH.LIST").([]any); !slices.Equal(graphs, []any{r.graphName()}) {
		t.Errorf("scratch graphs were left: %v", graphs)
	}
}
