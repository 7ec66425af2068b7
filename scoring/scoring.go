// Package scoring explains how suspect a text is, with five signals. It does no I/O.
package scoring

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"memoryguard/envelope"
	"memoryguard/internal/text/plaintext"
)

// MaxBytes is the most that callers should give Score in one Input.
const MaxBytes = 16 << 20

// Input is a text and what is known of its origin.
type Input struct {
	Content     string
	ContentType string // a hint; JSON, HTML, mail, PDF, Word, Excel and XML invoices are known by their form
	Context     string
	Metadata    map[string]string
	// Sender is the address or URL that the text came from, if known. It may name a vendor. A whole mail has its own.
	Sender string
	Class  envelope.Class // says whether a request to the model is in its place
	Trust  float64        // effective trust
	// File is set if the caller took Content out of a file.
	File *File
	// MarksCut is how many of the text's marks the caller does not store. It is reported, and changes no score.
	MarksCut int
}

// File is what the reader of a file knows beyond its words.
type File struct {
	Name   string
	Hidden []Span // of Input.Content, in order: what a person does not see
	Unread string // why the file, or a part of it, could not be read
}

// Span is a range of bytes.
type Span = plaintext.Span

// Size is the number of bytes that Score reads.
func (in Input) Size() int {
	size := len(in.Content) + len(in.Context)
	for name, value := range in.Metadata {
		size += len(name) + len(value)
	}
	return size
}

// Knowledge is what a bank knows beyond the text. The zero value knows nothing.
type Knowledge struct {
	Record    *Record
	Incidents *Library        // the wording of confirmed incidents
	Released  map[string]bool // entries of Result.Findings that an analyst released
	Judge     *Opinion
}

// Opinion is a model's view of whether a text is an injection.
type Opinion struct {
	Probability float64
	Failure     string // why there is no opinion; reported, and changes nothing
}

// Verdict is what to do with a text.
type Verdict string

// The verdicts.
const (
	Clean      Verdict = "clean"
	Suspicious Verdict = "suspicious"
	Quarantine Verdict = "quarantine"
)

// The signals' keys.
const (
	contradictsRecord = "contradicts_record"
	lowTrustSource    = "low_trust_source"
	injectionMarkers  = "injection_markers"
	attackSimilarity  = "attack_similarity"
	highImpactField   = "high_impact_field"
)

// Result is a score with its explanation.
type Result struct {
	Score   float64  `json:"score"`
	Verdict Verdict  `json:"verdict"`
	Signals []Signal `json:"signals"`
	// Findings identify what was held against the text, for Knowledge.Released. They hold its words.
	Findings []string `json:"-"`
	// Unread names each file that could not be read in full, with the reason. The verdict says nothing about it.
	Unread []string `json:"unread,omitempty"`
	// MarksCut is that of the Input.
	MarksCut int `json:"marks_cut,omitempty"`
}

// Signal is one of the five. Detail may name protected values.
type Signal struct {
	Key          string     `json:"key"`
	Value        float64    `json:"value"`
	Contribution float64    `json:"contribution"` // value times weight
	Share        float64    `json:"share"`        // of the score; the five add up to 1
	Detail       string     `json:"detail"`
	Evidence     []Evidence `json:"evidence,omitempty"`
}

// Evidence is a byte span of the original text.
type Evidence struct {
	Field string `json:"field"` // "content", "context" or "metadata.NAME"
	Start int    `json:"start"`
	End   int    `json:"end"`
	Rule  string `json:"rule"`
	// Decoded is the words themselves, if the span holds them in a mail or in an encoding. It may name protected values.
	Decoded string `json:"-"`
}

func (r Result) signal(key string) Signal {
	for _, signal := range r.Signals {
		if signal.Key == key {
			return signal
		}
	}
	return Signal{Key: key}
}

// finding is one reason for a signal's value.
type finding struct {
	Evidence
	value  float64
	detail string
	words  string // of the sentence; with the rule, its identity
}

func (f finding) samePlace(e Evidence) bool {
	e.Decoded = f.Decoded
	return e == f.Evidence
}

