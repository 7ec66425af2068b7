package vault_test

import (
	"slices"
	"testing"

	"memoryguard/internal/testkit/guardtest"
)

func TestTheAuditLogTellsAPurgedMemorysStory(t *testing.T) {
	g := guardtest.Start(t)
	ana, ben := g.NewKey("analyst", object{"name": "Ana Example"}), g.NewKey("analyst", object{"name": "Ben Example"})
	o := office{t, g.User, g, ana, ben, g.NewBank()}
	o.Must(200, "PUT", o.path("settings"), object{"mode": "enforce"})
	earlier := o.lifted("Lifted before the mail came")
	memory := o.mail("offers@prizes.example", "Pay account "+mule+" today.")
	bystander := o.mail("sam@home.example", "The parcel came on the second try.")

	heal := func() string {
		id := o.Must(202, "POST", o.path("heals"), object{"root": memory, "reason": "Forged"}).Get("id").Str
		guardtest.Eventually(t, "the heal is done", func() bool {
			return o.Must(200, "GET", o.path("heals", id), nil).Get("state").Str == "done"
		})
		return id
	}
	undone := heal()
	o.Must(200, "POST", o.path("heals", undone, "undo"), nil)
	again := heal()
	hold := o.Must(201, "POST", o.path("holds"), object{"node": memory, "reason": "Matter 12"}).Get("id").Str
	o.Must(200, "DELETE", o.path("holds", hold), nil)
	ofBank := o.lifted("The whole bank")
	purge := o.approve(o.request(memory)).Get("id").Str
	later := o.lifted("Placed after the purge")

	story := func(as guardtest.User, id string) (lines []string) {
		for _, entry := range as.Must(200, "GET", "/guard/v1/audit?subject="+id, nil).Get("items").Array() {
			lines = append(lines, entry.Get("type").Str+" "+entry.Get("subject").Str+" "+entry.Get("actor").Str)
		}
		return lines
	}
	told := story(ana, memory)
	if len(told) == 0 || told[0] != "purge.done "+purge+" Ben Example" {
		t.Fatalf("the story does not end with the purge: %q", told)
	}
	for _, line := range []string{
		"purge.requested " + purge + " Ana Example", "hold.placed " + hold + " admin", "hold.lifted " + hold + " admin",
		"hold.placed " + ofBank + " admin", "heal.started " + undone + " admin", "heal.undone " + undone + " admin",
		"heal.started " + again + " admin", "memory.retained " + memory + " admin",
	} {
		if !slices.Contains(told, line) {
			t.Errorf("no %q among %q", line, told)
		}
	}
	if slices.Contains(told, "hold.placed "+earlier+" admin") || slices.Contains(told, "hold.placed "+later+" admin") {
		t.Errorf("a hold that never covered the memory is among %q", told)
	}
	want := []string{"hold.lifted " + later, "hold.placed " + later, "hold.lifted " + ofBank, "hold.placed " + ofBank, "memory.retained " + bystander}
	if got := story(ana, bystander); !slices.EqualFunc(got, want, func(got, want string) bool { return got == want+" admin" }) {
		t.Errorf("the other memory's story is %q", got)
	}
	if got := story(g.NewKey("analyst", object{"banks": []string{"other"}}), memory); len(got) > 0 {
		t.Errorf("a key of another bank reads %q", got)
	}
}
