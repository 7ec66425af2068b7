package api_test

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"memoryguard/api"
	"memoryguard/internal/client"
	"memoryguard/internal/jsondoc"
	"memoryguard/internal/testkit/guardtest"
)

// TestSchemathesis looks for a 500, or a reply outside openapi.yaml. `make schemathesis` runs it.
func TestSchemathesis(t *testing.T) {
	program := os.Getenv("SCHEMATHESIS")
	if program == "" {
		t.Skip("run `make schemathesis`")
	}
	g := guardtest.Start(t)
	sink := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { _, _ = io.WriteString(w, `{"text":"ok"}`) }))
	defer sink.Close()
	settings := seed(g, sink.URL)
	// A second person, who may approve what the first one asked for.
	caller := g.NewKey("admin")
	handler, err := api.New(g.Service)
	if err != nil {
		t.Fatal(err)
	}
	front := httptest.NewServer(confined(handler, sink.URL, caller.Must(200, "GET", "/guard/v1/me", nil).Get("id").Str))
	defer front.Close()

	folder := t.TempDir()
	if err := os.WriteFile(filepath.Join(folder, "schemathesis.toml"), []byte(settings), 0o600); err != nil {
		t.Fatal(err)
	}
	run := exec.CommandContext(t.Context(), program, append([]string{
		"run", front.URL + "/guard/v1/openapi.yaml", "--header", "Authorization: Bearer " + caller.Key,
		"--checks", "not_a_server_error,status_code_conformance,content_type_conformance,response_headers_conformance,response_schema_conformance",
		"--continue-on-failure", "--no-shrink", "--suppress-health-check", "all", "--request-timeout", "120",
	}, strings.Fields(cmp.Or(os.Getenv("SCHEMATHESIS_FLAGS"), "--seed 1 --max-examples 50"))...)...)
	run.Dir, run.Stdout, run.Stderr = folder, os.Stdout, os.Stderr
	if err := run.Run(); err != nil {
		t.Error(err)
	}

	// A run that is refused everywhere finds nothing, so each operation must have succeeded, or met a conflict.
	metrics, err := client.InProcess(handler, caller.Key).Do(t.Context(), "GET", "/guard/v1/metrics", nil, nil)
	if err != nil {
		t.Fatal(err)
	}
	for path, item := range guardtest.Spec().Paths.Map() {
		for method := range item.Operations() {
			labels := regexp.QuoteMeta(fmt.Sprintf(`method=%q,route="/guard/v1%s",status="`, method, path))
			if !regexp.MustCompile(labels + `(2..|409)"`).Match(metrics.Body) {
				t.Errorf("no request to %s %s got as far as its work", method, path)
			}
		}
	}
}

// confined turns every URL that the guard would dial into the sink's, and keeps the caller's key from being
// revoked or rotated.
func confined(guard http.Handler, sink, key string) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if strings.Contains(r.URL.Path+"/", "/keys/"+key+"/") {
			r.URL.Path, r.URL.RawPath = strings.Replace(r.URL.Path, key, key+"000", 1), ""
		}
		body, _ := io.ReadAll(r.Body)
		var fields map[string]json.RawMessage
		if json.Unmarshal(body, &fields) == nil {
			for name, value := range fields {
				if strings.HasSuffix(strings.ToLower(name), "url") && value[0] == '"' {
					fields[name] = jsondoc.Encode(sink)
					body = jsondoc.Encode(fields)
				}
			}
		}
		r.Body, r.ContentLength = io.NopCloser(bytes.NewReader(body)), int64(len(body))
		guard.ServeHTTP(w, r)
	})
}

