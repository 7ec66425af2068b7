package console_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/chromedp"
	"github.com/xuri/excelize/v2"

	"memoryguard/internal/app/config"
	"memoryguard/internal/client"
	"memoryguard/internal/testkit/guardtest"
)

// savedByLibreOffice has two suppliers, of which Café Birch is blocked, and an invoice of each.
const savedByLibreOffice = "../action/importer/testdata/books.xlsx"

func (b browser) choose(selector, value string) {
	b.t.Helper()
	b.reach(selector)
	evaluate[string](b, fmt.Sprintf(`document.activeElement.value = %q`, value))
}

func (b browser) tick(selector string) {
	b.t.Helper()
	b.reach(selector)
	b.do(chromedp.KeyEvent(" "))
}

func (b browser) offers(selector string, want bool) {
	b.t.Helper()
	if evaluate[bool](b, fmt.Sprintf(`!!document.querySelector(%q)`, selector)) != want {
		b.t.Fatalf("%s on the page is not %v:\n%s", selector, want, b.text())
	}
}

// preview uploads a file from a set's page.
func (b browser) preview(set, file string, prepare func()) {
	b.t.Helper()
	path, err := filepath.Abs(file)
	if err != nil {
		b.t.Fatal(err)
	}
	b.open("/console/records/" + set)
	evaluate[bool](b, `document.querySelectorAll("details").forEach(d => d.open = true), true`)
	b.do(chromedp.SetUploadFiles(chromedp.CSS("[name=file]"), []string{path}))
	prepare()
	b.press("#next")
}

