package hindsight

import (
	"maps"
	"regexp"
	"slices"
	"strings"

	"memoryguard/internal/jsondoc"
	"memoryguard/internal/text/sensitive"
)

// Edit is a change to a document's tags or to one of its facts.
type Edit struct {
	// Text is the new words that a recall can return.
	Text string
	// Withdraws is true if the fact's present words are no longer to be recalled, and Restores if they are again.
	Withdraws, Restores bool
	Reason              string

	scopes jsondoc.Object
}

// ReadEdit reads the body of such a change.
func ReadEdit(body jsondoc.Object) Edit {
	e := Edit{
		Text:      strings.Join(jsondoc.Strings([]any{body["text"], body["context"], body["entities"]}), "\n"),
		Withdraws: body["state"] == "invalidated" || body["text"] != nil,
		Reason:    jsondoc.String(body, "reason"),
		scopes:    jsondoc.Object{},
	}
	e.Restores = body["state"] == "valid" && !e.Withdraws
	for _, field := range []string{"tags", "observation_scopes"} {
		if body[field] != nil {
			e.scopes[field] = body[field]
		}
	}
	return e
}

// Apply gives the fields of the document after the edit. There are none if it brings no text and changes no field.
func (e Edit) Apply(before Fields) Fields {
	if e.Text == "" && len(e.scopes) == 0 && (e.Withdraws || e.Restores || e.Reason != "") {
		return Fields{}
	}
	after := jsondoc.Object{}
	maps.Copy(after, before.object)
	maps.Copy(after, e.scopes)
	return Fields{after}
}

// keyword is a setting's name or choice, or an id: too little to hold an instruction.
var keyword = regexp.MustCompile(`^(?:[A-Za-z0-9]{0,24}(?:[_.:/-][A-Za-z0-9]{1,16}){0,2}|[0-9a-f-]{32,36})$`)

// settingName is the name of one of Hindsight's own settings.
var settingName = regexp.MustCompile(`^[a-z0-9_]{0,64}$`)

// Prose lists the strings in a request that steers a bank, less those that are mere keywords.
func Prose(value any) []string {
	texts := slices.DeleteFunc(jsondoc.Strings(value), func(text string) bool {
		return keyword.MatchString(strings.TrimSpace(text)) && len(sensitive.Find(text)) == 0
	})
	return append(texts, proseNames(value)...)
}

// proseNames finds the members that a client named itself, such as a strategy, in words of its own.
func proseNames(value any) (names []string) {
	switch value := value.(type) {
	case []any:
		for _, element := range value {
			names = append(names, proseNames(element)...)
		}
	case jsondoc.Object:
		for _, name := range slices.Sorted(maps.Keys(value)) {
			if !settingName.MatchString(name) && !keyword.MatchString(name) {
				names = append(names, name)
			}
			names = append(names, proseNames(value[name])...)
		}
	}
	return names
}
