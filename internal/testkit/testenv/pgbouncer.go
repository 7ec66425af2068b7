package testenv

import (
	"cmp"
	"fmt"
	"net"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"
)

// PgBouncer runs a pooler in transaction mode before a database until the test ends, and returns the database's URL
// by way of it. Each setting is a line of pgbouncer.ini.
func PgBouncer(t testing.TB, database string, settings ...string) string {
	t.Helper()
	check := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatalf("run PgBouncer, which Debian's package pgbouncer installs: %v", err)
		}
	}
	address, err := url.Parse(database)
	check(err)
	free, err := new(net.ListenConfig).Listen(t.Context(), "tcp", "127.0.0.1:0")
	check(err)
	check(free.Close())
	_, port, _ := net.SplitHostPort(free.Addr().String())
	password, _ := address.User.Password()
	users, file := filepath.Join(t.TempDir(), "users"), filepath.Join(t.TempDir(), "pgbouncer.ini")
	check(os.WriteFile(users, fmt.Appendf(nil, "%q %q\n", address.User.Username(), password), 0o600))
	if os.Geteuid() == 0 {
		settings = append(settings, "user = nobody") // It refuses root, and reads both files before it changes user.
	}
	check(os.WriteFile(file, fmt.Appendf(nil, `[databases]
* = host=%s port=%s
[pgbouncer]
listen_addr = 127.0.0.1
listen_port = %s
unix_socket_dir =
auth_type = scram-sha-256
auth_file = %s
pool_mode = transaction
server_round_robin = 1
%s
`, address.Hostname(), address.Port(), port, users, strings.Join(settings, "\n")), 0o600))

	program, _ := exec.LookPath("pgbouncer")
	command := exec.Command(cmp.Or(program, "/usr/sbin/pgbouncer"), file) //nolint:gosec,noctx // It must outlive the test's context.
	var log strings.Builder
	command.Stderr = &log
	check(command.Start())
	t.Cleanup(func() {
		_ = command.Process.Kill()
		_ = command.Wait()
		if t.Failed() {
			t.Log("PgBouncer's log:\n" + log.String())
		}
	})
	address.Host = free.Addr().String()
	for began := time.Now(); ; time.Sleep(20 * time.Millisecond) {
		conn, err := new(net.Dialer).DialContext(t.Context(), "tcp", address.Host)
		if err == nil {
			check(conn.Close())
			return address.String()
		}
		if time.Since(began) > 30*time.Second {
			check(err)
		}
	}
}
