package console

import (
	"net/http"
	"time"

	"memoryguard/internal/fault"
)

// healRequest is the scope of a heal as the preview's form gives it, so that what is started is what was typed.
func (v *visit) healRequest(root string) object {
	request, day := object{"root": root}, v.query("since")
	// The page of a refused form is got with that form's fields, and must not fail on them again.
	if v.r.Method == http.MethodPost {
		day, request["banks"] = v.field("since"), v.lines("banks")
		if claims := v.chosenClaims(); claims != nil {
			request["claims"] = claims
		}
	}
	if day != "" {
		at, err := time.Parse(time.DateOnly, day)
		if err != nil && v.err == nil {
			v.err = fault.Invalid("give the day as year-month-day, such as 2031-03-28")
		}
		request["since"] = at.Format(time.RFC3339)
	}
	return request
}

func previewHeal(v *visit) {
	root := v.show("root", v.get(with(v.inBank("lineage", v.id(), "blast-radius"), "limit", "1")).Get("nodes.0"))
	if root.Get("kind").Str == "memory" {
		v.load("memory", v.inBank("memories", v.id()))
	}
	request := v.healRequest(v.id())
	request["dry_run"] = true
	preview := v.show("preview", v.call(http.MethodPost, v.inBank("heals"), request))
	v.showClaims(preview, request["claims"] != nil)
	v.data["banks_given"] = request["banks"] != nil
	fates := map[string]string{}
	for _, fate := range []string{"vaulted", "released", "review"} {
		for _, id := range preview.Get(fate).Array() {
			fates[id.Str] = fate
		}
	}
	// A preview names only the first of each fate, and a graph with some of them would mislead.
	if len(fates) < int(preview.Get("counts.memories").Int()) {
		fates = nil
	}
	v.data["foreseen"] = fates != nil
	v.radius(v.r.PathValue("bank"), v.id(), "", fates)
}

func startHeal(v *visit) {
	request := v.healRequest(v.field("root"))
	request["reason"] = v.field("reason")
	v.next = link("banks", v.r.PathValue("bank"), "heals", v.call(http.MethodPost, v.mirror(), request).Get("id").Str)
}
