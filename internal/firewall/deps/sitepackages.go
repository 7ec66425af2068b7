package deps

import (
	"bytes"
	"cmp"
	"errors"
	"io/fs"
	"net/mail"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

var (
	nameSeparators = regexp.MustCompile(`[-_.]+`)
	// requirement gives the name, the extras and an exact version.
	requirement = regexp.MustCompile(`^\s*([A-Za-z0-9][\w.-]*)\s*(?:\[([^\]]*)\])?\s*(?:\(?===?\s*([^\s,;)\\]+)|[(<>=!~;@\\]|$)`)
	extraMarker = regexp.MustCompile(`\bextra\s*==\s*['"]([^'"]+)`)
)

// pypiName is the one spelling of a Python package's name.
func pypiName(name string) string { return nameSeparators.ReplaceAllString(strings.ToLower(name), "-") }

// findSitePackages looks in the folder itself, then in the virtual environments that it is or holds.
func findSitePackages(folder string) (found []string) {
	for _, environment := range []string{".", ".venv", "venv", "*"} {
		for _, site := range []string{"lib/*/site-packages", "Lib/site-packages", "."} {
			if site == "." && environment != "." {
				continue
			}
			// The patterns are valid, and that is all that Glob can fail on.
			if found, _ = fs.Glob(os.DirFS(folder), path.Join(environment, site, "*.*-info")); len(found) == 0 {
				continue
			}
			first := path.Dir(found[0])
			found = slices.DeleteFunc(found, func(info string) bool { return path.Dir(info) != first })
			// A project's own egg-info lies beside its source.
			if first != "." || slices.ContainsFunc(found, func(info string) bool { return path.Ext(info) == ".dist-info" }) {
				return found
			}
		}
	}
	return nil
}

func readSitePackages(folder string) (installation, error) {
	installed := installation{metadata: map[ID]metadata{}, advice: "Install the packages in a virtual environment within the folder to read their maintainers."}
	requirements := map[ID][]string{}
	for _, info := range findSitePackages(folder) {
		installed.place = path.Dir(info)
		origin, _ := readText(filepath.Join(folder, info, "direct_url.json"))
		if bytes.Contains(origin, []byte(`"dir_info"`)) {
			continue // It was installed from a folder, as the project itself is.
		}
		name, version, _ := strings.Cut(strings.TrimSuffix(path.Base(info), path.Ext(info)), "-")
		header, err := readPackageInfo(filepath.Join(folder, info))
		id := ID{pypiName(cmp.Or(header.Get("Name"), name)), cmp.Or(header.Get("Version"), version)}
		installed.metadata[id], requirements[id] = metadata{people: pypiPeople(header), unreadable: err != nil}, header["Requires-Dist"]
	}
	installed.graph = byName(withoutUnusedExtras(requirements))
	return installed, nil
}

func readPackageInfo(info string) (mail.Header, error) {
	data, err := readText(filepath.Join(info, "METADATA"))
	if errors.Is(err, fs.ErrNotExist) {
		data, err = readText(filepath.Join(info, "PKG-INFO"))
	} else if err != nil && path.Ext(info) == ".egg-info" {
		data, err = readText(info)
	}
	if err != nil {
		return nil, err
	}
	message, err := mail.ReadMessage(bytes.NewReader(data))
	if err != nil {
		return nil, err
	}
	if message.Header.Get("Name") == "" {
		return nil, errors.New("it names no package")
	}
	return message.Header, nil
}

// withoutUnusedExtras gives the names that each package requires, but for extras that no other package asks for.
func withoutUnusedExtras(requirements map[ID][]string) graph {
	asked := map[[2]string]bool{}
	for {
		names, before := graph{}, len(asked)
		for id, lines := range requirements {
			names[id] = nil
			for _, line := range lines {
				match, extra := requirement.FindStringSubmatch(line), extraMarker.FindStringSubmatch(line)
				if match == nil || extra != nil && !asked[[2]string{id.Name, pypiName(extra[1])}] {
					continue
				}
				names[id] = append(names[id], ID{Name: match[1]})
				for wanted := range strings.FieldsSeq(strings.ReplaceAll(match[2], ",", " ")) {
					asked[[2]string{pypiName(match[1]), pypiName(wanted)}] = true
				}
			}
		}
		if len(asked) == before {
			return names
		}
	}
}

// byName resolves requirements. One that gives no version stands for every listed version of its name.
func byName(requires graph) graph {
	versions := map[string][]ID{}
	for id := range requires {
		versions[id.Name] = append(versions[id.Name], id)
	}
	packages := graph{}
	for id, needs := range requires {
		packages[id] = nil
		for _, needed := range needs {
			needed.Name = pypiName(needed.Name)
			if needed.Version == "" {
				packages[id] = append(packages[id], versions[needed.Name]...)
			} else {
				packages[id] = append(packages[id], needed)
			}
		}
	}
	return packages
}

// pypiPeople are the maintainers, or else the authors. A role's names and addresses may stand in two fields, or both in one.
func pypiPeople(header mail.Header) []Person {
	for _, role := range []string{"Maintainer", "Author"} {
		names, mailboxes := parsePeople(header.Get(role)), parsePeople(header.Get(role+"-email"))
		unnamed := !slices.ContainsFunc(mailboxes, func(p Person) bool { return p.Name != "" })
		if unnamed && len(names) > 0 {
			if len(names) == len(mailboxes) {
				for i := range names {
					names[i].Email = mailboxes[i].Email
				}
			}
			return names
		}
		if people := slices.Concat(names, mailboxes); len(people) > 0 {
			return people
		}
	}
	return nil
}
