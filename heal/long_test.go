package heal_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"memoryguard/internal/ledger"
	"memoryguard/internal/testkit/guardtest"
)

func TestALongDocumentHasFewEdgesAndItsWholeLineage(t *testing.T) {
	t.Parallel()
	b := newBank(t, guardtest.Start(t))
	var parts, answers []string
	talk := func(turns, recalls int) {
		var items []object
		for range turns {
			text := fmt.Sprintf("Acme Supplies sent box %d.", len(parts)+len(items))
			if len(parts)+len(items) == 5 {
				text = lie
			}
			items = append(items, object{"document_id": "chat", "update_mode": "append", "content": text, "metadata": object{"source_class": "email"}})
		}
		for _, id := range b.agent.RetainItems(b.name, items...).Get("guard.memories.#.id").Array() {
			parts = append(parts, id.Str)
		}
		for range recalls {
			answers = append(answers, b.ask())
		}
	}
	stored := func(answer string) (edges int, served []ledger.Node) {
		books := b.guard.Service.Ledger
		node, _ := ledger.ParseNode(answer)
		err := books.DB.QueryRow(t.Context(), `SELECT count(*) FROM edges WHERE dst = $1`, node).Scan(&edges)
		opened, failure := books.OpenAnswers(t.Context(), 1, []ledger.Node{node})
		if err != nil || failure != nil {
			t.Fatal(err, failure)
		}
		return edges, opened[0].Served
	}
	reaches := func(part string, want []string) {
		t.Helper()
		radius := b.analyst.Must(200, "GET", b.own("lineage/"+part+"/blast-radius"), nil)
		b.wantList(radius, `nodes.#(depth==1)#|#(kind=="answer")#.id`, want...)
		b.wantText("the radius", radius.Raw, false, "bun")
	}
	talk(35, 2)
	talk(33, 2)
	talk(2, 1)
	if edges, served := stored(answers[4]); edges != 3 || fmt.Sprint(served) != fmt.Sprint(parts) {
		t.Errorf("the last answer has %d edges, and served %v", edges, served)
	}
	reaches(parts[5], answers)
	reaches(parts[40], answers[2:])
	reaches(parts[69], answers[4:])

	report := b.heal(parts[5])
	b.wantText("the heal", report.Raw+b.analyst.Must(200, "GET", b.own("heals/"+report.Get("id").Str+"/nodes"), nil).Raw, false, "bun_")
	if got := report.Get("[counts.answers,counts.vaulted]").Raw; got != "[5,1]" || !strings.Contains(report.Get("replay.0.before.memory_ids").Raw, parts[5]) {
		t.Errorf("the heal: %s", report.Raw)
	}
	// The old bundles stand for the lie too, so no later answer may use them.
	talk(1, 2)
	reaches(parts[5], answers[:5])
	reaches(parts[6], answers)
	if edges, served := stored(answers[6]); edges != 1 || fmt.Sprint(served) != fmt.Sprint(slices.Delete(slices.Clone(parts), 5, 6)) {
		t.Errorf("after the heal an answer has %d edges, and served %v", edges, served)
	}
}
