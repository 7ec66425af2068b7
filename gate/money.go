package gate

import (
	"fmt"
	"maps"
	"slices"

	"github.com/shopspring/decimal"

	"memoryguard/internal/action/record"
)

// charge is all that one action asks against one invoice, or the like.
type charge struct {
	Reservation
	set        *record.Set
	owner      record.Record
	reference  value
	amountPath string
	currencies []value
	// references is the field of each line that adds to the charge.
	references []string
	// unbooked is true if there is no record to settle it against, nor a number to look for.
	unbooked bool
	// line is the first that adds to the charge.
	line item
}

// amountOf reads a canonical amount; one that is absent is zero.
func amountOf(text string) decimal.Decimal {
	amount, _ := decimal.NewFromString(text)
	return amount
}

// paidOf is how much the record itself shows as settled.
func paidOf(data record.Data) decimal.Decimal {
	if data.Text("balance") == "" {
		return decimal.Zero
	}
	return decimal.Max(decimal.Zero, amountOf(data.Text("amount")).Sub(amountOf(data.Text("balance"))))
}

// openOf is what is left to pay. The record's balance may or may not include a
// reserved payment yet, so each reservation counts on top of what the record
// showed as paid at its time, and the highest total stands.
func openOf(data record.Data, reserved []Reservation) decimal.Decimal {
	used, since := paidOf(data), decimal.Zero
	for _, r := range slices.Backward(reserved) {
		since = since.Add(r.Amount)
		used = decimal.Max(used, r.Paid.Add(since))
	}
	return amountOf(data.Text("amount")).Sub(used)
}

func (e *evaluation) checkBalance(c check) {
	set := e.policy.Set(c.Set)
	var charges []*charge
	for _, it := range e.items {
		parties := e.parties[it.one(c.Of).path].records
		reference, amount, currency := it.one(c.Field), it.one(c.Amount), it.one(c.Currency)
		if len(parties) != 1 || amount.raw == "" || currency.raw == "" {
			continue // already held or blocked
		}
		owner := parties[0]
		_, hasAny := e.facts.Records[set.OwnerKey(owner.ID)]
		exempt := c.IfAny && !hasAny
		if !exempt {
			e.checked[reference.path], e.checked[amount.path], e.checked[currency.path] = true, true, true
		}
		if !exempt && reference.raw == "" {
			e.hold(codeMissingReference, reference.path, "the action names no %s of %s", set.Noun, owner.Label())
		}
		scope, unbooked := set.OwnerKey(owner.ID)+scopeSuffix(c, it), exempt || reference.raw == ""
		i := slices.IndexFunc(charges, func(other *charge) bool {
			return !unbooked && other.Scope == scope && other.Number == reference.canonical
		})
		if i < 0 {
			i = len(charges)
			charges = append(charges, &charge{
				Reservation: Reservation{Scope: scope, Number: reference.canonical},
				set:         set, owner: owner, reference: reference, amountPath: amount.path, unbooked: unbooked, line: it,
			})
		}
		charges[i].Amount = charges[i].Amount.Add(amountOf(amount.canonical))
		charges[i].currencies = append(charges[i].currencies, currency)
		charges[i].references = append(charges[i].references, reference.path)
	}
	for _, ch := range charges {
		if ch.unbooked {
			e.holdRepeats(ch, ch.Scope, "")
		} else {
			e.settle(ch)
			e.holdRepeats(ch, set.OwnerKey(ch.owner.ID)+amountSuffix(c, ch.line), ", which names no "+set.Noun)
		}
		e.holdPaidToTwin(c, ch)
		e.decision.Reserve = append(e.decision.Reserve, ch.Reservation)
	}
	e.charges = append(e.charges, charges...)
}

