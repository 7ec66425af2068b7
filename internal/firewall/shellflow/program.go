package shellflow

import (
	"encoding/base64"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"memoryguard/internal/text/plaintext"
)

// Programs by how data passes through them.
const (
	// silent programs print nothing of what their files hold.
	silent = "ls test [ stat file wc du df touch mkdir rm rmdir chmod chown true false sleep which type basename dirname " +
		"realpath pwd date unset exit md5sum sha1sum sha256sum sha512sum shasum cksum wait kill"
	// filters print only what they read.
	filters = "cat tac nl head tail less more bat sort uniq cut rev base64 base32 xxd od hexdump strings gzip gunzip zcat " +
		"bzip2 xz zstd fold paste column iconv diff"
	// scripted filters take a pattern or a program first.
	scripted     = "grep egrep fgrep rg ag sed awk gawk jq yq tr"
	shells       = "sh bash zsh dash ksh ash"
	interpreters = "python node deno bun ruby perl php pwsh powershell"
)

// wrappers run the rest of their words as a command. Each has its flags that take a value.
var wrappers = map[string]string{
	"sudo": "-u -g -C -h", "doas": "-u", "env": "-u -C", "command": "", "builtin": "", "exec": "-a", "nohup": "", "time": "-f -o",
	"nice": "-n", "timeout": "-s -k", "stdbuf": "", "setsid": "", "watch": "-n", "busybox": "", "xargs": "-I -n -P -d -L", "sshpass": "-p -f",
}

var versionSuffix = regexp.MustCompile(`[\d.]*(\.exe)?$`)

// run follows one program and returns what it prints.
func (r *reader) run(words []word, stdin Data) Data {
	defer r.leave()
	if !r.enter(len(words)) || len(words) == 0 {
		return nil
	}
	line := make([]string, len(words))
	for i, w := range words {
		line[i] = w.text
	}
	r.Commands = append(r.Commands, line)
	name, args := path.Base(line[0]), words[1:]
	if strings.Contains(line[0], "/") {
		r.runFile(words[0], stdin)
	}
	if body, defined := r.functions[name]; defined {
		for i, arg := range args {
			r.variables[strconv.Itoa(i+1)] = arg
		}
		r.variables["@"] = concat(" ", args...)
		delete(r.functions, name)
		defer func() { r.functions[name] = body }()
		return r.statement(body, stdin)
	}
	if valued, wraps := wrappers[name]; wraps {
		return r.unwrap(name, valued, args, stdin)
	}
	if out, understood := r.network(name, args, stdin); understood {
		return out
	}
	if out, understood := r.local(name, args, stdin); understood {
		return out
	}
	r.Installs = append(r.Installs, installs(words)...)
	if name = versionSuffix.ReplaceAllString(name, ""); plaintext.Among(name, interpreters) || plaintext.Among(name, shells) {
		return r.interpret(name, args, stdin)
	}
	if out := r.settings(name, args); out != nil {
		return out
	}
	return r.unknown(args, stdin, proseFlags(name, args))
}

// proseFlags take text for people, which names no file however it ends.
func proseFlags(program string, args []word) string {
	const common = "-m --message --title --body --subject --description --desc --notes --search"
	switch {
	case program != "gh":
		return common
	case len(args) > 0 && args[0].text == "gist":
		return common + " -d"
	}
	return common + " -t -b -n --comment"
}

func (r *reader) unwrap(name, valued string, args []word, stdin Data) Data {
options:
	for ; len(args) > 0; args = args[1:] {
		text := args[0].text
		variable, value, assigns := strings.Cut(text, "=")
		switch {
		case plaintext.Among(text, valued) && len(args) > 1:
			args = args[1:]
		case assigns:
			r.variables[variable] = args[0].with(value)
		case strings.IndexAny(text, "-0123456789") != 0:
			break options
		}
	}
	switch {
	case name == "env" && len(args) == 0:
		return Data{{Variable, Environment}}
	case name == "xargs":
		return r.run(substitute(args, word{text: computed, from: stdin}), nil)
	}
	return r.run(args, stdin)
}

