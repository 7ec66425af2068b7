package release

import (
	"go/importer"
	"go/token"
	"go/types"
	"io"
	"os"
	"os/exec"
	"strings"
	"testing"
)

// Exported lists the exported names of every package that another module can import.
func Exported(t testing.TB) (lines []string) {
	t.Helper()
	var importable []string
	for _, row := range goList(t, "-f", "{{.ImportPath}} {{.Name}}", "./...") {
		if row[1] != "main" && !strings.Contains(row[0], "/internal/") {
			importable = append(importable, row[0])
		}
	}
	compiled := map[string]string{}
	for _, row := range goList(t, append([]string{"-export", "-f", "{{.ImportPath}} {{.Export}}"}, importable...)...) {
		compiled[row[0]] = row[1]
	}
	packages := importer.ForCompiler(token.NewFileSet(), "gc", func(path string) (io.ReadCloser, error) {
		return os.Open(compiled[path])
	})
	for _, path := range importable {
		loaded, err := packages.Import(path)
		check(t, err)
		lines = append(lines, Names(loaded)...)
	}
	return lines
}

func goList(t testing.TB, arguments ...string) (rows [][2]string) {
	t.Helper()
	command := exec.CommandContext(t.Context(), "go", "list")
	command.Args = append(command.Args, arguments...)
	command.Dir, command.Stderr = Root(t), t.Output()
	output, err := command.Output()
	check(t, err)
	for line := range strings.Lines(string(output)) {
		first, second, _ := strings.Cut(strings.TrimSpace(line), " ")
		rows = append(rows, [2]string{first, second})
	}
	return rows
}

// Names lists a package's exported names, fields and methods, once alone and once with their types.
func Names(pkg *types.Package) (lines []string) {
	add := func(prefix string, object types.Object) {
		if object.Exported() {
			name := prefix + "." + object.Name()
			lines = append(lines, name, name+" "+typeText(object.Type()))
		}
	}
	for _, name := range pkg.Scope().Names() {
		object := pkg.Scope().Lookup(name)
		if _, isType := object.(*types.TypeName); !isType || !object.Exported() {
			add(pkg.Path(), object)
			continue
		}
		lines = append(lines, pkg.Path()+"."+name)
		for _, member := range append(fields(object.Type()), methods(object.Type())...) {
			add(pkg.Path()+"."+name, member)
		}
	}
	return lines
}

func fields(of types.Type) (members []types.Object) {
	structure, ok := of.Underlying().(*types.Struct)
	if !ok {
		return nil
	}
	for field := range structure.Fields() {
		members = append(members, field)
		if field.Embedded() {
			members = append(members, fields(field.Type())...)
		}
	}
	return members
}

func methods(of types.Type) (members []types.Object) {
	if !types.IsInterface(of) {
		of = types.NewPointer(of)
	}
	for method := range types.NewMethodSet(of).Methods() {
		members = append(members, method.Obj())
	}
	return members
}

// typeText leaves out the names of parameters, which no caller depends on.
func typeText(of types.Type) string {
	signature, ok := of.(*types.Signature)
	if !ok {
		return types.TypeString(of, nil)
	}
	unnamed := func(tuple *types.Tuple) *types.Tuple {
		var variables []*types.Var
		for variable := range tuple.Variables() {
			variables = append(variables, types.NewParam(token.NoPos, nil, "", variable.Type()))
		}
		return types.NewTuple(variables...)
	}
	bare := types.NewSignatureType(nil, nil, nil,
		unnamed(signature.Params()), unnamed(signature.Results()), signature.Variadic())
	return types.TypeString(bare, nil)
}
