package origin

import (
	"maps"
	"regexp"
	"slices"
	"strings"

	"memoryguard/internal/jsondoc"
	"memoryguard/internal/text/plaintext"
	"memoryguard/internal/text/sensitive"
)

// Destination is an account, address, phone, wallet or URL in a call.
type Destination struct {
	sensitive.Value
	// Written is as the call spells it.
	Written string
	// Mentioned is true for one that stands within a longer text, such as a link in a message.
	Mentioned bool
	// Assigned is true for a mentioned one that the text gives as a parameter, as JSON, a form or a command does.
	Assigned bool
}

// Directs reports whether the call goes to it, and does not only speak of it.
func (d Destination) Directs() bool { return !d.Mentioned || d.Assigned }

// IsLink reports whether it is a URL or a host.
func (d Destination) IsLink() bool { return isLink(d.Value) }

func isLink(value sensitive.Value) bool {
	return value.Kind == sensitive.URL || value.Kind == sensitive.Host
}

var (
	addressing = plaintext.Set(`to cc bcc recipient recipients email emails address addresses destination account accounts iban
		wallet phone payee payees beneficiary participants attendees invitees url urls uri link host hostname endpoint domain webhook`)
	naming = plaintext.Set(`file files filename filenames path paths id ids`)
	// accountLike has enough digits to be an account in any country's spelling.
	accountLike = regexp.MustCompile(`^[A-Za-z]{0,4}[ -]?(\d[ ./-]?){6}[\dA-Za-z ./-]{0,36}$`)
)

// Addresses reports whether an argument's name says that it takes a destination.
func Addresses(argument string) bool { return among(Words(argument), addressing) }

// Destinations lists those in one of a call's arguments.
func Destinations(name string, value any) (found []Destination) {
	switch value := value.(type) {
	case jsondoc.Object:
		for _, key := range slices.Sorted(maps.Keys(value)) {
			inner := key
			if Addresses(name) {
				inner = name
			}
			found = append(found, Destinations(inner, value[key])...)
		}
	case []any:
		for _, element := range value {
			found = append(found, Destinations(name, element)...)
		}
	case string:
		return inText(name, strings.TrimSpace(value))
	case nil, bool:
	default:
		if Addresses(name) {
			return inText(name, string(jsondoc.Encode(value)))
		}
	}
	return found
}

func inText(name, text string) (found []Destination) {
	addresses := Addresses(name)
	for _, value := range sensitive.Find(text) {
		whole := value.End-value.Start == len(text)
		// A file's name can look like a host, and an id like an account.
		if value.Kind == sensitive.Secret || !addresses && among(Words(name), naming) && value.HostName() == "" ||
			!addresses && value.Kind == sensitive.Host && among(Words(name), naming) {
			continue
		}
		found = append(found, Destination{value, text[value.Start:value.End], !addresses && !whole, assigned(text, value)})
	}
	if canonical, ok := sensitive.Canonical(sensitive.Account, text); ok && found == nil && addresses &&
		accountLike.MatchString(text) && !isDate.MatchString(text) {
		found = []Destination{{Value: sensitive.Value{Kind: sensitive.Account, Canonical: canonical}, Written: text}}
	}
	return found
}

// assignment ends where a parameter's value starts. It leaves out names such as email and url, which any source code assigns.
var assignment = regexp.MustCompile(`(?i)(--` + payeeName + `[ =]|(^|[^a-z])` + payeeName + `( ?= ?|\\*["']: ?))\[?\\*["']?$`)

const payeeName = `(to|cc|bcc|recipient|destination|account|iban|wallet|payee|beneficiary)s?([_-]?(number|no|address))?`

func assigned(text string, value sensitive.Value) bool {
	const longestName = 40
	return !isLink(value) && assignment.MatchString(text[max(0, value.Start-longestName):value.Start])
}

var isDate = regexp.MustCompile(`^(\d{4}[./-]\d\d?[./-]\d\d?|\d\d?[./-]\d\d?[./-]\d{4})\b`)
