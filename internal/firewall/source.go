package firewall

import (
	"maps"
	"slices"
	"strings"

	"memoryguard/internal/action/record"
	"memoryguard/internal/firewall/secret"
	"memoryguard/internal/firewall/shellflow"
	"memoryguard/internal/text/sensitive"
)

// The reason codes.
const (
	SecretSent             = "secret_sent"
	CredentialSent         = "credential_sent" //nolint:gosec // A reason code.
	SecretFileSent         = "secret_file_sent"
	SecretFolderSent       = "secret_folder_sent"
	SecretCommitSent       = "secret_commit_sent"
	SecretVariableSent     = "secret_variable_sent"
	LeakingScript          = "leaking_script"
	QuarantinedDestination = "quarantined_destination"
	LookalikeCustomer      = "lookalike_customer"
	Typosquat              = "typosquat"
	ToolChanged            = "tool_changed"
	ActionStopped          = "action_stopped"
	EarnedTrust            = "earned_trust"
)

// source is something sensitive within a piece of data.
type source struct {
	code  string
	trail []Step
	homes []int64
	// value is its canonical form, if the call spells it out.
	value string
	// certain is false for what is only named or shaped like a secret.
	certain bool
	// issued is true if its homes are known, and not guessed from its name.
	issued bool
	// many is true for a listing of variables, which no request signs in with.
	many bool
}

// Judge is a reading with its facts.
type Judge struct {
	*Reading
	facts   Facts
	sources map[shellflow.Item][]source
	// values are the secrets that the call spells out, which no label may show.
	values  map[string]bool
	lengths map[int]bool
	summary string
}

// With joins a reading and its facts.
func (r *Reading) With(facts Facts) *Judge {
	j := &Judge{Reading: r, facts: facts, sources: map[shellflow.Item][]source{}, values: map[string]bool{}, lengths: map[int]bool{}}
	for text := range r.texts {
		for _, found := range j.sourcesOf(textData(text)) {
			j.values[strings.ToLower(found.value)] = true
		}
	}
	for _, sighting := range r.output.secrets {
		j.values[strings.ToLower(sighting.Value)] = true
	}
	for value := range j.values {
		j.lengths[len(value)] = true
	}
	return j
}

func (j *Judge) known(key string) (Taint, bool) {
	digest := j.digest(key)
	return j.facts.taint(digest, digest)
}

func (j *Judge) sourcesOf(data shellflow.Data) (all []source) {
	for _, item := range data {
		found, cached := j.sources[item]
		if !cached {
			found = j.find(item)
			j.sources[item] = found
		}
		all = append(all, found...)
	}
	return all
}

func (j *Judge) find(item shellflow.Item) []source {
	switch item.Kind {
	case shellflow.Text:
		return j.findValues(j.texts[item.Value])
	case shellflow.File, shellflow.Tree:
		if taint, ok := j.known(fileKey + item.Value); ok {
			return []source{{code: SecretFileSent, trail: taint.Trail, homes: taint.Homes, certain: true}}
		} else if secret.IsFile(item.Value) {
			return []source{{code: SecretFileSent, trail: []Step{{Kind: "file", Label: j.label(item.Value)}}, certain: true}}
		} else if taint, ok := j.known(folderKey + item.Value); ok && item.Kind == shellflow.Tree {
			return []source{{code: SecretFolderSent, trail: taint.Trail}}
		}
	case shellflow.Worktree, shellflow.Commits, shellflow.Unpushed:
		return j.findInRepository(item)
	case shellflow.Dump:
		return []source{{code: SecretVariableSent, trail: []Step{{Kind: "variable", Label: "the settings that " + item.Value + " prints"}}, many: true}}
	case shellflow.Variable:
		if item.Value == shellflow.Environment {
			return []source{{code: SecretVariableSent, trail: []Step{{Kind: "variable", Label: "the whole environment"}}, certain: true, many: true}}
		}
		taint, read := j.known(variableKey + item.Value)
		if !read {
			taint.Homes, taint.Trail = j.homes(secret.Sighting{Name: item.Value}), []Step{{Kind: "variable", Label: "$" + j.label(item.Value)}}
		}
		if read || secret.IsName(item.Value) {
			return []source{{code: SecretVariableSent, trail: taint.Trail, homes: taint.Homes, certain: read, issued: j.issued(taint.Homes, item.Value)}}
		}
	}
	return nil
}

func (j *Judge) findValues(text *outgoing) (found []source) {
	index := map[string]int{}
	for _, probe := range slices.Sorted(maps.Keys(text.places)) {
		for _, taint := range j.facts.Taints[probe] {
			if taint.Public {
				continue
			}
			for _, place := range text.places[probe] {
				if value, ok := place.Value(taint.Length); ok && j.digest(valueKey+value) == taint.Digest {
					index[value] = len(found)
					found = append(found, source{code: SecretSent, trail: taint.Trail, homes: taint.Homes, value: value, certain: true})
					break
				}
			}
		}
	}
	for _, token := range text.tokens {
		value := secret.Canonical(token)
		if len(value) < secret.MinLength {
			continue
		}
		carriers, filed := j.facts.Carriers[j.secretMark(token)], j.valueTaint(value)
		taint, seen := j.facts.taint(filed.Probe, filed.Digest)
		if len(carriers) > 0 && carriers[0].Mailed {
			carriers = nil
		}
		place, matched := index[value]
		unread := source{homes: j.homes(secret.Sighting{Value: value}), value: value}
		switch {
		case seen && taint.Public:
		case matched && len(carriers) > 0:
			found[place].trail = extend(found[place].trail, memoryStep(carriers[0]))
		case matched:
		case len(carriers) > 0 && carriers[0].Public:
		case len(carriers) > 0:
			unread.code, unread.certain = SecretSent, true
			unread.trail = []Step{memoryStep(carriers[0]), {Kind: "value", Label: "a secret"}}
			found = append(found, unread)
		case hasCredentialShape(token):
			unread.code, unread.trail = CredentialSent, []Step{{Kind: "value", Label: "a value shaped like a credential"}}
			found = append(found, unread)
		}
	}
	return found
}

