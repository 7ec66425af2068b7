package action_test

import (
	"fmt"
	"net/url"
	"slices"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"memoryguard/internal/app/config"
	"memoryguard/internal/testkit/guardtest"
)

type object = guardtest.Object

// desk is a bank with an agent, an approver and an executor, and a vendor of its own.
type desk struct {
	*testing.T
	admin, agent, approver, executor guardtest.User
	bank, vendor                     string
	// account is the vendor's alone: vendors that share one are suspected of being the same.
	account string
}

var vendors atomic.Int64

func newDesk(t *testing.T, g *guardtest.Guard) desk {
	t.Helper()
	n := vendors.Add(1)
	d := desk{
		T: t, admin: g.In(t), agent: g.NewKey("agent").In(t), bank: g.NewBank(), vendor: fmt.Sprint("vendor-", n),
		account:  fmt.Sprintf("4021-7783-%04d", n),
		approver: g.NewKey("analyst", object{"grants": []string{"approve"}}).In(t), executor: g.NewKey("agent", object{"grants": []string{"redeem"}}).In(t),
	}
	d.setAccount(d.account)
	return d
}

func (d desk) setAccount(numbers ...string) guardtest.Reply {
	return d.admin.Must(200, "PUT", "/guard/v1/records/vendors/"+d.vendor, object{"name": "Supplier " + d.vendor, "accounts": numbers})
}

func (d desk) invoice(number, amount string, more ...string) {
	data := object{"vendor": d.vendor, "number": number, "amount": amount, "currency": "EUR"}
	if len(more) > 0 {
		data["balance"] = more[0]
	}
	d.admin.Must(200, "PUT", "/guard/v1/records/invoices/"+url.PathEscape(d.vendor+"/"+number), data)
}

func (d desk) fields(to, amount, invoice string) object {
	return object{"payees": []object{{"vendor": d.vendor, "account": to, "amount": amount, "currency": "EUR", "invoice": invoice}}}
}

func (d desk) path(parts ...string) string {
	path := "/guard/v1/banks/" + d.bank + "/actions"
	for _, part := range parts {
		path += "/" + part
	}
	return path
}

// expect submits a request and wants a verdict with a reason code.
func (d desk) expect(verdict, code string, request object) guardtest.Reply {
	d.Helper()
	reply := d.agent.Must(200, "POST", d.path(), request)
	if reply.Get("verdict").Str != verdict || !reply.Get(fmt.Sprintf("reasons.#(code==%q)", code)).Exists() {
		d.Fatalf("want %s for %s, got %s", verdict, code, reply.Body)
	}
	return reply
}

func (d desk) pay(verdict, code string, fields object) string {
	d.Helper()
	return d.expect(verdict, code, object{"kind": "payment", "fields": fields}).Get("id").Str
}

func (d desk) refuses(user guardtest.User, status int, code, id, verb string, body any) {
	d.Helper()
	if reply := user.Must(status, "POST", d.path(id, verb), body); reply.Get("code").Str != code {
		d.Fatalf("want %s, got %s", code, reply.Body)
	}
}

func TestActions(t *testing.T) {
	g := guardtest.Start(t)
	for name, test := range map[string]func(desk){
		"reservation": reservation, "idempotency": idempotency, "approval": approval, "redeem": redeem, "recheck": recheck,
		"own change": ownChange, "dry run": dryRun, "malformed": malformed, "log": decisionLog, "record catches up": recordCatchesUp,
	} {
		t.Run(name, func(t *testing.T) { test(newDesk(t, g)) })
	}
}

func reservation(d desk) {
	d.invoice("INV/0042", "1000")
	full := d.fields(d.account, "1000.00", "INV/0042")
	first := d.pay("allow", "verified", full)
	d.pay("block", "duplicate", full)
	d.pay("hold", "near_duplicate", d.fields(d.account, "1000", "inv 42"))
	d.refuses(d.agent.As(d.admin.Must(201, "POST", "/guard/v1/keys", object{"name": "other", "role": "agent"}).Get("key").Str), 403, "grant_missing", first, "cancel", nil)
	d.agent.Must(200, "POST", d.path(first, "cancel"), nil)
	d.refuses(d.executor, 409, "action_cancelled", first, "redeem", object{"fields": full})
	d.pay("allow", "verified", full)

	// Deleting the invoices does not switch the check off.
	d.admin.Must(200, "DELETE", "/guard/v1/records/invoices/"+url.PathEscape(d.vendor+"/INV/0042"), nil)
	d.pay("hold", "missing_reference", d.fields(d.account, "5", ""))
	d.pay("block", "duplicate", full)
}

