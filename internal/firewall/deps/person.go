package deps

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
)

// Person is someone whom a package's metadata names.
type Person struct {
	Name  string `json:"name,omitempty"`
	Email string `json:"email,omitempty"`
}

var (
	mailbox = regexp.MustCompile(`[^\s<>()",;:/]+@[^\s<>()",;/]+\.[^\s<>()",;/]+`)
	aside   = regexp.MustCompile(`<[^>]*>|\([^)]*\)|https?://\S+`)
	// listItem runs to a comma that is neither quoted, nor in brackets, nor within a company's name.
	listItem = regexp.MustCompile(`(?i)(?:"[^"]*"|\([^)]*\)|,\s*(?:inc|ltd|llc|jr)\b|[^,;])+`)
	nobody   = regexp.MustCompile(`(?i)^(unknown|none|n/a|et al\.?|(and )?(others|contributors))$`)
)

// parsePerson reads "Name <email> (url)", of which any part may be missing.
func parsePerson(text string) Person {
	name := mailbox.ReplaceAllString(aside.ReplaceAllString(text, " "), " ")
	name = strings.Trim(strings.Join(strings.Fields(name), " "), `"' `)
	if nobody.MatchString(name) {
		name = ""
	}
	return Person{Name: name, Email: strings.ToLower(mailbox.FindString(text))}
}

func parsePeople(list string) (people []Person) {
	for _, item := range listItem.FindAllString(list, -1) {
		if person := parsePerson(item); person != (Person{}) {
			people = append(people, person)
		}
	}
	return people
}

// credit is a person named by a package.
type credit struct {
	person Person
	of     Package
}

// maintainers sums the credits of each person, highest first. Two that share a name or an address are one person's.
func maintainers(credits []credit) []Maintainer {
	leader := make([]int, len(credits))
	find := func(i int) int {
		for leader[i] != i {
			leader[i] = leader[leader[i]]
			i = leader[i]
		}
		return i
	}
	firstWith := map[string]int{}
	for i, c := range credits {
		leader[i] = i
		for _, key := range []string{strings.ToLower(c.person.Name), c.person.Email} {
			if earlier, seen := firstWith[key]; seen {
				leader[find(i)] = find(earlier)
			} else if key != "" {
				firstWith[key] = i
			}
		}
	}
	all, place := []Maintainer{}, map[int]int{}
	for i, c := range credits {
		if _, seen := place[find(i)]; !seen {
			place[find(i)], all = len(all), append(all, Maintainer{})
		}
		m := &all[place[find(i)]]
		m.Name, m.Email = cmp.Or(m.Name, c.person.Name), cmp.Or(m.Email, c.person.Email)
		// A package's credits stand together.
		if len(m.Packages) == 0 || m.Packages[len(m.Packages)-1].ID != c.of.ID {
			m.Packages, m.Rank = append(m.Packages, c.of), rounded(m.Rank+c.of.Rank)
		}
	}
	slices.SortFunc(all, func(a, b Maintainer) int {
		return cmp.Or(cmp.Compare(b.Rank, a.Rank), strings.Compare(a.Name, b.Name), strings.Compare(a.Email, b.Email))
	})
	return all
}