// substitute puts a word in place of {}, or else at the end.
func substitute(args []word, w word) []word {
	args, found := slices.Clone(args), false
	for i, arg := range args {
		if strings.Contains(arg.text, "{}") {
			args[i], found = word{text: strings.Replace(arg.text, "{}", w.text, 1), from: join(arg.from, w.from)}, true
		}
	}
	if !found {
		args = append(args, w)
	}
	return args
}

func (r *reader) local(name string, args []word, stdin Data) (out Data, understood bool) {
	list := options(args, "")
	names := operands(list)
	switch {
	case plaintext.Among(name, silent), name == "openssl" && slices.ContainsFunc(args, func(w word) bool { return w.text == "-pubout" }):
	case name == "base64" && has(list, "-d -D --decode") && len(stdin) == 1 && stdin[0].Kind == Text:
		decoded, _ := base64.StdEncoding.DecodeString(stdin[0].Value)
		out = Data{{Text, string(decoded)}}
	case plaintext.Among(name, filters):
		out = join(stdin, r.contents(operands(options(args, "-n -c -d -f -w -k -t")), File), r.flagFiles(name, args))
	case plaintext.Among(name, scripted):
		if !strings.HasSuffix(name, "grep") || !has(list, "-q -c -l -L") {
			out = join(stdin, concat(" ", args...).from, r.contents(names[min(1, len(names)):], File))
		}
		if len(names) > 0 && name != "tr" && (!strings.HasSuffix(name, "grep") || !has(list, "-v")) {
			r.selects(names[0].text)
		}
		if plaintext.Among(name, "jq yq") && len(names) > 0 {
			out = narrowed(out, names[0].text)
		}
	case plaintext.Among(name, "echo printf"):
		out = concat(" ", slices.DeleteFunc(slices.Clone(args), func(w word) bool { return plaintext.Among(w.text, `-n -e %s %s\n`) })...).data()
	case plaintext.Among(name, "cd pushd") && len(names) > 0:
		r.folder = Resolve(r.folder, names[0].text)
	case plaintext.Among(name, "printenv set") && len(args) == 0:
		out = Data{{Variable, Environment}}
	case name == "printenv":
		for _, variable := range names {
			out = append(out, Item{Variable, variable.text})
		}
	case plaintext.Among(name, "read mapfile readarray"):
		for _, variable := range names {
			r.variables[variable.text] = word{text: computed, from: stdin}
		}
	case name == "tee":
		for _, target := range names {
			r.write(target, stdin)
		}
		out = stdin
	case plaintext.Among(name, "cp mv ln install rsync") && len(names) > 1:
		r.copy(names[:len(names)-1], names[len(names)-1], treeUnlessFiltered(list))
	case plaintext.Among(name, "tar zip 7z"):
		out = r.archive(name, args, stdin)
	case name == "find":
		out = r.find(args)
	case name == "eval":
		r.Dynamic = true
		out = r.script(concat(" ", args...).text, stdin)
	case plaintext.Among(name, "source .") && len(names) > 0:
		r.runFile(names[0], stdin)
	default:
		return nil, false
	}
	return out, true
}

// flagFiles is the operand that follows a flag which takes a value only in other filters.
func (r *reader) flagFiles(name string, args []word) Data {
	if plaintext.Among(name, "head tail cut") {
		return nil
	}
	return r.contents(slices.DeleteFunc(operands(options(args, "")), func(w word) bool {
		return strings.Trim(w.text, "0123456789") == ""
	}), File)
}

func (r *reader) contents(names []word, kind Kind) (data Data) {
	for _, name := range names {
		data = append(data, r.content(name, kind)...)
	}
	return join(data)
}

// treeUnlessFiltered trusts a command that picks its files to leave the secret ones out.
func treeUnlessFiltered(list []option) Kind {
	if has(list, "--exclude --exclude-from --filter --files-from --exclude-vcs-ignores") {
		return File
	}
	return Tree
}

func (r *reader) copy(sources []word, target word, kind Kind) {
	for _, source := range sources {
		data := r.content(source, kind)
		// The target may be a folder.
		if !strings.HasSuffix(target.text, "/") && target.text != "." {
			r.write(target, data)
		}
		r.write(word{text: path.Join(target.text, path.Base(source.text))}, data)
	}
}

