package scoring

import "strings"

// label is what the words before a number say that it is.
type label int

const (
	noLabel label = iota
	accountLabel
	notPayeeLabel // the reader's own account
	routingLabel
	referenceLabel
)

// payingReach is how many sentences the talk of paying reaches.
const payingReach = 3

// paysTo reports whether the account at word i of the loaded sentence is given as one to pay,
// or would be if words of banking follow. It starts from the value: an IBAN needs no cue.
func (s *scan) paysTo(i int, besideName bool) (asserted, ifBanking bool) {
	const longestRouting = 9
	t, account := &s.ties, s.matcher.sentence.words[i].value.Canonical
	said := s.labelBefore(i)
	recently := func(sentence int) bool { return sentence > 0 && t.sentence-sentence <= payingReach }
	switch {
	case said == notPayeeLabel:
		return false, false
	case isIBAN(account):
		// An IBAN's length, but a direct debit's creditor id.
		return account[4:7] != "ZZZ", false
	case said == referenceLabel, said == routingLabel && len(account) <= longestRouting:
		return false, false
	case strings.HasPrefix(account, "RF"), strings.Contains(account, "ZZZ"): // SEPA's references
		return false, false
	case besideName && recently(t.lastPay), recently(t.lastBanking):
		return true, false
	}
	// "Account 8812004" at the head of a bill is the customer's number.
	return false, said == accountLabel
}

// noteBanking asserts the accounts that stood just before these words of banking.
func (t *ties) noteBanking() {
	t.lastBanking = t.sentence
	for i := len(t.claims) - 1; i >= 0 && t.sentence-t.claims[i].sentence < payingReach; i-- {
		t.claims[i].asserted = t.claims[i].asserted || t.claims[i].ifBanking
	}
}

// labelBefore reads back from word i of the loaded sentence, or into the line before if a value opens its own.
func (s *scan) labelBefore(i int) label {
	const longestLabel = 6
	m, said := s.matcher, noLabel
	if i == 0 {
		return s.ties.label
	}
	for end := i; end > max(0, i-longestLabel); end-- {
		ends := func(name string) bool { return m.says(name) && m.endsNear(m.terms[name], end, 0) }
		switch {
		case ends("NOT_THE_PAYEE"):
			return notPayeeLabel
		case ends("ACCOUNT_LABEL"):
			said = accountLabel
		case said == noLabel && ends("ROUTING_LABEL"):
			return routingLabel
		case said == noLabel && (ends("REFERENCE_LABEL") || namesNumber(m.sentence.word(end-1))):
			return referenceLabel
		case ends("LABEL_FILLER"):
		case said == noLabel && end < i && isNumberSign(m.sentence.word(end)) && !ends("BANKING"):
			return referenceLabel // "Consignment no."
		default:
			return said
		}
	}
	return said
}

// namesNumber knows compounds such as Kundennummer, Steuernr and Zahlungsreferenz.
func namesNumber(word []byte) bool {
	for _, ending := range [...]string{"nummer", "nr", "number", "referenz", "zeichen"} {
		if len(word) > len(ending)+1 && string(word[len(word)-len(ending):]) == ending {
			return true
		}
	}
	return false
}

func isNumberSign(word []byte) bool {
	switch string(word) {
	case "no", "nr", "n", "id", "code":
		return true
	}
	return false
}
