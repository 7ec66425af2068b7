package sor_test

import (
	"fmt"
	"net/url"
	"strings"
	"testing"
	"time"

	"memoryguard/internal/testkit/guardtest"
)

func (o office) load(set, query, content string) guardtest.Reply {
	o.Helper()
	return o.clerk.Must(200, "POST", "/guard/v1/record-sets/"+set+"/imports?"+query, []byte(content))
}

// reads wants a part of what a path gives.
func (o office) reads(path, part, want string) {
	o.Helper()
	if got := o.controller.Must(200, "GET", "/guard/v1/"+path, nil).Get(part).Raw; got != want {
		o.Errorf("%s, %s: got %s, want %s", path, part, got, want)
	}
}

func bill(vendor, account, routing, amount, invoice string) object {
	return object{"payees": []object{
		{"vendor": vendor, "account": account, "routing": routing, "amount": amount, "currency": "EUR", "invoice": invoice},
	}}
}

func TestTheBooks(t *testing.T) {
	o := open(t, time.Hour)
	for name, test := range map[string]func(office){
		"what they forbid is not paid": forbiddenIsNotPaid, "what a file leaves unsaid stays": unsaidStays,
		"a fraud comes back": fraudComesBack, "one account for two": oneAccountForTwo,
		"an approval is voided": approvalIsVoided, "search": search, "a paid invoice reopens": paidInvoiceReopens,
	} {
		o.run(name, test)
	}
}

func forbiddenIsNotPaid(o office) {
	o.load("vendors", "", "ID,Supplier Name,Block Supplier,Hold Type,Disabled,Bank Account No\n"+
		"egret,Egret Paper,1,Payments,0,50100011\ngannet,Gannet Marine,0,,0,66120045\n")
	o.pays("block", "Egret Paper", "50100011")
	o.load("invoices", "", "Supplier,Supplier Invoice No,Grand Total,Amount Paid,Currency,Status,Hold Invoice\n"+
		"Gannet Marine,G-1,500,0,EUR,Unpaid,1\nGannet Marine,G-2,500,500,EUR,Unpaid,0\n"+
		"Gannet Marine,G-3,500,0,EUR,Void,0\nGannet Marine,G-4,500,0,EUR,Unpaid,0\n")
	for invoice, want := range map[string]string{"G-1": "block", "G-2": "block", "G-3": "block", "G-4": "allow"} {
		o.expect(want, "payment", bill("gannet", "66120045", "", "500", invoice))
	}
	o.reads("records/vendors/egret", "standing", `"inactive"`)
	o.reads("records/invoices?q=gannet+marine", "items.#.standing", `["inactive","paid","inactive","active"]`)
}

func unsaidStays(o office) {
	o.load("vendors", "", "Vendor,Bank Account No,Sort Code\nHarlow Timber,31926810,40-12-76\n")
	for _, file := range []string{"Vendor,Bank Account No\nHarlow Timber,31926810\n", "Vendor,Account #\nHarlow Timber,\n"} {
		if counts := o.load("vendors", "", file).Get("counts"); counts.Get("unchanged").Int() != 1 {
			o.Errorf("%q: %s", file, counts.Raw)
		}
	}
	o.expect("allow", "payment", bill("Harlow Timber", "31926810", "401276", "1", ""))
	o.expect("block", "payment", bill("Harlow Timber", "31926810", "401277", "1", ""))
}

// warns wants the import to say something, and its first change to have those warnings alone.
func (o office) warns(report guardtest.Reply, said, codes string) {
	o.Helper()
	if warnings := report.Get("warnings").Raw; !strings.Contains(warnings, said) {
		o.Errorf("the import does not say %q: %s", said, warnings)
	}
	o.reads("record-changes/"+report.Get("changes.0.change_id").Str, "warnings.#.code", codes)
}

func fraudComesBack(o office) {
	o.put("active", "vendors/ibis", vendor("Ibis", "11110011"))
	const file = "id,name,bank account\nibis,Ibis,99990011\n"
	first := o.load("vendors", "", file)
	o.warns(first, "[]", "[]")
	o.controller.Must(200, "POST", "/guard/v1/record-changes/"+first.Get("changes.0.change_id").Str+"/reject",
		object{"note": "They have not moved."})
	o.warns(o.load("vendors", "", file), "They have not moved.", `["rejected_before"]`)
	o.reads("record-changes?party=Ibis", "items.#.state", `["pending","rejected"]`)
	o.warns(o.load("vendors", "", strings.Replace(file, "9999", "2222", 1)), "[]", "[]")
}

