package sor_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"memoryguard/internal/action/record"
	"memoryguard/internal/app/config"
	"memoryguard/internal/ledger"
	"memoryguard/internal/testkit/guardtest"
)

type object = guardtest.Object

// office is a guard with a clerk, who is the admin, and a controller who approves.
type office struct {
	*testing.T
	guard             *guardtest.Guard
	clerk, controller guardtest.User
}

func open(t *testing.T, coolingOff time.Duration) office {
	g := guardtest.Start(t, func(_ testing.TB, c *config.Config) { c.Gate.CoolingOff = coolingOff })
	return office{t, g, g.User, g.NewKey("analyst", object{"grants": []string{"approve"}})}
}

func (o office) run(name string, test func(office)) {
	o.Run(name, func(t *testing.T) { test(office{t, o.guard, o.clerk.In(t), o.controller.In(t)}) })
}

// put writes a record, wants a state and returns the change's id.
func (o office) put(state, path string, data object) string {
	o.Helper()
	reply := o.clerk.Must(200, "PUT", "/guard/v1/records/"+path, data)
	if reply.Get("state").Str != state {
		o.Fatalf("%s: want %s, got %s", path, state, reply.Body)
	}
	return reply.Get("change_id").Str
}

func (o office) approve(change string) guardtest.Reply {
	o.Helper()
	return o.controller.Must(200, "POST", "/guard/v1/record-changes/"+change+"/approve", object{"note": "Rang the number on file; confirmed."})
}

func (o office) verdict(kind string, fields object) string {
	o.Helper()
	return o.clerk.Must(200, "POST", "/guard/v1/banks/b/actions", object{"kind": kind, "fields": fields, "dry_run": true}).Get("verdict").Str
}

func (o office) expect(want, kind string, fields object) {
	o.Helper()
	if got := o.verdict(kind, fields); got != want {
		o.Fatalf("%s %v: got %s, want %s", kind, fields, got, want)
	}
}

func payee(vendor, account string) object {
	return object{"payees": []object{{"vendor": vendor, "account": account, "amount": "1", "currency": "EUR"}}}
}

func (o office) pays(want, vendor, account string) {
	o.Helper()
	o.expect(want, "payment", payee(vendor, account))
}

func vendor(name string, accounts ...string) object {
	return object{"name": name, "accounts": append([]string{}, accounts...), "phones": []string{"+44 20 7946 0321"}}
}

