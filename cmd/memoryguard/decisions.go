package main

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"os"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"memoryguard/gate"
	"memoryguard/internal/action"
	"memoryguard/internal/client"
)

func init() { commands = append(commands, decisionsCommand) }

func decisionsCommand() *cobra.Command {
	show := remote(&cobra.Command{Use: "show BANK ID", Short: "Show a decision with its reasons and facts", Args: cobra.ExactArgs(2)},
		fetchBriefed, showBriefed)
	cancel := &cobra.Command{Use: "cancel BANK ID", Short: "Cancel an action and free what it reserved", Args: cobra.ExactArgs(2)}
	reason := cancel.Flags().String("reason", "", "why, for the decision log")
	remote(cancel, oneCall[action.Action](http.MethodPost, route("banks", "*", "actions", "*", "cancel"),
		func([]string) any { return map[string]string{"reason": *reason} }), showDecision)
	show.Example = "  memoryguard decisions show payments act_31"
	cancel.Example = `  memoryguard decisions cancel payments act_31 --reason "Paid by cheque"`
	return group("decisions", "Read the gate's decision log, and replay it under another policy",
		listDecisionsCommand(), exportDecisionsCommand(), replayDecisionsCommand(), show, cancel)
}

// logFilters are the flags that narrow a list or an export, besides those that a replay has too.
var logFilters = []string{"party", "verdict", "state", "code", "incident"}

// decisionFilter adds the flags that narrow the log, and returns what reads them.
func decisionFilter(command *cobra.Command, more ...string) func() url.Values {
	values := map[string]*string{}
	for _, name := range append([]string{"bank", "kind"}, more...) {
		usage := cmp.Or(map[string]string{
			"party": "only decisions about the record with this id, name or alias",
			"bank":  "only decisions of this memory bank",
		}[name], "only decisions with this "+name)
		values[name] = command.Flags().String(name, "", usage)
	}
	last := periodFlag(command, "last", "only decisions this recent, such as 7d or 12h")
	var since, until, month span
	command.Flags().Var(&since, "since", "only decisions from this day on, such as 2026-11-01 (UTC)")
	command.Flags().Var(&until, "until", "only decisions up to and including this day (UTC)")
	command.Flags().Var(&month, "month", "only decisions in this month, such as 2026-11 (UTC)")
	command.MarkFlagsMutuallyExclusive("last", "since", "month")
	command.MarkFlagsMutuallyExclusive("until", "month")
	return func() url.Values {
		query := url.Values{}
		for name, value := range values {
			query.Set(name, *value)
		}
		query.Set("since", cmp.Or(since.start, month.start))
		query.Set("until", cmp.Or(until.end, month.end))
		if *last > 0 {
			query.Set("since", time.Now().Add(-*last).UTC().Format(time.RFC3339))
		}
		return nonEmpty(query)
	}
}

func exportDecisionsCommand() *cobra.Command {
	command := &cobra.Command{
		Use: "export", Short: "Print decisions as CSV or XLSX, for an auditor", Args: cobra.NoArgs,
		Example: `  memoryguard decisions export --party "Acme Supplies" --month 2026-11 --format xlsx > acme.xlsx`,
	}
	filter := decisionFilter(command, logFilters...)
	format := command.Flags().String("format", "csv", "csv or xlsx")
	command.RunE = func(cmd *cobra.Command, _ []string) error {
		guard, err := client.FromEnvironment()
		if err != nil {
			return err
		}
		query := filter()
		query.Set("format", *format)
		reply, err := guard.Do(cmd.Context(), http.MethodGet, client.Guard("actions", "export")+"?"+query.Encode(), nil, nil)
		if err == nil {
			err = reply.Err()
		}
		if err == nil {
			_, err = cmd.OutOrStdout().Write(reply.Body)
		}
		return err
	}
	return command
}

