// Package secret finds the secrets in what a tool read, and knows them again in
// what a tool sends, by digest alone.
package secret

import (
	"net/url"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"memoryguard/internal/text/sensitive"
)

// Sighting is a secret in a text.
type Sighting struct {
	// Raw is the value as it was written, and Value its canonical form.
	Raw, Value string
	// Name is what it was read under, if anything.
	Name string
	// Hosts are those that the text says it is for.
	Hosts []string
}

// Lengths of a canonical secret.
const (
	MinLength = 6
	maxLength = 16 << 10
)

var (
	// assignedValue starts at the sign, since a search from each word would try every word.
	assignedValue = regexp.MustCompile(`^(?:[:=]=?|=>)[ \t]*(?:"((?:[^"\\\n]|\\.)+)"|'([^'\n]+)'|([^\s"'` + "`" + `]+))`)
	colourCode    = regexp.MustCompile(`\x1b\[[0-9;]*[mK]`)
	pemArmour     = regexp.MustCompile(`-----(BEGIN|END)[A-Z ]*-----`)
	netrcEntry    = regexp.MustCompile(`\bmachine\s+(\S+)\s+login\s+\S+\s+password\s+(\S+)`)
	hostName      = regexp.MustCompile(`^[a-z0-9-]+(\.[a-z0-9-]+)+$`)
)

// Find returns each secret of a text once: values under a secret-like name, and
// values shaped like a credential.
func Find(text string) []Sighting {
	text = colourCode.ReplaceAllString(text, "")
	var found []Sighting
	seen, rejected := map[string]bool{}, map[string]bool{}
	add := func(raw, name string, hosts ...string) {
		value := Canonical(raw)
		if !seen[value] && len(value) >= MinLength && len(value) <= maxLength && !Placeholder(raw) {
			seen[value] = true
			found = append(found, Sighting{raw, value, name, hosts})
		}
	}
	settings := assignments(text)
	hosts := hostsByPrefix(settings)
	for _, setting := range settings {
		if address, err := url.Parse(setting.value); err == nil && address.User != nil {
			if password, _ := address.User.Password(); Plausible(password) {
				add(password, setting.name, strings.ToLower(address.Hostname()))
			}
		} else if setting.isSecret() {
			add(setting.value, setting.name, hosts[prefix(setting.name)]...)
		} else if IssuerOf(setting.value) == nil && !isAddressName(setting.name) {
			rejected[setting.value] = true
		}
	}
	if strings.Contains(text, "machine") {
		for _, entry := range netrcEntry.FindAllStringSubmatch(text, -1) {
			if Plausible(entry[2]) {
				add(entry[2], "password", strings.ToLower(entry[1]))
			}
		}
	}
	var enclosing sensitive.Value
	for _, value := range sensitive.Find(text) {
		switch {
		case value.Kind == sensitive.URL:
			enclosing = value
		case value.Kind != sensitive.Secret || !Plausible(value.Canonical) || isHash(value.Canonical) || isCode(value.Canonical):
		case rejected[value.Canonical], seen[queryParameter.Split(value.Canonical, 2)[0]],
			strings.HasPrefix(value.Canonical, "sk-") && IssuerOf(value.Canonical) == nil:
		case value.End <= enclosing.End:
			if address, err := url.Parse(text[enclosing.Start:enclosing.End]); err == nil {
				add(value.Canonical, "", strings.ToLower(address.Hostname()))
			}
		default:
			add(value.Canonical, "")
		}
	}
	for _, token := range Shaped(text) {
		if !rejected[token] {
			add(token, "")
		}
	}
	return found
}

type setting struct{ name, value string }

// isSecret asks more of a value under a name that also serves for labels and ids.
func (s setting) isSecret() bool {
	_, last := lastWords(s.name)
	variable := last == "token" && s.name == strings.ToUpper(s.name)
	return IsName(s.name) && Plausible(s.value) && (isStrongName(s.name) || !isHash(s.value) && (variable || !isLabel(s.value)))
}

// assignments reads NAME=value, name: value and their quoted forms, in any file format.
func assignments(text string) (settings []setting) {
	for at := 0; ; at++ {
		next := strings.IndexAny(text[at:], ":=")
		if next < 0 {
			return settings
		}
		at += next
		before := strings.TrimRight(text[max(0, at-80):at], " \t\"'")
		name := before[len(strings.TrimRightFunc(before, isNameRune)):]
		if !IsName(name) && !isAddressName(name) && !isPublicName(name) {
			continue
		}
		match := assignedValue.FindStringSubmatch(text[at:])
		if match == nil {
			continue
		}
		bare := strings.TrimRight(match[3], ",;")
		// In a query string the next parameter ends the value.
		if end := queryParameter.FindStringIndex(bare); end != nil && !strings.Contains(bare, "://") {
			at -= len(match[3]) - end[0]
			bare = bare[:end[0]]
		}
		if !isCode(bare) {
			settings = append(settings, setting{name, match[1] + match[2] + bare})
		}
		at += len(match[0]) - 1
	}
}

var queryParameter = regexp.MustCompile(`[&;][A-Za-z_]{2,}=`)

func isNameRune(r rune) bool {
	return r < unicode.MaxASCII && (unicode.IsLetter(r) || unicode.IsDigit(r) || strings.ContainsRune("_-.", r))
}

// hostsByPrefix groups addresses by the first word of their names, so that
// BILLING_URL says where BILLING_TOKEN belongs.
func hostsByPrefix(settings []setting) map[string][]string {
	const most = 8
	hosts := map[string][]string{}
	for _, setting := range settings {
		host, group := setting.value, prefix(setting.name)
		if address, err := url.Parse(host); err == nil && address.Host != "" {
			host = address.Hostname()
		}
		host = strings.ToLower(host)
		if isAddressName(setting.name) && hostName.MatchString(host) && len(hosts[group]) < most && !slices.Contains(hosts[group], host) {
			hosts[group] = append(hosts[group], host)
		}
	}
	return hosts
}
