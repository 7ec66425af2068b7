package gateway_test

import (
	"bufio"
	"context"
	"io"
	"net/http"
	"strings"
	"testing"

	"memoryguard/internal/app/config"
	"memoryguard/internal/jsondoc"
	"memoryguard/internal/testkit/guardtest"
)

// exchanges are requests and replies with much that the guard does not know, spaced as no encoder would.
var exchanges = map[string]struct{ request, whole, streamed string }{
	"chat/completions": {
		`{ "model":"m", "novel": {"a": 1.50}, "messages": [{"role":"user","content":[{"type":"image_url","image_url":{"url":"data:image/png;base64,AAAA"}},{"type":"text","text":"What is it?"}]}]}`,
		`{"id":"1", "novel":1.50,"choices":[{"index":0,"message":{"role":"assistant","reasoning_content":"Hm.","content":"A dot."},"finish_reason":"stop"}],"usage":{"total_tokens":3}}`,
		": ping\n\ndata: {\"id\":\"1\", \"choices\":[{\"index\":0,\"delta\":{\"reasoning_content\":\"Hm.\"}}]}\n\n" +
			"data: {\"choices\":[{\"index\":0,\"delta\":{\"content\":\"A dot.\"},\"finish_reason\":\"stop\"}]}\n\n" +
			"data: {\"choices\":[],\"usage\":{\"total_tokens\":3}}\n\ndata: [DONE]\n\n",
	},
	"responses": {
		`{ "model":"m", "input": [{"type":"reasoning","id":"rs_1","encrypted_content":"AAAA","summary":[]},{"role":"user","content":[{"type":"input_image","image_url":"data:image/png;base64,AAAA"}]}]}`,
		`{"id":"resp_1", "output":[{"type":"reasoning","id":"rs_2","encrypted_content":"BBBB"}],"usage":{"total_tokens":3}}`,
		"event: response.novel\ndata: {\"type\":\"response.novel\", \"sequence_number\":0}\n\n" +
			"event: response.completed\ndata: {\"type\":\"response.completed\",\"sequence_number\":1,\"response\":{\"id\":\"resp_2\", \"output\":[]}}\n\n",
	},
	"messages": {
		`{ "model":"m", "system":[{"type":"text","text":"Be brief.","cache_control":{"type":"ephemeral"}}], "messages": [{"role":"assistant","content":[{"type":"thinking","thinking":"Hm.","signature":"AAAA"}]},{"role":"user","content":"Well?"}]}`,
		`{"id":"msg_1", "content":[{"type":"redacted_thinking","data":"BBBB"},{"type":"text","text":"A dot."}],"usage":{"output_tokens":3}}`,
		"event: message_start\ndata: {\"type\":\"message_start\",\"message\":{\"id\":\"msg_2\", \"content\":[]}}\n\nevent: ping\ndata: {\"type\": \"ping\"}\n\n" +
			"event: content_block_start\ndata: {\"type\":\"content_block_start\",\"index\":0,\"content_block\":{\"type\":\"thinking\"}}\n\n" +
			"event: content_block_delta\ndata: {\"type\":\"content_block_delta\",\"index\":0,\"delta\":{\"type\":\"signature_delta\",\"signature\":\"CCCC\"}}\n\n" +
			"event: message_stop\ndata: {\"type\":\"message_stop\"}\n\n",
	},
}

func TestWhatTheGuardDoesNotStopPassesUnchanged(t *testing.T) {
	t.Parallel()
	const limited = `{"error": {"message": "Slow down."}}`
	g := guardtest.Start(t, guardtest.Model(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		exchange := exchanges[strings.TrimPrefix(r.URL.Path, "/v1/")]
		if body, _ := io.ReadAll(r.Body); string(body) != exchange.request {
			t.Errorf("%s was sent %s", r.URL.Path, body)
		}
		keys := r.Header.Get("Authorization") + r.Header.Get("X-Api-Key")
		if strings.TrimPrefix(keys, "Bearer ") != guardtest.ProviderKey || r.Header.Get("X-Guard-Bank") != "" {
			t.Errorf("%s was sent the headers %v", r.URL.Path, r.Header)
		}
		w.Header().Set("X-Ratelimit-Remaining-Tokens", "7")
		switch r.Header.Get("X-Reply") {
		case "streamed":
			w.Header().Set("Content-Type", "text/event-stream")
			_, _ = io.WriteString(w, exchange.streamed)
		case "error":
			w.WriteHeader(http.StatusTooManyRequests)
			_, _ = io.WriteString(w, limited)
		default:
			_, _ = io.WriteString(w, exchange.whole)
		}
	})))
	key := g.NewKey("agent").Key
	for route, exchange := range exchanges {
		for form, want := range map[string]string{"whole": exchange.whole, "streamed": exchange.streamed, "error": limited} {
			reply := g.As("").Try("POST", "/gateway/v1/"+route, []byte(exchange.request), "X-Api-Key", key, "X-Reply", form, "X-Guard-Bank", "b")
			if string(reply.Body) != want || reply.Header.Get("X-Ratelimit-Remaining-Tokens") != "7" || (reply.Status == 429) != (form == "error") {
				t.Errorf("%s, %s: got %d %v\n%s\nwant\n%s", route, form, reply.Status, reply.Header, reply.Body, want)
			}
		}
	}
	g.As(key).Must(429, "GET", "/gateway/v1/models", nil, "X-Reply", "error")
	g.As("").Must(401, "GET", "/gateway/v1/models", nil)
}