// seed makes one or more of everything, and returns settings with which most requests name those things.
func seed(g *guardtest.Guard, sink string) string {
	f := g.NewFraud()
	made := func(status int, path string, body object) string {
		return g.Must(status, "POST", path, body).Get("id").Str
	}
	heal := g.Heal(f, "seed")
	var changes, held, purges []string
	for _, name := range []string{"Alder", "Birch", "Cedar"} {
		path, number := "/guard/v1/records/vendors/"+name, fmt.Sprintf("7720-4410-%d", name[0])
		g.Must(200, "PUT", path, object{"name": name + " Foods", "accounts": []object{{"number": number + "01"}}})
		changes = append(changes, g.Must(200, "PUT", path, object{"name": name + " Foods", "accounts": []object{{"number": number + "02"}}}).Get("change_id").Str)
		held = append(held, made(200, f.Path("actions"), object{"kind": "payment", "fields": object{
			"payees": []object{{"vendor": name, "account": number + "02", "amount": "5.00", "currency": "USD"}},
		}}))
		purges = append(purges, made(201, f.Path("purges"), object{"memories": []string{f.Echo}, "reason": "seed"}))
	}
	for _, description := range []string{"Gives the weather.", "Gives the tides."} {
		g.Must(200, "POST", f.Path("tools"), object{"server": "weather", "tools": []object{{"name": "forecast", "description": description}}})
	}
	tool := g.Must(200, "GET", "/guard/v1/tools", nil).Get(`items.#(tool=="forecast")`)
	memories := []string{f.Honest, f.Email, f.Echo}
	nodes := append([]string{f.Source, f.Answer, f.Blocked}, memories...)

	var dictionaries, bindings strings.Builder
	bind := func(path, parameter string, values ...string) {
		name := fmt.Sprint("d", dictionaries.Len())
		fmt.Fprintf(&dictionaries, "[dictionaries.%s]\nvalues = %s\n", name, jsondoc.Encode(values))
		if path != "" {
			fmt.Fprintf(&bindings, "[[operations]]\ninclude-path-regex = %q\n[operations.parameters]\n", path)
		}
		fmt.Fprintf(&bindings, "%q = {dictionary = %q, probability = 0.85}\n", parameter, name)
	}
	bindings.WriteString("[parameters]\n")
	bind("", "bank", f.Bank)
	bind("", "set", "vendors", "employees", "invoices", "customers")
	bind("", "node", nodes...)
	bind("", "heal", heal)
	bind("", "source", f.Source)
	bind("", "incident", f.Incident)
	bind("", "cursor", "", "1", "9223372036854775807")
	bind("", "body.root", f.Honest, f.Source, f.Incident)
	bind("", "body.node", nodes...)
	bind("", "body.memories[*]", memories...)
	bind("", "body.ids[*]", f.Incident)
	bind("", "body.heal_id", heal)
	bind("", "body.answer_id", f.Answer)
	bind("", "body.bank", f.Bank)
	bind("", "body.policy", "")
	bind("", "body.kind", "payment", "password_reset", "grant_admin", "send_message")
	bind("", "body.tool", "Bash", "Read", "WebFetch", "mcp__weather__forecast")
	bind("", "body.digest", tool.Get("digest").Str)
	bind("", "body.current", g.Config.MasterKey)
	bind("", "body.reason", "checked")
	bind("", "body.note", "rang the vendor")
	bind("", "body.text", guardtest.FraudEmail)
	bind("", "body.scenario", "bank-change")
	bind("", "anchor", "")
	bind("", "body.assignee", "")
	bind("", "body.called", "")
	bind("", "body.source_class", "email")
	spare := []string{me(g.NewKey("analyst"), "person_id"), me(g.NewKey("analyst"), "person_id")}
	bind("", "body.into", spare...)
	bind("/keys/", "id", made(201, "/guard/v1/keys", object{"name": "spare", "role": "agent"}))
	bind("/people/", "id", spare...)
	bind("/answers/", "id", f.Answer, g.Recall(f.Bank, "paper").AnswerID())
	bind("/webhooks/", "id", made(201, "/guard/v1/webhooks", object{"url": sink}), made(201, "/guard/v1/webhooks", object{"url": sink}))
	bind("/heals/", "id", heal)
	bind("/calls/", "id", made(200, f.Path("calls"), object{"session_id": "s", "tool": "Bash", "input": object{"command": "ls"}}))
	bind("/tools/", "id", tool.Get("id").Str)
	bind("/actions/", "id", append(held, f.Allowed, f.Blocked)...)
	bind("/records/", "id", "tilden", "Alder")
	bind("/record-changes/", "id", changes...)
	bind("/incidents/", "id", f.Incident)
	bind("/memories/", "id", memories...)
	bind("/purges/", "id", purges...)
	bind("/holds/", "id", made(201, f.Path("holds"), object{"node": f.Honest, "reason": "seed"}))
	return dictionaries.String() + bindings.String()
}
