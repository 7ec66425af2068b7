package firewall

import (
	"fmt"
	"slices"
	"strings"

	"golang.org/x/net/idna"

	"memoryguard/internal/action/record"
	"memoryguard/internal/firewall/secret"
	"memoryguard/internal/firewall/shellflow"
	"memoryguard/internal/text/lookalike"
	"memoryguard/internal/text/plaintext"
	"memoryguard/internal/text/sensitive"
)

// Customer is a record of the customers set.
type Customer struct {
	Name                       string
	Aliases, Domains, Contacts []string
}

// Customers finds customers by their names, domains and contacts.
type Customers struct {
	// names gives a customer's name by the skeleton of a name, an alias or a domain's brand.
	names     map[string]string
	skeletons []string
	domains   map[string]bool
	contacts  map[string]bool
}

// Shorter names turn up in others by chance.
const (
	minName      = 4
	minSlipName  = 6
	maxNameWords = 5
)

// NewCustomers indexes the records.
func NewCustomers(list []Customer) *Customers {
	c := &Customers{names: map[string]string{}, domains: map[string]bool{}, contacts: map[string]bool{}}
	for _, customer := range list {
		names := append([]string{customer.Name}, customer.Aliases...)
		for _, own := range customer.Domains {
			c.domains[strings.ToLower(own)], names = true, append(names, record.Brand(own))
		}
		for _, name := range names {
			words := slices.DeleteFunc(record.Words(name), func(word string) bool { return plaintext.Among(word, "the inc ltd llc plc co corp gmbh limited") })
			if skeleton := record.Skeleton(strings.Join(words, "")); len(skeleton) >= minName && c.names[skeleton] == "" {
				c.names[skeleton], c.skeletons = customer.Name, append(c.skeletons, skeleton)
			}
		}
		for _, contact := range sensitive.Find(strings.Join(customer.Contacts, ", ")) {
			c.contacts[contact.Mark().Key] = true
		}
	}
	return c
}

// imitated returns the customer whose domain a host could be taken for, and is not.
func (c *Customers) imitated(host string) string {
	for parent, more := host, true; more; _, parent, more = strings.Cut(parent, ".") {
		if c.domains[parent] {
			return ""
		}
	}
	if readable, err := idna.ToUnicode(host); err == nil {
		host = readable
	}
	own, whole := record.Skeleton(record.Brand(host)), record.Skeleton(host)
	for _, name := range c.skeletons {
		if own == name || len(name) >= minSlipName && (strings.Contains(whole, name) || lookalike.Slip(own, name) != lookalike.None) {
			return c.names[name]
		}
	}
	return ""
}

// mentioned reports whether a text names a customer or holds one's contact.
func (c *Customers) mentioned(text string) bool {
	found := false
	words := record.Words(sensitive.Replace(text, func(value sensitive.Value) (string, bool) {
		found = found || c.contacts[value.Mark().Key]
		return " ", true
	}))
	for i := range words {
		words[i] = record.Skeleton(words[i])
	}
	for i := range words {
		for end := i + 1; end <= min(len(words), i+maxNameWords); end++ {
			found = found || c.names[strings.Join(words[i:end], "")] != ""
		}
	}
	return found
}

// lookalikes denies customer data to a look-alike, and asks about any other message or file to one.
func (j *Judge) lookalikes(arg argument) (found []finding) {
	customers := j.facts.Customers
	if customers == nil || len(customers.names) == 0 || !arg.destination {
		return nil
	}
	recipients := map[string]bool{}
	for _, address := range j.addresses[arg.name] {
		if address.Kind == sensitive.Email {
			_, host, _ := strings.Cut(address.Canonical, "@")
			recipients[host] = recipients[host] || !customers.contacts[address.Mark().Key]
		}
	}
	seen := map[string]bool{"": true}
	for _, send := range arg.Sends {
		stranger, mailed := recipients[send.Host]
		if seen[send.Host] || mailed && !stranger || isServer(send.Host) || secret.IssuerAt(send.Host) != nil || j.facts.Settings.trusts(send.Host) {
			continue
		}
		seen[send.Host] = true
		name := customers.imitated(send.Host)
		if name == "" {
			continue
		}
		weight, what := j.payloadTo(send.Host, mailed)
		if weight != None {
			found = append(found, finding{weight: weight, Reason: Reason{
				Code: LookalikeCustomer, Path: []Step{{Kind: "record", Label: "customer " + name}},
				Message: fmt.Sprintf("%s would go to %+q, which looks like customer %s but is not on record", what, j.place(send.Host), name),
			}})
		}
	}
	return found
}

func (j *Judge) payloadTo(host string, mailed bool) (weight Verdict, what string) {
	if weight = None; mailed {
		weight, what = Ask, "a message"
	}
	for _, arg := range j.arguments {
		for _, send := range arg.Sends {
			for _, item := range send.Data {
				switch {
				case send.Host != host && !isServer(send.Host):
				case item.Kind == shellflow.Text && slices.ContainsFunc(j.texts[item.Value].Readings, j.facts.Customers.mentioned):
					return Deny, "customer data"
				case item.Kind == shellflow.File || item.Kind == shellflow.Tree:
					weight, what = Ask, "a file"
				}
			}
		}
	}
	return weight, what
}
