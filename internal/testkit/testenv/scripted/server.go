// Package scripted is a deterministic stand-in for the LLM behind Hindsight, for tests only. It speaks OpenAI's chat
// protocol and recognises the prompts of the pinned Hindsight release.
//
//   - Extraction makes one fact of each sentence, verbatim, with its capitalised names as entities.
//   - Consolidation makes one observation of each fact, unless the fact holds CueCopy or CueMerge.
//   - Reflect, which also writes mental models and pages, calls each search tool once and answers with all it read.
//   - A delta refresh adds the facts that the document lacks, and removes the blocks that hold retracted ones.
package scripted

import (
	"encoding/json"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"sync"
)

// Stage is the purpose of an LLM call.
type Stage string

// The stages at which a call can be held.
const (
	Any         Stage = ""
	Extract     Stage = "extract"     // a retain, before its facts are stored
	Consolidate Stage = "consolidate" // after facts and neighbours were read, before observations are stored
	Search      Stage = "search"      // a reflect or refresh that is still reading
	Answer      Stage = "answer"      // a reflect or refresh that has read all it will
	Edit        Stage = "edit"        // a delta refresh
)

// activeHold selects the calls of a stage whose prompt contains a string.
type activeHold struct {
	stage    Stage
	contains string
	caught   chan struct{}
	released <-chan struct{}
}

// LLM serves POST /v1/chat/completions and POST /holds. The zero value is ready.
type LLM struct {
	mu    sync.Mutex
	holds []*activeHold
}

func (l *LLM) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	switch r.URL.Path {
	case "/v1/chat/completions":
		l.complete(w, r)
	case "/holds":
		l.hold(w, r)
	default:
		http.NotFound(w, r)
	}
}

// hold lasts as long as its request, so a test that dies holds nothing. It sends a line for each call that it catches.
func (l *LLM) hold(w http.ResponseWriter, r *http.Request) {
	query := r.URL.Query()
	h := &activeHold{Stage(query.Get("stage")), query.Get("contains"), make(chan struct{}), r.Context().Done()}
	l.mu.Lock()
	l.holds = append(l.holds, h)
	l.mu.Unlock()
	defer func() {
		l.mu.Lock()
		defer l.mu.Unlock()
		l.holds = slices.DeleteFunc(l.holds, func(other *activeHold) bool { return other == h })
	}()
	for http.NewResponseController(w).Flush() == nil {
		select {
		case <-h.caught:
			fmt.Fprintln(w)
		case <-h.released:
			return
		}
	}
}

// admit waits for the holds that match a call.
func (l *LLM) admit(stage Stage, prompt string) {
	l.mu.Lock()
	holds := slices.Clone(l.holds)
	l.mu.Unlock()
	for _, h := range holds {
		if (h.stage != Any && h.stage != stage) || !strings.Contains(prompt, h.contains) {
			continue
		}
		select {
		case h.caught <- struct{}{}:
			<-h.released
		case <-h.released:
		}
	}
}

func (l *LLM) complete(w http.ResponseWriter, r *http.Request) {
	var call chat
	if err := json.NewDecoder(r.Body).Decode(&call); err != nil {
		http.Error(w, err.Error(), http.StatusBadRequest)
		return
	}
	stage, reply := respond(call)
	l.admit(stage, call.text(""))
	w.Header().Set("Content-Type", "application/json")
	_ = json.NewEncoder(w).Encode(object{ // fails only if Hindsight has hung up
		"id": "scripted", "object": "chat.completion", "model": "scripted",
		"choices": []object{{"index": 0, "message": object{"role": "assistant", "content": reply}, "finish_reason": "stop"}},
		"usage":   object{"prompt_tokens": 1, "completion_tokens": 1, "total_tokens": 2},
	})
}
