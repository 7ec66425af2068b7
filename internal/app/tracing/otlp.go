package tracing

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"net/http"
	"strconv"
	"strings"

	"go.opentelemetry.io/otel/attribute"
	"go.opentelemetry.io/otel/codes"
	sdk "go.opentelemetry.io/otel/sdk/trace"

	"memoryguard/internal/jsondoc"
)

// Exporter sends spans as OTLP's JSON over HTTP. OpenTelemetry's own exporter would link all of gRPC into the binary.
type Exporter struct {
	url    string
	header http.Header
	log    *slog.Logger
}

// NewExporter returns nil for an empty URL. Each header is "Name: value".
func NewExporter(url string, headers []string, log *slog.Logger) *Exporter {
	if url == "" {
		return nil
	}
	const path = "/v1/traces"
	e := &Exporter{strings.TrimSuffix(strings.TrimRight(url, "/"), path) + path, http.Header{}, log}
	for _, header := range headers {
		name, value, _ := strings.Cut(header, ":")
		e.header.Add(name, strings.TrimSpace(value))
	}
	e.header.Set("Content-Type", "application/json")
	return e
}

// ExportSpans drops spans that the collector does not take. It logs that itself, as the SDK would not do so in JSON.
func (e *Exporter) ExportSpans(ctx context.Context, spans []sdk.ReadOnlySpan) error {
	if len(spans) == 0 {
		return nil
	}
	if err := e.post(ctx, encode(spans)); err != nil {
		e.log.WarnContext(ctx, "spans were dropped", "spans", len(spans), "error", err)
	}
	return nil
}

// Shutdown has nothing to release.
func (*Exporter) Shutdown(context.Context) error { return nil }

// A redirect would take the headers, which may hold a key, to a URL that nobody set.
var client = &http.Client{CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }}

func (e *Exporter) post(ctx context.Context, body jsondoc.Object) error {
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, e.url, bytes.NewReader(jsondoc.Encode(body)))
	if err != nil {
		return errors.New("tracing.url cannot be used")
	}
	request.Header = e.header.Clone()
	response, err := client.Do(request)
	if err != nil {
		return errors.Unwrap(err)
	}
	defer func() { _ = response.Body.Close() }()
	_, _ = io.CopyN(io.Discard, response.Body, 64<<10)
	if response.StatusCode/100 != 2 {
		return fmt.Errorf("the collector answered %d", response.StatusCode)
	}
	return nil
}

// encode takes the spans of one tracer.
func encode(spans []sdk.ReadOnlySpan) jsondoc.Object {
	// OTLP numbers the span kinds as the API does, but not the statuses.
	const statusError = 2
	encoded := make([]jsondoc.Object, len(spans))
	for i, span := range spans {
		own := span.SpanContext()
		encoded[i] = jsondoc.Object{
			"traceId": own.TraceID().String(), "spanId": own.SpanID().String(), "traceState": own.TraceState().String(),
			"name": span.Name(), "kind": int(span.SpanKind()), "attributes": encodeAttributes(span.Attributes()),
			"startTimeUnixNano": strconv.FormatInt(span.StartTime().UnixNano(), 10),
			"endTimeUnixNano":   strconv.FormatInt(span.EndTime().UnixNano(), 10),
		}
		if span.Parent().IsValid() {
			encoded[i]["parentSpanId"] = span.Parent().SpanID().String()
		}
		if span.Status().Code == codes.Error {
			encoded[i]["status"] = jsondoc.Object{"code": statusError}
		}
	}
	return jsondoc.Object{"resourceSpans": []jsondoc.Object{{
		"resource":   jsondoc.Object{"attributes": encodeAttributes(spans[0].Resource().Attributes())},
		"scopeSpans": []jsondoc.Object{{"scope": jsondoc.Object{"name": name}, "spans": encoded}},
	}}}
}

func encodeAttributes(attributes []attribute.KeyValue) []jsondoc.Object {
	encoded := make([]jsondoc.Object, len(attributes))
	for i, a := range attributes {
		kind := "stringValue"
		if a.Value.Type() == attribute.INT64 {
			kind = "intValue"
		}
		encoded[i] = jsondoc.Object{"key": a.Key, "value": jsondoc.Object{kind: a.Value.String()}}
	}
	return encoded
}
