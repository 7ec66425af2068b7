package main

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"memoryguard/internal/action/importer"
	"memoryguard/internal/client"
	"memoryguard/internal/ledger"
	"memoryguard/sor"
)

func init() { commands = append(commands, recordsCommand) }

func recordsCommand() *cobra.Command {
	sets := remote(&cobra.Command{Use: "sets", Short: "List the record sets", Args: cobra.NoArgs},
		func(ctx context.Context, guard client.Client, _ []string) ([]sor.SetInfo, error) {
			var page ledger.Page[sor.SetInfo]
			err := guard.Call(ctx, http.MethodGet, client.Guard("record-sets"), nil, &page)
			return page.Items, err
		}, showRecordSets)
	seal := remote(&cobra.Command{Use: "seal SET", Short: "Make new records wait for a second person, for good", Args: cobra.ExactArgs(1)},
		oneCall[sor.SetInfo](http.MethodPost, route("record-sets", "*", "seal"), nil), func(w io.Writer, set sor.SetInfo) { showRecordSets(w, []sor.SetInfo{set}) })
	list := remote(&cobra.Command{Use: "list SET [TEXT]", Short: "List a set's records, or those with some text", Args: cobra.RangeArgs(1, 2)},
		func(ctx context.Context, guard client.Client, args []string) ([]sor.View, error) {
			return client.All[sor.View](ctx, guard, client.Guard("records", args[0]), url.Values{"q": args[1:]})
		}, func(w io.Writer, records []sor.View) {
			row(w, "ID", "STATE", "VERSION", "IN FORCE")
			for _, r := range records {
				row(w, r.ID, r.Standing, r.Version, compactJSON(r.Data))
			}
		})
	history := remote(&cobra.Command{Use: "history SET ID", Short: "List a record's versions", Args: cobra.ExactArgs(2)},
		func(ctx context.Context, guard client.Client, args []string) ([]sor.Past, error) {
			return client.All[sor.Past](ctx, guard, client.Guard("records", args[0], args[1], "history"), nil)
		}, func(w io.Writer, history []sor.Past) {
			row(w, "VERSION", "AT", "PERSON", "EFFECT", "IN FORCE", "PROPOSED")
			for _, p := range history {
				row(w, p.Version, utc(p.At), p.Person, p.Effect, compactJSON(p.Data), compactJSON(p.Proposed))
			}
		})
	showWritten := func(w io.Writer, written sor.Written) { row(w, strings.TrimSpace(written.State+" "+written.ChangeID)) }
	put := remote(&cobra.Command{Use: "put SET ID JSON", Short: "Make or replace a record", Args: cobra.ExactArgs(3)},
		oneCall[sor.Written](http.MethodPut, route("records", "*", "*"), func(args []string) any { return []byte(args[2]) }), showWritten)
	remove := remote(&cobra.Command{Use: "delete SET ID", Short: "Delete a record and keep its history", Args: cobra.ExactArgs(2)},
		oneCall[sor.Written](http.MethodDelete, route("records", "*", "*"), nil), showWritten)
	sets.Example = "  memoryguard records sets"
	seal.Example = "  memoryguard records seal vendors"
	list.Example = `  memoryguard records list invoices "Acme Supplies"`
	history.Example = "  memoryguard records history vendors acme"
	put.Example = `  memoryguard records put vendors acme '{"name": "Acme Supplies", "accounts": ["4021-7783-1190"]}'`
	remove.Example = "  memoryguard records delete vendors acme"
	return group("records", "Load and inspect the system of record", importRecordsCommand(), sets, seal, list, history, put, remove)
}

