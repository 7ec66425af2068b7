package main

import (
	"cmp"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strings"

	"github.com/spf13/cobra"

	"memoryguard/internal/console/triage"
)

func init() { commands = append(commands, answersCommand) }

func answersCommand() *cobra.Command {
	list := &cobra.Command{
		Use: "list", Short: "List what agents were asked and said, newest first", Args: cobra.NoArgs,
		Example: `  memoryguard answers list --search "refund receipt"`,
	}
	return group("answers", "Find a bad answer, and trace it to its source",
		listing(list, route("answers"), "ID BANK WHEN QUESTION ANSWER", answerCells,
			bankFilter, listFilter{"search", "q", "words in the question or the answer, or an account or address in any spelling"}),
		traceCommand())
}

func answerCells(a triage.Answer) []any {
	if a.Withheld {
		a.Text = "(withheld)"
	}
	return []any{a.ID, a.Bank, utc(a.CreatedAt), fmt.Sprintf("%.50s", a.Question), fmt.Sprintf("%.70s", a.Text)}
}

func traceCommand() *cobra.Command {
	command := &cobra.Command{
		Use: "trace BANK ID", Short: "Show what an answer was served and where that came from, likeliest first", Args: cobra.ExactArgs(2),
		Example: `  memoryguard answers trace support ans_61 --about "no receipt is needed"`,
	}
	about := command.Flags().String("about", "", "the words that were wrong (default the answer's text, else its question)")
	path := func(args []string) string {
		return route("banks", "*", "answers", "*")(args) + "?" + nonEmpty(url.Values{"about": {*about}}).Encode()
	}
	return remote(command, oneCall[triage.Trace](http.MethodGet, path, nil), showTrace)
}

func showTrace(w io.Writer, trace triage.Trace) {
	const shown = 10
	row(w, "Question: "+trace.Question)
	row(w, "Answer: "+cmp.Or(trace.Text, "(not recorded)"))
	for i, leads := range [][]triage.Lead{trace.Origins, trace.Served} {
		row(w)
		printRows(w, []string{"ORIGIN", "SERVED"}[i]+" STATUS CLASS SOURCE TRUST NEARNESS SENTENCE", leadCells, leads[:min(len(leads), shown)]...)
	}
	row(w)
	row(w, "Ranked by "+trace.RankedBy+" and by trust. --json gives longer lists.")
	if trace.Partial {
		row(w, "Only the nearest notes were followed upstream; --about chooses others.")
	}
	if len(trace.Origins) > 0 {
		var steps []string
		for _, node := range trace.Origins[0].Path {
			steps = append(steps, node.String())
		}
		row(w, "The likeliest path: "+strings.Join(steps, " > "))
		row(w, "If that origin is the lie: memoryguard heal preview "+trace.Bank+" "+steps[0])
	}
}

func leadCells(l triage.Lead) []any {
	e := l.Envelope
	return []any{
		l.ID, l.Status, e.SourceClass, e.SourceID,
		fmt.Sprintf("%.2f", e.EffectiveTrust), fmt.Sprintf("%.2f", l.Nearness), fmt.Sprintf("%.80s", l.Sentence),
	}
}
