package lineage

import (
	"context"
	"crypto/rand"
	"fmt"
	"strings"
	"testing"

	"github.com/redis/go-redis/v9"

	"memoryguard/internal/testkit/testenv"
)

// emptier deletes the graph as soon as it has its index.
type emptier struct{ graph }

func (emptier) DialHook(next redis.DialHook) redis.DialHook { return next }

func (emptier) ProcessPipelineHook(next redis.ProcessPipelineHook) redis.ProcessPipelineHook {
	return next
}

func (e emptier) ProcessHook(next redis.ProcessHook) redis.ProcessHook {
	return func(ctx context.Context, command redis.Cmder) error {
		if err := next(ctx, command); err != nil || !strings.Contains(fmt.Sprint(command.Args()), "CREATE INDEX") {
			return err
		}
		return e.drop(ctx)
	}
}

func TestAGraphThatLostItsIndexIsNotAccepted(t *testing.T) {
	client, err := connect(testenv.FalkorDBURL(t))
	if err != nil {
		t.Fatal(err)
	}
	defer client.Close()
	g := graph{client: client, name: "test-" + rand.Text()}
	defer func() { _ = g.drop(t.Context()) }()
	for _, want := range []int64{7, 0} {
		if err := g.reset(t.Context(), 7); err != nil {
			t.Fatal(err)
		}
		if at, err := g.mark(t.Context()); err != nil || at.Stamp != want {
			t.Errorf("the stamp is %d, want %d: %v", at.Stamp, want, err)
		}
		client.AddHook(emptier{g})
	}
}
