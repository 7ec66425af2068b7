// Package deps reads an npm or Python project's dependencies from its files, and
// ranks their maintainers by how much of the project rests on their packages.
package deps

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// Why a package has no maintainer.
const (
	NotInstalled = "not_installed"
	NobodyNamed  = "nobody_named"
	Unreadable   = "unreadable"
)

// ID names one version of a package.
type ID struct {
	Name    string `json:"name"`
	Version string `json:"version"`
}

// graph holds each package with those that it needs. The project's own are left out.
type graph map[ID][]ID

// metadata is what an installed package says of itself.
type metadata struct {
	people     []Person
	unreadable bool
}

// installation is what lies in node_modules or a virtual environment.
type installation struct {
	graph    graph
	metadata map[ID]metadata
	// place is where it was found, and advice is how to make it.
	place, advice string
}

// lockFile is a file that lists a project's packages.
type lockFile struct {
	name string
	read func(data []byte, installed installation) (graph, error)
}

type ecosystem struct {
	registry  string
	installed func(folder string) (installation, error)
	// locks are in order of preference.
	locks []lockFile
}

var ecosystems = []ecosystem{
	{"npm", readNodeModules, []lockFile{
		{"npm-shrinkwrap.json", readPackageLock}, {"package-lock.json", readPackageLock}, {"pnpm-lock.yaml", readPnpmLock}, {"yarn.lock", readYarnLock},
	}},
	{"pypi", readSitePackages, []lockFile{
		{"uv.lock", readTOMLLock}, {"poetry.lock", readTOMLLock}, {"pdm.lock", readTOMLLock}, {"pylock.toml", readTOMLLock},
		{"Pipfile.lock", readPipfileLock}, {"requirements.txt", readRequirements},
	}},
}

// Examine returns a report for each registry that the project in a folder uses, with at most top maintainers; 0 is all.
func Examine(folder string, top int) (reports []Report, err error) {
	if info, err := os.Stat(folder); err != nil {
		return nil, err
	} else if !info.IsDir() {
		return nil, fmt.Errorf("%s is a file; give the project's folder", folder)
	}
	for _, e := range ecosystems {
		installed, err := e.installed(folder)
		if err != nil {
			return nil, err
		}
		packages, source, err := e.packages(folder, installed)
		if err != nil {
			return nil, err
		}
		if source != "" {
			report := rank(packages, installed, top)
			report.Registry, report.Source = e.registry, source
			reports = append(reports, report)
		}
	}
	if len(reports) == 0 {
		return nil, fmt.Errorf("%s has no lock file of npm, pnpm, Yarn, uv, Poetry, PDM or Pipenv, no requirements.txt and no installed packages", folder)
	}
	return reports, nil
}

// errOnlyAList is for a file that names some of the packages, where the installed ones tell more.
var errOnlyAList = errors.New("the file may not list every package")

func (e ecosystem) packages(folder string, installed installation) (_ graph, source string, _ error) {
	for _, lock := range e.locks {
		var packages graph
		data, err := readText(filepath.Join(folder, lock.name))
		if err == nil {
			packages, err = lock.read(data, installed)
		}
		if err == nil {
			return packages, lock.name, nil
		} else if !errors.Is(err, fs.ErrNotExist) && !errors.Is(err, errOnlyAList) {
			return nil, "", fmt.Errorf("read %s: %w", filepath.Join(folder, lock.name), err)
		}
	}
	return installed.graph, installed.place, nil
}

var lineEnds = strings.NewReplacer("\r\n", "\n", "\r", "\n")

// readText returns a file as UTF-8, with one kind of line end.
func readText(path string) ([]byte, error) {
	const limit = 64 << 20
	if info, err := os.Stat(path); err != nil {
		return nil, err
	} else if !info.Mode().IsRegular() || info.Size() > limit {
		return nil, fmt.Errorf("it is not a plain file of at most %d MiB", limit>>20)
	}
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer func() { _ = file.Close() }()
	data, err := io.ReadAll(transform.NewReader(file, unicode.BOMOverride(transform.Nop)))
	return []byte(lineEnds.Replace(string(data))), err
}
