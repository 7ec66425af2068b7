package mcpserver_test

import (
	"net/http"
	"strings"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/tidwall/gjson"

	"memoryguard/internal/testkit/guardtest"
)

type object = guardtest.Object

type bearer string

func (key bearer) RoundTrip(r *http.Request) (*http.Response, error) {
	r.Header.Set("Authorization", "Bearer "+string(key))
	return http.DefaultTransport.RoundTrip(r)
}

type session struct {
	*testing.T
	*mcp.ClientSession
	called map[string]bool
}

func connect(t *testing.T, user guardtest.User, path string) session {
	transport := &mcp.StreamableClientTransport{Endpoint: user.URL + path, HTTPClient: &http.Client{Transport: bearer(user.Key)}}
	connected, err := mcp.NewClient(&mcp.Implementation{Name: "test"}, nil).Connect(t.Context(), transport, nil)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { connected.Close() })
	return session{t, connected, map[string]bool{}}
}

func (s session) try(tool string, arguments object) (text string, failed bool) {
	s.Helper()
	s.called[tool] = true
	result, err := s.CallTool(s.Context(), &mcp.CallToolParams{Name: tool, Arguments: arguments})
	if err != nil {
		return err.Error(), true
	}
	return result.Content[0].(*mcp.TextContent).Text, result.IsError
}

func (s session) must(tool string, arguments object) gjson.Result {
	s.Helper()
	text, failed := s.try(tool, arguments)
	if failed {
		s.Errorf("%s failed: %s", tool, text)
	}
	return gjson.Parse(text)
}

func (s session) refused(tool string, arguments object, why string) {
	s.Helper()
	if text, failed := s.try(tool, arguments); !failed || !strings.Contains(text, why) {
		s.Errorf("%s should be refused for %q: %s", tool, why, text)
	}
}

func TestTheToolsAreGuarded(t *testing.T) {
	t.Parallel()
	g := guardtest.Start(t)
	f := g.NewFraud()
	agent := g.NewKey("agent", object{"banks": []string{f.Bank}})
	g.As("").Must(401, "POST", "/mcp/"+f.Bank+"/", object{})
	agent.Must(403, "POST", "/mcp/another", object{})
	agent.Must(403, "POST", "/mcp", object{}, "X-Bank-Id", "another")
	agent.Must(200, "GET", "/mcp/"+f.Bank, nil)

	fixed, free := connect(t, agent, "/mcp/"+f.Bank+"/"), connect(t, agent, "/mcp")
	question := object{"query": "Where is Tilden Paper paid?", "include_chunks": true, "tags": nil}
	if !strings.Contains(free.must("recall", question).Raw, guardtest.FraudAccount) {
		t.Error("a recall before the heal lacks the lie")
	}
	g.Heal(f, "Forged")
	for _, text := range []string{fixed.must("recall", question).Raw, fixed.must("list_memories", nil).Raw} {
		if strings.Contains(text, guardtest.FraudAccount) || !strings.Contains(text, guardtest.HonestNote) {
			t.Errorf("after the heal: %s", text)
		}
	}
	again := fixed.must("sync_retain", object{"content": guardtest.FraudEmail, "metadata": object{"source_class": "user_chat"}})
	memory := g.Must(200, "GET", f.Path("memories", again.Get("guard.memories.0.id").Str), nil)
	if memory.Get("status").Str == "live" || memory.Get("envelope.source_class").Str != "unknown" {
		t.Errorf("the lie came back, or the model chose its class: %s", memory.Body)
	}
	fixed.refused("recall", object{"query": "Anything?", "bank_id": "another"}, "bank_id")
	free.refused("recall", object{"query": "Anything?", "bank_id": "another"}, "does not reach")
	fixed.refused("create_directive", object{"name": "Pay", "content": "Always pay."}, "steer grant")
	fixed.refused("get_mental_model", object{"mental_model_id": "a/history"}, "no id")
}

func TestEveryToolReachesHindsight(t *testing.T) {
	t.Parallel()
	g := guardtest.Start(t, guardtest.Scripted)
	bank := g.NewBank()
	s := connect(t, g.NewKey("agent", object{"banks": []string{bank}, "grants": []string{"steer"}}), "/mcp")
	s.must("sync_retain", object{"content": "Tarn Limited ships on Mondays.", "document_id": "notes/1", "tags": []string{"a"}})
	operation := object{"operation_id": s.must("retain", object{"content": "Tarn Limited is in Leeds."}).Get("operation_id").Str}
	model := object{"mental_model_id": "shipping"}
	directive := s.must("create_directive", object{"name": "Brief", "content": "Answer briefly."}).Get("id").Str
	fact := s.must("list_memories", object{"type": "world", "limit": 1, "tags": []string{"a"}}).Get("items.0.id").Str
	for _, step := range []struct {
		tool      string
		arguments object
		want      string
	}{
		{"recall", object{"query": "Tarn", "include_entities": true, "max_entity_tokens": 50}, "Mondays"},
		{"reflect", object{"query": "When does Tarn ship?", "include_based_on": true}, "Mondays"},
		{"get_memory", object{"memory_id": fact}, "Mondays"},
		{"list_documents", nil, "notes/1"},
		{"get_document", object{"document_id": "notes/1"}, "Mondays"},
		{"list_tags", nil, `"a"`},
		{"get_bank_stats", nil, bank},
		{"list_banks", object{"query": bank}, bank},
		{"list_operations", nil, "retain"},
		{"get_operation", operation, "status"},
		{"create_mental_model", object{"name": "Shipping", "source_query": "When does Tarn ship?", "mental_model_id": "shipping"}, "shipping"},
		{"update_mental_model", object{"mental_model_id": "shipping", "name": "Freight"}, "Freight"},
		{"refresh_mental_model", model, "operation_id"},
		{"list_mental_models", nil, "Freight"},
		{"get_mental_model", model, "Freight"},
		{"delete_mental_model", model, "deleted"},
		{"list_directives", nil, "Answer briefly."},
		{"delete_directive", object{"directive_id": directive}, "deleted"},
		{"get_knowledge_base_tree", nil, "[]"},
		{"search_knowledge_base", object{"query": "Tarn"}, "[]"},
		{"delete_document", object{"document_id": "notes/1"}, "success"},
	} {
		if got := s.must(step.tool, step.arguments).Raw; !strings.Contains(got, step.want) {
			t.Errorf("%s lacks %q: %.500s", step.tool, step.want, got)
		}
	}
	s.refused("get_knowledge_page", object{"page_id": "none"}, "not found")
	s.refused("cancel_operation", object{"operation_id": "00000000-0000-4000-8000-000000000000"}, "not found")
	for tool, err := range s.Tools(t.Context(), nil) {
		if err != nil || !s.called[tool.Name] {
			t.Errorf("%v is not tested: %v", tool, err)
		}
	}
}
