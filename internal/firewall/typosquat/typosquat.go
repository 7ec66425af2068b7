// Package typosquat tells a near miss of a popular package from an honest name.
package typosquat

import (
	_ "embed"
	"slices"
	"strings"
	"sync"

	"memoryguard/internal/text/lookalike"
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

var separators = strings.NewReplacer("-", "", "_", "", ".", "")

func imitates(name, target string) bool {
	// Only its owner can publish under a scope.
	if scope, _, scoped := strings.Cut(target, "/"); scoped && strings.HasPrefix(name, scope+"/") {
		return false
	}
	if lookalike.Skeleton(separators.Replace(name)) == lookalike.Skeleton(separators.Replace(target)) {
		return true
	}
	// A numbered successor is another project's honest name.
	if strings.TrimRight(name, "0123456789") == strings.TrimRight(target, "0123456789") {
		return false
	}
	// Short names lie close together, so only a swap or a doubled letter counts among them.
	const short, long = 5, 6
	slip := lookalike.Slip(name, target)
	return (slip == lookalike.Swapped || slip == lookalike.Doubled) && len(target) >= short ||
		slip == lookalike.Other && len(target) >= long
}
