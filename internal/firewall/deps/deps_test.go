package deps

import (
	"fmt"
	"maps"
	"math"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"
)

type files = map[string]string

// project writes the files. Content that starts with -> makes a link.
func project(t *testing.T, sets ...files) string {
	t.Helper()
	folder, all := t.TempDir(), files{}
	for _, set := range sets {
		maps.Copy(all, set)
	}
	for name, content := range all {
		name = filepath.Join(folder, name)
		err := os.MkdirAll(filepath.Dir(name), 0o700)
		if target, link := strings.CutPrefix(content, "->"); link && err == nil {
			err = os.Symlink(target, name)
		} else if err == nil {
			err = os.WriteFile(name, []byte(content), 0o600)
		}
		if err != nil {
			t.Fatal(err)
		}
	}
	return folder
}

func examine(t *testing.T, sets ...files) Report {
	t.Helper()
	reports, err := Examine(project(t, sets...), 0)
	if err != nil || len(reports) != 1 {
		t.Fatal(reports, err)
	}
	return reports[0]
}

func summary(report Report) string {
	text := fmt.Sprint(report.Packages, "/", report.Dependencies)
	for _, m := range report.Maintainers {
		text += fmt.Sprintf(" %s:%.4f:%d", m.Name, m.Rank, m.Reaches)
	}
	for _, p := range report.Without {
		text += fmt.Sprintf(" %s:%.4f:%s", p.Name, p.Rank, p.Why)
	}
	return text
}

// In every project here, web and cli need fmt, which needs pad. With x for web and for cli, fmt has
// x + 0.85·2x = 2.7x and pad has x + 0.85·2.7x = 3.295x, so x = 1/7.995.
const ranked = "4/3 Ada Quill:0.5372:4 Bo Reed:0.3377:3 cli:0.1251:nobody_named"

const (
	webManifest = `{"name":"web","version":"1.0.0","author":"Ada Quill <ADA@quill.example> (https://quill.example)","dependencies":{"@kit/fmt":"^2"}}`
	cliManifest = `{"name":"cli","version":"1.0.0","author":"","dependencies":{"@kit/fmt":"^2"},"devDependencies":{"web":"*"}}`
	fmtManifest = `{"name":"@kit/fmt","version":"2.0.0","author":"Gone Away","maintainers":[{"name":"Bo Reed"}],"optionalDependencies":{"padding":"npm:pad@3"}}`
	padManifest = `{"name":"pad","version":"3.0.0","author":{"name":"Ada Quill","email":"ada@work.example"}}`
)

var modules = files{
	"node_modules/web/package.json": webManifest, "node_modules/cli/package.json": cliManifest, "node_modules/@kit/fmt/package.json": fmtManifest,
	"node_modules/@kit/fmt/node_modules/padding/package.json": padManifest, "node_modules/.bin/web": "->../web/gone",
	"node_modules/own": "->../packages/own", "packages/own/package.json": `{"name":"own"}`, "packages/own/node_modules/own": "->..",
}

var site = files{
	".venv/lib/python3.12/site-packages/web-1.dist-info/METADATA": "Name: Web\nVersion: 1\nAuthor: Ada Quill\nAuthor-email: ada@quill.example\n" +
		"License: One\n        \n        two\nRequires-Dist: Kit.Fmt[wide] (>=2)\n\nAuthor: Only Prose\n",
	".venv/lib/python3.12/site-packages/cli-1.dist-info/METADATA": "Name: cli\nVersion: 1\nAuthor: UNKNOWN\nRequires-Dist: kit_fmt\nRequires-Dist: web; extra == 'test'\n",
	".venv/lib/python3.12/site-packages/kit_fmt-2.dist-info/METADATA": "Name: kit-fmt\nVersion: 2\nAuthor: Gone Away\n" +
		"Maintainer-email: \"Bo Reed\" <bo@reed.example>\nRequires-Dist: pad; extra == \"wide\"\nRequires-Dist: absent; os_name == 'nt'\n",
	".venv/lib/python3.12/site-packages/pad-3.egg-info/PKG-INFO":         "Name: pad\nVersion: 3\nAuthor-email: Ada Quill <ada@work.example>\n",
	".venv/lib/python3.12/site-packages/own-1.dist-info/direct_url.json": `{"dir_info":{"editable":true}}`,
	"own.egg-info/PKG-INFO": "Name: own\n",
}

