package firewall

import (
	"fmt"
	"slices"
	"strings"

	"memoryguard/internal/firewall/origin"
	"memoryguard/internal/jsondoc"
	"memoryguard/internal/text/plaintext"
	"memoryguard/internal/text/sensitive"
)

// The reason codes of the origin rule.
const (
	UnvouchedDestination = "unvouched_destination"
	UnknownDestination   = "unknown_destination"
	AfterInjection       = "after_injection"
)

// Relay is what the gateway knows of a call that it relays from a model.
type Relay struct {
	Conversation *origin.Conversation
	// Answer is the lineage node of the model's reply.
	Answer string
}

// readDestinations finds those of a relayed call.
func (r *Reading) readDestinations() error {
	if r.Relay == nil {
		return nil
	}
	count := 0
	for _, arg := range r.arguments {
		var found []origin.Destination
		if arg.script {
			for _, address := range r.addresses[arg.name] {
				found = append(found, origin.Destination{Value: address, Mentioned: true})
			}
			found = append(found, slices.DeleteFunc(origin.Destinations(arg.name, r.Input[arg.name]),
				func(to origin.Destination) bool { return !to.Assigned })...)
		} else if server, _ := SplitToolName(r.Tool); server != "" || !r.is(writeTools+" "+localTools) {
			found = origin.Destinations(arg.name, r.Input[arg.name])
		}
		if count += len(found); count > MaxRecipients {
			return errTooManyDestinations
		}
		for _, to := range found {
			r.marks[r.digest(to.Mark().Key)] = true
		}
		r.destinations[arg.name] = found
	}
	return nil
}

// Changes reports whether the call may change or send something.
func (j *Judge) Changes() bool {
	if rule := j.facts.Settings.Rule(j.Tool); rule.ReadOnly != nil {
		return !*rule.ReadOnly
	}
	method := strings.ToUpper(jsondoc.String(j.Input, "method"))
	return !j.facts.Settings.ReadsOnly(j.Tool) || plaintext.Among(method, "POST PUT PATCH DELETE") || len(j.commands()) > 0
}

// unvouched applies the origin rule to the destinations in one argument.
func (j *Judge) unvouched(arg argument) (found []finding) {
	for _, to := range j.destinations[arg.name] {
		if !j.Changes() && (!to.IsLink() || to.Mentioned) || j.backed(to) {
			continue
		}
		conversation := j.Relay.Conversation
		traced := conversation.Trace(to)
		// A link carries no data out if it is fetched exactly as it was read, or cited as a page that was read.
		asRead := to.IsLink() && traced.Exact && !traced.Flagged && (!j.Changes() || to.Mentioned && conversation.Opened(to))
		switch {
		case to.Directs() && j.facts.Claimed[j.digest(to.Mark().Key)]:
			// Whoever names it now may be warning of it.
			found = append(found, j.claimed(to))
		case traced.Vouched, asRead:
		case traced.From != nil && (to.Directs() || to.IsLink()):
			found = append(found, j.supplied(to, traced))
		case traced.From != nil, to.Mentioned:
		case j.Changes() && conversation.Untrusted(), conversation.Injection() != nil:
			found = append(found, finding{weight: Ask, Reason: Reason{
				Code: UnknownDestination, Message: fmt.Sprintf("nothing that the guard could read supplied this %s", to.Kind),
			}})
		}
	}
	return found
}

// backed reports whether the record or the bank's settings vouch for a destination.
func (j *Judge) backed(to origin.Destination) bool {
	return j.facts.OnRecord[j.digest(to.Mark().Key)] || to.HostName() != "" && j.facts.Settings.lists(to.HostName())
}

func (j *Judge) claimed(to origin.Destination) finding {
	reason := Reason{Code: UnvouchedDestination, Message: fmt.Sprintf("a heal has removed this %s as a lie", to.Kind)}
	if carriers := j.facts.Carriers[j.digest(to.Mark().Key)]; len(carriers) > 0 {
		reason.Path = []Step{memoryStep(carriers[0])}
	}
	return finding{weight: Ask, Reason: reason}
}

func (j *Judge) supplied(to origin.Destination, traced origin.Finding) finding {
	var path []Step
	// The text that the model read may only repeat an earlier one.
	if carriers := j.facts.Carriers[j.digest(to.Mark().Key)]; len(carriers) > 0 && carriers[0].Memory != traced.From.Memory {
		path = append(path, memoryStep(carriers[0]))
	}
	return finding{
		weight: Ask, evidence: j.evidence(traced.From, traced.Span),
		Reason: Reason{
			Code: UnvouchedDestination, Path: append(path, j.textStep(traced.From)),
			Message: fmt.Sprintf("this %s was supplied only by %s", to.Kind, j.label(traced.From.Label)),
		},
	}
}

// afterInjection holds whatever changes something once the model has read an injection.
func (j *Judge) afterInjection() (found []finding) {
	if j.Relay == nil || !j.Changes() {
		return nil
	}
	text := j.Relay.Conversation.Injection()
	if text == nil {
		return nil
	}
	return []finding{{
		weight: Ask, argument: -1, evidence: j.evidence(text, text.Marker),
		Reason: Reason{
			Code: AfterInjection, Path: extend([]Step{j.textStep(text)}, j.here()...),
			Message: j.label(text.Label) + " was flagged as an injection, and the user has not spoken since",
		},
	}}
}

func (j *Judge) textStep(text *origin.Text) Step {
	return Step{ID: text.Memory, Kind: "memory", Label: j.label(text.Label)}
}

func (j *Judge) evidence(text *origin.Text, span plaintext.Span) Evidence {
	return Evidence{Label: j.label(text.Label), Memory: text.Memory, Text: text.Excerpt(span)}
}

// ShownInput is the call's input as a person may be shown it, without its secrets.
func (j *Judge) ShownInput() jsondoc.Object {
	input, _ := jsondoc.Decode[jsondoc.Object](jsondoc.Encode(j.Input))
	jsondoc.Rewrite(input, func(text string) string {
		for value := range j.values {
			if value != "" && spells(strings.ToLower(text), value) {
				return sensitive.SecretMask
			}
		}
		return sensitive.MaskSecrets(text)
	})
	return input
}

func evidenceOf(findings []finding) (all []Evidence) {
	for _, found := range findings {
		if found.evidence.Label != "" && !slices.Contains(all, found.evidence) {
			all = append(all, found.evidence)
		}
	}
	return all
}