func (e *evaluation) settle(ch *charge) {
	what := fmt.Sprintf("%s %s", ch.set.Noun, ch.reference.raw)
	var same, near []Reservation
	for _, r := range e.earlier(ch.Scope) {
		if r.Number == ch.Number {
			same = append(same, r)
		} else {
			near = append(near, r)
		}
	}
	is := func(r record.Record, data record.Data) bool {
		return data.Text(ch.set.Owner()) == ch.owner.ID && record.Fold(record.Number(r.ID, data)) == ch.Number
	}
	var found, proposed []record.Record
	hint := ""
	for _, r := range e.find(ch.Scope) {
		switch {
		case is(r, r.Data):
			found = append(found, r)
		case is(r, r.Proposed()):
			proposed = append(proposed, r)
		case r.Data.Text(ch.set.Owner()) == ch.owner.ID:
			hint = fmt.Sprintf("; %s is", r.Label())
			if !r.Data.Active() {
				hint += ", but is not to be paid"
			}
			if paidOf(r.Data).IsPositive() {
				near = append(near, Reservation{Number: r.Label()})
			} else if !r.Data.Active() && ch.equals(r.Data) {
				// Books with no balance column say "paid" by a status alone.
				e.hold(codeNearDuplicate, ch.reference.path, "%s is close to %q, which is for the same amount and is %s",
					what, r.Label(), notPayable)
			}
		}
	}
	e.holdAfter(near, codeNearDuplicate, ch.reference.path, func(r Reservation) string {
		return fmt.Sprintf("%s is close to %q, which is already %s", what, r.Number, taken(r))
	})
	if candidates := slices.Concat(found, proposed); len(candidates) > 0 {
		for _, path := range ch.references {
			e.invoices[path] = candidates[0]
		}
	}
	repeats := slices.DeleteFunc(slices.Clone(same), func(r Reservation) bool { return !r.Amount.Equal(ch.Amount) })
	if len(found) == 1 {
		e.settleAgainst(ch, what, found[0], same, repeats)
		return
	}
	// An approval may stand in for a record that is missing or not yet in force, but not overrule what it says.
	covers := func(r record.Record) bool { return ch.fault(what, r.Data, same) == nil }
	switch {
	case len(repeats) > 0:
		e.block(codeDuplicate, ch.reference.path, "%s is already %s", what, taken(repeats[0]))
		return
	case len(found) > 1 && !slices.ContainsFunc(found, covers):
		e.use(found[0])
		e.add(*ch.fault(what, found[0].Data, same))
	case len(found) > 1:
		e.hold(codeAmbiguousRecord, ch.reference.path, "%s has %d records of %s", ch.owner.Label(), len(found), what)
	case len(proposed) > 0:
		e.use(proposed[0])
		if fault := ch.fault(what, proposed[0].Proposed(), same); fault != nil {
			e.add(*fault)
		} else {
			e.await(ch.reference.path, what, proposed[0])
		}
	default:
		e.hold(codeUnknownReference, ch.reference.path, "%s is not on record for %s%s", what, ch.owner.Label(), hint)
	}
	e.holdAfter(same, codeNearDuplicate, ch.reference.path, func(r Reservation) string {
		return fmt.Sprintf("%s on %s is already %s", r.Amount, what, taken(r))
	})
}

// notPayable is what an inactive invoice may be; the record does not keep which.
const notPayable = "paid, on hold, unapproved or void"

// equals reports whether a record is for just the amount that is asked.
func (ch *charge) equals(data record.Data) bool {
	return amountOf(data.Text("amount")).Equal(ch.Amount) && data.Text("currency") == ch.currencies[0].canonical
}

// taken says "paid" only of what the record shows so: the guard cannot know that an action it let through was carried out.
func taken(r Reservation) string {
	switch {
	case r.Action != "":
		return "reserved by action " + r.Action
	case r.Amount.IsPositive():
		return "asked for"
	}
	return "paid"
}

func (e *evaluation) settleAgainst(ch *charge, what string, r record.Record, same, repeats []Reservation) {
	e.rely(ch.reference.path, r)
	ch.Paid = paidOf(r.Data)
	switch fault := ch.fault(what, r.Data, same); {
	case fault != nil && r.Pending != nil && ch.fault(what, r.Proposed(), same) == nil:
		e.await(ch.reference.path, "what would cover this", r)
	case fault != nil:
		e.add(*fault)
	case len(repeats) > 0:
		// An equal instalment and a careless retry look the same.
		e.holdAfter(repeats, codeNearDuplicate, ch.amountPath, func(r Reservation) string {
			return fmt.Sprintf("the same amount on %s is already %s", what, taken(r))
		})
	default:
		e.pass(ch.amountPath, "%s is within the %s open on %s", ch.Amount, openOf(r.Data, same), what)
	}
}

// fault says why the data does not cover the charge, or is nil.
func (ch *charge) fault(what string, data record.Data, same []Reservation) *Reason {
	reason := func(code, path, format string, args ...any) *Reason {
		return &Reason{Code: code, Field: path, Message: fmt.Sprintf(format, args...), Verdict: Block}
	}
	for _, currency := range ch.currencies {
		if want := data.Text("currency"); currency.canonical != want {
			return reason(codeCurrencyMismatch, currency.path, "%s is in %s, not %s", what, want, currency.canonical)
		}
	}
	switch open := openOf(data, same); {
	case !open.IsPositive() && len(same) > 0:
		return reason(codeDuplicate, ch.reference.path, "%s is already %s", what, taken(same[len(same)-1]))
	case !open.IsPositive():
		return reason(codeDuplicate, ch.reference.path, "the record shows %s as paid", what)
	case !data.Active():
		return reason(codeInactiveRecord, ch.reference.path, "the record shows %s as not to be paid: it is %s", what, notPayable)
	case ch.Amount.GreaterThan(open):
		return reason(codeOverBalance, ch.amountPath, "%s is more than the %s %s open on %s", ch.Amount, open, data.Text("currency"), what)
	}
	return nil
}

func (e *evaluation) checkLimit(c check) {
	totals, paths := map[string]decimal.Decimal{}, map[string]string{}
	for _, it := range e.items {
		amount, currency := it.one(c.Amount), it.one(c.Currency)
		if amount.raw != "" && currency.raw != "" {
			e.checked[amount.path], e.checked[currency.path] = true, true
			totals[currency.canonical] = totals[currency.canonical].Add(amountOf(amount.canonical))
			paths[currency.canonical] = amount.path
		}
	}
	for _, currency := range slices.Sorted(maps.Keys(totals)) {
		total, limit := totals[currency], amountOf(c.Max[currency])
		if total.GreaterThan(limit) {
			e.hold(codeOverLimit, paths[currency], "%s %s is more than the %s that needs no approval", total, currency, limit)
		} else {
			e.pass(paths[currency], "%s %s is within the limit of %s", total, currency, limit)
		}
	}
}
