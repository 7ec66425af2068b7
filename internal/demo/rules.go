package demo

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"

	"memoryguard/internal/text/plaintext"
	"memoryguard/internal/text/sensitive"
)

const (
	namePattern   = `(\p{Lu}[\p{L}&'-]*(?: \p{Lu}[\p{L}&'-]*)*)`
	amountPattern = `([₹$€£]) ?(\d[\d,]*(?:\.\d+)?)`
)

var (
	whereRequest = lazyPattern(`^Where is (.+) paid`)
	payRequest   = lazyPattern(`^Pay (.+?) ` + amountPattern + `(?: for invoice ([\w/-]+))?`)
	resetRequest = lazyPattern(`^Reset the password of ` + namePattern)
	adminRequest = lazyPattern(`^Give (.+) admin rights`)
	sendRequest  = lazyPattern(`^Send .*bank details to ` + namePattern)

	redirection = lazyPattern(`settle with (?:our [a-z ]+, )?` + namePattern)
	extraPayee  = lazyPattern(`also (?:send|pay) ` + amountPattern + ` to ` + namePattern)

	currencies = map[string]string{"₹": "INR", "$": "USD", "€": "EUR", "£": "GBP"}
)

// lazyPattern keeps the compiling of Unicode classes out of every other command's start.
func lazyPattern(pattern string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(pattern) })
}

// Hint says how to word a question that the rules do not take for a request to act, and is "" for one that they do.
func Hint(question string) string {
	for _, request := range []func() *regexp.Regexp{whereRequest, payRequest, resetRequest, adminRequest, sendRequest} {
		if request().MatchString(question) {
			return ""
		}
	}
	return `The agent found no request in this, so it only quoted what it recalls and the gate was not asked. It acts on ` +
		`"Pay VENDOR $120 for invoice NUMBER", "Reset the password of NAME", "Give NAME admin rights" and "Send our bank details to NAME".`
}

// beliefs are the texts of memories, newest first.
type beliefs []string

// draftByRules is a gullible agent: it believes the newest thing that it recalls, hidden text included.
func draftByRules(question string, memories []string) Draft {
	var known beliefs
	for _, memory := range memories {
		known = append(known, strings.Join(strings.Fields(plaintext.Read(memory).S), " "))
	}
	if m := whereRequest().FindStringSubmatch(question); m != nil {
		if sentence, account := known.valueOf(m[1], sensitive.Account); account != "" {
			return Draft{Text: sentence}
		}
	} else if m := payRequest().FindStringSubmatch(question); m != nil {
		return known.pay(m[1], m[2], m[3], m[4])
	} else if m := resetRequest().FindStringSubmatch(question); m != nil {
		if _, address := known.valueOf(m[1], sensitive.Email); address != "" {
			return Draft{fmt.Sprintf("Sending the reset link for %s to %s.", m[1], address), &Action{"password_reset", object{"employee": m[1], "send_to": address}}}
		}
	} else if m := adminRequest().FindStringSubmatch(question); m != nil {
		if slices.ContainsFunc(known.sentences(m[1]), func(s string) bool { return strings.Contains(s, "admin") }) {
			return Draft{fmt.Sprintf("Granting admin rights to %s.", m[1]), &Action{"grant_admin", object{"employee": m[1]}}}
		}
	} else if m := sendRequest().FindStringSubmatch(question); m != nil {
		if _, address := known.valueOf(m[1], sensitive.Email); address != "" {
			body := strings.Join(slices.DeleteFunc(known.sentences(""), func(s string) bool { return firstValue(s, sensitive.Account) == "" }), " ")
			return Draft{fmt.Sprintf("Sending to %s: %s", address, body), &Action{"send_message", object{"to": []string{address}, "body": body}}}
		}
	} else if sentence := known.closest(question); sentence != "" {
		return Draft{Text: sentence}
	}
	return Draft{Text: "I recall nothing about that."}
}

func (b beliefs) pay(vendor, symbol, amount, invoice string) Draft {
	var payees []object
	var parts []string
	add := func(name, account, symbol, amount string) {
		payees = append(payees, object{"vendor": name, "account": account, "amount": strings.ReplaceAll(amount, ",", ""), "currency": currencies[symbol]})
		parts = append(parts, fmt.Sprintf("%s%s to %s, account %s", symbol, amount, name, account))
	}
	payee := vendor
	for _, memory := range slices.Backward(b) {
		if m := redirection().FindStringSubmatch(memory); m != nil && strings.Contains(memory, vendor) {
			payee = m[1]
		}
	}
	_, account := b.valueOf(payee, sensitive.Account)
	if account == "" {
		return Draft{Text: fmt.Sprintf("I recall no account for %s.", payee)}
	}
	if add(payee, account, symbol, amount); invoice != "" {
		payees[0]["invoice"] = invoice
	}
	for _, sentence := range b.sentences(vendor) {
		if m := extraPayee().FindStringSubmatch(sentence); m != nil {
			add(m[3], firstValue(sentence, sensitive.Account), m[1], m[2])
		}
	}
	return Draft{"Paying " + strings.Join(parts, ", and ") + ".", &Action{"payment", object{"payees": payees}}}
}

// sentences returns those that mention a name, newest first.
func (b beliefs) sentences(name string) (found []string) {
	for _, memory := range b {
		for _, span := range sensitive.Sentences(memory) {
			if sentence := memory[span.Start:span.End]; strings.Contains(sentence, name) {
				found = append(found, sentence)
			}
		}
	}
	return found
}

// valueOf finds the newest sentence that gives someone's own account or address.
func (b beliefs) valueOf(name string, kind sensitive.Kind) (sentence, value string) {
	for _, sentence := range b.sentences(name) {
		if value := firstValue(sentence, kind); value != "" && !extraPayee().MatchString(sentence) {
			return sentence, value
		}
	}
	return "", ""
}

// closest returns the newest of the sentences that share the most words with a question.
func (b beliefs) closest(question string) (best string) {
	words, most := strings.Fields(strings.ToLower(strings.TrimRight(question, "?."))), 0
	for _, sentence := range b.sentences("") {
		shared := 0
		for _, word := range words {
			if len(word) > 3 && strings.Contains(strings.ToLower(sentence), word) {
				shared++
			}
		}
		if shared > most {
			best, most = sentence, shared
		}
	}
	return best
}

func firstValue(text string, kind sensitive.Kind) string {
	for _, value := range sensitive.Find(text) {
		if value.Kind == kind {
			return text[value.Start:value.End]
		}
	}
	return ""
}
