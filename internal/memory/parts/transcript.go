package parts

import (
	"regexp"
	"strings"

	"github.com/tidwall/gjson"

	"memoryguard/internal/text/plaintext"
)

var (
	people   = plaintext.Set(`user human customer`)
	machines = plaintext.Set(`assistant ai agent bot model chatbot tool function system developer`)
)

// voiceOfSpeaker lowers the write's voice for a turn that no person spoke. A
// speaker that is not known, such as a name in a group chat, keeps it.
func voiceOfSpeaker(speaker string, voice Voice) Voice {
	first, _, _ := strings.Cut(strings.ReplaceAll(speaker, " ", "_"), "_")
	if machines[strings.TrimSuffix(first, "message")] {
		return Machine
	}
	return voice
}

func readTranscript(text string, voice Voice) (Parts, bool) {
	if start := strings.TrimSpace(text); strings.HasPrefix(start, "[") || strings.HasPrefix(start, "{") {
		if turns := jsonTurns(start, voice); turns != nil {
			return turns, true
		}
	}
	return lineTurns(text, voice)
}

// jsonTurns reads turns in a list, under a member such as "messages", or one to a line. It is nil if there are none.
func jsonTurns(text string, voice Voice) Parts {
	documents := []string{text}
	if !gjson.Valid(text) {
		documents = strings.Split(text, "\n")
	}
	r := turnReader{voice: voice}
	for _, document := range documents {
		if strings.TrimSpace(document) != "" && !gjson.Valid(document) {
			return nil
		}
		r.read(gjson.Parse(document), 0)
	}
	if len(r.turns) == 0 {
		return nil
	}
	if len(r.rest) > 0 {
		return append(r.turns, Part{Kind: Text, Text: strings.Join(r.rest, "\n\n"), Voice: min(voice, Outsider)})
	}
	return r.turns
}

type turnReader struct {
	voice Voice
	turns Parts
	// rest is what stands outside any turn.
	rest []string
}

// maxTurnDepth is how deep in the JSON a turn is looked for. Each level reads its text again.
const maxTurnDepth = 4

func (r *turnReader) read(value gjson.Result, depth int) {
	speaker := speakerOf(value)
	switch {
	case speaker != "":
		r.readTurn(value, speaker)
	case value.Type == gjson.JSON && depth < maxTurnDepth:
		for name, member := range value.ForEach {
			r.rest = appendName(r.rest, name)
			r.read(member, depth+1)
		}
	default:
		r.rest = appendText(r.rest, value)
	}
}

func speakerOf(value gjson.Result) string {
	if !value.IsObject() {
		return ""
	}
	for _, member := range []string{"role", "speaker", "type", "from", "author", "sender"} {
		name := strings.ToLower(value.Get(member).Str)
		if word.MatchString(name) && (people[strings.TrimSuffix(name, "message")] || voiceOfSpeaker(name, Person) == Machine) {
			return name
		}
	}
	return ""
}

// readTurn makes a turn of its own of each tool result, which some protocols put in the user's turn.
func (r *turnReader) readTurn(turn gjson.Result, speaker string) {
	var said []string
	var results Parts
	var read func(value gjson.Result, depth int)
	read = func(value gjson.Result, depth int) {
		switch {
		case depth > 0 && value.IsObject() && strings.HasSuffix(value.Get("type").Str, "tool_result"):
			results = append(results, Part{Kind: Turn, Name: "tool", Text: value.Raw, Voice: Machine})
		case value.Type == gjson.JSON && depth < maxTurnDepth:
			for name, member := range value.ForEach {
				said = appendName(said, name)
				if !isSpeakerOrType(name.Str, member) {
					read(member, depth+1)
				}
			}
		default:
			said = appendText(said, value)
		}
	}
	read(turn, 0)
	r.turns = append(r.turns, Part{Kind: Turn, Name: speaker, Text: strings.Join(said, "\n\n"), Voice: voiceOfSpeaker(speaker, r.voice)})
	r.turns = append(r.turns, results...)
}

var word = regexp.MustCompile(`^[A-Za-z_]{0,24}$`)

func isSpeakerOrType(name string, value gjson.Result) bool {
	return (name == "role" || name == "type" || name == "speaker") && value.Type == gjson.String && word.MatchString(value.Str)
}

// appendName keeps a member's name if it is more than a word, since a model reads that too.
func appendName(texts []string, name gjson.Result) []string {
	if name.Type == gjson.String && !word.MatchString(name.Str) {
		return append(texts, name.Str)
	}
	return texts
}

func appendText(texts []string, value gjson.Result) []string {
	if text := value.String(); text != "" {
		return append(texts, text)
	}
	return texts
}

// speakerLabel matches "User:", "**Assistant:**", "[12:01] AI:", "Tool (search):" and "[role: user]" at the start of a line.
var speakerLabel = regexp.MustCompile(`(?i)^[\s#>*-]*(?:\[[\d:/. TZ+-]+\]\s*)?` +
	`(?:\[(?:role:\s*)?([a-z_]+)\]:?|([a-z_]+(?: (?:result|output|call))?)\**(?: ?\([\w .:-]{0,32}\))?\s?:\**)`)

// maxLabel bounds the bytes of a line in which a speaker's label is looked for.
const maxLabel = 80

// lineTurns reads text in which lines begin with their speaker. Text is taken for a
// conversation only if a user or an assistant speaks in it, as "System:" may be any field.
func lineTurns(text string, voice Voice) (turns Parts, ok bool) {
	current, from, at := Part{Kind: Text, Voice: voice}, 0, 0
	end := func() {
		current.Text = strings.TrimSpace(text[from:at])
		if current.Text != "" {
			turns = append(turns, current)
		}
	}
	for line := range strings.Lines(text) {
		if speaker, size := lineSpeaker(line); speaker != "" {
			end()
			current, from = Part{Kind: Turn, Name: speaker, Voice: voiceOfSpeaker(speaker, voice)}, at+size
			ok = ok || plaintext.Among(speaker, "user human assistant ai")
		}
		at += len(line)
	}
	end()
	return turns, ok
}

func lineSpeaker(line string) (speaker string, size int) {
	start := line[:min(len(line), maxLabel)]
	if !strings.ContainsAny(start, ":]") {
		return "", 0
	}
	match := speakerLabel.FindStringSubmatch(start)
	if match == nil {
		return "", 0
	}
	speaker = strings.ToLower(match[1] + match[2])
	if len(speaker) > len("function result") || !people[speaker] && voiceOfSpeaker(speaker, Person) != Machine {
		return "", 0
	}
	return speaker, len(match[0])
}
