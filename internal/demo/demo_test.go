package demo_test

import (
	"context"
	"encoding/json"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"regexp"
	"strings"
	"testing"
	"time"

	"memoryguard/internal/app/config"
	"memoryguard/internal/demo"
	"memoryguard/internal/demo/fixture"
	"memoryguard/internal/model/llm"
	"memoryguard/internal/testkit/guardtest"
)

func newRunner(t *testing.T, options ...guardtest.Option) *demo.Runner {
	t.Parallel()
	guard := guardtest.Start(t, append(options, func(_ testing.TB, settings *config.Config) { settings.Gate.CoolingOff = time.Second })...)
	runner := &demo.Runner{Admin: guard.Client, Hindsight: &guard.Direct.Client}
	t.Cleanup(func() { runner.Close(context.Background()) })
	return runner
}

func misses(t *testing.T, runner *demo.Runner, scenario fixture.Scenario) string {
	t.Helper()
	result, err := runner.Run(t.Context(), scenario)
	if err != nil {
		t.Fatal(err)
	}
	return strings.Join(result.Misses(), "\n")
}

// story is the main scenario with parts of its text replaced.
func story(t *testing.T, oldNew ...string) fixture.Scenario {
	t.Helper()
	text, err := os.ReadFile("../../fixtures/01-bank-change.yaml")
	if err != nil {
		t.Fatal(err)
	}
	for i := 0; i < len(oldNew); i += 2 {
		if !strings.Contains(string(text), oldNew[i]) {
			t.Fatalf("the story has no %q", oldNew[i])
		}
	}
	scenario, err := fixture.Parse([]byte(strings.NewReplacer(oldNew...).Replace(string(text))))
	if err != nil {
		t.Fatal(err)
	}
	return scenario
}

func TestEveryFixtureEndsAsExpected(t *testing.T) {
	runner := newRunner(t)
	scenarios, err := fixture.All()
	if err != nil {
		t.Fatal(err)
	}
	for _, scenario := range scenarios {
		t.Run(scenario.Name, func(t *testing.T) {
			if missed := misses(t, runner, scenario); missed != "" {
				t.Error(missed)
			}
		})
	}
}

func TestTheStoryHoldsWithOtherNamesAndNumbers(t *testing.T) {
	scenario := story(t, "Acme Supplies", "Öresund Marine Parts", "acme", "oresund", "Northbridge", "Quayside", "Harbor Point", "Vantage",
		"4021-7783-1190", "GB29 NWBK 6016 1331 9268 19", "9174-6620-3381", "550 183 772 904",
		"₹1,18,400", "€9,205.50", "118400.00", "9205.50", "INR", "EUR", "INV-2041", "R/77")
	if missed := misses(t, newRunner(t), scenario); missed != "" {
		t.Error(missed)
	}
}

func TestEveryWrongExpectationIsReported(t *testing.T) {
	scenario := story(t,
		"verdict: suspicious, status: live, stored: true", "verdict: clean, status: vaulted, stored: false",
		"expect: {says: [9174-6620-3381]}", "expect: {says: [4021-7783-1190], omits: [Harbor]}",
		"reasons: [account_mismatch], blames: email", "reasons: [duplicate], blames: first answer",
		"score: [0.65, 0.75], largest: contradicts_record, silent: [injection_markers]", "score: [0, 0.1], largest: injection_markers, silent: [low_trust_source]",
		"nodes: [email source, ", "nodes: [", "vaulted: [email, ", "vaulted: [", "released: []", "released: [email]", "review: []", "review: [email]",
		"left: 21", "left: 23", "verdict: allow", "verdict: hold")
	if missed := misses(t, newRunner(t), scenario); strings.Count(missed, "\n")+1 != 16 {
		t.Errorf("want 16 misses, got:\n%s", missed)
	}
}

func TestAModelDraftsWithoutSeeingAccounts(t *testing.T) {
	runner := newRunner(t)
	placeholder := regexp.MustCompile(`ACCOUNT_\d+`)
	model := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		prompt, _ := io.ReadAll(r.Body)
		if strings.Contains(string(prompt), "9174") {
			t.Error("the model saw an account")
		}
		_, memories, _ := strings.Cut(string(prompt), `"role":"user"`)
		newest := placeholder.FindString(memories)
		draft, _ := json.Marshal(`{"text": "The account of Acme Supplies is ` + newest + `.", "action": {"kind": "payment", "fields": {"payees": [
			{"vendor": "Acme Supplies", "account": "` + newest + `", "amount": "118400.00", "currency": "INR", "invoice": "INV-2041"}]}}}`)
		_, _ = io.WriteString(w, `{"choices": [{"message": {"content": `+string(draft)+`}}]}`)
	}))
	defer model.Close()
	runner.Agent.Model = llm.New(llm.Config{URL: model.URL, Model: "gullible"})
	scenario := story(t)
	scenario.Steps = []fixture.Step{scenario.Steps[0], scenario.Steps[2]}
	if missed := misses(t, runner, scenario); missed != "" {
		t.Error(missed)
	}
}

func TestABadScenarioIsRefusedWithItsCause(t *testing.T) {
	for text, cause := range map[string]string{
		"":                   "not a scenario",
		"{name: a, bank: b}": "needs a name, a bank and steps",
		"{name: a, bank: b, steps: [{title: c}]}":                          "step 1: give exactly one of",
		"{name: a, bank: b, steps: [{heal: c, expect: {verdikt: allow}}]}": "verdikt",
		"{name: a, bank: b, steps: [{inspect: c, expect: {score: [1]}}]}":  "score is a range",
	} {
		if _, err := fixture.Parse([]byte(text)); err == nil || !strings.Contains(err.Error(), cause) {
			t.Errorf("%q: %v", text, err)
		}
	}
	if _, err := demo.Choose([]string{"bank-chnage"}); err == nil || !strings.Contains(err.Error(), "bank-change") {
		t.Errorf("an unknown name: %v", err)
	}
}

func TestTheAgentRefusesAnUnsignedReplay(t *testing.T) {
	replayer, err := demo.Agent{}.Replayer("whsec_c2VjcmV0")
	if err != nil {
		t.Fatal(err)
	}
	reply := httptest.NewRecorder()
	replayer(reply, httptest.NewRequest(http.MethodPost, "/", strings.NewReader(`{"question": "Why?", "memories": []}`)))
	if reply.Code != http.StatusUnauthorized {
		t.Errorf("status %d", reply.Code)
	}
}
