package shellflow

import (
	"slices"
	"strings"

	"memoryguard/internal/firewall/secret"
)

// git follows what goes into a repository, and where it is pushed. message is the text of the command's words.
func (r *reader) git(list []option, message Data) {
	defer func(folder string) { r.folder = folder }(r.folder)
	for _, o := range list {
		if o.is("-C") {
			r.folder = Resolve(r.folder, o.value.text)
		}
	}
	names := operands(list)
	verb, names := names[0].text, names[1:]
	switch verb {
	case "add", "stage":
		if len(names) == 0 {
			names = []word{{text: "."}}
		}
		r.stage(r.added(names))
	case "commit":
		if has(list, "-a --all") {
			names = []word{{text: "."}}
		}
		r.stage(join(message, r.added(names)))
	case "push":
		host := ""
		if len(names) > 0 && remotePath.MatchString(names[0].text) {
			host = Host(names[0].text)
		}
		r.push(host)
	case "remote":
		// A later push names only the remote, so this is where its host shows.
		if len(names) > 2 && remotePath.MatchString(names[2].text) && (names[0].text == "add" || names[0].text == "set-url") {
			r.send(Host(names[2].text), Data{{Commits, Resolve(r.folder, ".")}}, false)
		}
	}
}

// added is what the paths hold, with what this same command copied under them.
func (r *reader) added(paths []word) Data {
	data := r.contents(paths, File)
	for _, name := range paths {
		folder := Resolve(r.folder, strings.TrimSuffix(name.text, "*"))
		data = append(data, Item{Worktree, folder})
		r.work += len(r.Copies)
		for _, copied := range r.Copies {
			// A file that is secret by name is taken to be ignored.
			if strings.HasPrefix(copied.Path, folder+"/") && !secret.IsFile(copied.Path) && r.work <= maxWork {
				data = append(data, copied.Data...)
				r.work += len(copied.Data)
			}
		}
	}
	return join(data)
}

func (r *reader) stage(data Data) {
	r.Stages = append(r.Stages, Copy{Resolve(r.folder, "."), data})
}

// push sends a named remote, whose host is empty, only what it may not have yet.
func (r *reader) push(host string) {
	kind := Commits
	if host == "" {
		kind = Unpushed
	}
	data := []Data{{{kind, Resolve(r.folder, ".")}}}
	for _, staged := range r.Stages {
		data = append(data, staged.Data)
	}
	r.send(host, join(slices.Concat(data...)), false)
}
