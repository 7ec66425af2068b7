package firewall

import (
	"maps"
	"slices"
	"strings"

	"memoryguard/internal/firewall/secret"
	"memoryguard/internal/firewall/shellflow"
	"memoryguard/internal/jsondoc"
	"memoryguard/internal/text/plaintext"
)

// printing says what the call prints as it is.
func (r *Reading) printing() (p secret.Printing) {
	var literal []string
	for _, arg := range r.arguments {
		p.Selects = append(p.Selects, arg.Selects...)
		consumed := map[shellflow.Item]bool{}
		for _, item := range arg.Consumed {
			consumed[item] = true
		}
		for _, item := range arg.Output {
			switch {
			case item.Kind == shellflow.Text:
				literal = append(literal, item.Value)
			case consumed[item]:
				p.Mixed = true
			case item == shellflow.Item{Kind: shellflow.Variable, Value: shellflow.Environment}:
				p.Environment = true
			case item.Kind == shellflow.Variable:
				p.Variables = append(p.Variables, item.Value)
			case item.Kind == shellflow.File:
				p.Files = append(p.Files, item.Value)
			default:
				p.Mixed = true
			}
		}
	}
	if r.is("grep") {
		p.Selects = append(p.Selects, shellflow.Names(jsondoc.String(r.Input, "pattern"))...)
	}
	p.Literal = strings.Join(literal, "\n")
	return p
}

// printed lists the texts of an output, without the fields that only describe it.
func printed(output any) (texts []string) {
	const descriptive = "stderr type mode filePath filenames backgroundTaskId returnCodeInterpretation persistedOutputPath"
	switch output := output.(type) {
	case string:
		return []string{output}
	case []any:
		for _, element := range output {
			texts = append(texts, printed(element)...)
		}
	case jsondoc.Object:
		for _, key := range slices.Sorted(maps.Keys(output)) {
			if !plaintext.Among(key, descriptive) {
				texts = append(texts, printed(output[key])...)
			}
		}
	}
	return texts
}

// sightings are the secrets in the call's output, which is given as flat text.
func (r *Reading) sightings(text string) (found []secret.Sighting) {
	if len(text) > maxDecodedOutput {
		return secret.Find(text)
	}
	for _, reading := range secret.Decode(text).Readings {
		found = append(found, secret.Find(reading)...)
	}
	printing := r.printing()
	for _, stream := range printed(r.Output) {
		found = append(found, printing.Bare(stream)...)
	}
	return found
}

// HoldsSecret reports whether Learn would find a secret in a call's output.
func HoldsSecret(call Call) bool {
	r := &Reading{Call: call}
	if withinLimits(call) {
		r.arguments = arguments(call)
	}
	return len(r.sightings(flatten(call.Output))) > 0
}