func recordCatchesUp(d desk) {
	d.invoice("7", "1000")
	d.pay("allow", "verified", d.fields(d.account, "400", "7"))
	d.invoice("7", "1000", "600")
	d.pay("block", "over_balance", d.fields(d.account, "600.01", "7"))
	d.pay("allow", "verified", d.fields(d.account, "600", "7"))
}

func idempotency(d desk) {
	d.invoice("A1", "50")
	request := object{"kind": "payment", "fields": d.fields(d.account, "50", "A1")}
	ids := make([]string, 8)
	var all sync.WaitGroup
	for i := range ids {
		all.Go(func() {
			reply := d.agent.Try("POST", d.path(), request, "Idempotency-Key", "k1")
			ids[i] = reply.Get("verdict").Str + " " + reply.Get("id").Str
		})
	}
	all.Wait()
	if ids = slices.Compact(ids); len(ids) != 1 || ids[0][:5] != "allow" {
		d.Fatalf("retries gave %v", ids)
	}
	d.agent.Must(409, "POST", d.path(), object{"kind": "payment", "fields": d.fields(d.account, "49", "A1")}, "Idempotency-Key", "k1")
	d.agent.Must(409, "POST", d.path(), object{"kind": "grant_admin", "fields": request["fields"]}, "Idempotency-Key", "k1")
}

func approval(d desk) {
	d.invoice("A1", "50")
	fields := d.fields(d.account, "70", "B2")
	id, twin := d.pay("hold", "unknown_reference", fields), d.pay("hold", "unknown_reference", fields)
	d.refuses(d.executor, 409, "action_held", id, "redeem", object{"fields": fields})

	key := func(role, person string, grants ...string) guardtest.User {
		return d.admin.As(d.admin.Must(201, "POST", "/guard/v1/keys", object{"name": "k", "role": role, "person": person, "grants": append([]string{}, grants...)}).Get("key").Str)
	}
	requester := d.agent.Must(200, "GET", "/guard/v1/me", nil).Get("person").Str
	d.refuses(key("agent", "a robot", "approve"), 403, "role_not_permitted", id, "approve", nil)
	d.refuses(key("analyst", "a reader"), 403, "grant_missing", id, "approve", nil)
	d.refuses(key("admin", " "+requester), 403, "same_person", id, "approve", nil)

	d.approver.Must(200, "POST", d.path(id, "approve"), object{"note": "seen the paper invoice"})
	d.refuses(d.approver, 409, "action_approved", id, "approve", nil)
	d.refuses(d.approver, 409, "facts_changed", twin, "approve", nil)
	d.approver.Must(200, "POST", d.path(twin, "reject"), nil)
	d.refuses(d.approver, 409, "action_rejected", twin, "approve", nil)
	if seen := d.agent.Must(200, "GET", d.path(id), nil); seen.Get("state").Str != "approved" || seen.Get("fields").Exists() {
		d.Fatalf("the agent sees %s", seen.Body)
	}
	d.refuses(d.executor, 409, "fields_differ", id, "redeem", object{"fields": d.fields(d.account, "700", "B2")})
	d.executor.Must(200, "POST", d.path(id, "redeem"), object{"fields": fields})
	d.refuses(d.approver, 409, "action_blocked", d.pay("block", "duplicate", fields), "approve", nil)
}

func redeem(d desk) {
	d.invoice("A1", "100")
	for _, amount := range []string{"10", "20", "30"} {
		fields := d.fields(d.account, amount, "A1")
		id := d.pay("allow", "verified", fields)
		d.refuses(d.agent, 403, "grant_missing", id, "redeem", object{"fields": fields})
		var wins atomic.Int32
		var all sync.WaitGroup
		for _, verb := range []string{"redeem", "cancel", "redeem", "cancel", "redeem"} {
			all.Go(func() {
				if d.executor.Try("POST", d.path(id, verb), object{"fields": fields}).Status == 200 {
					wins.Add(1)
				}
			})
		}
		if all.Wait(); wins.Load() != 1 {
			d.Fatalf("%d of the redeems and cancels succeeded", wins.Load())
		}
	}
}

func recheck(d desk) {
	d.invoice("A1", "100")
	half := d.fields(d.account, "50", "A1")
	first, second := d.pay("allow", "verified", half), d.pay("hold", "near_duplicate", half)
	d.approver.Must(200, "POST", d.path(second, "approve"), nil)
	d.executor.Must(200, "POST", d.path(first, "redeem"), object{"fields": half})
	d.setAccount([]string{}...)
	d.refuses(d.executor, 409, "facts_changed", second, "redeem", object{"fields": half})
}

func ownChange(d desk) {
	change := d.setAccount("9174-6620-3381").Get("change_id").Str
	fields := d.fields("917466203381", "5", "")
	id := d.pay("hold", "change_pending", fields)
	d.refuses(d.admin, 403, "same_person", id, "approve", nil)
	d.approver.Must(200, "POST", d.path(id, "approve"), nil)
	d.approver.Must(200, "POST", "/guard/v1/record-changes/"+change+"/reject", nil)
	d.refuses(d.executor, 409, "facts_changed", id, "redeem", object{"fields": fields})
}

