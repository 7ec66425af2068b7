package bench

import (
	"flag"
	"testing"

	"memoryguard/internal/testkit/guardtest"
	"memoryguard/internal/testkit/testenv"
)

var notes = flag.Int("notes", 30, "notes in the sort row's radius")

// The row checks that the notes were sorted by meaning and released. This judges no time.
func TestTheSortRowRuns(t *testing.T) {
	lab := &Lab{Settings: guardtest.Configure(t), Program: guardtest.Binary(t), Nodes: 100 * *notes, Progress: t.Output()}
	lab.Settings.Embeddings = testenv.Embeddings(t)
	defer lab.Close()
	figures, err := sortRow.Run(t.Context(), lab)
	if err != nil || figures[0].Value == 0 {
		t.Fatal(figures, err)
	}
	t.Log(figures)
}