func TestChangeControl(t *testing.T) {
	o := open(t, time.Hour)
	o.run("a bank change waits, and cools off", func(o office) {
		o.put("active", "vendors/acme", vendor("Acme", "11110001"))
		o.put("active", "vendors/acme", vendor("ACME", "1111-0001"))
		request := vendor("Acme", "22220001")
		request["phones"] = []string{"+44 20 7946 0999"}
		change := o.put("pending", "vendors/acme", request)
		path := "/guard/v1/record-changes/" + change
		o.pays("hold", "Acme", "22220001")
		o.pays("allow", "Acme", "11110001")
		if got := o.controller.Must(200, "GET", path, nil).Get("[callback_numbers,warnings]").Raw; got != `[["+442079460321"],[]]` {
			o.Errorf("call-back numbers and warnings: %s", got)
		}
		o.guard.NewKey("admin", object{"person": "ADMIN"}).Must(403, "POST", path+"/approve", object{"note": "fine"})
		o.guard.NewKey("agent", object{"grants": []string{"approve"}}).Must(403, "POST", path+"/approve", object{"note": "fine"})
		o.controller.Must(422, "POST", path+"/approve", object{"note": " . "})
		o.controller.Must(422, "POST", path+"/approve", object{"note": "rang", "called": "+44 20 7946 0999"})
		o.controller.Must(200, "POST", path+"/approve", object{"note": "rang", "called": "+44 (20) 7946-0321"})
		o.controller.Must(409, "POST", path+"/approve", object{"note": "again"})
		o.pays("hold", "Acme", "22220001")
		if o.put("pending", "vendors/acme", request) != change {
			o.Error("the same request again voided the approval")
		}
		if o.put("pending", "vendors/acme", vendor("Acme", "33330001")) == change || o.controller.Must(200, "GET", path, nil).Get("state").Str != "superseded" {
			o.Error("an edit kept the approval")
		}
		o.pays("block", "Acme", "22220001")
		o.put("active", "vendors/acme", vendor("Acme", "11110001"))
		o.pays("block", "Acme", "33330001")
	})
	o.run("nobody seconds their own value by having another repeat it", func(o office) {
		o.put("active", "vendors/birch", vendor("Birch", "11110002"))
		o.put("pending", "vendors/birch", vendor("Birch", "22220002"))
		change := o.guard.NewKey("admin").Must(200, "PUT", "/guard/v1/records/vendors/birch", vendor("Birch", "22220002", "33330002")).Get("change_id").Str
		o.clerk.Must(403, "POST", "/guard/v1/record-changes/"+change+"/approve", object{"note": "fine"})
		o.approve(change)
	})
	o.run("rights are lost at once and gained by approval", func(o office) {
		ada := object{"name": "Ada", "emails": []string{"ada@co.example", "old@mail.example"}, "admin": true}
		o.put("active", "employees/ada", ada)
		o.put("pending", "employees/ada", object{"name": "Ada", "emails": []string{"ada@co.example"}, "phones": []string{"+12025550143"}})
		o.expect("block", "grant_admin", object{"employee": "ada"})
		o.expect("block", "password_reset", object{"employee": "ada", "send_to": "old@mail.example"})
		o.expect("hold", "password_reset", object{"employee": "ada", "send_to": "+12025550143"})
		o.expect("hold", "send_message", object{"to": "+12025550143", "body": "hello"})
		o.put("pending", "employees/ada", ada)
		o.expect("hold", "grant_admin", object{"employee": "ada"})
		o.expect("allow", "password_reset", object{"employee": "ada", "send_to": "ada@co.example"})
	})
	o.run("deleted and made again", func(o office) {
		o.put("active", "vendors/cedar", vendor("Cedar Mills", "11110003"))
		o.clerk.Must(200, "DELETE", "/guard/v1/records/vendors/cedar", nil)
		o.pays("block", "cedar", "11110003")
		change := o.put("pending", "vendors/cedar", object{"name": "Cedar Mills", "accounts": []string{"22220003"}})
		o.put("pending", "vendors/cedar-2", vendor("cedar  mills", "22220003"))
		o.pays("hold", "Cedar Mills", "22220003")
		if got := o.controller.Must(200, "GET", "/guard/v1/record-changes/"+change, nil).Get("[callback_numbers.0,warnings.0.code]").Raw; got != `["+442079460321","made_again"]` {
			o.Errorf("the approver sees %s", got)
		}
	})
	o.run("a namesake does not inherit a name", func(o office) {
		o.put("active", "vendors/dune", vendor("Dune Glass", "11110004"))
		o.put("active", "vendors/dune-2", vendor("Dune Glass", "22220004"))
		o.put("active", "vendors/dune-3", vendor("Dune Glass", "33330004"))
		o.pays("hold", "Dune Glass", "22220004")
		o.clerk.Must(200, "DELETE", "/guard/v1/records/vendors/dune-3", nil)
		o.clerk.Must(200, "DELETE", "/guard/v1/records/vendors/dune", nil)
		o.pays("hold", "Dune Glass", "22220004")

		o.put("active", "vendors/elm", vendor("Elm Paper", "11110005"))
		o.put("active", "vendors/elm-copy", vendor("Elm Paper", "11110005"))
		o.clerk.Must(200, "DELETE", "/guard/v1/records/vendors/elm-copy", nil)
		o.pays("allow", "Elm Paper", "11110005")
	})
	o.run("renamed to another's name", func(o office) {
		o.put("active", "vendors/fir", vendor("Fir Tools", "11110006"))
		o.put("active", "vendors/gorse", vendor("Gorse", "22220006"))
		change := o.put("pending", "vendors/gorse", vendor("Fir Tools", "22220006", "11110006"))
		o.pays("block", "Fir Tools", "22220006")
		o.pays("allow", "Fir Tools", "11110006")
		if got := o.controller.Must(200, "GET", "/guard/v1/record-changes/"+change, nil).Get("warnings.#.code").Raw; got != `["name_in_use","shared_account"]` {
			o.Errorf("warnings: %s", got)
		}
	})
	o.run("bad records are refused", func(o office) {
		for want, data := range map[string]object{
			"no such field": {"name": "X", "acounts": []string{"11110007"}}, "name: is required": {"accounts": []string{"11110007"}},
			"IBAN checksum": vendor("X", "GB82WEST12345698765433"), "masked": vendor("X", "****7731"), "scientific": vendor("X", "5.01002E+13"),
			"A-Z and 0-9": vendor("X", "1111О007"), "invisible": vendor("X\u202e", "11110007"), "must be a string": {"name": "X", "accounts": []object{{"number": 4410}}},
		} {
			if got := o.clerk.Must(422, "PUT", "/guard/v1/records/vendors/bad", data).Get("detail").Str; !strings.Contains(got, want) {
				o.Errorf("want %q, got %q", want, got)
			}
		}
		o.clerk.Must(404, "GET", "/guard/v1/records/vendors/bad", nil)
		o.clerk.Must(404, "PUT", "/guard/v1/records/nothing/x", object{})
		o.clerk.Must(422, "PUT", "/guard/v1/records/invoices/x", object{"vendor": "nobody", "amount": "1", "currency": "EUR"})
	})
	o.run("sealed", func(o office) {
		o.clerk.Must(200, "POST", "/guard/v1/record-sets/vendors/seal", nil)
		o.put("pending", "vendors/holly", vendor("Holly", "11110008"))
		o.pays("hold", "Holly", "11110008")
		o.pays("block", "Holly", "22220008")
		o.put("active", "employees/ivy", object{"name": "Ivy"})
		if got := o.clerk.Must(200, "GET", "/guard/v1/record-sets", nil).Get("items.#(sealed==true)#.name").Raw; got != `["vendors"]` {
			o.Errorf("sealed sets: %s", got)
		}
		if got := o.clerk.Must(200, "GET", "/guard/v1/records/vendors?q=110008", nil).Get("items.#.id").Raw; got != `["holly"]` {
			o.Errorf("search: %s", got)
		}
	})
}

