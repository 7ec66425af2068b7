package ledger_test

import (
	"bytes"
	"context"
	"strings"
	"testing"

	"github.com/jackc/pgx/v5"

	"memoryguard/internal/identity"
	"memoryguard/internal/ledger"
	"memoryguard/internal/testkit/testenv"
)

var masterKey = strings.Repeat("k", ledger.MinMasterKeyLength)

func open(t *testing.T, url string) *ledger.Ledger {
	t.Helper()
	books, err := ledger.Open(t.Context(), url, masterKey, 4)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(books.Close)
	return books
}

func TestOnlyItsMasterKeyAndANewEnoughBinaryOpenALedger(t *testing.T) {
	t.Parallel()
	url := testenv.PostgresURL(t)
	first, second := open(t, url), open(t, url)
	sealed := first.Seal("the plain text")
	var text string
	if err := second.Unseal(sealed, &text); err != nil || text != "the plain text" || bytes.Contains(sealed, []byte("plain")) {
		t.Errorf("a replica read %q, %v", text, err)
	}
	if sealed[len(sealed)-1]++; second.Unseal(sealed, &text) == nil {
		t.Error("altered text was accepted")
	}
	if first.Digest("a") != second.Digest("a") || first.Digest("a") == open(t, testenv.PostgresURL(t)).Digest("a") {
		t.Error("digests should agree within a ledger and differ between ledgers")
	}
	if _, err := ledger.Open(t.Context(), url, masterKey+"x", 4); err == nil || !strings.Contains(err.Error(), "not the master key") {
		t.Errorf("another master key: %v", err)
	}
	if _, err := first.DB.Exec(t.Context(), `INSERT INTO goose_db_version (version_id, is_applied) VALUES (9999, true)`); err != nil {
		t.Fatal(err)
	}
	if _, err := ledger.Open(t.Context(), url, masterKey, 4); err == nil || !strings.Contains(err.Error(), "run a newer memoryguard") {
		t.Errorf("a newer schema: %v", err)
	}
}

func TestARequestDecidesAgainAfterAContainment(t *testing.T) {
	t.Parallel()
	books, ctx := open(t, testenv.PostgresURL(t)), t.Context()
	bank, err := books.EnsureBank(ctx, ledger.Bank{Name: "payments"})
	if err != nil {
		t.Fatal(err)
	}
	attempts := 0
	err = ledger.Retry(ctx, func() error {
		var state ledger.BankState
		batch := &pgx.Batch{}
		ledger.QueueBankState(batch, ledger.Caller{Bank: bank}, &state)
		if err := ledger.Send(ctx, books.DB, batch); err != nil {
			return err
		}
		if attempts++; attempts == 1 {
			if err := books.Transact(ctx, func(tx pgx.Tx) error { return ledger.LockBank(ctx, tx, bank.ID) }); err != nil {
				return err
			}
		}
		batch = &pgx.Batch{}
		ledger.QueueEdges(batch, ledger.NewNode(ledger.AnswerNode, int64(attempts)), []ledger.Node{ledger.NewNode(ledger.MemoryNode, 9)}, nil)
		ledger.QueueSharedLock(batch, bank.ID, state)
		return ledger.Send(ctx, books.DB, batch)
	})
	answers, _ := ledger.Column[ledger.Node](ctx, books.DB, `SELECT dst FROM edges`)
	if err != nil || len(answers) != 1 || answers[0].String() != "ans_2" {
		t.Errorf("only the second attempt should have committed: %v, %v", answers, err)
	}
}

func TestALeaseHasOneHolderAtATime(t *testing.T) {
	t.Parallel()
	books := open(t, testenv.PostgresURL(t))
	runs := func(name string, work func()) bool {
		ran, err := books.WithLease(t.Context(), name, func(context.Context) error { work(); return nil })
		if err != nil {
			t.Fatal(err)
		}
		return ran
	}
	var same, other bool
	first := runs("a", func() { same, other = runs("a", func() {}), runs("b", func() {}) })
	if again := runs("a", func() {}); !first || same || !other || !again {
		t.Errorf("first %v, the same meanwhile %v, another meanwhile %v, afterwards %v", first, same, other, again)
	}
}

func TestBankPatternsMatchAlikeInGoAndSQL(t *testing.T) {
	t.Parallel()
	books := open(t, testenv.PostgresURL(t))
	for _, c := range []struct {
		pattern, bank string
		want          bool
	}{
		{"pay", "pay", true}, {"pay", "payroll", false}, {"pay", "Pay", false}, {"pay*", "pay", true}, {"*-eu", "pay-eu", true},
		{"a*a", "a", false}, {"a*b*c", "a-b-c", true}, {"a*b*c", "a-c-b", false},
		{"a_b", "axb", false}, {"a%", "ab", false}, {"a?[", "a?[", true}, {`a\`, `a\`, true},
	} {
		key := identity.Key{Banks: []string{c.pattern}}
		inSQL, err := ledger.Column[bool](t.Context(), books.DB, `SELECT $1::text LIKE ANY($2)`, c.bank, key.BankPatterns())
		if err != nil || inSQL[0] != c.want || key.Reaches(c.bank) != c.want {
			t.Errorf("%q on %q: Go says %v, SQL %v (%v), want %v", c.pattern, c.bank, key.Reaches(c.bank), inSQL, err, c.want)
		}
	}
}

func TestANodeHasOneSpelling(t *testing.T) {
	t.Parallel()
	if node, err := ledger.ParseNode("mem_42", ledger.MemoryNode); err != nil || node != ledger.NewNode(ledger.MemoryNode, 42) {
		t.Errorf("got %v, %v", node, err)
	}
	for _, text := range []string{"", "_1", "mem_", "mem_0", "mem_-1", "mem_042", "mem_+42", "MEM_42", "ans_42", "mem_999999999999999999"} {
		if node, err := ledger.ParseNode(text, ledger.MemoryNode); err == nil {
			t.Errorf("%q was read as %v", text, node)
		}
	}
}
