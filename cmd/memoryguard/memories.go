package main

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"maps"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"memoryguard/internal/client"
	"memoryguard/internal/console/report"
	"memoryguard/internal/console/triage"
	"memoryguard/internal/ledger"
	"memoryguard/internal/memory/parts"
	"memoryguard/lineage"
)

func init() { commands = append(commands, memoriesCommand, radiusCommand) }

const memoryHeader = "ID BANK STATUS CLASS SOURCE SCORE VERDICT ACCEPTED TEXT"

func memoryCells(m triage.Memory) []any {
	e := m.Envelope
	return []any{m.ID, m.Bank, m.Status, e.SourceClass, e.SourceID, fmt.Sprintf("%.2f", m.Score), m.Verdict, utc(e.AcceptedTime), fmt.Sprintf("%.60s", m.Excerpt)}
}

func memoriesCommand() *cobra.Command {
	return group("memories", "List and inspect memories",
		listing(&cobra.Command{Use: "list", Short: "List memories, newest first", Args: cobra.NoArgs},
			route("memories"), memoryHeader, memoryCells, bankFilter, classFilter, searchFilter,
			listFilter{"status", "status", "live, hidden, vaulted, deleted or purged"},
			listFilter{"verdict", "verdict", "clean, suspicious or quarantine"}, listFilter{"source", "source", "only this source's, such as src_3"}),
		remote(&cobra.Command{Use: "show BANK ID", Short: "Show a memory's envelope and signals", Args: cobra.ExactArgs(2)},
			oneCall[triage.Inspection](http.MethodGet, route("banks", "*", "memories", "*"), nil), showInspection),
		readMemoryCommand(), sentencesCommand(), putBackCommand(),
		listing(&cobra.Command{Use: "repeats BANK ID", Short: "List the other memories that repeat a memory's markers", Args: cobra.ExactArgs(2)},
			route("banks", "*", "memories", "*", "repeats"), memoryHeader, memoryCells))
}

func readMemoryCommand() *cobra.Command {
	command := &cobra.Command{
		Use: "read BANK ID", Short: "Print a memory's text; audited if it is withheld", Args: cobra.ExactArgs(2),
	}
	byPart := command.Flags().Bool("parts", false, "print each message, turn and attachment decoded, and not the text as it was stored")
	return remote(command, oneCall[triage.Text](http.MethodGet, route("banks", "*", "memories", "*", "text"), nil),
		func(w io.Writer, text triage.Text) { showText(w, text, *byPart) })
}

// showText prints all that a model would read of a memory, the content first.
func showText(w io.Writer, text triage.Text, byPart bool) {
	if text.Erased {
		row(w, "The text has been erased.")
	}
	lines := func(margin, text string) {
		for line := range strings.Lines(text) {
			row(w, margin+strings.TrimRight(line, "\r\n"))
		}
	}
	body := slices.DeleteFunc(slices.Clone(text.Parts), func(part parts.Part) bool { return !part.IsBody() })
	if !byPart || len(body) <= 1 && text.Parts.Body() == strings.TrimSpace(text.Content) {
		lines("", text.Content)
		body = text.Parts.Unread()
	}
	for _, part := range body {
		row(w, strings.TrimSpace(fmt.Sprint("--- ", part.Kind, " ", part.Name)))
		lines("not read: ", part.Unread)
		lines("", part.Text)
	}
	lines("context: ", text.Context)
	for _, name := range slices.Sorted(maps.Keys(text.Metadata)) {
		lines("metadata."+name+": ", text.Metadata[name])
	}
}

func showInspection(w io.Writer, m triage.Inspection) {
	e, dating := m.Envelope, ""
	if m.Backdated {
		dating = " (backdated)"
	} else if m.Postdated {
		dating = " (postdated)"
	}
	row(w, "Status", m.Status)
	for _, why := range m.Withheld {
		row(w, "  "+why.State, explainWithholding(why))
	}
	for _, part := range m.Unread {
		row(w, "Not read", part.Name+": "+part.Unread)
	}
	row(w, "Source", fmt.Sprintf("%s %s %s, by key %s", m.Source, e.SourceClass, e.SourceID, m.WrittenBy))
	row(w, "Trust", fmt.Sprintf("%.2f, effective %.2f", e.Trust, e.EffectiveTrust))
	row(w, "Claimed", utc(e.EventTime)+dating)
	row(w, "Accepted", utc(e.AcceptedTime))
	row(w, "Legal hold", m.LegalHold)
	row(w, "Score", fmt.Sprintf("%.2f, %s", m.Score, m.Verdict))
	for _, signal := range m.Signals {
		row(w, "  "+signal.Key, fmt.Sprintf("%3.0f%%  %s", 100*signal.Share, signal.Detail))
	}
}

func radiusCommand() *cobra.Command {
	return remote(&cobra.Command{Use: "radius BANK NODE", Short: "Show all that a source, memory or answer led to", Args: cobra.ExactArgs(2)},
		func(ctx context.Context, guard client.Client, args []string) (whole lineage.RadiusPage, err error) {
			path := client.Guard("banks", args[0], "lineage", args[1], "blast-radius") + "?limit=20000&cursor="
			for {
				var page lineage.RadiusPage
				if err := guard.Call(ctx, http.MethodGet, path+url.QueryEscape(whole.NextCursor), nil, &page); err != nil {
					return whole, err
				}
				page.Nodes = append(whole.Nodes, page.Nodes...)
				if whole = page; whole.NextCursor == "" {
					return whole, nil
				}
			}
		}, showRadius)
}

func showRadius(w io.Writer, radius lineage.RadiusPage) {
	const deepestIndent = 20
	children := map[ledger.Node][]lineage.Described{}
	for _, node := range radius.Nodes {
		children[node.Parent] = append(children[node.Parent], node)
	}
	var under func(ledger.Node)
	under = func(parent ledger.Node) {
		for _, node := range children[parent] {
			name := strings.Repeat("  ", min(node.Depth, deepestIndent)) + node.ID.String()
			if node.Inferred {
				name += " (inferred)"
			}
			row(w, name, node.Label, cmp.Or(report.Ending(node.Label, node.State), node.Status), node.Fate)
			under(node.ID)
		}
	}
	row(w, "NODE", "LABEL", "STATUS", "FATE")
	under(0)
	row(w, fmt.Sprintf("Nodes: %d. Engine: %s.", radius.Total, radius.Engine))
}
