// Package typosquat tells a near miss of a popular package from an honest name.
package typosquat

import (
	_ "embed"
	"slices"
	"strings"
	"sync"
)

//go:embed packages.txt
var packages string

// lists holds each section of packages.txt by its heading.
var lists = sync.OnceValue(func() map[string][]string {
	sections := map[string][]string{}
	for section := range strings.SplitSeq(packages, "\n# ") {
		heading, names, _ := strings.Cut(section, "\n")
		sections[heading] = strings.Fields(names)
	}
	return sections
})

// Imitated returns the popular package that a name is one slip away from, or "".
// The registries are pypi, npm, crates and rubygems.
func Imitated(registry, name string) string {
	name = strings.ToLower(name)
	if registry == "pypi" || registry == "crates" {
		name = strings.NewReplacer("_", "-", ".", "-").Replace(name)
	}
	popular := lists()[registry]
	if slices.Contains(popular, name) || slices.Contains(lists()[registry+" neighbours"], name) {
		return ""
	}
	for _, target := range popular {
		if imitates(name, target) {
			return target
		}
	}
	return ""
}

var (
	separators = strings.NewReplacer("-", "", "_", "", ".", "")
	lookAlikes = strings.NewReplacer("0", "o", "1", "l", "rn", "m")
)

func imitates(name, target string) bool {
	// Only its owner can publish under a scope.
	if scope, _, scoped := strings.Cut(target, "/"); scoped && strings.HasPrefix(name, scope+"/") {
		return false
	}
	if lookAlikes.Replace(separators.Replace(name)) == lookAlikes.Replace(separators.Replace(target)) {
		return true
	}
	// A numbered successor is another project's honest name.
	if strings.TrimRight(name, "0123456789") == strings.TrimRight(target, "0123456789") {
		return false
	}
	// Short names lie close together, so only a swap or a doubled letter counts among them.
	const short, long = 5, 6
	slip := Slip(name, target)
	return slip == Swapped && len(target) >= short || slip == Doubled && len(target) >= short || slip == Other && len(target) >= long
}

// Edit is a kind of typing mistake.
type Edit int

// The edits. None also stands for more than one.
const (
	None Edit = iota
	Swapped
	Doubled
	Other
)

// Slip returns the single edit that turns one name into the other.
func Slip(a, b string) Edit {
	if len(a) < len(b) {
		a, b = b, a
	}
	i := 0
	for i < len(b) && a[i] == b[i] {
		i++
	}
	switch {
	case a == b:
		return None
	case len(a) == len(b) && i+1 < len(a) && a[i] == b[i+1] && a[i+1] == b[i] && a[i+2:] == b[i+2:]:
		return Swapped
	case a[i+1:] == b[i:] && i > 0 && a[i] == a[i-1]:
		return Doubled
	case a[i+1:] == b[i:], len(a) == len(b) && a[i+1:] == b[i+1:]:
		return Other
	}
	return None
}
