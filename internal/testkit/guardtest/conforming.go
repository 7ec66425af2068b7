package guardtest

import (
	"bytes"
	"io"
	"net/http"
	"strings"
	"sync"
	"testing"

	"github.com/getkin/kin-openapi/openapi3"
	"github.com/getkin/kin-openapi/openapi3filter"
	"github.com/getkin/kin-openapi/routers"
	"github.com/go-chi/chi/v5"

	"memoryguard"
)

// Spec is openapi.yaml.
var Spec = sync.OnceValue(func() *openapi3.T {
	spec, err := openapi3.NewLoader().LoadFromData([]byte(memoryguard.OpenAPI))
	if err != nil {
		panic(err)
	}
	return spec
})

var specRouter = sync.OnceValue(func() *chi.Mux {
	router := chi.NewRouter()
	for path, item := range Spec().Paths.Map() {
		for method := range item.Operations() {
			router.Method(method, path, http.NotFoundHandler())
		}
	}
	return router
})

// conforming fails the test on a reply that openapi.yaml does not describe.
type conforming struct {
	*http.Transport
	t testing.TB
}

func (c *conforming) RoundTrip(request *http.Request) (*http.Response, error) {
	response, err := c.Transport.RoundTrip(request)
	path, ours := strings.CutPrefix(request.URL.EscapedPath(), "/guard/v1")
	if err != nil || !ours {
		return response, err
	}
	pattern := specRouter().Find(chi.NewRouteContext(), request.Method, path)
	if pattern == "" {
		return response, nil
	}
	body, err := io.ReadAll(response.Body)
	_ = response.Body.Close()
	if err != nil {
		return nil, err
	}
	response.Body = io.NopCloser(bytes.NewReader(body))
	contentType := response.Header.Get("Content-Type")
	route := &routers.Route{Spec: Spec(), Operation: Spec().Paths.Value(pattern).GetOperation(request.Method)}
	err = openapi3filter.ValidateResponse(request.Context(), &openapi3filter.ResponseValidationInput{
		RequestValidationInput: &openapi3filter.RequestValidationInput{Request: request, Route: route},
		Status:                 response.StatusCode, Header: response.Header, Body: io.NopCloser(bytes.NewReader(body)),
		Options: &openapi3filter.Options{
			IncludeResponseStatus: true,
			ExcludeResponseBody:   contentType != "application/json" && contentType != "application/problem+json",
		},
	})
	if err != nil {
		c.t.Errorf("the reply to %s %s is outside openapi.yaml: %.1500s", request.Method, pattern, err)
	}
	return response, nil
}
