package console_test

import (
	"html"
	"regexp"
	"strings"
	"testing"

	"memoryguard/internal/testkit/guardtest"
)

// desk is a fraud with an analyst who sees only its bank, through the API, the command line and the console.
type desk struct {
	*testing.T
	guardtest.Fraud
	g          *guardtest.Guard
	admin, ana guardtest.User
	console    visitor
}

func newDesk(t *testing.T, g *guardtest.Guard, fraud guardtest.Fraud) desk {
	t.Helper()
	d := desk{T: t, Fraud: fraud, g: g, admin: g.In(t)}
	d.ana = d.colleague("Ana Example")
	d.console = signIn(t, d.ana)
	return d
}

// atDesks runs each test on a fraud of its own.
func atDesks(t *testing.T, g *guardtest.Guard, tests map[string]func(desk)) {
	t.Helper()
	for name, test := range tests {
		t.Run(name, func(t *testing.T) {
			fraud := g.NewFraud()
			t.Parallel()
			test(newDesk(t, g, fraud))
		})
	}
}

func (d desk) colleague(name string) guardtest.User {
	request := object{"name": name, "role": "analyst", "banks": []string{d.Bank}, "grants": []string{"approve"}}
	return d.admin.As(d.admin.Must(201, "POST", "/guard/v1/keys", request).Get("key").Str)
}

func (d desk) page(segments ...string) string {
	return pageOf(append([]string{"banks", d.Bank}, segments...)...)
}

var marks = regexp.MustCompile(`</?mark[^>]*>`)

func (d desk) reads(path string) string {
	return html.UnescapeString(marks.ReplaceAllString(d.console.get(path).text, ""))
}

func (d desk) get(path, query string) string {
	d.Helper()
	return d.ana.Must(200, "GET", path, nil).Get(query).String()
}

func (d desk) run(args ...string) string {
	d.Helper()
	out, err := d.ana.Run("", args...)
	if err != nil {
		d.Fatal(err)
	}
	return out
}

func (d desk) heal(root string) string { return heal(d.T, d.ana, d.Bank, root, "forged") }

func (d desk) write(class, text string, metadata ...string) string {
	d.Helper()
	return d.admin.Retain(d.Bank, text, append(metadata, "source_class", class)...).Get("id").Str
}

func (d desk) status(id string) string { return d.get(d.Path("memories", id), "status") }

func (d desk) is(what, got, want string) {
	d.Helper()
	if got != want {
		d.Errorf("%s: got %s, want %s", what, got, want)
	}
}

func (d desk) says(what, text string, wanted ...string) {
	d.Helper()
	for _, want := range wanted {
		if absent, negated := strings.CutPrefix(want, "!"); strings.Contains(text, absent) == negated {
			d.Errorf("%s fails %q: %.2000s", what, want, text[max(0, strings.Index(text, "<main")):])
		}
	}
}
