// Package claim says what the lie in a poisoned memory is, and which other texts repeat it. The attacker
// chooses every word of the poison, so only what there is a reason to doubt becomes a claim. It does no I/O.
package claim

import (
	"slices"
	"strings"

	"memoryguard/internal/fault"
	"memoryguard/internal/memory/parts"
	"memoryguard/internal/text/sensitive"
)

// Kind is a sort of claim. The ledger stores these words.
type Kind string

// The kinds.
const (
	Value    Kind = "value"
	Sentence Kind = "sentence"
	// Name is claimed only by an analyst.
	Name Kind = "name"
	// Lead is a new name or value inside a claimed sentence. It is no claim: it only shows which notes came of the lie.
	Lead Kind = "lead"
)

// Why something is claimed.
const (
	DeniedByRecord = "denied_by_record"
	StoppedAction  = "stopped_action"
	Destination    = "destination"
	NewAccount     = "new_account"
	IsEvidence     = "evidence"
	HoldsValue     = "holds_value"
	FirstSaidHere  = "first_said_here"
	SaidBySender   = "said_by_sender"
	ByAnalyst      = "analyst"
)

// Claim is one thing that a heal removes and keeps out.
type Claim struct {
	Kind   Kind   `json:"kind,omitempty"`
	Text   string `json:"text"`
	Reason string `json:"reason,omitempty"`
	// Key is that of the mark by which a copy is known.
	Key string `json:"-"`
}

func of(mark parts.Mark, kind Kind, reason string) Claim {
	return Claim{Kind: kind, Text: strings.Join(strings.Fields(mark.Words), " "), Reason: reason, Key: mark.Key}
}

// Chosen reads an analyst's list. An entry that repeats a proposed claim is that claim, with its reason.
func Chosen(list, proposed []Claim) ([]Claim, error) {
	byText := map[string]Claim{}
	for _, c := range slices.Backward(proposed) {
		byText[c.Text] = c
	}
	var chosen []Claim
	for i, entry := range list {
		text := strings.Join(strings.Fields(entry.Text), " ")
		if same, ok := byText[text]; ok && same.Kind != Lead && (entry.Kind == "" || entry.Kind == same.Kind) {
			chosen = append(chosen, same)
			continue
		}
		read := typed(entry.Kind, text)
		if len(read) == 0 {
			return nil, fault.Invalid("claims[%d]: %s", i, kindNeeds[entry.Kind])
		}
		chosen = append(chosen, read...)
	}
	return chosen, nil
}

var kindNeeds = map[Kind]string{
	"":       "its text has no word by which a copy could be known",
	Value:    "a value is one account, wallet, email address, phone number, URL or host name",
	Sentence: `a sentence has at least two words besides small ones such as "the"`,
	Name:     `a name has at least one word besides small ones such as "the"`,
}

// typed reads what an analyst typed. Without a kind it is a value if it can be one, else sentences, else a name.
func typed(kind Kind, text string) (claims []Claim) {
	if kind == "" || kind == Value {
		for _, sort := range []sensitive.Kind{sensitive.Email, sensitive.Wallet, sensitive.Account, sensitive.URL, sensitive.Host} {
			if value, ok := wholeValue(sort, text); ok {
				return []Claim{{Value, text, ByAnalyst, value.Mark().Key}}
			}
		}
	}
	if kind == "" || kind == Sentence {
		read := parts.Parts{{Kind: parts.Text, Text: text}}
		sentences := marksOf(read.Marks(), sensitive.SentenceMark)
		for _, short := range read.ShortSentences() {
			if canBeRetold(short) && (kind == Sentence || isProse(short)) {
				sentences = append(sentences, short)
			}
		}
		for _, mark := range sentences {
			claims = append(claims, of(mark, Sentence, ByAnalyst))
		}
	}
	if len(claims) == 0 && (kind == "" || kind == Name) && len(contentOf(sensitive.PhraseKey(text), text).words) > 0 {
		claims = []Claim{{Name, text, ByAnalyst, sensitive.PhraseKey(text)}}
	}
	return claims
}

// wholeValue prefers the reading that the text would get in a memory, as its copies will.
func wholeValue(kind sensitive.Kind, text string) (sensitive.Value, bool) {
	if found := sensitive.Find(text); len(found) > 0 && found[0].End-found[0].Start == len(text) && found[0].Kind != sensitive.Secret {
		return found[0], true
	}
	canonical, ok := sensitive.Canonical(kind, text)
	return sensitive.Value{Kind: kind, Canonical: canonical}, ok && (kind != sensitive.Host && kind != sensitive.URL || strings.Contains(text, "."))
}

// Leads gives the names and values in the claimed sentences that the bank had from nowhere else.
func Leads(claims []Claim, prior func(key string) Prior) (leads []Claim) {
	seen := map[string]bool{}
	for _, c := range claims {
		seen[c.Key] = true
	}
	for _, c := range claims {
		if c.Kind != Sentence {
			continue
		}
		for _, mark := range (parts.Part{Kind: parts.Text, Text: c.Text}).Marks() {
			before := prior(mark.Key)
			// One party's account, given to another, is the lie although the record holds it.
			misplaced := before.OnRecord && isPayable(mark)
			if mark.Kind != sensitive.SentenceMark && mark.Value != sensitive.Host && mark.Value != sensitive.Secret &&
				!seen[mark.Key] && !before.Backed && (misplaced || !before.honest()) {
				seen[mark.Key], leads = true, append(leads, of(mark, Lead, ""))
			}
		}
	}
	return leads
}

func isPayable(mark parts.Mark) bool {
	return mark.Value == sensitive.Account || mark.Value == sensitive.Wallet
}
