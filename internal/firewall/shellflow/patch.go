package shellflow

import (
	"regexp"
	"strings"
)

var patchHeader = regexp.MustCompile(`(?m)^\*\*\* (?:Add File|Update File|Move to): *(.*\S)`)

// ReadPatch follows a patch in the form of Codex's apply_patch: each file gets the lines that are added to it.
func ReadPatch(patch, folder string) (flow Flow) {
	bodies := patchHeader.Split(patch, -1)
	for i, header := range patchHeader.FindAllStringSubmatch(patch, -1) {
		var added strings.Builder
		for line := range strings.Lines(bodies[i+1]) {
			if text, ok := strings.CutPrefix(line, "+"); ok {
				added.WriteString(text)
			}
		}
		flow.Copies = append(flow.Copies, Copy{Resolve(folder, header[1]), Data{{Text, added.String()}}})
	}
	return flow
}
