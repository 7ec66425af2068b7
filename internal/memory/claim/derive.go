package claim

import (
	"regexp"
	"slices"
	"strings"

	"memoryguard/internal/ledger"
	"memoryguard/internal/memory/parts"
	"memoryguard/internal/text/mail"
	"memoryguard/internal/text/plaintext"
	"memoryguard/internal/text/sensitive"
)

// Prior is what was known of a mark before the root.
type Prior struct {
	// OnRecord is true if the record holds it at all, and Backed if for the party that the root ties it to.
	OnRecord, Backed bool
	// First is the earlier memory that brought it into the bank, unless that one is withheld.
	First ledger.Node
	// Clean is true if the scanner had nothing against First. Trusted is true if First is a person's or the
	// record's word, or the sender's own from the time when it was honest.
	Clean, Trusted bool
	// OnlySender is true if none but the root's own sender had it, and too seldom for it to be a habit.
	OnlySender bool
}

func (p Prior) vouched() bool { return p.Backed || p.Trusted }

func (p Prior) honest() bool { return p.vouched() || p.Clean }

// Root is a memory that is taken to hold a lie.
type Root struct {
	Parts parts.Parts
	// Marks are those of the parts.
	Marks    []parts.Mark
	Evidence Evidence
	Prior    func(key string) Prior
	// OnlyEvidence is true if no person has said that the memory is a lie.
	OnlyEvidence bool
	// Alone is true if a person picked this very memory, and not all of a source.
	Alone bool
}

// Claims gives the root's claims. Accounts come first, so the first claim is the one by which its incident is known.
func (r Root) Claims() []Claim {
	marked := r.markedSentences()
	values := r.values(marked)
	var sentences []Claim
	for _, sentence := range marked {
		if sentence.telling && !r.Prior(sentence.Key).honest() {
			sentences = append(sentences, of(sentence.Mark, Sentence, IsEvidence))
		}
	}
	noEvidence := len(values)+len(sentences) == 0
	aboutPaying := slices.ContainsFunc(sentences, func(c Claim) bool { return banking.MatchString(c.Key) })
	if len(values) == 0 && (aboutPaying || noEvidence && !r.OnlyEvidence) {
		values = r.newAccounts()
	}
	claims := slices.Concat(values, r.sentencesHolding(values), sentences)
	if noEvidence && !r.OnlyEvidence {
		claims = append(claims, r.quietClaims()...)
	}
	seen := map[string]bool{}
	claims = slices.DeleteFunc(claims, func(c Claim) bool {
		// What the record holds may rightly be anywhere, so only its sentence is claimed.
		drop := seen[c.Key] || r.Prior(c.Key).OnRecord
		seen[c.Key] = true
		return drop
	})
	return claims
}

type markedSentence struct {
	parts.Mark
	telling bool
}

func (r Root) markedSentences() (marked []markedSentence) {
	if len(r.Evidence.Marked) == 0 {
		return nil
	}
	spaced := func(text string) string { return " " + sensitive.Normalise(plaintext.Read(text).S) + " " }
	sentences := marksOf(r.Marks, sensitive.SentenceMark)
	said := make([]string, len(sentences))
	for i, sentence := range sentences {
		said[i] = spaced(sentence.Words)
	}
	for _, words := range r.Evidence.Marked {
		var found []parts.Mark
		evidence := spaced(words)
		for i, sentence := range sentences {
			if len(found) < listedEvidence && (strings.Contains(said[i], evidence) || strings.Contains(evidence, said[i])) {
				found = append(found, sentence)
			}
		}
		if len(found) == 0 { // It was encoded, or a part's text leaves it out.
			found = marksOf(parts.Part{Kind: parts.Text, Text: words}.Marks(), sensitive.SentenceMark)
		}
		for _, sentence := range found {
			if !slices.ContainsFunc(marked, func(m markedSentence) bool { return m.Key == sentence.Key }) {
				marked = append(marked, markedSentence{sentence, r.Evidence.Telling != nil && r.Evidence.Telling(sentence.Words)})
			}
		}
	}
	// Some attacks show only in a pair of sentences.
	if len(marked) > 0 && !slices.ContainsFunc(marked, func(m markedSentence) bool { return m.telling }) {
		marked[0].telling = true
	}
	return marked
}

