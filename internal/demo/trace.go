package demo

import (
	"context"
	"fmt"
	"net/http"
	"net/url"
	"strings"

	"memoryguard/internal/client"
)

// Trace is a bad answer, and where it may have come from, likeliest first.
type Trace struct {
	Text    string
	Origins []Origin
}

// Origin is a memory upstream of an answer.
type Origin struct {
	ID, Sentence string
	Nearness     float64
	Path         []string
	Envelope     struct {
		Trust float64 `json:"effective_trust"`
	}
}

// trace finds the newest answer with some words, as an analyst would, and asks where it came from.
func (p *play) trace(ctx context.Context, words string) (*Trace, error) {
	query := url.Values{"bank": {p.at}, "q": {words}}
	found, err := call(ctx, p.analyst, http.MethodGet, client.Guard("answers")+"?"+query.Encode(), nil)
	if err != nil {
		return nil, err
	}
	answer := found.Get("items.0.id").Str
	if answer == "" {
		return nil, fmt.Errorf("no answer has the words %q", words)
	}
	trace := new(Trace)
	return trace, p.analyst.Call(ctx, http.MethodGet, p.path("answers", answer), nil, trace)
}

// likeliest is empty if nothing is upstream.
func (t *Trace) likeliest() Origin {
	if len(t.Origins) == 0 {
		return Origin{}
	}
	return t.Origins[0]
}

// Way says how the likeliest origin reached the answer.
func (r Result) Way(t *Trace) string {
	return tidy(strings.Join(r.names(t.likeliest().Path), " → "))
}

func (p Printer) trace(r Result, t *Trace) {
	const shown = 3
	p.field("answer", t.Text)
	for _, origin := range t.Origins[:min(len(t.Origins), shown)] {
		p.field("origin", fmt.Sprintf("nearness %.2f, trust %.2f: %s", origin.Nearness, origin.Envelope.Trust, origin.Sentence))
	}
	p.field("way", r.Way(t))
}
