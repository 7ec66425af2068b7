package playground

import (
	"context"
	"crypto/rand"
	"errors"
	"net/http"
	"strings"
	"sync"
	"time"

	"github.com/jackc/pgx/v5/pgconn"

	"memoryguard/internal/app/config"
	"memoryguard/internal/app/service"
	"memoryguard/internal/client"
	"memoryguard/internal/fault"
	"memoryguard/internal/hindsight"
	"memoryguard/internal/ledger"
)

// withScratchGuard runs use beside a guard whose ledger is a new schema of the host's database. It has default
// settings and no language model, walks its ledger for lineage, and shares only the embedder and Hindsight, in banks of its own.
func withScratchGuard(ctx context.Context, host *service.Service, use func(*service.Service) error) (err error) {
	schema := "memoryguard_playground_" + strings.ReplaceAll(host.Ledger.ID, "-", "")
	// A process that was killed leaves its schema for the next run to find.
	if err := discard(ctx, host, schema); err != nil {
		return err
	}
	if _, err := host.Ledger.DB.Exec(ctx, "CREATE SCHEMA "+schema); sqlState(err) == "42501" {
		return fault.Conflict("playground_unavailable", "the playground needs a schema of its own: grant the guard's Postgres user CREATE on its database")
	} else if err != nil {
		return err
	}
	defer func() {
		ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), time.Minute)
		defer cancel()
		err = errors.Join(err, discard(ctx, host, schema))
	}()

	settings := config.Default()
	settings.Key, settings.MasterKey = "mg_"+rand.Text(), rand.Text()+rand.Text()
	settings.Postgres = config.Postgres{URL: config.InSchema(host.Config.Postgres.URL, schema), Connections: 4}
	settings.FalkorDB.URL, settings.Hindsight, settings.Gate.CoolingOff = "none", host.Config.Hindsight, time.Second
	settings.Embeddings = host.Config.Embeddings
	guard, err := service.New(ctx, settings, host.Log.With("guard", "playground"))
	if err != nil {
		return err
	}
	defer guard.Close()
	if guard.Ledger.ID == host.Ledger.ID {
		return errors.New("the playground's connection reached the real ledger")
	}
	working, stop := context.WithCancel(ctx)
	var background sync.WaitGroup
	background.Go(func() { guard.Work(working) })
	defer func() {
		stop()
		background.Wait()
	}()
	return use(guard)
}

// discard deletes a scratch ledger's banks from Hindsight, and then the ledger.
func discard(ctx context.Context, host *service.Service, schema string) error {
	banks, err := ledger.Column[string](ctx, host.Ledger.DB, "SELECT name FROM "+schema+".banks")
	if err != nil && sqlState(err) != "42P01" { // no such table
		return err
	}
	direct := client.Client{URL: host.Config.Hindsight.URL, Key: host.Config.Hindsight.Key}
	for _, bank := range banks {
		if _, err := direct.Do(ctx, http.MethodDelete, hindsight.BankPath(bank), nil, nil); err != nil {
			return errors.Join(hindsight.ErrUnreachable, err)
		}
	}
	_, err = host.Ledger.DB.Exec(ctx, "DROP SCHEMA IF EXISTS "+schema+" CASCADE")
	return err
}

func sqlState(err error) string {
	if failure, ok := errors.AsType[*pgconn.PgError](err); ok {
		return failure.Code
	}
	return ""
}
