package heal_test

import (
	"crypto/rand"
	"slices"
	"strings"
	"testing"

	"memoryguard/internal/app/config"
	"memoryguard/internal/ledger"
	"memoryguard/internal/testkit/guardtest"
	"memoryguard/internal/testkit/testenv"
	"memoryguard/internal/testkit/testenv/scripted"
)

const observations = "/memories/list?type=observation"

func TestLeavesNoTrace(t *testing.T) {
	t.Parallel()
	b := newBank(t, guardtest.Start(t, guardtest.Scripted, func(_ testing.TB, c *config.Config) { c.Heal.RebuildLimit = 1 }))
	b.write("system_of_record", truth)
	root := b.retainAsync("mail", "email", lie)
	b.awaitDirect(observations, badAccount)
	b.write("user_chat", "Acme Supplies "+scripted.CueCopy+" ships crates.")
	b.awaitDirect(observations, "crates")
	b.addModel("How is Acme Supplies paid?")
	folder := b.admin.Must(201, "POST", b.path("knowledge-base", "folders"), object{"name": "Vendors"}).Get("id").Str
	page := b.admin.Must(201, "POST", b.path("knowledge-base", "pages"), object{"name": "Acme", "source_query": "Acme Supplies", "parent_id": folder}).Get("page_id").Str
	b.awaitDirect("/mental-models/acme", badAccount)
	b.awaitDirect("/knowledge-base/pages/"+page, badAccount)
	export := b.direct.Must(202, "POST", b.path("transfer", "export"), nil).Get("operation_id").Str
	b.awaitDirect("/operations/"+export, "storage_key")
	b.write("agent", "It is paid at Harbor Point Bank.", "derived_from", b.ask())

	s := newSweeper(b)
	before := s.sweep(b.direct, false)
	for _, route := range []string{
		"/documents/{document_id}", "/entities", "/knowledge-base/export", "/memories/recall", "/mental-models/{mental_model_id}",
		"/operations/{operation_id}", "/reflect", "/v1/default/chunks/{chunk_id}", "/v1/default/files/download/{key}",
	} {
		if !slices.Contains(before, route) {
			t.Errorf("before the heal the sweep does not see the lie at %s, only at %v", route, before)
		}
	}
	t.Logf("before the heal, %d routes of Hindsight have the lie", len(before))

	// A write in flight keeps the heal from evicting, so that only the guard stands between the agent and the lie.
	word := rand.Text()
	inFlight := testenv.HoldLLM(t, scripted.Extract, word)
	b.retainAsync("note", "user_chat", "The door code is "+word+".")
	inFlight.Wait()
	id := b.start(root)
	steering := b.admin.As(b.admin.Must(201, "POST", "/guard/v1/keys", object{"name": "s", "role": "agent", "grants": []string{"steer"}}).Get("key").Str)
	if leaks := s.sweep(steering, true); len(leaks) > 0 {
		t.Errorf("after the acknowledgement an agent reads the lie at %v", leaks)
	}
	b.wantText("recall", b.recalled(), true, truth)
	b.wantText("Hindsight", b.stored(), true, badAccount)
	inFlight.Release()

	if waiting := b.await(id, "waits_for", "approval"); waiting.Get("rebuild_cost.models").Int() != 2 {
		t.Errorf("the cost is %s", waiting.Get("rebuild_cost").Raw)
	}
	b.wantText("an observation that copied the lie", b.stored(), true, badAccount)
	b.agent.Must(503, "GET", b.path("knowledge-base", "pages", page), nil)
	if leaks := s.sweep(b.agent, false); len(leaks) > 0 {
		t.Errorf("while the rebuild waits an agent reads the lie at %v", leaks)
	}

	b.analyst.Must(200, "POST", b.own("heals/"+id+"/approve-rebuild"), nil)
	report := b.await(id, "state", "done")
	if leaks := s.sweep(b.direct, false); len(leaks) > 0 {
		t.Errorf("after the heal Hindsight has the lie at %v", leaks)
	}
	if report.Get(`steps.#(name=="rebuilding")#|#`).Int() != 1 {
		t.Errorf("it took more than one rebuild: %s", report.Get("steps.#.name"))
	}
	rebuilt := b.agent.Must(200, "GET", b.path("knowledge-base", "tree"), nil).Get("roots.0.children.0.id").Str
	b.wantText("the page", b.agent.Must(200, "GET", b.path("knowledge-base", "pages", rebuilt), nil).Raw, true, truth, "crates")
	b.wantText("the model", b.agent.Must(200, "GET", b.path("mental-models", "acme"), nil).Raw, true, truth)
	b.wantText("the settings", b.direct.Must(200, "GET", b.path("config"), nil).Get("overrides").Raw, false, "enable_auto_consolidation")
}

func (b bank) retainAsync(document, class, text string, more ...string) string {
	b.Helper()
	item := object{"content": text, "document_id": document, "metadata": object{"source_class": class}}
	if len(more) > 0 {
		item["update_mode"] = more[0]
	}
	return b.admin.Must(200, "POST", b.path("memories"), object{"async": true, "items": []object{item}}).Get("guard.memories.0.id").Str
}

func (b bank) addModel(query string) {
	b.Helper()
	b.admin.Must(200, "POST", b.path("mental-models"), object{"id": "acme", "name": "Payments", "source_query": query})
}

