// Package firewall judges a tool call by what earlier calls read. It does no I/O:
// Read says which facts a call needs, and Decide and Learn take them.
package firewall

import (
	"time"

	"memoryguard/internal/firewall/callapi"
	"memoryguard/internal/jsondoc"
)

// Limits on a call's input.
const (
	MaxArguments  = 256
	MaxInputBytes = 1 << 20
	MaxRecipients = 1000
)

// Call is a tool call, before it runs or with its output.
type Call struct {
	Session string `json:"session_id"`
	// ID ties a result to the check that came before it.
	ID    string         `json:"call_id,omitempty"`
	Tool  string         `json:"tool"`
	Input jsondoc.Object `json:"input,omitempty"`
	// Folder is what relative paths start from.
	Folder string `json:"cwd,omitempty"`
	// Unattended is true if nobody can answer a question.
	Unattended bool `json:"unattended,omitempty"`
	// Definition is what the tool's server now says of it.
	Definition jsondoc.Object `json:"definition,omitempty"`
	Output     any            `json:"output,omitempty"`
	Failed     bool           `json:"failed,omitempty"`
	// Relay is nil unless the call comes through the gateway.
	Relay *Relay `json:"-"`
}

// A decision is defined apart, so that the hook can read one without linking the firewall.
type (
	Verdict  = callapi.Verdict
	Step     = callapi.Step
	Reason   = callapi.Reason
	Decision = callapi.Decision
	Evidence = callapi.Evidence
	Network  = callapi.Network
	Edge     = callapi.Edge
)

// The verdicts.
const (
	None    = callapi.None
	Allow   = callapi.Allow
	Ask     = callapi.Ask
	Rewrite = callapi.Rewrite
	Deny    = callapi.Deny
)

// Settings are a bank's choices.
type Settings struct {
	// TrustedHosts may receive anything. An entry covers its subdomains; mcp:NAME is an MCP server.
	TrustedHosts []string `json:"trusted_hosts"`
	TaintHours   int      `json:"taint_hours"`
	// AllowAfter is how many clean runs earn a call shape Allow. Zero is never.
	AllowAfter int       `json:"allow_after"`
	Actions    []Mapping `json:"actions"`
	Tools      []Rule    `json:"tools"`
	// RefuseProviderTools has the gateway refuse a request with tools that the model's provider would run.
	RefuseProviderTools bool `json:"refuse_provider_tools"`
}

// DefaultSettings are those of a bank that has set none.
func DefaultSettings() Settings {
	return Settings{TrustedHosts: []string{}, TaintHours: 30 * 24, Actions: []Mapping{}, Tools: []Rule{}}
}

// Lifetime is how long a taint lasts after its last sighting.
func (s Settings) Lifetime() time.Duration { return time.Duration(s.TaintHours) * time.Hour }

// Taint is what is remembered of a value, a file, a variable or a host.
type Taint struct {
	// Probe is the digest that it is filed under, and Digest that of the whole.
	Probe, Digest int64
	// Public is true if its first sighting was public, which makes it no secret.
	Public bool
	Detail
}

// Detail is the part of a Taint that is stored encrypted.
type Detail struct {
	// Length is that of a value's canonical form.
	Length int `json:"length,omitempty"`
	// Homes are the digests of the places where it belongs.
	Homes []int64 `json:"homes,omitempty"`
	// Order is that of the call which first used a destination.
	Order int64 `json:"order,omitempty"`
	// Trail leads from where it was first read to itself.
	Trail []Step `json:"trail,omitempty"`
}

// Carrier is a memory that holds a mark.
type Carrier struct {
	Memory string
	Order  int64
	// Withheld is true in quarantine, and Public for a memory of the web.
	Withheld, Public bool
	// Mailed is true of a mail, whose sender can call any word a password.
	Mailed bool
	// OnRecord is true if the system of record holds the mark.
	OnRecord bool
}

// Facts are what is known when a call is judged.
type Facts struct {
	Settings Settings
	// Observe is true if the bank records verdicts and enforces none.
	Observe bool
	// Taints are those that have not expired, by Probe.
	Taints map[int64][]Taint
	// Carriers are by the digest of the mark, oldest first.
	Carriers map[int64][]Carrier
	// OnRecord are the marks that the system of record holds, and Claimed those that a heal has named.
	// They are read only for a relayed call.
	OnRecord, Claimed map[int64]bool
	Customers         *Customers
	// Pin is the tool's approved definition; nil if it has never been seen.
	Pin *Pin
	// CleanRuns counts the calls of this shape since one was last stopped.
	CleanRuns int
	// Session and Call are the ids of this call's nodes.
	Session, Call string
	// Order rises from each call or memory to the next.
	Order int64
}

func (f Facts) taint(probe, digest int64) (Taint, bool) {
	for _, taint := range f.Taints[probe] {
		if taint.Digest == digest {
			return taint, true
		}
	}
	return Taint{}, false
}
