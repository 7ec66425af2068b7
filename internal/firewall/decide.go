package firewall

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"

	"memoryguard/internal/firewall/secret"
	"memoryguard/internal/firewall/shellflow"
	"memoryguard/internal/firewall/typosquat"
	"memoryguard/internal/jsondoc"
	"memoryguard/internal/text/sensitive"
)

// finding is a reason with what it calls for.
type finding struct {
	Reason
	weight Verdict
	// argument is the index of the argument that it flows into, or -1 for the call itself.
	argument int
	value    string
	evidence Evidence
}

const maxReasons = 20

// Decide judges the call before it runs.
func (j *Judge) Decide() Decision {
	decision := Decision{ID: j.facts.Call, Verdict: None, Reasons: []Reason{}}
	findings := j.findings()
	if len(findings) == 0 {
		if after := j.facts.Settings.AllowAfter; after > 0 && j.facts.CleanRuns >= after && j.Shape() != 0 && !j.facts.Observe {
			decision.Verdict = Allow
			decision.Reasons = []Reason{{Code: EarnedTrust, Path: j.here(),
				Message: fmt.Sprintf("calls of this shape have run cleanly %d times", j.facts.CleanRuns)}}
		}
		return decision
	}
	// What must be cut decides. Doubts alone are put to a person.
	decision.Verdict = Ask
	flows := findings
	if certain := slices.DeleteFunc(slices.Clone(findings), func(f finding) bool { return f.weight != Deny }); len(certain) > 0 {
		decision.Verdict, flows = Deny, certain
	}
	var redacted []int
	decision.Network, redacted = j.network(flows)
	if len(redacted) > 0 {
		decision.Verdict, decision.UpdatedInput = Rewrite, j.redact(findings, redacted)
	}
	if j.Unattended {
		decision.Verdict, decision.UpdatedInput = Deny, nil
	}
	if j.facts.Observe {
		decision.Verdict, decision.Observed, decision.UpdatedInput = None, decision.Verdict, nil
	}
	findings = findings[:min(len(findings), maxReasons)]
	decision.Evidence = evidenceOf(findings)
	for _, found := range findings {
		decision.Reasons = append(decision.Reasons, found.Reason)
	}
	return decision
}

// findings lists what is wrong with the call, the certain first.
func (j *Judge) findings() (all []finding) {
	if changed, ok := j.changedDefinition(); ok {
		all = append(all, changed)
	}
	seen := map[string]bool{}
	for i, arg := range j.arguments {
		for _, found := range slices.Concat(
			j.leaks(arg.Sends), j.leakingScripts(arg), j.quarantined(arg), j.lookalikes(arg), j.nearMisses(arg), j.unvouched(arg),
		) {
			found.argument, found.Argument = i, j.label(arg.name)
			found.Path = extend(found.Path, j.here()...)
			if key := arg.name + "\x00" + found.Message + found.value + string(found.weight); !seen[key] {
				seen[key], all = true, append(all, found)
			}
		}
	}
	all = append(all, j.afterInjection()...)
	slices.SortStableFunc(all, func(a, b finding) int { return cmp.Compare(b.weight, a.weight) })
	return all
}

func (j *Judge) leaks(sends []shellflow.Send) (found []finding) {
	for _, send := range sends {
		for _, from := range j.sourcesOf(send.Data) {
			if weight := j.weigh(from, send); weight != None {
				what := from.trail[len(from.trail)-1]
				message := what.Label + " would go to " + j.place(send.Host)
				if what.Kind == "memory" {
					message = "a secret that passed through " + message
				}
				found = append(found, finding{Reason: Reason{Code: from.code, Message: message, Path: from.trail}, weight: weight, value: from.value})
			}
		}
	}
	return found
}

// place names a host by its domain, since a subdomain can spell a secret.
func (j *Judge) place(host string) string {
	if hidden(host) {
		return "a host that the call does not show"
	}
	return j.label(domain(host))
}

func (j *Judge) leakingScripts(arg argument) (found []finding) {
	for _, script := range arg.Scripts {
		if taint, ok := j.known(scriptKey + script); ok {
			found = append(found, finding{weight: Deny, Reason: Reason{Code: LeakingScript, Path: taint.Trail,
				Message: "this runs " + taint.Trail[len(taint.Trail)-1].Label}})
		}
	}
	return found
}

