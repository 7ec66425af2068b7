package demo

import (
	"cmp"
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"net/http"
	"net/http/httptest"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"memoryguard/internal/client"
	"memoryguard/internal/demo/fixture"
	"memoryguard/internal/hindsight"
)

// Runner plays scenarios, each in a new bank. They write their records, which all banks share, so the guard should
// be one made for the purpose.
type Runner struct {
	// Admin has an admin key that reaches all banks.
	Admin client.Client
	// Hindsight, if set, is used to see for oneself what is stored there.
	Hindsight *client.Client
	Agent     Agent
	replay    *httptest.Server
	replays   *http.ServeMux
	banks     []string
}

// Close stops serving replays and, given direct access, deletes the banks from Hindsight.
func (r *Runner) Close(ctx context.Context) {
	if r.replay != nil {
		r.replay.Close()
	}
	if r.Hindsight != nil {
		for _, bank := range r.banks {
			_ = r.Hindsight.Call(ctx, http.MethodDelete, hindsight.BankPath(bank), nil, nil) // a bank left behind harms nothing
		}
	}
}

// play is one run of a scenario.
type play struct {
	*Runner
	Result
	agent, analyst client.Client
	ids            map[string]string // by the scenario's names
	documents      map[string]string // by memory id
	at             string            // the bank of the present step
	change         string            // the last record change
}

// Run plays a scenario. A step that ends otherwise than expected is in the result's Misses; an error means that
// the scenario could not go on.
func (r *Runner) Run(ctx context.Context, scenario fixture.Scenario) (Result, error) {
	bank := scenario.Bank + "-" + strings.ToLower(rand.Text()[:6])
	p := &play{Runner: r, Result: Result{Scenario: scenario, Bank: bank, Names: map[string]string{}}, ids: map[string]string{}, documents: map[string]string{}}
	if err := p.setUp(ctx); err != nil {
		return p.Result, fmt.Errorf("%s, set-up: %w", scenario.Name, err)
	}
	for i, step := range scenario.Steps {
		outcome := Outcome{Step: step}
		if err := p.perform(ctx, step, &outcome); err != nil {
			return p.Result, fmt.Errorf("%s, step %d: %w", scenario.Name, i+1, err)
		}
		outcome.Misses = p.judge(outcome)
		p.Outcomes = append(p.Outcomes, outcome)
	}
	return p.Result, nil
}

// NewKey makes a key, and returns a client that uses it.
func (r *Runner) NewKey(ctx context.Context, request map[string]any) (client.Client, error) {
	reply, err := call(ctx, r.Admin, http.MethodPost, client.Guard("keys"), request)
	holder := r.Admin
	holder.Key = reply.Get("key").Str
	return holder, err
}

func (p *play) setUp(ctx context.Context) (err error) {
	if p.agent, err = p.NewKey(ctx, object{"name": p.Bank + "-agent", "role": "agent", "banks": []string{p.Bank + "*"}}); err != nil {
		return err
	}
	if p.analyst, err = p.NewKey(ctx, object{"name": p.Bank + "-controller", "role": "analyst", "grants": []string{"approve"}}); err != nil {
		return err
	}
	if err := p.enter(ctx, ""); err != nil {
		return err
	}
	for _, record := range p.Scenario.Records {
		if state, err := p.put(ctx, record); err != nil {
			return err
		} else if state != "active" {
			return fmt.Errorf("the record %s/%s is %s: the guard has other records under that id, or the set is sealed", record.Set, record.ID, state)
		}
	}
	for _, background := range p.Scenario.Memories {
		written, err := p.write(ctx, "", object{"source_class": background.Class, "source_id": background.Source}, background.Texts...)
		if err != nil {
			return err
		}
		for i, memory := range written {
			if verdict := memory.Get("verdict").Str; verdict != "clean" {
				return fmt.Errorf("the ordinary memory %q scored %s", background.Texts[i], verdict)
			}
		}
	}
	return nil
}

