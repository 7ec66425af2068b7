package embedded

import (
	"context"
	"crypto/rand"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/jackc/pgx/v5"

	"memoryguard/internal/app/config"
)

// RunScratch is Run for a guard that leaves nothing behind. It has keys of its own, an empty ledger and default
// settings but for a short cooling-off; of the settings given, it takes only the services and the models.
func RunScratch(ctx context.Context, options Options, use func(context.Context, Guard) error) (err error) {
	given := options.Settings
	s := config.Default()
	s.Postgres, s.FalkorDB, s.Hindsight, s.LLM = given.Postgres, given.FalkorDB, given.Hindsight, given.LLM
	s.Embeddings, s.Gateway = given.Embeddings, given.Gateway
	s.Gate.CoolingOff = 2 * time.Second
	options.Settings, options.scratch = s, true
	if options.Data, err = os.MkdirTemp("", "memoryguard-demo-"); err != nil {
		return err
	}
	defer func() {
		if err == nil || !strings.Contains(err.Error(), filepath.Join(options.Data, "logs")) { // keep a log that the error cites
			_ = os.RemoveAll(options.Data)
		}
	}()
	return Run(ctx, options, use)
}

// ScratchSchema makes room for a ledger in a user's database, so that no fictional vendor joins their records.
func ScratchSchema(ctx context.Context, database string) (url string, drop func(), err error) {
	schema := "memoryguard_demo_" + strings.ToLower(rand.Text()[:8])
	execute := func(ctx context.Context, statement string) error {
		conn, err := pgx.Connect(ctx, database)
		if err != nil {
			return err
		}
		defer conn.Close(ctx)
		_, err = conn.Exec(ctx, statement)
		return err
	}
	if err := execute(ctx, "CREATE SCHEMA "+schema); err != nil {
		return "", nil, fmt.Errorf("make a scratch schema at MEMORYGUARD_POSTGRES_URL: %s", strings.Join(strings.Fields(err.Error()), " "))
	}
	return config.InSchema(database, schema), func() {
		_ = execute(context.WithoutCancel(ctx), "DROP SCHEMA "+schema+" CASCADE") // one left behind harms nothing
	}, nil
}
