package sor

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"

	"memoryguard/internal/action/importer"
	"memoryguard/internal/action/record"
	"memoryguard/internal/fault"
	"memoryguard/internal/ledger"
)

// ImportOptions say how to read a file and what to do with it.
type ImportOptions struct {
	importer.Options
	DryRun bool
	// Replace deletes the records that the file lacks; Force lets it delete many.
	Replace, Force bool
}

// Imported is what an import did, or in a dry run would do.
type Imported struct {
	DryRun bool `json:"dry_run"`
	// Counts has the number of records created, updated, proposed, deleted and unchanged.
	Counts map[string]int `json:"counts"`
	// Changes is the first maxListed records that differ.
	Changes        []recordChange      `json:"changes"`
	Columns        map[string][]string `json:"columns"`
	IgnoredColumns []string            `json:"ignored_columns"`
	Warnings       []importer.Problem  `json:"warnings"`
}

// recordChange is how an import differs from one record.
type recordChange struct {
	ID       string        `json:"id"`
	Label    string        `json:"label"`
	Effect   string        `json:"effect"`
	ChangeID string        `json:"change_id,omitempty"`
	Fields   []FieldChange `json:"fields"`
}

const maxListed = 1000

// Import merges an export into a set, all or nothing. A record or a field
// that the file does not have stays as it is.
func (s *Store) Import(ctx context.Context, by ledger.Caller, setName string, content []byte, options ImportOptions) (report Imported, err error) {
	set, err := s.set(setName)
	if err != nil {
		return report, err
	}
	file, err := importer.Read(set, content, options.Options)
	if err != nil {
		return report, fault.Invalid("%v", err)
	}
	err = s.write(ctx, by, setName, func(w *session) error {
		steps, requests, err := w.planImport(ctx, file)
		if err != nil {
			return err
		}
		if options.Replace {
			if steps, err = w.planDeletions(ctx, steps, options.Force || options.DryRun); err != nil {
				return err
			}
		}
		report = summarise(file, steps, options.DryRun)
		if options.DryRun {
			return nil
		}
		ledger.QueueEvent(w.batch, by, "records.imported", setName, map[string]any{"counts": report.Counts, "sha256": fmt.Sprintf("%x", sha256.Sum256(content))})
		for _, s := range steps {
			if s.effect == proposed {
				w.report(s)
			}
		}
		return w.commit(steps, requests)
	})
	return report, err
}

func (w *session) planImport(ctx context.Context, file importer.File) ([]step, []changeRequest, error) {
	entries := file.Entries
	if err := w.resolveOwners(ctx, entries); err != nil {
		return nil, nil, err
	}
	if err := w.identify(ctx, entries); err != nil {
		return nil, nil, err
	}
	ids := make([]string, len(entries))
	for i, entry := range entries {
		ids[i] = entry.ID
	}
	stored, err := w.load(ctx, ids...)
	if err != nil {
		return nil, nil, err
	}
	var problems importer.Problems
	rows := map[string]int{}
	for i, entry := range entries {
		if row, seen := rows[entry.ID]; seen {
			problems.Add(entry.Row, "", "it and row %d both mean %s %s", row, w.set.Noun, entry.ID)
		}
		rows[entry.ID] = entry.Row
		merged, r := record.Data{}, stored[entry.ID].At(w.now)
		if maps.Copy(merged, r.Data); r.Pending != nil {
			merged = maps.Clone(r.Proposed())
		}
		maps.Copy(merged, entry.Data)
		entries[i].Data, err = w.set.Clean(merged)
		if wrong, ok := errors.AsType[*record.FieldError](err); ok && len(file.Columns[wrong.Field]) > 0 {
			problems.Add(entry.Row, file.Columns[wrong.Field][0], "%s", wrong.Problem)
		} else if err != nil {
			problems.Add(entry.Row, "", "%v, and no column gives it; map one (--map) or set a default (--default)", err)
		}
	}
	if err := refuse(problems); err != nil {
		return nil, nil, err
	}
	return w.planAll(ctx, entries, stored)
}