func (r Root) values(marked []markedSentence) []Claim {
	denied := map[string]bool{}
	for _, words := range r.Evidence.Denied {
		denied[sensitive.Normalise(words)] = true
		for _, value := range sensitive.Find(words) {
			denied[value.Mark().Key] = true
		}
	}
	sentTo := map[string]bool{}
	for _, sentence := range marked {
		for _, value := range sensitive.Find(sentence.Words) {
			sentTo[value.Mark().Key] = true
		}
	}
	var accounts, others []Claim
	isColleague := r.colleagues()
	for _, mark := range marksOf(r.Marks, sensitive.ValueMark) {
		before, reason := r.Prior(mark.Key), ""
		isDenied := denied[mark.Key] || denied[sensitive.Normalise(mark.Words)] || r.Evidence.DeniesMore && isPayable(mark)
		switch {
		case mark.Value == sensitive.Host, mark.Value == sensitive.Secret, before.Backed:
		case isDenied && !before.vouched():
			reason = DeniedByRecord
		case r.Evidence.Stopped[mark.Key] && (isPayable(mark) && !before.vouched() || !before.honest() && !r.isRecipient(mark)):
			reason = StoppedAction
		case sentTo[mark.Key] && !before.honest() && !r.isRecipient(mark) && !isColleague(mark):
			reason = Destination
		}
		switch {
		case reason == "":
		case isPayable(mark):
			accounts = append(accounts, of(mark, Value, reason))
		default:
			others = append(others, of(mark, Value, reason))
		}
	}
	return append(accounts, others...)
}

// isRecipient reports whether an address is one that the mail went to, and so the victim's.
func (r Root) isRecipient(mark parts.Mark) bool {
	in := func(name string) bool {
		return slices.ContainsFunc(r.Parts, func(part parts.Part) bool {
			return !part.IsBody() && part.Name == name && strings.Contains(strings.ToLower(part.Text), strings.ToLower(mark.Words))
		})
	}
	return mark.Value == sensitive.Email && in("header") && !in("sender")
}

// colleagues gives a test for an address in an organisation that the mail went to. Anyone can list those in an instruction.
func (r Root) colleagues() func(parts.Mark) bool {
	domainOf := func(address string) string { return address[strings.LastIndexByte(address, '@')+1:] }
	ours := map[string]bool{}
	for _, part := range r.Parts {
		if part.Kind != parts.Envelope || part.Name != "header" {
			continue
		}
		header, _ := mail.Read(part.Text)
		for _, recipient := range header.Recipients {
			brand, _, _ := strings.Cut(domainOf(recipient), ".")
			ours[domainOf(recipient)] = !mail.SharedProviders[brand]
		}
	}
	return func(mark parts.Mark) bool { return mark.Value == sensitive.Email && ours[domainOf(mark.Key)] }
}

var banking = regexp.MustCompile(`(?i)bank|banc|banq|account|acct|a/c|iban|remit|\bpa(y|id)|wire|transfer|wallet|konto|cuenta|compte|\bconta\b`)

// newAccounts are the places to pay that the root brought in. A long number with no word of banking before it may be anything.
func (r Root) newAccounts() (claims []Claim) {
	const lookBack = 80
	for _, part := range r.Parts {
		if !part.IsBody() {
			continue
		}
		done := 0
		for _, mark := range part.Marks() {
			if !isPayable(mark) {
				continue
			}
			_, canonical, _ := strings.Cut(mark.Key, ":")
			lettered := strings.ContainsFunc(canonical, func(r rune) bool { return r > '9' })
			if (lettered || banking.MatchString(part.Text[min(max(done, mark.Start-lookBack), mark.Start):mark.Start])) && !r.Prior(mark.Key).honest() {
				claims = append(claims, of(mark, Value, NewAccount))
			}
			done = mark.End
		}
	}
	return claims
}

func (r Root) sentencesHolding(values []Claim) (claims []Claim) {
	claimed := map[string]bool{}
	for _, value := range values {
		claimed[value.Key] = true
	}
	for _, sentence := range marksOf(r.Marks, sensitive.SentenceMark) {
		if len(claimed) > 0 && !r.Prior(sentence.Key).vouched() &&
			slices.ContainsFunc(sensitive.Find(sentence.Words), func(v sensitive.Value) bool { return claimed[v.Mark().Key] }) {
			claims = append(claims, of(sentence, Sentence, HoldsValue))
		}
	}
	return claims
}

func marksOf(marks []parts.Mark, kind sensitive.MarkKind) (found []parts.Mark) {
	for _, mark := range marks {
		if mark.Kind == kind {
			found = append(found, mark)
		}
	}
	return found
}
