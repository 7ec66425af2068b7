// Package tracing records OpenTelemetry spans of the guard's requests, and of the calls that it makes for them.
// A span holds routes, statuses and ids, and never a path or a body, which may hold a user's words.
package tracing

import (
	"context"
	"net/http"
	"time"

	"go.opentelemetry.io/otel/attribute"
	"go.opentelemetry.io/otel/codes"
	"go.opentelemetry.io/otel/propagation"
	"go.opentelemetry.io/otel/sdk/resource"
	sdk "go.opentelemetry.io/otel/sdk/trace"
	"go.opentelemetry.io/otel/trace"
	"go.opentelemetry.io/otel/trace/noop"
)

const name = "memoryguard"

// Tracer is safe for concurrent use. One with no exporter records nothing, and still passes a client's trace on.
type Tracer struct {
	tracer   trace.Tracer
	shutdown func(context.Context) error
}

// New traces the requests whose client does, and that share of the others. The exporter may be nil.
func New(exporter *Exporter, sample float64) *Tracer {
	if exporter == nil {
		return &Tracer{noop.Tracer{}, func(context.Context) error { return nil }}
	}
	// OTEL_SERVICE_NAME and OTEL_RESOURCE_ATTRIBUTES have the last word. Neither side has a schema to conflict.
	service, _ := resource.Merge(resource.NewSchemaless(attribute.String("service.name", name)), resource.Environment())
	provider := sdk.NewTracerProvider(sdk.WithBatcher(exporter), sdk.WithResource(service),
		sdk.WithSampler(sdk.ParentBased(sdk.TraceIDRatioBased(sample))))
	return &Tracer{provider.Tracer(name), provider.Shutdown}
}

// Close sends the spans that are left, if the collector takes them soon.
func (t *Tracer) Close() {
	ctx, cancel := context.WithTimeout(context.Background(), 3*time.Second)
	defer cancel()
	_ = t.shutdown(ctx)
}

// Serve starts the span of a request, in the trace of its traceparent header if it has one.
func (t *Tracer) Serve(r *http.Request) (context.Context, trace.Span) {
	ctx := propagation.TraceContext{}.Extract(r.Context(), propagation.HeaderCarrier(r.Header))
	return t.tracer.Start(ctx, "request", trace.WithSpanKind(trace.SpanKindServer))
}

// Served ends the span of a request, once its route is known.
func Served(span trace.Span, method, route string, status int, requestID string) {
	if span.IsRecording() {
		span.SetName(method + " " + route)
		span.SetAttributes(attribute.String("http.route", route), attribute.String("memoryguard.request_id", requestID))
		describe(span, method, status)
	}
	span.End()
}

func describe(span trace.Span, method string, status int) {
	span.SetAttributes(attribute.String("http.request.method", method))
	if status != 0 {
		span.SetAttributes(attribute.Int("http.response.status_code", status))
	}
	if status == 0 || status >= http.StatusInternalServerError {
		span.SetStatus(codes.Error, "")
	}
}

// Transport gives each call that is made for a traced request a span, which lasts until the reply's headers,
// and hands the trace on to the peer.
func Transport(peer string, base http.RoundTripper) http.RoundTripper { return transport{peer, base} }

type transport struct {
	peer string
	base http.RoundTripper
}

func (t transport) RoundTrip(r *http.Request) (*http.Response, error) {
	parent := trace.SpanFromContext(r.Context())
	if !parent.SpanContext().IsValid() {
		return t.base.RoundTrip(r)
	}
	ctx, span := parent.TracerProvider().Tracer(name).Start(r.Context(), r.Method+" "+t.peer,
		trace.WithSpanKind(trace.SpanKindClient),
		trace.WithAttributes(attribute.String("server.address", r.URL.Hostname())))
	defer span.End()
	r = r.Clone(ctx)
	propagation.TraceContext{}.Inject(ctx, propagation.HeaderCarrier(r.Header))
	response, err := t.base.RoundTrip(r)
	if err != nil {
		describe(span, r.Method, 0)
		return nil, err
	}
	describe(span, r.Method, response.StatusCode)
	return response, nil
}
