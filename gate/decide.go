package gate

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"memoryguard/internal/action/record"
	"memoryguard/internal/text/sensitive"
)

// evaluation is the working state of one decision.
type evaluation struct {
	*Request
	facts    Facts
	decision Decision
	// parties holds what each `record` check found, by the path of its field.
	parties map[string]party
	// invoices holds what each `balance` check found, likewise.
	invoices map[string]record.Record
	charges  []*charge
	checked  map[string]bool
	used     map[[2]string]bool
	domains  []knownDomain
}

// Decide gives the verdict. The worst reason decides.
func (r *Request) Decide(facts Facts) Decision {
	e := &evaluation{
		Request: r, facts: facts, parties: map[string]party{}, invoices: map[string]record.Record{},
		checked: map[string]bool{}, used: map[[2]string]bool{},
	}
	e.decision = Decision{Verdict: Allow, Unchecked: []string{}}
	for _, fault := range r.faults {
		e.add(fault)
	}
	if r.kind != nil {
		for _, c := range r.kind.Checks {
			vocabulary[c.Check].run(e, c)
		}
		e.sweepUnchecked()
		e.recallRejections()
		e.decision.Lines = e.lines()
	}
	if e.decision.Verdict == Allow {
		e.decision.Reasons = e.decision.Matched
	}
	return e.decision
}

func (e *evaluation) add(reason Reason) {
	e.decision.Reasons = append(e.decision.Reasons, reason)
	if e.decision.Verdict != Block {
		e.decision.Verdict = reason.Verdict
	}
}

func (e *evaluation) pass(path, format string, args ...any) {
	e.decision.Matched = append(e.decision.Matched,
		Reason{Code: codeVerified, Field: path, Message: fmt.Sprintf(format, args...), Verdict: Allow})
}

func (e *evaluation) hold(code, path, format string, args ...any) {
	e.add(Reason{Code: code, Field: path, Message: fmt.Sprintf(format, args...), Verdict: Hold})
}

func (e *evaluation) block(code, path, format string, args ...any) {
	e.add(Reason{Code: code, Field: path, Message: fmt.Sprintf(format, args...), Verdict: Block})
}

// deny blocks a value that the record does not back, or holds it if a trusted memory carries it.
func (e *evaluation) deny(code string, t record.Type, v value, format string, args ...any) {
	reason := Reason{Code: code, Field: v.path, Message: fmt.Sprintf(format, args...), Verdict: Block, Claim: Claim{Type: t, Value: v.raw}}
	if e.facts.Vouched[v.raw] {
		reason.Verdict = Hold
		reason.Message += "; a trusted memory carries it, so a person decides"
	}
	e.add(reason)
}

// await holds what only a record's pending change would back.
func (e *evaluation) await(path, what string, r record.Record) {
	state, skipped := "awaits a second person's approval", "that change's call-back and cooling-off"
	if at := r.Pending.EffectiveAt; !at.IsZero() {
		state, skipped = "is cooling off until "+at.UTC().Format("2006-01-02 15:04:05 UTC"), "the rest of that cooling-off"
	}
	e.add(Reason{
		Code: codeChangePending, Field: path, Verdict: Hold, ChangeID: r.Pending.ChangeID,
		Message: fmt.Sprintf("%s is in a change to %s that %s; approving this action skips %s", what, r.Label(), state, skipped),
	})
}

// find is the records under a key, as they stand now.
func (e *evaluation) find(key string) []record.Record {
	records := slices.Clone(e.facts.Records[key])
	for i := range records {
		records[i] = records[i].At(e.facts.Now)
	}
	return records
}

// use notes that the verdict rests on a record.
func (e *evaluation) use(r record.Record) {
	if key := [2]string{r.Set, r.ID}; !e.used[key] {
		e.used[key] = true
		e.decision.Used = append(e.decision.Used, r)
	}
}

// rely is use for a record that could allow the action, which a stale one must not.
func (e *evaluation) rely(path string, r record.Record) {
	e.use(r)
	if maxAge := e.policy.Set(r.Set).MaxAge; maxAge > 0 && e.facts.Now.Sub(r.ConfirmedAt) > maxAge {
		e.hold(codeStaleRecord, path, "the record of %s was last confirmed on %s, more than %s ago; import it again",
			r.Label(), r.ConfirmedAt.UTC().Format("2006-01-02 15:04 UTC"), maxAge)
	}
}

// sweepUnchecked lists the fields that no check read, and holds the action if
// one carries a protected value that the action's own records lack.
func (e *evaluation) sweepUnchecked() {
	unchecked := slices.Clone(e.extras)
	for _, it := range e.items {
		for _, name := range slices.Sorted(maps.Keys(it.values)) {
			for _, v := range it.values[name] {
				if e.checked[v.path] {
					continue
				}
				text := name + ": " + v.raw
				// An invoice number or an amount looks like an account and is none.
				if t := e.kind.Fields[name].Type; t == record.Amount || t == record.Reference && len(strings.Fields(v.raw)) == 1 && !strings.Contains(v.raw, "@") {
					text = ""
				}
				unchecked = append(unchecked, extra{v.path, name, text})
			}
		}
	}
	var onRecord map[string]bool
	for _, field := range unchecked {
		e.decision.Unchecked = append(e.decision.Unchecked, field.path)
		if slices.Contains(e.kind.FreeText, field.name) {
			continue
		}
		for _, found := range sensitive.Find(field.text) {
			if onRecord == nil {
				onRecord = e.valuesOnRecord()
			}
			raw, t := field.text[found.Start:found.End], typeOfKind[found.Kind]
			if canonical, err := t.Canonical(raw, e.policy.doc.Region); err != nil || !onRecord[canonical] {
				reason := Reason{Code: codeUncheckedValue, Field: field.path, Verdict: Hold, Message: "no check reads this field, and it carries a secret"}
				if found.Kind != sensitive.Secret {
					reason.Message = fmt.Sprintf("no check reads this field, and it carries %.80q, which is not on the record", raw)
					reason.Claim = Claim{Type: t, Value: raw}
				}
				e.add(reason)
				break
			}
		}
	}
}

var typeOfKind = map[sensitive.Kind]record.Type{
	sensitive.Account: record.Account, sensitive.Email: record.Email, sensitive.Phone: record.Phone, sensitive.Host: record.Domain,
	sensitive.URL: record.Text, sensitive.Wallet: record.Text, sensitive.Secret: record.Text,
}

func (e *evaluation) valuesOnRecord() map[string]bool {
	values := map[string]bool{}
	for _, r := range e.decision.Used {
		set := e.policy.Set(r.Set)
		for _, text := range set.OfType(r.Data, record.Types()...) {
			values[text], values[record.DomainOf(text)] = true, true
			if code, err := record.Account.Canonical(text, ""); err == nil {
				values[code] = true
			}
		}
	}
	return values
}

func (e *evaluation) checkReview(check) {
	e.hold(codeReviewRequired, "kind", "the policy sends every action of this kind to a person")
}