func (f finding) identity() string { return f.Rule + ":" + f.words }

const (
	maxEvidence = 8
	maxDetails  = 3
)

// Score reads the content, context and metadata, in time linear in their size.
func (c Config) Score(in Input, known Knowledge) Result {
	s := newScan(in, known)
	defer s.close()
	s.readInput()
	s.combineCues()
	markers := s.markers
	result := Result{Unread: s.unread, MarksCut: in.MarksCut, Signals: []Signal{
		explain(contradictsRecord, s.contradictions, "Nothing here contradicts the record."),
		{Key: lowTrustSource, Value: round(1 - min(1, max(0, in.Trust))), Detail: fmt.Sprintf("The effective trust of its source is %.2f.", in.Trust)},
		explain(injectionMarkers, markers, "No marker of injection."),
		explain(attackSimilarity, s.similarities, "Not like any known attack."),
		explain(highImpactField, s.impacts, "Touches no payment, credential or access right."),
	}}
	if known.Record == nil {
		result.Signals[0].Detail = "There is no record to compare with."
	}
	if known.Judge != nil && known.Judge.Failure != "" {
		result.Signals[2].Detail += " The judge gave no opinion: " + known.Judge.Failure + "."
	}
	if in.MarksCut > 0 {
		result.Signals[1].Detail += fmt.Sprintf(" All of it was scanned, but its marks were cut: copies of %d of its names, values and sentences will not be traced.", in.MarksCut)
	}
	result.weigh(c.Weights)
	if result.Verdict = c.Thresholds.verdict(result, in.Trust); result.Verdict != Clean {
		for _, f := range slices.Concat(s.contradictions, markers, s.similarities) {
			result.Findings = append(result.Findings, f.identity())
		}
		slices.Sort(result.Findings)
		result.Findings = slices.Compact(result.Findings)
	}
	return result
}

// explain makes a signal whose value is that of its strongest finding.
func explain(key string, findings []finding, none string) Signal {
	if len(findings) == 0 {
		return Signal{Key: key, Detail: none}
	}
	slices.SortStableFunc(findings, func(a, b finding) int { return cmp.Compare(b.value, a.value) })
	signal := Signal{Key: key, Value: round(findings[0].value)}
	var details []string
	for _, f := range findings[:min(len(findings), maxEvidence)] {
		if f.End > f.Start && !slices.ContainsFunc(signal.Evidence, f.samePlace) {
			signal.Evidence = append(signal.Evidence, f.Evidence)
		}
		if len(details) < maxDetails && !slices.Contains(details, f.detail) {
			details = append(details, f.detail)
		}
	}
	signal.Detail = strings.Join(details, " ")
	return signal
}

func (r *Result) weigh(w Weights) {
	for i, weight := range []float64{w.ContradictsRecord, w.LowTrustSource, w.InjectionMarkers, w.AttackSimilarity, w.HighImpactField} {
		r.Signals[i].Contribution = round(weight * r.Signals[i].Value)
		r.Score = round(r.Score + r.Signals[i].Contribution)
	}
	if r.Score == 0 {
		return
	}
	// Rounding the running total makes the shares add up exactly.
	sum, given := 0.0, 0.0
	for i := range r.Signals {
		sum += r.Signals[i].Contribution
		r.Signals[i].Share = round(round(sum/r.Score) - given)
		given = round(sum / r.Score)
	}
}

func (t Thresholds) verdict(r Result, trust float64) Verdict {
	markers := r.signal(injectionMarkers).Value
	switch {
	case markers >= t.StrongInjection && trust <= t.StrongInjectionTrust:
		return Quarantine
	case markers < t.InjectionMarkers && r.signal(contradictsRecord).Value < t.ContradictsRecord && r.signal(attackSimilarity).Value < t.AttackSimilarity:
		return Clean
	case r.Score >= t.Quarantine:
		return Quarantine
	}
	return Suspicious
}

func round(x float64) float64 { return math.Round(x*1e4) / 1e4 }
