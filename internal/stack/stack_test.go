package stack

import (
	"bufio"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/redis/go-redis/v9"
)

// stores runs Postgres and FalkorDB. Hindsight, which is slow to start, is covered by every test that uses testenv.
func stores(data string) Config {
	return Config{Data: data, External: URLs{Hindsight: "http://hindsight.example"}}
}

// TestMain also serves as the parent that a test kills.
func TestMain(m *testing.M) {
	data := os.Getenv("STACK_TEST_PARENT_OF")
	if data == "" {
		os.Exit(m.Run())
	}
	s, err := Start(context.Background(), stores(data))
	if err != nil {
		fmt.Println(err)
		os.Exit(1)
	}
	_ = json.NewEncoder(os.Stdout).Encode(s.URLs)
	_, _ = io.ReadAll(os.Stdin)
	s.Close()
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func sql(t *testing.T, database, query string) string {
	t.Helper()
	conn := must(pgx.Connect(t.Context(), database))
	defer conn.Close(t.Context())
	return strings.Join(must(pgx.CollectRows(must(conn.Query(t.Context(), query)), pgx.RowTo[string])), ",")
}

func cypher(server, query string) (string, error) {
	client := redis.NewClient(must(redis.ParseURL(server)))
	defer client.Close()
	reply, err := client.Do(context.Background(), "GRAPH.QUERY", "g", query).Result()
	return fmt.Sprint(reply), err
}

func TestServicesDieWithTheirParentAndTheirDataReopens(t *testing.T) {
	if testing.Short() {
		t.Skip("starts services of its own")
	}
	data := filepath.Join(t.TempDir(), "my data")
	if err := os.Chmod(filepath.Dir(data), 0o700); err != nil { // as root's home is
		t.Fatal(err)
	}
	parent := exec.Command(os.Args[0])
	parent.Env = append(os.Environ(), "STACK_TEST_PARENT_OF="+data)
	defer must(parent.StdinPipe()).Close()
	output := bufio.NewReader(must(parent.StdoutPipe()))
	var before URLs
	if err := parent.Start(); err != nil {
		t.Fatal(err)
	}
	if line := must(output.ReadBytes('\n')); json.Unmarshal(line, &before) != nil {
		t.Fatal(string(line))
	}
	sql(t, before.Postgres, "CREATE TABLE kept AS SELECT 'row' AS note")
	must(cypher(before.FalkorDB, "CREATE (:Kept {note: 'node'})"))
	if _, err := Start(t.Context(), stores(data)); err == nil || !strings.Contains(err.Error(), "in use") {
		t.Errorf("a second start on the folder: %v", err)
	}

	if err := parent.Process.Kill(); err != nil {
		t.Fatal(err)
	}
	_ = parent.Wait()
	// Start returns only once every old child has let go of the folder, and keeps the URLs only if the ports are free.
	s := must(Start(t.Context(), stores(data)))
	if s.URLs != before {
		t.Errorf("URLs changed from %v to %v", before, s.URLs)
	}

	// Now the services themselves crash, as in a power cut.
	for _, p := range s.processes {
		if err := syscall.Kill(-p.pid, syscall.SIGKILL); err != nil {
			t.Fatal(err)
		}
	}
	if err := <-s.Failed(); !strings.Contains(err.Error(), "stopped: signal: killed") {
		t.Errorf("Failed() = %v", err)
	}
	s.Close()
	s = must(Start(t.Context(), stores(data)))
	defer s.Close()
	if got := sql(t, s.Postgres, "SELECT note FROM kept"); got != "row" {
		t.Errorf("Postgres has %q", got)
	}
	if got := must(cypher(s.FalkorDB, "MATCH (n:Kept) RETURN n.note")); !strings.Contains(got, "[[node]]") {
		t.Errorf("FalkorDB has %s", got)
	}
	if got := sql(t, s.Postgres, "SELECT setting FROM pg_settings WHERE name IN ('jit', 'listen_addresses', 'synchronous_commit') ORDER BY name"); got != "off,127.0.0.1,on" {
		t.Errorf("settings are %s", got)
	}

	guessed := func(server string) string {
		u := must(url.Parse(server))
		u.User = url.UserPassword(u.User.Username(), "guess")
		return u.String()
	}
	if _, err := pgx.Connect(t.Context(), guessed(s.Postgres)); err == nil {
		t.Error("Postgres took a wrong password")
	}
	if _, err := cypher(guessed(s.FalkorDB), "RETURN 1"); err == nil {
		t.Error("FalkorDB took a wrong password")
	}
}

func TestStoppingAChildAlsoEndsWhatItStarted(t *testing.T) {
	dir := t.TempDir()
	lock := must(tryLock(filepath.Join(dir, "lock")))
	p := must(command{args: []string{"sh", "-c", "sleep 600 & echo $!; wait"}, log: filepath.Join(dir, "log"), files: []*os.File{lock}}.start())
	lock.Close()
	if err := p.await(t.Context(), func(context.Context) error {
		_, err := strconv.Atoi(strings.TrimSpace(string(must(os.ReadFile(p.log)))))
		return err
	}); err != nil {
		t.Fatal(err)
	}
	p.stop()
	ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
	defer cancel()
	must(awaitLock(ctx, lock.Name(), func() {})).Close()
}

func TestNothingIsInstalledForServicesThatAreGiven(t *testing.T) {
	cache := filepath.Join(t.TempDir(), "cache")
	t.Setenv("MEMORYGUARD_CACHE", cache)
	given := URLs{"postgres://db.example", "redis://graph.example", "http://hindsight.example", "key"}
	s := must(Start(t.Context(), Config{Data: t.TempDir(), External: given}))
	defer s.Close()
	if s.URLs != given || exists(cache) {
		t.Errorf("URLs = %v, cache made = %v", s.URLs, exists(cache))
	}
}

func TestMissingPythonIsNamedInOneLine(t *testing.T) {
	t.Setenv("PATH", t.TempDir())
	_, err := install(t.Context(), t.TempDir(), true, true, io.Discard)
	if err == nil || !strings.Contains(err.Error(), "needs Python 3.11") || strings.Contains(err.Error(), "\n") {
		t.Errorf("error = %v", err)
	}
}

func TestFailedStepIsRedoneFromCleanAndFinishedStepIsNot(t *testing.T) {
	in := &installer{installation: installation(t.TempDir()), progress: io.Discard}
	attempt := func(script string) error {
		return in.ensure(t.Context(), step{folder: "part", run: func(ctx context.Context) error { return in.run(ctx, "fetching", "sh", "-c", script) }}, "")
	}
	err := attempt("mkdir part; echo Collecting; echo 'ERROR: no route'; echo bye; exit 1")
	if err == nil || !strings.HasPrefix(err.Error(), "fetching failed: ERROR: no route (log: ") {
		t.Errorf("error = %v", err)
	}
	if err := errors.Join(attempt("mkdir part"), attempt("exit 1"), in.lock.Close()); err != nil {
		t.Error(err)
	}
}

func TestChildrenGetNetworkSettingsButNoSecrets(t *testing.T) {
	kept := []string{"HTTPS_PROXY=p", "SSL_CERT_FILE=c", "HF_ENDPOINT=h", "PIP_INDEX_URL=i"}
	got := inherited(append([]string{"MEMORYGUARD_MASTER_KEY=k", "HINDSIGHT_API_MCP_ENABLED=true", "PGPORT=1", "PYTHONPATH=."}, kept...))
	if !slices.Equal(got, kept) {
		t.Errorf("inherited %q", got)
	}
}
