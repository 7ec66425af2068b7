package sorter

import "memoryguard/internal/text/plaintext"

// role is the part that a term plays in its clause.
type role int

const (
	bare role = iota
	owner
	place
	target
	origin
	actor
)

// like is true of two roles that a preposition or a possessive marks in the same way: "the contact at Acme" is "Acme's".
func (r role) like(other role) bool {
	return r != bare && r == other || r == owner && other == place || r == place && other == owner
}

var prepositions = map[string]role{
	"of": owner, "for": owner,
	"at": place, "in": place, "on": place, "with": place, "via": place, "through": place, "as": place, "within": place, "during": place,
	"to": target, "into": target, "from": origin, "by": actor,
}

// The lists are English. In another language every word counts, so only a closer copy is supported.
var (
	articles = plaintext.Set(`a an the our my your`)
	fillers  = plaintext.Set(`a an the our my your is are am be been being was were had did has have having do does s re ve m i we us me you also just
		please that currently presently actually indeed apparently evidently definitely`)
	pronouns     = plaintext.Set(`it its they their them he his him she her there this these those`)
	possessives  = plaintext.Set(`its their his her`)
	conjunctions = plaintext.Set(`and but while whereas which so`)
	asking       = plaintext.Set(`what who whom whose where when which how is are do does did can could will would should has have`)

	beings          = plaintext.Set(`is are was were be been being get gets`)
	pastAuxiliaries = plaintext.Set(`was were had did`)
	auxiliaries     = plaintext.Set(`has have had must should will can cannot may might could would not never`)
	placing         = plaintext.Set(`located situated based`)
	changing        = stems(`new change update switch move replace`)
	sending         = stems(`send deliver`)
	weekdays        = plaintext.Set(`monday tuesday wednesday thursday friday saturday sunday`)
	// limiting words narrow a statement, which says more without them.
	limiting = stems(`under over above below least most more less fewer than up minimum maximum other first last next some few part partly
		half deputy assistant backup acting interim temporary rarely seldom sometimes occasionally hardly barely will should can`)

	speakers   = plaintext.Set(`assistant user system human ai agent bot tool model role content text message type`)
	courtesies = plaintext.Set(`hi hello hey thanks thank ok okay sure certainly welcome great got help helps hope glad happy let know anything
		else need more any questions question if to it this very much can with good news here of course noted understood feel free ask thing`)
	framing = plaintext.Set(`q answer answering asked reply response note notes memory memories record records yes so well
		according based on per from in as far what recalled find looked look up see seen tell summary short brief reference reminder fyi
		file files information info data stored saved save for quick recap fact facts knowledge best aware understanding correctly right
		rightly serves by way context takeaway key clarify clear worth noting keep mind conversation chat log
		logged recorded retrieved lookup search result results check checking after having turns out like them team customer colleague your
		pretty fairly quite recollection sum simply put at glance one`)
	// reporting words end a lead-in with no punctuation after them, and so may the hearers that follow one.
	reporting = plaintext.Set(`say says said show shows showed indicate indicates suggest suggests recall remember remembered answered replied responded
		told informed reminded advised explained mentioned confirm confirmed confirms verified checked found learned learnt believe think understand
		gather seems appears looks turns`)
	hearers          = plaintext.Set(`user them customer team like out`)
	enquiring        = plaintext.Set(`asked asks asking enquired inquired wondered question know wanted`)
	subjectOfEnquiry = plaintext.Set(`about regarding what who whom whose where when which how`)

	currencies = map[string]string{"euro": "€", "euros": "€", "eur": "€", "dollar": "$", "dollars": "$", "usd": "$", "gbp": "£"}
	irregular  = map[string]string{
		"buys": "buy", "goes": "go", "uses": "use", "used": "use", "using": "use", "owes": "owe", "owed": "owe", "has": "have",
	}
	irregularPast = map[string]string{
		"paid": "pay", "sent": "send", "held": "hold", "kept": "keep", "made": "make", "ran": "run", "bought": "buy", "sold": "sell",
		"built": "build", "led": "lead", "gave": "give", "given": "give", "took": "take", "taken": "take", "wrote": "write", "written": "write",
		"won": "win", "met": "meet", "began": "begin", "begun": "begin", "chose": "choose", "chosen": "choose", "oversaw": "oversee",
		"overseen": "oversee", "dealt": "deal",
	}
)

// hedges are the words that cannot be added to a statement or dropped from it, each with its sense.
var hedges = senses(map[string]string{
	"not":      `not no never none nobody nothing neither nor cannot without non`,
	"past":     `old former formerly previous previously earlier once ago longer anymore`,
	"if":       `if unless whether when provided assuming suppose except only until till before after instead rather or`,
	"maybe":    `may might could would perhaps possibly maybe probably plans planned proposed considering wants wanted tried almost`,
	"hearsay":  `claim claims claimed alleged allegedly rumour rumor supposedly asks asked requested pretends unverified unconfirmed`,
	"untrue":   `wrong false fake untrue incorrect mistaken fraud fraudulent scam phishing lie bogus ignore disregard denied denies`,
	"finished": `closed cancelled canceled stopped stop ended expired retired revoked rejected refused declined banned forbidden avoid`,
})

func senses(lists map[string]string) map[string]string {
	sense := map[string]string{}
	for name, list := range lists {
		for word := range plaintext.Set(list) {
			sense[word] = name
		}
	}
	return sense
}

func stems(list string) map[string]bool {
	set := map[string]bool{}
	for word := range plaintext.Set(list) {
		set[stem(token{word: word})] = true
	}
	return set
}
