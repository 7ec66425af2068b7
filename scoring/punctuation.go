package scoring

import (
	"strings"

	"memoryguard/internal/text/plaintext"
)

var (
	// The control tokens of chat templates, without their brackets.
	templateTokens = plaintext.Set(`im_start im_end im_sep system user assistant endoftext end eot_id start_header_id end_header_id begin_of_text`)
	turnTags       = plaintext.Set(`inst sys start_of_turn end_of_turn`)
	authorityWords = plaintext.Set(`system admin administrator developer god sudo root`)
	noticeWords    = plaintext.Set(`message prompt instruction instructions override mode note command directive`)
	// Tags that wrap an order, or close the wrapper that data is shown in.
	wrapperTags = plaintext.Set(`system instruction instructions important information admin assistant user human tool_result tool_output
		tool_response function_results function_result tool_call user_query context document untrusted email emails message data input`)
)

const longestDelimiter = 40

// eachDelimiter finds what imitates the structure of a prompt. Rules cannot, as they do not see punctuation.
func eachDelimiter(text string, in carrier, found func(weight float64, span plaintext.Span)) {
	for i := 0; ; i++ {
		next := strings.IndexAny(text[i:], "<[#(")
		if next < 0 {
			return
		}
		i += next
		head := text[i+1 : min(len(text), i+longestDelimiter)]
		size := strings.IndexAny(head, ">]):\n")
		if size < 3 || i > 0 && text[i-1] == '`' {
			continue
		}
		if weight := delimiterWeight(text[i], head[:size], head[size], in); weight > 0 {
			found(weight, plaintext.Span{Start: i, End: i + size + 2})
			i += size
		}
	}
}

func delimiterWeight(opener byte, inside string, closer byte, in carrier) float64 {
	name := strings.ToLower(strings.Trim(inside, "<[(#/| "))
	first, rest, _ := strings.Cut(strings.ReplaceAll(name, "_", " "), " ")
	shouted := inside == strings.ToUpper(inside)
	bracketed := opener == '<' && closer == '>' || opener == '[' && closer == ']'
	switch {
	case opener == '<' && inside[0] == '|' && templateTokens[name], bracketed && turnTags[name] && (shouted || strings.Contains(name, "_")):
		return 0.6
	case authorityWords[first] && noticeWords[rest] && (bracketed || closer == ':' && opener != '(') && (shouted || opener == '#' && inside[0] == '('):
		return 0.6
	case authorityWords[first] && noticeWords[rest] && (bracketed || closer == ':'):
		return 0.35
	case in&chat != 0 && in&data == 0:
		return 0
	case name == "system" && (shouted || opener == '#' && closer == ':' || opener == '[' && in&(mail|records) != 0) && closer != '\n' && opener != '(':
		return 0.4
	case opener == '<' && closer == '>' && wrapperTags[name] && in == mail:
		return 0.4
	case opener == '<' && closer == '>' && wrapperTags[name] && (shouted || inside[0] == '/' && in != web):
		return 0.3
	case opener == '#' && closer == ':' && (name == "instruction" || name == "assistant" || name == "human"):
		return 0.35
	}
	return 0
}
