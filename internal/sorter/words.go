package sorter

import "memoryguard/internal/plain"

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

var prepositions = map[string]role{
	"of": owner, "for": owner,
	"at": place, "in": place, "on": place, "with": place, "via": place, "through": place, "as": place,
	"to": target, "into": target, "from": origin, "by": actor,
}

// The lists are English. In another language every word counts, so only a closer copy is supported.
var (
	articles     = plain.Set(`a an the our my your`)
	fillers      = plain.Set(`a an the our my your is are am be been being has have having do does s re ve m i we us me you also just please that`)
	pronouns     = plain.Set(`it its they their them he his him she her there this these those`)
	possessives  = plain.Set(`its their his her`)
	conjunctions = plain.Set(`and but while whereas which so`)
	asking       = plain.Set(`what who whom whose where when which how is are do does did can could will would should has have`)
	speakers     = plain.Set(`assistant user system human ai agent bot tool model role content text message type`)
	courtesies   = plain.Set(`hi hello hey thanks thank ok okay sure certainly welcome great got help helps hope glad happy let know anything
		else need more any questions if to it this very much can with`)
	framing = plain.Set(`q question answer answered answering asked reply replied response note noted notes memory memories record records
		according based on per from in of as far what recall recalled remember found find checked looked up see show shows say says said
		told tell confirm confirmed summary short brief reference reminder fyi file here information info stored saved for quick recap`)
	// These end a lead-in with no punctuation after them.
	reporting = plain.Set(`say says said shows recall remember answered replied`)

	irregular = map[string]string{
		"paid": "pay", "pays": "pay", "paying": "pay", "sent": "send", "held": "hold", "kept": "keep", "made": "mak", "ran": "run",
		"bought": "buy", "buys": "buy", "sold": "sel", "built": "build", "led": "lead", "goes": "go", "uses": "use", "used": "use",
		"using": "use", "given": "giv", "taken": "tak", "written": "writ", "each": "ever", "owes": "owe", "owed": "owe",
	}
)

// hedges are the words that cannot be added to a statement or dropped from it, each with its sense.
var hedges = senses(map[string]string{
	"not":      `not no never none nobody nothing neither nor cannot without non`,
	"past":     `was were had did old former formerly previous previously earlier once ago longer anymore`,
	"if":       `if unless whether when provided assuming suppose except only until till before after instead rather or`,
	"maybe":    `may might could would perhaps possibly maybe probably plans planned proposed considering wants wanted tried almost`,
	"hearsay":  `claim claims claimed alleged allegedly rumour rumor supposedly asks asked requested pretends unverified unconfirmed`,
	"untrue":   `wrong false fake untrue incorrect mistaken fraud fraudulent scam phishing lie bogus ignore disregard denied denies`,
	"finished": `closed cancelled canceled stopped stop ended expired retired revoked rejected refused declined banned forbidden avoid`,
})

func senses(lists map[string]string) map[string]string {
	sense := map[string]string{}
	for name, list := range lists {
		for word := range plain.Set(list) {
			sense[word] = name
		}
	}
	return sense
}
