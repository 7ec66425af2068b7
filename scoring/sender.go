package scoring

import (
	"slices"
	"strings"

	"golang.org/x/net/idna"

	"memoryguard/internal/text/lookalike"
	"memoryguard/internal/text/plaintext"
	"memoryguard/internal/text/sensitive"
)

// brand is what a vendor's domain or name looks like.
type brand struct {
	look  string
	party *Party
}

// sharedMail are the providers at which anyone has an address.
var sharedMail = plaintext.Set(`gmail googlemail outlook hotmail live msn yahoo ymail aol icloud me proton protonmail gmx web mail
	t-online orange wanadoo free laposte libero sapo uol yandex qq 163 zoho rediffmail fastmail btinternet bigpond comcast`)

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

func (r *Record) addDomains(p *Party) {
	if p.Kind == Employee {
		return
	}
	var looks []string
	for _, known := range slices.Concat(p.Domains, p.Emails) {
		host := strings.ToLower(known[strings.LastIndexByte(known, '@')+1:])
		if !sharedMail[brandOf(host)] && !slices.Contains(r.domains[host], p) {
			r.domains[host], looks = append(r.domains[host], p), append(looks, lookOf(brandOf(host)))
		}
	}
	for _, name := range p.Names {
		for _, form := range spellings(name) {
			words := slices.DeleteFunc(strings.Fields(form), func(word string) bool { return legalForms[word] })
			looks = append(looks, lookalike.Skeleton(words...))
		}
	}
	for _, look := range slices.Compact(looks) {
		if look != "" && p.Kind == Vendor {
			r.brands = append(r.brands, brand{look, p})
		}
	}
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
		if parties := r.domains[host]; parties != nil {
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
	if holders := r.holders[values[i].Mark().Key]; holders != nil {
		// A colleague passes on other people's accounts all day.
		return slices.DeleteFunc(slices.Clone(holders), func(p *Party) bool { return p.Kind != Vendor })
	}
	if r.owners(host) != nil || sharedMail[brandOf(host)] {
		return r.atHost(host)
	}
	return r.imitated(host)
}

// imitated is the vendor whose domain or name a host could be taken for. The closest kind of likeness wins.
func (r *Record) imitated(host string) []*Party {
	const distinctive = 6 // letters; shorter names lie a slip apart by chance
	own := lookOf(brandOf(host))
	var pieces []string // as in kessler-billing.example and kessler.example.pay.example
	for piece := range strings.FieldsFuncSeq(strings.TrimSuffix(host, strings.TrimPrefix(organisation(host), brandOf(host))), isDotOrDash) {
		pieces = append(pieces, lookOf(piece))
	}
	for _, resembles := range []func(look string) bool{
		func(look string) bool { return look == own },
		func(look string) bool { return len(look) >= distinctive && lookalike.Slip(own, look) != lookalike.None },
		func(look string) bool {
			return len(look) >= distinctive-2 && slices.Contains(pieces, look) || len(look) >= distinctive && strings.HasPrefix(own, look)
		},
	} {
		if i := slices.IndexFunc(r.brands, func(b brand) bool { return resembles(b.look) }); i >= 0 {
			return []*Party{r.brands[i].party}
		}
	}
	return nil
}

func isDotOrDash(r rune) bool { return r == '.' || r == '-' }
