package gate

import (
	"fmt"
	"slices"
	"time"

	"memoryguard/internal/action/record"
)

const (
	defaultRepeatWindow = 24 * time.Hour
	// namedActions is how many earlier actions a charge's reasons name, newest first.
	namedActions = 3
)

// RepeatWindow is how long a payment that no invoice accounts for keeps the same one from being allowed.
func (p *Policy) RepeatWindow() time.Duration {
	if p.doc.RepeatWindow == nil {
		return defaultRepeatWindow
	}
	return *p.doc.RepeatWindow
}

// scopeSuffix narrows a party's reservations to those that a line could repeat:
// those of a near number or, if it gives none, those of the same amount.
func scopeSuffix(c check, it item) string {
	if reference := it.one(c.Field).raw; reference != "" {
		return record.NumberSuffix(reference)
	}
	return amountSuffix(c, it)
}

func amountSuffix(c check, it item) string {
	return record.AmountSuffix(it.one(c.Currency).canonical, it.one(c.Amount).canonical)
}

// earlier is the reservations in a scope, with those of the action's own earlier lines, oldest first.
func (e *evaluation) earlier(scope string) []Reservation {
	reserved := slices.Clone(e.facts.Reserved[scope])
	for i := range e.decision.Reserve {
		if e.decision.Reserve[i].Scope == scope {
			reserved = append(reserved, e.decision.Reserve[i])
		}
	}
	return reserved
}

// holdRepeats holds a charge if the same was let through a short while ago, in a scope that has no invoice to go by.
func (e *evaluation) holdRepeats(ch *charge, scope, remark string) {
	window := e.policy.RepeatWindow()
	repeats := slices.DeleteFunc(e.earlier(scope), func(r Reservation) bool {
		return window == 0 || !r.Amount.Equal(ch.Amount) || !r.At.IsZero() && e.facts.Now.Sub(r.At) >= window
	})
	e.holdAfter(repeats, codeNearDuplicate, ch.amountPath, func(r Reservation) string {
		return fmt.Sprintf("the same payment of %s %s to %s is already %s%s",
			ch.Amount, ch.currencies[0].canonical, ch.owner.Label(), taken(r), remark)
	})
}

// holdPaidToTwin holds an invoice that was paid or stopped under another party with the same account, as when
// a vendor is in the books twice. A factor rightly serves several vendors, so the amount must be the same too.
func (e *evaluation) holdPaidToTwin(c check, ch *charge) {
	match, ok := e.accountCheck(c.Of)
	account := ch.line.one(match.Field).canonical
	if !ok || account == "" || ch.reference.raw == "" {
		return
	}
	parties := e.policy.Set(ch.owner.Set)
	for _, twin := range e.find(parties.ValueKey(account)) {
		if twin.ID == ch.owner.ID || !slices.Contains(parties.OfType(twin.Data, record.Account), account) {
			continue
		}
		scope := ch.set.OwnerKey(twin.ID) + scopeSuffix(c, ch.line)
		what := fmt.Sprintf("%s has the same account, and its %s for the same amount", twin.Label(), ch.set.Noun)
		repeats := slices.DeleteFunc(e.earlier(scope), func(r Reservation) bool { return !r.Amount.Equal(ch.Amount) })
		e.holdAfter(repeats, codeNearDuplicate, ch.reference.path, func(r Reservation) string {
			return fmt.Sprintf("%s, %q, is already %s", what, r.Number, taken(r))
		})
		for _, r := range e.find(scope) {
			if len(repeats) == 0 && ch.equals(r.Data) && (!r.Data.Active() || paidOf(r.Data).IsPositive()) {
				e.hold(codeNearDuplicate, ch.reference.path, "%s, %q, is %s", what, r.Label(), notPayable)
			}
		}
	}
}

// holdAfter gives one reason for each of the latest earlier actions, so that a new one is a new reason.
func (e *evaluation) holdAfter(earlier []Reservation, code, path string, message func(Reservation) string) {
	for _, r := range slices.Backward(earlier[max(0, len(earlier)-namedActions):]) {
		e.add(Reason{Code: code, Field: path, Message: message(r), Verdict: Hold, ActionID: r.Action})
	}
}

// recallRejections tells whoever decides a stopped action that a person has refused the like of it.
// It stops nothing itself: what the record now backs, as with a corrected account, goes through.
func (e *evaluation) recallRejections() {
	if e.decision.Verdict == Allow {
		return
	}
	for _, ch := range e.charges {
		e.holdAfter(e.facts.Rejected[ch.Scope], codeRejectedBefore, ch.reference.path, func(r Reservation) string {
			what := ch.owner.Label()
			if r.Number != "" {
				what = fmt.Sprintf("%s %s of %s", ch.set.Noun, ch.reference.raw, what)
			}
			return fmt.Sprintf("action %s asked for %s for %s, and was rejected", r.Action, r.Amount, what)
		})
	}
}

// Covers reports whether whoever saw this reason has seen all that a later one holds against the action.
// A twin's rejection is nothing new: it is how an approver is left with one of the two.
func (r Reason) Covers(later Reason) bool {
	return later.Code == codeRejectedBefore ||
		r.Code == later.Code && r.Field == later.Field && (r.ActionID == "" || r.ActionID == later.ActionID)
}
