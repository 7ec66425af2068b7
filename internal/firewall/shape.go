package firewall

import (
	"path"
	"regexp"
	"strings"

	"memoryguard/internal/firewall/secret"
	"memoryguard/internal/firewall/shellflow"
	"memoryguard/internal/jsondoc"
	"memoryguard/internal/text/plaintext"
)

// neverTrusted programs can do too much harm with the same shape of words.
const neverTrusted = "rm rmdir dd mkfs shred truncate chmod chown kill pkill sudo doas su mv ssh xargs find sed awk"

var plainPath = regexp.MustCompile(`^[\w.-]*/[\w./-]*$|^[\w-]+\.\w+$`)

func (r *Reading) commands() (commands [][]string) {
	for _, arg := range r.arguments {
		commands = append(commands, arg.Commands...)
	}
	return commands
}

// Shape is the digest under which calls like this one earn trust, or 0 if it can
// earn none. Shell commands share a shape when they differ only in which of the
// project's files they name; other calls, only in their free text.
func (r *Reading) Shape() int64 {
	parts := []string{"firewall shape:", r.Tool, r.Folder}
	if r.Definition != nil {
		parts = append(parts, string(jsondoc.Encode(Pinned(r.Definition))))
	}
	for _, arg := range r.arguments {
		if arg.Dynamic {
			return 0
		}
		if arg.destination && !arg.script {
			parts = append(parts, flatten(r.Input[arg.name]))
		}
		if arg.script || len(r.commands()) == 0 {
			parts = append(parts, arg.name)
		}
		for _, send := range arg.Sends {
			parts = append(parts, send.Host)
		}
	}
	for _, command := range r.commands() {
		if plaintext.Among(path.Base(command[0]), neverTrusted) {
			return 0
		}
		parts = append(parts, "\n", command[0])
		for _, word := range command[1:] {
			if plainPath.MatchString(word) && r.inProject(shellflow.Resolve(r.Folder, word)) {
				word = "FILE"
			}
			parts = append(parts, word)
		}
	}
	files := r.files()
	for _, write := range r.writes {
		files = append(files, write.Path)
	}
	for _, file := range files {
		if !r.inProject(file) {
			return 0
		}
	}
	for _, arg := range r.arguments {
		parts = append(parts, arg.Scripts...)
		if len(arg.Copies) > 0 {
			parts = append(parts, "writes")
		}
	}
	return r.digest(strings.Join(parts, "\x00"))
}

// inProject is false for hidden files too, which configure the tools that would run them.
func (r *Reading) inProject(file string) bool {
	rest, under := strings.CutPrefix(file+"/", shellflow.Resolve(r.Folder, ".")+"/")
	return r.Folder != "" && under && !strings.Contains(strings.ReplaceAll("/"+rest, "/.../", "/"), "/.") && !secret.IsFile(file)
}
