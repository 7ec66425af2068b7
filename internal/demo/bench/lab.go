package bench

import (
	"context"
	"fmt"
	"io"
	"slices"
	"time"

	"memoryguard/internal/app/config"
)

// Lab is what rows are measured with. Close removes what they made.
type Lab struct {
	// Settings name the running services.
	Settings config.Config
	// Program is the memoryguard binary.
	Program string
	// Nodes is the size of the large graph, and the number of tool calls in the long history. The small ones are a tenth.
	Nodes int
	// Blocks is how many blocks of each side make a round.
	Blocks int
	// Soak is how long the memory row runs. The projection row takes a tenth of it.
	Soak time.Duration
	// Profiles, if set, is a folder for a CPU profile of each guard.
	Profiles string
	Progress io.Writer

	// graphs are the filled guards, by their number of nodes. Rows share them.
	graphs   map[int]*filled
	cleanups []func()
}

func (l *Lab) after(cleanup func()) { l.cleanups = append(l.cleanups, cleanup) }

// Close stops the guards, and drops their ledgers and graphs.
func (l *Lab) Close() {
	for _, cleanup := range slices.Backward(l.cleanups) {
		cleanup()
	}
	l.cleanups, l.graphs = nil, nil
}

func (l *Lab) say(format string, args ...any) { fmt.Fprintf(l.Progress, format+"\n", args...) }

// await returns once done is true.
func await(ctx context.Context, every time.Duration, done func() (bool, error)) error {
	for {
		if ok, err := done(); ok || err != nil {
			return err
		}
		if err := pause(ctx, every); err != nil {
			return err
		}
	}
}
