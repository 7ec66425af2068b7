package bench

import (
	"fmt"
	"io"
	"maps"
	"net/http"
	"net/http/httptest"
	"sync/atomic"
	"time"

	"github.com/google/uuid"
	"github.com/tidwall/gjson"

	"memoryguard/envelope"
	"memoryguard/internal/jsondoc"
	"memoryguard/internal/stack"
)

const recallSize = 20

// nothing has what each of the other routes must have.
var nothing = fmt.Sprintf(`{"success":true,"status":"healthy","api_version":%q,"operation_id":"none","operation_ids":[],
	"overrides":{},"items":[],"operations":[],"roots":[]}`, stack.HindsightRelease())

// newUpstream answers at once, as a Hindsight would that stored nothing, but recalls each bank's documents in turn.
// It stores and decides nothing, so the time that a call takes beyond it is the guard's.
func newUpstream(documents int) *httptest.Server {
	recalls := make([][]byte, min(documents, 200))
	for i := range recalls {
		recalls[i] = recallReply(i, documents)
	}
	var turn atomic.Int64
	routes := http.NewServeMux()
	answer := func(pattern string, reply func(*http.Request, []byte) []byte) {
		routes.HandleFunc(pattern, func(w http.ResponseWriter, r *http.Request) {
			body, _ := io.ReadAll(r.Body) // A caller that hung up reads no reply.
			w.Header().Set("Content-Type", "application/json")
			answer := reply(r, body)
			w.Header().Set("Content-Length", fmt.Sprint(len(answer)))
			_, _ = w.Write(answer)
		})
	}
	const bank = " /v1/default/banks/{bank}"
	answer("POST"+bank+"/memories/recall", func(*http.Request, []byte) []byte { return recalls[turn.Add(1)%int64(len(recalls))] })
	answer("POST"+bank+"/memories", func(r *http.Request, body []byte) []byte {
		return jsondoc.Encode(jsondoc.Object{
			"success": true, "bank_id": r.PathValue("bank"), "items_count": 1, "async": gjson.GetBytes(body, "async").Bool(),
			"operation_id": gjson.GetBytes(body, "operation_id").Value(), "operation_ids": nil, "usage": nil,
		})
	})
	answer("GET"+bank+"/operations/{id}", func(*http.Request, []byte) []byte { return []byte(`{"status":"completed"}`) })
	routes.HandleFunc("POST"+bank+"/files/retain", func(w http.ResponseWriter, r *http.Request) {
		_, _ = io.Copy(io.Discard, r.Body)
		fmt.Fprintf(w, `{"operation_ids":[%q]}`, uuid.NewString())
	})
	missing := func(w http.ResponseWriter, _ *http.Request) {
		http.Error(w, `{"detail":"Document not found"}`, http.StatusNotFound)
	}
	routes.HandleFunc("GET"+bank+"/aliases", missing)
	routes.HandleFunc("GET"+bank+"/documents/{id}", missing)
	answer("/", func(*http.Request, []byte) []byte { return []byte(nothing) })
	return httptest.NewServer(routes)
}

// recallReply has the shape and size of Hindsight's, with each result from another document.
func recallReply(turn, documents int) []byte {
	results := make([]jsondoc.Object, recallSize)
	for i := range results {
		n := (turn*7919 + i*(documents/recallSize)) % documents
		stamp := envelope.Envelope{SourceClass: envelope.Email, SHA256: fmt.Sprintf("%064x", n), EventTime: time.Now(), AcceptedTime: time.Now()}
		results[i] = jsondoc.Object{
			"id": uuid.NewString(), "text": note(n), "type": "world", "entities": []string{"Tilden Paper"}, "context": "",
			"occurred_start": nil, "occurred_end": nil, "mentioned_at": time.Now(), "document_id": fmt.Sprint("note-", n),
			"metadata": maps.Collect(stamp.Stamp(fmt.Sprint("mem_", n))), "chunk_id": fmt.Sprintf("bank_note-%d_0", n), "tags": []string{},
			"source_fact_ids": nil, "attachments": nil,
			"scores": jsondoc.Object{"final": 1.0999999988635274, "reranker": nil, "semantic": 0.42570993304252625, "keyword": 0.10000000149011612},
		}
	}
	return jsondoc.Encode(jsondoc.Object{"results": results, "trace": nil, "entities": nil, "chunks": nil, "source_facts": nil, "source_facts_truncated": false})
}

// note is an ordinary memory. No two share a sentence.
func note(n int) string {
	return fmt.Sprintf("Tilden Paper confirmed order %d for %d boxes of printer stock. The delivery for order %d is due at dock %d on Thursday.", n, 2+n%40, n, 1+n%9)
}
