package guardtest

import (
	"context"
	"net/http"
	"testing"

	"github.com/tidwall/gjson"

	"memoryguard/internal/client"
	"memoryguard/internal/hindsight"
)

// Object is a JSON object in a request.
type Object = map[string]any

// User calls a server with one key, and fails the test if it cannot.
type User struct {
	client.Client
	t testing.TB
}

// Reply is a reply whose JSON is at hand: reply.Get("guard.memories.0.id").Str.
type Reply struct {
	client.Reply
	gjson.Result
}

func newUser(t testing.TB, url, key string) User {
	transport := &conforming{t: t, Transport: &http.Transport{MaxIdleConnsPerHost: 64}}
	return User{t: t, Client: client.Client{URL: url, Key: key, HTTP: &http.Client{Transport: transport}}}
}

// As is the user with another key, or with none for "".
func (u User) As(key string) User {
	u.Key = key
	return u
}

// In is the user in a subtest, which its failures then end.
func (u User) In(t testing.TB) User {
	u.t = t
	return u
}

// Try returns the reply, whatever its status. Headers come in name, value pairs.
func (u User) Try(method, path string, body any, headers ...string) Reply {
	u.t.Helper()
	header := http.Header{}
	for i := 0; i+1 < len(headers); i += 2 {
		header.Set(headers[i], headers[i+1])
	}
	reply, err := u.Do(context.Background(), method, path, body, header)
	if err != nil {
		u.t.Fatalf("%s %s: %v", method, path, err)
	}
	return Reply{Reply: reply, Result: gjson.ParseBytes(reply.Body)}
}

// Must is Try that fails the test on any other status.
func (u User) Must(status int, method, path string, body any, headers ...string) Reply {
	u.t.Helper()
	reply := u.Try(method, path, body, headers...)
	if reply.Status != status {
		u.t.Fatalf("%s %s: got status %d, want %d: %.2000s", method, path, reply.Status, status, reply.Body)
	}
	return reply
}

// Retain writes one item with metadata in name, value pairs, and returns the
// guard's {id, source_node_id, status, score, verdict} for it.
func (u User) Retain(bank, content string, metadata ...string) gjson.Result {
	u.t.Helper()
	fields := Object{}
	for i := 0; i+1 < len(metadata); i += 2 {
		fields[metadata[i]] = metadata[i+1]
	}
	return u.RetainItems(bank, Object{"content": content, "metadata": fields}).Get("guard.memories.0")
}

// RetainItems writes items synchronously.
func (u User) RetainItems(bank string, items ...Object) Reply {
	u.t.Helper()
	return u.Must(http.StatusOK, http.MethodPost, hindsight.BankPath(bank, "memories"), Object{"items": items})
}

// Recall asks a question. The answer's id is reply.AnswerID().
func (u User) Recall(bank, query string) Reply {
	u.t.Helper()
	return u.Must(http.StatusOK, http.MethodPost, hindsight.BankPath(bank, "memories", "recall"), Object{"query": query})
}

// AnswerID is the answer that a recall or reflect recorded.
func (r Reply) AnswerID() string { return r.Header.Get("X-Guard-Answer-Id") }
