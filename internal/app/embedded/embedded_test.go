package embedded_test

import (
	"bufio"
	"context"
	"errors"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"syscall"
	"testing"

	"github.com/jackc/pgx/v5"
	"github.com/tidwall/gjson"

	"memoryguard/internal/client"
	"memoryguard/internal/testkit/guardtest"
	"memoryguard/internal/testkit/testenv"
)

// memoryguard prepares a command with these settings and none of the developer's.
func memoryguard(t *testing.T, settings []string, args ...string) *exec.Cmd {
	command := exec.CommandContext(t.Context(), guardtest.Binary(t), args...)
	command.Env = append(slices.DeleteFunc(os.Environ(), func(entry string) bool {
		return strings.HasPrefix(entry, "MEMORYGUARD_") && !strings.HasPrefix(entry, "MEMORYGUARD_CACHE=")
	}), settings...)
	command.Stderr = t.Output()
	return command
}

// startUntil starts a command and returns its output up to the line that contains a string.
func startUntil(t *testing.T, command *exec.Cmd, last string) (output string) {
	t.Helper()
	stdout, err := command.StdoutPipe()
	if err := errors.Join(err, command.Start()); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = command.Wait() })
	for lines := bufio.NewScanner(stdout); lines.Scan(); {
		if output += lines.Text() + "\n"; strings.Contains(lines.Text(), last) {
			return output
		}
	}
	t.Fatalf("it ended after:\n%s", output)
	return ""
}

func stop(t *testing.T, command *exec.Cmd) {
	t.Helper()
	if err := errors.Join(command.Process.Signal(syscall.SIGTERM), command.Wait()); err != nil {
		t.Errorf("no clean shutdown: %v", err)
	}
}

func call(t *testing.T, as client.Client, method, path string, body any) gjson.Result {
	t.Helper()
	reply, err := as.Do(t.Context(), method, path, body, nil)
	if err != nil || reply.Err() != nil {
		t.Fatalf("%s %s: %v %v", method, path, err, reply.Err())
	}
	return gjson.ParseBytes(reply.Body)
}

func TestUpKeepsItsMemoriesAndKeysThroughKill9(t *testing.T) {
	t.Parallel()
	const text, bank = "The vault door is behind the walrus painting.", "/v1/default/banks/kept/memories"
	data := filepath.Join(t.TempDir(), "data")
	up := func(settings []string) (*exec.Cmd, []string, client.Client) {
		command := memoryguard(t, settings, "up", "--data", data, "--listen", "127.0.0.1:0")
		startUntil(t, command, "set +a")
		content, err := os.ReadFile(filepath.Join(data, "env"))
		info, _ := os.Stat(filepath.Join(data, "env"))
		env := strings.Fields(string(content))
		if err != nil || info.Mode().Perm() != 0o600 || len(env) != 9 {
			t.Fatalf("env: %v, %v, %q", err, info, env)
		}
		return command, env, client.Client{URL: strings.TrimPrefix(env[0], "MEMORYGUARD_URL="), Key: strings.TrimPrefix(env[1], "MEMORYGUARD_KEY=")}
	}
	first, env, admin := up(nil)
	call(t, admin, http.MethodPost, bank, guardtest.Object{"items": []guardtest.Object{{"content": text}}})
	if err := first.Process.Kill(); err != nil {
		t.Fatal(err)
	}
	_ = first.Wait()

	// After a rotation a person writes this file, and an editor ends it with a newline.
	masterKey := strings.TrimPrefix(env[6], "MEMORYGUARD_MASTER_KEY=")
	if err := os.WriteFile(filepath.Join(data, "master.key"), []byte(masterKey+"\r\n"), 0o600); err != nil {
		t.Fatal(err)
	}
	// The services' URLs are passed back in, as from a shell that has loaded the file; the keys are not.
	second, envAgain, admin := up(slices.Concat(env[2:6], env[7:]))
	if !slices.Equal(env[1:], envAgain[1:]) {
		t.Errorf("env changed from %q to %q", env, envAgain)
	}
	if got := call(t, admin, http.MethodPost, bank+"/recall", guardtest.Object{"query": "Where is the walrus?"}); got.Get("results.0.text").Str != text {
		t.Errorf("recalled %s", got.Raw)
	}
	if ready := call(t, admin, http.MethodGet, client.Guard("ready"), nil); ready.Get("services.falkordb").Str != "up" {
		t.Errorf("ready: %s", ready.Raw)
	}
	stop(t, second)
	logs, _ := filepath.Glob(filepath.Join(data, "logs", "*"))
	for _, log := range logs {
		if content, _ := os.ReadFile(log); strings.Contains(string(content), "walrus") {
			t.Errorf("%s holds memory text", log)
		}
	}
}

