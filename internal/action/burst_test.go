package action_test

import (
	"context"
	"testing"
	"time"

	"memoryguard/internal/testkit/guardtest"
)

func TestABlockedPaymentDoesNotWaitForItsIncidentsRow(t *testing.T) {
	t.Parallel()
	g := guardtest.Start(t)
	f, db := g.NewFraud(), g.Service.Ledger.DB
	incident := func() guardtest.Reply { return g.Must(200, "GET", "/guard/v1/incidents?bank="+f.Bank, nil) }
	pay := func(patience time.Duration) error {
		ctx, cancel := context.WithTimeout(t.Context(), patience)
		defer cancel()
		payee := guardtest.Object{"vendor": "tilden", "account": guardtest.FraudAccount, "amount": "120.00", "currency": "USD"}
		action := guardtest.Object{"kind": "payment", "answer_id": f.Answer, "fields": guardtest.Object{"payees": []any{payee}}}
		return g.Call(ctx, "POST", f.Path("actions"), action, nil)
	}
	hold := func(change string) (release func()) {
		_, err := db.Exec(t.Context(), `UPDATE incidents SET last_hit_at = now() + interval '1 hour', `+change)
		tx, failure := db.Begin(t.Context())
		if err != nil || failure != nil {
			t.Fatal(err, failure)
		}
		if _, err := tx.Exec(t.Context(), `SELECT FROM incidents FOR NO KEY UPDATE`); err != nil {
			t.Fatal(err)
		}
		return func() { _ = tx.Rollback(context.Background()) }
	}
	before := incident().Get("items.0.hits").Int()
	release := hold(`state = 'open'`)
	err := pay(time.Minute)
	release()
	if got := incident().Get("items.0.hits").Int(); err != nil || got != before+1 {
		t.Fatalf("%d hits after %d: %v", got, before, err)
	}

	// One that reopens the incident has to wait.
	release = hold(`state = 'dismissed'`)
	paid := make(chan error, 1)
	go func() { paid <- pay(2 * time.Minute) }()
	guardtest.Eventually(t, "the payment waits", func() (waits bool) {
		const query = `SELECT EXISTS (SELECT FROM pg_stat_activity WHERE datname = current_database() AND wait_event_type = 'Lock')`
		return db.QueryRow(t.Context(), query).Scan(&waits) == nil && waits
	})
	release()
	err = <-paid
	if got := incident().Get("items.0"); err != nil || got.Get("hits").Int() != before+2 || got.Get("state").Str != "open" {
		t.Errorf("got %s: %v", got.Raw, err)
	}
}