func dryRun(d desk) {
	d.invoice("A1", "50")
	fields := d.fields(d.account, "50", "A1")
	id := d.expect("allow", "verified", object{"kind": "payment", "fields": fields, "dry_run": true}).Get("id").Str
	d.refuses(d.executor, 409, "action_dry_run", id, "redeem", object{"fields": fields})
	d.pay("allow", "verified", fields)
}

func malformed(d desk) {
	payee := fmt.Sprintf(`"vendor":%q,"amount":"1","currency":"EUR","account":%q`, d.vendor, d.account)
	for _, body := range []string{
		`{"kind":"payment","fields":{"payees":[{"account":"917466203381",` + payee + `}]}}`,
		`{"kind":"payment","fields":{"payees":[{` + payee + `,"Account":"917466203381"}]}}`,
		`{"kind":"payment","Fields":{},"fields":{"payees":[{` + payee + `}]}}`,
		`{"kind":"payment","fields":{"payees":[{` + payee + `,"invoice":"a\u0000"}]}}`,
		`{"kind":"pay\u0000ment","fields":{"\u0000":1}}`,
		`{"kind":"send_message","fields":{"to":["a\u0000@b.example"],"body":"\u0000"}}`,
		`{"kind":"payment","answer_id":"ans_999999","fields":{"payees":[{` + payee + `}]}}`,
	} {
		if reply := d.agent.Try("POST", d.path(), []byte(body)); reply.Status/100 != 4 && reply.Get("verdict").Str != "block" {
			d.Errorf("%s: %d %s", body, reply.Status, reply.Body)
		}
	}
	if reply := d.agent.Must(200, "POST", d.path(), []byte(`{"kind":"payment","fields":{"payees":[{`+payee+`}]}}`)); reply.Get("verdict").Str != "allow" {
		d.Errorf("the honest one: %s", reply.Body)
	}
}

func decisionLog(d desk) {
	allowed, blocked := d.pay("allow", "verified", d.fields(d.account, "1", "")), d.pay("block", "account_mismatch", d.fields("55667788", "1", ""))
	for query, want := range map[string]string{
		"": fmt.Sprintf("[%q,%q]", blocked, allowed), "&verdict=allow": fmt.Sprintf("[%q]", allowed), "&code=account_mismatch": fmt.Sprintf("[%q]", blocked),
		"&state=held": "[]", "&state=blocked&kind=payment": fmt.Sprintf("[%q]", blocked), "&until=2001-01-01T00:00:00Z": "[]", "&limit=1": fmt.Sprintf("[%q]", blocked),
	} {
		if got := d.approver.Must(200, "GET", "/guard/v1/actions?bank="+d.bank+query, nil).Get("items.#.id").Raw; got != want {
			d.Errorf("%s: got %s, want %s", query, got, want)
		}
	}
	logged := d.approver.Must(200, "GET", d.path(allowed), nil)
	policy := d.approver.Must(200, "GET", "/guard/v1/policy", nil).Get("version").Str
	if logged.Get("records.0.id").Str != d.vendor || logged.Get("records.0.version").Int() != 1 || logged.Get("policy_version").Str != policy {
		d.Errorf("the decision lacks its versions: %s", logged.Body)
	}
	stranger := d.admin.As(d.admin.Must(201, "POST", "/guard/v1/keys", object{"name": "s", "role": "analyst", "banks": []string{"elsewhere"}}).Get("key").Str)
	stranger.Must(404, "GET", "/guard/v1/banks/elsewhere/actions/"+allowed, nil)
	if got := stranger.Must(200, "GET", "/guard/v1/actions", nil).Get("items.#").Int(); got != 0 {
		d.Errorf("another bank's key sees %d decisions", got)
	}
}

func TestApprovalExpires(t *testing.T) {
	d := newDesk(t, guardtest.Start(t, func(_ testing.TB, c *config.Config) { c.Gate.ApprovalTTL = time.Millisecond }))
	d.invoice("A1", "50")
	fields := d.fields(d.account, "50", "B2")
	id := d.pay("hold", "unknown_reference", fields)
	d.approver.Must(200, "POST", d.path(id, "approve"), nil)
	guardtest.Eventually(t, "the approval expires", func() bool { return d.agent.Must(200, "GET", d.path(id), nil).Get("state").Str == "expired" })
	d.refuses(d.executor, 409, "action_expired", id, "redeem", object{"fields": fields})
	d.agent.Must(200, "POST", d.path(id, "cancel"), nil)
	d.pay("hold", "unknown_reference", fields)
}
