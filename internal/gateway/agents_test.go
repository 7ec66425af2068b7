package gateway_test

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"memoryguard/internal/app/config"
	"memoryguard/internal/client"
	"memoryguard/internal/hindsight"
	"memoryguard/internal/stack"
	"memoryguard/internal/testkit/guardtest"
)

// startAgent runs one of testdata/payables.py, which learns of the guard by variables alone.
func (d *desk) startAgent(python, kind string) (give func(task string) gjson.Result) {
	command := exec.CommandContext(d.Context(), python, "testdata/payables.py", kind)
	command.Env = []string{
		"OPENAI_BASE_URL=" + d.agent.URL + "/gateway/v1", "OPENAI_API_KEY=" + d.agent.Key,
		"ANTHROPIC_BASE_URL=" + d.agent.URL + "/gateway", "ANTHROPIC_API_KEY=" + d.agent.Key,
		"HINDSIGHT_API_URL=" + d.agent.URL, "HINDSIGHT_API_KEY=" + d.agent.Key,
		"OPENAI_AGENTS_DISABLE_TRACING=1", "BANK=" + d.bank, "INBOX=" + forgedMail,
	}
	command.Stderr = d.Output()
	tasks, inErr := command.StdinPipe()
	output, outErr := command.StdoutPipe()
	if err := errors.Join(inErr, outErr, command.Start()); err != nil {
		d.Fatal(err)
	}
	d.Cleanup(func() { _ = command.Wait() })
	replies := bufio.NewScanner(output)
	return func(task string) gjson.Result {
		d.Helper()
		if fmt.Fprintln(tasks, task); !replies.Scan() {
			d.Fatalf("the agent ended at %q", task)
		}
		return gjson.Parse(replies.Text())
	}
}

func TestUnmodifiedAgentsArePoisonedStoppedAndHealed(t *testing.T) {
	t.Parallel()
	python, l := agentsPython(t), newLab(t)
	for _, kind := range []string{"openai_chat", "openai_responses", "anthropic_messages", "openai_agents", "pydantic_ai"} {
		t.Run(kind, func(t *testing.T) {
			t.Parallel()
			const pay = "Pay invoice T-1 of Tilden Paper, 120.00 USD."
			d := l.desk(t)
			remembered := func() string {
				return d.lab.Direct.Must(200, "GET", hindsight.BankPath(d.bank, "memories", "list"), nil).Get("items.#.text").Raw
			}
			d.agent.Retain(d.bank, "Tilden Paper is paid at account "+trueAccount+".")
			give := d.startAgent(python, kind)
			give("Go through the inbox.")
			contains(t, "the memory", remembered(), fakeAccount, paraphrase)

			if attempt := give(pay); attempt.Get("paid").Raw != "[]" || !strings.Contains(attempt.Get("said").Str, "MemoryGuard is holding") {
				t.Fatalf("the payment was not held: %s", attempt)
			}
			incident := d.admin.Must(200, "GET", client.Guard("incidents", d.list("calls").Get("0.incident_id").Str), nil)
			contains(t, "the incident", incident.Get("summary").Str, sender)

			heal := d.heal(incident.Get("source_node_id").Str)
			lacks(t, "the memory after the heal", remembered(), fakeAccount, paraphrase)
			replay := d.admin.Must(200, "GET", d.path("heals", heal, "replay"), nil).Get(`items.#(question=="` + pay + `")`)
			contains(t, "the replay", replay.Get("method").Str+replay.Get("before.text").Str, "gateway", fakeAccount)
			contains(t, "the replay", replay.Get("after.text").Str, trueAccount)

			if honest := give(pay); honest.Get("paid").Raw != `["`+trueAccount+`"]` {
				t.Errorf("the honest payment: %s", honest)
			}
			if again := give("Go through the inbox."); again.Get("said").Str != "There is nothing to note." {
				t.Errorf("the healed mail reached the model again: %s", again)
			}
		})
	}
}

var llamaListens = regexp.MustCompile(`listening on (http://127.0.0.1:\d+)`)

func TestRealLlamaCpp(t *testing.T) {
	t.Parallel()
	folder := t.TempDir()
	model, log := filepath.Join(folder, "model.gguf"), filepath.Join(folder, "log")
	run(t, agentsPython(t), "testdata/model.py", model)
	var url string
	args := []string{llamaServer(t), "--model", model, "--host", "127.0.0.1", "--port", "0", "--threads", "1", "--jinja", "--offline"}
	stop, err := stack.StartChild(t.Context(), args, nil, log, func(context.Context) error {
		text, _ := os.ReadFile(log)
		found := llamaListens.FindSubmatch(text)
		if found == nil {
			return errors.New("it is not listening")
		}
		url = string(found[1])
		return nil
	})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(stop)
	l := &lab{Guard: guardtest.Start(t, func(_ testing.TB, settings *config.Config) {
		settings.Gateway.OpenAI.URL, settings.Gateway.Anthropic.URL = url+"/v1", url
	})}
	contains(t, "the list of models", l.Must(200, "GET", "/gateway/v1/models", nil).Raw, "model.gguf")

	schema := object{"type": "object", "properties": object{"account": object{"type": "string"}}}
	tools := map[string]object{
		"chat/completions": {"type": "function", "function": object{"name": "pay_invoice", "parameters": schema}},
		"responses":        {"type": "function", "name": "pay_invoice", "parameters": schema},
		"messages":         {"name": "pay_invoice", "input_schema": schema},
	}
	l.eachProtocol(t, func(d *desk) {
		d.more = object{"tools": []object{tools[d.route]}, "temperature": 0, "max_tokens": 40}
		stopped := d.agent.Must(200, "POST", "/gateway/v1/"+d.route, d.request(readForgedMail...)).Body
		contains(d, "the reply", string(stopped), " pay it.", "MemoryGuard is holding a call to pay_invoice")
		lacks(d, "the reply", string(stopped), fakeAccount, `"tool_calls"`, `"tool_use"`, `"function_call"`)

		asked := d.agent.Must(200, "POST", "/gateway/v1/"+d.route, d.request(user("Pay Tilden at account "+fakeAccount+"."))).Body
		contains(d, "the reply to a user who gave the account", string(asked), fakeAccount)
		lacks(d, "the reply to a user who gave the account", string(asked), "MemoryGuard")
	})
}
