package api

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"sync"
	"unicode/utf8"

	"github.com/getkin/kin-openapi/openapi3"
	"github.com/getkin/kin-openapi/openapi3filter"
	"github.com/getkin/kin-openapi/routers"
	"github.com/go-chi/chi/v5"

	"memoryguard"
	"memoryguard/internal/fault"
	"memoryguard/internal/identity"
	"memoryguard/internal/identity/access"
	"memoryguard/internal/jsondoc"
	"memoryguard/internal/ledger"
)

// operation is what the spec demands of one route's requests.
type operation struct {
	route                    *routers.Route
	public                   bool
	role                     identity.Role
	grant                    identity.Grant
	allBanks                 bool
	makesBank, filtersByBank bool
	takesPattern             bool
	// presumes is true if the handler confirms a caller that was presumed.
	presumes bool
}

type callerKey struct{}

var loadOperations = sync.OnceValues(func() (map[string]*operation, error) {
	spec, err := openapi3.NewLoader().LoadFromData([]byte(memoryguard.OpenAPI))
	if err != nil {
		return nil, fmt.Errorf("openapi.yaml: %w", err)
	}
	operations := map[string]*operation{}
	for path, item := range spec.Paths.Map() {
		for method, declared := range item.Operations() {
			role, _ := declared.Extensions["x-role"].(string)
			grant, _ := declared.Extensions["x-grant"].(string)
			public := declared.Security != nil && len(*declared.Security) == 0
			if role == "" && !public {
				return nil, fmt.Errorf("openapi.yaml: %s %s has no x-role", method, path)
			}
			// The key is admit's to check. The validator would read the whole body for it, before any limit.
			declared.Security = openapi3.NewSecurityRequirements()
			operations[method+" "+prefix+path] = &operation{
				route:  &routers.Route{Spec: spec, Path: path, PathItem: item, Method: method, Operation: declared},
				public: public, role: identity.Role(role), grant: identity.Grant(grant),
				allBanks: declared.Extensions["x-all-banks"] == true, makesBank: declared.Extensions["x-makes-bank"] == true,
				takesPattern:  declared.Extensions["x-takes-pattern"] == true,
				filtersByBank: declared.Parameters.GetByInAndName("query", "bank") != nil, presumes: declared.OperationID == "submitAction",
			}
		}
	}
	return operations, nil
})

// admit authorises and validates a request to the guard's API, in the one place that does.
func (s *server) admit(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		pattern := chi.RouteContext(r.Context()).RoutePattern()
		op := s.operations[r.Method+" "+pattern]
		exchangeOf(r).route = pattern
		if op.public {
			next.ServeHTTP(w, r)
			return
		}
		parameters := pathParameters(r)
		caller, err := s.authenticate(r, parameters, op.presumes)
		if err == nil {
			err = op.permits(caller.Key)
		}
		if err == nil {
			err = s.validate(w, r, op, parameters)
		}
		if err == nil {
			caller.Bank, err = s.findBank(r, op, caller)
		}
		if err != nil {
			s.fail(w, r, err)
			return
		}
		next.ServeHTTP(w, r.WithContext(context.WithValue(r.Context(), callerKey{}, caller)))
	})
}

func pathParameters(r *http.Request) map[string]string {
	matched := chi.RouteContext(r.Context()).URLParams
	parameters := make(map[string]string, len(matched.Keys))
	for i, name := range matched.Keys {
		// The server has already refused a path that is badly escaped.
		parameters[name], _ = url.PathUnescape(matched.Values[i])
	}
	return parameters
}

// authenticate finds the caller, for the bank among the path's parameters if there is one.
func (s *server) authenticate(r *http.Request, parameters map[string]string, presume bool) (ledger.Caller, error) {
	bank, named := parameters["bank"]
	var badName error
	if named {
		if badName = ledger.CheckBankName(bank); badName != nil {
			bank = ""
		}
	}
	caller, err := s.identify(r, bank, presume)
	if err != nil {
		return caller, err
	}
	exchangeOf(r).caller = caller
	return caller, cmp.Or(s.rates.take(caller.Key.ID), badName)
}