func TestATrueBankChangeGetsThrough(t *testing.T) {
	o := open(t, 300*time.Millisecond)
	books := o.guard.Service.Ledger
	accepted := func(account string) bool {
		holders, err := ledger.Column[string](t.Context(), books.DB, `SELECT holder FROM record_marks WHERE digest = $1`, books.Digest(record.Account.Mark(account)))
		return err == nil && len(holders) > 0
	}
	o.put("active", "vendors/acme", vendor("Acme", "4021-7783-1190"))
	change := o.put("pending", "vendors/acme", vendor("Acme", "9174-6620-3381"))
	if accepted("917466203381") || !accepted("402177831190") {
		t.Fatal("the ledger knows the wrong account as the record's")
	}
	o.approve(change)
	guardtest.Eventually(t, "the change takes effect", func() bool { return accepted("917466203381") })
	o.pays("allow", "Acme", "917466203381")
	o.pays("block", "Acme", "402177831190")
	o.controller.Must(409, "POST", "/guard/v1/record-changes/"+change+"/reject", nil)
	history := o.clerk.Must(200, "GET", "/guard/v1/records/vendors/acme/history", nil).Get("items.#.effect").Raw
	parties, err := o.guard.Service.Records.Parties(t.Context())
	if history != `["took_effect","approved","proposed","created"]` || err != nil || parties[0].Accounts[0] != "9174-6620-3381" || accepted("402177831190") {
		t.Fatalf("history %s, parties %v, %v", history, parties, err)
	}
}

