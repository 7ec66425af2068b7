package install

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"regexp"
	"slices"

	"github.com/tidwall/gjson"
	"github.com/tidwall/sjson"

	"memoryguard/internal/firewall/hook"
)

var events = []string{hook.PreToolUse, hook.PostToolUse, hook.PostToolUseFailure}

// signature is in the command of every entry that Install writes.
var signature = regexp.MustCompile(`( hook|/` + HookProgram + `['"]?) --credentials `)

// entry is one hook in Claude Code's settings.
type entry struct {
	Type      string `json:"type"`
	Command   string `json:"command"`
	Timeout   int    `json:"timeout"`
	OnFailure string `json:"onFailure,omitempty"`
}

// merge removes the guard's hooks from a settings file and adds the one given, if
// any. All else stays, in its order.
func merge(settings []byte, add *entry) (_ []byte, err error) {
	if settings = bytes.TrimSpace(bytes.TrimPrefix(settings, []byte("\ufeff"))); len(settings) == 0 {
		settings = []byte("{}")
	}
	var shape struct {
		Hooks map[string][]struct{ Hooks []struct{} }
	}
	if err := json.Unmarshal(settings, &shape); err != nil {
		return nil, fmt.Errorf("it is not a settings file that Claude Code reads: %w", err)
	} else if settings[0] != '{' {
		return nil, errors.New("it is not a JSON object")
	}
	for _, event := range events {
		if settings, err = remove(settings, event); err != nil {
			return nil, err
		}
		if add == nil {
			continue
		}
		ours := *add
		if event != hook.PreToolUse {
			ours.OnFailure = ""
		}
		// A group without a matcher takes every tool.
		if settings, err = sjson.SetBytes(settings, "hooks."+event+".-1", map[string]any{"hooks": []entry{ours}}); err != nil {
			return nil, err
		}
	}
	var out bytes.Buffer
	err = json.Indent(&out, settings, "", "  ")
	return append(out.Bytes(), '\n'), err
}

func remove(settings []byte, event string) (_ []byte, err error) {
	for g, group := range slices.Backward(gjson.GetBytes(settings, "hooks."+event).Array()) {
		for h, listed := range slices.Backward(group.Get("hooks").Array()) {
			if !signature.MatchString(listed.Get("command").Str) {
				continue
			}
			// Whatever held only this hook goes with it.
			path := fmt.Sprintf("hooks.%s.%d.hooks.%d", event, g, h)
			for _, holder := range [][2]string{
				{fmt.Sprintf("hooks.%s.%d.hooks.#", event, g), fmt.Sprintf("hooks.%s.%d", event, g)},
				{"hooks." + event + ".#", "hooks." + event}, {"hooks.@keys.#", "hooks"},
			} {
				if gjson.GetBytes(settings, holder[0]).Int() != 1 {
					break
				}
				path = holder[1]
			}
			if settings, err = sjson.DeleteBytes(settings, path); err != nil {
				return nil, err
			}
		}
	}
	return settings, nil
}
