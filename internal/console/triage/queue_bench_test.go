package triage_test

import (
	"fmt"
	"testing"

	"memoryguard/internal/testkit/guardtest"
)

// BenchmarkQueue times the first page, with its count, of a queue whose origins are copies of one memory.
func BenchmarkQueue(b *testing.B) {
	for _, size := range []int{300, 10_000} {
		g := guardtest.Start(b)
		g.NewFraud()
		_, err := g.Service.Ledger.DB.Exec(b.Context(), fmt.Sprintf(`
			CREATE TEMPORARY TABLE copies AS SELECT m.* FROM memories m JOIN incidents ON origin = m.id, generate_series(2, %d);
			UPDATE copies SET id = nextval('node_numbers') * 16 + 2;
			INSERT INTO memories SELECT * FROM copies;
			INSERT INTO incidents (origin, bank_id, cause, claim) SELECT id, bank_id, 'suspicious', id FROM copies;
			ANALYZE`, size))
		if err != nil {
			b.Fatal(err)
		}
		for name, query := range map[string]string{"list": "", "search": "&q=quayside"} {
			b.Run(fmt.Sprint(name, "/", size), func(b *testing.B) {
				for b.Loop() {
					if total := g.In(b).Must(200, "GET", "/guard/v1/incidents?state=open&limit=50"+query, nil).Get("total").Int(); total != int64(size) {
						b.Fatalf("the queue has %d incidents", total)
					}
				}
			})
		}
	}
}
