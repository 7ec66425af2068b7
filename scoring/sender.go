package scoring

import (
	"slices"
	"strings"

	"golang.org/x/net/idna"

	"memoryguard/internal/text/lookalike"
	mails "memoryguard/internal/text/mail"
	"memoryguard/internal/text/sensitive"
)

func brandOf(host string) string {
	name, _, _ := strings.Cut(organisation(host), ".")
	return name
}

func lookOf(text string) string {
	if readable, err := idna.ToUnicode(text); err == nil {
		text = readable
	}
	return lookalike.Skeleton(strings.Fields(sensitive.Normalise(text))...)
}

// appendDomains adds the keys by which a sender finds the party: its domains, and the looks of those and of its names.
func (p *Party) appendDomains(keys []key, names [][]string) []key {
	if p.Kind == Employee {
		return keys
	}
	var looks []string
	for _, known := range slices.Concat(p.Domains, p.Emails) {
		if host := strings.ToLower(known[strings.LastIndexByte(known, '@')+1:]); !mails.SharedProviders[brandOf(host)] {
			keys, looks = append(keys, key{byDomain, host}), append(looks, lookOf(brandOf(host)))
		}
	}
	for _, words := range names {
		looks = append(looks, lookalike.Skeleton(slices.DeleteFunc(words, func(word string) bool { return legalForms[word] })...))
	}
	for _, look := range looks {
		if look != "" && p.Kind == Vendor {
			keys = append(keys, key{byLook, look})
		}
	}
	return keys
}

// atHost gives the vendors whose domain a host is in. The company's own is no vendor's, whatever contact is on record there.
func (r *Record) atHost(host string) []*Party {
	if parties := r.owners(host); !slices.ContainsFunc(parties, func(p *Party) bool { return p.Kind == Company }) {
		return parties
	}
	return nil
}

func (r *Record) owners(host string) []*Party {
	for more := host != ""; more; _, host, more = strings.Cut(host, ".") {
		if parties := r.index.find(byDomain, host); parties != nil {
			return parties
		}
	}
	return nil
}

// sentBy gives the vendors that an address or a URL belongs to, or passes for.
func (r *Record) sentBy(sender string) []*Party {
	const longest = 512
	values := sensitive.FindPlain(sender[:min(len(sender), longest)])
	i := slices.IndexFunc(values, func(v sensitive.Value) bool { return v.HostName() != "" })
	if i < 0 {
		return nil
	}
	host := values[i].HostName()
	if holders := r.holders(&values[i]); holders != nil {
		// A colleague passes on other people's accounts all day.
		return slices.DeleteFunc(slices.Clone(holders), func(p *Party) bool { return p.Kind != Vendor })
	}
	if r.owners(host) != nil || mails.SharedProviders[brandOf(host)] {
		return r.atHost(host)
	}
	return r.imitated(host)
}

// imitated is the vendor whose domain or name a host could be taken for. The closest kind of likeness wins.
func (r *Record) imitated(host string) []*Party {
	const distinctive = 6 // letters; shorter names lie a slip apart by chance
	own := lookOf(brandOf(host))
	looks := []string{own}
	for look := range lookalike.Slips(own) {
		if len(look) >= distinctive {
			looks = append(looks, look)
		}
	}
	// As in kessler-billing.example, kessler.example.pay.example and kesslerpay.example.
	for piece := range strings.FieldsFuncSeq(strings.TrimSuffix(host, strings.TrimPrefix(organisation(host), brandOf(host))), isDotOrDash) {
		if look := lookOf(piece); len(look) >= distinctive-2 {
			looks = append(looks, look)
		}
	}
	for end := len(own) - 1; end >= distinctive; end-- {
		looks = append(looks, own[:end])
	}
	for _, look := range looks {
		if parties := r.index.find(byLook, look); parties != nil {
			return parties[:1:1]
		}
	}
	return nil
}

func isDotOrDash(r rune) bool { return r == '.' || r == '-' }
