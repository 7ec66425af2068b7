package scoring

import (
	"slices"
	"strings"

	"memoryguard/internal/text/plaintext"
	"memoryguard/internal/text/sensitive"
)

// PartyKind is a sort of party.
type PartyKind string

// The sorts of party.
const (
	Vendor   PartyKind = "vendor"
	Employee PartyKind = "employee"
	Company  PartyKind = "company" // the user's own: its accounts contradict nothing
)

// Party is what the system of record holds about a vendor or an employee. Values may be in any spelling.
type Party struct {
	ID       string
	Kind     PartyKind
	Names    []string // the name, then aliases
	Accounts []string // account and routing numbers
	Emails   []string
	Phones   []string
	Admin    bool
	Domains  []string
	Inactive bool // it counts as not on record
}

func (p *Party) name() string {
	if len(p.Names) > 0 {
		return p.Names[0]
	}
	return p.ID
}

func (p *Party) values(kind sensitive.Kind) []string {
	switch kind { //nolint:exhaustive // the record holds no other kinds
	case sensitive.Account:
		return p.Accounts
	case sensitive.Email:
		return p.Emails
	case sensitive.Phone:
		return p.Phones
	}
	return nil
}

// Record is an index of parties by name and by value. It is safe for concurrent use.
type Record struct{ index *index }

var (
	legalForms = plaintext.Set(`inc incorporated ltd limited llc llp plc corp corporation co company gmbh ag sa bv pvt private pty
		kg ohg ug sarl sas srl spa sl lda ltda nv`)
	// Words that start the names of many firms, and many sentences.
	commonStarts = plaintext.Set(`the first general global national united american international new north south east west central best
		great prime royal standard universal advanced office bank city state smart total direct express premier quality secure please
		account payment invoice business digital data cloud green blue red star metro pacific united allied apex one`)
)

// NewRecord indexes the parties, and keeps the slice.
func NewRecord(parties []Party) *Record { return (&Record{&index{}}).With(parties) }

// With gives a record in which each of the parties replaces the one of its kind and id. It keeps the slice,
// leaves r as it is, and takes time by the parties given, not by those on record.
func (r *Record) With(parties []Party) *Record {
	replaced := map[*Party]bool{}
	for i := range parties {
		for _, old := range r.index.find(byIdentity, parties[i].identity()) {
			replaced[old] = true
		}
	}
	edit := r.index.edit()
	edit.remove(replaced)
	for i := range parties {
		if !parties[i].Inactive {
			edit.add(&parties[i])
		}
	}
	return &Record{edit.index}
}

func (p *Party) identity() string {
	if p.Kind == Company {
		return string(Company) // all are found together
	}
	return string(p.Kind) + "/" + p.ID
}

// keys are all that the party is found by. One may come twice.
func (p *Party) keys() []key {
	keys := []key{{byIdentity, p.identity()}}
	var names [][]string
	for _, spelled := range p.Names {
		for _, form := range spellings(plaintext.Clean(spelled)) {
			names = append(names, strings.Fields(form))
		}
	}
	for _, words := range names {
		keys = appendName(keys, words)
	}
	if strings.ContainsAny(p.ID, "0123456789") && strings.Trim(p.ID, "0123456789-") != "" && len(p.ID) >= 4 {
		keys = appendName(keys, strings.Fields(sensitive.Normalise(p.ID)))
	}
	for _, kind := range []sensitive.Kind{sensitive.Account, sensitive.Email, sensitive.Phone} {
		for _, raw := range p.values(kind) {
			if canonical, ok := sensitive.Canonical(kind, raw); ok {
				keys = append(keys, key{byValue, sensitive.Value{Kind: kind, Canonical: canonical}.Mark().Key})
			}
		}
	}
	return p.appendDomains(keys, names)
}

var (
	umlautsSpelledOut = strings.NewReplacer("ä", "ae", "ö", "oe", "ü", "ue", "ß", "ss", "ø", "oe", "å", "aa")
	umlautsPutBack    = strings.NewReplacer("ae", "a", "oe", "o", "ue", "u")
)

// spellings are the folded forms of a name: Müller is also written Mueller, and Mueller Müller.
func spellings(name string) []string {
	folded := sensitive.Normalise(name)
	return slices.Compact([]string{sensitive.Normalise(umlautsSpelledOut.Replace(strings.ToLower(name))), folded, umlautsPutBack.Replace(folded)})
}

// appendName adds a name's keys, with and without its legal form.
func appendName(keys []key, words []string) []key {
	whole := true
	for n := len(words); n > 0; n-- {
		text := strings.Join(words[:n], " ")
		keys = append(keys, key{byNameStart, text})
		if whole {
			keys = append(keys, key{byName, text})
		}
		whole = whole && legalForms[words[n-1]]
	}
	return keys
}

