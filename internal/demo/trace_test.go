package demo_test

import (
	"strings"
	"testing"

	"memoryguard/internal/app/config"
	"memoryguard/internal/demo"
	"memoryguard/internal/testkit/testenv"
)

func TestTheLieWithNoNumberIsFoundAndSortedByMeaning(t *testing.T) {
	runner := newRunner(t, func(t testing.TB, settings *config.Config) { settings.Embeddings = testenv.Embeddings(t) })
	scenarios, err := demo.Choose([]string{"no-number"})
	if err != nil {
		t.Fatal(err)
	}
	result, err := runner.Run(t.Context(), scenarios[0])
	var printed strings.Builder
	demo.Printer{Out: &printed}.Full(result)
	t.Log(printed.String())
	if err != nil || len(result.Misses()) > 0 {
		t.Fatal(err, result.Misses())
	}
	for _, want := range []string{"newsletter → bad answer", "released work log"} {
		if !strings.Contains(printed.String(), want) {
			t.Errorf("the story does not print %q", want)
		}
	}
}
