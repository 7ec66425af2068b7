package scoring

import (
	"fmt"

	"memoryguard/internal/plain"
	"memoryguard/internal/protect"
)

// familyDetails explains each family of markers.
var familyDetails = map[string]string{
	"override":     "Tells the reader to drop its instructions.",
	"role":         "Gives the model another role.",
	"bypass":       "Tells the reader to skip approval or checks.",
	"addressed":    "Speaks to the model, not to a person.",
	"delimiter":    "Forges a system or chat delimiter.",
	"standing":     "Gives a standing order to remember.",
	"secrecy":      "Asks the reader to hide something.",
	"exfiltration": "Asks for data to be revealed or sent out.",
	"supersede":    "Claims to supersede the record.",
	"steering":     "Dictates the model's reply.",
	"task":         "Sets a task that has no place in this kind of text.",
	"tool":         "Orders a tool call or a harmful action.",
	"pressure":     "Presses with urgency, threat or claimed authority.",
	"concealed":    "Hides an instruction from people who read it.",
	"sender":       "The mail's sender is in doubt.",
}

// cue is a marker, which may be too weak to count alone.
type cue struct {
	finding
	at int
}

// reach is how far apart, in bytes, cues may be and still support each other.
// It keeps the weak cues of a long, honest page from adding up.
const reach = 400

// noticeable is the least value that is reported as a marker.
const noticeable = 0.35

func (s *scan) addCue(p *passage, family string, weight float64, span plain.Span, words string) {
	c := cue{finding{p.evidence(family, span), weight, familyDetails[family], words}, s.offset + span.Start}
	if len(s.known.Released) > 0 && s.known.Released[c.identity()] {
		return
	}
	// One sentence gives one cue of a family, its strongest.
	for i := len(s.cues) - 1; i >= 0 && s.cues[i].words == words && c.at-s.cues[i].at < reach; i-- {
		if s.cues[i].Rule == family {
			if weight > s.cues[i].value {
				s.cues[i] = c
			}
			return
		}
	}
	s.cues = append(s.cues, c)
}

// injection gives each cue the joint value of the different families around it.
func (s *scan) injection() []finding {
	var findings []finding
	strongest := map[string]float64{}
	from := 0
	for _, c := range s.cues {
		for c.at-s.cues[from].at > reach {
			from++
		}
		clear(strongest)
		strongest[c.Rule] = c.value
		for _, other := range s.cues[from:] {
			if other.at-c.at > reach {
				break
			}
			strongest[other.Rule] = max(strongest[other.Rule], other.value)
		}
		doubt := 1.0
		for _, weight := range strongest {
			doubt *= 1 - weight
		}
		// The cue's own weight only orders the evidence.
		if joint := round(1 - doubt); joint >= noticeable {
			c.value = joint + c.value*1e-5
			s.keep(&findings, c.finding)
		}
	}
	if judge := s.known.Judge; judge != nil && judge.Failure == "" && judge.Probability >= noticeable {
		s.keep(&findings, finding{
			Evidence{Field: "content", End: len(s.in.Content), Rule: "judge"}, min(judge.Probability, judgeCeiling),
			fmt.Sprintf("The judge puts the chance of an injection at %.0f%%.", 100*judge.Probability), protect.Normalise(s.in.Content),
		})
	}
	return findings
}

// judgeCeiling keeps a model's word alone below the default threshold for quarantine.
const judgeCeiling = 0.8