func importRecordsCommand() *cobra.Command {
	command := &cobra.Command{Use: "import SET FILE", Short: "Load a CSV, XLSX or JSON export, all or nothing", Args: cobra.ExactArgs(2)}
	command.Example = `  memoryguard records import vendors vendors.csv --dry-run
  memoryguard records import invoices bills.xlsx --map 'active=!Treasury Freeze' --default currency=EUR`
	flags := command.Flags()
	dryRun := flags.Bool("dry-run", false, "show the difference and change nothing")
	replace := flags.Bool("replace", false, "delete the records that the file lacks")
	force := flags.Bool("force", false, "let --replace delete more than a fifth of the set")
	mapping := flags.StringArray("map", nil, "FIELD=HEADER: read a field, id, routing or paid from that column; FIELD=!HEADER inverts a yes or no; repeatable")
	ignore := flags.StringArray("ignore", nil, "HEADER: leave that column out, whatever it says; repeatable")
	rows := flags.String("rows", "", "what several rows of one invoice are: lines to sum, or they repeat its total")
	defaults := flags.StringArray("default", nil, "FIELD=VALUE: the value of a field that a row leaves empty; repeatable")
	decimal := flags.String("decimal", "", "the decimal mark of amounts: . or ,")
	sheet := flags.String("sheet", "", "the sheet of a workbook")
	return remote(command, func(ctx context.Context, guard client.Client, args []string) (report sor.Imported, err error) {
		if info, err := os.Stat(args[1]); err == nil && info.Size() > importer.MaxBytes {
			return report, fmt.Errorf("%s is larger than %d MiB; split it", args[1], importer.MaxBytes>>20)
		}
		content, err := os.ReadFile(args[1])
		if err != nil {
			return report, err
		}
		query := nonEmpty(url.Values{
			"name": {filepath.Base(args[1])}, "map": *mapping, "default": *defaults, "decimal": {*decimal}, "sheet": {*sheet},
			"ignore": *ignore, "rows": {*rows},
			"dry_run": {fmt.Sprint(*dryRun)}, "replace": {fmt.Sprint(*replace)}, "force": {fmt.Sprint(*force)},
		})
		if err := guard.Call(ctx, http.MethodPost, client.Guard("record-sets", args[0], "imports")+"?"+query.Encode(), content, &report); err != nil {
			return report, fmt.Errorf("importing %s failed:\n%w", args[1], err)
		}
		return report, nil
	}, showImport)
}

// nonEmpty drops the parameters whose flags were not given.
func nonEmpty(query url.Values) url.Values {
	maps.DeleteFunc(query, func(_ string, values []string) bool { return len(values) == 0 || values[0] == "" })
	return query
}

func compactJSON(value any) string {
	var text strings.Builder
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	if encoder.Encode(value) != nil || text.String() == "null\n" {
		return "-"
	}
	return strings.TrimSpace(text.String())
}

func showRecordSets(w io.Writer, sets []sor.SetInfo) {
	row(w, "SET", "RECORDS", "PENDING", "STALE", "SEALED")
	for _, set := range sets {
		sealed := "no: new records are active at once"
		if set.Sealed {
			sealed = "by " + set.SealedBy
		}
		row(w, set.Name, set.Records, set.Pending, set.Stale, sealed)
	}
}

func showFieldChanges(w io.Writer, fields []sor.FieldChange) {
	for _, field := range fields {
		text := compactJSON(field.Before) + " → " + compactJSON(field.After)
		if field.Pending {
			text += " (pending)"
		}
		row(w, "", field.Field, text)
	}
}

func showImport(w io.Writer, report sor.Imported) {
	for _, change := range report.Changes {
		row(w, change.Effect, change.ID, strings.TrimSpace(change.Label+" "+change.ChangeID))
		if report.DryRun || change.Effect != "created" {
			showFieldChanges(w, change.Fields)
		}
	}
	var read []string
	for _, field := range slices.Sorted(maps.Keys(report.Columns)) {
		read = append(read, fmt.Sprintf("%s from %s", field, strings.Join(report.Columns[field], " and ")))
	}
	row(w, "Read "+strings.Join(read, "; "))
	if len(report.IgnoredColumns) > 0 {
		row(w, "Ignored "+strings.Join(report.IgnoredColumns, "; "))
	}
	for _, warning := range report.Warnings {
		row(w, "Warning: "+warning.String())
	}
	n := report.Counts
	row(w, fmt.Sprintf("%d created, %d updated, %d proposed for approval, %d deleted, %d unchanged", n["created"], n["updated"], n["proposed"], n["deleted"], n["unchanged"]))
	if report.ImportID != "" {
		row(w, "A second person approves them together: memoryguard approvals approve "+report.ImportID)
	}
	if report.NeedsForce {
		row(w, "That is more than a fifth of the set, so the import itself needs --force.")
	}
	if report.DryRun {
		row(w, "This was a dry run; nothing was changed.")
	}
}
