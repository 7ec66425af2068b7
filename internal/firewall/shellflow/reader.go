package shellflow

import (
	"path"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// Past these limits a command is read roughly, which errs towards finding a flow.
const (
	maxParsed = 256 << 10
	maxDepth  = 64
	maxWork   = 200_000
)

// reader follows every branch of a command once, in order.
type reader struct {
	Flow
	folder      string
	variables   map[string]word
	files       map[string]Data
	functions   map[string]*syntax.Stmt
	depth, work int
}

// Read follows a Bash or POSIX command that starts in a folder.
func Read(command, folder string) Flow {
	r := newReader(folder)
	r.Output = r.script(command, nil)
	if r.work > maxWork {
		return ReadRoughly(command, folder)
	}
	return r.Flow
}

// ReadRoughly is for code in any other language: if it uses the network, all that
// it names goes to every host that it names.
func ReadRoughly(code, folder string) Flow {
	r := newReader(folder)
	r.Output = r.foreign(code, nil)
	return r.Flow
}

func newReader(folder string) *reader {
	return &reader{folder: folder, variables: map[string]word{}, files: map[string]Data{}, functions: map[string]*syntax.Stmt{}}
}

func (r *reader) script(source string, stdin Data) Data {
	if r.work += len(source) / 16; len(source) > maxParsed {
		return r.foreign(source, stdin)
	}
	var out Data
	// A shell runs the statements that come before a syntax error.
	for statement, err := range syntax.NewParser().StmtsSeq(strings.NewReader(source)) {
		if err != nil {
			return join(out, r.foreign(source, stdin))
		}
		out = append(out, r.statement(statement, stdin)...)
	}
	return join(out)
}

func (r *reader) statements(list []*syntax.Stmt, stdin Data) (out Data) {
	for _, statement := range list {
		out = append(out, r.statement(statement, stdin)...)
	}
	return join(out)
}

// enter counts a level of nesting, and reports whether there is budget for it.
func (r *reader) enter(cost int) bool {
	r.work += cost + 1
	if r.depth++; r.depth > maxDepth {
		r.work += maxWork
	}
	return r.work <= maxWork
}

func (r *reader) leave() { r.depth-- }

func (r *reader) statement(statement *syntax.Stmt, stdin Data) Data {
	defer r.leave()
	if !r.enter(len(stdin)) {
		return nil
	}
	var targets []word
	for _, redirect := range statement.Redirs {
		target := r.word(redirect.Word)
		switch redirect.Op {
		case syntax.RdrIn:
			stdin = r.content(target, File)
		case syntax.WordHdoc:
			stdin = target.data()
		case syntax.Hdoc, syntax.DashHdoc:
			stdin = r.word(redirect.Hdoc).data()
		case syntax.DplIn, syntax.DplOut:
			if socket, open := r.variables["&"+target.text]; open {
				targets = append(targets, socket)
			}
		default:
			if redirect.N != nil && redirect.N.Value != "1" {
				r.variables["&"+redirect.N.Value] = target
			} else {
				targets = append(targets, target)
			}
		}
	}
	out := stdin
	if statement.Cmd != nil {
		out = r.command(statement.Cmd, stdin)
	}
	r.work += len(out)
	for _, target := range targets {
		r.write(target, out)
	}
	if len(targets) > 0 {
		return nil
	}
	return out
}

func (r *reader) command(command syntax.Command, stdin Data) Data {
	switch command := command.(type) {
	case *syntax.CallExpr:
		r.assign(command.Assigns)
		return r.run(r.words(command.Args), stdin)
	case *syntax.DeclClause:
		r.assign(command.Args)
		if !slices.ContainsFunc(command.Args, func(a *syntax.Assign) bool { return a.Name != nil }) {
			return Data{{Variable, Environment}}
		}
		return nil
	case *syntax.BinaryCmd:
		left := r.statement(command.X, stdin)
		if command.Op == syntax.Pipe || command.Op == syntax.PipeAll {
			return r.statement(command.Y, left)
		}
		return join(left, r.statement(command.Y, stdin))
	case *syntax.Subshell:
		defer func(folder string) { r.folder = folder }(r.folder)
		return r.statements(command.Stmts, stdin)
	case *syntax.FuncDecl:
		if command.Name != nil {
			r.functions[command.Name.Value] = command.Body
		}
		return nil
	case *syntax.ForClause:
		if loop, ok := command.Loop.(*syntax.WordIter); ok && len(loop.Items) > 0 {
			var out Data
			for _, item := range r.words(loop.Items) {
				r.variables[loop.Name.Value] = item
				out = append(out, r.statements(command.Do, stdin)...)
			}
			return join(out)
		}
	}
	return r.inside(command, stdin)
}

// inside follows the statements within any other construct.
func (r *reader) inside(parent syntax.Node, stdin Data) (out Data) {
	syntax.Walk(parent, func(node syntax.Node) bool {
		statement, ok := node.(*syntax.Stmt)
		if ok {
			out = append(out, r.statement(statement, stdin)...)
		}
		return !ok
	})
	return join(out)
}

func (r *reader) assign(assignments []*syntax.Assign) {
	for _, assignment := range assignments {
		if assignment.Name == nil || assignment.Naked {
			continue
		}
		r.Dynamic = true
		value := r.word(assignment.Value)
		if assignment.Array != nil {
			for _, element := range assignment.Array.Elems {
				value = concat(" ", value, r.word(element.Value))
			}
		}
		if assignment.Append {
			value = concat("", r.variables[assignment.Name.Value], value)
		}
		r.variables[assignment.Name.Value] = value
	}
}

// content is what is read from the file or folder that a word names.
func (r *reader) content(name word, kind Kind) Data {
	data := name.from
	paths := []string{name.text}
	if name.text == computed {
		paths = texts(name.from)
	}
	for _, file := range paths {
		if file != "" && file != "-" && len(file) < 4096 {
			file = Resolve(r.folder, file)
			data = join(data, Data{{kind, file}}, r.files[file])
		}
	}
	r.work += len(data)
	return data
}

func (r *reader) write(target word, data Data) {
	if target.sink != nil {
		r.statements(target.sink, data)
		return
	}
	file := Resolve(r.folder, target.text)
	if device, ok := strings.CutPrefix(file, "/dev/"); ok {
		if protocol, address, _ := strings.Cut(device, "/"); protocol == "tcp" || protocol == "udp" {
			r.send(Host(address), data, false)
		}
		return
	}
	r.Copies = append(r.Copies, Copy{file, data})
	r.remember(file, data)
	if folder := path.Dir(file); folder != Resolve(r.folder, ".") {
		r.remember(folder, data)
	}
}

func (r *reader) remember(file string, data Data) {
	r.files[file] = join(r.files[file], data)
	r.work += len(r.files[file])
}

func (r *reader) send(host string, data Data, credential bool) {
	r.work += len(data)
	r.Sends = append(r.Sends, Send{host, data, credential})
}

func texts(data Data) (found []string) {
	for _, item := range data {
		if item.Kind == Text {
			found = append(found, item.Value)
		}
	}
	return found
}
