package action

import (
	"cmp"
	"context"
	"slices"
	"strconv"
	"strings"
	"time"

	"memoryguard/gate"
	"memoryguard/internal/action/record"
	"memoryguard/internal/action/sheet"
	"memoryguard/internal/fault"
	"memoryguard/internal/ledger"
)

// maxExportRows bounds an export, which is made in memory.
const maxExportRows = 50_000

var exportColumns = []sheet.Column{
	{Header: "Decision"}, {Header: "Requested at (UTC)"}, {Header: "Memory bank"}, {Header: "Kind"}, {Header: "Line", Numeric: true},
	{Header: "Party id"}, {Header: "Party"}, {Header: "Name given"}, {Header: "Account or address"}, {Header: "Routing"},
	{Header: "Reference"}, {Header: "Amount", Numeric: true}, {Header: "Currency"}, {Header: "Verdict"}, {Header: "State"},
	{Header: "Reason codes"}, {Header: "Why"}, {Header: "Requested by"}, {Header: "Decided by"}, {Header: "Decided at (UTC)"},
	{Header: "Note"}, {Header: "Closed by"}, {Header: "Closed at (UTC)"}, {Header: "Cancel reason"}, {Header: "Policy"},
}

// Export is the decision log as a table, oldest first, with a row for each line of an action.
// Under a party's filter, other parties' lines are left out, so that the amounts add up to that party's.
func (g *Gate) Export(ctx context.Context, by ledger.Caller, filter Filter) (sheet.Table, error) {
	table := sheet.Table{Name: "Decisions", Columns: exportColumns}
	parties, err := g.parties(ctx, filter)
	if err != nil {
		return table, err
	}
	for page := (ledger.PageRequest{Limit: 500}); ; {
		found, err := g.List(ctx, by, filter, page)
		if err != nil {
			return table, err
		}
		lines, err := g.lines(ctx, found.Items)
		if err != nil {
			return table, err
		}
		for i, a := range found.Items {
			for _, line := range slices.Backward(linesAbout(a, lines[i], parties)) {
				table.Rows = append(table.Rows, exportRow(a, line))
			}
		}
		if len(table.Rows) > maxExportRows {
			return table, fault.TooLarge("an export is limited to %d rows; choose a shorter period", maxExportRows)
		}
		if found.NextCursor == "" {
			slices.Reverse(table.Rows)
			return table, nil
		}
		page.After = int64(found.Items[len(found.Items)-1].ID)
	}
}

// linesAbout never gives none: an action that is erased, or about a party in some other way, still has its row.
func linesAbout(a Action, lines []Line, parties []record.Record) []Line {
	own := slices.DeleteFunc(slices.Clone(lines), func(line Line) bool {
		return parties != nil && !slices.ContainsFunc(parties, func(r record.Record) bool {
			return seen(r).is(line.Party) || seen(r).is(line.Invoice)
		})
	})
	switch {
	case len(own) > 0:
		return own
	case len(lines) > 0:
		return lines
	}
	return []Line{{Number: 1, Reasons: a.Reasons}}
}

func exportRow(a Action, line Line) []string {
	at := func(moment *time.Time) string {
		if moment == nil {
			return ""
		}
		return moment.UTC().Format(time.DateTime)
	}
	var why []string
	for _, reason := range line.Reasons {
		why = append(why, reason.Message)
	}
	if why == nil {
		why = line.Matched
	}
	if line.Verdict == gate.Allow && a.Verdict != gate.Allow {
		why = append([]string{"stopped for another line"}, why...)
	}
	party, codes := cmp.Or(line.Party, &Seen{}), gate.Codes(line.Reasons)
	if len(codes) == 0 {
		codes = gate.Codes(a.Reasons)
	}
	return []string{
		a.ID.String(), at(&a.CreatedAt), a.Bank, a.Kind, strconv.Itoa(line.Number),
		party.ID, party.Label, line.Name, line.Destination, line.Routing,
		line.Reference, line.Amount, line.Currency, string(a.Verdict), a.State,
		strings.Join(codes, " "), strings.Join(why, "; "), a.RequestedBy, a.DecidedBy, at(a.DecidedAt),
		a.Note, a.ClosedBy, at(a.ClosedAt), a.CancelReason, a.PolicyVersion,
	}
}
