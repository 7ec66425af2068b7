// Package scrub removes from a Hindsight bank what deleting a document leaves
// behind: observations, mental models, pages, entity names and operation payloads.
// Every step can be repeated, so one that was interrupted is simply run again.
package scrub

import (
	"context"
	"net/url"

	"memoryguard/internal/hindsight"
)

// Bank is one bank in Hindsight.
type Bank struct {
	Client *hindsight.Client
	Name   string
}

// Poison says what is to be removed.
type Poison interface {
	// Markers returns the digests of the markers that a text carries.
	Markers(text string) []int64
	// Mentions reports whether the poison holds a name.
	Mentions(name string) bool
	// Evicted reports whether a document held withheld text.
	Evicted(document string) bool
}

func (b Bank) path(segments ...string) string { return hindsight.BankPath(b.Name, segments...) }

// get leaves out as it is if the bank or the thing does not exist.
func (b Bank) get(ctx context.Context, out any, query url.Values, segments ...string) error {
	if err := b.Client.Get(ctx, b.path(segments...), query, out); !hindsight.Is(err, hindsight.Missing) {
		return err
	}
	return nil
}

func (b Bank) count(ctx context.Context, query url.Values, segments ...string) (int, error) {
	var list struct{ Total int }
	query.Set("limit", "1")
	err := b.get(ctx, &list, query, segments...)
	return list.Total, err
}

// Cost is the size of a rebuild.
type Cost struct {
	// Facts go through the model again. There are none in a bank that makes no observations.
	Facts        int `json:"facts"`
	Observations int `json:"observations"`
	// Models are the mental models and pages, each of which is written anew.
	Models int `json:"models"`
}

// Cost measures what Rebuild would do now.
func (b Bank) Cost(ctx context.Context) (cost Cost, err error) {
	if cost.Observations, err = b.count(ctx, url.Values{"type": {"observation"}}, "memories", "list"); err != nil {
		return cost, err
	}
	if cost.Models, err = b.count(ctx, url.Values{}, "mental-models"); err != nil {
		return cost, err
	}
	server, err := b.Client.About(ctx)
	if err != nil {
		return cost, err
	}
	overrides, err := b.Client.Overrides(ctx, b.Name)
	if err != nil {
		return cost, err
	}
	enabled, set := overrides["enable_observations"].(bool)
	if cost.Observations > 0 || enabled || !set && server.Features["observations"] == true {
		cost.Facts, err = b.count(ctx, url.Values{}, "memories", "list")
		cost.Facts = max(0, cost.Facts-cost.Observations)
	}
	return cost, err
}
