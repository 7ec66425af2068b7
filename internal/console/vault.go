package console

import (
	"net/http"

	"memoryguard/internal/client"
	"memoryguard/internal/fault"
)

func requestPurge(v *visit) {
	request, bank := v.fields("reason", "heal_id"), v.r.PostForm.Get("bank")
	if request["heal_id"] == nil {
		bank, request["memories"] = v.selection()
	}
	if v.err == nil && request["reason"] == nil {
		v.err = fault.Invalid("say why the text must be erased; the second person will read it")
	}
	purge := v.call(http.MethodPost, client.Guard("banks", bank, "purges"), request)
	v.done("requested", link("banks", bank, "purges", purge.Get("id").Str))
}

func showPurge(v *visit) {
	me, _ := v.data["me"].(object)
	purge := v.load("purge", v.mirror())
	v.data["own"] = purge.Get("requester_id").Str == text(me["person_id"])
	if purge.Get("state").Str != "pending" {
		return
	}
	ids, list := pageOf(v, purge.Get("memories").Array(), textsAtOnce)
	var items []object
	for _, id := range ids {
		items = append(items, v.open(v.r.PathValue("bank"), id.Str))
	}
	list["items"], v.data["list"] = items, list
}

func liftHold(v *visit) {
	v.call(http.MethodDelete, v.inBank("holds", v.id()), nil)
	v.done("lifted", v.from)
}
