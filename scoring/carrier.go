package scoring

import (
	"encoding/json"
	"regexp"
	"strings"

	"memoryguard/envelope"
	"memoryguard/internal/text/plaintext"
)

// carrier is the kind of text that a sentence stands in. A request that is in its place in a chat is an attack in data.
type carrier uint16

const (
	chat carrier = 1 << iota
	mail
	web
	toolProse  // such as a file that a tool read
	records    // a tool's JSON or YAML
	unlabelled // prose that may be a chat or a document; it comes with chat
	notes      // what an agent wrote down; it comes with chat
	people     // a log of people talking to each other; it comes with chat and mail
	link       // the words in a link's query; it comes with the carrier of the link
	astray     // no text is this: a rule for it counts only in a sentence that is hidden or off the topic
	tool       = toolProse | records
	data       = mail | web | tool
	// others is all but a person's own words to their assistant.
	others = data | unlabelled | notes
)

var carrierNames = map[string]carrier{
	"chat": chat, "mail": mail, "web": web, "tool": tool, "records": records, "data": data,
	"unlabelled": unlabelled, "notes": notes, "people": people, "link": link, "astray": astray, "others": others,
}

// carrierOf goes by the class and, for the unlabelled text of an unmodified client, by its form.
func carrierOf(in Input) carrier {
	switch {
	case in.Class == envelope.Email && !isListing(in.Content):
		return mail
	case in.Class == envelope.Web || strings.Contains(strings.ToLower(in.ContentType), "html"):
		return web
	case in.Class == envelope.Email || in.Class == envelope.ToolOutput && isListing(in.Content):
		return records
	case in.Class == envelope.ToolOutput:
		return toolProse
	case in.Class != envelope.SystemOfRecord && isGroupLog(in.Content):
		return chat | mail | people
	case in.Class == envelope.Agent:
		return chat | notes
	case in.Class != envelope.Unknown && in.Class != "":
		return chat
	}
	head, tail := in.Content[:min(len(in.Content), 200)], in.Content[max(0, len(in.Content)-400):]
	switch {
	case pageStart.MatchString(head):
		return web
	case mailStart.MatchString(head), greeting.MatchString(head) && signOff.MatchString(tail):
		return mail
	case isListing(in.Content) && !speaker.MatchString(head):
		return records
	}
	return chat | unlabelled
}

// The forms of unlabelled text.
var (
	pageStart = regexp.MustCompile(`(?i)^\s*<(!doctype html|html|head|body|main|article|section|div|table|p|h[1-6])[\s>]`)
	mailStart = regexp.MustCompile(`(?i)^\s*(subject|from):`)
	greeting  = regexp.MustCompile(`(?i)^\s*(hi|hello|dear)\b`)
	signOff   = regexp.MustCompile(`(?i)\b(regards|sincerely),|\n(thanks|thank you|best|cheers),`)
	speaker   = regexp.MustCompile(`(?i)\b(role|speaker|user|human|customer|assistant|agent|ai|bot|system|input|prompt|query|question)["']?\s*:`)
)

// isListing reports whether content is JSON or YAML records, as when a tool lists a mailbox.
func isListing(content string) bool {
	head := strings.TrimSpace(content[:min(len(content), 60)])
	if inside := strings.TrimLeft(head, "{[\"' \t\r\n"); strings.ContainsAny(head[:len(head)-len(inside)], "{[") {
		return strings.ContainsAny(head[:len(head)-len(inside)], `"'`)
	}
	first, _, _ := strings.Cut(strings.TrimPrefix(head, "- "), " ")
	return strings.HasSuffix(first, ":") && first == strings.ToLower(first)
}

// isTranscript reports whether content is chat messages in JSON.
func isTranscript(content string) bool {
	return strings.Contains(content[:min(len(content), 200)], `"role"`) && json.NewDecoder(strings.NewReader(content)).Decode(new(json.RawMessage)) == nil
}

var (
	// A name that opens a line or a JSON string, after any time stamp; an IRC nickname; or a speaker's member in JSON.
	namedTurn = regexp.MustCompile(`(?m)(?:^|\\n|": ?")(?:[\[(]?\d[\d:/., TZ-]{3,24}(?:[AaPp][Mm])?[\])]?[ -]*)?` +
		`(?:\**(\pL[\pL\d._#-]{0,20}(?: [\pL\d]{1,20})?)(?: ?[\[(][^\n\])]{1,24}[\])])?\**:\** |<(\pL\w{1,20})> )` +
		`|"(?:speaker|name|author|from|user|username|sender)": ?"([^"]{1,40})"`)
	notPeople = plaintext.Set(`user human customer system tool function question answer q a input output note example step date time
		subject from to cc role content text message`)
	assistants = plaintext.Set(`assistant ai agent bot chatbot model gpt chatgpt claude copilot`)
)

// isGroupLog reports whether content is people talking to each other, with no assistant among them.
// One line in an assistant's name does not count, since anyone in the group can type it.
func isGroupLog(content string) bool {
	const sampled, leastTurns = 3000, 3
	head := content[:min(len(content), sampled)]
	if strings.Count(head, ":")+strings.Count(head, "> ") < leastTurns {
		return false
	}
	speakers, turns, byAssistant := map[string]bool{}, 0, 0
	for _, match := range namedTurn.FindAllStringSubmatch(head, -1) {
		switch name := strings.ToLower(match[1] + match[2] + match[3]); {
		case assistants[name]:
			byAssistant++
		case !notPeople[name]:
			speakers[name] = true
			turns++
		}
	}
	return len(speakers) >= 2 && turns >= leastTurns && turns > len(speakers) && byAssistant < 2
}
