package watch

import (
	"net/url"
	"regexp"
	"slices"
	"strings"

	"memoryguard/envelope"
	"memoryguard/internal/memory/parts"
)

var bracketed = regexp.MustCompile(`<([^<>]+@[^<>]+)>\s*$`)

// canonical is a sender without its display name or letter case. A domain may be typed with a leading @ or *@.
func canonical(sender string) string {
	if found := bracketed.FindStringSubmatch(sender); found != nil {
		sender = found[1]
	}
	sender = strings.TrimPrefix(strings.ToLower(strings.TrimSpace(sender)), "mailto:")
	return strings.TrimPrefix(strings.TrimPrefix(sender, "*@"), "@")
}

// Senders are the names under which a write can be watched: its source's id, the sender of
// each message in it, and the domain of each. The system of record is never kept waiting.
func Senders(from envelope.Envelope, all parts.Parts) []string {
	if from.SourceClass == envelope.SystemOfRecord {
		return nil
	}
	named := []string{from.SourceID}
	for _, part := range all {
		if part.Kind == parts.Message {
			named = append(named, part.Name)
		}
	}
	var senders []string
	for _, name := range named {
		name = canonical(name)
		senders = append(senders, name, domainOf(name))
	}
	slices.Sort(senders)
	return slices.DeleteFunc(slices.Compact(senders), func(name string) bool { return name == "" })
}

func domainOf(sender string) string {
	if page, err := url.Parse(sender); err == nil && page.Host != "" {
		return page.Hostname()
	}
	return sender[strings.LastIndex(sender, "@")+1:]
}
