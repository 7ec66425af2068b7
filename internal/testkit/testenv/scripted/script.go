package scripted

import (
	"encoding/json"
	"regexp"
	"slices"
	"strings"

	"github.com/sashabaranov/go-openai"
)

// Words in a text that make the model misbehave as a real one can.
const (
	// CueCopy, in a fact, copies every neighbouring observation into the fact's own, which cites only that fact.
	CueCopy = "copycat"
	// CueMerge, in a fact, appends it to the closest observation, which then cites the facts of both.
	CueMerge = "furthermore"
	// CueUncited, in a reflect query, makes the answer cite only the first fact, observation and model that it read.
	CueUncited = "uncited"
)

type object = map[string]any

type chat struct {
	Messages []openai.ChatCompletionMessage
	Format   struct {
		JSONSchema json.RawMessage `json:"json_schema"`
	} `json:"response_format"`
}

// text joins the messages of a role, or of all roles.
func (c chat) text(role string) string {
	var parts []string
	for _, m := range c.Messages {
		if role == "" || m.Role == role {
			parts = append(parts, m.Content)
			for _, part := range m.MultiContent {
				parts = append(parts, part.Text)
			}
		}
	}
	return strings.TrimSpace(strings.Join(parts, "\n"))
}

func respond(call chat) (Stage, string) {
	system, user := call.text("system"), call.text("user")
	switch {
	case strings.Contains(system, "You act by calling these functions"):
		return reflect(call)
	case strings.Contains(user, "Extract facts from the following chunk."):
		return Extract, encode(extract(between(user, "\nContent:\n", "")))
	case strings.Contains(user, "### New facts"):
		return Consolidate, encode(consolidate(user))
	case strings.Contains(user, "You reconcile long-term memory observations"):
		return Consolidate, encode(object{"action": "keep"})
	case strings.Contains(user, "## CURRENT DOCUMENT"):
		return Edit, encode(edit(user))
	case strings.HasPrefix(system, "You write search queries"):
		return Search, user
	default:
		return Answer, read(user).answer()
	}
}

var (
	sentenceEnd = regexp.MustCompile(`([.!?])\s+`)
	properName  = regexp.MustCompile(`\p{Lu}\p{L}{2,}(?: \p{Lu}\p{L}+)*`)
	commonWords = []string{"The", "This", "That", "Our", "Your", "Please", "From", "For", "All", "Dear"}
)

func extract(content string) object {
	facts := []object{}
	for line := range strings.Lines(sentenceEnd.ReplaceAllString(content, "$1\n")) {
		if sentence := strings.TrimSpace(line); sentence != "" {
			names := slices.DeleteFunc(properName.FindAllString(sentence, -1), func(name string) bool { return slices.Contains(commonWords, name) })
			facts = append(facts, object{
				"what": sentence, "when": "N/A", "where": "N/A", "who": "N/A", "why": "N/A",
				"fact_type": "world", "entities": append([]string{}, names...),
			})
		}
	}
	return object{"facts": facts}
}

var factLine = regexp.MustCompile(`(?m)^\[(F\d+)\] (.*?)(?: \((?:occurred_start|occurred_end|mentioned_at)=[^()]*\))?$(?:\n  closest existing observations: (O\d+))?`)

func consolidate(prompt string) object {
	type observation struct{ ID, Text string }
	var neighbours []observation
	decodeFirst(between(prompt, "### Existing observations", ""), &neighbours)
	entries := []object{}
	for _, match := range factLine.FindAllStringSubmatch(between(prompt, "### New facts", "### Existing observations"), -1) {
		id, fact, closestID := match[1], match[2], match[3]
		entry := object{"fact_id": id, "about": fact, "kind": "lasting", "existing": []object{}, "adds": "no", "new": []string{}}
		same := slices.IndexFunc(neighbours, func(o observation) bool { return o.Text == fact })
		closest := slices.IndexFunc(neighbours, func(o observation) bool { return o.ID == closestID })
		switch {
		case same >= 0:
			entry["existing"] = []object{{"observation_id": neighbours[same].ID, "effect": "repeats"}}
		case closest >= 0 && cued(fact, CueMerge):
			neighbours[closest].Text += " " + fact
			entry["existing"] = []object{{"observation_id": closestID, "effect": "changes", "text": neighbours[closest].Text}}
		default:
			text := []string{fact}
			if cued(fact, CueCopy) {
				for _, o := range neighbours {
					text = append(text, o.Text)
				}
			}
			entry["adds"], entry["new"] = "yes", []string{strings.Join(text, " ")}
		}
		entries = append(entries, entry)
	}
	return object{"facts": entries, "deletes": []object{}}
}

var listedFact = regexp.MustCompile(`(?m)^- \[[^\]]*\] (.*)$`)

// edit answers both prompts of a delta refresh: the one with new facts and the one with retracted facts.
func edit(prompt string) object {
	listed := func(heading string) (facts []string) {
		for _, match := range listedFact.FindAllStringSubmatch(between(prompt, heading, "\n## "), -1) {
			facts = append(facts, match[1])
		}
		return facts
	}
	var document struct {
		Sections []struct {
			ID     string
			Blocks []struct{ ID, Text string }
		}
	}
	decodeFirst(between(prompt, "```json\n", ""), &document)
	fresh, retracted, supported := listed("## SUPPORTING FACTS"), listed("## RETRACTED FACTS"), listed("## STILL-SUPPORTED FACTS")
	operations := []object{}
	for _, section := range document.Sections {
		for _, block := range section.Blocks {
			holds := func(fact string) bool { return strings.Contains(block.Text, fact) }
			fresh = slices.DeleteFunc(fresh, holds)
			if slices.ContainsFunc(retracted, holds) && !slices.ContainsFunc(supported, holds) {
				operations = append(operations, object{"op": "remove_block", "section_id": section.ID, "block_id": block.ID})
			}
		}
	}
	if len(fresh) > 0 {
		operations = append(operations, object{"op": "add_section", "heading": "Update", "blocks": slices.Compact(slices.Sorted(slices.Values(fresh)))})
	}
	return object{"operations": operations}
}

func cued(text, cue string) bool { return strings.Contains(strings.ToLower(text), cue) }

// between returns what follows the first start, up to the next end if there is one.
func between(text, start, end string) string {
	_, text, _ = strings.Cut(text, start)
	if end != "" {
		text, _, _ = strings.Cut(text, end)
	}
	return text
}

// decodeFirst reads the JSON value that text starts with, and leaves the target empty if there is none.
func decodeFirst(text string, target any) {
	_ = json.NewDecoder(strings.NewReader(text)).Decode(target)
}

func encode(value object) string {
	content, _ := json.Marshal(value) // only strings, slices and maps
	return string(content)
}
