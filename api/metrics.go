package api

import (
	"context"
	"math"
	"net/http"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/collectors"
	"github.com/prometheus/client_golang/prometheus/promhttp"

	"memoryguard/internal/ledger"
	"memoryguard/internal/ledger/audit"
)

type metrics struct {
	requests *prometheus.HistogramVec
	handler  http.Handler
}

// backlogs are read from the ledger at each scrape, so every replica reports the same.
var backlogs = []struct{ name, help, sql string }{
	{"graph_backlog", "Nodes whose edges are not yet in FalkorDB.", `SELECT count(*) FROM graph_outbox`},
	{"unsettled_writes", "Writes forwarded to Hindsight whose outcome is not yet known.", `SELECT count(*) FROM writes`},
	{"dirty_documents", "Documents that wait to be rebuilt in Hindsight.", `SELECT count(*) FROM documents WHERE dirty`},
	{"banks_on_hold", "Banks whose derived text or writes are on hold.", `SELECT count(DISTINCT bank_id) FROM bank_holds WHERE lifted_at IS NULL`},
	{"open_incidents", "Incidents that wait for an analyst.",
		`SELECT count(DISTINCT ` + ledger.IncidentKey + `) FROM incidents i WHERE state = 'open' AND ` + ledger.IncidentState + ` = 'open'`},
	{"waiting_reviews", "Memories that stay hidden until an analyst decides.", `SELECT count(*)` + ledger.Undecided},
	{"oldest_review_seconds", "How long the oldest of them has waited.",
		age("announced_at") + ` FROM quarantine WHERE state = 'review' AND node IN (SELECT m.id` + ledger.Undecided + `)`},
	{"held_actions", "Actions that wait for an approver.", `SELECT count(*) FROM actions WHERE state = 'held'`},
	{"oldest_held_action_seconds", "How long the oldest of them has waited.", age("created_at") + ` FROM actions WHERE state = 'held'`},
	{"held_calls", "Tool calls that wait for an approver.", `SELECT count(*) FROM call_approvals WHERE state = 'held'`},
	{"oldest_held_call_seconds", "How long the oldest of them has waited.", age("created_at") + ` FROM call_approvals WHERE state = 'held'`},
	{"failing_webhooks", "Webhooks whose last delivery failed.", `SELECT count(*) FROM webhooks WHERE failures > 0`},
}

// age selects the seconds since the earliest of a column's times, or 0 if there is none.
func age(column string) string {
	return `SELECT coalesce(extract(epoch FROM now() - min(` + column + `)), 0)::float8`
}

var verdictsTotal = prometheus.NewDesc("memoryguard_verdicts_total",
	"Verdicts that this replica has sealed into the audit chain.", []string{"judge", "verdict"}, nil)

func verdicts(chain *audit.Chain) prometheus.CollectorFunc {
	return func(collected chan<- prometheus.Metric) {
		for ruling, count := range chain.Verdicts() {
			collected <- prometheus.MustNewConstMetric(verdictsTotal, prometheus.CounterValue, float64(count), ruling.Judge, ruling.Verdict)
		}
	}
}

func newMetrics(books *ledger.Ledger, chain *audit.Chain) *metrics {
	const namespace = "memoryguard"
	requests := prometheus.NewHistogramVec(prometheus.HistogramOpts{
		Namespace: namespace, Name: "request_duration_seconds", Help: "Time to answer a request.",
		Buckets: prometheus.ExponentialBuckets(0.0005, 2.5, 14),
	}, []string{"method", "route", "status"})
	registry := prometheus.NewRegistry()
	gauge := func(name, help string, read func() float64) {
		registry.MustRegister(prometheus.NewGaugeFunc(prometheus.GaugeOpts{Namespace: namespace, Name: name, Help: help}, read))
	}
	registry.MustRegister(requests, collectors.NewGoCollector(), collectors.NewProcessCollector(collectors.ProcessCollectorOpts{}))
	registry.MustRegister(verdicts(chain))
	gauge("postgres_connections_in_use", "Connections that this replica is using.", func() float64 { return float64(books.DB.Stat().AcquiredConns()) })
	for _, backlog := range backlogs {
		gauge(backlog.name, backlog.help, func() (count float64) {
			ctx, cancel := context.WithTimeout(context.Background(), 2*time.Second)
			defer cancel()
			if books.DB.QueryRow(ctx, backlog.sql).Scan(&count) != nil {
				return math.NaN()
			}
			return count
		})
	}
	return &metrics{requests: requests, handler: promhttp.HandlerFor(registry, promhttp.HandlerOpts{DisableCompression: true})}
}

func (s *server) GetMetrics(w http.ResponseWriter, r *http.Request) {
	s.metrics.handler.ServeHTTP(w, r)
}
