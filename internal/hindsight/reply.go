package hindsight

import (
	"errors"
	"fmt"
	"net"
	"net/http"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/tidwall/gjson"
)

// ErrUnreachable means that no reply came, so a write may or may not have landed.
var ErrUnreachable = errors.New("no reply from Hindsight")

// Meaning is what a reply lets the guard conclude. A status alone does not tell, since a proxy, a sign-in page or a
// rate limiter may have answered in Hindsight's place.
type Meaning int

// The meanings.
const (
	// Done is a success in the form that Hindsight gives it.
	Done Meaning = iota
	// Missing is Hindsight's own word that it has no such bank, or no such thing in it.
	Missing
	// Lacking is a route that this Hindsight does not have, or has switched off.
	Lacking
	// AsyncOnly is the refusal of a synchronous retain by a Hindsight that uses its model's batch API.
	AsyncOnly
	// Refused is any other refusal of the request, in Hindsight's own form.
	Refused
	// Failed is a failure within Hindsight.
	Failed
	// Busy asks for the request again later.
	Busy
	// Odd is all else, and says nothing about what Hindsight holds.
	Odd
)

// Reply is an answer from Hindsight's address. As an error it is one whose meaning is not Done.
type Reply struct {
	Status int
	Header http.Header
	Body   []byte

	meaning Meaning
}

// Error leaves the body out, since Hindsight's errors quote the text that it was sent.
func (r *Reply) Error() string {
	if r.meaning == Odd && r.Status != http.StatusUnauthorized {
		return fmt.Sprintf("Hindsight's address answered %d, and not as Hindsight does", r.Status)
	}
	return fmt.Sprintf("Hindsight answered %d", r.Status)
}

// Is reports whether err is a reply with one of the meanings.
func Is(err error, meanings ...Meaning) bool {
	reply, ok := errors.AsType[*Reply](err)
	return ok && slices.Contains(meanings, reply.meaning)
}

// IsOutage reports whether Hindsight cannot serve now, whatever the request.
func IsOutage(err error) bool { return errors.Is(err, ErrUnreachable) || Is(err, Busy, Odd) }

// Untouched reports whether a call that failed was turned away, by whomever, before it changed anything.
func Untouched(err error) bool {
	reply, ok := errors.AsType[*Reply](err)
	return ok && reply.Status/100 == 4 && !slices.Contains(gaveUp, reply.Status)
}

// Unheard reports whether a call that failed may still be under way.
func Unheard(err error) bool {
	if refusal, ok := errors.AsType[*net.OpError](err); ok && refusal.Op == "dial" {
		return false
	}
	if reply, ok := errors.AsType[*Reply](err); ok {
		return reply.meaning == Odd && reply.Status/100 != 3 && !Untouched(err)
	}
	return errors.Is(err, ErrUnreachable)
}

// gaveUp are the statuses with which a proxy stops waiting for a request that it may have passed on.
var gaveUp = []int{http.StatusRequestTimeout, 499}

// missingThing is how Hindsight words a 404 about a bank or a thing in it.
var missingThing = regexp.MustCompile(`(?s)^(?:Attachment|Audit log|Bank|Chunk|Directive|Document|Entity|File|Knowledge|` +
	`Memory|Mental model|Operation|Parent folder|Webhook)\b.* (?:not found|has no alias)`)

// classify is the one place that reads a status from Hindsight.
func classify(call Request, status int, body []byte) Meaning {
	switch {
	case status/100 == 2 && wellFormed(call, body):
		return Done
	case status == http.StatusTooManyRequests, status == http.StatusServiceUnavailable:
		return Busy
	case status == http.StatusInternalServerError:
		return Failed
	// A refusal of the guard's own key is the operator's to mend, and no answer to the request.
	case status/100 != 4, status == http.StatusUnauthorized, slices.Contains(gaveUp, status), !gjson.ValidBytes(body):
		return Odd
	}
	switch detail := gjson.GetBytes(body, "detail"); {
	case !detail.Exists():
		return Odd
	case status == http.StatusBadRequest && strings.Contains(detail.Str, "RETAIN_BATCH_ENABLED"):
		return AsyncOnly
	case status != http.StatusNotFound:
		return Refused
	case missingThing.MatchString(detail.Str):
		return Missing
	case detail.Str == "Not Found", strings.Contains(detail.Str, " is disabled. "):
		return Lacking
	}
	return Odd
}

// form is what a success on a route must have. With no member the reply is a file, of any content.
type form struct{ method, pattern, member string }

const anyBank = "/v1/default/banks/*"

// forms has each route from whose reply the guard draws a conclusion. The first that matches counts.
var forms = []form{
	{http.MethodPost, anyBank + "/memories/recall", "results"},
	{http.MethodPost, anyBank + "/memories", "success"},
	{http.MethodGet, anyBank + "/operations/*", "status"},
	{http.MethodPost, anyBank + "/reflect", "text"},
	{http.MethodPost, anyBank + "/files/retain", "operation_ids"},
	{http.MethodPost, anyBank + "/consolidate", "operation_id"},
	{http.MethodPost, anyBank + "/mental-models", "operation_id"},
	{http.MethodPatch, anyBank + "/config", "overrides"},
	{http.MethodPatch, anyBank + "/documents/*", "success"},
	{http.MethodDelete, anyBank, "success"},
	{http.MethodDelete, anyBank + "/memories", "success"},
	{http.MethodDelete, anyBank + "/observations", "success"},
	{http.MethodDelete, anyBank + "/documents/*", "success"},
	{http.MethodDelete, anyBank + "/operations/*/delete", "success"},
	{http.MethodGet, anyBank + "/aliases", "bank_id"},
	{http.MethodGet, anyBank + "/config", "overrides"},
	{http.MethodGet, anyBank + "/directives", "items"},
	{http.MethodGet, anyBank + "/documents", "items"},
	{http.MethodGet, anyBank + "/documents/*", "id"},
	{http.MethodGet, anyBank + "/entities", "items"},
	{http.MethodGet, anyBank + "/knowledge-base/tree", "roots"},
	{http.MethodGet, anyBank + "/memories/list", "items"},
	{http.MethodGet, anyBank + "/memories/*", "id"},
	{http.MethodGet, anyBank + "/mental-models", "items"},
	{http.MethodGet, anyBank + "/operations", "operations"},
	{http.MethodGet, "/v1/default/chunks/*", "document_id"},
	{http.MethodGet, "/health", "status"},
	{http.MethodGet, "/version", "api_version"},
	{http.MethodGet, "/metrics", ""},
	{http.MethodGet, "/v1/default/files/download/*", ""},
	{http.MethodGet, anyBank + "/attachments/*", ""},
}

func wellFormed(call Request, body []byte) bool {
	at := slices.IndexFunc(forms, func(f form) bool {
		matches, _ := path.Match(f.pattern, call.Path) // The patterns are constant.
		return matches && f.method == call.Method
	})
	switch {
	case at >= 0 && forms[at].member == "":
		return true
	case !gjson.ValidBytes(body):
		return false
	case at >= 0:
		kind := gjson.GetBytes(body, forms[at].member).Type
		return kind != gjson.Null && kind != gjson.False
	}
	whole := gjson.ParseBytes(body)
	return whole.IsArray() || whole.IsObject() && whole.Get("*").Exists()
}
