package mirror

import (
	"context"
	"net/http"
	"net/url"
	"slices"

	"memoryguard/internal/hindsight"
	"memoryguard/internal/jsondoc"
	"memoryguard/internal/ledger"
)

// SteeringTexts are the separate strings that memories of steering text were made from.
func SteeringTexts(memories []ledger.Opened) []string {
	var texts []string
	for _, memory := range memories {
		own, _ := jsondoc.Decode[[]string](memory.Body.Item)
		texts = append(texts, own...)
	}
	return texts
}

// evictSteering removes the directives and mental models, and resets the settings, that hold withheld text.
func (m *Mirror) evictSteering(ctx context.Context, bank string, withheld []ledger.Opened) error {
	texts := SteeringTexts(withheld)
	if len(texts) == 0 {
		return nil
	}
	poisoned := func(value any) bool {
		return slices.ContainsFunc(slices.Concat(jsondoc.Strings(value), hindsight.Prose(value)), func(text string) bool { return slices.Contains(texts, text) })
	}
	for list, query := range map[string]url.Values{"directives": {"active_only": {"false"}}, "mental-models": {"detail": {"content"}}} {
		var doomed []string
		err := m.hindsight.Each(ctx, hindsight.BankPath(bank, list), query, func(item jsondoc.Object) error {
			if poisoned([]any{item["name"], item["content"], item["source_query"]}) {
				doomed = append(doomed, jsondoc.String(item, "id"))
			}
			return nil
		})
		for _, id := range doomed {
			if err == nil {
				err = m.hindsight.Delete(ctx, hindsight.BankPath(bank, list, id))
			}
		}
		if err != nil {
			return err
		}
	}
	overrides, err := m.hindsight.Overrides(ctx, bank)
	if err != nil {
		return err
	}
	resets := jsondoc.Object{}
	for setting, value := range overrides {
		if poisoned(value) {
			resets[setting] = nil
		}
	}
	if len(resets) == 0 {
		return nil
	}
	return m.hindsight.Call(ctx, http.MethodPatch, hindsight.BankPath(bank, "config"), nil, jsondoc.Object{"updates": resets}, nil)
}
