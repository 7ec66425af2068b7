package deps

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"

	"memoryguard/internal/jsondoc"
)

// readTOMLLock reads the lock files of uv, Poetry and PDM, and pylock.toml.
func readTOMLLock(data []byte, installed installation) (graph, error) {
	type entry struct {
		Name, Version     string
		Source, Directory map[string]any
		Dependencies      any
		Optional          map[string]any `toml:"optional-dependencies"`
	}
	var lock struct {
		Package, Packages []entry
		Version, Metadata any
		LockVersion       any `toml:"lock-version"`
	}
	if err := toml.Unmarshal(data, &lock); err != nil {
		if placed, ok := errors.AsType[*toml.DecodeError](err); ok {
			line, _ := placed.Position()
			err = fmt.Errorf("line %d: %w", line, err)
		}
		return nil, err
	}
	entries := slices.Concat(lock.Package, lock.Packages)
	if len(entries) == 0 && lock.Version == nil && lock.Metadata == nil && lock.LockVersion == nil {
		return nil, errors.New("it has neither packages nor a version")
	}
	requires := graph{}
	for _, e := range entries {
		own := e.Source["editable"] != nil || e.Source["virtual"] != nil || e.Source["type"] == "directory" || e.Directory != nil
		if own {
			continue
		}
		if e.Name == "" {
			return nil, errors.New("a package has no name")
		}
		id := ID{pypiName(e.Name), e.Version}
		requires[id] = append(requires[id], requiredBy(e.Dependencies)...)
		// uv lists only the extras that are in use.
		for _, extra := range e.Optional {
			requires[id] = append(requires[id], requiredBy(extra)...)
		}
	}
	return installed.completed(requires), nil
}

// requiredBy reads a table by name, a list of tables, or a list of requirements.
func requiredBy(dependencies any) (needs []ID) {
	table, _ := dependencies.(map[string]any)
	for name := range table {
		needs = append(needs, ID{Name: name})
	}
	list, _ := dependencies.([]any)
	for _, dependency := range list {
		switch dependency := dependency.(type) {
		case map[string]any:
			needs = append(needs, ID{jsondoc.String(dependency, "name"), jsondoc.String(dependency, "version")})
		case string:
			if match := requirement.FindStringSubmatch(dependency); match != nil {
				needs = append(needs, ID{Name: match[1]})
			}
		}
	}
	return needs
}

// completed takes the dependencies from the installed packages, if a lock file records none.
func (i installation) completed(requires graph) graph {
	for _, names := range requires {
		if len(names) > 0 {
			return byName(requires)
		}
	}
	known := map[string][]ID{}
	for id, needs := range i.graph {
		for _, needed := range needs {
			known[id.Name] = append(known[id.Name], ID{Name: needed.Name})
		}
	}
	for id := range requires {
		requires[id] = known[id.Name]
	}
	return byName(requires)
}

func readPipfileLock(data []byte, installed installation) (graph, error) {
	var lock struct {
		Default, Develop map[string]struct{ Version, Path string }
	}
	if err := json.Unmarshal(data, &lock); err != nil {
		return nil, err
	}
	if lock.Default == nil {
		return nil, errors.New(`it has no "default" section`)
	}
	requires := graph{}
	maps.Copy(lock.Default, lock.Develop)
	for name, entry := range lock.Default {
		if entry.Path == "" {
			requires[ID{pypiName(name), strings.TrimLeft(entry.Version, "=")}] = nil
		}
	}
	return installed.completed(requires), nil
}

// readRequirements reads a list for pip, with the "via" comments by which pip-compile and uv say what needs each line.
func readRequirements(data []byte, installed installation) (graph, error) {
	if installed.place != "" {
		return nil, errOnlyAList
	}
	requires, needs := graph{}, map[string][]ID{}
	current, inVia, number := "", false, 0
	for line := range strings.Lines(string(data)) {
		number++
		text, comment, _ := strings.Cut(line, "#")
		text = strings.TrimSpace(text)
		match := requirement.FindStringSubmatch(text)
		switch {
		case match != nil:
			current, inVia = pypiName(match[1]), false
			requires[ID{current, match[3]}] = nil
		case text == "", strings.HasPrefix(text, "--hash"):
		case text[0] == '-' || text[0] == '.' || strings.Contains(text, "/"):
			current = "" // An option, a path or a URL.
		default:
			return nil, fmt.Errorf("line %d is not a requirement", number)
		}
		words := strings.Fields(strings.ReplaceAll(comment, ",", " "))
		if len(words) > 0 && words[0] == "via" {
			words, inVia = words[1:], true
		} else if !strings.HasPrefix(comment, "  ") {
			inVia = false
		}
		if inVia && current != "" {
			for _, dependent := range words {
				needs[pypiName(dependent)] = append(needs[pypiName(dependent)], ID{Name: current})
			}
		}
	}
	for id := range requires {
		requires[id] = needs[id.Name]
	}
	return byName(requires), nil
}