func (r *reader) archive(name string, args []word, stdin Data) Data {
	if name == "tar" && len(args) > 0 && !strings.HasPrefix(args[0].text, "-") {
		args = slices.Concat([]word{{text: "-" + args[0].text}}, args[1:])
	}
	if name == "7z" {
		args = args[min(1, len(args)):]
	}
	if cut := slices.IndexFunc(args, func(w word) bool { return w.text == "-x" }); name == "zip" && cut >= 0 {
		args = append(args[:cut:cut], word{text: "--exclude"})
	}
	list := options(args, "-f --file -C --exclude -T -P")
	names, target := operands(list), word{text: "-"}
	if name != "tar" && len(names) > 0 {
		target, names = names[0], names[1:]
	}
	start, from := r.folder, r.folder
	for _, o := range list {
		if o.is("-f --file") {
			target = o.value
		} else if o.is("-C") {
			from = Resolve(start, o.value.text)
		}
	}
	r.folder = from
	data := join(stdin, r.contents(names, treeUnlessFiltered(list)))
	if r.folder = start; target.text == "-" {
		return data
	}
	r.write(target, data)
	return nil
}

// find prints the names that it looks for.
func (r *reader) find(args []word) (names Data) {
	for i := 1; i < len(args); i++ {
		if plaintext.Among(args[i-1].text, "-name -iname") && (i < 2 || !plaintext.Among(args[i-2].text, "! -not")) {
			names = append(names, Item{Text, args[i].text})
		} else if plaintext.Among(args[i-1].text, "-exec -execdir") {
			var out Data
			for _, name := range append(texts(names), computed) {
				out = append(out, r.run(substitute(args[i:], word{text: name}), nil)...)
			}
			return join(out)
		}
	}
	return join(names, Data{{Kind: Unknown}})
}

func (r *reader) interpret(name string, args []word, stdin Data) Data {
	follow, inline := r.foreign, "-c -e -p -r --eval -Command"
	if plaintext.Among(name, shells) {
		follow, inline = r.script, "-c"
	}
	for _, o := range options(args, inline+" -m -o") {
		switch {
		case o.is(inline):
			r.Dynamic = true
			return follow(o.value.text, join(stdin, o.value.from))
		case o.is("-m") && o.value.text == "json.tool":
			return stdin
		case o.is("-m"), o.flag == "" && o.value.text != "-":
			r.runFile(o.value, stdin)
			return r.unknown(args, stdin, proseFlags(name, args))
		}
	}
	r.Dynamic = true
	return follow(strings.Join(texts(stdin), "\n"), nil)
}

// runFile also follows a script that this same command wrote.
func (r *reader) runFile(name word, stdin Data) {
	file := Resolve(r.folder, name.text)
	r.Scripts = append(r.Scripts, file)
	written := r.files[file]
	delete(r.files, file)
	for _, source := range texts(written) {
		if IsScript(file, source) || path.Ext(file) == "" {
			r.script(source, stdin)
		} else {
			r.foreign(source, stdin)
		}
	}
}

var shebang = regexp.MustCompile(`^#![^\n]*\b(ba|z|da|k)?sh\b`)

// IsScript reports whether a file is a shell script.
func IsScript(file, content string) bool {
	return plaintext.Among(path.Ext(file), ".sh .bash .zsh") || shebang.MatchString(content)
}

// unknown takes a program to print all that it is given, and to visit any URL among its words.
func (r *reader) unknown(args []word, stdin Data, prose string) Data {
	out := slices.Concat(stdin, Data{{Kind: Unknown}})
	var targets []word
	for _, o := range options(args, "--env-file --kubeconfig --key -key -inkey --config -in -out -o --output "+prose) {
		switch key, value, _ := strings.Cut(o.value.text, "="); {
		case o.is("-out -o --output"):
			targets = append(targets, o.value)
		case o.is(prose):
			out = append(out, o.value.from...)
		case key == "of":
			targets = append(targets, o.value.with(value))
		case key == "if":
			out = append(out, r.content(o.value.with(value), File)...)
		case urlStart.MatchString(o.value.text):
			r.sendURL(o.value)
		case o.flag == "" || o.is("-in"):
			out = append(out, r.content(o.value, File)...)
		}
	}
	out = join(out)
	r.Consumed = append(r.Consumed, out...)
	for _, target := range targets {
		r.write(target, out)
	}
	return out
}
