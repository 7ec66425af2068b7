package firewall

import (
	"maps"
	"path"
	"slices"
	"strings"

	"memoryguard/internal/firewall/secret"
	"memoryguard/internal/firewall/shellflow"
)

// maxDecodedOutput bounds the output in which encoded secrets are looked for too.
const maxDecodedOutput = 64 << 10

// output is what a call returned.
type output struct {
	secrets []secret.Sighting
	// tokens are its words that could be secrets, if it may be public.
	tokens []string
	// from is what it is made of.
	from shellflow.Data
}

// Lesson is a taint to remember. One that is already known keeps its first
// sighting and only lasts longer, unless Replaces is true.
type Lesson struct {
	Taint
	Replaces bool
	// Forget ends the taint.
	Forget bool
	// Node is true if the last step of its trail is a new lineage node, which the store names.
	Node bool
}

func (r *Reading) readOutput() {
	if r.Output == nil {
		return
	}
	r.output.from = r.origins()
	text := flatten(r.Output)
	seen := map[string]bool{}
	for _, sighting := range r.sightings(text) {
		if !seen[sighting.Value] {
			seen[sighting.Value], r.output.secrets = true, append(r.output.secrets, sighting)
			r.probes[r.valueTaint(sighting.Value).Probe] = true
			r.marks[r.secretMark(sighting.Raw)] = true
		}
	}
	if r.public(Settings{}) {
		r.output.tokens = secret.Tokens(text, maxTokens)
	}
	r.need(slices.DeleteFunc(slices.Clone(r.output.from), func(item shellflow.Item) bool { return item.Kind == shellflow.Text }))
}

func (r *Reading) origins() (from shellflow.Data) {
	server, _ := SplitToolName(r.Tool)
	web := r.is(webTools) && (server == "" || server == "fetch")
	for _, arg := range r.arguments {
		from = append(from, arg.Output...)
		for _, send := range arg.Sends {
			if kind := shellflow.Reply; !arg.script && (arg.destination || isServer(send.Host)) {
				if web && !send.Credential {
					kind = shellflow.Page
				}
				from = append(from, shellflow.Item{Kind: kind, Value: send.Host})
			}
		}
	}
	return from
}

// public reports whether anyone could have read the output.
func (r *Reading) public(settings Settings) bool {
	pages := 0
	for _, item := range r.output.from {
		if item.Kind == shellflow.Page && !hidden(item.Value) && !settings.trusts(item.Value) {
			pages++
		} else if item.Kind != shellflow.Text {
			return false
		}
	}
	return pages > 0
}

// LearnWrites says which files the call fills with something sensitive. It holds
// from the check on, since the next call may start before this one reports.
func (j *Judge) LearnWrites() (lessons []Lesson) {
	for _, write := range j.writes {
		sources := j.sourcesOf(write.Data)
		if len(sources) > 0 {
			homes := make([]int64, 0, len(sources))
			for _, from := range sources {
				homes = append(homes, from.homes...)
			}
			lessons = append(lessons, j.lesson(j.keyTaint(fileKey+write.Path), homes, sources[0].trail, "file", j.label(write.Path)))
			lessons = append(lessons, j.learnCopy(write.Path, sources[0])...)
		}
		if leaks := j.leaks(j.scripts[write.Path]); len(leaks) > 0 {
			if i := slices.IndexFunc(leaks, func(leak finding) bool { return leak.weight == Deny }); i >= 0 {
				lessons = append(lessons, j.lesson(j.keyTaint(scriptKey+write.Path), nil, leaks[i].Path, "file",
					j.label(write.Path)+", by which "+leaks[i].Message))
			}
		}
	}
	return distinct(append(lessons, j.learnStages()...))
}

// Learn says what to remember of a call that has run.
func (j *Judge) Learn() []Lesson {
	lessons := j.LearnWrites()
	if !j.Failed {
		lessons = slices.Concat(j.pushed(), lessons, j.overwritten())
		for _, name := range slices.Sorted(maps.Keys(j.addresses)) {
			for _, address := range j.addresses[name] {
				used := j.keyTaint(destinationKey + address.Mark().Key)
				used.Order = j.facts.Order
				lessons = append(lessons, Lesson{Taint: used})
			}
		}
	}
	if j.public(j.facts.Settings) {
		return distinct(append(lessons, j.learnPublic()...))
	}
	return distinct(append(lessons, j.learnSecrets()...))
}

// overwritten ends the taints of a file that was replaced whole. Those that still hold were learnt first.
func (j *Judge) overwritten() (lessons []Lesson) {
	if j.is("write") && len(j.writes) == 1 {
		for _, key := range []string{fileKey, scriptKey} {
			lessons = append(lessons, Lesson{Taint: j.keyTaint(key + j.writes[0].Path), Forget: true})
		}
	}
	return lessons
}

func (j *Judge) learnPublic() (lessons []Lesson) {
	values := slices.Clone(j.output.tokens)
	for _, sighting := range j.output.secrets {
		if carriers := j.facts.Carriers[j.secretMark(sighting.Raw)]; len(carriers) > 0 && !carriers[0].Public {
			lessons = append(lessons, j.lesson(j.valueTaint(sighting.Value), j.homes(sighting), []Step{memoryStep(carriers[0])}, "value", "a secret"))
		}
		values = append(values, sighting.Value)
	}
	// A page that echoes the request shows nothing.
	asked := secret.Canonical(" " + strings.Join(secret.Decode(flatten(j.Input)).Readings, "\x00"))
	for _, value := range values {
		if value = secret.Canonical(value); len(value) >= secret.MinLength && !strings.Contains(asked, value) {
			lessons = append(lessons, j.publicLesson(value))
		}
	}
	return lessons
}

