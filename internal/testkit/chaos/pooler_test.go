package chaos

import (
	"context"
	"fmt"
	"strings"
	"testing"

	"golang.org/x/sync/errgroup"

	"memoryguard/internal/app/config"
	"memoryguard/internal/app/doctor"
	"memoryguard/internal/demo"
	"memoryguard/internal/demo/fixture"
	"memoryguard/internal/ledger"
	"memoryguard/internal/testkit/guardtest"
	"memoryguard/internal/testkit/testenv"
)

func TestTheFirstStoryBehindPgBouncer(t *testing.T) {
	t.Parallel()
	settings := guardtest.Configure(t)
	settings.Postgres.URL = testenv.PgBouncer(t, settings.Postgres.URL, "default_pool_size = 4")

	// More replicas start together than the pooler has sessions.
	var starts errgroup.Group
	for range 6 {
		starts.Go(func() error {
			books, err := ledger.Open(t.Context(), settings.Postgres.URL, settings.MasterKey, 4)
			if err == nil {
				books.Close()
			}
			return err
		})
	}
	must(t, starts.Wait())

	guard := guardtest.StartOn(t, settings)
	runner := &demo.Runner{Admin: guard.Client, Hindsight: &guard.Direct.Client}
	defer runner.Close(context.Background())
	stories, err := fixture.All()
	must(t, err)
	result, err := runner.Run(t.Context(), stories[0])
	must(t, err)
	if missed := result.Misses(); len(missed) > 0 {
		t.Error(strings.Join(missed, "\n"))
	}
	for range 2 {
		report := fmt.Sprint(doctor.Examine(t.Context(), settings, guard.Client))
		if !strings.Contains(report, "behind a pooler") || strings.Contains(report, "failed") {
			t.Errorf("doctor: %s", report)
		}
	}
}

func TestAPoolerThatDropsTheSchemaIsRefused(t *testing.T) {
	t.Parallel()
	pooled := testenv.PgBouncer(t, testenv.PostgresURL(t), "ignore_startup_parameters = search_path")
	_, err := ledger.Connect(t.Context(), config.InSchema(pooled, "scratch"), 1)
	if err == nil || !strings.Contains(err.Error(), "drops the URL's search_path") {
		t.Errorf("got %v", err)
	}
}