func listDecisionsCommand() *cobra.Command {
	command := &cobra.Command{Use: "list", Short: "List decisions, newest first", Args: cobra.NoArgs}
	command.Example = "  memoryguard decisions list --party acme --month 2026-11"
	filter := decisionFilter(command, logFilters...)
	return queriedListing(command, route("actions"), filter, "ID AT BANK KIND VERDICT STATE REASONS", func(a action.Action) []any {
		return []any{a.ID, utc(a.CreatedAt), a.Bank, a.Kind, a.Verdict, a.State, strings.Join(gate.Codes(a.Reasons), ", ")}
	})
}

func replayDecisionsCommand() *cobra.Command {
	command := &cobra.Command{
		Use: "replay [POLICY]", Short: "List the past decisions that a policy file would change", Args: cobra.MaximumNArgs(1),
		Long:    "Decide past actions again under a policy file, or else under the policy in force,\neach on the records of its own time. Nothing is changed.",
		Example: "  memoryguard decisions replay policy.yaml --last 30d",
	}
	filter := decisionFilter(command)
	return remote(command, func(ctx context.Context, guard client.Client, args []string) (all action.Replayed, err error) {
		var policy action.PolicyInfo
		if len(args) == 0 {
			err = guard.Call(ctx, http.MethodGet, client.Guard("policy"), nil, &policy)
		} else {
			var source []byte
			source, err = os.ReadFile(args[0])
			policy.Source = string(source)
		}
		request := map[string]string{"policy": policy.Source}
		for name, values := range filter() {
			request[name] = values[0]
		}
		all.Changed = []action.Reversal{}
		for cursor := "0"; err == nil && cursor != ""; {
			var page action.Replayed
			err = guard.Call(ctx, http.MethodPost, client.Guard("decision-replays")+"?cursor="+cursor, request, &page)
			all.PolicyVersion, all.Changed, cursor = page.PolicyVersion, append(all.Changed, page.Changed...), page.NextCursor
			all.Replayed, all.Erased = all.Replayed+page.Replayed, all.Erased+page.Erased
		}
		return all, err
	}, func(w io.Writer, all action.Replayed) {
		for _, c := range all.Changed {
			row(w, c.ID, utc(c.CreatedAt), c.Bank, c.Kind, c.Before+" → "+c.After, strings.Join(gate.Codes(c.Reasons), ", "))
		}
		row(w, fmt.Sprintf("%d of %d decisions would change under policy %s.", len(all.Changed), all.Replayed, all.PolicyVersion))
		if all.Erased > 0 {
			row(w, fmt.Sprintf("%d more could not be replayed: their fields have been erased.", all.Erased))
		}
	})
}

func showDecision(w io.Writer, a action.Action) {
	row(w, a.ID, a.State, fmt.Sprintf("%s in bank %s, requested by %s under policy %s", a.Kind, a.Bank, a.RequestedBy, a.PolicyVersion))
	row(w, "", "fields", compactJSON(a.Fields))
	row(w, "", "requested", utc(a.CreatedAt)+" UTC")
	if a.DecidedAt != nil {
		decided := action.Approved
		if a.State == action.Rejected {
			decided = action.Rejected
		}
		row(w, "", decided, fmt.Sprintf("%s UTC by %s", utc(*a.DecidedAt), a.DecidedBy))
	}
	if a.Note != "" {
		row(w, "", "note", a.Note)
	}
	if a.ClosedAt != nil {
		row(w, "", a.State, fmt.Sprintf("%s UTC by %s", utc(*a.ClosedAt), a.ClosedBy))
	}
	if a.CancelReason != "" {
		row(w, "", "because", a.CancelReason)
	}
	for _, reason := range a.Reasons {
		row(w, "", reason.Code, reason.Field+": "+reason.Message)
	}
	if len(a.Unchecked) > 0 {
		row(w, "", "unchecked", strings.Join(a.Unchecked, ", "))
	}
	for _, r := range a.Records {
		row(w, "", "record", fmt.Sprintf("%s/%s version %d", r.Set, r.ID, r.Version))
	}
	for _, s := range a.Support {
		row(w, "", "memory", fmt.Sprintf("%s, score %.2f", s.Memory, s.Score))
	}
	if a.IncidentID != "" {
		row(w, "", "incident", a.IncidentID)
	}
}
