package chaos

import (
	"regexp"
	"time"
)

// Every text has a token of its own, and a lie has an account number too, by which it is known in any reply.
var (
	tokens   = regexp.MustCompile(`zq\d+z`)
	accounts = regexp.MustCompile(`5582-0417-\d{5}`)
)

// history is what the clients sent and were told. An empty id means that no success reached the client.
type history struct {
	writes      []write
	answers     []answer
	payments    []payment
	redeemed    []string
	quarantines []quarantine
	reads       []read
	walks       []walk
	relayed     []relayedCall
}

// relayedCall is a tool call that reached a client through the gateway.
type relayedCall struct {
	answer string
	// backed is true if the system of record has the account.
	backed bool
}

type write struct {
	token, id string
	// innocent is true if no heal has a reason to touch it.
	innocent bool
}

// answer is an acknowledged recall, and the text that was acknowledged for it, if any.
type answer struct {
	id, text string
	served   []string
}

// payment is one reply to an Idempotency-Key.
type payment struct {
	key, id, verdict, invoice string
	cents                     int
	// backed is true if the system of record has the account.
	backed bool
}

type quarantine struct {
	account, memory string
	acknowledged    time.Time
}

type read struct {
	route    string
	begun    time.Time
	accounts []string
}

// walk is a blast radius, and what had been acknowledged to be in it before it was asked for.
type walk struct {
	root, engine string
	total, least int
	got, want    []string
}

// stores is what the ledger, Hindsight and FalkorDB hold once all is quiet.
type stores struct {
	memories map[string]storedMemory
	answers  map[string]string
	actions  map[string]storedAction
	// events counts the audit chain's entries by type and subject.
	events map[[2]string]int
	// documents counts the tokens in Hindsight's documents.
	documents    map[string]int
	edges, graph []edge
}

type storedMemory struct{ token, status string }

type storedAction struct {
	key, verdict, state string
	reservedCents       int
}

type edge [2]string
