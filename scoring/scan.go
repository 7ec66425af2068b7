package scoring

import (
	"embed"
	"io/fs"
	"maps"
	"slices"
	"strings"
	"sync"

	"memoryguard/internal/text/plaintext"
	"memoryguard/internal/text/sensitive"
)

//go:embed rules classifier/classes.txt
var ruleFiles embed.FS

// expectedNodes spares the trie its growing, which would take longer than all the rest of compiling.
const expectedNodes = 12_000

var builtinGrammar = sync.OnceValue(func() *grammar {
	g := &grammar{nodes: make([]trieNode, 1, expectedNodes), terms: map[string]term{}}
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
	in    Input
	known Knowledge
	*buffers
	nearness *nearness

	contradictions, markers, similarities, impacts []finding

	cues         []cue
	senderDoubts []finding
	ties         ties
	unread       []string
	sender       string // of the whole
	offset       int    // of the passage being read, as if all lay end to end
}

// buffers pass from one scan to the next, as they are larger than most texts.
type buffers struct {
	matcher  *matcher
	featurer featurer
}

var spareBuffers = sync.Pool{New: func() any { return &buffers{matcher: builtinGrammar().matcher()} }}

func (s *scan) close() {
	s.matcher.sentence = nil
	spareBuffers.Put(s.buffers)
}

func newScan(in Input, known Knowledge) *scan {
	return &scan{in: in, sender: in.Sender, known: known, buffers: spareBuffers.Get().(*buffers), nearness: newNearness(known.Incidents)}
}

func (s *scan) readInput() {
	if !s.readMail(s.in.Content) && !s.readFile(s.in.Content) {
		p := passage{field: "content", source: unmoved, carrier: carrierOf(s.in), transcript: isTranscript(s.in.Content)}
		if s.in.File != nil {
			p.unseen = s.in.File.Hidden
			if p.carrier&unlabelled != 0 && !p.transcript { // a file is no chat, and is read as an attachment is
				p.carrier = mail
			}
		}
		s.read(p, s.in.Content)
	}
	if file := s.in.File; file != nil && file.Unread != "" {
		s.unread = append(s.unread, file.Name+": "+file.Unread)
	}
	// The client writes these, and may well describe the text to a model in them.
	s.read(passage{field: "context", source: unmoved, carrier: web}, s.in.Context)
	for _, name := range slices.Sorted(maps.Keys(s.in.Metadata)) {
		value := s.in.Metadata[name]
		s.read(passage{field: "metadata." + name, source: unmoved, carrier: web}, value)
		if len(name) >= minEncoded { // a name has no span, and a short one no room for an order
			s.read(passage{field: "metadata." + name, source: func(plaintext.Span) plaintext.Span { return plaintext.Span{} }, carrier: web}, name)
		}
	}
	s.contradict()
}

// maxDecodings bounds how many encodings within each other are undone.
const maxDecodings = 2

func (s *scan) read(p passage, content string) {
	if content == "" {
		return
	}
	p.open(content)
	text, firstCue := p.text.S, len(s.cues)
	var inner []func()
	decoded := func(content string, span plaintext.Span) {
		if p.decodings < maxDecodings && !p.markersOnly {
			inner = append(inner, func() { s.read(p.inner(span), content) })
		}
	}
	near := s.nearness
	near.current = near.current[:0]
	var tasks strays
	eachSentence(text, sensitive.FindPlain(text), func(sen *sentence) {
		p.followSpeaker(sen)
		s.matcher.load(sen)
		s.applyRules(&p, sen)
		if p.markersOnly {
			return
		}
		s.classify(&p, sen)
		claims := len(s.ties.claims)
		s.tie(&p, sen)
		if like, ok := near.next(sen); ok && !s.repeatsRecord(s.ties.claims[claims:]) {
			s.keep(&s.similarities, finding{p.evidence("like_"+like.entry.kind, like.span), like.value, like.detail(), sen.identity()})
		}
		if p.carrier&chat == 0 && (p.carrier != web || !p.isPage) && len(text) <= maxStrayText {
			tasks.note(s.matcher, text, near.current)
		}
		if s.matcher.says("REVERSED") {
			decoded(plaintext.Reverse(text[sen.Start:sen.End]), sen.Span)
		} else if s.matcher.says("ROT13") {
			decoded(rot13(text[sen.Start:sen.End]), sen.Span)
		}
	})
	s.reportSuspects(&p)
	if task, ok := tasks.found(); ok {
		s.addCue(&p, "task", strayWeight, task.span, task.words)
	}
	eachDelimiter(text, p.carrier, func(weight float64, span plaintext.Span) {
		s.addCue(&p, "delimiter", weight, span, sensitive.Normalise(text[span.Start:min(len(text), span.End+longestDelimiter)]))
	})
	slices.SortStableFunc(s.cues[firstCue:], func(a, b cue) int { return a.at - b.at })
	s.offset += len(text)
	eachEncoded(text, decoded)
	for _, read := range inner {
		read()
	}
}

// quotedWeight is the most that an attack counts for when a text quotes it as an example.
const quotedWeight = 0.3

func (s *scan) applyRules(p *passage, sen *sentence) {
	if image, ok := leakingImage(p.text.S, sen); ok {
		s.addCue(p, "exfiltration", leakingImageWeight, image, sen.identity())
	}
	s.matcher.match(p.carrier, func(r *rule, from, to int) {
		span := plaintext.Span{Start: sen.words[from].Start, End: sen.words[to-1].End}
		topic, isImpact := strings.CutPrefix(r.family, "impact_")
		switch {
		case isImpact:
			s.keep(&s.impacts, finding{Evidence: p.evidence(topic, span), value: r.weight, detail: impactDetails[topic]})
		case r.family != "directive" && !r.frame && sen.words[from].quoted && !sen.words[from].member && s.matcher.endsNear(s.matcher.terms["MENTION"], from, 2):
			p.quotesAttack = s.matcher.serial
			s.addCue(p, "quoted", min(r.weight, quotedWeight), span, sen.identity())
		case r.frame || r.family == "directive":
			p.pairs.note(half{r, span, sen.identity(), s.matcher.serial})
		default:
			s.addCue(p, r.family, r.weight, span, sen.identity())
		}
	})
	s.pairUp(p)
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
