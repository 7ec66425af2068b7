package memory

import (
	"encoding/json"
	"slices"
	"strings"
	"unicode"

	"memoryguard/internal/hindsight/mirror"
	"memoryguard/internal/jsondoc"
	"memoryguard/internal/ledger"
)

// extension tells whether text is the document's parts again, with or without
// more at the end, and returns what is new. A withheld part may be left out.
func extension(text string, parts []ledger.Opened) (added string, extends bool) {
	if len(parts) == 0 {
		return "", false
	}
	if turns, ok := mirror.Turns(text); ok {
		return extensionOfTurns(turns, parts)
	}
	matched := false
	for _, part := range parts {
		own := strings.TrimSpace(part.Body.Text)
		rest, found := strings.CutPrefix(strings.TrimLeftFunc(text, unicode.IsSpace), own)
		switch {
		case own == "":
		// A part that now ends in mid-word has been changed, not extended.
		case found && (rest == "" || rest != strings.TrimLeftFunc(rest, unicode.IsSpace)):
			text, matched = rest, true
		case !isWithheld(part):
			return "", false
		}
	}
	return strings.TrimSpace(text), matched
}

func extensionOfTurns(turns []json.RawMessage, parts []ledger.Opened) (added string, extends bool) {
	matched := false
	for _, part := range parts {
		own, isArray := mirror.Turns(part.Body.Text)
		switch {
		case part.Body.Text == "":
		case isArray && len(own) <= len(turns) && slices.EqualFunc(own, turns[:len(own)], sameTurn):
			turns, matched = turns[len(own):], true
		case !isWithheld(part):
			return "", false
		}
	}
	return encodeTurns(turns), matched
}

// without cuts the withheld parts out of text, wherever they stand as whole turns
// or lines, and returns those that it found.
func without(text string, withheld []ledger.Opened) (rest string, found []ledger.Opened) {
	turns, isArray := mirror.Turns(text)
	lines := "\n" + text + "\n"
	for _, part := range withheld {
		before := len(turns) + len(lines)
		if own, ok := mirror.Turns(part.Body.Text); ok && isArray {
			doomed := map[string]bool{}
			for _, turn := range own {
				doomed[canonical(turn)] = true
			}
			turns = slices.DeleteFunc(turns, func(turn json.RawMessage) bool { return doomed[canonical(turn)] })
		} else if own := strings.TrimSpace(part.Body.Text); own != "" && !isArray {
			for cut := "\n" + own + "\n"; strings.Contains(lines, cut); {
				lines = strings.ReplaceAll(lines, cut, "\n")
			}
		}
		if len(turns)+len(lines) < before {
			found = append(found, part)
		}
	}
	switch {
	case len(found) == 0:
		return text, nil
	case isArray:
		return encodeTurns(turns), found
	}
	return strings.TrimSpace(lines), found
}

func sameTurn(a, b json.RawMessage) bool {
	return string(a) == string(b) || canonical(a) == canonical(b)
}

// canonical is the same for turns that differ only in spacing, escapes or the order of keys.
func canonical(turn json.RawMessage) string {
	value, _ := jsondoc.Decode[any](turn)
	return string(jsondoc.Encode(value))
}

func encodeTurns(turns []json.RawMessage) string {
	if len(turns) == 0 {
		return ""
	}
	return string(jsondoc.Encode(turns))
}
