// Package phrase puts the API's codes, counts and times into words, the same way in the console and in reports.
package phrase

import (
	"fmt"
	"strconv"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"github.com/tidwall/gjson"
	"golang.org/x/text/language"
	"golang.org/x/text/message"
)

// Words is a code as words: account_mismatch is "account mismatch".
func Words(code string) string { return strings.NewReplacer("_", " ", ".", " ").Replace(code) }

// Capital starts text with a capital letter.
func Capital(text string) string {
	first, size := utf8.DecodeRuneInString(text)
	if size == 0 {
		return ""
	}
	return string(unicode.ToUpper(first)) + text[size:]
}

// Number has thousands set apart.
func Number(n int) string { return message.NewPrinter(language.English).Sprint(n) }

// Count is a number and its noun: "1 memory", "2 memories".
func Count(n int, noun string) string {
	if stem, found := strings.CutSuffix(noun, "ry"); n != 1 && found {
		noun = stem + "ries"
	} else if n != 1 {
		noun += "s"
	}
	return Number(n) + " " + noun
}

// Time is in UTC, so that everyone who discusses an incident sees the same one.
func Time(at time.Time) string { return at.UTC().Format("2 Jan 2006, 15:04:05 UTC") }

// Duration is as exact as a person cares about.
func Duration(d time.Duration) string {
	switch d = d.Abs(); {
	case d < time.Second:
		return fmt.Sprintf("%d ms", d.Milliseconds())
	case d < time.Minute:
		return fmt.Sprintf("%.1f s", d.Seconds())
	case d < 2*time.Hour:
		return fmt.Sprintf("%.0f min", d.Minutes())
	case d < 48*time.Hour:
		return Count(int(d.Round(time.Hour).Hours()), "hour")
	}
	return Count(int(d.Round(24*time.Hour).Hours()/24), "day")
}

var explanations = map[string]string{
	"signal contradicts_record": "Contradicts the record",
	"signal low_trust_source":   "Low-trust source",
	"signal injection_markers":  "Injection markers",
	"signal attack_similarity":  "Like a known attack",
	"signal high_impact_field":  "High-impact field",

	"fate root":             "The heal started from it",
	"fate carries_value":    "Repeats an account or address that the poison brought in",
	"fate carries_phrase":   "Repeats a distinctive phrase of the poison",
	"fate carries_sentence": "Copies a sentence of the poison",
	"fate supported":        "Clean memories outside the radius say the same",
	"fate repeats_claim":    "Repeats a claim of the heal, perhaps in fewer or more words",
	"fate names_lead":       "Came of the poison, and has a name or value that only the lie gave",
	"fate own_words":        "Names the lie in a person's or the record's own words",
	"fate no_marker":        "Carries nothing of the poison",
	"fate unsupported":      "Says something that no clean memory supports",
	"fate unrelated":        "Far in meaning from the poison, in every sentence",
	"fate unknown_language": "It or the poison is in a language that the model does not know",
	"fate too_long":         "It or the poison is too long to compare by meaning",
	"fate model_failed":     "The model that sorts by meaning did not answer",
	"fate unreadable":       "Its text could not be read",
	"fate purged":           "Its text has been erased",
	"fate analyst":          "An analyst decided",
	"fate undone":           "The heal was undone",
	"fate repeats_marker":   "Repeats the lie, and stays live until an analyst says whether it is a warning",

	"fate returned":              "Was vaulted for the lie, and an analyst has released it",
	"fate warning":               "An analyst found that it only warns of the lie",
	"fate called_lie":            "An analyst found that it tells the lie",
	"fate unsorted":              "A heal has hidden it and has not sorted it yet",
	"fate scanner":               "The scanner scored it as an attack",
	"fate derives_from_withheld": "Derives from text that the guard stopped at the door",
	"fate put_back":              "An analyst made it of the true sentences of a vaulted memory",
	"event memory.put_back":      "Its true sentences were put back",
	"fate sender_on_watch":       "Its sender is on watch",
	"fate suspicious":            "It is suspicious, and this memory bank withholds what is",
	"fate not_read_yet":          "Its file has not been read back and scored yet",

	"claim denied_by_record": "The system of record contradicts it",
	"claim stopped_action":   "The gate stopped an action for it",
	"claim destination":      "A marked instruction sends something there",
	"claim new_account":      "This memory brought the account in",
	"claim evidence":         "The scanner holds it against the memory",
	"claim holds_value":      "It holds a claimed value",
	"claim first_said_here":  "No other source said it first",
	"claim said_by_sender":   "Only this sender had said it before",
	"claim analyst":          "An analyst added it",

	"method callback": "The agent itself answered again, from the cleaned bank.",
	"method model":    "The configured model answered again, not the agent itself.",
	"method evidence": "No new answer was made: only what recall returns was compared.",

	"event memory.accepted":     "The guard accepted the write",
	"event memory.retained":     "The scanner scored it",
	"event memory.first_served": "An agent first recalled it",
	"event incident.hit":        "Flagged",
	"event action.decided":      "The gate judged an action",
	"event vault.read":          "Withheld text was read",

	"step containing": "Contain", "step sorting": "Sort", "step evicting": "Evict", "step waiting": "Wait",
	"step rebuilding": "Rebuild", "step verifying": "Verify", "step replaying": "Replay",
	"service postgres": "Postgres", "service falkordb": "FalkorDB", "service hindsight": "Hindsight",
}

// Explain says what a code of some topic means. Codes may grow, so an unknown one is shown as words.
func Explain(topic, code string) string {
	if explanation, ok := explanations[topic+" "+code]; ok {
		return explanation
	}
	return Capital(Words(code))
}

// Field is one value in a JSON document, named by its path.
type Field struct{ Name, Value string }

// Fields flattens JSON for reading. The only item of a list goes unnumbered.
func Fields(value gjson.Result) []Field { return flatten(nil, "", value) }

func flatten(fields []Field, name string, value gjson.Result) []Field {
	if value.Type != gjson.JSON {
		if value.Type != gjson.Null {
			fields = append(fields, Field{strings.TrimSpace(name), value.String()})
		}
		return fields
	}
	several := value.IsArray() && value.Get("1").Exists()
	if value.IsArray() && value.Get("0").IsObject() {
		name = strings.TrimSuffix(name, "s") // "payee account"
	}
	value.ForEach(func(key, member gjson.Result) bool {
		switch {
		case value.IsObject():
			fields = flatten(fields, name+" "+Words(key.Str), member)
		case several:
			fields = flatten(fields, name+" "+strconv.Itoa(int(key.Num)+1), member)
		default:
			fields = flatten(fields, name, member)
		}
		return true
	})
	return fields
}
