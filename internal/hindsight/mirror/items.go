package mirror

import (
	"encoding/json"
	"slices"
	"strings"

	"memoryguard/internal/hindsight"
	"memoryguard/internal/jsondoc"
	"memoryguard/internal/ledger"
)

// Items are the retain items that make up a document of these parts. Parts that
// were appended form one item with the newest one's fields, as in Hindsight.
func Items(parts []ledger.Opened) []jsondoc.Object {
	// An edit that only withdraws a fact has no fields to give the document.
	parts = slices.DeleteFunc(slices.Clone(parts), func(part ledger.Opened) bool { return part.Body.Item == nil })
	var items []jsondoc.Object
	for start, end := 0, 1; start < len(parts); start, end = end, end+1 {
		for end < len(parts) && parts[end].Body.Continues {
			end++
		}
		if content := Content(parts[start:end]); content != "" {
			newest := parts[end-1]
			item := hindsight.StoredFields(newest.Body.Item).Item(newest.DocumentID, content, newest.Envelope.Stamp(newest.ID.String()))
			if item["timestamp"] == nil {
				item["timestamp"] = newest.Envelope.EventTime
			}
			items = append(items, item)
		}
	}
	return items
}

// Content joins parts into one item's content: a string, or a list of blocks if any part is one.
func Content(parts []ledger.Opened) any {
	var texts []string
	var blocks []any
	hasBlocks := false
	for _, part := range parts {
		if own, _ := jsondoc.Decode[[]any](part.Body.Blocks); own != nil {
			blocks, hasBlocks = append(blocks, own...), true
		} else if part.Body.Text != "" {
			texts = append(texts, part.Body.Text)
			blocks = append(blocks, jsondoc.Object{"type": "text", "text": "\n" + part.Body.Text + "\n"})
		}
	}
	if hasBlocks {
		return blocks
	}
	return Join(texts)
}

// Join joins texts as Hindsight's append does: JSON arrays into one array, anything else by line.
func Join(texts []string) string {
	if len(texts) == 1 {
		return texts[0]
	}
	var merged []json.RawMessage
	for _, text := range texts {
		turns, ok := Turns(text)
		if !ok {
			return strings.Join(texts, "\n")
		}
		merged = append(merged, turns...)
	}
	if len(merged) == 0 {
		return ""
	}
	return string(jsondoc.Encode(merged))
}

// Turns returns the elements of text that is a JSON array, as a conversation is.
func Turns(text string) (turns []json.RawMessage, ok bool) {
	ok = strings.HasPrefix(strings.TrimSpace(text), "[") && json.Unmarshal([]byte(text), &turns) == nil
	return turns, ok
}