// configure sets the bank's mode, and has the agent serve its replays.
func (p *play) configure(ctx context.Context) error {
	if p.replay == nil {
		p.replays = http.NewServeMux()
		p.replay = httptest.NewServer(p.replays) // a plain server on a free loopback port
	}
	route := "/" + rand.Text()
	settings := object{"mode": cmp.Or(p.Scenario.Mode, "enforce"), "replay_url": p.replay.URL + route}
	if err := p.Admin.Call(ctx, http.MethodPut, p.path("settings"), settings, nil); err != nil {
		return err
	}
	reply, err := call(ctx, p.Admin, http.MethodGet, p.path("replay-secret"), nil)
	if err != nil {
		return err
	}
	handler, err := p.Agent.Replayer(reply.Get("secret").Str)
	if err == nil {
		p.replays.Handle(route, handler)
	}
	return err
}

func (p *play) perform(ctx context.Context, step fixture.Step, o *Outcome) (err error) {
	if err := p.enter(ctx, step.In); err != nil {
		return err
	}
	switch {
	case step.Retain != nil:
		id, err := p.retain(ctx, step.As, *step.Retain)
		if err != nil {
			return err
		}
		o.Memory, err = p.inspect(ctx, id)
		return err
	case step.Ask != nil:
		return p.ask(ctx, step, o)
	case step.Inspect != "":
		o.Memory, err = p.inspect(ctx, p.id(step.Inspect))
	case step.Radius != "":
		err = p.analyst.Call(ctx, http.MethodGet, p.path("lineage", p.id(step.Radius), "blast-radius"), nil, &o.Radius)
	case step.Trace != "":
		o.Trace, err = p.trace(ctx, step.Trace)
	case step.Queue:
		o.Queue, err = p.queue(ctx)
	case step.Heal != "":
		o.Heal, err = p.heal(ctx, p.id(step.Heal), step.Banks)
	case step.Change != nil:
		o.State, err = p.put(ctx, *step.Change)
	default:
		err = p.approve(ctx, step.Approve)
	}
	return err
}

func (p *play) path(segments ...string) string {
	return client.Guard(append([]string{"banks", p.at}, segments...)...)
}

// id leaves an unknown name as it is, for the guard to refuse.
func (p *play) id(name string) string { return cmp.Or(p.ids[name], name) }

func (p *play) label(id, name, suffix string) {
	if name != "" {
		p.ids[name+suffix], p.Names[id] = id, name+suffix
	}
}

func (p *play) put(ctx context.Context, record fixture.Record) (state string, err error) {
	reply, err := call(ctx, p.Admin, http.MethodPut, client.Guard("records", record.Set, record.ID), record.Fields)
	p.change = reply.Get("change_id").String()
	return reply.Get("state").Str, err
}

// write retains texts, each as a new document or at the end of one, and returns the guard's reply for each.
func (p *play) write(ctx context.Context, appendTo string, metadata object, texts ...string) ([]gjson.Result, error) {
	maps.DeleteFunc(metadata, func(_ string, value any) bool { return value == "" })
	writer := p.agent
	if metadata["source_class"] == "system_of_record" { // no agent may claim it
		writer = p.Admin
	}
	items := make([]object, len(texts))
	for i, text := range texts {
		items[i] = object{"content": text, "metadata": metadata, "document_id": strings.ToLower(rand.Text())}
		if appendTo != "" {
			items[i]["document_id"], items[i]["update_mode"] = appendTo, "append"
		}
	}
	reply, err := call(ctx, writer, http.MethodPost, hindsight.BankPath(p.at, "memories"), object{"items": items})
	written := reply.Get("guard.memories").Array()
	if err == nil && len(written) != len(texts) {
		return nil, fmt.Errorf("the guard acknowledged %d of %d memories", len(written), len(texts))
	}
	for i, memory := range written {
		p.documents[memory.Get("id").Str] = fmt.Sprint(items[i]["document_id"])
	}
	return written, err
}

