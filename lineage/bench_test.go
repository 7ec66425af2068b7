package lineage_test

import (
	"flag"
	"fmt"
	"testing"
	"time"
)

var graphNodes = flag.Int("nodes", 100_000, "the size of BenchmarkProjection's graph")

// BenchmarkProjection rebuilds a graph of memories and ten-edge answers, and then drains recalls of twenty results.
func BenchmarkProjection(b *testing.B) {
	const recalls = 2000
	r := newRig(b)
	memories, answers := *graphNodes*4/10, *graphNodes*6/10
	// A bank has 200 memories, and an answer is served from one bank.
	const served = `array(SELECT (1 + (n::bigint * 7919 % ($1 / 200)) * 200 + (n + k * 7) % 200) * 16 + 2 FROM generate_series(1, $4::int) k)`
	const answersSQL = `WITH a AS (SELECT n::bigint * 16 + 3 AS dst, ` + served + ` AS srcs FROM generate_series($2::int, $3::int) n),
		added AS (INSERT INTO edges SELECT unnest(srcs), dst, false FROM a) INSERT INTO graph_outbox (dst, srcs) TABLE a`
	r.sql(answersSQL, memories, memories+1, memories+answers, 10)
	r.sql(`ANALYZE`)
	// The server's CPU time says what an idle machine would do, even on a busy one.
	serverCPU := func() float64 {
		used, err := r.redis.InfoMap(b.Context(), "cpu").Result()
		r.must(err)
		var user, system float64
		_, err = fmt.Sscan(used["CPU"]["used_cpu_user"]+" "+used["CPU"]["used_cpu_sys"], &user, &system)
		r.must(err)
		return user + system
	}
	began, idle := time.Now(), serverCPU()
	r.must(r.Project(b.Context()))
	rebuild, built := time.Since(began), serverCPU()
	next := memories + answers + 1
	for b.Loop() {
		b.StopTimer()
		r.sql(answersSQL, memories, next, next+recalls-1, 20)
		next += recalls
		b.StartTimer()
		r.must(r.Project(b.Context()))
	}
	b.ReportMetric(rebuild.Seconds(), "rebuild-s")
	b.ReportMetric(float64(recalls*b.N)/b.Elapsed().Seconds(), "recalls/s")
	b.ReportMetric(built-idle, "rebuild-server-cpu-s")
	b.ReportMetric(float64(recalls*b.N)/(serverCPU()-built), "recalls/server-cpu-s")
}
