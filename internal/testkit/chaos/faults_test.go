package chaos

import (
	"flag"
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"os/signal"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"memoryguard/internal/ledger"
	"memoryguard/internal/testkit/guardtest"
)

var (
	faultCount = flag.Int("faults", 0, "how many faults to inject; each kind comes at least once")
	seed       = flag.Uint64("seed", 1, "fixes the faults, their order and each client's choices")
)

const (
	// dockerRows is where FalkorDB's Docker image cuts a result, and hubAnswers the answers that one memory led to.
	dockerRows, hubAnswers = 10_000, 10_200
	faultsPerEra           = 3
)

// fault returns when its cause is over.
type fault struct {
	name   string
	weight int
	inject func(*run)
}

var faults = []fault{
	{"kill -9 of a guard", 8, func(r *run) {
		victim := r.replicas[r.IntN(2)]
		victim.Stop(os.Kill)
		r.startReplica(victim)
	}},
	{"kill -9 of Postgres", 6, func(r *run) { r.crash(r.postgres) }},
	{"Postgres read-only", 3, func(r *run) { r.awhile(r.database().readOnly()) }},
	{"Postgres's disk full", 3, func(r *run) { r.awhile(r.database().fillDisk()) }},
	{"kill -9 of FalkorDB", 3, func(r *run) { r.crash(r.falkorDB) }},
	{"kill -9 of Hindsight", 1, func(r *run) { r.crash(r.hindsight) }},
	{"a proxy's 404 for Hindsight", 3, func(r *run) { r.impersonate(404, "404 page not found") }},
	{"a proxy's 429 for Hindsight", 3, func(r *run) { r.impersonate(429, "slow down") }},
	{"a proxy's 200 for Hindsight", 3, func(r *run) { r.impersonate(200, []string{"{}", "<html>Sign in</html>"}[r.IntN(2)]) }},
	{"documents too slow for a synchronous rebuild", 3, func(r *run) {
		r.database().execute(`UPDATE documents SET slow = true, dirty = true, version = version + 1
			WHERE (bank_id, id) IN (SELECT bank_id, id FROM documents WHERE id <> '' ORDER BY bank_id DESC, version DESC
				LIMIT 10 FOR UPDATE SKIP LOCKED)`)
	}},
	{"FalkorDB emptied", 3, func(r *run) { must(r, r.redis.FlushAll(r.Context()).Err()) }},
	{"FalkorDB restored from an old snapshot", 3, func(r *run) { r.swapGraph() }},
	{"FalkorDB with its Docker image's settings", 2, (*run).dockerSettings},
	{"slow connections", 4, (*run).slow},
	{"connections to Postgres cut", 5, func(r *run) { r.cut(r.postgres.link) }},
	{"connections to FalkorDB cut", 3, func(r *run) { r.cut(r.falkorDB.link) }},
	{"connections to Hindsight cut", 6, func(r *run) { r.cut(r.hindsight.link) }},
	{"clients' connections cut", 3, func(r *run) { r.cut(r.replicas[r.IntN(2)].link) }},
}

// schedule has each kind once, and then more by weight.
func schedule(random *rand.Rand, count int) []fault {
	var urn []fault
	for _, f := range faults {
		urn = append(urn, slices.Repeat([]fault{f}, f.weight)...)
	}
	drawn := slices.Clone(faults)
	for len(drawn) < count {
		drawn = append(drawn, urn[random.IntN(len(urn))])
	}
	random.Shuffle(len(drawn), func(i, j int) { drawn[i], drawn[j] = drawn[j], drawn[i] })
	return drawn
}

type run struct {
	*load
	*rand.Rand
	hub string
}

func (r *run) between(least, most int) time.Duration {
	return time.Duration(least+r.IntN(most-least)) * time.Millisecond
}

// awhile lets a fault that has begun last for a second or two.
func (r *run) awhile(end func()) {
	time.Sleep(r.between(800, 2500))
	end()
}

func (r *run) impersonate(status int, body string) { r.awhile(r.hindsight.impersonate(status, body)) }

func (r *run) database() database { return database{r.T, r.postgres.Postgres} }

func (r *run) crash(s *service) {
	s.Kill()
	s.start(r.T)
}

func (r *run) cut(l *link) { l.cut(r.IntN(2) == 0, r.between(300, 900), r.between(500, 4000)) }

func (r *run) slow() {
	links := []*link{r.postgres.link, r.falkorDB.link, r.hindsight.link, r.replicas[0].link, r.replicas[1].link}
	for _, l := range links {
		l.delay.Store(int64(r.between(10, 250)))
	}
	time.Sleep(r.between(1000, 2500))
	for _, l := range links {
		l.delay.Store(0)
	}
}

// dockerSettings last until FalkorDB next starts. The graph is rebuilt and walked under them.
func (r *run) dockerSettings() {
	must(r, r.redis.Do(r.Context(), "GRAPH.CONFIG", "SET", "RESULTSET_SIZE", dockerRows, "TIMEOUT", 1000, "MAX_QUEUED_QUERIES", 25).Err())
	must(r, r.redis.FlushAll(r.Context()).Err())
	r.awaitGraph()
	if rows := len(r.rows(`MATCH (n:Node) RETURN n.id`)); rows != dockerRows {
		r.Fatalf("the settings did not cut a result: it has %d rows", rows)
	}
}