func (j *Judge) quarantined(arg argument) (found []finding) {
	for _, address := range j.addresses[arg.name] {
		carriers := j.facts.Carriers[j.digest(address.Mark().Key)]
		used, wasUsed := j.known(destinationKey + address.Mark().Key)
		if len(carriers) == 0 || wasUsed && used.Order < carriers[0].Order || address.HostName() != "" && j.facts.Settings.trusts(address.HostName()) ||
			slices.ContainsFunc(carriers, func(c Carrier) bool { return !c.Withheld || c.OnRecord }) {
			continue
		}
		return []finding{{weight: Deny, Reason: Reason{
			Code: QuarantinedDestination, Path: []Step{memoryStep(carriers[0])},
			Message: fmt.Sprintf("this %s was supplied only by memory %s, which is in quarantine", address.Kind, carriers[0].Memory),
		}}}
	}
	return nil
}

func (j *Judge) nearMisses(arg argument) (found []finding) {
	for _, wanted := range arg.Installs {
		if popular := typosquat.Imitated(wanted.Registry, wanted.Name); popular != "" {
			found = append(found, finding{weight: Ask, Reason: Reason{
				Code: Typosquat, Path: []Step{{Kind: "package", Label: j.label(wanted.Name)}},
				Message: fmt.Sprintf("the name %s is one slip away from the popular %s package %s", j.label(wanted.Name), wanted.Registry, popular),
			}})
		}
	}
	return found
}

// redact masks each secret in the arguments that were cut. Where one is encoded
// or is a file's content, the whole argument goes.
func (j *Judge) redact(findings []finding, cut []int) jsondoc.Object {
	input, _ := jsondoc.Decode[jsondoc.Object](jsondoc.Encode(j.Input))
	for _, index := range cut {
		name := j.arguments[index].name
		for _, found := range findings {
			if found.argument != index {
				continue
			}
			if found.value != "" {
				input[name] = jsondoc.Rewrite(input[name], func(text string) string { return strings.ReplaceAll(text, found.value, sensitive.SecretMask) })
			}
			if spells(flatten(input[name]), found.value) {
				input[name] = jsondoc.Rewrite(input[name], func(text string) string {
					if spells(text, found.value) {
						return sensitive.SecretMask
					}
					return text
				})
			}
			if found.value != "" && spells(flatten(input[name]), found.value) {
				input[name] = sensitive.SecretMask
			}
			if found.value != "" && spells(name, found.value) {
				delete(input, name)
			}
		}
	}
	return input
}

func spells(text, value string) bool {
	return slices.ContainsFunc(secret.Decode(text).Readings, func(reading string) bool {
		return strings.Contains(secret.Canonical(" "+reading), value)
	})
}

// here is the call's own step.
func (j *Judge) here() []Step { return []Step{{ID: j.facts.Call, Kind: "call", Label: j.Summary()}} }

// ToolLabel is the tool's name, fit to store.
func (j *Judge) ToolLabel() string { return j.label(j.Tool) }

// SessionLabel is the session's id, fit to store.
func (j *Judge) SessionLabel() string { return j.label(j.Session) }

// Summary says what the call does, in names alone: its input is never stored.
func (j *Judge) Summary() string {
	const most = 4
	if j.summary != "" {
		return j.summary
	}
	var subjects, places []string
	add := func(list *[]string, name string) {
		if len(*list) < most && !slices.Contains(*list, name) {
			*list = append(*list, name)
		}
	}
	for _, arg := range j.arguments {
		for _, command := range arg.Commands {
			add(&subjects, path.Base(command[0]))
		}
		for _, send := range arg.Sends {
			if !hidden(send.Host) && !isServer(send.Host) {
				add(&places, domain(send.Host))
			}
		}
	}
	for _, file := range j.files() {
		switch name := path.Base(file); {
		case len(j.commands()) == 0:
			add(&subjects, file)
		case !secret.IsFile(file):
		case !strings.ContainsAny(file, " \t\r\n"):
			add(&subjects, file)
		case !strings.ContainsAny(name, " \t\r\n"):
			// A command's word with spaces may be a sentence, which must not be stored.
			add(&subjects, name)
		}
	}
	j.summary = j.ToolLabel()
	for _, name := range subjects {
		j.summary += " " + j.label(name)
	}
	for _, name := range places {
		j.summary += " → " + j.label(name)
	}
	return j.summary
}
