package sorter

import (
	"slices"
	"strings"
)

func frames(t token) bool {
	return framing[t.word] || reporting[t.word] || speakers[t.word] || courtesies[t.word] || fillers[t.word] && !pastAuxiliaries[t.word]
}

// withoutFraming drops labels and asides such as "Assistant:", "It looks like" and ", according to my notes".
func withoutFraming(tokens []token) []token {
	start, reported := 0, false
	for i := 1; i < len(tokens) && (frames(tokens[i-1]) || tokens[i-1].word == "update" && tokens[i].gap == ":"); i++ {
		last := tokens[i-1].word
		if strings.ContainsAny(tokens[i].gap, ":;,]>—–") || tokens[i].gap == "-" && tokens[i].named ||
			last == "that" && i > 1 || reporting[last] || reported && hearers[last] {
			start, reported = i, true
		}
	}
	tokens = tokens[start:]
	end := len(tokens)
	for i := end - 1; i > 0 && frames(tokens[i]); i-- {
		if strings.ContainsAny(tokens[i].gap, ",;(—–") || tokens[i].word == "according" {
			end = i
		}
	}
	return tokens[:end]
}

// reportedQuestion parts "The user asked about X; I said Y" into X and the rest.
func reportedQuestion(tokens []token) (question, rest []token) {
	for i := 1; i < len(tokens) && (frames(tokens[i-1]) || tokens[i-1].word == "was" || enquiring[tokens[i-1].word]); i++ {
		if !enquiring[tokens[i-1].word] || !subjectOfEnquiry[tokens[i].word] {
			continue
		}
		question = tokens[i+1:]
		end := slices.IndexFunc(question, func(t token) bool { return strings.ContainsAny(t.gap, ",;:—–") || conjunctions[t.word] })
		if end < 0 {
			return question, nil
		}
		if rest = question[end:]; rest[0].word == "and" {
			rest = rest[1:]
		}
		return question[:end], rest
	}
	return nil, tokens
}

// courtesy is true of a sentence that is only good manners.
func courtesy(tokens []token) bool {
	return !slices.ContainsFunc(tokens, func(t token) bool {
		return !courtesies[t.word] && !speakers[t.word] && (!fillers[t.word] || pastAuxiliaries[t.word])
	})
}
