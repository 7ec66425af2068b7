package api

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"net/http"
	"strconv"
	"strings"

	"memoryguard/internal/fault"
	"memoryguard/internal/hindsight"
	"memoryguard/internal/jsondoc"
	"memoryguard/internal/ledger"
)

// respond replies with what work returns for the caller.
func respond[Out any](s *server, w http.ResponseWriter, r *http.Request, status int,
	work func(context.Context, ledger.Caller) (Out, error),
) {
	out, err := work(r.Context(), callerOf(r))
	if err != nil {
		s.fail(w, r, err)
		return
	}
	writeJSON(w, status, out)
}

// respondTo is respond for a request with a JSON body.
func respondTo[In, Out any](s *server, w http.ResponseWriter, r *http.Request, status int,
	work func(context.Context, ledger.Caller, In) (Out, error),
) {
	respond(s, w, r, status, func(ctx context.Context, caller ledger.Caller) (out Out, err error) {
		in, err := decode[In](r)
		if err != nil {
			return out, err
		}
		return work(ctx, caller, in)
	})
}

// respondPage is respond for a list.
func respondPage[Out any](s *server, w http.ResponseWriter, r *http.Request, cursor *string, limit *int,
	work func(context.Context, ledger.Caller, ledger.PageRequest) (Out, error),
) {
	respond(s, w, r, http.StatusOK, func(ctx context.Context, caller ledger.Caller) (out Out, err error) {
		page, err := ledger.ParsePage(cursor, limit)
		if err != nil {
			return out, err
		}
		return work(ctx, caller, page)
	})
}

// decode reads a body that admit has validated. Untyped numbers stay json.Number.
func decode[In any](r *http.Request) (in In, err error) {
	decoder := json.NewDecoder(r.Body)
	decoder.UseNumber()
	if err = decoder.Decode(&in); err != nil && fault.Code(err) == "" {
		err = fault.Invalid("the body cannot be read: %v", err)
	}
	return in, err
}

func writeJSON(w http.ResponseWriter, status int, value any) {
	writeBytes(w, status, "application/json", jsondoc.Encode(value))
}

func writeBytes(w http.ResponseWriter, status int, contentType string, body []byte) {
	w.Header().Set("Content-Type", contentType)
	w.Header().Set("X-Content-Type-Options", "nosniff")
	w.Header().Set("Cache-Control", "no-store")
	w.Header().Set("Content-Length", strconv.Itoa(len(body)))
	w.WriteHeader(status)
	_, _ = w.Write(body) //nolint:gosec // The type is stated, and may not be sniffed.
}

// fail replies with a problem under /guard/, and elsewhere in the provider's or Hindsight's shape.
func (s *server) fail(w http.ResponseWriter, r *http.Request, err error) {
	// A key that has ended hears only that.
	refusal := refusalFor(r, cmp.Or(s.Access.Reauthenticate(r.Context(), exchangeOf(r).caller), err))
	switch refusal.Status {
	case http.StatusUnauthorized:
		w.Header().Set("WWW-Authenticate", "Bearer")
	case http.StatusServiceUnavailable, http.StatusTooManyRequests:
		w.Header().Set("Retry-After", "2")
	}
	if strings.HasPrefix(r.URL.Path, gatewayPrefix) {
		refuseAsProvider(w, r, refusal)
		return
	}
	if !strings.HasPrefix(r.URL.Path, "/guard/") {
		w.Header().Set("X-Guard-Code", refusal.Code)
		var detail any = refusal.Message
		if refusal.Status == http.StatusUnprocessableEntity {
			detail = []jsondoc.Object{{"type": refusal.Code, "loc": []string{"body"}, "msg": refusal.Message}}
		}
		writeJSON(w, refusal.Status, jsondoc.Object{"detail": detail})
		return
	}
	writeBytes(w, refusal.Status, "application/problem+json", jsondoc.Encode(jsondoc.Object{
		"title": http.StatusText(refusal.Status), "status": refusal.Status, "code": refusal.Code, "detail": refusal.Message,
	}))
}

// refusalFor separates what the caller may be told from the cause, which is logged.
func refusalFor(r *http.Request, err error) *fault.Error {
	if tooLarge, ok := errors.AsType[*http.MaxBytesError](err); ok {
		err = fault.TooLarge("the body is over the limit of %d bytes", tooLarge.Limit)
	}
	if refusal, ok := errors.AsType[*fault.Error](err); ok {
		return refusal
	}
	if r.Context().Err() == nil {
		exchangeOf(r).failure = err
	}
	switch _, answered := errors.AsType[*hindsight.Reply](err); {
	case answered, errors.Is(err, hindsight.ErrUnreachable):
		return &fault.Error{Status: http.StatusBadGateway, Code: "hindsight_unavailable", Message: "Hindsight failed or did not answer"}
	case ledger.IsDown(err):
		return &fault.Error{Status: http.StatusServiceUnavailable, Code: "store_unavailable", Message: "the guard cannot reach or write to its database"}
	}
	return &fault.Error{Status: http.StatusInternalServerError, Code: "internal", Message: "the request failed; the guard's log has the cause"}
}
