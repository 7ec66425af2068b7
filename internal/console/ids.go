package console

import (
	"regexp"
	"slices"
	"strings"
)

// nodeLink is the page of whatever an id names, or "" if it has none.
func nodeLink(bank, id any) string {
	prefix, _, _ := strings.Cut(text(id), "_")
	switch {
	case pagesOfAll[prefix] != "":
		return link(pagesOfAll[prefix], id)
	case text(bank) == "":
		return ""
	case pagesInBank[prefix] != "":
		return link("banks", bank, pagesInBank[prefix], id)
	case prefix == "hold":
		return with(link("holds"), "bank", text(bank), "lifted", "true")
	case slices.Contains([]string{"src", "ses", "val"}, prefix):
		return radiusLink(text(bank), text(id))
	}
	return ""
}

var (
	pagesOfAll  = map[string]string{"inc": "incidents", "chg": "record-changes", "imp": "record-imports"}
	pagesInBank = map[string]string{"mem": "memories", "ans": "answers", "act": "actions", "call": "calls", "heal": "heals", "purge": "purges"}

	anID = regexp.MustCompile(`\b(?:[a-z]+_[0-9]+|(?:chg|imp)_[a-z0-9]{16})\b`)
)

// stretch is a part of a message. It has a link if it is an id.
type stretch struct{ Text, Link string }

// idsApart splits a message of the guard's at the ids in it.
func idsApart(bank, value any) (stretches []stretch) {
	message, from := text(value), 0
	for _, span := range anID.FindAllStringIndex(message, -1) {
		id := message[span[0]:span[1]]
		stretches = append(stretches, stretch{Text: message[from:span[0]]}, stretch{id, nodeLink(bank, id)})
		from = span[1]
	}
	return append(stretches, stretch{Text: message[from:]})
}

// recordLink is the page of a record that is given as "set/id".
func recordLink(subject any) string {
	set, id, _ := strings.Cut(text(subject), "/")
	return link("records", set, id)
}
