// Package proxy serves Hindsight's API. One table says how each operation is
// treated. Requests are parsed and written anew, so that the guard and Hindsight
// never read one differently.
package proxy

import (
	"context"
	"net/http"
	"net/url"
	"strings"

	"memoryguard/internal/fault"
	"memoryguard/internal/hindsight"
	"memoryguard/internal/identity"
	"memoryguard/internal/jsondoc"
	"memoryguard/internal/ledger"
	"memoryguard/internal/memory"
	"memoryguard/internal/text/sensitive"
)

// Call is one request on one of Hindsight's routes.
type Call struct {
	Target
	Caller ledger.Caller
	Query  url.Values
	// Body is nil if there was none. For an upload it is the form's request field.
	Body  jsondoc.Object
	Files []hindsight.File

	memories *memory.Service
}

type handler func(context.Context, *Call) (*hindsight.Reply, error)

// Permit refuses a key that may not use the route.
func (t Target) Permit(key identity.Key) error {
	_, hasBank := t.Parameters["bank_id"]
	switch {
	case t.Class == Refused:
		return fault.Forbidden("route_refused", "the guard refuses this route: %s", t.Reason)
	case t.Class == AdminOnly && !key.Is(identity.Admin):
		return fault.Forbidden("role_not_permitted", "this route needs an admin key: %s", t.Reason)
	case t.Class == AdminOnly && !hasBank && !key.ReachesAllBanks():
		return fault.Forbidden("bank_not_permitted", "this concerns every bank, and key %q reaches only some", key.Name)
	case t.steers:
		return maySteer(key)
	}
	return nil
}

func maySteer(key identity.Key) error {
	if !key.Has(identity.Steer) {
		return fault.Forbidden("grant_missing", "this steers the bank and needs the steer grant, which key %q lacks", key.Name)
	}
	return nil
}

// Serve answers a permitted call. An error may be Hindsight's own reply.
func Serve(ctx context.Context, memories *memory.Service, call *Call) (reply *hindsight.Reply, err error) {
	if call.memories = memories; call.Caller.Bank.Name != "" {
		if call.Caller, err = memories.Enter(ctx, call.Caller); err != nil {
			return nil, err
		}
	}
	if id, ok := call.Parameters["document_id"]; ok && hindsight.CheckDocumentID(id) != nil {
		return nil, memory.ErrNoDocument
	}
	if reply, err = call.serve(ctx, call); err != nil {
		return nil, err
	}
	if call.Caller.Bank.MaskSecrets && call.Class == FilteredRead {
		return rewrite(reply, sensitive.MaskSecrets), nil
	}
	return reply, nil
}

func (c *Call) request() hindsight.Request {
	request := hindsight.Request{Method: c.Method, Path: c.path, Query: c.Query}
	if c.Body != nil {
		request.Body = jsondoc.Encode(c.Body)
	}
	return request
}

// object is the body, for a route that needs one.
func (c *Call) object() jsondoc.Object {
	if c.Body == nil {
		return jsondoc.Object{}
	}
	return c.Body
}

// fetch forwards the call and reads a reply that is a JSON object.
func (c *Call) fetch(ctx context.Context) (jsondoc.Object, error) {
	reply, err := forward(ctx, c)
	if err != nil {
		return nil, err
	}
	return jsondoc.Decode[jsondoc.Object](reply.Body)
}

func forward(ctx context.Context, c *Call) (*hindsight.Reply, error) {
	return c.memories.Hindsight.Do(ctx, c.request())
}

func replyWith(value jsondoc.Object, err error) (*hindsight.Reply, error) {
	if err != nil {
		return nil, err
	}
	return &hindsight.Reply{Status: http.StatusOK, Header: http.Header{}, Body: jsondoc.Encode(value)}, nil
}

// rewrite changes every string of a JSON reply, and leaves any other reply as it is.
func rewrite(reply *hindsight.Reply, change func(string) string) *hindsight.Reply {
	if contentType := reply.Header.Get("Content-Type"); contentType == "" || strings.HasPrefix(contentType, "application/json") {
		if value, err := jsondoc.Decode[any](reply.Body); err == nil {
			reply.Body = jsondoc.Encode(jsondoc.Rewrite(value, change))
		}
	}
	return reply
}