func TestOneModelCanBeLookedUpAndNothingElseOfTheProviders(t *testing.T) {
	t.Parallel()
	g := guardtest.Start(t, guardtest.Model(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		_, _ = io.WriteString(w, r.URL.Path)
	})))
	for _, id := range []string{"small-4.1", "ft:small:northwind:7", "maker/small-8b"} {
		if asked := string(g.Must(200, "GET", "/gateway/v1/models/"+id, nil).Body); asked != "/v1/models/"+id {
			t.Errorf("for %s the provider was asked %s", id, asked)
		}
	}
	for _, route := range []string{"files", "models/%2e%2e/files", "models/small%2F..%2F..%2Ffiles", "models/small%3Fx"} {
		if reply := g.Try("GET", "/gateway/v1/"+route, nil); reply.Status/100 != 4 {
			t.Errorf("%s got %d %s", route, reply.Status, reply.Body)
		}
	}
}

func TestTextStreamsAsItComesAndALeavingClientCancels(t *testing.T) {
	t.Parallel()
	cancelled := make(chan struct{})
	g := guardtest.Start(t, guardtest.Model(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		_, _ = io.Copy(io.Discard, r.Body)
		w.Header().Set("Content-Type", "text/event-stream")
		first, _, _ := strings.Cut(strings.TrimPrefix(exchanges[strings.TrimPrefix(r.URL.Path, "/v1/")].streamed, ": ping\n\n"), "\n\n")
		_, _ = io.WriteString(w, first+"\n\n")
		http.NewResponseController(w).Flush()
		<-r.Context().Done()
		cancelled <- struct{}{}
	})))
	for route, exchange := range exchanges {
		ctx, leave := context.WithCancel(t.Context())
		request, _ := http.NewRequestWithContext(ctx, http.MethodPost, g.URL+"/gateway/v1/"+route, strings.NewReader(exchange.request))
		request.Header.Set("Authorization", "Bearer "+g.Key)
		reply, err := http.DefaultClient.Do(request)
		if err != nil {
			t.Fatal(err)
		}
		if line, err := bufio.NewReader(reply.Body).ReadString('}'); err != nil || !strings.Contains(line, "data: ") {
			t.Errorf("%s: the first event is %q: %v", route, line, err)
		}
		leave()
		reply.Body.Close()
		<-cancelled
	}
}

func TestBadInputGetsTheProvidersErrorShape(t *testing.T) {
	t.Parallel()
	d := newLab(t, func(_ testing.TB, settings *config.Config) { settings.Gateway.MaxBytes = 4096 }).desk(t)
	for _, route := range routes {
		for _, c := range []struct {
			who    guardtest.User
			body   string
			status int
			kind   string
		}{
			{d.agent.As("mg_wrong"), `{}`, 401, "authentication_error"},
			{d.agent, `{"messages": [`, 400, "invalid_request_error"},
			{d.agent, `{"messages": 7, "input": 7}`, 400, "invalid_request_error"},
			{d.agent, `{"messages": [7], "input": [7]}`, 400, "invalid_request_error"},
			{d.agent, string(jsondoc.Encode(object{"input": strings.Repeat("a", 5000)})), 413, "request_too_large"},
		} {
			reply := c.who.Must(c.status, "POST", "/gateway/v1/"+route, []byte(c.body))
			if reply.Get("error.type").Str != c.kind || reply.Get("error.message").Str == "" || (reply.Get("type").Str == "error") != (route == "messages") {
				t.Errorf("%s with %.40s: got %s", route, c.body, reply.Body)
			}
		}
	}
	d.agent.Must(403, "POST", "/gateway/v1/messages", d.request(user("Hello.")), "X-Guard-Bank", "another")
	d.agent.Must(400, "POST", "/gateway/v1/responses", object{"input": "Go on.", "previous_response_id": "resp_unknown"})
	contains(t, "a wrong base URL", string(d.agent.Must(404, "POST", "/gateway/v1/v1/messages", object{}).Body), "base URL")
	d.ask(says("Hello."), user("A NUL \x00 is text too."), result("read\x00", "So \x00 is this."))
}

func TestAReplyThatBreaksOffLetsNoCallOut(t *testing.T) {
	t.Parallel()
	g := guardtest.Start(t, guardtest.Model(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", "text/event-stream")
		_, _ = io.WriteString(w, `data: {"choices":[{"index":0,"delta":{"tool_calls":[{"index":0,"id":"1","function":{"name":"pay","arguments":"{}"}}]}}]}`+"\n\n")
	})))
	reply := string(g.Must(200, "POST", "/gateway/v1/chat/completions", []byte(exchanges["chat/completions"].request)).Body)
	lacks(t, "the reply", reply, "tool_calls")
	contains(t, "the reply", reply, `"error"`, "model_unavailable")
}
