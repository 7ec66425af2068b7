package console

import (
	"net/http"
	"strings"

	"memoryguard/internal/client"
)

// lines reads a field that has one entry to a line.
func (v *visit) lines(name string) []string {
	entries := []string{}
	for line := range strings.Lines(v.field(name)) {
		if entry := strings.TrimSpace(line); entry != "" {
			entries = append(entries, entry)
		}
	}
	return entries
}

func placeWatch(v *visit) {
	request := v.fields("sender", "reason")
	request["banks"] = v.lines("banks")
	v.call(http.MethodPost, v.mirror(), request)
	v.done("watched", link("watches"))
}

func endWatch(v *visit) {
	v.call(http.MethodDelete, client.Guard("watches", v.id()), nil)
	v.done("unwatched", v.from)
}
