package sor

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/jackc/pgx/v5"

	"memoryguard/internal/action/record"
)

// warning is a sign that a change may be a fraud.
type warning struct {
	Code    string `json:"code"`
	Message string `json:"message"`
}

// recently is how long a new call-back number stays suspect.
const recently = 90 * 24 * time.Hour

type warnings []warning

func (ws *warnings) add(code, format string, args ...any) {
	if sign := (warning{code, fmt.Sprintf(format, args...)}); !slices.Contains(*ws, sign) {
		*ws = append(*ws, sign)
	}
}

// surroundings is what a write to one record is held against.
type surroundings struct {
	set *record.Set
	now time.Time
	// others is the records that share a name or an account with one that is written.
	others record.Index
	// gaining is, by account, the first few records that this write gives it to.
	gaining map[string][]record.Record
	// rejected is, by account, the latest rejected change that would have added it.
	rejected map[string]Change
}

// newAccounts is the accounts that a step adds or proposes, and that were neither in force nor proposed before.
func newAccounts(set *record.Set, s step) []string {
	known := set.OfType(s.before.Data, record.Account)
	if !s.opens() {
		known = append(known, set.OfType(s.before.Proposed(), record.Account)...)
	}
	all := record.Union(set.OfType(s.after.Data, record.Account), set.OfType(s.after.Proposed(), record.Account))
	return slices.DeleteFunc(all, func(account string) bool { return slices.Contains(known, account) })
}

func (w *session) surroundings(ctx context.Context, steps []step, others record.Index) (surroundings, error) {
	const named = 3
	around := surroundings{w.set, w.now, others, map[string][]record.Record{}, map[string]Change{}}
	for _, s := range steps {
		for _, account := range newAccounts(w.set, s) {
			if len(around.gaining[account]) < named {
				around.gaining[account] = append(around.gaining[account], s.after)
			}
		}
	}
	if len(around.gaining) == 0 {
		return around, nil
	}
	rows, err := w.tx.Query(ctx, selectChanges+`WHERE set_name = $1 AND stored = 'rejected' ORDER BY position`, w.set.Name)
	if err != nil {
		return around, err
	}
	rejected, err := pgx.CollectRows(rows, rowToChange)
	for _, change := range rejected {
		before, after := record.Data{}, record.Data{}
		for _, field := range change.Fields {
			before[field.Field], after[field.Field] = field.Before, field.After
		}
		for _, account := range w.set.OfType(after, record.Account) {
			if !slices.Contains(w.set.OfType(before, record.Account), account) {
				around.rejected[account] = change
			}
		}
	}
	return around, err
}

// alarms is what both whoever writes and whoever approves must hear.
func (a surroundings) alarms(s step) (signs warnings) {
	for _, account := range newAccounts(a.set, s) {
		if change, ok := a.rejected[account]; ok {
			signs.add("rejected_before", "%s was rejected for %s by %s on %s (%s): %q",
				account, change.Label, change.DecidedBy, change.DecidedAt.UTC().Format(time.DateOnly), change.ID, change.Note)
		}
		for _, other := range a.others[a.set.ValueKey(account)] {
			switch {
			case other.ID == s.after.ID:
			case slices.Contains(a.set.OfType(other.Data, record.Account), account):
				signs.add("shared_account", "%s is also an account of %s", account, other.Label())
			case slices.Contains(a.set.OfType(other.Proposed(), record.Account), account):
				signs.add("shared_account", "%s is also proposed for %s", account, other.Label())
			}
		}
		for _, other := range a.gaining[account] {
			if other.ID != s.after.ID {
				signs.add("shared_account", "the same file gives %s to %s too", account, other.Label())
			}
		}
	}
	if s.closes() && !s.before.Pending.EffectiveAt.IsZero() {
		signs.add("voids_approval", "this voids change %s to %s, which is approved and would take effect on %s",
			s.before.Pending.ChangeID, s.before.Label(), s.before.Pending.EffectiveAt.UTC().Format(time.DateOnly))
	}
	return signs
}

// warnings is what the approver of a step's change is shown.
func (a surroundings) warnings(s step) warnings {
	set, r, signs := a.set, s.after, warnings{}
	if len(s.before.Callback) == 0 && set.Owner() == "" {
		signs.add("no_callback_number", "no phone number was on record; find one that did not come with the request")
	} else if changed := s.before.CallbackChanged; a.now.Sub(changed) < recently {
		signs.add("callback_number_changed", "the phone numbers on record changed on %s", changed.Format(time.DateOnly))
	}
	if s.before.Data == nil && len(s.before.Names) > 0 {
		signs.add("made_again", "this %s was deleted and is being made again", set.Noun)
	}
	if was := standingOf(s.before.Data); s.before.Data != nil && was != "active" && standingOf(r.Proposed()) == "active" {
		signs.add("reopened", "this %s is on record as %s, and would be open again", set.Noun, was)
	}
	for _, name := range set.Names(r.ID, r.Proposed()) {
		for _, other := range a.others[set.NameKey(name)] {
			if other.ID != r.ID && len(other.Names) > 0 && !slices.Contains(set.Names(r.ID, r.Data), name) {
				signs.add("name_in_use", "%q is, was or resembles a name of %s %s", name, set.Noun, other.ID)
			}
		}
	}
	home := []string{strings.ToUpper(r.Data.Text("country"))}
	for _, account := range set.OfType(r.Data, record.Account) {
		if record.IsIBAN(account) {
			home = append(home, account[:2])
		}
	}
	home = slices.DeleteFunc(home, func(country string) bool { return len(country) != 2 })
	for _, account := range newAccounts(set, s) {
		if record.IsIBAN(account) && len(home) > 0 && !slices.Contains(home, account[:2]) {
			signs.add("foreign_account", "%s is in %s, and this %s has been in %s", account, account[:2], set.Noun, home[0])
		}
	}
	return append(signs, a.alarms(s)...)
}
