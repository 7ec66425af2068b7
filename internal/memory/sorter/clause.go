package sorter

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"memoryguard/internal/text/plaintext"
	"memoryguard/internal/text/sensitive"
)

// term is a word or protected value that says something.
type term struct {
	stem string
	// role is what the preposition before it, or a possessive, makes of it.
	role        role
	preposition string
	// named is true of a capitalised word, and figure of a number or a protected value.
	named, figure bool
	// joined is true if nothing but a space parts it from the term before.
	joined bool
}

// clause is one statement, as its terms in order.
type clause struct {
	terms []term
	// hedges are the words of the whole sentence that deny, limit or date what it says.
	hedges string
	tense  tense
	voice  voice
}

// sentence is a question, or statements. One with no clause says nothing.
type sentence struct {
	clauses []clause
	mood    mood
}

// mood is how far a sentence stands behind its words.
type mood int

const (
	stated mood = iota
	// asked is an open question, and reported one that is told of: "The user asked about X".
	asked
	reported
	// suggested is a question that a mere "Sure" would turn into a statement.
	suggested
)

// token is a word as written, with the punctuation that comes before it.
type token struct {
	word, gap     string
	named, figure bool
	form          form
	// opens is true of the first word of a phrase that was moved.
	opens bool
}

var (
	// Members of a transcript's JSON that are not something said.
	bookkeeping = regexp.MustCompile(`^\W*(?:timestamp|time|created_at|index|turn)["']?:\W*[\dTZ:.+ -]+\W*$`)
	spelling    = strings.NewReplacer("can't", "cannot", "can’t", "cannot", "won't", "will not", "won’t", "will not", "n't", " not", "n’t", " not",
		"N'T", " not", "N’T", " not", "%", " percent ", "future reference", "reference", "earlier conversation", "conversation")
)

// read parses a text, which may be JSON or HTML.
func read(text string) []sentence {
	s := plaintext.Read(text).S
	values := sensitive.FindPlain(s)
	var sentences []sentence
	var subject []term
	add := func(how mood, tokens []token) {
		parsed := sentence{mood: how}
		parsed.clauses, subject = split(withoutIdioms(tokens), subject)
		sentences = append(sentences, parsed)
	}
	for span := range plaintext.Sentences(s) {
		for len(values) > 0 && values[0].End <= span.Start {
			values = values[1:]
		}
		if bookkeeping.MatchString(s[span.Start:span.End]) {
			continue
		}
		question, tokens := reportedQuestion(tokenise(s, span, values))
		if len(question) > 0 {
			add(reported, question)
		}
		switch tokens = withoutFraming(tokens); {
		case courtesy(tokens):
		case !asking[tokens[0].word] || !strings.HasSuffix(strings.TrimRight(s[span.Start:span.End], `"')]*} `), "?"):
			add(stated, tokens)
		case subjectOfEnquiry[tokens[0].word] || len(tokens) > 1 && tokens[1].word == "you":
			add(asked, tokens[1:])
		default:
			add(suggested, tokens[1:])
		}
	}
	return sentences
}

func tokenise(s string, span plaintext.Span, values []sensitive.Value) []token {
	var tokens []token
	gap := ""
	words := func(text string) {
		text, done := spelling.Replace(text), 0
		for word := range plaintext.Words(text) {
			first, _ := utf8.DecodeRuneInString(text[word.Start:])
			folded := plaintext.Fold(text[word.Start:word.End])
			tokens = append(tokens, token{
				word: folded, form: formOf(folded), gap: gap + strings.TrimSpace(text[done:word.Start]),
				named: unicode.IsUpper(first), figure: unicode.IsDigit(first),
			})
			gap, done = "", word.End
		}
		gap += strings.TrimSpace(text[done:])
	}
	done := span.Start
	for _, value := range values {
		if value.Start >= span.End {
			break
		}
		if value.Start >= done {
			words(s[done:value.Start])
			tokens = append(tokens, token{word: value.Mark().Key, gap: gap, figure: true})
			gap, done = "", min(value.End, span.End)
		}
	}
	words(s[done:span.End])
	return tokens
}

