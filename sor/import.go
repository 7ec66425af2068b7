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
	// NeedsForce says that a dry run would delete so many records that the import itself must be forced.
	NeedsForce bool `json:"needs_force,omitempty"`
	// ImportID is set if the proposed changes can be approved together.
	ImportID string `json:"import_id,omitempty"`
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
		p, err := w.planImport(ctx, file)
		if err == nil && options.Replace {
			err = w.planDeletions(ctx, &p)
		}
		if err != nil {
			return err
		}
		report = summarise(file, p, options.DryRun)
		if err := checkDeletions(set, p.steps); err != nil && !options.Force {
			if !options.DryRun {
				return err
			}
			report.NeedsForce = true
		}
		if options.DryRun {
			return nil
		}
		if len(p.requests) > 0 && decidedTogether(set) {
			report.ImportID = w.openImport(options.Name, p.requests)
		}
		ledger.QueueEvent(w.batch, by, "records.imported", setName,
			map[string]any{"counts": report.Counts, "sha256": fmt.Sprintf("%x", sha256.Sum256(content))})
		for _, s := range p.steps {
			if s.effect == proposed {
				w.report(s)
			}
		}
		return w.commit(p.steps, p.requests)
	})
	return report, err
}

// openImport ties the requests together, and returns the id under which they are decided.
func (w *session) openImport(file string, requests []changeRequest) string {
	id := randomID("imp_")
	w.batch.Queue(`INSERT INTO record_imports (id, set_name, file, requested_by, requested_at) VALUES ($1, $2, $3, $4, $5)`,
		id, w.set.Name, file, w.person, w.now)
	for i := range requests {
		requests[i].ImportID = id
	}
	return id
}

func (w *session) planImport(ctx context.Context, file importer.File) (planned, error) {
	entries := file.Entries
	if err := w.resolveOwners(ctx, entries); err != nil {
		return planned{}, err
	}
	if err := w.identify(ctx, entries); err != nil {
		return planned{}, err
	}
	ids := make([]string, len(entries))
	for i, entry := range entries {
		ids[i] = entry.ID
	}
	stored, err := w.load(ctx, ids...)
	if err != nil {
		return planned{}, err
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
		keepUnsaid(entry, merged, r.Data)
		maps.Copy(merged, entry.Data)
		entries[i].Data, err = w.set.Clean(merged)
		if wrong, ok := errors.AsType[*record.FieldError](err); ok && len(file.Columns[wrong.Field]) > 0 {
			problems.Add(entry.Row, file.Columns[wrong.Field][0], "%s", wrong.Problem)
		} else if err != nil {
			problems.Add(entry.Row, "", "%v, and no column gives it; map one (--map FIELD=HEADER) "+
				"or set a default (--default FIELD=VALUE)", err)
		}
	}
	if err := refuse(problems); err != nil {
		return planned{}, err
	}
	return w.planAll(ctx, entries, stored)
}

// keepUnsaid gives each of an entry's accounts the routing code and bank that it has on record,
// where the file has no column for them. A number that is on record at two banks stays at both.
func keepUnsaid(entry importer.Entry, known ...record.Data) {
	same := func(a, b map[string]any, part string) bool {
		first, _ := record.Account.Canonical(record.Data(a).Text(part), "")
		second, _ := record.Account.Canonical(record.Data(b).Text(part), "")
		return first == second
	}
	for field := range entry.Data {
		var kept []any
		for _, account := range entry.Data.Accounts(field) {
			before := len(kept)
			for _, data := range known {
				for _, held := range data.Accounts(field) {
					if !same(account, held, "number") || account["routing"] != nil && !same(account, held, "routing") {
						continue
					}
					whole := maps.Clone(account)
					for _, part := range entry.Unsaid {
						whole[part] = held[part]
					}
					kept = append(kept, whole)
				}
				if len(kept) > before {
					break
				}
			}
			if len(kept) == before {
				kept = append(kept, account)
			}
		}
		if _, isList := entry.Data[field].([]any); kept != nil && isList {
			entry.Data[field] = kept
		} else if kept != nil {
			entry.Data[field] = kept[0]
		}
	}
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

// planDeletions adds the records that the file lacks.
func (w *session) planDeletions(ctx context.Context, p *planned) error {
	ids := make([]string, len(p.steps))
	for i, s := range p.steps {
		ids[i] = s.after.ID
	}
	lost, err := selectRecords(ctx, w.tx, `set_name = $1 AND (state -> 'data' <> 'null' OR state ? 'pending')
		AND NOT EXISTS (SELECT FROM unnest($2::text[]) AS given WHERE given = id) ORDER BY position`, w.set.Name, ids)
	for _, r := range lost {
		deletion := plan(w.set, r, nil, false, w.writer)
		p.steps = append(p.steps, deletion)
		for _, alarm := range (surroundings{set: w.set}).alarms(deletion) {
			p.alarms.Add(0, "", "%s", alarm.Message)
		}
	}
	return err
}

// checkDeletions refuses to lose many records at once, which more often means a cut-off export.
func checkDeletions(set *record.Set, steps []step) error {
	const few, share = 2, 5 // more than two records, and more than a fifth of the set
	lost, total := 0, 0
	for _, s := range steps {
		if s.effect == deleted {
			lost++
		}
		if s.effect == deleted || s.before.Data != nil {
			total++
		}
	}
	if lost > few && lost*share > total {
		return fault.Conflict("too_many_deletions",
			"the file would delete %d of %d %s; if the export is whole, repeat with --force", lost, total, set.Name)
	}
	return nil
}

func summarise(file importer.File, p planned, dryRun bool) Imported {
	report := Imported{
		DryRun: dryRun, Counts: map[string]int{}, Changes: []recordChange{}, Columns: file.Columns,
		IgnoredColumns: append([]string{}, file.Ignored...),
		Warnings:       append(append([]importer.Problem{}, p.alarms...), file.Warnings...),
	}
	for _, e := range []effect{created, updated, proposed, deleted, unchanged} {
		report.Counts[string(e)] = 0
	}
	for _, s := range p.steps {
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
