package deps

import (
	"cmp"
	"maps"
	"math"
	"slices"
	"strings"
)

// Report ranks the maintainers of a project's packages from one registry.
type Report struct {
	Registry string `json:"registry"`
	// Source is the lock file or the folder that listed the packages.
	Source       string       `json:"source"`
	Packages     int          `json:"packages"`
	Dependencies int          `json:"dependencies"`
	People       int          `json:"people"`
	Maintainers  []Maintainer `json:"maintainers"`
	// Without are the packages for which no maintainer is known.
	Without []Package `json:"without_maintainer"`
	// Advice says how to install what is missing.
	Advice string `json:"advice,omitempty"`
}

// Maintainer is a person with their packages, highest rank first.
type Maintainer struct {
	Person
	// Rank is the sum of their packages'.
	Rank float64 `json:"rank"`
	// Reaches counts their packages and all that depend on one.
	Reaches  int       `json:"reaches"`
	Packages []Package `json:"packages"`
}

// Package is a package with its PageRank. A report's add up to 1.
type Package struct {
	ID
	Rank float64 `json:"rank"`
	// Why says why it has no maintainer.
	Why string `json:"why,omitempty"`
}

func compareIDs(a, b ID) int {
	return cmp.Or(strings.Compare(a.Name, b.Name), strings.Compare(a.Version, b.Version))
}

func rank(packages graph, installed installation, top int) Report {
	ids := slices.SortedFunc(maps.Keys(packages), compareIDs)
	report := Report{Packages: len(ids), Maintainers: []Maintainer{}, Without: []Package{}}
	needs, neededBy := make([][]int, len(ids)), map[ID][]ID{}
	for from, id := range ids {
		for _, needed := range slices.Compact(slices.SortedFunc(slices.Values(packages[id]), compareIDs)) {
			if to, listed := slices.BinarySearchFunc(ids, needed, compareIDs); listed && to != from {
				needs[from], neededBy[needed] = append(needs[from], to), append(neededBy[needed], id)
				report.Dependencies++
			}
		}
	}
	ranked := make([]Package, len(ids))
	for i, share := range pageRank(needs) {
		ranked[i] = Package{ID: ids[i], Rank: rounded(share)}
	}
	slices.SortStableFunc(ranked, func(a, b Package) int { return cmp.Compare(b.Rank, a.Rank) })

	var named []credit
	describe := installed.describer()
	for _, p := range ranked {
		about, found := describe(p.ID)
		for _, person := range about.people {
			named = append(named, credit{person, p})
		}
		switch {
		case len(about.people) > 0:
			continue
		case !found:
			p.Why, report.Advice = NotInstalled, installed.advice
		case about.unreadable:
			p.Why = Unreadable
		default:
			p.Why = NobodyNamed
		}
		report.Without = append(report.Without, p)
	}
	report.Maintainers = maintainers(named)
	report.People = len(report.Maintainers)
	if top > 0 {
		report.Maintainers = report.Maintainers[:min(top, report.People)]
	}
	for i, maintainer := range report.Maintainers {
		report.Maintainers[i].Reaches = reach(maintainer.Packages, neededBy)
	}
	return report
}

// describer finds a package's metadata, or else that of another installed version.
func (i installation) describer() func(ID) (metadata, bool) {
	byName := map[string]metadata{}
	for _, id := range slices.SortedFunc(maps.Keys(i.metadata), compareIDs) {
		byName[id.Name] = i.metadata[id]
	}
	return func(id ID) (metadata, bool) {
		about, found := i.metadata[id]
		if !found {
			about, found = byName[id.Name]
		}
		return about, found
	}
}

// pageRank passes each package's rank to those that it needs. One that needs none passes it to all.
func pageRank(needs [][]int) []float64 {
	const damping, tolerance = 0.85, 1e-12
	count := float64(len(needs))
	ranks := slices.Repeat([]float64{1 / count}, len(needs))
	// Each round shrinks the error by the damping, so this many are enough whatever the rounding.
	const rounds = 200
	for round, change := 0, 1.0; round < rounds && change > tolerance; round++ {
		next, spread := make([]float64, len(needs)), 1-damping
		for from, targets := range needs {
			if len(targets) == 0 {
				spread += damping * ranks[from]
			}
			for _, to := range targets {
				next[to] += damping * ranks[from] / float64(len(targets))
			}
		}
		change = 0
		for i := range next {
			next[i] += spread / count
			change += math.Abs(next[i] - ranks[i])
		}
		ranks = next
	}
	return ranks
}

// rounded drops the digits in which equal ranks differ.
func rounded(rank float64) float64 { return math.Round(rank*1e9) / 1e9 }

func reach(own []Package, neededBy map[ID][]ID) int {
	seen := map[ID]bool{}
	var queue []ID
	for _, p := range own {
		queue = append(queue, p.ID)
	}
	for ; len(queue) > 0; queue = queue[1:] {
		if !seen[queue[0]] {
			seen[queue[0]] = true
			queue = append(queue, neededBy[queue[0]]...)
		}
	}
	return len(seen)
}
