package shellflow

import (
	"path"
	"regexp"
	"slices"
	"strings"

	"memoryguard/internal/text/plaintext"
)

// installer is a way to ask a registry for packages.
type installer struct {
	registry string
	// verbs come between the program and the names.
	verbs string
	// runs is true if the words after the first name are the package's own.
	runs bool
}

var installers = map[string]installer{
	"pip": {"pypi", "install download", false}, "uv": {"pypi", "add install", false}, "pipx": {"pypi", "install run", true},
	"poetry": {"pypi", "add", false}, "pdm": {"pypi", "add", false}, "pipenv": {"pypi", "install", false}, "uvx": {"pypi", "", true},
	"npm": {"npm", "install i add", false}, "pnpm": {"npm", "add install i dlx", false}, "yarn": {"npm", "add dlx", false},
	"bun": {"npm", "add install i", false}, "npx": {"npm", "", true}, "bunx": {"npm", "", true},
	"cargo": {"crates", "add install", false}, "gem": {"rubygems", "install", false}, "bundle": {"rubygems", "add", false},
}

const installerFlags = "-r --requirement -c --constraint -e --editable -i --index-url --extra-index-url -t --target -f --find-links " +
	"--python --group -G --prefix --registry -w --workspace --filter --features -F --version -v --path --git -p --extra"

var packageName = regexp.MustCompile(`^((?:@[\w.-]+/)?[A-Za-z0-9][\w.-]*)(?:$|[\[@=<>~!;: ])`)

func installs(words []word) (packages []Package) {
	if len(words) > 2 && words[1].text == "-m" {
		words = words[2:]
	}
	tool, known := installers[versionSuffix.ReplaceAllString(path.Base(words[0].text), "")]
	if !known {
		return nil
	}
	flags := installerFlags
	if tool.registry != "rubygems" {
		flags = strings.Replace(flags, " -v ", " ", 1)
	}
	names := operands(options(words[1:], flags))
	if tool.verbs != "" {
		verb := slices.IndexFunc(names, func(w word) bool { return plaintext.Among(w.text, tool.verbs) })
		if verb < 0 || verb > 1 {
			return nil
		}
		names = names[verb+1:]
	}
	if tool.runs {
		names = names[:min(1, len(names))]
	}
	for _, name := range names {
		if match := packageName.FindStringSubmatch(name.text); match != nil {
			packages = append(packages, Package{tool.registry, match[1]})
		}
	}
	return packages
}