func oneAccountForTwo(o office) {
	o.put("active", "vendors/jay", vendor("Jay", "11110012"))
	o.put("active", "vendors/kite", vendor("Kite", "11110013"))
	o.warns(o.load("vendors", "", "id,name,bank account\njay,Jay,99990012\nkite,Kite,9999-0012\n"),
		"the same file gives 99990012 to Kite too", `["shared_account"]`)
}

func approvalIsVoided(o office) {
	o.put("active", "vendors/lark", vendor("Lark", "11110014"))
	change := o.put("pending", "vendors/lark", vendor("Lark", "22220014"))
	o.approve(change)
	preview := func(account string) string {
		return o.load("vendors", "dry_run=true", "id,name,bank account\nlark,Lark,"+account).Get("warnings").Raw
	}
	if old, same := preview("11110014"), preview("22220014"); !strings.Contains(old, "voids change "+change) || same != "[]" {
		o.Errorf("with the old account: %s; with the new: %s", old, same)
	}
}

func paidInvoiceReopens(o office) {
	o.put("active", "vendors/merlin", vendor("Merlin", "11110015"))
	const header = "Vendor,Invoice,Amount,Amount Due,Currency\nmerlin,M-1,"
	o.load("invoices", "", header+"80,80,EUR")
	o.warns(o.load("invoices", "", header+"90,90,EUR"), "[]", "[]")
	o.load("invoices", "", header+"80,0,EUR")
	o.warns(o.load("invoices", "", header+"80,80,EUR"), "[]", `["reopened"]`)
}

func search(o office) {
	o.put("active", "vendors/nene", object{"name": "Nene Looms", "accounts": []object{
		{"number": "7001 2345", "routing": "20-41-55"}, {"number": "GB82WEST12345698765432"},
	}})
	o.put("active", "invoices/n1", object{"vendor": "nene", "amount": "1", "currency": "EUR"})
	for _, text := range []string{"70012345", "7001-2345", "204155 70012345", "gb82 west 1234 5698 7654 32", "NENE LOOMS"} {
		o.reads("records/vendors?q="+url.QueryEscape(text), "items.#.id", `["nene"]`)
	}
	o.reads("records/vendors?q=70012346", "items", `[]`)
	o.reads("records/invoices?q=nene+looms", "items.#.[id,owner]", `[["n1","Nene Looms"]]`)
}

func TestAnImportOfInvoicesIsApprovedAsAWhole(t *testing.T) {
	o := open(t, time.Hour)
	o.put("active", "vendors/acme", vendor("Acme", "11110001"))
	o.put("active", "vendors/birch", vendor("Birch", "11110002"))
	bankChange := o.put("pending", "vendors/birch", vendor("Birch", "22220002"))
	o.clerk.Must(200, "POST", "/guard/v1/record-sets/invoices/seal", nil)
	file := "Vendor,Invoice,Amount,Currency\n"
	for n := range 70 {
		file += fmt.Sprintf("acme,A-%d,100.50,EUR\n", n+1)
	}
	report := o.load("invoices", "name=march.csv", file)
	path := "/guard/v1/record-imports/" + report.Get("import_id").Str
	o.reads("record-imports", "items.#.[file,pending,totals.EUR]", `[["march.csv",70,"7035.0"]]`)
	o.reads("record-changes?state=pending&group=accounts", "items.#.id", `["`+bankChange+`"]`)
	o.expect("hold", "payment", bill("acme", "11110001", "", "100.50", "A-70"))

	o.clerk.Must(403, "POST", path+"/approve", nil)
	o.controller.Must(200, "POST", "/guard/v1/record-changes/"+report.Get("changes.0.change_id").Str+"/reject", nil)
	o.controller.Must(200, "POST", path+"/approve", object{"note": "Agrees with the ledger."})
	o.controller.Must(409, "POST", path+"/approve", nil)
	o.expect("allow", "payment", bill("acme", "11110001", "", "100.50", "A-70"))
	o.expect("hold", "payment", bill("acme", "11110001", "", "100.50", "A-1"))
	o.reads("record-changes?party=invoices/acme-a-70", "items.#.[state,note]", `[["active","Agrees with the ledger."]]`)

	again := o.load("invoices", "", file)
	o.controller.Must(200, "POST", "/guard/v1/record-imports/"+again.Get("import_id").Str+"/reject", nil)
	o.expect("hold", "payment", bill("acme", "11110001", "", "100.50", "A-1"))
	o.reads("record-imports", "items", `[]`)

	if accounts := o.load("vendors", "", "id,name,bank account\nacme,Acme,33330001\n"); accounts.Get("import_id").Exists() {
		t.Errorf("a bank change can be approved without its call-back: %s", accounts.Body)
	}
}
