package heal_test

import (
	"sync"

	"memoryguard/internal/testkit/guardtest"
)

// planGoesStale queues a write and two starts at the bank's lock, so that the write commits after both have planned.
func planGoesStale(b bank) {
	const sender = "billing@orchid.example"
	first := b.admin.Retain(b.name, "Pay account 7731-0092-4418.", "source_class", "email", "source_id", sender)
	db := b.guard.Service.Ledger.DB
	tx, err := db.Begin(b.Context())
	if err != nil {
		b.Fatal(err)
	}
	defer tx.Rollback(b.Context())
	if _, err := tx.Exec(b.Context(), `SELECT pg_advisory_xact_lock(id) FROM banks WHERE name = $1`, b.name); err != nil {
		b.Fatal(err)
	}
	var calls sync.WaitGroup
	var second string
	var heals [2]string
	for queued, call := range []func(){
		func() { second = b.write("email", "Or pay account 2846-5107-9032.", "source_id", sender) },
		func() { heals[0] = b.start(first.Get("source_node_id").Str) },
		func() { heals[1] = b.start(first.Get("source_node_id").Str) },
	} {
		calls.Go(call)
		guardtest.Eventually(b, "the call waits for the lock", func() bool {
			return b.count(`(SELECT objid::bigint AS bank_id FROM pg_locks WHERE locktype = 'advisory' AND NOT granted
				AND database = (SELECT oid FROM pg_database WHERE datname = current_database())) l`) > queued
		})
	}
	if err := tx.Rollback(b.Context()); err != nil {
		b.Fatal(err)
	}
	calls.Wait()
	if heals[0] != heals[1] {
		b.Errorf("one heal was started twice: %q", heals)
	}
	b.wantList(b.await(heals[0], "state", "done"), "vaulted", first.Get("id").Str, second)
	// Only a root leaves tombstones.
	b.wantStatus("vaulted", b.write("web", "Refunds go to account 2846-5107-9032."))
}
