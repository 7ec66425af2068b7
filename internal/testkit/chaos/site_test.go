package chaos

import (
	"crypto/rand"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/redis/go-redis/v9"

	"memoryguard/internal/app/config"
	"memoryguard/internal/ledger"
	"memoryguard/internal/stack"
	"memoryguard/internal/testkit/guardtest"
	"memoryguard/internal/testkit/testenv"
)

// unused, as a URL, keeps a stack from starting that service.
const unused = "unused"

// service is one server of the test's own, behind a link.
type service struct {
	*stack.Stack
	*link
	config stack.Config
	url    func(stack.URLs) string
}

func newService(t testing.TB, others stack.URLs, url func(stack.URLs) string) *service {
	return &service{link: newLink(t), url: url, config: stack.Config{Data: t.TempDir(), External: others, HindsightEnv: []string{
		"HINDSIGHT_API_WORKER_POLL_INTERVAL_MS=100", "HINDSIGHT_API_WORKER_TASK_RETRY_BACKOFF_SECONDS=1",
	}}}
}

// start returns the URL by way of the link.
func (s *service) start(t testing.TB) string {
	started := testenv.StartOwn(t, s.config)
	if s.Stack == nil {
		t.Cleanup(func() { s.Kill() })
	}
	s.Stack = started
	return s.to(t, s.url(s.URLs))
}

// replica is a guard's process, which clients reach by a link.
type replica struct {
	*guardtest.Process
	*link
}

// site is a whole installation. Its ledger and its redis client go round the links.
type site struct {
	*testing.T
	postgres, falkorDB, hindsight *service
	replicas                      [2]*replica
	settings                      config.Config
	books                         *ledger.Ledger
	redis                         *redis.Client
	// snapshot is an older data folder of FalkorDB.
	snapshot string
}

func newSite(t *testing.T) *site {
	s := &site{
		T: t, settings: config.Default(), snapshot: filepath.Join(t.TempDir(), "falkordb"),
		postgres:  newService(t, stack.URLs{FalkorDB: unused, Hindsight: unused}, func(u stack.URLs) string { return u.Postgres }),
		falkorDB:  newService(t, stack.URLs{Postgres: unused, Hindsight: unused}, func(u stack.URLs) string { return u.FalkorDB }),
		hindsight: newService(t, stack.URLs{FalkorDB: unused}, func(u stack.URLs) string { return u.Hindsight }),
	}
	c := &s.settings
	c.Key, c.MasterKey = "mg_"+rand.Text(), rand.Text()+rand.Text()
	c.Postgres.URL, c.FalkorDB.URL, c.Hindsight.URL = s.postgres.start(t), s.falkorDB.start(t), s.hindsight.start(t)
	c.Hindsight.Key = s.hindsight.HindsightKey
	// Short, so that what follows a lost reply, and the reconciler, happen among the faults too.
	c.Hindsight.Timeout, c.Hindsight.ReconcileEvery = 10*time.Second, time.Minute
	c.Heal.ReplayLimit = 1
	guardtest.Model(parrot)(t, c)
	for i := range s.replicas {
		s.replicas[i] = &replica{link: newLink(t)}
		s.startReplica(s.replicas[i])
	}
	var err error
	s.books, err = ledger.Open(t.Context(), s.postgres.Postgres, c.MasterKey, 2)
	must(t, err)
	t.Cleanup(s.books.Close)
	options, err := redis.ParseURL(s.falkorDB.FalkorDB)
	must(t, err)
	options.ReadTimeout, options.Protocol = time.Minute, 2
	s.redis = redis.NewClient(options)
	t.Cleanup(func() { _ = s.redis.Close() })
	return s
}

func (s *site) startReplica(r *replica) {
	r.Process = guardtest.StartProcess(s.T, s.settings)
	r.to(s.T, r.URL)
}

func (s *site) graphFolder() string { return filepath.Join(s.falkorDB.config.Data, "falkordb") }

// swapGraph exchanges FalkorDB's data for the snapshot, so the next snapshot is old too.
func (s *site) swapGraph() {
	s.falkorDB.Kill()
	must(s, os.Rename(s.graphFolder(), s.snapshot+".new"))
	must(s, os.Rename(s.snapshot, s.graphFolder()))
	must(s, os.Rename(s.snapshot+".new", s.snapshot))
	s.falkorDB.start(s.T)
}

// rows runs Cypher on the guard's graph.
func (s *site) rows(cypher string) []any {
	reply, err := s.redis.Do(s.Context(), "GRAPH.RO_QUERY", "memoryguard-"+s.books.ID, cypher, "TIMEOUT", 60_000).Slice()
	must(s, err)
	return reply[1].([]any)
}
