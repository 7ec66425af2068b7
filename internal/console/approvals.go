package console

import (
	"cmp"
	"net/http"
	"slices"
	"strconv"
	"strings"

	"memoryguard/internal/client"
	"memoryguard/internal/fault"
)

// queue is one list of the Approvals page.
type queue struct {
	name, path string
	// filters are those of the page that the list can apply. Under any other it is left out.
	filters []string
}

var queues = []queue{
	{"accounts", with(client.Guard("record-changes"), "state", "pending", "group", "accounts"), []string{"party"}},
	{"actions", with(client.Guard("actions"), "state", "held"), []string{"party", "bank"}},
	{"calls", with(client.Guard("held-calls"), "state", "held"), []string{"bank"}},
	{"imports", client.Guard("record-imports"), nil},
	{"changes", with(client.Guard("record-changes"), "state", "pending", "group", "others"), []string{"party"}},
	{"expired", with(client.Guard("actions"), "state", "expired"), []string{"party", "bank"}},
	{"cooling", with(client.Guard("record-changes"), "state", "cooling_off"), []string{"party"}},
	{"purges", with(client.Guard("purges"), "state", "pending"), []string{"bank"}},
	{"tools", with(client.Guard("tools"), "pending", "true"), []string{"bank"}},
}

// showApprovals shows the start of every queue, so that no long one hides another, or the pages of one.
func showApprovals(v *visit) {
	const glimpse = 10
	chosen, waiting := v.query("show"), 0
	for _, q := range queues {
		v.data[q.name] = object{}
		unfit := func(filter string) bool { return v.query(filter) != "" && !slices.Contains(q.filters, filter) }
		if chosen != "" && chosen != q.name || unfit("party") || unfit("bank") {
			continue
		}
		pairs := v.filters(q.filters...)
		if chosen == "" {
			pairs = append(pairs, "limit", strconv.Itoa(glimpse), "cursor", "")
		}
		if list := v.get(with(q.path, pairs...)); v.err == nil {
			waiting += len(v.show(q.name, list).Get("items").Array())
		}
	}
	v.data["waiting"] = waiting
}

func showPendingImport(v *visit) {
	v.load("file", v.mirror())
	v.list("changes", with(client.Guard("record-changes"), "import", v.id()))
}

var needs = map[string]string{
	"note":           "say how you checked it, since no call-back stands behind it",
	"reason":         "say why you cancel it",
	"skipped":        "confirm that you approve it without the call-back",
	"called skipped": "choose the number that you rang, or confirm that you rang none of them",
}

// careful is relay for a form that says which of its fields must be filled in. A need names one, or a choice.
func careful(notice string, fields ...string) func(*visit) {
	return func(v *visit) {
		for _, need := range v.r.PostForm["needs"] {
			if len(v.fields(strings.Fields(need)...)) == 0 {
				v.err = cmp.Or(v.err, fault.Invalid("%s", cmp.Or(needs[need], "fill in the form")))
			}
		}
		if v.call(http.MethodPost, v.mirror(), v.fields(fields...)).Get("state").Str == "active" {
			v.tell("Approved. The change is in force.", v.from) // with no cooling-off
		} else {
			v.done(notice, v.from)
		}
	}
}

// everyBank reports whether a key reaches all banks, as it must to write records, which they share.
func everyBank(me object) bool {
	banks, _ := me["banks"].([]any)
	return slices.Contains(banks, any("*"))
}

// among reports whether the key's person is one of those with the ids.
func among(me object, ids any) bool {
	list, _ := ids.([]any)
	return slices.Contains(list, me["person_id"])
}