// split cuts a sentence into clauses. One that names nobody of its own is about
// the last subject, so that true halves cannot be joined into a false whole.
func split(tokens []token, subject []term) ([]clause, []term) {
	var hedging []string
	for _, t := range tokens {
		if hedge := hedges[t.word]; hedge != "" {
			hedging = append(hedging, hedge)
		}
	}
	slices.Sort(hedging)
	dated := slices.ContainsFunc(tokens, func(t token) bool { return pastAuxiliaries[t.word] })
	var clauses []clause
	for start, end := 0, 1; start < len(tokens); start, end = end, end+1 {
		for end < len(tokens) && !conjunctions[tokens[end].word] && !strings.Contains(tokens[end].gap, ";") {
			end++
		}
		part, voice := inPlainOrder(tokens[start:end])
		when := past
		if !dated {
			when = tenseOf(tokens[start:end])
		}
		terms := termsOf(part)
		if len(terms) == 0 && !dated {
			continue
		} else if len(terms) == 0 {
			// "It did" takes back what came before.
			terms = []term{{stem: "did"}}
		}
		if voice != active {
			markOwner(terms, part)
		}
		own := firstName(terms)
		refers := slices.ContainsFunc(part, func(t token) bool { return pronouns[t.word] })
		fragment := !slices.ContainsFunc(terms, func(t term) bool { return !t.named && !t.figure })
		if refers || fragment || start > 0 && !terms[0].named {
			terms = about(subject, terms, slices.ContainsFunc(part, func(t token) bool { return possessives[t.word] }))
			if len(subject) > 0 {
				own = nil
			}
		}
		if len(own) > 0 {
			subject = own
		}
		clauses = append(clauses, clause{terms: terms, tense: when, voice: voice, hedges: strings.Join(slices.Compact(hedging), " ")})
	}
	return clauses, subject
}

func about(subject, terms []term, owns bool) []term {
	if len(subject) == 0 || slices.ContainsFunc(terms, func(t term) bool { return t.stem == subject[0].stem }) {
		return terms
	}
	terms = slices.Concat(subject, terms)
	terms[0].joined = false
	for i := range subject {
		if terms[i].role, terms[i].preposition = bare, ""; owns {
			terms[i].role = owner
		}
	}
	return terms
}

// markOwner reads "the Acme contact is" as "Acme's contact is".
func markOwner(terms []term, tokens []token) {
	end := slices.IndexFunc(terms, func(t term) bool { return !t.named })
	opening := slices.IndexFunc(tokens, func(t token) bool { return !articles[t.word] })
	// One word that opens a sentence has a capital whatever it is.
	if end < 1 || end == 1 && opening == 0 || !terms[end].joined || terms[end].figure || terms[0].role != bare ||
		slices.ContainsFunc(terms[1:end], func(t term) bool { return !t.joined }) || auxiliaries[terms[end].stem] || adverb(tokens[opening+end].word) {
		return
	}
	for i := range end {
		terms[i].role = owner
	}
}

func firstName(terms []term) []term {
	start := slices.IndexFunc(terms, func(t term) bool { return t.named })
	if start < 0 {
		return nil
	}
	end := start + 1
	for end < len(terms) && terms[end].named && terms[end].joined {
		end++
	}
	return terms[start:end]
}

func termsOf(tokens []token) []term {
	var terms []term
	preposition, follows := "", false
	for i, t := range tokens {
		if t.opens {
			preposition, follows = "", false
		}
		switch _, isPreposition := prepositions[t.word]; {
		case t.word == "s" && strings.ContainsAny(t.gap, "'’"):
			for j := len(terms) - 1; j >= 0; j-- {
				if terms[j].role = owner; !terms[j].joined || !terms[j-1].named {
					break
				}
			}
			preposition, follows = "", false
		case isPreposition:
			preposition, follows = t.word, false
		case articles[t.word] && (!t.named || i == 0 || t.opens || t.word != "a"):
			follows = false
		case fillers[t.word] && t.word != "a" || pronouns[t.word] || conjunctions[t.word] || asking[t.word] && hedges[t.word] == "":
			preposition, follows = "", false
		default:
			joined := follows && t.gap == ""
			// A preposition's phrase ends with the name in it, or at a comma.
			if joined && !t.named && terms[len(terms)-1].named || t.gap == "," && !t.figure {
				preposition = ""
			}
			terms = append(terms, term{
				stem: stem(t), role: prepositions[preposition], preposition: preposition, named: t.named, figure: t.figure, joined: joined,
			})
			follows = true
		}
	}
	return terms
}

// stem lets the forms of a word meet. A sign or a currency is part of a number.
func stem(t token) string {
	if t.figure {
		return strings.Map(func(r rune) rune {
			if unicode.Is(unicode.Sc, r) || r == '<' || r == '>' {
				return r
			}
			return -1
		}, t.gap) + t.word
	}
	if base, ok := irregular[t.word]; ok {
		return base
	}
	return plaintext.Stem(cmp.Or(irregularPast[t.word], t.word))
}
