package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"
	"github.com/tidwall/gjson"

	"memoryguard/heal"
	"memoryguard/internal/client"
)

// healScope is the flags that say what a heal covers.
type healScope struct {
	since              string
	banks, adds, drops []string
}

func newHealScope(command *cobra.Command) *healScope {
	s, flags := &healScope{}, command.Flags()
	flags.StringVar(&s.since, "since", "", "spare what the source wrote before this date (UTC) or RFC 3339 time")
	flags.StringSliceVar(&s.banks, "banks", nil, "other banks to heal too, as names or patterns such as 'user-*'")
	flags.StringArrayVar(&s.adds, "claim", nil, "claim this value, sentence or name as well; may be repeated")
	flags.StringArrayVar(&s.drops, "drop", nil, "leave out each proposed claim that holds this text; may be repeated")
	return s
}

func (s *healScope) request(ctx context.Context, guard client.Client, bank, root string) (request map[string]any, err error) {
	request = map[string]any{"root": root}
	for _, layout := range []string{time.DateOnly, time.RFC3339} {
		if at, err := time.Parse(layout, s.since); err == nil {
			request["since"] = at
		}
	}
	if s.since != "" && request["since"] == nil {
		return nil, errors.New("--since takes a date such as 2026-03-01, or a time such as 2026-03-01T09:00:00Z")
	}
	if len(s.banks) > 0 {
		request["banks"] = s.banks
	}
	if len(s.adds)+len(s.drops) == 0 {
		return request, nil
	}
	var proposal struct {
		Claims []heal.Claim
		Counts struct{ Tombstones int }
	}
	dryRun := maps.Clone(request)
	dryRun["dry_run"] = true
	if err := guard.Call(ctx, http.MethodPost, client.Guard("banks", bank, "heals"), dryRun, &proposal); err != nil {
		return nil, err
	}
	if proposal.Counts.Tombstones > len(proposal.Claims) {
		return nil, fmt.Errorf("the guard proposes %d claims, which is too many to change; narrow the heal with --since", proposal.Counts.Tombstones)
	}
	request["claims"], err = s.change(proposal.Claims)
	return request, err
}

func (s *healScope) change(proposed []heal.Claim) ([]heal.Claim, error) {
	claims := append([]heal.Claim{}, proposed...)
	for _, drop := range s.drops {
		holds := func(c heal.Claim) bool {
			return drop != "" && strings.Contains(strings.ToLower(c.Text), strings.ToLower(drop))
		}
		if !slices.ContainsFunc(proposed, holds) {
			return nil, fmt.Errorf("--drop: no proposed claim holds %q; `heal preview` lists them", drop)
		}
		claims = slices.DeleteFunc(claims, holds)
	}
	for _, text := range s.adds {
		claims = append(claims, heal.Claim{Text: text})
	}
	return claims, nil
}

// showScope shows a preview's claims and other banks, or a heal's parts.
func showScope(w io.Writer, reply gjson.Result) {
	showClaims(w, reply.Get("claims"))
	if more := reply.Get("counts.tombstones").Int() - reply.Get("claims.#").Int(); reply.Get("claims").Exists() && more > 0 {
		row(w, "claim", fmt.Sprintf("and %d more", more))
	}
	for _, sentence := range textsOf(reply.Get("unclaimed")) {
		row(w, "unclaimed", sentence)
	}
	for _, other := range reply.Get("also_in").Array() {
		covered := "not covered"
		if other.Get("covered").Bool() {
			covered = "covered"
		}
		row(w, "also_in", fmt.Sprintf("%s: %s memories, %s", other.Get("bank"), other.Get("memories"), covered))
	}
	if reply.Get("also_in.#(covered==false)").Exists() {
		row(w, "", "--banks "+strings.Join(textsOf(reply.Get("suggested_banks")), ",")+" would cover them all")
	}
	if banks := textsOf(reply.Get("banks")); len(banks) > 0 {
		row(w, "banks", strings.Join(banks, " "))
	}
	for _, part := range reply.Get("parts").Array() {
		row(w, "part", fmt.Sprintf("%s in %s: %s, verified %s", part.Get("id"), part.Get("bank"), part.Get("state"), part.Get("verified")))
	}
}

func showClaims(w io.Writer, claims gjson.Result) {
	for _, claim := range claims.Array() {
		row(w, "claim", fmt.Sprintf("%s (%s, %s)", claim.Get("text"), claim.Get("kind"), claim.Get("reason")))
	}
}

func claimsCommand() *cobra.Command {
	return remote(&cobra.Command{
		Use: "claims BANK HEAL", Short: "List what a heal keeps out; audited", Args: cobra.ExactArgs(2),
		Example: "  memoryguard heal claims payments heal_1",
	}, oneCall[json.RawMessage](http.MethodGet, route("banks", "*", "heals", "*", "claims"), nil), func(w io.Writer, reply json.RawMessage) {
		showClaims(w, gjson.GetBytes(reply, "items"))
	})
}