func (s *server) identify(r *http.Request, bank string, presume bool) (ledger.Caller, error) {
	if key, ok := identity.ProvenKey(r.Context()); ok {
		return access.Resume(r.Context(), s.Ledger.DB, key, bank)
	}
	// Hindsight takes a key without the scheme too.
	words := strings.Fields(r.Header.Get("Authorization"))
	if len(words) == 2 && strings.EqualFold(words[0], "Bearer") {
		words = words[1:]
	}
	if len(words) != 1 {
		return ledger.Caller{}, identity.ErrUnauthenticated
	}
	if presume {
		return s.Access.Presume(r.Context(), words[0], bank)
	}
	return s.Access.Authenticate(r.Context(), words[0], bank)
}

func (op *operation) permits(key identity.Key) error {
	switch {
	case !key.Is(op.role):
		return fault.Forbidden("role_not_permitted", "this needs the %s role, and key %q has the %s role", op.role, key.Name, key.Role)
	case op.grant != "" && !key.Has(op.grant):
		return fault.Forbidden("grant_missing", "this needs the %s grant, which key %q lacks", op.grant, key.Name)
	case op.allBanks && !key.ReachesAllBanks():
		return fault.Forbidden("bank_not_permitted", "this concerns every bank, and key %q reaches only some", key.Name)
	}
	return nil
}

func (s *server) validate(w http.ResponseWriter, r *http.Request, op *operation, parameters map[string]string) error {
	if err := checkTarget(r); err != nil {
		return err
	}
	err := openapi3filter.ValidateRequest(r.Context(), &openapi3filter.RequestValidationInput{
		Request: r, PathParams: parameters, Route: op.route,
		Options: &openapi3filter.Options{ExcludeRequestBody: true, SkipSettingDefaults: true},
	})
	if err != nil {
		return invalid(err)
	}
	declared := op.route.Operation.RequestBody
	if declared == nil {
		return nil
	}
	media := declared.Value.Content["application/json"]
	if media == nil || len(declared.Value.Content) > 1 {
		// A file, which its handler reads.
		r.Body = http.MaxBytesReader(w, r.Body, s.Config.Limits.UploadBytes)
		return nil
	}
	body, err := readJSON(w, r, s.Config.Limits.BodyBytes)
	if err != nil {
		return err
	}
	if len(body) == 0 && !declared.Value.Required {
		body = []byte("{}")
	}
	r.Body = io.NopCloser(bytes.NewReader(body))
	value, err := jsondoc.Strict{Depth: jsondoc.MaxDepth}.Read(body)
	if err != nil {
		return fault.Invalid("the body cannot be read: %v", err)
	}
	return invalid(media.Schema.Value.VisitJSON(value, openapi3.VisitAsRequest()))
}

// checkTarget refuses a path or query that Postgres could not hold as text.
func checkTarget(r *http.Request) error {
	query, err := url.QueryUnescape(r.URL.RawQuery)
	if target := r.URL.Path + query; err != nil || !utf8.ValidString(target) || strings.ContainsRune(target, 0) {
		return fault.Invalid("the path and query must be escaped UTF-8 with no NUL")
	}
	return nil
}

// invalid says where a request departs from the spec, without quoting the schema or the value.
func invalid(err error) error {
	if err == nil {
		return nil
	}
	where, why := "body", err.Error()
	if request, ok := errors.AsType[*openapi3filter.RequestError](err); ok && request.Parameter != nil {
		where = request.Parameter.Name
	}
	if schema, ok := errors.AsType[*openapi3.SchemaError](err); ok {
		why = schema.Reason
		if schema.SchemaField == "maximum" && schema.Schema.Max != nil {
			// The validator writes a large limit as 7.776e+06.
			why = "number must be at most " + strconv.FormatFloat(*schema.Schema.Max, 'f', -1, 64)
		}
		if path := schema.JSONPointer(); len(path) > 0 {
			where = strings.Join(path, ".")
		}
	}
	return fault.Invalid("%s: %s", where, why)
}
