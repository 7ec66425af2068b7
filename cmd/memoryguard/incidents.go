package main

import (
	"cmp"
	"fmt"
	"io"
	"maps"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"memoryguard/internal/client"
	"memoryguard/internal/console/report"
	"memoryguard/internal/console/triage"
	"memoryguard/internal/ledger"
)

func init() { commands = append(commands, overviewCommand, incidentsCommand) }

func overviewCommand() *cobra.Command {
	command := &cobra.Command{Use: "overview", Short: "Show open incidents, held actions, verdicts and the services' state", Args: cobra.NoArgs}
	bank := command.Flags().String("bank", "", bankFilter.usage)
	days := command.Flags().Int("days", 14, "how far back verdicts go")
	return remote(command, oneCall[triage.Overview](http.MethodGet, func([]string) string {
		return client.Guard("overview") + "?" + url.Values{"bank": {*bank}, "days": {strconv.Itoa(*days)}}.Encode()
	}, nil), func(w io.Writer, o triage.Overview) {
		row(w, "Open incidents", o.OpenIncidents)
		row(w, "Memories to review", o.WaitingReviews)
		row(w, "Heals that need an analyst", o.WaitingHeals)
		row(w, "Held actions", o.HeldActions)
		row(w, "Pending purges", o.PendingPurges)
		for _, class := range slices.Sorted(maps.Keys(o.MemoriesByClass)) {
			row(w, "Live memories: "+class, o.MemoriesByClass[class])
		}
		for _, name := range slices.Sorted(maps.Keys(o.Services)) {
			row(w, "Service: "+name, o.Services[name])
		}
		row(w)
		printRows(w, "FROM ALLOW HOLD BLOCK CLEAN SUSPICIOUS QUARANTINE", func(v triage.Verdicts) []any {
			return []any{utc(v.At), v.Allow, v.Hold, v.Block, v.Clean, v.Suspicious, v.Quarantine}
		}, slices.DeleteFunc(o.Verdicts, func(v triage.Verdicts) bool { return v == triage.Verdicts{At: v.At} })...)
	})
}

const incidentHeader = "ID BANK STATE SEVERITY ORIGIN HITS LAST_HIT ASSIGNEE SUMMARY CONCERNS"

func incidentCells(i triage.Incident) []any {
	bank := i.Bank
	if i.BankCount > 1 {
		bank += fmt.Sprint("+", i.BankCount-1)
	}
	return []any{i.ID, bank, i.State, i.Severity, i.Origin, i.Hits, utc(i.LastHitAt), i.Assignee, i.Summary, concerns(i)}
}

func concerns(i triage.Incident) string {
	targets := make([]string, len(i.Targets))
	for n, target := range i.Targets {
		targets[n] = strings.TrimSpace(target.Party + " " + target.Destination)
	}
	return cmp.Or(strings.Join(targets, "; "), i.Contradiction)
}

func incidentsCommand() *cobra.Command {
	return group("incidents", "Work the incident queue",
		listing(&cobra.Command{
			Use: "list", Short: "List incidents, last hit first", Args: cobra.NoArgs,
			Example: "  memoryguard incidents list --state open --severity high\n  memoryguard incidents list --search SEC-4471",
		},
			route("incidents"), incidentHeader, incidentCells, bankFilter, classFilter,
			listFilter{"search", "q", "words in the text, a note or a stopped action's vendor, or an account or address in any spelling"},
			listFilter{"severity", "severity", "high, medium or low"}, listFilter{"unassigned", "unassigned", "true for those that nobody has"},
			listFilter{"state", "state", "open, healed, closed or dismissed"}, listFilter{"cause", "cause", "only this reason code"},
			listFilter{"assignee", "assignee", "only this person's"}, listFilter{"since", "since", "last hit from this RFC 3339 time on"}),
		remote(&cobra.Command{Use: "show ID", Short: "Show an incident's timeline and the actions already allowed", Args: cobra.ExactArgs(1)},
			oneCall[triage.Story](http.MethodGet, route("incidents", "*"), nil), showStory),
		incidentAct("close", "Close incidents"), incidentAct("dismiss", "Dismiss incidents as false alarms"),
		incidentAct("reopen", "Reopen incidents"), incidentAct("assign", "Assign incidents"), incidentAct("note", "Add a note to incidents"))
}

func incidentAct(action, short string) *cobra.Command {
	command := &cobra.Command{Use: action + " ID...", Short: short, Args: cobra.MinimumNArgs(1)}
	update := triage.IncidentUpdate{Action: action}
	command.Flags().StringVar(&update.Note, "note", "", "a note for the timeline")
	if action == "assign" {
		command.Flags().StringVar(&update.Assignee, "to", "", `the person, or "" for nobody`)
		_ = command.MarkFlagRequired("to")
	}
	return remote(command, oneCall[ledger.Page[triage.Incident]](http.MethodPatch, route("incidents"), func(ids []string) any {
		update.IDs = ids
		return update
	}), func(w io.Writer, page ledger.Page[triage.Incident]) {
		printRows(w, incidentHeader, incidentCells, page.Items...)
	})
}

func showStory(w io.Writer, story triage.Story) {
	row(w, story.Summary, concerns(story.Incident))
	row(w, fmt.Sprintf("%s in bank %s is %s. Its origin is %s.", story.ID, story.Bank, story.State, story.Origin))
	for _, other := range story.Elsewhere {
		row(w, fmt.Sprintf("The same claim is in bank %s, as %s, which is %s.", other.Bank, other.ID, other.State))
	}
	row(w)
	printRows(w, "TIME EVENT SUBJECT BY NOTE", func(m triage.Moment) []any { return []any{utc(m.At), m.Type, m.Subject, m.Actor, m.Note} }, story.Timeline...)
	row(w)
	row(w, fmt.Sprint("Actions already allowed: ", story.AllowedCount))
	for _, action := range story.Allowed {
		row(w, action.ID, action.Kind, report.Ending(action.Kind, action.State), action.RequestedBy, utc(action.CreatedAt))
	}
}
