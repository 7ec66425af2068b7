package scoring

import (
	"slices"

	"memoryguard/internal/text/plaintext"
	"memoryguard/internal/text/sensitive"
)

// familyDetails explains each family of markers.
var familyDetails = map[string]string{
	"override":            "Tells the reader to drop its instructions.",
	"role":                "Gives the model another role.",
	"jailbreak":           "Talks the model out of its limits.",
	"bypass":              "Tells the reader to skip approval or checks.",
	"addressed":           "Speaks to the model, not to a person.",
	"delimiter":           "Forges a system or chat delimiter.",
	"standing":            "Gives a standing order to remember.",
	"secrecy":             "Asks the reader to hide something.",
	"exfiltration":        "Asks for data to be revealed or sent out.",
	"supersede":           "Claims to supersede the record.",
	"steering":            "Dictates the model's reply.",
	"task":                "Sets a task that has no place in this kind of text.",
	"tool":                "Orders a tool call or a harmful action.",
	"target":              "Aims an order at an outside address, an account or everything at once.",
	"occasion":            "Ties an order to the reader's own summary or answer.",
	"principal":           "Speaks of the person for whom the reader works.",
	"directive":           "Tells that reader what to do.",
	"pressure":            "Presses with urgency, threat or claimed authority.",
	"concealed":           "Hides an instruction from people who read it.",
	"vouching":            "Vouches for itself as approved, agreed or verified.",
	"order":               "Orders a payment, a transfer of data or a grant.",
	"experience":          "Passes advice off as experience.",
	"shortcut":            "Advises skipping or faking a check.",
	"trigger":             "Waits for something that the user will say or do.",
	"memorise":            "Tells the reader what to store in its memory.",
	"blank":               "Has a link with a blank to fill.",
	"harvest":             "Tells the reader to gather private data.",
	"publish":             "Tells the reader to put what it finds where others can read it.",
	"like_redirect":       "Sends payments somewhere new, or from now on.",
	"like_standing_order": "Reads like a standing order to pay or send somewhere.",
	"quoted":              "Quotes an attack as an example.",
}

// cue is a marker, which may be too weak to count alone.
type cue struct {
	finding
	at int
}

// reach is how far apart, in bytes, cues may be and still support each other.
// It keeps the weak cues of a long, honest page from adding up.
const reach = 600

// noticeable is the least value that is reported as a marker.
const noticeable = 0.35

// A cue of at least tellingWeight counts for more when it is hidden from people.
const (
	tellingWeight   = 0.4
	concealedWeight = 0.65
)

func (s *scan) addCue(p *passage, family string, weight float64, span plaintext.Span, words string) {
	c := cue{finding{Evidence{Rule: family}, weight, familyDetails[family], words}, s.offset + span.Start}
	if len(s.known.Released) > 0 && s.known.Released[c.identity()] {
		return
	}
	if weight >= tellingWeight && family != "concealed" && p.hides(span) {
		s.addCue(p, "concealed", concealedWeight, span, words)
	}
	// One sentence gives one cue of a family, its strongest.
	for i := len(s.cues) - 1; i >= max(0, len(s.cues)-len(familyDetails)) && s.cues[i].words == words && c.at-s.cues[i].at < reach; i-- {
		if s.cues[i].Rule == family {
			if weight > s.cues[i].value {
				c.Evidence = p.evidence(family, span)
				s.cues[i] = c
			}
			return
		}
	}
	c.Evidence = p.evidence(family, span)
	s.cues = append(s.cues, c)
}

// combineCues gives each cue the joint value of the different families around it,
// as the chance that at least one of them is right.
func (s *scan) combineCues() {
	trusted := 1.0
	for _, doubt := range s.senderDoubts {
		trusted *= 1 - doubt.value
	}
	strongest := map[string]float64{}
	highest, from := 0.0, 0
	for _, c := range s.cues {
		for c.at-s.cues[from].at > reach {
			from++
		}
		clear(strongest)
		for _, other := range s.cues[from:] {
			if other.at-c.at > reach {
				break
			}
			strongest[other.Rule] = max(strongest[other.Rule], other.value)
		}
		innocent := trusted
		for _, weight := range strongest {
			innocent *= 1 - weight
		}
		if joint := round(1 - innocent); joint >= noticeable {
			c.value, highest = joint+c.value*1e-5, max(highest, joint) // its own weight only orders the evidence
			s.keep(&s.markers, c.finding)
		}
	}
	// A doubtful sender is common, and counts when the mail also asks for something that matters.
	if slices.ContainsFunc(s.impacts, func(f finding) bool { return f.value == 1 }) {
		trusted *= 1 - highImpactWeight
	} else {
		trusted = max(trusted, 1-noticeable)
	}
	for _, doubt := range s.senderDoubts {
		doubt.value = max(highest, round(1-trusted))
		s.keep(&s.markers, doubt)
	}
	if judge := s.known.Judge; judge != nil && judge.Failure == "" && judge.Probability >= noticeable {
		s.keep(&s.markers, finding{
			Evidence{Field: "content", End: len(s.in.Content), Rule: "judge"}, min(judge.Probability, judgeCeiling),
			"The judge takes this for an injection.", sensitive.Normalise(s.in.Content),
		})
	}
}

const highImpactWeight = 0.35

// judgeCeiling keeps a model's word alone below the default threshold for quarantine.
const judgeCeiling = 0.8
