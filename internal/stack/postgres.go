package stack

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"syscall"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"
)

// nobody is the user and group that Postgres, which refuses root, runs as under root.
const nobody = 65534

var postgresSettings = []string{
	"listen_addresses=127.0.0.1",
	"unix_socket_directories=",
	"max_connections=500",
	"shared_buffers=1GB", // address space; only pages in use take memory
	"max_wal_size=4GB",
	"random_page_cost=1.1",
	"jit=off", // compiling takes longer than any of the guard's queries
	"fsync=on",
	"synchronous_commit=on",
	"dynamic_shared_memory_type=mmap", // containers have a tiny /dev/shm
	"log_min_error_statement=panic",   // statements and error details can quote memories
	"log_error_verbosity=terse",
}

func (s *Stack) startPostgres(ctx context.Context) error {
	e, err := s.endpoint("postgres")
	if err != nil {
		return err
	}
	home := s.path("postgres")
	if err := os.MkdirAll(home, 0o700); err != nil {
		return err
	}
	base := command{name: "Postgres", dir: "/", log: s.path("logs", "postgres.log"), env: []string{"LC_ALL=C"}, signal: "INT"}
	homeForChild := home
	if os.Geteuid() == 0 {
		base.user = &syscall.Credential{Uid: nobody, Gid: nobody}
		if err := os.Chown(home, nobody, nobody); err != nil {
			return err
		}
		if runtime.GOOS == "linux" {
			// Handing over the open folder lets the folders above it stay private.
			dir, err := os.Open(home)
			if err != nil {
				return err
			}
			defer dir.Close()
			base.files, homeForChild = []*os.File{dir}, "/proc/self/fd/4" // 3 is the children's lock
		}
	}
	if !exists(filepath.Join(home, "cluster")) {
		if err := s.initCluster(ctx, base, homeForChild, e.Password); err != nil {
			return err
		}
	}
	// The children's lock shows that no earlier server lives; after a reboot its pid may be another process's.
	if err := os.Remove(filepath.Join(home, "cluster", "postmaster.pid")); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	base.args = []string{s.installed.program("postgres"), "-D", homeForChild + "/cluster", "-p", fmt.Sprint(e.Port)}
	for _, setting := range postgresSettings {
		base.args = append(base.args, "-c", setting)
	}
	s.cluster = fmt.Sprintf("postgresql://memoryguard:%s@%s/", e.Password, e.address())
	return s.serve(ctx, base, func(ctx context.Context) error { return s.administer(ctx, "SELECT 1") })
}

// initCluster builds the cluster under another name, so that one that was cut short is never opened.
func (s *Stack) initCluster(ctx context.Context, initdb command, homeForChild, password string) error {
	draft, passwordFile := s.path("postgres", "draft"), s.path("postgres", "password")
	defer os.Remove(passwordFile)
	if err := errors.Join(os.RemoveAll(draft), WritePrivate(passwordFile, []byte(password))); err != nil {
		return err
	}
	if initdb.user != nil {
		if err := os.Lchown(passwordFile, nobody, nobody); err != nil {
			return err
		}
	}
	initdb.name, initdb.signal = "initdb", "TERM"
	initdb.files = append([]*os.File{s.children}, initdb.files...)
	initdb.args = []string{
		s.installed.program("initdb"), "-D", homeForChild + "/draft", "--username=memoryguard", "--pwfile=" + homeForChild + "/password",
		"--auth=scram-sha-256", "--encoding=UTF8", "--locale-provider=builtin", "--builtin-locale=C.UTF-8",
	}
	if err := initdb.run(ctx); err != nil {
		return err
	}
	return os.Rename(draft, s.path("postgres", "cluster"))
}

// database returns the URL of a database in the embedded Postgres, and creates it if it is new.
func (s *Stack) database(ctx context.Context, name string) (string, error) {
	const duplicateDatabase = "42P04"
	err := s.administer(ctx, "CREATE DATABASE "+pgx.Identifier{name}.Sanitize())
	if refusal, ok := errors.AsType[*pgconn.PgError](err); err != nil && (!ok || refusal.Code != duplicateDatabase) {
		return "", fmt.Errorf("create database %s: %w", name, err)
	}
	return s.cluster + name, nil
}

func (s *Stack) administer(ctx context.Context, statement string) error {
	conn, err := pgx.Connect(ctx, s.cluster+"postgres")
	if err != nil {
		return err
	}
	defer conn.Close(ctx)
	_, err = conn.Exec(ctx, statement)
	return err
}

// checkEnterable refuses, before anything is downloaded, a cache from which root's Postgres could not be run.
func checkEnterable(cache string) error {
	if os.Geteuid() != 0 {
		return nil
	}
	for dir := cache; dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if info, err := os.Stat(dir); err == nil && info.Mode().Perm()&0o001 == 0 {
			return fmt.Errorf("under root, Postgres runs as nobody, who cannot enter %s: run chmod o+x on it, or set MEMORYGUARD_CACHE to another folder", dir)
		}
	}
	return nil
}