var npmLocks = map[string]files{
	"npm 3": {"package-lock.json": `{"lockfileVersion":3,"packages":{"":{"name":"shop"},"packages/own":{},"node_modules/own":{"link":true},
		"node_modules/web":` + webManifest + `,"node_modules/cli":` + cliManifest + `,"node_modules/@kit/fmt":` + fmtManifest + `,
		"node_modules/@kit/fmt/node_modules/padding":{"name":"pad","version":"3.0.0"}}}`},
	"npm 1": {"package-lock.json": `{"lockfileVersion":1,"dependencies":{
		"web":{"version":"1.0.0","requires":{"@kit/fmt":"^2"}},"cli":{"version":"1.0.0","requires":{"@kit/fmt":"^2"}},
		"@kit/fmt":{"version":"2.0.0","requires":{"padding":"npm:pad@3"},"dependencies":{"padding":{"version":"npm:pad@3.0.0"}}}}}`},
	"pnpm 9": {"pnpm-lock.yaml": `lockfileVersion: '9.0'
packages: {web@1.0.0: {}, cli@1.0.0: {}, '@kit/fmt@2.0.0': {}, pad@3.0.0: {}}
snapshots:
  web@1.0.0: {dependencies: {'@kit/fmt': 2.0.0(pad@3.0.0)}}
  cli@1.0.0: {dependencies: {'@kit/fmt': 2.0.0(pad@3.0.0)}}
  '@kit/fmt@2.0.0(pad@3.0.0)': {optionalDependencies: {padding: pad@3.0.0}}
`},
	"pnpm 6": {"pnpm-lock.yaml": `lockfileVersion: '6.0'
packages:
  /web@1.0.0: {dependencies: {'@kit/fmt': 2.0.0}}
  /cli@1.0.0: {dependencies: {'@kit/fmt': 2.0.0}}
  /@kit/fmt@2.0.0: {dependencies: {padding: /pad@3.0.0}}
  /pad@3.0.0: {dev: false}
`},
	"Yarn 1": {"yarn.lock": `# yarn lockfile v1
"@kit/fmt@^2", "@kit/fmt@>=1 <3":
  version "2.0.0"
  optionalDependencies:
    padding "npm:pad@3"
cli@1:
  version "1.0.0"
  dependencies:
    "@kit/fmt" ">=1 <3"
"padding@npm:pad@3":
  version "3.0.0"
web@1:
  version "1.0.0"
  dependencies:
    "@kit/fmt" "^2"
`},
	"Yarn 4": {"yarn.lock": `__metadata:
  version: 8
"@kit/fmt@npm:^2, @kit/fmt@npm:2":
  version: 2.0.0
  dependencies:
    pad: 3
"cli@npm:1":
  version: 1.0.0
  dependencies:
    "@kit/fmt": "npm:2"
  bin:
    web: 1
"pad@npm:3":
  version: 3.0.0
"shop@workspace:.":
  version: 0.0.0-use.local
"web@npm:1":
  version: 1.0.0
  dependencies:
    "@kit/fmt": "npm:^2"
`},
}

var pythonLocks = map[string]files{
	"uv": {"uv.lock": `version = 1
package = [
  {name = "shop", source = {virtual = "."}, dependencies = [{name = "web"}]},
  {name = "web", version = "1", dependencies = [{name = "kit-fmt", extra = ["wide"]}]},
  {name = "cli", version = "1", dependencies = [{name = "kit-fmt"}]},
  {name = "kit-fmt", version = "2", optional-dependencies = {wide = [{name = "pad"}]}},
  {name = "pad", version = "3"},
]`},
	"Poetry": {"poetry.lock": `package = [
  {name = "web", version = "1", dependencies = {"Kit.Fmt" = {version = ">=2"}}}, {name = "cli", version = "1", dependencies = {kit_fmt = "*"}},
  {name = "kit-fmt", version = "2", dependencies = {pad = "*"}}, {name = "pad", version = "3"},
]`},
	"PDM": {"pdm.lock": `package = [
  {name = "web", version = "1", dependencies = ["kit-fmt[wide]>=2"]}, {name = "cli", version = "1", dependencies = ["kit-fmt"]},
  {name = "kit-fmt", version = "2"}, {name = "kit-fmt", version = "2", dependencies = ["kit-fmt==2", "pad"]}, {name = "pad", version = "3"},
]`},
	"pylock": {"pylock.toml": `packages = [{name = "web"}, {name = "cli"}, {name = "kit-fmt"}, {name = "pad"}]`},
	"Pipenv": {"Pipfile.lock": `{"default":{"web":{"version":"==1"},"kit_fmt":{},"pad":{},"own":{"path":"."}},"develop":{"cli":{}}}`},
	"pip":    {"requirements.txt": "web\ncli\n"},
}

func TestEveryFormGivesTheSameRanking(t *testing.T) {
	for _, kind := range []struct {
		installed files
		locks     map[string]files
	}{{modules, npmLocks}, {site, pythonLocks}} {
		if got := summary(examine(t, kind.installed)); got != ranked {
			t.Errorf("with no lock file: %s", got)
		}
		for name, lock := range kind.locks {
			fromWindows := files{}
			for file, text := range lock {
				fromWindows[file], _ = unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(strings.ReplaceAll(text, "\n", "\r\n"))
			}
			for _, saved := range []files{lock, fromWindows} {
				if got := summary(examine(t, kind.installed, saved)); got != ranked {
					t.Errorf("%s: %s", name, got)
				}
			}
		}
	}
}

