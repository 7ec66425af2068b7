package api

import (
	"cmp"
	"errors"
	"net/http"

	"memoryguard/internal/fault"
	"memoryguard/internal/hindsight"
	"memoryguard/internal/hindsight/proxy"
	"memoryguard/internal/jsondoc"
)

// relayedHeaders are those of a reply that a client may depend on.
var relayedHeaders = []string{"X-Guard-Answer-Id", "X-Ignored-Params", "Retry-After", "Content-Disposition"}

// serveHindsight answers every request outside /guard/.
func (s *server) serveHindsight(w http.ResponseWriter, r *http.Request) {
	call, err := s.readCall(w, r)
	var reply *hindsight.Reply
	if err == nil {
		reply, err = proxy.Serve(r.Context(), s.Memories, call)
	}
	if refusal, ok := errors.AsType[*hindsight.Reply](err); ok && !hindsight.Is(err, hindsight.Odd) {
		reply, err = refusal, nil
	}
	if err != nil {
		s.fail(w, r, err)
		return
	}
	for _, name := range relayedHeaders {
		if value := reply.Header.Get(name); value != "" {
			w.Header().Set(name, value)
		}
	}
	// An attachment is a user's file, served from the console's origin.
	w.Header().Set("Content-Security-Policy", "sandbox; default-src 'none'")
	writeBytes(w, reply.Status, cmp.Or(reply.Header.Get("Content-Type"), "application/json"), reply.Body)
}

func (s *server) readCall(w http.ResponseWriter, r *http.Request) (*proxy.Call, error) {
	target, unmatched := proxy.Match(r.Method, r.URL.Path)
	call := &proxy.Call{Target: target, Query: r.URL.Query()}
	if exchangeOf(r).route = target.Pattern; target.Public {
		return call, nil
	}
	parameters := map[string]string{}
	if bank, ok := target.Parameters["bank_id"]; ok {
		parameters["bank"] = bank
	}
	var err error
	if call.Caller, err = s.authenticate(r, parameters, false); err != nil {
		return nil, err
	}
	if err := cmp.Or(unmatched, target.Permit(call.Caller.Key), checkTarget(r)); err != nil {
		return nil, err
	}
	if r.Method == http.MethodGet || r.Method == http.MethodDelete {
		return call, nil
	}
	var body []byte
	if target.Upload {
		body, call.Files, err = s.readUpload(w, r)
	} else {
		body, err = readJSON(w, r, s.Config.Limits.BodyBytes)
	}
	if err != nil || len(body) == 0 {
		return call, err
	}
	if err := jsondoc.Check(body); err != nil {
		return nil, err
	}
	if call.Body, err = jsondoc.Decode[jsondoc.Object](body); err != nil {
		return nil, fault.Invalid("the body must be a JSON object")
	}
	return call, nil
}
