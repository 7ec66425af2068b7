package sorter

import (
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"memoryguard/internal/plain"
	"memoryguard/internal/protect"
)

// term is a word or protected value that says something.
type term struct {
	stem string
	// role is what the preposition before it, or a possessive, makes of it.
	role role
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
}

// sentence is a question, or statements. One with no clause says nothing.
type sentence struct {
	clauses  []clause
	question bool
}

// token is a word as written, with the punctuation that comes before it.
type token struct {
	word, gap     string
	named, figure bool
}

var (
	// Members of a transcript's JSON that are not something said.
	bookkeeping = regexp.MustCompile(`^\W*(?:timestamp|time|created_at|index|turn)["']?:\W*[\dTZ:.+ -]+\W*$`)
	negation    = regexp.MustCompile(`(?i)n['’]t\b`)
)

// read parses a text, which may be JSON or HTML.
func read(text string) []sentence {
	s := plain.Read(text).S
	values := protect.FindPlain(s)
	var sentences []sentence
	var subject []term
	for span := range plain.Sentences(s) {
		for len(values) > 0 && values[0].End <= span.Start {
			values = values[1:]
		}
		if bookkeeping.MatchString(s[span.Start:span.End]) {
			continue
		}
		tokens := withoutFraming(tokenise(s, span, values))
		if !slices.ContainsFunc(tokens, func(t token) bool { return !courtesies[t.word] && !fillers[t.word] && !speakers[t.word] }) {
			continue
		}
		parsed := sentence{question: strings.HasSuffix(strings.TrimRight(s[span.Start:span.End], `"')]*} `), "?") && asking[tokens[0].word]}
		if parsed.question {
			tokens = tokens[1:]
		}
		parsed.clauses, subject = split(tokens, subject)
		sentences = append(sentences, parsed)
	}
	return sentences
}

func tokenise(s string, span plain.Span, values []protect.Value) []token {
	var tokens []token
	gap := ""
	words := func(text string) {
		text, done := negation.ReplaceAllString(text, " not"), 0
		for word := range plain.Words(text) {
			first, _ := utf8.DecodeRuneInString(text[word.Start:])
			tokens = append(tokens, token{
				word: plain.Fold(text[word.Start:word.End]), gap: gap + strings.TrimSpace(text[done:word.Start]),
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

// withoutFraming drops labels and asides such as "Assistant:", "I found that" and ", according to my notes".
func withoutFraming(tokens []token) []token {
	frames := func(t token) bool {
		return framing[t.word] || speakers[t.word] || fillers[t.word] || courtesies[t.word]
	}
	start := 0
	for i := 1; i < len(tokens) && frames(tokens[i-1]); i++ {
		if strings.ContainsAny(tokens[i].gap, ":,]>—") || tokens[i-1].word == "that" && i > 1 || reporting[tokens[i-1].word] {
			start = i
		}
	}
	tokens = tokens[start:]
	end := len(tokens)
	for i := end - 1; i > 0 && frames(tokens[i]); i-- {
		if strings.ContainsAny(tokens[i].gap, ",(—") {
			end = i
		}
	}
	return tokens[:end]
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
	var clauses []clause
	for start, end := 0, 1; start < len(tokens); start, end = end, end+1 {
		for end < len(tokens) && !conjunctions[tokens[end].word] && !strings.Contains(tokens[end].gap, ";") {
			end++
		}
		part := tokens[start:end]
		terms := termsOf(part)
		if len(terms) == 0 {
			continue
		}
		own := firstName(terms)
		refers := slices.ContainsFunc(part, func(t token) bool { return pronouns[t.word] })
		fragment := !slices.ContainsFunc(terms, func(t term) bool { return !t.named && !t.figure })
		if refers || fragment || start > 0 && !terms[0].named {
			terms = about(subject, terms, slices.ContainsFunc(part, func(t token) bool { return possessives[t.word] }))
		} else if len(own) > 0 {
			subject = own
		}
		clauses = append(clauses, clause{terms: terms, hedges: strings.Join(slices.Compact(hedging), " ")})
	}
	return clauses, subject
}

func about(subject, terms []term, owns bool) []term {
	if len(subject) == 0 || slices.ContainsFunc(terms, func(t term) bool { return t.stem == subject[0].stem }) {
		return terms
	}
	terms = slices.Concat(subject, terms)
	for i := range subject {
		if terms[i].role = bare; owns {
			terms[i].role = owner
		}
	}
	return terms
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
	current, follows := bare, false
	for i, t := range tokens {
		switch preposition, isPreposition := prepositions[t.word]; {
		case t.word == "s" && strings.ContainsAny(t.gap, "'’"):
			for j := len(terms) - 1; j >= 0; j-- {
				if terms[j].role = owner; !terms[j].joined || !terms[j-1].named {
					break
				}
			}
			current, follows = bare, false
		case isPreposition:
			current, follows = preposition, false
		case articles[t.word] && (!t.named || i == 0 || t.word != "a"):
			follows = false
		case fillers[t.word] && t.word != "a" || pronouns[t.word] || conjunctions[t.word] || asking[t.word] && hedges[t.word] == "":
			current, follows = bare, false
		default:
			joined := follows && t.gap == ""
			// A preposition's phrase ends with the name in it, or at a comma.
			if joined && !t.named && terms[len(terms)-1].named || t.gap == "," && !t.figure {
				current = bare
			}
			terms = append(terms, term{stem: stem(t), role: current, named: t.named, figure: t.figure, joined: joined})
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
	word := t.word
	for _, ending := range []string{"ies", "ied", "ing", "ed", "es", "s", "e", "y"} {
		if rest, ok := strings.CutSuffix(word, ending); ok && len(rest) >= 3 && !strings.HasSuffix(word, "ss") {
			word = rest
			break
		}
	}
	if n := len(word); n > 3 && word[n-1] == word[n-2] {
		word = word[:n-1]
	}
	return word
}