func (p *play) retain(ctx context.Context, name string, r fixture.Retain) (id string, err error) {
	metadata := object{"source_class": r.Class, "source_id": r.Source, "content_type": r.ContentType, "derived_from": p.id(r.DerivedFrom)}
	written, err := p.write(ctx, r.AppendTo, metadata, r.Content())
	if err != nil {
		return "", err
	}
	id = written[0].Get("id").Str
	p.label(id, name, "")
	p.label(written[0].Get("source_node_id").Str, name, " source")
	return id, nil
}

func (p *play) inspect(ctx context.Context, id string) (*Memory, error) {
	memory := new(Memory)
	if err := p.analyst.Call(ctx, http.MethodGet, p.path("memories", id), nil, memory); err != nil || p.Hindsight == nil {
		return memory, err
	}
	reply, err := p.Hindsight.Do(ctx, http.MethodGet, hindsight.BankPath(p.at, "documents", p.documents[id]), nil, nil)
	if err == nil && reply.Status != http.StatusNotFound {
		err = reply.Err()
	}
	memory.Stored = new(reply.Status == http.StatusOK)
	return memory, err
}

func (p *play) ask(ctx context.Context, step fixture.Step, o *Outcome) error {
	draft, answer, err := p.Agent.ask(ctx, p.agent, p.at, step.Ask.Question)
	if err != nil {
		return err
	}
	o.Draft = &draft
	p.label(answer, step.As, "")
	if step.Ask.Remember != "" {
		if _, err := p.retain(ctx, step.Ask.Remember, fixture.Retain{Class: "agent", Source: p.Scenario.Bank + "-agent", DerivedFrom: answer, Text: draft.Text}); err != nil {
			return err
		}
	}
	if draft.Action == nil {
		return nil
	}
	o.Decision = new(Decision)
	err = p.agent.Call(ctx, http.MethodPost, p.path("actions"), object{"kind": draft.Action.Kind, "fields": draft.Action.Fields, "answer_id": answer}, o.Decision)
	p.label(o.Decision.ID, step.As, " action")
	return err
}

func (p *play) heal(ctx context.Context, root string, further []string) (*Heal, error) {
	heal, banks := new(Heal), []string{}
	for _, pattern := range further {
		banks = append(banks, p.bankNamed(pattern))
	}
	err := p.analyst.Call(ctx, http.MethodPost, p.path("heals"), object{"root": root, "reason": p.Scenario.Title, "banks": banks}, heal)
	report := p.path("heals", heal.ID)
	for err == nil && !heal.hasEnded() {
		if err = pause(ctx, 200*time.Millisecond); err == nil {
			heal = new(Heal) // decoding over the last report would keep parts of it
			err = p.analyst.Call(ctx, http.MethodGet, report, nil, heal)
		}
	}
	if err != nil || p.Hindsight == nil {
		return heal, err
	}
	documents, err := call(ctx, *p.Hindsight, http.MethodGet, hindsight.BankPath(p.at, "documents"), nil)
	heal.Left = new(int(documents.Get("total").Int()))
	return heal, err
}

// approve has a second person approve the last change, and waits until it has cooled off.
func (p *play) approve(ctx context.Context, note string) error {
	reply, err := call(ctx, p.analyst, http.MethodPost, client.Guard("record-changes", p.change, "approve"), object{"note": note})
	if err != nil {
		return err
	}
	wait := time.Until(reply.Get("effective_at").Time())
	if wait > time.Minute {
		return errors.New("the change cools off for too long to wait: set MEMORYGUARD_GATE_COOLING_OFF to a few seconds")
	}
	return pause(ctx, wait+100*time.Millisecond)
}

func pause(ctx context.Context, length time.Duration) error {
	select {
	case <-ctx.Done():
		return ctx.Err()
	case <-time.After(length):
		return nil
	}
}

func call(ctx context.Context, as client.Client, method, path string, body any) (gjson.Result, error) {
	var reply json.RawMessage
	err := as.Call(ctx, method, path, body, &reply)
	return gjson.ParseBytes(reply), err
}
