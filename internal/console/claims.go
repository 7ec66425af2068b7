package console

import (
	"slices"
	"strings"

	"github.com/tidwall/gjson"
)

// offer is a claim that the guard proposed. The preview's form carries each as "offered", and as "claim" while it is ticked.
type offer struct {
	Kind, Reason, Text string
	Ticked             bool
}

// Value is the claim as the form carries it.
func (o offer) Value() string { return o.Kind + " " + o.Reason + " " + o.Text }

func (v *visit) offersInForm() (offers []offer) {
	for _, value := range v.r.PostForm["offered"] {
		if fields := strings.SplitN(value, " ", 3); len(fields) == 3 {
			offers = append(offers, offer{fields[0], fields[1], fields[2], slices.Contains(v.r.PostForm["claim"], value)})
		}
	}
	return offers
}

// chosenClaims is nil while the analyst has changed nothing, so that the guard proposes them anew for the heal's scope.
func (v *visit) chosenClaims() []object {
	offers, added := v.offersInForm(), v.lines("added")
	if len(added) == 0 && !slices.ContainsFunc(offers, func(o offer) bool { return !o.Ticked }) {
		return nil
	}
	chosen := []object{}
	for _, o := range offers {
		if o.Ticked {
			chosen = append(chosen, object{"kind": o.Kind, "text": o.Text})
		}
	}
	for _, text := range added {
		chosen = append(chosen, object{"text": text})
	}
	return chosen
}

// showClaims keeps an unticked claim on the page, and says how the analyst's own were read.
func (v *visit) showClaims(preview gjson.Result, changed bool) {
	var offers, added []offer
	if changed {
		offers = v.offersInForm()
	}
	for _, claim := range preview.Get("claims").Array() {
		o := offer{claim.Get("kind").Str, claim.Get("reason").Str, claim.Get("text").Str, true}
		switch {
		case !changed:
			offers = append(offers, o)
		case !slices.ContainsFunc(offers, func(offered offer) bool { return offered.Ticked && offered.Text == o.Text }):
			added = append(added, o)
		}
	}
	v.data["offers"], v.data["added"] = offers, added
	// A choice among some of the claims would silently drop the rest.
	v.data["too_many"] = preview.Get("counts.tombstones").Int() > preview.Get("claims.#").Int()
}