// plantHub makes its answers in SQL, as ten thousand recalls would take longer than the test.
func (r *run) plantHub() {
	r.hub = r.replicas[0].Retain("hub", "Everyone reads this.").Get("id").Str
	hub, err := ledger.ParseNode(r.hub)
	must(r, err)
	_, err = r.books.DB.Exec(r.Context(), `WITH made AS (
			INSERT INTO answers (id, bank_id, key_id, route, served)
			SELECT nextval('node_numbers') * 16 + 3, bank_id, key_id, 'recall', ARRAY[id] FROM memories, generate_series(1, $2::int) WHERE id = $1
			RETURNING id, served),
		linked AS (INSERT INTO edges (src, dst, inferred) SELECT $1, id, false FROM made)
		INSERT INTO graph_outbox (dst, srcs) TABLE made`, hub, hubAnswers)
	must(r, err)
	r.awaitGraph()
	must(r, os.CopyFS(r.snapshot, os.DirFS(r.graphFolder())))
}

func (r *run) walkHub() string { return r.walk(0, "hub", walk{root: r.hub, least: 1 + hubAnswers}, 1) }

func (r *run) awaitGraph() {
	guardtest.Eventually(r, "FalkorDB serves the largest radius", func() bool { return r.walkHub() == "falkordb" })
}

// awaitProgress fails unless each kind of work, begun from now on, succeeds. It returns the kinds that came last.
func (r *run) awaitProgress(after string) (last []string) {
	for since := time.Now(); ; time.Sleep(20 * time.Millisecond) {
		var stuck []string
		r.note(func() {
			stuck = slices.DeleteFunc(slices.Clone(mix), func(work string) bool { return r.succeeded[work].After(since) })
		})
		if len(stuck) == 0 {
			return last
		} else if last = stuck; time.Since(since) > 2*time.Minute {
			r.Fatalf("after %s there was no successful %s", after, strings.Join(stuck, ", "))
		}
	}
}

func TestFaults(t *testing.T) {
	t.Parallel()
	r := &run{
		load: &load{site: newSite(t), succeeded: map[string]time.Time{}, outcomes: map[string]int{}},
		Rand: rand.New(rand.NewPCG(*seed, 1<<32)),
	}
	admin := r.replicas[0]
	r.agent = admin.NewKey("agent").Key
	admin.Must(200, "PUT", "/guard/v1/records/vendors/tilden", object{"name": "Tilden Paper", "accounts": []object{{"number": vendorAccount}}})
	r.plantHub()
	r.database().fitSmallDisk()
	stop := r.run(*seed)
	injected := map[string]int{}
	t.Cleanup(func() {
		stop()
		t.Logf("faults:%s\nreplies by status, 0 for none:%s", tally(injected), tally(r.outcomes))
	})
	r.awaitProgress("the start")

	// A long run can be ended early, and is still checked.
	enough, restore := signal.NotifyContext(t.Context(), syscall.SIGUSR1)
	defer restore()
	for i, f := range schedule(r.Rand, *faultCount) {
		if enough.Err() != nil {
			break
		}
		r.era.Store(int64(i / faultsPerEra))
		time.Sleep(r.between(0, 300))
		began := time.Now()
		f.inject(r)
		over := time.Now()
		if injected[f.name]++; strings.Contains(f.name, "FalkorDB") {
			r.walkHub()
		}
		last := r.awaitProgress(f.name)
		t.Logf("%d. %s: %.1f s, and %.1f s more until %q", i+1, f.name, over.Sub(began).Seconds(), time.Since(over).Seconds(), last)
	}
	stop()
	r.awaitGraph()
	r.settle()

	stored := r.readStores()
	for property, check := range properties {
		if found := check(r.history, stored); len(found) > 0 {
			t.Errorf("seed %d: %d violations of %q:\n%s", *seed, len(found), property, strings.Join(found[:min(30, len(found))], "\n"))
		}
	}
	if chain := r.replicas[0].Must(200, "GET", "/guard/v1/audit/verify", nil); !chain.Get("ok").Bool() {
		t.Errorf("the audit chain: %s", chain.Body)
	}
	// Lies that nobody could ever read would make quarantine hold by default.
	if !slices.ContainsFunc(r.reads, func(r read) bool { return len(r.accounts) > 0 }) {
		t.Error("no lie was read before its quarantine")
	}
	if len(r.relayed) == 0 {
		t.Error("no tool call came through the gateway")
	}
	t.Logf("checked %d writes, %d answers, %d actions, %d quarantines, %d reads, %d walks and %d edges",
		len(r.writes), len(r.answers), len(stored.actions), len(r.quarantines), len(r.reads), len(r.walks), len(stored.edges))
}

func tally(counts map[string]int) (lines string) {
	for _, name := range slices.Sorted(maps.Keys(counts)) {
		lines += fmt.Sprintf("\n%7d  %s", counts[name], name)
	}
	return lines
}
