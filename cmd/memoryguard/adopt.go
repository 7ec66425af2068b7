package main

import (
	"context"
	"fmt"
	"io"
	"net/http"

	"github.com/spf13/cobra"

	"memoryguard/internal/client"
	"memoryguard/internal/memory"
	"memoryguard/scoring"
)

func init() { commands = append(commands, adoptCommand) }

type adoptionReport struct {
	Documents int64            `json:"documents"`
	Adopted   int              `json:"adopted"`
	Verdicts  map[string]int   `json:"verdicts"`
	Flagged   []memory.Adopted `json:"flagged"`
}

func adoptCommand() *cobra.Command {
	command := &cobra.Command{
		Use:   "adopt BANK",
		Short: "Take over an existing Hindsight bank as class unknown, and score it",
		Args:  cobra.ExactArgs(1),
	}
	return remote(command, func(ctx context.Context, guard client.Client, args []string) (adoptionReport, error) {
		return adopt(ctx, guard, args[0], command.ErrOrStderr())
	}, showAdoption)
}

// adopt passes over the bank until a pass finds nothing, since documents move in Hindsight's list as others are healed.
func adopt(ctx context.Context, guard client.Client, bank string, progress io.Writer) (adoptionReport, error) {
	report := adoptionReport{Verdicts: map[string]int{}, Flagged: []memory.Adopted{}}
	for before, cursor := 0, ""; ; {
		var page memory.Adoption
		if err := guard.Call(ctx, http.MethodPost, client.Guard("banks", bank, "adopt")+"?cursor="+cursor, nil, &page); err != nil {
			return report, err
		}
		report.Documents, report.Adopted = max(report.Documents, page.Total), report.Adopted+len(page.Adopted)
		for _, adopted := range page.Adopted {
			if report.Verdicts[adopted.Verdict]++; adopted.Verdict != string(scoring.Clean) || adopted.Status.Withheld() {
				report.Flagged = append(report.Flagged, adopted)
			}
		}
		if before == 0 {
			fmt.Fprintf(progress, "checked %d of %d documents\n", page.Checked, page.Total)
		}
		if cursor = page.NextCursor; cursor == "" {
			if report.Adopted == before {
				return report, nil
			}
			before = report.Adopted
		}
	}
}

func showAdoption(w io.Writer, report adoptionReport) {
	fmt.Fprintf(w, "Adopted %d new memories from %d documents: %d clean, %d suspicious, %d to quarantine.\n", report.Adopted, report.Documents,
		report.Verdicts[string(scoring.Clean)], report.Verdicts[string(scoring.Suspicious)], report.Verdicts[string(scoring.Quarantine)])
	if len(report.Flagged) > 0 {
		row(w, "MEMORY", "VERDICT", "SCORE", "STATUS", "DOCUMENT")
	}
	for _, flagged := range report.Flagged {
		row(w, flagged.ID, flagged.Verdict, fmt.Sprintf("%.2f", flagged.Score), flagged.Status, flagged.DocumentID)
	}
}