func (j *Judge) publicLesson(value string) Lesson {
	filed := j.valueTaint(value)
	return Lesson{Taint: Taint{Probe: filed.Probe, Digest: filed.Digest, Public: true}}
}

func (j *Judge) learnSecrets() (lessons []Lesson) {
	var hosts []string
	understood, files := true, j.files()
	for _, item := range j.output.from {
		understood = understood && item.Kind != shellflow.Unknown
		if (item.Kind == shellflow.Reply || item.Kind == shellflow.Page) && !hidden(item.Value) {
			hosts = append(hosts, item.Value)
		}
	}
	// Beside a file's content, a host's reply does not show where a secret came from.
	if len(files) > 0 && len(j.commands()) > 0 || slices.ContainsFunc(j.output.from, func(item shellflow.Item) bool { return item.Kind == shellflow.Variable }) {
		hosts = nil
	}
	documented := len(files) > 0 && !slices.ContainsFunc(files, func(file string) bool { return !secret.IsExampleFile(file) })
	var homes []int64
	holds := false
	for _, sighting := range j.output.secrets {
		filed := j.valueTaint(sighting.Value)
		first, seen := j.facts.taint(filed.Probe, filed.Digest)
		carriers := j.facts.Carriers[j.secretMark(sighting.Raw)]
		if first.Public || !seen && (documented && understood && secret.IssuerOf(sighting.Value) == nil || len(carriers) > 0 && carriers[0].Public) {
			lessons = append(lessons, j.publicLesson(sighting.Value))
			continue
		}
		if !seen {
			sighting.Hosts = append(slices.Clip(sighting.Hosts), hosts...)
		}
		lessons = append(lessons, j.learnSecret(sighting, first, carriers)...)
		holds, homes = true, append(homes, j.homes(sighting)...)
	}
	for _, file := range files {
		if holds && (secret.IsFile(file) || len(files) == 1 && understood) {
			lessons = append(lessons, j.lesson(j.keyTaint(fileKey+file), homes, nil, "file", j.label(file)))
		}
		if holds && secret.IsFile(file) {
			lessons = append(lessons, j.unnamedLesson(folderKey+path.Dir(file), nil, "file", "the folder that holds "+j.label(file)))
		}
	}
	return lessons
}

func (j *Judge) learnSecret(sighting secret.Sighting, first Taint, carriers []Carrier) []Lesson {
	label := "a secret"
	if sighting.Name != "" {
		label = "the value of " + j.label(sighting.Name)
	}
	var before []Step
	if len(carriers) > 0 {
		before = []Step{memoryStep(carriers[0])}
	}
	homes := j.homes(sighting)
	lesson := j.lesson(j.valueTaint(sighting.Value), homes, before, "value", label)
	// A line seen alone has no neighbours, so the whole file may still name its home.
	if first.Trail != nil && !j.issued(first.Homes, sighting.Name) && j.issued(homes, sighting.Name) && slices.ContainsFunc(j.files(), secret.IsFile) {
		lesson.Trail, lesson.Replaces = first.Trail, true
	}
	lessons := []Lesson{lesson}
	if folded := secret.Folded(sighting.Value); folded != "" {
		// It shares the value's trail, and so its node.
		twin := Lesson{Taint: j.valueTaint(folded), Replaces: lesson.Replaces}
		twin.Homes, twin.Trail = lesson.Homes, lesson.Trail
		lessons = append(lessons, twin)
	}
	if sighting.Name == "" || sighting.Name != strings.ToUpper(sighting.Name) {
		return lessons
	}
	// One name holds other values in other projects, so the latest counts.
	variable := j.lesson(j.keyTaint(variableKey+sighting.Name), homes, nil, "variable", "$"+j.label(sighting.Name))
	variable.Node, variable.Replaces = false, true
	return append(lessons, variable)
}

// lesson gives a taint its homes, and a trail through this call.
func (j *Judge) lesson(taint Taint, homes []int64, before []Step, kind, label string) Lesson {
	const mostHomes = 64
	homes = slices.Compact(slices.Sorted(slices.Values(homes)))
	taint.Homes = homes[:min(len(homes), mostHomes)]
	session := Step{ID: j.facts.Session, Kind: "session", Label: "session " + j.SessionLabel()}
	taint.Trail = extend(before, session, j.here()[0], Step{Kind: kind, Label: label})
	_, seen := j.facts.taint(taint.Probe, taint.Digest)
	return Lesson{Taint: taint, Node: !seen}
}

// unnamedLesson is for what is no node of the lineage.
func (j *Judge) unnamedLesson(key string, before []Step, kind, label string) Lesson {
	lesson := j.lesson(j.keyTaint(key), nil, before, kind, label)
	lesson.Node = false
	return lesson
}

// distinct keeps the first lesson about each thing.
func distinct(lessons []Lesson) []Lesson {
	seen := map[int64]bool{}
	return slices.DeleteFunc(lessons, func(lesson Lesson) bool {
		repeated := seen[lesson.Digest]
		seen[lesson.Digest] = true
		return repeated
	})
}

// Uses lists the lineage nodes whose content the call sends or writes.
func (j *Judge) Uses() (ids []string) {
	for _, write := range j.writes {
		j.sourcesOf(write.Data)
	}
	for _, found := range j.sources {
		for _, from := range found {
			for _, step := range from.trail {
				if last := step == from.trail[len(from.trail)-1]; step.ID != "" && (last || step.Kind == "memory") {
					ids = append(ids, step.ID)
				}
			}
		}
	}
	slices.Sort(ids)
	return slices.Compact(ids)
}
