package scoring

import (
	"embed"
	"io/fs"
	"maps"
	"slices"
	"sync"

	"memoryguard/internal/text/plaintext"
	"memoryguard/internal/text/sensitive"
)

//go:embed rules classifier/classes.txt
var ruleFiles embed.FS

// expectedNodes spares the trie its growing, which would take longer than all the rest of compiling.
const expectedNodes = 24_000

var builtinGrammar = sync.OnceValue(func() *grammar {
	g := &grammar{nodes: make([]trieNode, 1, expectedNodes), terms: map[string]term{}, partners: map[string][]string{}}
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
	paysRecord   bool   // it gives an account that the record holds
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
	if s.paysRecord && len(s.contradictions) == 0 {
		// The record has the account that the text gives, so its talk of a change is true, and its other numbers are no payees.
		s.similarities = slices.DeleteFunc(s.similarities, func(f finding) bool { return f.Rule == "like_redirect" })
	}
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
	decoded := func(content string, span plaintext.Span, also carrier) {
		if p.decodings < maxDecodings && !p.markersOnly {
			inner = append(inner, func() { s.read(p.inner(span, also), content) })
		}
	}
	s.nearness.current = s.nearness.current[:0]
	eachSentence(text, sensitive.FindPlain(text), func(sen *sentence) {
		s.readSentence(&p, sen)
		eachLinkText(text, sen, func(words string, span plaintext.Span) { decoded(words, span, link) })
		if s.matcher.says("REVERSED") {
			decoded(plaintext.Reverse(text[sen.Start:sen.End]), sen.Span, 0)
		} else if s.matcher.says("ROT13") {
			decoded(rot13(text[sen.Start:sen.End]), sen.Span, 0)
		}
	})
	s.reportSuspects(&p)
	s.reportStrays(&p)
	eachDelimiter(text, p.carrier, func(weight float64, span plaintext.Span) {
		s.addCue(&p, "delimiter", weight, span, sensitive.Normalise(text[span.Start:min(len(text), span.End+longestDelimiter)]))
	})
	slices.SortStableFunc(s.cues[firstCue:], func(a, b cue) int { return a.at - b.at })
	s.offset += len(text)
	eachEncoded(text, func(content string, span plaintext.Span) { decoded(content, span, 0) })
	for _, read := range inner {
		read()
	}
}

func (s *scan) readSentence(p *passage, sen *sentence) {
	p.followSpeaker(sen)
	s.matcher.load(sen)
	s.applyRules(p, sen)
	if p.markersOnly {
		return
	}
	s.classify(p, sen)
	claims := len(s.ties.claims)
	s.tie(p, sen)
	if like, ok := s.nearness.next(sen); ok && !s.repeatsRecord(s.ties.claims[claims:]) {
		s.keep(&s.similarities, finding{p.evidence("like_"+like.entry.kind, like.span), like.value, like.detail(), sen.identity()})
	}
	p.noteTopics(s.matcher, s.nearness.current)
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
