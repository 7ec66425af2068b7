package console

import "memoryguard/internal/client"

func showRecords(v *visit) {
	v.list("list", v.mirror(), "q")
	for _, set := range v.load("sets", client.Guard("record-sets")).Get("items").Array() {
		if set.Get("name").Str == v.r.PathValue("set") {
			v.show("set", set)
		}
	}
}

// showRecord pages through one of the record's lists, which "show" names, and shows the start of the others.
func showRecord(v *visit) {
	party := v.r.PathValue("set") + "/" + v.id()
	v.data["set"], v.data["party"] = v.r.PathValue("set"), party
	v.load("record", v.mirror())
	for name, path := range map[string]string{
		"actions":      with(client.Guard("actions"), "party", party),
		"reservations": v.mirror() + "/reservations",
		"changes":      with(client.Guard("record-changes"), "party", party),
		"history":      v.mirror() + "/history",
	} {
		if v.query("show") == name {
			v.list(name, path)
		} else {
			v.load(name, with(path, "limit", "10"))
		}
	}
}
