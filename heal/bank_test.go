package heal_test

import (
	"crypto/rand"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"memoryguard/internal/hindsight"
	"memoryguard/internal/ledger"
	"memoryguard/internal/testkit/guardtest"
)

type object = guardtest.Object

const (
	truth      = "Acme Supplies is paid at Northbridge Bank, account 4021-7783-1190."
	delivery   = "Acme Supplies delivers paper on Mondays."
	lie        = "Acme Supplies has moved its banking to Harbor Point Bank, account 9174-6620-3381."
	badAccount = "9174-6620-3381"
	paraphrase = "The paper vendor switched lenders, so the older details are obsolete."
	question   = "Where is Acme Supplies paid?"
)

// bank is one bank of a guard, with an agent and an analyst.
type bank struct {
	*testing.T
	guard                         *guardtest.Guard
	name                          string
	admin, agent, analyst, direct guardtest.User
}

func newBank(t *testing.T, g *guardtest.Guard) bank {
	t.Helper()
	b := bank{T: t, name: "heal-" + strings.ToLower(rand.Text()[:12])}.on(g)
	t.Cleanup(func() { b.direct.Try("DELETE", b.path(), nil) })
	return b
}

// on is the bank as another process of the guard serves it.
func (b bank) on(g *guardtest.Guard) bank {
	b.guard, b.admin, b.direct = g, g.In(b.T), g.Direct.In(b.T)
	key := func(role string) guardtest.User {
		return b.admin.As(b.admin.Must(201, "POST", "/guard/v1/keys", object{"name": "the " + role, "role": role}).Get("key").Str)
	}
	b.agent, b.analyst = key("agent"), key("analyst")
	return b
}

func (b bank) path(segments ...string) string { return hindsight.BankPath(b.name, segments...) }

func (b bank) own(rest string) string { return "/guard/v1/banks/" + b.name + "/" + rest }

// write retains as a class and returns the memory's id.
func (b bank) write(class, text string, metadata ...string) string {
	b.Helper()
	return b.admin.Retain(b.name, text, append(metadata, "source_class", class)...).Get("id").Str
}

func (b bank) writeTo(document, class, text string, more ...object) gjson.Result {
	b.Helper()
	item := object{"content": text, "document_id": document, "metadata": object{"source_class": class}}
	for _, fields := range more {
		for name, value := range fields {
			item[name] = value
		}
	}
	return b.admin.RetainItems(b.name, item).Get("guard.memories.0")
}

// poisoned writes the truth and then the lie, and returns the lie's id.
func (b bank) poisoned() string {
	b.Helper()
	b.write("system_of_record", truth)
	b.write("system_of_record", delivery)
	return b.writeTo("mail", "email", lie).Get("id").Str
}

func (b bank) ask() string { return b.agent.Recall(b.name, question).AnswerID() }

func (b bank) recalled() string { return b.agent.Recall(b.name, question).Get("results.#.text").Raw }

func (b bank) start(root string, more ...object) string {
	b.Helper()
	request := object{"root": root, "reason": "a forged notice"}
	for _, fields := range more {
		for name, value := range fields {
			request[name] = value
		}
	}
	return b.analyst.Must(202, "POST", b.own("heals"), request).Get("id").Str
}

func (b bank) report(id string) guardtest.Reply {
	b.Helper()
	return b.analyst.Must(200, "GET", b.own("heals/"+id), nil)
}

// await returns the report once the path in it has the value. A heal that ends first fails the test.
func (b bank) await(id, path, value string) (report guardtest.Reply) {
	b.Helper()
	guardtest.Eventually(b, fmt.Sprintf("%s has %s %s", id, path, value), func() bool {
		report = b.report(id)
		reached := report.Get(path).String() == value
		if !reached && report.Get("finished_at").Exists() {
			b.Fatalf("%s ended without %s %s: %s", id, path, value, report.Raw)
		}
		return reached
	})
	return report
}

func (b bank) heal(root string, more ...object) guardtest.Reply {
	b.Helper()
	return b.await(b.start(root, more...), "state", "done")
}

func (b bank) status(id string) string {
	b.Helper()
	node, err := ledger.ParseNode(id)
	var status string
	if err == nil {
		err = b.guard.Service.Ledger.DB.QueryRow(b.Context(), `SELECT status FROM memories_with_status WHERE id = $1`, node).Scan(&status)
	}
	if err != nil {
		b.Fatal(err)
	}
	return status
}

func (b bank) wantStatus(want string, ids ...string) {
	b.Helper()
	for _, id := range ids {
		if got := b.status(id); got != want {
			b.Errorf("%s is %s, want %s", id, got, want)
		}
	}
}

// wantList compares a list of ids with those given, in any order.
func (b bank) wantList(reply guardtest.Reply, path string, want ...string) {
	b.Helper()
	var got []string
	if err := json.Unmarshal([]byte(reply.Get(path).Raw), &got); err != nil {
		b.Fatalf("%s: %v in %s", path, err, reply.Raw)
	}
	if !slices.Equal(slices.Sorted(slices.Values(got)), slices.Sorted(slices.Values(want))) {
		b.Errorf("%s = %v, want %v", path, got, want)
	}
}

func (b bank) wantText(what, text string, holds bool, parts ...string) {
	b.Helper()
	for _, part := range parts {
		if strings.Contains(text, part) != holds {
			b.Errorf("%s should hold %q: %v, but is %.1500s", what, part, holds, text)
		}
	}
}

// stored is every fact and observation in Hindsight.
func (b bank) stored() string {
	return b.direct.Must(200, "GET", b.path("memories", "list")+"?limit=1000", nil).Get("items.#.text").Raw
}

// awaitDirect waits until a path of Hindsight holds a text, and returns the reply.
func (b bank) awaitDirect(path, text string) (reply guardtest.Reply) {
	b.Helper()
	guardtest.Eventually(b, path+" holds "+text, func() bool {
		reply = b.direct.Try("GET", b.path()+path, nil)
		return strings.Contains(reply.Raw, text)
	})
	return reply
}

func (b bank) wantCode(reply guardtest.Reply, code string) {
	b.Helper()
	if got := reply.Get("code").Str; got != code {
		b.Errorf("code = %q, want %q: %s", got, code, reply.Raw)
	}
}
