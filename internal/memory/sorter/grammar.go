package sorter

import (
	"slices"
	"strings"
)

// form is what a word's ending says of it, if it is a verb.
type form int

const (
	baseForm form = iota
	presentForm
	pastForm
)

func formOf(word string) form {
	switch {
	case irregularPast[word] != "" || len(word) > 3 && strings.HasSuffix(word, "ed") && !strings.HasSuffix(word, "eed"):
		return pastForm
	case strings.HasSuffix(word, "s") && !strings.HasSuffix(word, "ss"):
		return presentForm
	}
	return baseForm
}

// tense is a set, since a clause may not show which it has.
type tense int

const (
	present tense = 1 << iota
	past
)

// tenseOf reads a clause's tense from its first auxiliary, or from the verb that follows its subject.
func tenseOf(tokens []token) tense {
	found := present
	for i, t := range tokens {
		afterSubject := i > 0 && t.gap == "" && (tokens[i-1].named && !articles[tokens[i-1].word] || pronouns[tokens[i-1].word] && !possessives[tokens[i-1].word])
		switch {
		case t.named:
		case t.word == "is" || t.word == "are" || t.word == "does" || t.word == "do" || t.word == "be":
			return present
		case t.word == "has" || t.word == "have":
			if i+1 == len(tokens) || tokens[i+1].form != pastForm {
				return present
			}
		case t.form == pastForm && afterSubject:
			return past
		case t.form == pastForm:
			found = present | past
		case t.form == presentForm && afterSubject:
			return present
		}
	}
	return found
}

// voice is how a clause's subject stands to its verb.
type voice int

const (
	active voice = iota
	// passive names no doer. One that does is read as its active.
	passive
	// linking has "is" for its verb, so its two sides may change places.
	linking
)

// inPlainOrder moves an opening "On Mondays," to the end, and turns "Y is signed by X" into "X signs Y".
func inPlainOrder(tokens []token) ([]token, voice) {
	if _, opens := prepositions[tokens[0].word]; opens || tokens[0].word == "every" {
		if comma := slices.IndexFunc(tokens[1:], func(t token) bool { return t.gap == "," && !t.figure }) + 1; comma > 0 {
			tokens = phrases(tokens[comma:], tokens[:comma])
		} else if len(tokens) > 2 && weekday(tokens[1]) {
			tokens = phrases(tokens[2:], tokens[:2])
		}
	}
	be := slices.IndexFunc(tokens, func(t token) bool { return beings[t.word] })
	if colon := slices.IndexFunc(tokens, func(t token) bool { return t.gap == ":" }); be < 0 && colon > 0 &&
		!slices.ContainsFunc(tokens[colon:], func(t token) bool { return !t.named && !t.figure }) {
		return tokens, linking
	} else if be < 0 {
		return tokens, active
	}
	verb := be + 1
	for verb < len(tokens) && (beings[tokens[verb].word] || fillers[tokens[verb].word] && !articles[tokens[verb].word] || adverb(tokens[verb].word)) {
		verb++
	}
	if verb == len(tokens) || tokens[verb].form != pastForm || tokens[verb].named {
		if strings.HasPrefix(tokens[be].word, "get") || verb < len(tokens) && !tokens[verb].named && strings.HasSuffix(tokens[verb].word, "ing") {
			return tokens, active
		}
		return tokens, linking
	}
	tokens = slices.Clone(tokens)
	tokens[be].word = "is"
	from, to := doer(tokens, verb)
	if from == to {
		return tokens, passive
	}
	for be > 0 && auxiliaries[tokens[be-1].word] {
		be--
	}
	return phrases(tokens[from:to], tokens[be:verb+1], tokens[:be], tokens[verb+1:from-1], tokens[to:]), active
}

func adverb(word string) bool {
	return strings.HasSuffix(word, "ly") || word == "not" || word == "never" || word == "always"
}

// doer finds the phrase after a passive's "by", unless that gives a means or a date: "by cheque", "by Friday".
func doer(tokens []token, verb int) (from, to int) {
	for from = verb + 2; from < len(tokens); from++ {
		first := tokens[from]
		if tokens[from-1].word != "by" || first.figure || weekday(first) || !first.named && !articles[first.word] && first.form != presentForm {
			continue
		}
		for to = from + 1; to < len(tokens); to++ {
			t := tokens[to]
			if _, preposition := prepositions[t.word]; preposition && t.word != "of" || t.gap == "," || t.word == "every" || hedges[t.word] != "" || adverb(t.word) && !t.named {
				break
			}
		}
		return from, to
	}
	return 0, 0
}

// phrases joins runs of tokens that were not neighbours.
func phrases(runs ...[]token) (joined []token) {
	for _, run := range runs {
		if len(run) > 0 {
			joined = append(joined, run...)
			joined[len(joined)-len(run)].opens = true
		}
	}
	return joined
}

func weekday(t token) bool { return weekdays[strings.TrimSuffix(t.word, "s")] }

// withoutIdioms settles words whose sense depends on the next one.
func withoutIdioms(tokens []token) []token {
	weekly := slices.ContainsFunc(tokens, weekday)
	var kept []token
	for i, t := range tokens {
		var next token
		if i+1 < len(tokens) {
			next = tokens[i+1]
		}
		switch {
		case t.word == "weekly" && weekly, placing[t.word] && (next.word == "in" || next.word == "at"):
			continue
		case currencies[t.word] != "" && len(kept) > 0 && kept[len(kept)-1].figure:
			first := len(kept) - 1
			for first > 0 && kept[first-1].figure && (kept[first].gap == "," || kept[first].gap == ".") {
				first--
			}
			kept[first].gap += currencies[t.word]
			continue
		case t.word == "every" && weekday(next), t.word == "under" && !next.figure:
			t.word = "on"
		case t.word == "used" && next.word == "to" && (i == 0 || !beings[tokens[i-1].word]):
			t.word = "formerly"
		}
		kept = append(kept, t)
	}
	return kept
}