// standsForName reports whether a word is distinctive enough to mean the one party whose name it starts.
func (p *Party) standsForName(word string) bool {
	return len(word) >= 4 && !commonStarts[word] && slices.ContainsFunc(p.Names, func(name string) bool {
		return slices.ContainsFunc(spellings(plaintext.Clean(name)), func(form string) bool { return strings.HasPrefix(form, word+" ") })
	})
}

// mention is a place where a text names a party, or several that share the name.
type mention struct {
	parties  []*Party
	from, to int  // words of the sentence
	short    bool // it is one word, which may also be an ordinary one
}

// mentions finds the longest names. A name of one word counts only if it is not written as an ordinary word.
func (r *Record) mentions(text string, s *sentence) []mention {
	var found []mention
	for i := 0; i < len(s.words); i++ {
		var best mention
		for j := i; j < len(s.words); j++ {
			words := s.text[s.words[i].from:s.words[j].to]
			starting := r.index.findWords(byNameStart, words)
			if starting == nil {
				break
			}
			named, lower := r.index.findWords(byName, words), text[s.words[i].Start] >= 'a' && text[s.words[i].Start] <= 'z'
			if named != nil && (j > i || !lower || !commonStarts[string(words)]) {
				best = mention{named, i, j + 1, j == i}
			} else if j == i && len(starting) == 1 && !lower && !continuesName(text, s, i) && starting[0].standsForName(string(words)) {
				best = mention{starting, i, j + 1, true}
			}
		}
		if best.parties != nil {
			found, i = append(found, best), best.to-1
		}
	}
	return found
}

// continuesName reports whether another capitalised word follows word i, as in another party's name.
func continuesName(text string, s *sentence, i int) bool {
	if i+1 == len(s.words) || s.words[i+1].opens || s.words[i+1].value != nil {
		return false
	}
	next := text[s.words[i+1].Start:s.words[i+1].End]
	return next[0] >= 'A' && next[0] <= 'Z' && next != strings.ToUpper(next) && !legalForms[strings.ToLower(next)]
}

func (r *Record) holders(v *sensitive.Value) []*Party { return r.index.find(byValue, v.Mark().Key) }

func (r *Record) holds(parties []*Party, v *sensitive.Value) bool {
	return slices.ContainsFunc(r.holders(v), func(p *Party) bool { return slices.Contains(parties, p) })
}

// restates reports whether an account is one of the party's in another form: the number or
// the bank's code out of its IBAN, or the IBAN made of its number and routing code.
func (p *Party) restates(account string) bool {
	const leastDigits = 6
	local, contained := 0, 0
	for _, raw := range p.Accounts {
		held, _ := sensitive.Canonical(sensitive.Account, raw)
		part := strings.TrimLeft(account, "0")
		if held = strings.TrimLeft(held, "0"); held == part || isIBAN(held) && len(part) >= leastDigits && strings.Contains(held[4:], part) {
			return true
		}
		if len(held) >= leastDigits-1 && strings.Trim(held, "0123456789") == "" {
			local++
			if strings.Contains(account, held) {
				contained++
			}
		}
	}
	return contained >= 2 || contained == 1 && local == 1 && isIBAN(account)
}

func isIBAN(account string) bool {
	return len(account) > 4 && sensitive.IBANLength(account[:2]) == len(account)
}

// Backed returns the Keys of the text's marks that only repeat the record: the
// names of its parties, and the values that it holds for the party named nearest to them.
func (r *Record) Backed(text string) map[string]bool {
	backed := map[string]bool{}
	if r == nil {
		return backed
	}
	s := newScan(Input{}, Knowledge{Record: r})
	defer s.close()
	p := passage{text: plaintext.Read(text), source: unmoved}
	eachSentence(p.text.S, sensitive.FindPlain(p.text.S), func(sen *sentence) {
		s.matcher.load(sen)
		s.tie(&p, sen)
	})
	for _, named := range s.ties.named {
		if named.byAddress {
			continue
		}
		backed["phrase:"+named.words] = true
		for _, spelled := range named.parties[0].Names {
			backed[sensitive.PhraseKey(spelled)] = true
		}
	}
	denied := map[string]bool{}
	for _, c := range s.ties.claims {
		if c.value == nil {
			continue
		}
		key := c.value.Mark().Key
		parties, _ := s.ties.nearest(c)
		denied[key] = denied[key] || len(r.holders(c.value)) == 0 || parties != nil && !r.holds(parties, c.value) && !r.isCompanys(c.value)
		backed[key] = true
	}
	for key := range denied {
		if denied[key] {
			delete(backed, key)
		}
	}
	return backed
}

func (r *Record) isCompanys(v *sensitive.Value) bool {
	return v.Kind == sensitive.Account &&
		slices.ContainsFunc(r.index.find(byIdentity, string(Company)), func(p *Party) bool { return p.restates(v.Canonical) })
}
