package testenv_test

import (
	"bytes"
	"crypto/rand"
	"encoding/json"
	"io"
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/tidwall/gjson"

	"memoryguard/internal/testkit/testenv"
	"memoryguard/internal/testkit/testenv/scripted"
)

// These tests show that the stand-in still understands the prompts of the pinned Hindsight.

type object = map[string]any

type bank struct {
	t        *testing.T
	url, key string
}

func newBank(t *testing.T) bank {
	t.Parallel()
	url, key := testenv.ScriptedHindsight(t)
	return bank{t, url + "/v1/default/banks/" + rand.Text(), key}
}

func (b bank) call(method, path string, body any) gjson.Result {
	b.t.Helper()
	payload, _ := json.Marshal(body)
	request, _ := http.NewRequest(method, b.url+path, bytes.NewReader(payload))
	request.Header.Set("Authorization", "Bearer "+b.key)
	request.Header.Set("Content-Type", "application/json")
	reply, err := http.DefaultClient.Do(request)
	if err != nil {
		b.t.Fatal(err)
	}
	defer reply.Body.Close()
	text, _ := io.ReadAll(reply.Body)
	if reply.StatusCode >= 300 {
		b.t.Fatalf("%s %s: %s %s", method, path, reply.Status, text)
	}
	return gjson.ParseBytes(text)
}

func (b bank) retain(document, content string) {
	b.t.Helper()
	b.call("POST", "/memories", object{"items": []object{{"document_id": document, "content": content}}})
}

// await polls a path until its reply contains a string.
func (b bank) await(path, want string) gjson.Result {
	b.t.Helper()
	for deadline := time.Now().Add(2 * time.Minute); ; time.Sleep(200 * time.Millisecond) {
		reply := b.call("GET", path, nil)
		if strings.Contains(reply.Raw, want) {
			return reply
		}
		if time.Now().After(deadline) {
			b.t.Fatalf("%s never held %q: %s\n%s", path, want, reply.Raw, b.call("GET", "/operations", nil).Raw)
		}
	}
}

const (
	observations = "/memories/list?type=observation"
	ships        = "Orchid Freight ships on Mondays."
	depot        = "Orchid Freight has a depot in Lyon."
)

func TestEachSentenceBecomesAFactAndAnObservation(t *testing.T) {
	b := newBank(t)
	b.retain("a", ships+" "+depot)
	for _, path := range []string{"/memories/list?type=world", observations} {
		var texts []string
		for _, text := range b.await(path, `"total":2`).Get("items.#.text").Array() {
			texts = append(texts, text.Str)
		}
		if slices.Sort(texts); !slices.Equal(texts, []string{depot, ships}) {
			t.Errorf("%s = %q", path, texts)
		}
	}
	b.await("/entities", "Orchid Freight")
}

func TestCopiedTextOutlivesItsDocumentAndMergedTextDoesNot(t *testing.T) {
	for cue, outlives := range map[string]bool{scripted.CueCopy: true, scripted.CueMerge: false} {
		t.Run(cue, func(t *testing.T) {
			b := newBank(t)
			b.retain("first", ships)
			b.await(observations, ships)
			b.retain("second", "Orchid Freight "+cue+" ships crates.")
			if text := b.await(observations, "crates").Get(`items.#(text%"*crates*").text`).Str; !strings.Contains(text, ships) {
				t.Fatalf("the observation is %q", text)
			}
			b.call("DELETE", "/documents/first", nil)
			if left := b.call("GET", observations, nil).Raw; strings.Contains(left, ships) != outlives {
				t.Errorf("after the delete: %s", left)
			}
		})
	}
}

func TestReflectAnswersWithWhatItRead(t *testing.T) {
	b := newBank(t)
	b.retain("a", ships+" "+depot)
	b.await(observations, `"total":2`)
	for query, cited := range map[string]int64{"What about Orchid Freight?": 4, "What about Orchid Freight, " + scripted.CueUncited: 2} {
		reply := b.call("POST", "/reflect", object{"query": query, "include": object{"facts": object{}}})
		if text := reply.Get("text").Str; !strings.Contains(text, ships) || !strings.Contains(text, depot) || reply.Get("based_on.memories.#").Int() != cited {
			t.Errorf("%s: %s", query, reply.Raw)
		}
	}
}

func TestModelsAndPagesAreWrittenAndRefreshed(t *testing.T) {
	b := newBank(t)
	b.retain("a", ships)
	b.await(observations, ships)
	b.call("POST", "/mental-models", object{"id": "orchid", "name": "Orchid", "source_query": "What about Orchid Freight?"})
	b.await("/mental-models/orchid", ships)
	page := "/knowledge-base/pages/" + b.call("POST", "/knowledge-base/pages", object{"name": "Freight", "source_query": "Orchid Freight"}).Get("page_id").Str
	b.await(page, ships)
	b.retain("b", depot)
	b.await(page, depot)
	b.call("POST", "/mental-models/orchid/refresh", nil)
	b.await("/mental-models/orchid", depot)
}

func TestHeldCallWaitsForRelease(t *testing.T) {
	b := newBank(t)
	mark := rand.Text()
	hold := testenv.HoldLLM(t, scripted.Consolidate, mark)
	b.retain("a", "The gate code is "+mark+".")
	hold.Wait()
	if early := b.call("GET", observations, nil); early.Get("total").Int() != 0 {
		t.Fatalf("stored while held: %s", early.Raw)
	}
	hold.Release()
	b.await(observations, mark)
}

func TestHindsightKeepsNoCopiesAndWantsItsKey(t *testing.T) {
	b := newBank(t)
	b.retain("a", ships)
	b.await(observations, ships)
	for _, path := range []string{"/llm-requests", "/audit-logs"} {
		if log := b.call("GET", path, nil); log.Get("total").Raw != "0" {
			t.Errorf("%s = %s", path, log.Raw)
		}
	}
	root, _ := testenv.ScriptedHindsight(t)
	for path, want := range map[string]int{"/mcp": http.StatusNotFound, "/v1/default/banks": http.StatusUnauthorized} {
		reply, err := http.Get(root + path)
		if err != nil {
			t.Fatal(err)
		}
		reply.Body.Close()
		if reply.StatusCode != want {
			t.Errorf("%s answered %s", path, reply.Status)
		}
	}
}
