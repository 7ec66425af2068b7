// Package shellflow reads a shell command, without running it, and says what it
// would send where, copy, install and print.
package shellflow

import (
	"cmp"
	"path"
	"regexp"
	"slices"
	"strings"
)

// Kind is what a piece of data is made from.
type Kind int

// The kinds of data.
const (
	// Text is written in the command itself.
	Text Kind = iota
	// File is the content of the file at a path.
	File
	// Tree is the content of all files under a path.
	Tree
	// Variable is an inherited environment variable, or Environment.
	Variable
	// Page is what a host serves to anyone.
	Page
	// Reply is what a host answers to a request that carried data or credentials.
	Reply
	// Unknown is the output of a program that is not understood.
	Unknown
	// Dump is a listing of settings, secrets among them, by the command that it names.
	Dump
	// Worktree is what git would add from under a path, which leaves out the files that it ignores.
	Worktree
	// Commits is all that was ever added to the repository of a folder, and Unpushed what was since the last push.
	Commits
	Unpushed
)

// Environment is the Variable that stands for all of them.
const Environment = "*"

// Inherited is the host that an inherited variable names, as in $API_URL/users.
const Inherited = "$"

// Item is one ingredient of some data.
type Item struct {
	Kind  Kind
	Value string
}

// Data is everything that a word, a stream or a file may be made from.
type Data []Item

// Send is data that leaves for a host.
type Send struct {
	// Host is empty if the command does not show it.
	Host string
	Data Data
	// Credential is true if the data signs the request in and is not its payload.
	Credential bool
}

// Copy is data that is written to a file.
type Copy struct {
	Path string
	Data Data
}

// Package is a name that a package manager is told to fetch.
type Package struct{ Registry, Name string }

// Flow is what a command would do.
type Flow struct {
	Sends    []Send
	Copies   []Copy
	Installs []Package
	// Scripts are the files that it would run.
	Scripts []string
	// Output is what it would print.
	Output Data
	// Consumed is what it gives to programs that are not understood, which may well print something else.
	Consumed Data
	// Selects are the names that it picks out of what it reads, as in grep NAME or jq .name.
	Selects []string
	// Stages is what it adds to the repository of each folder.
	Stages []Copy
	// Commands are the words of each program that it would start.
	Commands [][]string
	// Dynamic is true if what it does depends on more than its words.
	Dynamic bool
}

func join(parts ...Data) Data {
	data := slices.Concat(parts...)
	slices.SortFunc(data, func(a, b Item) int { return cmp.Or(cmp.Compare(a.Kind, b.Kind), strings.Compare(a.Value, b.Value)) })
	return slices.Compact(data)
}

var homeFolder = regexp.MustCompile(`^(?:/home/[^/]+|(?:[A-Za-z]:)?/Users/[^/]+|/root|\$\{HOME\})(/|$)`)

// Resolve gives one name to a file however it is reached from the folder. Every
// home folder is ~, as the reader does not know whose shell it is.
func Resolve(folder, file string) string {
	file = strings.ReplaceAll(file, `\`, "/")
	absolute := strings.IndexAny(file, "/~$") == 0 || strings.Index(file, ":/") == 1
	if !absolute {
		file = path.Join(strings.ReplaceAll(folder, `\`, "/"), file)
	}
	return homeFolder.ReplaceAllString(path.Clean(file), "~$1")
}

// Host returns the host of a URL, of user@host:path or of a bare address, in lower
// case. It is empty if a variable hides the domain.
func Host(address string) string {
	if scheme, rest, found := strings.Cut(address, "://"); found && !strings.ContainsAny(scheme, "/?#") {
		address = rest
	}
	if end := strings.IndexAny(address, `/?#\`); end >= 0 {
		address = address[:end]
	}
	address = address[strings.LastIndex(address, "@")+1:]
	if inner, bracketed := strings.CutPrefix(address, "["); bracketed {
		address, _, _ = strings.Cut(inner, "]")
	} else {
		address, _, _ = strings.Cut(address, ":")
	}
	if end := strings.LastIndex(address, "}"); end >= 0 {
		if _, address, _ = strings.Cut(address[end:], "."); !strings.Contains(address, ".") {
			return ""
		}
	}
	return strings.TrimSuffix(strings.ToLower(strings.TrimSpace(address)), ".")
}
