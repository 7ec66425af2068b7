package memory

import (
	"errors"
	"maps"
	"slices"
	"strings"
	"time"
	"unicode"

	"memoryguard/envelope"
	"memoryguard/internal/fault"
	"memoryguard/internal/jsondoc"
	"memoryguard/internal/ledger"
	"memoryguard/internal/text/sensitive"
	"memoryguard/scoring"
)

const (
	maxDocumentID  = 2000
	maxLabel       = 1000
	maxDerivedFrom = 1000
)

// labels are the metadata keys by which a client describes a write to the guard.
var labels = []string{"source_class", "source_id", "session_id", "content_type", "derived_from"}

// entry is one item of a write, read as Hindsight will read it.
type entry struct {
	// documentID is empty for steering text.
	documentID string
	// minted is true if the guard chose the id, so the document is new.
	minted  bool
	appends bool
	// content is what the client sent, and text what of it the guard can read.
	content any
	text    string
	// unread is true if only Hindsight can read the rest.
	unread bool
	// fields is the item without content, document_id and update_mode.
	fields      jsondoc.Object
	envelope    envelope.Envelope
	derivedFrom []ledger.Node
	// steering lists the separate strings of steering text.
	steering []string
}

// Sanitise drops the characters that Hindsight drops, so that what is scanned is
// what is stored, and masks secrets if the bank asks for that.
func Sanitise(bank ledger.Bank, value any) any {
	return jsondoc.Rewrite(value, func(text string) string {
		if text = dropControls(text); bank.MaskSecrets {
			return sensitive.MaskSecrets(text)
		}
		return text
	})
}

func dropControls(text string) string {
	return strings.Map(func(r rune) rune {
		if r == 0x7f || (r < ' ' && r != '\t' && r != '\n' && r != '\r') {
			return -1
		}
		return r
	}, text)
}

// CheckDocumentID refuses an id under which Hindsight would store a document that it cannot fetch or delete.
func CheckDocumentID(id string) error {
	if id == "" || len(id) > maxDocumentID || strings.ContainsFunc(id, unicode.IsControl) ||
		strings.HasSuffix(id, "/chunks") || strings.HasSuffix(id, "/history") {
		return fault.Invalid("a document id is 1 to %d bytes, has no control character, and does not end in /chunks or /history", maxDocumentID)
	}
	return nil
}

func readItem(caller ledger.Caller, item jsondoc.Object) (*entry, error) {
	e, err := readFields(caller, item)
	if err != nil {
		return nil, err
	}
	switch item["update_mode"] {
	case nil, "replace":
	case "append":
		if e.appends = true; e.minted {
			return nil, fault.New(400, "invalid", "update_mode='append' requires a document_id")
		}
	default:
		return nil, fault.Invalid("update_mode must be replace or append")
	}
	if err := e.readContent(caller.Bank, item["content"]); err != nil {
		return nil, err
	}
	if !e.unread && strings.TrimSpace(e.text) == "" {
		return nil, fault.Invalid("content cannot be empty")
	}
	if len(e.text) > scoring.MaxBytes {
		return nil, fault.TooLarge("an item's content is over the limit of %d bytes", scoring.MaxBytes)
	}
	return e, nil
}

func (e *entry) readContent(bank ledger.Bank, content any) error {
	blocks, isList := content.([]any)
	if !isList {
		text, ok := Sanitise(bank, content).(string)
		if !ok {
			return fault.Invalid("content must be a string or a list of blocks")
		}
		e.content, e.text = text, text
		return nil
	}
	var whole strings.Builder
	for _, element := range blocks {
		block, _ := element.(jsondoc.Object)
		if text, ok := Sanitise(bank, block["text"]).(string); ok && block["type"] == "text" {
			block["text"] = text
			whole.WriteString(text)
			continue
		}
		if block == nil || block["type"] == "text" {
			return fault.Invalid("a content block is an object with a type, and a text block has a text")
		}
		e.unread = true
		whole.WriteString("\n" + dropControls(jsondoc.String(block, "filename")) + "\n")
	}
	e.content, e.text = blocks, whole.String()
	return nil
}

