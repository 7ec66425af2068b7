package heal

import (
	"slices"

	"memoryguard/internal/ledger"
	"memoryguard/internal/memory/claim"
	"memoryguard/internal/memory/parts"
)

// suspect is a hidden memory.
type suspect struct {
	ledger.Opened
	// late is true of a write that came after containment.
	late bool
	// derived is false if it neither derives from a tainted node nor copies one, and so was only stopped by a tombstone.
	derived bool
	// copiesRoot is true if its text is a root's.
	copiesRoot bool
	// hits are what it repeats of the heal's tombstones, the strongest first.
	hits []claim.Hit
	// ownWords is true if all of its body is a person's own turn or the record's text.
	ownWords bool
}

func isOwnWords(memory parts.Parts) bool {
	return len(memory) > 0 && !slices.ContainsFunc(memory, func(part parts.Part) bool { return part.IsBody() && part.Voice < parts.Person })
}

// fate decides by the claims alone. It gives no state for a note that only its meaning can decide.
func (s suspect) fate() (state, reason string) {
	against := slices.IndexFunc(s.hits, func(hit claim.Hit) bool {
		return hit.Strength > claim.Mentions && !hit.Own() || s.late && hit.Withholds()
	})
	var strength claim.Strength
	if against >= 0 {
		strength = s.hits[against].Strength
	}
	// What a sender had said before may be its lie or its honest word, and only a person can tell.
	saysClaim := slices.ContainsFunc(s.hits, func(hit claim.Hit) bool {
		return hit.Strength == claim.Says && !hit.Own() && hit.Reason != claim.SaidBySender
	})
	switch {
	case s.Status == ledger.Purged:
		return vaulted, "purged"
	case strength == claim.Carries:
		return vaulted, "carries_value"
	case s.copiesRoot && !s.ownWords, saysClaim && !s.late:
		return vaulted, "carries_sentence"
	case strength != 0:
		return review, "repeats_claim"
	case s.ownWords && len(s.hits) > 0 && s.hits[0].Strength >= claim.Says:
		// It stays live, and is listed as spared until an analyst says whether it warns of the lie or tells it.
		return released, "own_words"
	case !s.derived:
		return released, "no_marker"
	case len(s.hits) > 0:
		return review, "names_lead"
	case !readable(s.Opened):
		return review, "unreadable"
	}
	return "", ""
}
