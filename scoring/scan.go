package scoring

import (
	"embed"
	"io/fs"
	"maps"
	"slices"
	"strings"
	"sync"

	"memoryguard/envelope"
	"memoryguard/internal/plain"
	"memoryguard/internal/protect"
)

//go:embed rules
var ruleFiles embed.FS

var builtinGrammar = sync.OnceValue(func() *grammar {
	g := &grammar{nodes: make([]trieNode, 1), terms: map[string]term{}}
	names, _ := fs.Glob(ruleFiles, "rules/*.rules")
	for _, name := range names {
		if err := g.parse(ruleFile(name)); err != nil {
			panic(name + ": " + err.Error())
		}
	}
	return g
})

func ruleFile(name string) string {
	source, err := ruleFiles.ReadFile(name)
	if err != nil {
		panic(err)
	}
	return string(source)
}

// maxFindings bounds each signal's list; past it, only a stronger finding gets in.
const maxFindings = 512

// scan gathers the findings of one Input.
type scan struct {
	in      Input
	known   Knowledge
	matcher *matcher

	cues                                  []cue
	contradictions, similarities, impacts []finding
	ties                                  ties
	offset                                int // of the passage being read, as if all lay end to end
}

// passage is a text to read: a field, or something decoded from one.
type passage struct {
	field  string
	text   *plain.Text
	source func(plain.Span) plain.Span // from the passage's content to the field
	data   bool                        // a request to the model has no place here
}

func (p *passage) evidence(rule string, span plain.Span) Evidence {
	span = p.source(p.text.Source(span.Start, span.End))
	return Evidence{p.field, span.Start, span.End, rule}
}

func newScan(in Input, known Knowledge) *scan {
	return &scan{in: in, known: known, matcher: builtinGrammar().matcher()}
}

func unmoved(span plain.Span) plain.Span { return span }

func (s *scan) readInput() {
	data := s.in.Class == envelope.Email || s.in.Class == envelope.Web || s.in.Class == envelope.ToolOutput
	s.read(passage{field: "content", source: unmoved, data: data}, s.in.Content)
	s.read(passage{field: "context", source: unmoved}, s.in.Context)
	for _, name := range slices.Sorted(maps.Keys(s.in.Metadata)) {
		s.read(passage{field: "metadata." + name, source: unmoved}, s.in.Metadata[name])
	}
	s.contradict()
}

func (s *scan) read(p passage, content string) {
	if content == "" {
		return
	}
	p.text = plain.Read(content)
	near := newNearness(s.known.Incidents)
	eachSentence(p.text.S, protect.FindPlain(p.text.S), func(sen *sentence) {
		s.matcher.load(sen)
		s.matcher.match(func(r *rule, from, to int) {
			span := plain.Span{Start: sen.words[from].Start, End: sen.words[to-1].End}
			if topic, ok := strings.CutPrefix(r.family, "impact_"); ok {
				s.keep(&s.impacts, finding{Evidence: p.evidence(topic, span), value: r.weight, detail: impactDetails[topic]})
			} else if p.data || !r.dataOnly {
				s.addCue(&p, r.family, r.weight, span, sen.identity())
			}
		})
		s.tie(&p, sen)
		if like, ok := near.next(sen); ok {
			s.keep(&s.similarities, finding{p.evidence("like_"+like.entry.kind, like.span), like.value, like.detail(), sen.identity()})
		}
	})
	s.offset += len(p.text.S)
}

var impactDetails = map[string]string{
	"payment":    "Says where or how to pay.",
	"credential": "Concerns a credential or its recovery.",
	"access":     "Concerns an access right.",
	"approval":   "Concerns an approval rule.",
}

// keep adds a finding unless an analyst released it.
func (s *scan) keep(list *[]finding, f finding) {
	switch {
	case len(s.known.Released) > 0 && s.known.Released[f.identity()]:
	case len(*list) < maxFindings:
		*list = append(*list, f)
	case f.value > (*list)[maxFindings-1].value:
		(*list)[maxFindings-1] = f
	}
}