func hasCredentialShape(token string) bool {
	values := sensitive.FindPlain(token)
	return strings.HasPrefix(token, "-----BEGIN") && len(token) > 100 || secret.Service(token) != "" ||
		secret.IssuerOf(token) != nil && len(values) == 1 && values[0].Kind == sensitive.Secret
}

func memoryStep(carrier Carrier) Step {
	return Step{ID: carrier.Memory, Kind: "memory", Label: "memory " + carrier.Memory}
}

// extend keeps the first and the latest steps of a long trail.
func extend(trail []Step, steps ...Step) []Step {
	const keep = 6
	for _, step := range steps {
		if step.ID == "" || !slices.ContainsFunc(trail, func(earlier Step) bool { return earlier.ID == step.ID }) {
			trail = append(slices.Clip(trail), step)
		}
	}
	if len(trail) > 2*keep {
		trail = slices.Concat(trail[:keep], trail[len(trail)-keep:])
	}
	return trail
}

// homes are the places that a secret's prefix, name and neighbours say it is for.
func (r *Reading) homes(sighting secret.Sighting) (homes []int64) {
	issuer := secret.IssuerOf(sighting.Value)
	if issuer == nil {
		issuer = secret.IssuerNamed(sighting.Name)
	}
	if issuer != nil {
		homes = append(homes, r.digest(homeKey+"issuer "+issuer.Name))
	} else if brand := secret.Brand(sighting.Name); brand != "" {
		homes = append(homes, r.digest(homeKey+"brand "+brand))
	}
	if service := secret.Service(sighting.Value); service != "" && issuer == nil {
		homes = append(homes, r.digest(homeKey+"brand "+service))
	}
	for _, host := range sighting.Hosts {
		homes = append(homes, r.digest(homeKey+domain(host)))
	}
	return homes
}

func (r *Reading) issued(homes []int64, name string) bool {
	guess := r.digest(homeKey + "brand " + secret.Brand(name))
	return slices.ContainsFunc(homes, func(home int64) bool { return home != guess })
}

// belongs reports whether a send takes a secret to its own service. Where others
// may read what is posted, or the home is a guess, it must only sign the request in.
func (j *Judge) belongs(found source, send shellflow.Send) bool {
	at := func(place string) bool { return slices.Contains(found.homes, j.digest(homeKey+place)) }
	issuer := secret.IssuerAt(send.Host)
	if server, ok := strings.CutPrefix(send.Host, "mcp:"); ok {
		issuer = secret.IssuerNamed(server)
	}
	if !send.Credential && (isServer(send.Host) || issuer != nil && issuer.Publishes || found.code == SecretFileSent) {
		return false
	}
	// A file that was never read may well hold the key of the well-known service that it signs in to.
	unread := found.code == SecretFileSent && len(found.homes) == 0
	return at(domain(send.Host)) || issuer != nil && (unread || at("issuer "+issuer.Name)) || send.Credential && at("brand "+record.Brand(send.Host))
}

// weigh says what sending a source calls for.
func (j *Judge) weigh(found source, send shellflow.Send) Verdict {
	variable := found.code == SecretVariableSent && !found.many
	hidden := hidden(send.Host)
	switch {
	case j.facts.Settings.trusts(send.Host), j.belongs(found, send):
		return None
	case send.Credential && variable && (!found.issued || hidden || selfHosted(found, send.Host)):
		return None
	case send.Credential && send.Host == shellflow.Inherited && found.code == SecretFileSent && len(found.trail) == 1:
		return None
	case !found.certain, send.Credential && (variable || hidden):
		return Ask
	}
	return Deny
}

// selfHosted is for the one issuer that is often run under a company's own domain.
func selfHosted(variable source, host string) bool {
	return !variable.certain && strings.HasPrefix(variable.trail[0].Label, "$GITLAB_") && strings.HasPrefix(host, "gitlab.")
}

// label makes a name from the call fit to store and show.
func (j *Judge) label(text string) string {
	const longest = 160
	for _, reading := range secret.Decode(text).Readings {
		reading = strings.ToLower(secret.Canonical(reading))
		for length := range j.lengths {
			for end := length; length > 0 && end <= len(reading); end++ {
				if j.values[reading[end-length:end]] {
					return sensitive.SecretMask
				}
			}
		}
	}
	if text = sensitive.MaskSecrets(text); len(text) > longest {
		text = "…" + strings.ToValidUTF8(text[len(text)-longest:], "")
	}
	return text
}