func TestPnpmsLinksAreFollowed(t *testing.T) {
	const store = "node_modules/.pnpm/"
	report := examine(t, files{
		"node_modules/web": "->.pnpm/web@1/node_modules/web", "node_modules/cli": "->.pnpm/cli@1/node_modules/cli",
		store + "web@1/node_modules/web/package.json": webManifest, store + "web@1/node_modules/@kit/fmt": "->../../../fmt@2/node_modules/@kit/fmt",
		store + "cli@1/node_modules/cli/package.json": cliManifest, store + "cli@1/node_modules/@kit/fmt": "->../../../fmt@2/node_modules/@kit/fmt",
		store + "fmt@2/node_modules/@kit/fmt/package.json": fmtManifest, store + "fmt@2/node_modules/padding": "->../../pad@3/node_modules/pad",
		store + "pad@3/node_modules/pad/package.json": padManifest,
	})
	if got := summary(report); got != ranked {
		t.Error(got)
	}
}

func TestItSaysWhyAMaintainerIsMissing(t *testing.T) {
	report := examine(t, files{"requirements.txt": "-e .\ncli==1  # via -r requirements.in\nKit_Fmt[wide]==2 \\\n    --hash=sha256:00\n" +
		"    # via\n    #   cli\n    #   web\npad==3 ; os_name != 'nt'\n    # via kit-fmt\n# web comes last\nweb>=1\n"})
	const want = "4/3 pad:0.4121:not_installed kit-fmt:0.3377:not_installed cli:0.1251:not_installed web:0.1251:not_installed"
	if got := summary(report); got != want || report.Advice == "" {
		t.Errorf("%s; %q", got, report.Advice)
	}
	if got := summary(examine(t, files{"node_modules/cut/package.json": `{"na`})); got != "1/0 cut:1.0000:unreadable" {
		t.Error(got)
	}
}

func TestADamagedLockFileIsNamed(t *testing.T) {
	for _, e := range ecosystems {
		for _, lock := range e.locks {
			if _, err := Examine(project(t, files{lock.name: "<<<<<<< HEAD\n"}), 0); err == nil || !strings.Contains(err.Error(), lock.name) {
				t.Errorf("%s: %v", lock.name, err)
			}
		}
	}
	if _, err := Examine(t.TempDir(), 0); err == nil || !strings.Contains(err.Error(), "no lock file") {
		t.Errorf("an empty folder: %v", err)
	}
}

func TestRanksAddUpInACycle(t *testing.T) {
	ranks := pageRank([][]int{{1}, {0}, {0}})
	// The third gets only its share of the jumps, and the first 0.05 + 0.85·(second + third).
	for i, want := range []float64{18.0 / 37, 0.05 + 0.85*18/37, 0.05} {
		if math.Abs(ranks[i]-want) > 1e-9 {
			t.Errorf("got %v", ranks)
		}
	}
}

func TestPeople(t *testing.T) {
	for list, want := range map[string]string{
		`"Quill, Ada" <ada@quill.example>, Bo Reed <bo@reed.example>`: "[{Quill, Ada ada@quill.example} {Bo Reed bo@reed.example}]",
		"Reed Works, Inc. (https://reed.example/a,b), et al.":         "[{Reed Works, Inc. }]",
		"ada@quill.example": "[{ ada@quill.example}]",
	} {
		if got := fmt.Sprint(parsePeople(list)); got != want {
			t.Errorf("%s: %s", list, got)
		}
	}
}

func TestALockWithTwoVersionsKeepsThemApart(t *testing.T) {
	report := examine(t, files{"uv.lock": "[[package]]\rname = 'web'\rdependencies = [{name = 'pad', version = '2'}]\r" +
		"[[package]]\rname = 'pad'\rversion = '1'\r[[package]]\rname = 'pad'\rversion = '2'\r"})
	if report.Dependencies != 1 || report.Without[0].ID != (ID{"pad", "2"}) {
		t.Errorf("%+v", report)
	}
}

func TestContributorsCountOnlyWhereNobodyElseIsNamed(t *testing.T) {
	report := examine(t, files{
		"node_modules/a/package.json": `{"contributors":["Bo Reed"]}`,
		"node_modules/b/package.json": `{"author":"Ada Quill","contributors":["Bo Reed"]}`,
	})
	if got := summary(report); got != "2/0 Ada Quill:0.5000:1 Bo Reed:0.5000:1" {
		t.Error(got)
	}
}
