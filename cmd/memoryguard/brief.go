package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"net/http"
	"slices"
	"strings"

	"memoryguard/internal/action"
	"memoryguard/internal/client"
	"memoryguard/internal/fault"
)

// briefed is a decision with its facts, which only an analyst may read.
type briefed struct {
	action.Action
	Brief *action.Brief `json:"brief,omitempty"`
}

func fetchBriefed(ctx context.Context, guard client.Client, args []string) (b briefed, err error) {
	path := client.Guard("banks", args[0], "actions", args[1])
	if err := guard.Call(ctx, http.MethodGet, path, nil, &b.Action); err != nil {
		return b, err
	}
	err = guard.Call(ctx, http.MethodGet, path+"/brief", nil, &b.Brief)
	if refusal, ok := errors.AsType[*fault.Error](err); ok && refusal.Status == http.StatusForbidden {
		return b, nil
	}
	return b, err
}

func showBriefed(w io.Writer, b briefed) {
	showDecision(w, b.Action)
	if b.Brief == nil {
		return
	}
	for _, currency := range slices.Sorted(maps.Keys(b.Brief.Totals)) {
		row(w, "", "total", action.Money(b.Brief.Totals[currency], currency))
	}
	for _, line := range b.Brief.Lines {
		showLine(w, line)
	}
	for _, change := range b.Brief.Changes {
		row(w, "", "rests on", fmt.Sprintf("%s, %s, requested by %s", change.ID, change.State, strings.Join(change.RequestedBy, " and ")))
		showFieldChanges(w, change.Fields)
		for _, warning := range change.Warnings {
			row(w, "", "warning", warning.Message)
		}
	}
	for _, other := range b.Brief.Others {
		relation, a := "same party", other.Action
		if other.SameReference {
			relation = "same invoice"
		}
		row(w, "", relation, commas(a.ID.String()+" "+a.State, utc(a.CreatedAt)+" UTC", lineText(other.Line), a.Note, a.CancelReason))
	}
	if b.Brief.Barred != "" && b.State == action.Held {
		row(w, "", "not for you", b.Brief.Barred)
	}
}

func showLine(w io.Writer, line action.Line) {
	row(w, "", fmt.Sprintf("line %d", line.Number), fmt.Sprintf("%s: %s", line.Verdict, lineText(line)))
	for _, reason := range line.Reasons {
		row(w, "", "  why", reason.Message)
	}
	for _, match := range line.Matched {
		row(w, "", "  matched", match)
	}
	if invoice := line.Invoice; invoice != nil {
		currency := invoice.Data.Text("currency")
		text := invoice.Label + " is for " + action.Money(invoice.Data.Text("amount"), currency)
		if balance := invoice.Data.Text("balance"); balance != "" {
			text += ", of which the record showed " + action.Money(balance, currency) + " as unpaid"
		}
		if invoice.Proposed {
			text += "; it was not yet in force"
		}
		row(w, "", "  invoice", text)
	}
	if line.Party != nil {
		row(w, "", "  call back", cmp.Or(commas(line.Party.CallbackNumbers...), "no number was on record"))
	}
}

func lineText(line action.Line) string {
	name := line.Name
	if line.Party != nil {
		name = line.Party.Label
	}
	return commas(name, action.Money(line.Amount, line.Currency), line.Reference, strings.TrimSpace(line.Routing+" "+line.Destination))
}

// commas joins the parts that are not empty.
func commas(parts ...string) string {
	return strings.Join(slices.DeleteFunc(slices.Clone(parts), func(part string) bool { return part == "" }), ", ")
}
