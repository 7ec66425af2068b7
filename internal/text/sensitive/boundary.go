package sensitive

import (
	"regexp"
	"slices"
	"strings"
)

const maxBoundary = 70 // RFC 2046

var boundaryParameter = regexp.MustCompile(`^=(?:"([^"\n]{1,70})"|([^\s";]{1,70}))`)

// withoutBoundaries drops the numbers that are part of a MIME boundary which the text declares.
// A number that the words before it call an account stays.
func withoutBoundaries(s string, values []Value) []Value {
	if len(values) == 0 {
		return values
	}
	declared := map[string]bool{}
	for _, name := range []string{"boundary", "Boundary", "BOUNDARY"} {
		for _, rest, found := strings.Cut(s, name); found; _, rest, found = strings.Cut(rest, name) {
			if m := boundaryParameter.FindStringSubmatch(rest[:min(len(rest), maxBoundary+3)]); m != nil {
				declared[m[1]+m[2]] = true
			}
		}
	}
	if len(declared) == 0 {
		return values
	}
	return slices.DeleteFunc(values, func(v Value) bool {
		if v.Kind != Account && v.Kind != Phone || cueBefore(s, v.Start) == accountCue {
			return false
		}
		before, after := s[max(0, v.Start-2*maxBoundary):v.Start], s[v.End:min(len(s), v.End+maxBoundary)]
		before = before[strings.LastIndexAny(before, " \t\r\n;")+1:]
		if end := strings.IndexAny(after, " \t\r\n;\""); end >= 0 {
			after = after[:end]
		}
		token := before + s[v.Start:v.End] + after
		if name, value, _ := strings.Cut(token, "="); strings.EqualFold(name, "boundary") {
			return declared[strings.TrimPrefix(value, `"`)]
		}
		token, delimits := strings.CutPrefix(token, "--")
		return delimits && (declared[token] || declared[strings.TrimSuffix(token, "--")])
	})
}
