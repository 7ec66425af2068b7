package stack

import (
	"bufio"
	"context"
	"fmt"
	"net"
	"os"
	"strings"
)

func (s *Stack) startFalkorDB(ctx context.Context) error {
	e, err := s.endpoint("falkordb")
	if err != nil {
		return err
	}
	home := s.path("falkordb")
	if err := os.MkdirAll(home, 0o700); err != nil {
		return err
	}
	// A file keeps the password off the command line. With snapshots alone, a crash would bring back a stale graph.
	settings := fmt.Sprintf("bind 127.0.0.1\nport %d\nrequirepass %s\nappendonly yes\nappendfsync everysec\nsave \"\"\n", e.Port, e.Password)
	if err := WritePrivate(s.path("falkordb", "redis.conf"), []byte(settings)); err != nil {
		return err
	}
	server := command{
		name: "FalkorDB", dir: home, log: s.path("logs", "falkordb.log"), env: []string{"LC_ALL=C"},
		args: []string{s.installed.program("redis-server"), "redis.conf", "--loadmodule", s.installed.path("falkordb", "redislite", "bin", "falkordb.so")},
	}
	if err := s.serve(ctx, server, func(ctx context.Context) error { return pingRedis(ctx, e) }); err != nil {
		if log, _ := os.ReadFile(server.log); strings.Contains(string(log), "GLIBC_") {
			s.withoutFalkorDB("it needs glibc 2.35 or later")
			return nil
		}
		return err
	}
	s.FalkorDB = fmt.Sprintf("redis://:%s@%s", e.Password, e.address())
	return nil
}

func (s *Stack) withoutFalkorDB(reason string) {
	fmt.Fprintf(s.config.Progress, "FalkorDB is not started, as %s. Lineage is walked in Postgres instead; to use FalkorDB, run it elsewhere and set MEMORYGUARD_FALKORDB_URL.\n", reason)
}

// pingRedis succeeds once the data has loaded. It avoids go-redis, which logs every refused connection.
func pingRedis(ctx context.Context, e endpoint) error {
	conn, err := new(net.Dialer).DialContext(ctx, "tcp", e.address())
	if err != nil {
		return err
	}
	defer conn.Close()
	defer context.AfterFunc(ctx, func() { _ = conn.Close() })()
	fmt.Fprintf(conn, "AUTH %s\r\nPING\r\n", e.Password)
	replies := bufio.NewScanner(conn)
	replies.Scan() // the reply to AUTH
	if replies.Scan() && replies.Text() == "+PONG" {
		return nil
	}
	return fmt.Errorf("PING answered %q", replies.Text())
}