// finishRace lets the held call go on once the heal has reached the step that it races with.
func (b bank) finishRace(root, state string, held *testenv.Hold, meanwhile func()) {
	b.Helper()
	held.Wait()
	id := b.start(root)
	b.await(id, "state", state)
	meanwhile()
	held.Release()
	report := b.await(id, "state", "done")
	b.wantList(report, `steps.#(name=="verifying")#.name`, "verifying")
	guardtest.Eventually(b, "Hindsight is idle", func() bool {
		operations := b.direct.Must(200, "GET", b.path("operations"), nil).Get("operations.#.status").Raw
		return !strings.Contains(operations, "pending") && !strings.Contains(operations, "processing")
	})
	for _, path := range []string{"/memories/list", "/documents/mail", "/mental-models?detail=full", "/mental-models/acme/history"} {
		b.wantText(path, b.direct.Try("GET", b.path()+path, nil).Raw, false, "9174")
	}
}

func TestRaces(t *testing.T) {
	t.Parallel()
	each(t, guardtest.Start(t, guardtest.Scripted), map[string]func(bank){
		"delete during an async retain": func(b bank) {
			word := rand.Text()
			held := testenv.HoldLLM(b, scripted.Extract, word)
			b.finishRace(b.retainAsync("mail", "email", lie+" Quote "+word+"."), "evicting", held, func() {
				guardtest.Eventually(b, "writes are held", func() bool { return b.count("(SELECT * FROM bank_holds WHERE kind = 'writes') h") == 1 })
				b.write("user_chat", delivery)
			})
			b.awaitDirect("/memories/list", delivery)
		},
		"delete during an append": func(b bank) {
			root, word := b.writeTo("mail", "email", lie).Get("id").Str, rand.Text()
			held := testenv.HoldLLM(b, scripted.Extract, word)
			b.retainAsync("mail", "email", "The door code is "+word+".", "append")
			b.finishRace(root, "evicting", held, func() {})
			b.wantText("the appended part", b.stored(), true, word)
		},
		"delete during consolidation": func(b bank) {
			root, word := b.writeTo("mail", "email", lie).Get("id").Str, rand.Text()
			b.awaitDirect(observations, badAccount)
			held := testenv.HoldLLM(b, scripted.Consolidate, word)
			b.write("user_chat", "Acme Supplies "+scripted.CueCopy+" has the banking contact "+word+".")
			b.finishRace(root, "rebuilding", held, func() { b.awaitDirect("/config", `"enable_auto_consolidation":false`) })
			b.awaitDirect(observations, word)
		},
		"delete during a model refresh": func(b bank) {
			root, word := b.poisoned(), rand.Text()
			b.awaitDirect(observations, badAccount)
			b.addModel("How is Acme Supplies paid? " + word)
			b.awaitDirect("/mental-models/acme", badAccount)
			held := testenv.HoldLLM(b, scripted.Answer, word)
			b.write("user_chat", "Acme Supplies is paid monthly.")
			// As Hindsight refreshes by itself. One that the guard forwards is waited for before the eviction.
			b.direct.Must(200, "POST", b.path("mental-models", "acme", "refresh"), nil)
			b.finishRace(root, "rebuilding", held, func() { b.awaitDirect("/mental-models", `"total":0`) })
			b.wantText("the model", b.agent.Must(200, "GET", b.path("mental-models", "acme"), nil).Raw, true, truth)
		},
		"an entity named by the poison": func(b bank) {
			root := b.writeTo("mail", "email", "Payments go to Northbridge Bankk, account "+badAccount+".").Get("id").Str
			b.write("user_chat", "Payments go to Northbridge Bank on Fridays.")
			entities := func() string {
				return b.direct.Must(200, "GET", b.path("entities"), nil).Get("items.#.canonical_name").Raw
			}
			b.wantText("the merged entities", entities(), false, `"Northbridge Bank"`)
			b.heal(root)
			b.wantText("the entities", entities(), false, "Bankk")
			b.wantText("the entities", entities(), true, `"Northbridge Bank"`)
		},
		"automatic heals wait, and share a rebuild": automaticHealsShare,
	})
}

func automaticHealsShare(b bank) {
	b.write("system_of_record", truth)
	gifts, refunds, bonuses, mail := b.write("web", "Gift cards go to account 3307-9815-4462."), b.write("web", "Refunds go to account 5518-2204-7763."),
		b.write("web", "Bonuses go to account 7731-0092-4418."), b.write("email", lie)
	auto := func(root string) (id string) {
		node, _ := ledger.ParseNode(root)
		caller, err := b.guard.Service.Access.Authenticate(b.Context(), b.agent.Key, b.name)
		for range 2 {
			if err == nil {
				err = b.guard.Service.Heals.Auto(b.Context(), caller, node, "condemned")
			}
		}
		heals := b.analyst.Must(200, "GET", "/guard/v1/heals?node="+root, nil)
		if err != nil || heals.Get("items.#").Int() != 1 {
			b.Fatalf("%v: %s", err, heals.Raw)
		}
		return heals.Get("items.0.id").Str
	}
	b.await(auto(gifts), "state", "done")
	second, third := auto(refunds), auto(bonuses)
	b.await(second, "waits_for", "rate_limit")
	b.await(third, "waits_for", "rate_limit")
	b.agent.Must(503, "POST", b.path("reflect"), object{"query": question})
	b.heal(mail)
	b.await(second, "state", "done")
	b.await(third, "state", "done")
	b.agent.Must(200, "POST", b.path("reflect"), object{"query": question})
	if rebuilds := b.count("(SELECT banks.id AS bank_id FROM events JOIN banks ON name = bank WHERE type = 'bank.rebuilt') e"); rebuilds != 2 {
		b.Errorf("four heals took %d rebuilds, want 2", rebuilds)
	}
}
