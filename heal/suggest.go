package heal

import (
	"strings"

	"memoryguard/internal/identity"
)

// suggestBanks gives patterns that cover the other banks with the lie: one such as user-* if the
// banks' names share a first part and the key reaches all that it matches, and otherwise the names.
func suggestBanks(key identity.Key, own string, others []bankCarriers) []string {
	names := make([]string, len(others))
	for i, other := range others {
		names[i] = other.Bank
	}
	family := names
	if len(names) == 1 {
		family = []string{names[0], own}
	}
	if stem := commonStem(family); stem != "" && key.Reaches(stem+"*") {
		return []string{stem + "*"}
	}
	return names
}

// commonStem is what the names all start with, up to and with its last separator.
func commonStem(names []string) string {
	if len(names) == 0 {
		return ""
	}
	stem := names[0]
	for _, name := range names {
		for !strings.HasPrefix(name, stem) {
			stem = stem[:len(stem)-1]
		}
	}
	return stem[:strings.LastIndexAny(stem, "-_:./")+1]
}
