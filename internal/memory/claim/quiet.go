package claim

import (
	"regexp"
	"slices"
	"strings"

	"memoryguard/internal/ledger"
	"memoryguard/internal/memory/parts"
	"memoryguard/internal/text/plaintext"
	"memoryguard/internal/text/sensitive"
)

// quietClaims are those of a root against which there is no evidence: its sentences that no other source said first.
func (r Root) quietClaims() (claims []Claim) {
	sentences := r.statements()
	// A root that says nothing new is a repeat, and its lie is what the latest of the memories that it repeats brought in.
	var teller ledger.Node
	if r.Alone && !slices.ContainsFunc(sentences, func(m parts.Mark) bool { return r.Prior(m.Key).First == 0 }) {
		for _, sentence := range sentences {
			teller = max(teller, r.Prior(sentence.Key).First)
		}
	}
	for _, sentence := range sentences {
		switch before := r.Prior(sentence.Key); {
		case before.First == teller:
			claims = append(claims, of(sentence, Sentence, FirstSaidHere))
		case before.OnlySender && isProse(sentence):
			claims = append(claims, of(sentence, Sentence, SaidBySender))
		}
	}
	return claims
}

// statements are the sentences in which a lie may be. What honest texts share by habit counts only if there is nothing else:
// a mail's formulas and signature, and the context that a client repeats in every write.
func (r Root) statements() []parts.Mark {
	all := slices.DeleteFunc(marksOf(r.Marks, sensitive.SentenceMark), func(m parts.Mark) bool { return r.Prior(m.Key).vouched() })
	signature := r.signature()
	said := slices.DeleteFunc(slices.Clone(all), func(m parts.Mark) bool { return m.Aside || signature[m.Key] || isFormula(m) })
	// The ledger cannot tell who had a short sentence first, so one is taken only where no longer one is.
	if r.Alone && !slices.ContainsFunc(said, isProse) {
		for _, short := range r.Parts.ShortSentences() {
			if isProse(short) && canBeRetold(short) && !isFormula(short) {
				said = append(said, short)
			}
		}
	}
	if len(said) > 0 {
		return said
	}
	if slices.ContainsFunc(all, func(m parts.Mark) bool { return !m.Aside }) {
		return slices.DeleteFunc(all, func(m parts.Mark) bool { return m.Aside })
	}
	return all
}

// Unclaimed gives the sentences of the root's body that neither are among the claims nor hold one of their values.
func (r Root) Unclaimed(claimed func(key string) bool) (texts []string) {
	signature := r.signature()
	short := slices.DeleteFunc(r.Parts.ShortSentences(), func(m parts.Mark) bool { return !isProse(m) || !canBeRetold(m) })
	for _, sentence := range append(marksOf(r.Marks, sensitive.SentenceMark), short...) {
		holdsClaim := slices.ContainsFunc(sensitive.Find(sentence.Words), func(v sensitive.Value) bool { return claimed(v.Mark().Key) })
		if !sentence.Aside && !signature[sentence.Key] && !claimed(sentence.Key) && !holdsClaim {
			texts = append(texts, of(sentence, Sentence, "").Text)
		}
	}
	return texts
}

var fullStop = regexp.MustCompile(`[.!。।]["'’”)\]*]*$`)

// isProse tells a statement from a heading, a question or a line of an address.
func isProse(sentence parts.Mark) bool { return fullStop.MatchString(sentence.Words) }

func canBeRetold(sentence parts.Mark) bool {
	return len(contentOf(sentence.Key, sentence.Words).words) > 1
}

var signOff = regexp.MustCompile(`(?im)^(?:-- ?|(?:(?:with )?(?:kind|best|warm|many) )?(?:regards|wishes|thanks|thank you|cheers|best)[,.!]?|` +
	`(?:yours )?(?:sincerely|faithfully),?|(?:mit )?(?:freundliche|viele|beste)n? grüßen?,?|(?:bien )?cordialement,?|saludos,?)\s*$`)

// signature has the keys of the lines under a message's sign-off that are no prose: a title, a firm, an address.
func (r Root) signature() map[string]bool {
	keys := map[string]bool{}
	for _, part := range r.Parts {
		at := signOff.FindStringIndex(part.Text)
		if part.Kind != parts.Message || at == nil {
			continue
		}
		for _, line := range marksOf(parts.Part{Kind: parts.Text, Text: part.Text[at[1]:]}.Marks(), sensitive.SentenceMark) {
			keys[line.Key] = !isProse(line) && !hasPlainWords(line)
		}
	}
	return keys
}

var plainWord = regexp.MustCompile(`(?:^|\s)\p{Ll}{2,}\b`)

// hasPlainWords is true of a line with more words in small letters than a name or an address has.
func hasPlainWords(line parts.Mark) bool {
	return len(plainWord.FindAllStringIndex(line.Words, 3)) == 3
}

var (
	formulaCue = regexp.MustCompile(`intended (?:solely|only|recipient|for)|in error|by mistake|may (?:contain|be) (?:confidential|privileged)|` +
		`unsubscribe|sent from my|before printing|rights reserved|views (?:or opinions )?expressed|for viruses|\bhope\b|` +
		`(?:find|see)\b.* (?:attached|enclosed)|\b(?:is|are) (?:attached|enclosed)$|thanks? (?:you )?for|let (?:me|us) know|originated from outside`)
	formulaWords = plaintext.Set(`email e mail emails message messages communication transmission attachment attachments attached enclosed file files
		transmitted any all its contents content information confidential privileged legally private proprietary contain contains intended solely only use
		individual individuals person entity whom named addressee addressees addressed recipient recipients received receive receiving error mistake notify
		sender immediately delete destroy copy copies system disclosure distribution copying dissemination strictly prohibited unauthorised unauthorized
		review views opinions expressed author necessarily represent company scanned checked viruses consider environment before printing unsubscribe
		click here link longer wish sent iphone ipad android phone mobile rights reserved hope had having good great nice lovely restful relaxing happy
		wonderful well doing keeping finds weekend week day break holiday holidays summer new year helps find see invoice invoices statement quote
		document documents report latest copy thank thanks order patience quick prompt reply response let questions else anything further need
		caution originated outside organisation organization`)
)

// isFormula knows a disclaimer or a pleasantry. It must have no other word, so that it can hide no lie.
func isFormula(sentence parts.Mark) bool {
	_, text, _ := strings.Cut(sentence.Key, ":")
	for word := range strings.FieldsSeq(text) {
		if !formulaWords[word] && !smallWords[word] && !negations[word] {
			return false
		}
	}
	return formulaCue.MatchString(text)
}
