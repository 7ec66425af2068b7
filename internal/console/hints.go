package console

import (
	"fmt"
	"net/http"
	"net/url"
	"strings"

	"github.com/tidwall/gjson"

	"memoryguard/internal/client"
	"memoryguard/internal/fault"
	"memoryguard/internal/text/lookalike"
)

// blamed is the filter that a refusal's code is about. Any other refusal names its parameter before a colon.
var blamed = map[string]string{"bank_not_found": "bank", "bank_not_permitted": "bank", "unknown_party": "party"}

// spelled is the filters that the API takes as they are typed, with what to say if one matches nothing by itself.
var spelled = map[string]string{
	"actor":    "Nobody called “%s” has an entry. Check the spelling.",
	"assignee": "No incident is assigned to “%s”. Check the spelling.",
	"subject":  "No entry is about “%s”. Give an id, such as mem_12.",
	"kind":     "No action is of the kind “%s”. A kind is written as in password_reset.",
	"code":     "No decision has the reason “%s”. A code is written as in account_mismatch.",
}

// hint puts a word beside a filter.
func (v *visit) hint(filter, message string) {
	if v.hints[filter] == "" {
		v.hints[filter] = message
	}
}

// checkFilters turns a list's refusal of a mistyped filter into a hint and an empty list,
// and looks for a misspelling behind a list that is empty.
func (v *visit) checkFilters(path string, reply client.Reply) client.Reply {
	list, given, _ := strings.Cut(path, "?")
	sent, _ := url.ParseQuery(given)
	typed := func(filter string) bool {
		return sent.Has("limit") && sent.Has(filter) && v.query(filter) != "" && filter != "cursor"
	}
	if reply.Status/100 == 4 {
		filter, message := blame(reply.Err())
		if !typed(filter) {
			return reply
		}
		if filter == "bank" && v.hints[filter] == "" {
			message = v.bankHint()
		}
		v.hint(filter, sentence(message))
		v.status = reply.Status
		return client.Reply{Status: http.StatusOK, Body: []byte(`{"items": []}`)}
	}
	for filter, message := range spelled {
		if typed(filter) && isEmptyList(reply) && isEmptyList(v.peek(with(list, filter, sent.Get(filter), "limit", "1"))) {
			v.hint(filter, fmt.Sprintf(message, v.query(filter)))
		}
	}
	return reply
}

func blame(refusal error) (filter, message string) {
	if filter := blamed[fault.Code(refusal)]; filter != "" {
		return filter, refusal.Error()
	}
	parameter, message, _ := strings.Cut(refusal.Error(), ": ")
	if parameter == "types" {
		return "type", message
	}
	return parameter, message
}

func isEmptyList(list client.Reply) bool {
	return list.Status == http.StatusOK && !gjson.GetBytes(list.Body, "items.0").Exists()
}

// peek reads what only a hint needs, so that its failure costs the hint and not the page.
func (v *visit) peek(path string) client.Reply {
	reply, _ := v.guard.Do(v.r.Context(), http.MethodGet, path, nil, nil)
	return reply
}

func (v *visit) bankHint() string {
	typed := strings.ToLower(v.query("bank"))
	message := fmt.Sprintf("Your key reaches no memory bank called “%s”.", v.query("bank"))
	banks := v.peek(with(client.Guard("banks"), "limit", "500"))
	for _, bank := range gjson.GetBytes(banks.Body, "items.#.bank").Array() {
		if name := strings.ToLower(bank.Str); strings.Contains(name, typed) || lookalike.Slip(typed, name) != lookalike.None {
			return message + " Did you mean “" + bank.Str + "”?"
		}
	}
	return message
}
