package console_test

import (
	"html"
	"regexp"
	"strings"
	"testing"

	"github.com/jackc/pgx/v5"

	"memoryguard/internal/app/config"
	"memoryguard/internal/ledger"
	"memoryguard/internal/testkit/guardtest"
)

func TestARadiusOfTenThousandNodesStaysReadable(t *testing.T) {
	t.Parallel()
	g := guardtest.Start(t, func(_ testing.TB, settings *config.Config) { settings.FalkorDB.URL = "none" })
	bank := g.NewBank()
	id := g.Retain(bank, "The canteen opens at noon.", "source_class", "email").Get("id").Str
	root, err := ledger.ParseNode(id)
	if err != nil {
		t.Fatal(err)
	}
	// 100 chains of answer, memory, answer and so on, each 100 deep, written straight to the ledger for speed.
	var sources, targets []int64
	for i := range int64(10000) {
		kind, parent := []ledger.Kind{ledger.AnswerNode, ledger.MemoryNode}[i%2], int64(root)
		if i%100 > 0 {
			parent = targets[i-1]
		}
		sources, targets = append(sources, parent), append(targets, int64(ledger.NewNode(kind, 1000+i)))
	}
	batch := &pgx.Batch{}
	batch.Queue(`INSERT INTO edges SELECT src, dst, dst % 7 = 0 FROM unnest($1::bigint[], $2::bigint[]) e (src, dst)`, sources, targets)
	batch.Queue(`INSERT INTO quarantine SELECT dst, 1, (ARRAY['vaulted', 'released', 'review'])[1 + dst % 3] FROM edges WHERE dst % 16 = $1 AND dst > $2`,
		int64(ledger.MemoryNode), int64(root))
	batch.Queue(`ANALYZE edges, quarantine`)
	if err := ledger.Send(t.Context(), g.Service.Ledger.DB, batch); err != nil {
		t.Fatal(err)
	}

	v, path := signIn(t, g.User), pageOf("banks", bank, "lineage", id, "blast-radius")
	page := v.get(path).text
	if boxes := strings.Count(page, `<g class="box`); boxes < 6 || boxes > 20 || len(page) > 60_000 {
		t.Errorf("%d boxes in %d bytes", boxes, len(page))
	}
	for _, want := range []string{"10,001 nodes", "100 answers", "4,800 answers", "4 to 100 steps on", "memory · vaulted", "memory · released", "memory · to review", "arrow inferred"} {
		if !strings.Contains(page, want) {
			t.Errorf("the page lacks %q", want)
		}
	}
	group := regexp.MustCompile(`href="([^"]+group=1-answer[^"#]*)`).FindStringSubmatch(page)
	if group == nil {
		t.Fatal("a group has no link")
	}
	if listed := v.get(html.UnescapeString(group[1])).text; !strings.Contains(listed, "100 nodes in the selected group") || !strings.Contains(listed, `rel="next"`) {
		t.Error("a group does not list its nodes by the page")
	}
	if photographing() {
		b := openBrowser(t, g)
		b.open(path)
		b.signIn(g.Key)
		b.photograph("radius-large")
	}
}