func written(t *testing.T, content string) string {
	path := filepath.Join(t.TempDir(), "export.csv")
	if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

func TestFromAnImportToTheAuditorsFile(t *testing.T) {
	t.Parallel()
	g := guardtest.Start(t)
	b, bank, agent := openBrowser(t, g), g.NewBank(), g.NewKey("agent")
	clerk := g.NewKey("admin", object{"name": "Cy Example"})
	controller := g.NewKey("analyst", object{"name": "Dana Example", "grants": []string{"approve"}})
	b.open("/")
	b.signIn(clerk.Key)

	b.preview("vendors", savedByLibreOffice, func() { b.fill("[name=sheet]", "suppliers") })
	b.press("#next")
	b.shows("The file is imported: 2 new.", "inactive", "00441002")
	b.preview("vendors", written(t, "Vendor,Bank Account No,Phone,Treasury Freeze\n"+
		"Hazel Paper,66120045,+44 20 7946 0018,no\nIvy Glass,66120046,,yes\n"), func() { b.choose("[name=decimal]", ",") })
	b.shows("cannot be imported yet", "Treasury Freeze", "under “Columns to read”")
	b.photograph("books-refused")
	if strings.Contains(b.text(), "--") || evaluate[string](b, `document.querySelector("[name=decimal]").value`) != "," {
		t.Errorf("the refusal names a flag, or has lost an option: %s", b.text())
	}
	b.fill("[name=map]", "active=!Treasury Freeze")
	b.press("#again")
	b.press("#next")
	b.open("/console/records/invoices")
	b.press("#seal")
	b.preview("invoices", savedByLibreOffice, func() {})
	b.press("#next")
	b.shows("2 waiting for a second person", "You requested this")
	b.offers("#next", false)
	b.preview("vendors", written(t, "Vendor,Bank Account No\nHazel Paper,77120045\n"), func() {})
	b.press("#next")
	b.press("#sign-out")

	b.shows("You are signed out.")
	b.signIn(controller.Key)
	b.open("/console/approvals")
	b.offers("#accounts + #imports", true)
	b.press("#imports td a")
	b.shows("GBP 1,200.50", "no call-back")
	b.press("#next")

	id := agent.Must(200, "POST", client.Guard("banks", bank, "actions"), object{"kind": "payment", "fields": object{"payees": []object{
		{"vendor": "Tarn Ltd", "account": "00441002", "routing": "040075", "amount": "1000", "currency": "GBP", "invoice": "T-1"},
		{"vendor": "Hazel Paper", "account": "77120045", "amount": "10200", "currency": "GBP"},
	}}}).Get("id").Str
	b.open("/console/approvals")
	b.photograph("books-approvals")
	b.press("#actions td a")
	b.shows("Payment of GBP 11,200.00 in 2 lines", "Stopped for: line 2", "Ring +442079460018", "66120045",
		"on record for GBP 1,200.50, with a balance of GBP 1,000.00", "Tarn Ltd is an active vendor")
	b.photograph("books-batch")
	b.fill("[name=note]", "=Their controller confirmed it in person")
	evaluate[bool](b, `document.querySelector("#next").form.noValidate = true`)
	b.press("#next")
	b.shows("Confirm that you approve it without the call-back", "confirmed it in person")
	b.tick("[name=skipped]")
	b.press("#next")
	b.shows("Approved.")

	b.open(pageOf("records", "vendors", "tarn-ltd"))
	b.press("#reservations a.id")
	b.fill("[name=reason]", "Paid by cheque")
	b.press("#cancel")
	b.shows("Cancelled becausePaid by cheque")

	b.open("/console/actions")
	b.fill("[name=party]", "hazel paper")
	b.choose("[name=since]", time.Now().UTC().AddDate(0, 0, -1).Format(time.DateOnly))
	b.press("form[role=search] button")
	b.photograph("books-decisions")
	download := signIn(t, controller).get(evaluate[string](b, `document.querySelector("#xlsx").getAttribute("href")`))
	book, err := excelize.OpenReader(strings.NewReader(download.text))
	if err != nil {
		t.Fatal(err)
	}
	rows, err := book.GetRows("Decisions")
	if err != nil || len(rows) != 2 {
		t.Fatalf("the auditor's file has %q, %v", rows, err)
	}
	row := "|" + strings.Join(rows[1], "|") + "|"
	for _, want := range []string{
		id, "Hazel Paper", "77120045", "10200|GBP|hold|cancelled|change_pending", "Dana Example",
		"=Their controller confirmed it in person", "Paid by cheque",
	} {
		if !strings.Contains(row, "|"+want+"|") {
			t.Errorf("the auditor's row lacks %q: %s", want, row)
		}
	}
}

func TestTheControllersForms(t *testing.T) {
	t.Parallel()
	g := guardtest.Start(t, func(_ testing.TB, c *config.Config) { c.Gate.ApprovalTTL = time.Millisecond })
	bank, approving := g.NewBank(), object{"grants": []string{"approve"}}
	clerk, reader, controller := signIn(t, g.User), signIn(t, g.NewKey("analyst")), signIn(t, g.NewKey("analyst", approving))
	load := func(content string) guardtest.Reply {
		return g.Must(200, "POST", client.Guard("record-sets", "vendors", "imports"), []byte("id,name,iban,phone\n"+content))
	}
	many := func(account int) (rows string) {
		for n := range 12 {
			rows += fmt.Sprintf("v%d,Vendor %[1]d,%d,+44 20 7946 0018\n", n, account+n)
		}
		return rows
	}
	load(many(11110000))
	change := pageOf("record-changes", load(many(22220000)).Get("changes.0.change_id").Str)
	pay := func(as guardtest.User) string {
		return pageOf("banks", bank, "actions", as.Must(200, "POST", client.Guard("banks", bank, "actions"), object{
			"kind": "payment", "fields": object{"payees": []object{{"vendor": "v0", "account": "22220000", "amount": "5", "currency": "EUR"}}},
		}).Get("id").Str)
	}
	held := pay(g.NewKey("agent"))

	for _, path := range []string{change, held} {
		controller.get(path).has(t, path+"/approve", "Ring <strong>+442079460018")
		clerk.get(path).has(t, "!"+path+"/approve", "another person must approve")
		reader.get(path).has(t, `!action="`+path, "approve grant")
	}
	reader.get("/console/audit").has(t, "/audit/verify")
	signIn(t, g.NewKey("admin", object{"banks": []string{bank}})).get("/console/audit").has(t, "!/audit/verify")
	reader.get("/console/records/vendors").has(t, "!/imports", `!id="seal"`)
	controller.post(change+"/approve", "from", change, "needs", "called skipped", "note", "Fine").has(t, "Choose the number")

	controller.get("/console/approvals").has(t, "show=accounts", held, "!>Vendor 0<")
	controller.get("/console/approvals?show=accounts").has(t, ">Vendor 0<", "!"+held)
	controller.get("/console/approvals?party=vendor+3").has(t, ">Vendor 3<", "!>Vendor 4<", "!"+held)

	controller.post(held+"/approve", "from", held)
	guardtest.Eventually(t, "the approval expires", func() bool { return first(g, "actions", "state") == "expired" })
	controller.get("/console/approvals").has(t, "Expired approvals", held)
	controller.get(held).has(t, held+"/cancel", `name="needs" value="reason"`)
	controller.post(held+"/cancel", "from", held, "needs", "reason").has(t, "Say why you cancel it")
	controller.follow(controller.post(held+"/cancel", "from", held, "needs", "reason", "reason", "Never paid")).has(t, "Cancelled.")

	const imports, cut = "/console/record-sets/vendors/imports", "aWQsbmFtZQp2MCxWZW5kb3IgMAo" // one vendor, in base64
	form := []string{"from", "/console/records/vendors", "content", cut, "replace", "true"}
	clerk.post(imports, form...).has(t, "delete 11 records", `name="force"`, "!--force")
	clerk.post(imports, append(form, "apply", "true")...).has(t, "confirm the deletion", "!--force")
	clerk.follow(clerk.post(imports, append(form, "apply", "true", "force", "true")...)).has(t, "11 deleted")
}