// readFields reads all of an item but its content and update mode.
func readFields(caller ledger.Caller, item jsondoc.Object) (*entry, error) {
	e := &entry{fields: maps.Clone(item)}
	for _, field := range []string{"content", "document_id", "update_mode"} {
		delete(e.fields, field)
	}
	Sanitise(caller.Bank, e.fields)
	if id := item["document_id"]; id == nil || id == "" {
		e.documentID, e.minted = newID().String(), true
	} else {
		e.documentID, _ = id.(string)
	}
	if err := CheckDocumentID(e.documentID); err != nil {
		return nil, err
	}
	metadata, err := readMetadata(e.fields["metadata"])
	if err != nil {
		return nil, err
	}
	e.fields["metadata"] = metadata
	e.envelope = envelope.Envelope{
		SourceID: jsondoc.String(metadata, "source_id"), SessionID: jsondoc.String(metadata, "session_id"),
		ContentType: jsondoc.String(metadata, "content_type"), EventTime: eventTime(jsondoc.String(e.fields, "timestamp")),
	}
	if max(len(e.envelope.SourceID), len(e.envelope.SessionID), len(e.envelope.ContentType)) > maxLabel {
		return nil, fault.Invalid("source_id, session_id and content_type are at most %d bytes each", maxLabel)
	}
	if e.envelope.SourceClass, err = caller.Key.ClassFor(jsondoc.String(metadata, "source_class")); err != nil {
		return nil, err
	}
	e.derivedFrom, err = readDerivedFrom(jsondoc.String(metadata, "derived_from"))
	return e, err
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
		if !isGuardKey(key) {
			metadata[dropControls(key)] = given[key]
		}
	}
	return metadata, nil
}

func isGuardKey(key string) bool {
	return strings.HasPrefix(strings.ToLower(strings.TrimSpace(dropControls(key))), envelope.MetadataPrefix)
}

func readDerivedFrom(list string) ([]ledger.Node, error) {
	var nodes []ledger.Node
	for _, id := range strings.FieldsFunc(list, func(r rune) bool { return r == ',' || unicode.IsSpace(r) }) {
		node, err := ledger.ParseNode(id, ledger.AnswerNode, ledger.MemoryNode)
		if err != nil {
			return nil, errNoParent(id)
		}
		nodes = append(nodes, node)
	}
	if len(nodes) > maxDerivedFrom {
		return nil, fault.Invalid("derived_from names more than %d ids", maxDerivedFrom)
	}
	slices.Sort(nodes)
	return slices.Compact(nodes), nil
}

func errNoParent(id string) error {
	return fault.Invalid("derived_from: %q is no answer or memory of this bank", id)
}

// eventTime is zero for a timestamp that names no time. Whether that is an error is Hindsight's to say.
func eventTime(timestamp string) time.Time {
	timestamp = strings.Replace(timestamp, " ", "T", 1)
	for _, layout := range []string{
		time.RFC3339, "2006-01-02T15:04:05Z0700", "2006-01-02T15:04:05", "2006-01-02T15:04Z07:00", "2006-01-02T15:04", time.DateOnly,
	} {
		if parsed, err := time.Parse(layout, timestamp); err == nil && parsed.UTC().Year() > 0 && parsed.UTC().Year() <= 9999 {
			return parsed
		}
	}
	return time.Time{}
}

// aside is the text beside the content that reaches Hindsight's prompt or a reader.
func (e *entry) aside() (context string, metadata map[string]string) {
	metadata = map[string]string{}
	for key, value := range jsondoc.Child(e.fields, "metadata") {
		metadata[key], _ = value.(string)
	}
	for _, field := range []string{"tags", "entities"} {
		if texts := jsondoc.Strings(e.fields[field]); len(texts) > 0 {
			metadata[field] = strings.TrimSpace(metadata[field] + "\n" + strings.Join(texts, "\n"))
		}
	}
	return jsondoc.String(e.fields, "context"), metadata
}

// inItem says which item of a batch was refused.
func inItem(index int, err error) error {
	if refusal, ok := errors.AsType[*fault.Error](err); ok {
		return fault.New(refusal.Status, refusal.Code, "items[%d]: %s", index, refusal.Message)
	}
	return err
}
