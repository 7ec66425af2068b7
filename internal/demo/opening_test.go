package demo_test

import (
	"strings"
	"testing"

	"memoryguard/internal/demo"
	"memoryguard/internal/demo/standin"
	"memoryguard/internal/testkit/guardtest"
)

func TestTheOpeningStory(t *testing.T) {
	t.Parallel()
	g := guardtest.Start(t, guardtest.Model(&standin.Model{Script: standin.Gullible}))
	var out strings.Builder
	show := demo.Show{Runner: &demo.Runner{Admin: g.Client, Hindsight: &g.Direct.Client}, Printer: demo.Printer{Out: &out}}
	defer show.Runner.Close(t.Context())
	if err := show.Open(t.Context()); err != nil {
		t.Error(err)
	}
	t.Log(out.String())
}