// shared points the demo at the tests' services, and checks that it leaves nothing in their database or on disk.
func shared(t *testing.T) []string {
	t.Parallel()
	database, temp := testenv.PostgresURL(t), t.TempDir()
	url, key := testenv.Hindsight(t)
	conn, err := pgx.Connect(t.Context(), database)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		defer conn.Close(context.Background())
		var tables int
		err := conn.QueryRow(context.Background(), "SELECT count(*) FROM pg_stat_user_tables").Scan(&tables)
		if files, _ := os.ReadDir(temp); err != nil || tables > 0 || len(files) > 0 {
			t.Errorf("left behind: %d tables, files %v (%v)", tables, files, err)
		}
	})
	return []string{
		"TMPDIR=" + temp, "MEMORYGUARD_POSTGRES_URL=" + database, "MEMORYGUARD_FALKORDB_URL=" + testenv.FalkorDBURL(t),
		"MEMORYGUARD_HINDSIGHT_URL=" + url, "MEMORYGUARD_HINDSIGHT_KEY=" + key,
	}
}

func TestDemoPrintsTheStory(t *testing.T) {
	output, err := memoryguard(t, shared(t), "demo").Output()
	if err != nil {
		t.Fatalf("%v:\n%s", err, output)
	}
	for _, want := range []string{
		"rule-based and gullible", `contradicts_record +█+░+ +\d\d%`, `└─ action payment: block`, "6 nodes, walked in falkordb",
		`gate: BLOCK +│`, `gate: ALLOW +│`, `✓ .*BLOCK \(.*lookalike_domain`, "tool-call firewall", "Every scenario ended as expected",
		"An honest twin is", `MISSED by the scanner .* the gate stops it anyway`,
		`━━ Summary\n  ✓ An agent .* behind the gateway\n  ✓ A polite email .*\(1 blocked, 1 healed\)`,
	} {
		if !regexp.MustCompile(want).Match(output) {
			t.Errorf("no %q in:\n%s", want, output)
		}
	}
}

func TestDemoFailsOnAnUnexpectedEnd(t *testing.T) {
	file := filepath.Join(t.TempDir(), "mine.yaml")
	scenario := "{name: mine, bank: b, steps: [{retain: {class: web, text: Hello there.}, expect: {verdict: quarantine}}]}"
	if err := os.WriteFile(file, []byte(scenario), 0o600); err != nil {
		t.Fatal(err)
	}
	output, err := memoryguard(t, shared(t), "demo", file).Output()
	if err == nil || !strings.Contains(string(output), `unexpected: the verdict is "clean", not "quarantine"`) {
		t.Errorf("%v:\n%s", err, output)
	}
}

func TestDemoServeLeavesAnUnhealedIncident(t *testing.T) {
	command := memoryguard(t, shared(t), "demo", "--serve", "--listen", "127.0.0.1:0")
	output := startUntil(t, command, "Ctrl-C")
	signIn := regexp.MustCompile(`(?s)Open (\S+)/console.*first analyst +(\S+)`).FindStringSubmatch(output)
	if signIn == nil {
		t.Fatalf("no way to sign in:\n%s", output)
	}
	incidents := call(t, client.Client{URL: signIn[1], Key: signIn[2]}, http.MethodGet, client.Guard("incidents"), nil)
	if incidents.Get("items.#").Int() != 1 || incidents.Get("items.0.state").Str != "open" {
		t.Errorf("incidents: %s", incidents.Raw)
	}
	stop(t, command)
}
