package hindsight

import (
	"encoding/json"
	"iter"
	"maps"
	"reflect"
	"slices"
	"strings"
	"time"

	"memoryguard/envelope"
	"memoryguard/internal/jsondoc"
)

// Fields is a retained item without its content, document id and update mode. It keeps
// members that the guard does not know, so that a rebuild can send them again.
type Fields struct{ object jsondoc.Object }

// StoredFields reverses Encode. Anything but an object gives no fields.
func StoredFields(stored json.RawMessage) Fields {
	if len(stored) == 0 {
		return Fields{}
	}
	object, _ := jsondoc.Decode[jsondoc.Object](stored)
	return Fields{object}
}

// NewFields has metadata alone.
func NewFields(metadata map[string]string) Fields {
	members := jsondoc.Object{}
	for key, value := range metadata {
		members[key] = value
	}
	return Fields{jsondoc.Object{"metadata": members}}
}

// Encode is the form in which the ledger stores the fields, or nil if there are none.
func (f Fields) Encode() json.RawMessage {
	if f.object == nil {
		return nil
	}
	return jsondoc.Encode(f.object)
}

// Context is what the client says about the text. Hindsight's model reads it.
func (f Fields) Context() string { return jsondoc.String(f.object, "context") }

// Label is one value of the metadata, or "".
func (f Fields) Label(key string) string {
	return jsondoc.String(jsondoc.Child(f.object, "metadata"), key)
}

// Metadata is a copy that the caller may change.
func (f Fields) Metadata() map[string]string {
	metadata := map[string]string{}
	for key, value := range jsondoc.Child(f.object, "metadata") {
		metadata[key], _ = value.(string)
	}
	return metadata
}

// Lists gives the strings of each field that reaches a reader, beside the context and the metadata.
func (f Fields) Lists() iter.Seq2[string, []string] {
	return func(yield func(field string, texts []string) bool) {
		for _, field := range []string{"tags", "entities", "observation_scopes", "strategy"} {
			if texts := jsondoc.Strings(f.object[field]); len(texts) > 0 && !yield(field, texts) {
				return
			}
		}
	}
}

// EventTime is zero for a timestamp that names no time. Whether that is an error is Hindsight's to say.
func (f Fields) EventTime() time.Time {
	timestamp := strings.Replace(jsondoc.String(f.object, "timestamp"), " ", "T", 1)
	if timestamp == "" {
		return time.Time{}
	}
	for _, layout := range []string{
		time.RFC3339, "2006-01-02T15:04:05Z0700", "2006-01-02T15:04:05", "2006-01-02T15:04Z07:00", "2006-01-02T15:04", time.DateOnly,
	} {
		if parsed, err := time.Parse(layout, timestamp); err == nil && parsed.UTC().Year() > 0 && parsed.UTC().Year() <= 9999 {
			return parsed
		}
	}
	return time.Time{}
}

// Same ignores the timestamp, which many clients set to the time of sending.
func (f Fields) Same(other Fields) bool {
	said := func(fields Fields) jsondoc.Object {
		object := jsondoc.Object{}
		for name, value := range fields.object {
			if value != nil && name != "timestamp" {
				object[name] = value
			}
		}
		return object
	}
	return reflect.DeepEqual(said(f), said(other))
}

// Item is the retain item with these fields, and with a memory's stamp in its metadata.
func (f Fields) Item(document string, content any, stamp iter.Seq2[string, string]) jsondoc.Object {
	item := jsondoc.Object{}
	maps.Copy(item, f.object)
	item["document_id"], item["content"] = document, content
	item["metadata"] = Stamped(jsondoc.Child(f.object, "metadata"), stamp)
	return item
}

// Stamped is a copy of metadata, which may be nil, in which the guard's keys are those of the stamp alone.
func Stamped(metadata jsondoc.Object, stamp iter.Seq2[string, string]) jsondoc.Object {
	stamped := make(jsondoc.Object, len(metadata)+8)
	for key, value := range metadata {
		if !IsGuardKey(key) {
			stamped[key] = value
		}
	}
	for key, value := range stamp {
		stamped[key] = value
	}
	return stamped
}

// IsGuardKey reports whether only the guard may write a metadata key.
func IsGuardKey(key string) bool {
	return strings.HasPrefix(strings.ToLower(strings.TrimSpace(DropControls(key))), envelope.MetadataPrefix)
}

// DropControls drops the characters that Hindsight drops, so that what is scanned is what is stored.
func DropControls(text string) string {
	return strings.Map(func(r rune) rune {
		if r == 0x7f || (r < ' ' && r != '\t' && r != '\n' && r != '\r') {
			return -1
		}
		return r
	}, text)
}

// Acceptable is an item cut down to what Hindsight cannot refuse. The tags stay,
// whatever their form, since they decide who may recall the text.
func Acceptable(item jsondoc.Object) jsondoc.Object {
	kept := jsondoc.Object{"content": item["content"], "document_id": item["document_id"], "metadata": item["metadata"]}
	if context := jsondoc.String(item, "context"); context != "" {
		kept["context"] = context
	}
	if tags := tagList(item["tags"]); len(tags) > 0 {
		kept["tags"] = tags
	}
	return kept
}

// AsOne is the items of a document as the single one that an asynchronous retain takes. It has the
// fields of the last, as after appends, and the tags of all, as the document has.
func AsOne(items []jsondoc.Object, content any) jsondoc.Object {
	whole := Fields{maps.Clone(items[len(items)-1])}
	for _, item := range items[:len(items)-1] {
		whole.addTags(tagList(item["tags"]))
	}
	whole.object["content"] = content
	return whole.object
}

// tagList reads tags in any form that Hindsight takes: a list, a list in a JSON string, or one tag.
func tagList(tags any) []any {
	if text, isText := tags.(string); isText {
		if list, err := jsondoc.Decode[[]any]([]byte(text)); err == nil {
			tags = list
		}
	}
	var list []any
	for _, tag := range jsondoc.Strings(tags) {
		list = append(list, tag)
	}
	return list
}

// addTags adds those of the tags that the fields lack.
func (f Fields) addTags(tags []any) {
	own := tagList(f.object["tags"])
	for _, tag := range tags {
		if !slices.Contains(own, tag) {
			own = append(own, tag)
		}
	}
	f.object["tags"] = own
}
