package gateway

import (
	"slices"
	"strings"

	"memoryguard/internal/firewall"
	"memoryguard/internal/firewall/origin"
	"memoryguard/internal/jsondoc"
)

// unassigned are the arguments of a tool that no field has taken yet.
type unassigned []string

// take refers to the first argument that has one of the words in its name, the likeliest word first. It is "" if none has.
func (u *unassigned) take(words string) string {
	for word := range strings.FieldsSeq(words) {
		at := slices.IndexFunc(*u, func(argument string) bool { return slices.Contains(origin.Words(argument), word) })
		if at >= 0 {
			argument := (*u)[at]
			*u = slices.Delete(*u, at, at+1)
			return "$" + argument
		}
	}
	return ""
}

// fill gives each field its argument. A field that the gate needs and no argument fits is left empty, for a person to fill in.
func (u *unassigned) fill(needed string, fields ...[2]string) jsondoc.Object {
	filled := jsondoc.Object{}
	for _, field := range fields {
		if argument := u.take(field[1]); argument != "" || slices.Contains(strings.Fields(needed), field[0]) {
			filled[field[0]] = argument
		}
	}
	return filled
}

// suggest guesses from names alone which built-in action a tool carries out, for an admin to confirm. It may be nil.
func suggest(tool string, arguments []string) *firewall.Mapping {
	left := unassigned(slices.Clone(arguments))
	has := func(words string) bool { return new(unassigned(slices.Clone(arguments))).take(words) != "" }
	named := func(word string) bool { return slices.Contains(origin.Words(tool), word) }
	const people = "employee username user login"
	switch {
	case has("amount") && slices.ContainsFunc(arguments, origin.Addresses):
		payee := left.fill("vendor account amount currency",
			[2]string{"routing", "routing sort swift bic ifsc"}, [2]string{"account", "iban account wallet recipient to"},
			[2]string{"currency", "currency"}, [2]string{"amount", "amount"}, [2]string{"invoice", "invoice"},
			[2]string{"vendor", "vendor supplier payee beneficiary recipient name"})
		return &firewall.Mapping{Tool: tool, Kind: "payment", Fields: jsondoc.Object{"payees": []any{payee}}}
	case named("password") && named("reset"):
		fields := left.fill("employee send_to", [2]string{"send_to", "to email phone address"}, [2]string{"employee", people})
		return &firewall.Mapping{Tool: tool, Kind: "password_reset", Fields: fields}
	case named("admin") && has(people):
		return &firewall.Mapping{Tool: tool, Kind: "grant_admin", Fields: left.fill("", [2]string{"employee", people})}
	case has("to recipients recipient") && has("body message text content"):
		fields := left.fill("", [2]string{"to", "to recipients recipient"}, [2]string{"cc", "cc"}, [2]string{"bcc", "bcc"},
			[2]string{"subject", "subject"}, [2]string{"body", "body message text content"})
		fields["to"] = []any{fields["to"]}
		return &firewall.Mapping{Tool: tool, Kind: "send_message", Fields: fields}
	}
	return nil
}