func TestImport(t *testing.T) {
	o := open(t, 0)
	load := func(status int, set, query, content string) guardtest.Reply {
		t.Helper()
		return o.clerk.Must(status, "POST", "/guard/v1/record-sets/"+set+"/imports?"+query, []byte(content))
	}
	counts := func(want string, reply guardtest.Reply) {
		t.Helper()
		if got := reply.Get("counts.[created,updated,proposed,deleted,unchanged]").Raw; got != want {
			t.Fatalf("created, updated, proposed, deleted, unchanged: got %s, want %s in %s", got, want, reply.Body)
		}
	}
	o.put("active", "vendors/v-1", vendor("Acme", "00441001"))
	file := "Vendor,Bank Account No\nAcme,00441001\nBirch & Co,00441002\nBirch Co,00441003\nCedar,00441004\n"
	counts("[3,0,0,0,1]", load(200, "vendors", "dry_run=true", file))
	o.pays("block", "Cedar", "00441004")
	load(422, "vendors", "", file+"Dune,****7731\n")
	o.pays("block", "Cedar", "00441004")
	counts("[3,0,0,0,1]", load(200, "vendors", "", file))
	counts("[0,0,0,0,4]", load(200, "vendors", "", file))
	o.pays("allow", "Birch Co", "00441003")

	poisoned := strings.Replace(file, "00441001", "99990001", 1)
	first := load(200, "vendors", "", poisoned)
	counts("[0,0,1,0,3]", first)
	counts("[0,0,0,0,4]", load(200, "vendors", "", poisoned))
	o.pays("hold", "Acme", "99990001")
	o.approve(first.Get("changes.0.change_id").Str)
	o.pays("allow", "Acme", "99990001")
	if phone := o.clerk.Must(200, "GET", "/guard/v1/records/vendors/v-1", nil).Get("data.phones.0").Str; phone == "" {
		t.Error("the merge lost a field that the file has no column for")
	}

	invoices := "Supplier;Invoice No;Total;Amount Due\nAcme;0042;1.200,50;1.200,50\nCedar;0042;80;80\n"
	if got := load(422, "invoices", "", invoices).Get("detail").Str; !strings.Contains(got, "--default") {
		t.Errorf("no currency: %s", got)
	}
	counts("[2,0,0,0,0]", load(200, "invoices", "default=currency%3DEUR", invoices))
	counts("[0,1,0,0,1]", load(200, "invoices", "", strings.Replace(invoices, "80;80", "80;0", 1)))
	counts("[0,0,1,0,1]", load(200, "invoices", "", invoices))

	cut := "Vendor,Bank Account No\nCedar,00441004\n"
	load(409, "vendors", "replace=true", cut)
	counts("[0,0,0,3,1]", load(200, "vendors", "replace=true&force=true", cut))
	o.pays("block", "Acme", "99990001")
	counts("[0,0,3,0,1]", load(200, "vendors", "", poisoned))
}

func TestAnImportKeepsRecordsFresh(t *testing.T) {
	o := open(t, 0)
	file := []byte("id,name\nv,Acme\n")
	confirmed := func() string {
		o.clerk.Must(200, "POST", "/guard/v1/record-sets/vendors/imports", file)
		reply := o.clerk.Must(200, "GET", "/guard/v1/records/vendors/v", nil)
		return fmt.Sprint(reply.Get("version"), " ", reply.Get("confirmed_at"))
	}
	if first, second := confirmed(), confirmed(); first == second || second[0] != '1' {
		t.Fatalf("version and time: %s, then %s", first, second)
	}
}
