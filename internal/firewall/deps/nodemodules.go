package deps

import (
	"cmp"
	"errors"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strings"

	"github.com/tidwall/gjson"
)

const nodeModules = "node_modules"

// placed is a package in a tree of node_modules folders, with the names that it requires.
type placed struct {
	id       ID
	requires []string
}

// tree holds packages by their paths.
type tree map[string]placed

// graph resolves each name as Node does, in the nearest node_modules above. follow gives the path that a link leads to.
func (t tree) graph(follow func(string) string) graph {
	packages := graph{}
	for at, p := range t {
		needs := packages[p.id]
		for _, name := range p.requires {
			for folder, below := at, ""; folder != below; folder, below = path.Dir(folder), folder {
				if needed, found := t[follow(path.Join(folder, nodeModules, name))]; found {
					needs = append(needs, needed.id)
					break
				}
			}
		}
		packages[p.id] = needs
	}
	return packages
}

// required lists the names under a package's fields of dependencies.
func required(entry gjson.Result, fields ...string) (names []string) {
	for _, field := range fields {
		for name := range entry.Get(field).Map() {
			names = append(names, name)
		}
	}
	return names
}

var dependencyFields = []string{"dependencies", "optionalDependencies", "peerDependencies"}

// nameAt is the name under which a path was installed, or "" for one of the project's own.
func nameAt(at string) string {
	if i := strings.LastIndex("/"+at, "/"+nodeModules+"/"); i >= 0 {
		return at[i+len(nodeModules)+1:]
	}
	return ""
}

// walker reads the packages under a project's node_modules. Its paths are relative to the project.
type walker struct {
	installation
	root     string
	packages tree
	links    map[string]string
	seen     map[string]bool
}

func readNodeModules(folder string) (installation, error) {
	root, err := filepath.Abs(folder)
	if err == nil {
		root, err = filepath.EvalSymlinks(root)
	}
	if err != nil {
		return installation{}, err
	}
	w := walker{root: root, packages: tree{}, links: map[string]string{}, seen: map[string]bool{}}
	w.metadata, w.advice = map[ID]metadata{}, "Install the packages to read their maintainers, as with: npm ci --ignore-scripts"
	err = w.folder(nodeModules)
	if len(w.packages) > 0 {
		w.place = nodeModules
	}
	w.graph = w.packages.graph(func(at string) string { return cmp.Or(w.links[at], at) })
	return w.installation, err
}

// folder reads a node_modules folder, a scope within one, or pnpm's store.
func (w *walker) folder(at string) error {
	entries, err := os.ReadDir(filepath.Join(w.root, at))
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	for _, entry := range entries {
		switch name := entry.Name(); {
		case err != nil:
		case entry.Type().IsRegular():
		case path.Base(at) == ".pnpm" && entry.IsDir():
			err = w.folder(path.Join(at, name, nodeModules))
		case (name == ".pnpm" || name[0] == '@') && entry.IsDir():
			err = w.folder(path.Join(at, name))
		case name[0] != '.':
			err = w.visit(path.Join(at, name))
		}
	}
	return err
}

func (w *walker) visit(link string) error {
	at, exists := w.real(link)
	if !exists {
		return nil
	}
	w.links[link] = at
	if w.seen[at] {
		return nil
	}
	w.seen[at] = true
	data, err := readText(filepath.Join(w.root, at, "package.json"))
	if nameAt(at) != "" && !errors.Is(err, fs.ErrNotExist) {
		manifest := gjson.ParseBytes(data)
		id := ID{cmp.Or(manifest.Get("name").Str, nameAt(at)), manifest.Get("version").Str}
		w.packages[at] = placed{id, required(manifest, dependencyFields...)}
		w.metadata[id] = metadata{people: npmPeople(manifest), unreadable: err != nil || !gjson.ValidBytes(data)}
	}
	return w.folder(path.Join(at, nodeModules))
}

// real follows links to a folder.
func (w *walker) real(link string) (at string, exists bool) {
	target, err := filepath.EvalSymlinks(filepath.Join(w.root, link))
	if info, statErr := os.Stat(target); err != nil || statErr != nil || !info.IsDir() {
		return "", false
	}
	at, err = filepath.Rel(w.root, target)
	return filepath.ToSlash(at), err == nil
}

// npmPeople are the maintainers and whoever published the package, or else its authors, or else its contributors.
func npmPeople(manifest gjson.Result) (people []Person) {
	for _, fields := range [][]string{{"maintainers", "_npmUser"}, {"author", "authors"}, {"contributors"}} {
		for _, field := range fields {
			for _, entry := range manifest.Get(field).Array() {
				text := entry.Str
				if entry.IsObject() {
					text = `"` + entry.Get("name").Str + `" <` + entry.Get("email").Str + ">"
				}
				people = append(people, parsePeople(text)...)
			}
		}
		if len(people) > 0 {
			break
		}
	}
	return people
}