// identify gives an id to each entry that has none: that of the record with its name, or a new one.
func (w *session) identify(ctx context.Context, entries []importer.Entry) error {
	key := func(entry importer.Entry) string {
		if owner := entry.Data.Text(w.set.Owner()); owner != "" {
			return w.set.OwnerKey(owner) + record.NumberSuffix(entry.Name)
		}
		return w.set.NameKey(entry.Name)
	}
	var keys, slugs []string
	for _, entry := range entries {
		if entry.ID == "" {
			keys, slugs = append(keys, key(entry)), append(slugs, slug(entry.Data.Text(w.set.Owner()), entry.Name))
		}
	}
	if keys == nil {
		return nil
	}
	index, err := w.find(ctx, record.Union(keys))
	if err != nil {
		return err
	}
	taken, err := w.load(ctx, slugs...)
	if err != nil {
		return err
	}
	var problems importer.Problems
	for i, entry := range entries {
		if entry.ID != "" {
			continue
		}
		owner, name := entry.Data.Text(w.set.Owner()), record.Fold(entry.Name)
		found := slices.DeleteFunc(slices.Clone(index[key(entry)]), func(r record.Record) bool {
			return !slices.ContainsFunc([]record.Data{r.Data, r.Proposed()}, func(data record.Data) bool {
				return data.Text(w.set.Owner()) == owner && (slices.Contains(w.set.Names(r.ID, data), name) || record.Fold(data.Text("number")) == name)
			})
		})
		switch id := slug(owner, entry.Name); {
		case len(found) > 1:
			problems.Add(entry.Row, "", "%q fits %d %s; add an id column", entry.Name, len(found), w.set.Name)
		case len(found) == 1:
			entries[i].ID = found[0].ID
		case id == "" || taken[id].Data != nil || taken[id].Pending != nil:
			entries[i].ID = strings.TrimPrefix(fmt.Sprintf("%s-%.4x", id, sha256.Sum256([]byte(owner+"\n"+name))), "-")
		default:
			entries[i].ID, taken[id] = id, record.Record{Data: entry.Data}
		}
	}
	return refuse(problems)
}

func slug(owner, name string) string {
	return fmt.Sprintf("%.45s", norm.NFC.String(strings.Join(record.Words(owner+" "+name), "-")))
}

// planDeletions adds the records that the file lacks. Losing many at once more often means a cut-off export.
func (w *session) planDeletions(ctx context.Context, steps []step, force bool) ([]step, error) {
	const few, share = 2, 5 // more than two records, and more than a fifth of the set
	ids, kept := make([]string, len(steps)), 0
	for i, s := range steps {
		if ids[i] = s.after.ID; s.before.Data != nil {
			kept++
		}
	}
	lost, err := selectRecords(ctx, w.tx, `set_name = $1 AND (state -> 'data' <> 'null' OR state ? 'pending')
		AND NOT EXISTS (SELECT FROM unnest($2::text[]) AS given WHERE given = id) ORDER BY position`, w.set.Name, ids)
	if err != nil {
		return nil, err
	}
	if total := kept + len(lost); !force && len(lost) > few && len(lost)*share > total {
		return nil, fault.Conflict("too_many_deletions", "the file would delete %d of %d %s; if the export is whole, repeat with --force", len(lost), total, w.set.Name)
	}
	for _, r := range lost {
		steps = append(steps, plan(w.set, r, nil, false, w.writer))
	}
	return steps, nil
}

func summarise(file importer.File, steps []step, dryRun bool) Imported {
	report := Imported{
		DryRun: dryRun, Counts: map[string]int{}, Changes: []recordChange{}, Columns: file.Columns,
		IgnoredColumns: append([]string{}, file.Ignored...), Warnings: append([]importer.Problem{}, file.Warnings...),
	}
	for _, e := range []effect{created, updated, proposed, deleted, unchanged} {
		report.Counts[string(e)] = 0
	}
	for _, s := range steps {
		if report.Counts[string(s.effect)]++; s.effect == unchanged || len(report.Changes) == maxListed {
			continue
		}
		change := recordChange{ID: s.after.ID, Label: s.after.Label(), Effect: string(s.effect), Fields: difference(s.before.Data, s.after.Data, false)}
		if s.effect == deleted {
			change.Label = s.before.Label()
		}
		if s.after.Pending != nil {
			change.Fields = append(change.Fields, difference(s.after.Data, s.after.Proposed(), true)...)
		}
		if !dryRun {
			change.ChangeID = changeID(s.after)
		}
		report.Changes = append(report.Changes, change)
	}
	return report
}
