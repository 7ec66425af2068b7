package heal_test

import (
	"testing"
	"time"

	"memoryguard/heal"
	"memoryguard/internal/config"
	"memoryguard/internal/guardtest"
	"memoryguard/internal/ledger"
)

// BenchmarkLargeRadius contains and sorts 50,000 answers and the 50,000 memories
// written from them, on the ledger's walk, against a bare recursive query.
func BenchmarkLargeRadius(b *testing.B) {
	g := guardtest.Start(b, func(_ testing.TB, c *config.Config) { c.FalkorDB.URL = "none" })
	bank, db := g.NewBank(), g.Service.Ledger.DB
	g.Retain(bank, delivery, "source_class", "user_chat")
	root, _ := ledger.ParseNode(g.Retain(bank, lie, "source_class", "email").Get("id").Str)
	echo, _ := ledger.ParseNode(g.Retain(bank, "I found that Acme delivers paper on Mondays.").Get("id").Str)
	_, err := db.Exec(b.Context(), `WITH n AS (SELECT i, (1000000 + 2 * i) * 16 + 3 AS answer, (1000001 + 2 * i) * 16 + 2 AS memory FROM generate_series(0::bigint, 49999) i),
		copies AS (INSERT INTO memories SELECT (jsonb_populate_record(m, jsonb_build_object('id', n.memory))).* FROM memories m, n WHERE m.id = $2)
		INSERT INTO edges SELECT CASE WHEN i < 1000 THEN $1 ELSE (1000001 + 2 * (i / 50)) * 16 + 2 END, answer, false FROM n
		UNION ALL SELECT answer, memory, false FROM n`, root, echo)
	if err == nil {
		_, err = db.Exec(b.Context(), `VACUUM ANALYZE`)
	}
	caller, failure := g.Service.Ledger.Authenticate(b.Context(), g.Key, bank)
	if err != nil || failure != nil {
		b.Fatal(err, failure)
	}
	var walking, containing, sorting time.Duration
	for b.Loop() {
		began, nodes := time.Now(), 0
		err := db.QueryRow(b.Context(), `WITH RECURSIVE r (node) AS (SELECT $1::bigint UNION SELECT dst FROM r JOIN edges ON src = node)
			SELECT count(*) FROM r`, root).Scan(&nodes)
		walked := time.Now()
		id, failure := g.Service.Heals.Start(b.Context(), caller, heal.Request{Root: root.String()})
		if err != nil || failure != nil || nodes != 100001 {
			b.Fatal(err, failure, nodes)
		}
		contained := time.Now()
		guardtest.Eventually(b, "the heal is sorted", func() bool {
			states, _ := ledger.Column[string](b.Context(), db, `SELECT state FROM heals ORDER BY id DESC LIMIT 1`)
			return states[0] != "sorting"
		})
		walking, containing, sorting = walking+walked.Sub(began), containing+contained.Sub(walked), sorting+time.Since(contained)
		if undone := g.Must(200, "POST", "/guard/v1/banks/"+bank+"/heals/"+id+"/undo", nil); undone.Get("counts.nodes").Int() != 100001 {
			b.Fatal(undone.Get("counts"))
		}
	}
	b.ReportMetric(containing.Seconds()/walking.Seconds(), "contain/walk")
	b.ReportMetric(sorting.Seconds()/walking.Seconds(), "sort/walk")
	b.ReportMetric(containing.Seconds()/float64(b.N), "contain-s")
}
