package console

import (
	"net/http"
	"strings"

	"github.com/tidwall/gjson"

	"memoryguard/internal/client"
	"memoryguard/internal/fault"
)

func showReviews(v *visit) {
	list := v.load("list", with(v.mirror(), "bank", v.query("bank"), "cursor", v.query("cursor"), "limit", text(textsAtOnce)))
	v.data["undecided"] = v.openEach("", list.Get("items"))
}

// openEach opens the memories of a list. Those that name no bank are of the one given.
func (v *visit) openEach(bank string, list gjson.Result) (memories []object) {
	for _, item := range list.Array() {
		if its := item.Get("bank"); its.Exists() {
			bank = its.Str
		}
		memories = append(memories, v.open(bank, item.Get("id").Str))
	}
	return memories
}

// selection reads the ticked memories. Each is "ID BANK", since lists span banks and the API's acts do not.
func (v *visit) selection() (bank string, ids []string) {
	for _, value := range v.r.PostForm["memory"] {
		id, its, _ := strings.Cut(value, " ")
		if bank != "" && its != bank {
			v.err = fault.Invalid("select memories of one bank at a time")
		}
		bank, ids = its, append(ids, id)
	}
	if len(ids) == 0 {
		v.err = fault.Invalid("select at least one memory first")
	}
	return bank, ids
}

// reviewMemories asks first if a release would bring a healed lie back, or go against a colleague.
func reviewMemories(v *visit) {
	bank, ids := v.selection()
	path, notice := client.Guard("banks", bank, "reviews"), v.field("decision")
	request := object{"memories": ids, "decision": v.field("decision"), "overrule": v.field("overrule") != ""}
	if v.field("decision") == "release" && v.field("confirmed") == "" {
		foreseen := v.call(http.MethodPost, path, object{"memories": ids, "decision": "release", "dry_run": true}).Get("items")
		lies, overrules := foreseen.Get("#(unverifies)").Exists(), foreseen.Get("#(overrules)").Exists()
		if lies || overrules {
			v.show("items", foreseen)
			v.data["in"], v.data["lies"], v.data["overrules"] = bank, lies, overrules
			return
		}
	}
	if v.call(http.MethodPost, path, request).Get("items.#(unverifies)").Exists() {
		notice = "lie-released"
	}
	v.done(notice, v.from)
}

func judgeSpared(v *visit) {
	_, ids := v.selection()
	v.call(http.MethodPost, v.mirror(), object{"memories": ids, "decision": v.field("decision")})
	v.done(v.field("decision"), v.from)
}
