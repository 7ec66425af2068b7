package proxy

import (
	"net/url"
	"slices"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"memoryguard/internal/fault"
	"memoryguard/internal/hindsight"
)

// spanning are the parameters that may hold slashes.
var spanning = []string{"{document_id}", "{chunk_id}", "{key}"}

type template struct {
	Route
	segments []string
	literals int
}

// templates has the most specific routes first, as Hindsight's router does.
var templates = sync.OnceValue(func() []template {
	var all []template
	for _, route := range Routes() {
		segments := strings.Split(route.Pattern, "/")
		all = append(all, template{route, segments, len(segments) - strings.Count(route.Pattern, "{")})
	}
	slices.SortStableFunc(all, func(a, b template) int { return b.literals - a.literals })
	return all
})

// Target is a request's path, read as Hindsight will read it.
type Target struct {
	Route
	// Parameters are unescaped, by their names in the pattern.
	Parameters map[string]string
	// path is written anew from the pattern, so Hindsight can take it in only one way.
	path string
}

// Match finds the operation for a method and an unescaped path. Hindsight
// unescapes before it routes, so %2F separates segments here as it does there.
func Match(method, path string) (Target, error) {
	if !utf8.ValidString(path) || strings.ContainsFunc(path, unicode.IsControl) {
		return Target{}, fault.Invalid("the path must be UTF-8 with no control character")
	}
	segments := strings.Split(path, "/")
	for _, candidate := range templates() {
		if candidate.Method != method {
			continue
		}
		if target, ok := candidate.match(segments); ok {
			return target, nil
		}
	}
	return Target{}, fault.NotFound("the guard serves no such route")
}

func (t template) match(segments []string) (Target, bool) {
	surplus := len(segments) - len(t.segments)
	if surplus < 0 {
		return Target{}, false
	}
	var escaped []string
	var values [][2]string
	for _, expected := range t.segments {
		taken := 1
		if slices.Contains(spanning, expected) {
			taken += surplus
		}
		value := strings.Join(segments[:taken], "/")
		if segments = segments[taken:]; strings.HasPrefix(expected, "{") && value != "" {
			values = append(values, [2]string{strings.Trim(expected, "{}"), value})
		} else if value != expected {
			return Target{}, false
		}
		escaped = append(escaped, hindsight.Escape(value))
	}
	target := Target{Route: t.Route, Parameters: map[string]string{}, path: strings.Join(escaped, "/")}
	for _, value := range values {
		target.Parameters[value[0]] = value[1]
	}
	return target, len(segments) == 0
}

// lastValue is the value that Hindsight takes of a repeated parameter.
func lastValue(query url.Values, name string) string {
	if values := query[name]; len(values) > 0 {
		return values[len(values)-1]
	}
	return ""
}
