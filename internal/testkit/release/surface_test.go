package release

import (
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"slices"
	"strings"
	"testing"

	"github.com/spf13/cobra"
)

// change edits a text. Gone is a line that must then be missed, or empty if the change breaks nothing.
type change struct{ from, to, gone string }

func notices(t *testing.T, text string, list func(string) []string, changes []change) {
	t.Helper()
	for _, c := range changes {
		if !strings.Contains(text, c.from) {
			t.Fatalf("there is no %q to change", c.from)
		}
		gone := Gone(list(text), list(strings.Replace(text, c.from, c.to, 1)))
		if c.gone == "" && len(gone) > 0 || c.gone != "" && !slices.Contains(gone, c.gone) {
			t.Errorf("%q to %q: missed %q, want %q", c.from, c.to, gone, c.gone)
		}
	}
}

func TestABreakOfTheAPIIsNoticedAndAnAdditionIsNot(t *testing.T) {
	const document = `
openapi: 3.0.3
paths:
  /keys:
    post:
      operationId: make
      parameters: [{name: dry, in: query, schema: {type: boolean}}]
      requestBody: {content: {application/json: {schema: {type: object, properties: {name: {type: string}}}}}}
      responses:
        "201":
          content:
            application/json:
              schema: {required: [id], properties: {id: {type: integer}, role: {type: string, enum: [agent, admin]}}}`
	notices(t, document, func(text string) []string { return API(t, text) }, []change{
		{"/keys", "/key", "make POST /keys"},
		{"name: dry", "name: preview", "make query.dry boolean"},
		{"type: object,", "type: object, required: [name],", "make body.name optional"},
		{`"201"`, `"200"`, "make 201"},
		{"required: [id], ", "", "make 201.id always"},
		{"integer", "string", "make 201.id integer"},
		{"role:", "rank:", "make 201.role string"},
		{"agent, admin", "agent", "make 201.role = admin"},
		{"agent, admin", "agent, analyst, admin", ""},
		{"{name: {", "{person: {type: string}, name: {", ""},
	})
}

func TestALostGoNameIsNoticedAndAnAliasIsNot(t *testing.T) {
	const source = `package gate
		type Decision struct{ Code string; hidden int }
		func (Decision) Allows(kind string) bool { return true }
		const Limit = 3`
	notices(t, source, func(text string) []string {
		files := token.NewFileSet()
		file, err := parser.ParseFile(files, "gate.go", text, 0)
		check(t, err)
		checked, err := new(types.Config).Check("gate", files, []*ast.File{file}, nil)
		check(t, err)
		return Names(checked)
	}, []change{
		{"Limit", "Most", "gate.Limit"},
		{"Code string", "Reason string", "gate.Decision.Code"},
		{"Allows", "allows", "gate.Decision.Allows"},
		{"kind string", "kind int", "gate.Decision.Allows func(string) bool"},
		{"kind string", "name string", ""},
		{"hidden int", "Added int", ""},
		{"type Decision struct", "type Decision = moved; type moved struct", ""},
	})
}

func TestALostCommandFlagOrSettingIsNoticed(t *testing.T) {
	notices(t, "list bank", func(text string) []string {
		name, flag, _ := strings.Cut(text, " ")
		root, child := &cobra.Command{Use: "guard"}, &cobra.Command{Use: name}
		child.Flags().String(flag, "", "")
		root.AddCommand(child)
		return Commands(root)
	}, []change{{"list", "show", "guard list"}, {"bank", "banks", "guard list --bank"}})

	type limits struct {
		Bytes int `yaml:"bytes"`
	}
	type nested struct {
		Limits limits `yaml:"limits"`
	}
	type inline struct {
		Limits limits `yaml:",inline"`
	}
	if gone := Gone(Settings(nested{}), Settings(inline{})); !slices.Equal(gone, []string{"limits.bytes"}) {
		t.Errorf("missed %q", gone)
	}
}

type complaints struct {
	testing.TB
	lines []string
}

func (c *complaints) Errorf(format string, args ...any) {
	c.lines = append(c.lines, fmt.Sprintf(format, args...))
}

func TestKeepsFailsOnACommittedLineThatIsGone(t *testing.T) {
	t.Setenv("MEMORYGUARD_TEST_PIN", "")
	heard := &complaints{TB: t}
	Keeps(heard, "commands.txt", []string{"memoryguard serve"})
	said := strings.Join(heard.lines, "\n") + "\n"
	if !strings.Contains(said, ": memoryguard up\n") || strings.Contains(said, ": memoryguard serve\n") {
		t.Errorf("it said %s", said)
	}
}
