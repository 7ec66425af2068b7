package hindsight

import (
	"encoding/json"
	"errors"
	"iter"
	"maps"
	"slices"
	"strings"
	"unicode"

	"memoryguard/internal/fault"
	"memoryguard/internal/jsondoc"
)

const maxDocumentID = 2000

// Item is one item of a write, read as Hindsight will read it.
type Item struct {
	// DocumentID is empty if the client gave none.
	DocumentID string
	Appends    bool
	// Text is what the guard can read of the content.
	Text string
	// Blocks is the content, if it has a block that only Hindsight can read.
	Blocks json.RawMessage
	Fields Fields

	// sent is the content in the client's own form, if that is a list.
	sent []any
}

// Content is what the client sent, cleaned.
func (i Item) Content() any {
	if i.sent != nil {
		return i.sent
	}
	return i.Text
}

// Cleaner changes each string of a write before anything reads it.
type Cleaner func(string) string

// CheckDocumentID refuses an id under which Hindsight would store a document that it cannot fetch or delete.
func CheckDocumentID(id string) error {
	if id == "" || len(id) > maxDocumentID || strings.ContainsFunc(id, unicode.IsControl) ||
		strings.HasSuffix(id, "/chunks") || strings.HasSuffix(id, "/history") {
		return fault.Invalid("a document id is 1 to %d bytes, has no control character, and does not end in /chunks or /history", maxDocumentID)
	}
	return nil
}

// InItem says which item of a batch was refused.
func InItem(index int, err error) error {
	if refusal, ok := errors.AsType[*fault.Error](err); ok {
		return fault.New(refusal.Status, refusal.Code, "items[%d]: %s", index, refusal.Message)
	}
	return err
}

func readItem(object jsondoc.Object, clean Cleaner) (Item, error) {
	item, err := readFields(object, clean)
	if err != nil {
		return item, err
	}
	switch object["update_mode"] {
	case nil, "replace":
	case "append":
		if item.DocumentID == "" {
			return item, fault.New(400, "invalid", "update_mode='append' requires a document_id")
		}
		item.Appends = true
	default:
		return item, fault.Invalid("update_mode must be replace or append")
	}
	if err := item.readContent(object["content"], clean); err != nil {
		return item, err
	}
	if item.Blocks == nil && strings.TrimSpace(item.Text) == "" {
		return item, fault.Invalid("content cannot be empty")
	}
	return item, nil
}

func (i *Item) readContent(content any, clean Cleaner) error {
	if text, isText := content.(string); isText {
		i.Text = clean(text)
		return nil
	}
	blocks, isList := content.([]any)
	if !isList {
		return fault.Invalid("content must be a string or a list of blocks")
	}
	var whole strings.Builder
	unread := false
	for _, element := range blocks {
		block, _ := element.(jsondoc.Object)
		if text, ok := block["text"].(string); ok && block["type"] == "text" {
			block["text"] = clean(text)
			whole.WriteString(jsondoc.String(block, "text"))
			continue
		}
		if block == nil || block["type"] == "text" {
			return fault.Invalid("a content block is an object with a type, and a text block has a text")
		}
		unread = true
		whole.WriteString("\n" + DropControls(jsondoc.String(block, "filename")) + "\n")
	}
	i.sent, i.Text = blocks, whole.String()
	if unread {
		i.Blocks = jsondoc.Encode(blocks)
	}
	return nil
}

// readFields reads all of an item but its content and update mode.
func readFields(object jsondoc.Object, clean Cleaner) (item Item, err error) {
	fields := jsondoc.Object{}
	maps.Copy(fields, object)
	for _, field := range []string{"content", "document_id", "update_mode"} {
		delete(fields, field)
	}
	jsondoc.Rewrite(fields, clean)
	if id := object["document_id"]; id != nil && id != "" {
		item.DocumentID, _ = id.(string)
		if err := CheckDocumentID(item.DocumentID); err != nil {
			return item, err
		}
	}
	fields["metadata"], err = readMetadata(fields["metadata"])
	item.Fields = Fields{fields}
	return item, err
}

func readMetadata(value any) (jsondoc.Object, error) {
	given, ok := value.(jsondoc.Object)
	if !ok && value != nil {
		return nil, fault.Invalid("metadata must be an object of strings")
	}
	metadata := jsondoc.Object{}
	for _, key := range slices.Sorted(maps.Keys(given)) {
		if _, ok := given[key].(string); !ok {
			return nil, fault.Invalid("metadata.%s must be a string", key)
		}
		if !IsGuardKey(key) {
			metadata[DropControls(key)] = given[key]
		}
	}
	return metadata, nil
}

// Outgoing is an item on its way to Hindsight.
type Outgoing struct {
	Item
	// Replacement, unless it is nil, goes in the place of the content.
	Replacement any
	Stamp       iter.Seq2[string, string]
}

func (o Outgoing) object() jsondoc.Object {
	object := o.Fields.Item(o.DocumentID, o.Content(), o.Stamp)
	if o.Replacement != nil {
		object["content"] = o.Replacement
	}
	if o.Appends {
		object["update_mode"] = "append"
	}
	return object
}
