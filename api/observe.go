package api

import (
	"context"
	"crypto/rand"
	"log/slog"
	"net/http"
	"regexp"
	"strconv"
	"time"

	"github.com/go-chi/chi/v5/middleware"

	"memoryguard/internal/app/tracing"
	"memoryguard/internal/hindsight/spool"
	"memoryguard/internal/ledger"
)

// exchange is what a request holds, and what is logged of it. It has the route's
// pattern and never the path, which may hold a user's words.
type exchange struct {
	route   string
	caller  ledger.Caller
	failure error
	share   share
	spool   *spool.Spool
}

func (e *exchange) end() {
	e.share.release()
	if e.spool != nil {
		e.spool.Close()
	}
}

type exchangeKey struct{}

var usableRequestID = regexp.MustCompile(`^[\w.:-]{1,128}$`)

func exchangeOf(r *http.Request) *exchange {
	found, _ := r.Context().Value(exchangeKey{}).(*exchange)
	return found
}

// observe gives each request an id, and logs, measures and traces it.
func (s *server) observe(serve http.HandlerFunc) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		id := r.Header.Get("X-Request-Id")
		if !usableRequestID.MatchString(id) {
			id = rand.Text()
		}
		w.Header().Set("X-Request-Id", id)
		began, seen, recorder := time.Now(), &exchange{}, middleware.NewWrapResponseWriter(w, r.ProtoMajor)
		seen.share.budget = s.budget
		defer seen.end()
		ctx, span := s.Tracer.Serve(r)
		serve(recorder, r.WithContext(context.WithValue(ctx, exchangeKey{}, seen)))

		took, method := time.Since(began), r.Method
		if seen.route == "" {
			// A client chooses the method of a request that matches no route, and labels must stay few.
			seen.route, method = "unknown", "unknown"
		}
		s.metrics.requests.WithLabelValues(method, seen.route, strconv.Itoa(recorder.Status())).Observe(took.Seconds())
		tracing.Served(span, method, seen.route, recorder.Status(), id)
		level, attributes := slog.LevelInfo, []slog.Attr{
			slog.String("request_id", id), slog.String("method", method), slog.String("route", seen.route),
			slog.Int("status", recorder.Status()), slog.Float64("ms", float64(took.Microseconds())/1000), slog.Int64("key_id", int64(seen.caller.Key.ID)),
		}
		if traced := span.SpanContext(); traced.IsValid() {
			attributes = append(attributes, slog.String("trace_id", traced.TraceID().String()))
		}
		if seen.failure != nil {
			level, attributes = slog.LevelError, append(attributes, slog.Any("error", seen.failure))
		}
		s.Log.LogAttrs(r.Context(), level, "request", attributes...)
	})
}
