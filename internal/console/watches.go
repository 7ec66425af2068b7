package console

import (
	"net/http"
	"strings"

	"memoryguard/internal/client"
)

// patterns reads a field that lists banks, with commas or line breaks between them.
func (v *visit) patterns(name string) []string {
	patterns := []string{}
	for pattern := range strings.FieldsFuncSeq(v.field(name), func(r rune) bool { return r == ',' || r == '\n' }) {
		if pattern = strings.TrimSpace(pattern); pattern != "" {
			patterns = append(patterns, pattern)
		}
	}
	return patterns
}

func placeWatch(v *visit) {
	request := v.fields("sender", "reason")
	request["banks"] = v.patterns("banks")
	v.call(http.MethodPost, v.mirror(), request)
	v.done("watched", link("watches"))
}

func endWatch(v *visit) {
	v.call(http.MethodDelete, client.Guard("watches", v.id()), nil)
	v.done("unwatched", v.from)
}
