package hindsight

import (
	"regexp"
	"strings"
)

// redaction is what Hindsight's Memory Defense stores in the place of a card's number or a secret.
var redaction = regexp.MustCompile(`\[REDACTED:\w+\]`)

// gap stands for a redaction. It is one plain word, so that it outlasts any folding of the text.
const gap = "hsredactedgap"

// Unredact returns a stored text as fold gives it. If it is the known text with redactions, and perhaps with more at
// the end, what was redacted is put back. The known text is folded already.
func Unredact(stored, known string, fold func(string) string) string {
	if !redaction.MatchString(stored) {
		return fold(stored)
	}
	pieces := strings.Split(fold(redaction.ReplaceAllString(stored, gap)), fold(gap))
	rest, last := known, pieces[len(pieces)-1]
	for _, piece := range pieces[:len(pieces)-1] {
		var found bool
		if _, rest, found = strings.Cut(rest, piece); !found {
			return fold(stored)
		}
	}
	// The last redaction took all of the known text but what the last piece begins with.
	for !strings.HasPrefix(last, rest) {
		rest = rest[1:]
	}
	return known + last[len(rest):]
}
