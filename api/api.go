// Package api is the guard's HTTP surface: its own API under /guard/v1, which
// openapi.yaml defines, the gateway to the models, and Hindsight's routes.
package api

import (
	"io"
	"net/http"
	"strings"

	"github.com/go-chi/chi/v5"

	"memoryguard"
	"memoryguard/internal/app/service"
	"memoryguard/internal/fault"
	"memoryguard/internal/hindsight/mcpserver"
	"memoryguard/internal/ledger"
	"memoryguard/internal/wire"
)

const prefix = "/guard/v1"

// server implements wire.ServerInterface. By the time a handler runs, the caller
// is authorised and the request matches the spec.
type server struct {
	*service.Service
	operations map[string]*operation
	metrics    *metrics
	rates      *rates
	budget     *budget
	mcp        *mcpserver.Server
	// routes is the whole handler, for a reply that is made of other replies.
	routes http.Handler
}

// New returns the handler of every route.
func New(guard *service.Service) (http.Handler, error) {
	operations, err := loadOperations()
	if err != nil {
		return nil, err
	}
	s := &server{
		Service: guard, operations: operations, metrics: newMetrics(guard.Ledger, guard.Audit),
		rates: newRates(guard.Config.Limits.RequestsPerSecond), budget: newBudget(guard.Config.Limits.InFlightBytes),
	}
	s.mcp = mcpserver.New(guard.Config.Limits.BodyBytes)
	router := chi.NewRouter()
	router.Use(routeOnEscapedPath)
	wire.HandlerWithOptions(s, wire.ChiServerOptions{
		BaseURL:    prefix,
		BaseRouter: router.With(s.admit),
		ErrorHandlerFunc: func(w http.ResponseWriter, r *http.Request, err error) {
			s.fail(w, r, fault.Invalid("%v", err))
		},
	})
	router.Get(prefix+"/openapi.yaml", func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", "application/yaml")
		_, _ = io.WriteString(w, memoryguard.OpenAPI)
	})
	router.NotFound(func(w http.ResponseWriter, r *http.Request) {
		s.fail(w, r, fault.NotFound("the guard serves no such route"))
	})
	router.MethodNotAllowed(func(w http.ResponseWriter, r *http.Request) {
		for _, method := range []string{http.MethodGet, http.MethodPut, http.MethodPost, http.MethodPatch, http.MethodDelete} {
			if router.Match(chi.NewRouteContext(), method, r.URL.RawPath) {
				w.Header().Add("Allow", method)
			}
		}
		s.fail(w, r, fault.New(http.StatusMethodNotAllowed, "method_not_allowed", "this route does not take %s", r.Method))
	})
	s.routes = s.observe(func(w http.ResponseWriter, r *http.Request) {
		switch path := r.URL.Path; {
		case strings.HasPrefix(path, "/guard/"):
			router.ServeHTTP(w, r)
		case strings.HasPrefix(path, gatewayPrefix):
			s.serveGateway(w, r)
		case strings.HasPrefix(path+"/", mcpPrefix):
			s.serveMCP(w, r)
		default:
			s.serveHindsight(w, r)
		}
	})
	return s.routes, nil
}

// routeOnEscapedPath has every path parameter unescaped exactly once, after routing.
func routeOnEscapedPath(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		r.URL.RawPath = r.URL.EscapedPath()
		next.ServeHTTP(w, r)
	})
}

// callerOf returns the caller that admit authorised.
func callerOf(r *http.Request) ledger.Caller {
	caller, _ := r.Context().Value(callerKey{}).(ledger.Caller)
	return caller
}
