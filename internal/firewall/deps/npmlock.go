package deps

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"path"
	"regexp"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"
	"go.yaml.in/yaml/v3"
)

// readPackageLock reads versions 1 to 3 of npm's lock file.
func readPackageLock(data []byte, _ installation) (graph, error) {
	if err := json.Unmarshal(data, new(struct{})); err != nil {
		return nil, err
	}
	lock, packages := gjson.ParseBytes(data), tree{}
	if !lock.Get("lockfileVersion").Exists() && !lock.Get("dependencies").Exists() {
		return nil, errors.New("it has no lockfileVersion")
	}
	if !lock.Get("packages").Exists() {
		packages.addNested("", lock)
	}
	for at, entry := range lock.Get("packages").Map() {
		if nameAt(at) != "" && !entry.Get("link").Bool() {
			packages[at] = placed{ID{cmp.Or(entry.Get("name").Str, nameAt(at)), entry.Get("version").Str}, required(entry, dependencyFields...)}
		}
	}
	return packages.graph(path.Clean), nil
}

// addNested reads version 1, whose entries nest as the folders do.
func (t tree) addNested(at string, parent gjson.Result) {
	for name, entry := range parent.Get("dependencies").Map() {
		below, id := path.Join(at, nodeModules, name), ID{name, entry.Get("version").Str}
		if aliased, ok := strings.CutPrefix(id.Version, "npm:"); ok {
			id = splitID(aliased)
		}
		t[below] = placed{id, required(entry, "requires")}
		t.addNested(below, entry)
	}
}

// splitID reads name@version, where the name may start with a scope's @.
func splitID(text string) ID {
	if at := strings.Index(text[min(1, len(text)):], "@"); at >= 0 {
		return ID{text[:at+1], text[at+2:]}
	}
	return ID{Name: text}
}

// readPnpmLock reads versions 6 and 9.
func readPnpmLock(data []byte, _ installation) (graph, error) {
	type entries map[string]struct {
		Dependencies map[string]string
		Optional     map[string]string `yaml:"optionalDependencies"`
	}
	var lock struct {
		Version             string `yaml:"lockfileVersion"`
		Packages, Snapshots entries
	}
	// A first document may lock pnpm itself.
	for decoder := yaml.NewDecoder(bytes.NewReader(data)); ; {
		next := lock
		next.Packages, next.Snapshots = nil, nil
		if err := decoder.Decode(&next); errors.Is(err, io.EOF) {
			break
		} else if err != nil {
			return nil, err
		}
		lock = next
	}
	if version, err := strconv.ParseFloat(lock.Version, 64); err != nil || version < 6 {
		return nil, fmt.Errorf("its lockfileVersion is %q; pnpm 8 or later writes one that can be read", lock.Version)
	}
	// The peers that a package was resolved with follow in brackets.
	idOf := func(key string) ID {
		key, _, _ = strings.Cut(strings.TrimPrefix(key, "/"), "(")
		return splitID(key)
	}
	packages := graph{}
	for _, listed := range []entries{lock.Packages, lock.Snapshots} {
		for key, entry := range listed {
			needs := packages[idOf(key)]
			for _, versions := range []map[string]string{entry.Dependencies, entry.Optional} {
				for name, version := range versions {
					// An alias has a whole key for its version. Whichever is no package is dropped later.
					needs = append(needs, idOf(name+"@"+version), idOf(version))
				}
			}
			packages[idOf(key)] = needs
		}
	}
	return packages, nil
}

var yarnField = regexp.MustCompile(`^"?([^\s":]+)"?:?\s*"?(.*?)"?$`)

// readYarnLock reads Yarn 1's own format and the YAML of later versions, which are laid out alike.
func readYarnLock(data []byte, _ installation) (graph, error) {
	if len(bytes.TrimSpace(data)) == 0 {
		return nil, errors.New("it is empty")
	}
	type entry struct {
		id       ID
		requires []string
	}
	entries := map[string]*entry{}
	var current *entry
	section, number, fieldDepth := "", 0, 0
	for line := range strings.Lines(string(data)) {
		number++
		text := strings.TrimSpace(line)
		depth, field := strings.Index(line, text), yarnField.FindStringSubmatch(text)
		switch {
		case text == "" || text[0] == '#':
		case depth == 0 && strings.HasSuffix(text, ":"):
			current, fieldDepth = &entry{}, 0
			for wanted := range strings.SplitSeq(strings.TrimSuffix(text, ":"), ",") {
				wanted = strings.Trim(wanted, `" `)
				entries[wanted], current.id.Name = current, yarnName(wanted)
			}
		case depth == 0 || current == nil || field == nil:
			return nil, fmt.Errorf("line %d is not part of a Yarn lock file", number)
		case fieldDepth == 0 || depth <= fieldDepth:
			section, fieldDepth = field[1], depth
			if section == "version" {
				current.id.Version = field[2]
			}
		case section == "dependencies" || section == "optionalDependencies":
			current.requires = append(current.requires, field[1]+"@"+field[2], field[1]+"@npm:"+field[2])
		}
	}
	maps.DeleteFunc(entries, func(wanted string, _ *entry) bool {
		return wanted == "__metadata" || strings.Contains(wanted, "@workspace:")
	})
	packages := graph{}
	for _, e := range entries {
		needs := packages[e.id]
		for _, wanted := range e.requires {
			if needed := entries[wanted]; needed != nil {
				needs = append(needs, needed.id)
			}
		}
		packages[e.id], e.requires = needs, nil
	}
	return packages, nil
}

// yarnName is the package that name@range or alias@npm:name@range asks for.
func yarnName(wanted string) string {
	id := splitID(wanted)
	if aliased, ok := strings.CutPrefix(id.Version, "npm:"); ok && splitID(aliased).Version != "" {
		return splitID(aliased).Name
	}
	return id.Name
}
