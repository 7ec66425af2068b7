package hindsight

import (
	"errors"
	"fmt"
	"net/http"
	"strings"

	"github.com/google/uuid"
	"github.com/tidwall/gjson"

	"memoryguard/internal/fault"
	"memoryguard/internal/jsondoc"
)

// Retain is a retain as Hindsight will read it.
type Retain struct {
	Items []Item
	Async bool
	// Operation names an asynchronous retain, and Named is true if the client chose that id.
	Operation string
	Named     bool

	body jsondoc.Object
}

// ReadRetain reads the body of a retain, which it takes over.
func ReadRetain(body jsondoc.Object, maxItems int, clean Cleaner) (*Retain, error) {
	elements, ok := body["items"].([]any)
	if !ok {
		return nil, fault.Invalid("items must be a list")
	}
	if len(elements) > maxItems {
		return nil, fault.TooLarge("a retain takes at most %d items", maxItems)
	}
	r := &Retain{body: body}
	if err := r.readMode(); err != nil {
		return nil, err
	}
	body["document_tags"] = jsondoc.Rewrite(body["document_tags"], clean)
	shared := tagList(body["document_tags"])
	for i, element := range elements {
		object, _ := element.(jsondoc.Object)
		item, err := readItem(object, clean)
		if err != nil {
			return nil, InItem(i, err)
		}
		if len(shared) > 0 {
			// As the item's own they are scanned, and survive a rebuild of the document.
			item.Fields.addTags(shared)
		}
		r.Items = append(r.Items, item)
	}
	return r, nil
}

// readMode settles the spellings that Hindsight takes for async, and for an operation's id.
func (r *Retain) readMode() error {
	flag, given := r.body["async"]
	if !given {
		flag = r.body["async_"]
	}
	switch strings.ToLower(fmt.Sprint(flag)) {
	case "true", "t", "yes", "y", "on", "1":
		r.Async = true
	case "false", "f", "no", "n", "off", "0", "<nil>":
	default:
		return fault.Invalid("async must be true or false")
	}
	delete(r.body, "async_")
	r.body["async"] = r.Async
	switch {
	case !r.Async:
	case r.body["operation_id"] == nil:
		r.Operation = uuid.Must(uuid.NewV7()).String()
	default:
		id, err := uuid.Parse(jsondoc.String(r.body, "operation_id"))
		if err != nil {
			return fault.Invalid("operation_id must be a UUID")
		}
		r.Operation, r.Named = id.String(), true
	}
	return nil
}

// Request is the retain with these items in the place of the client's.
func (r *Retain) Request(bank string, outgoing []Outgoing) Request {
	items, strategies := []jsondoc.Object{}, map[string]bool{}
	for _, one := range outgoing {
		item := one.object()
		items, strategies[jsondoc.String(item, "strategy")] = append(items, item), true
	}
	r.body["items"] = items
	// Hindsight takes an id only for one operation, and makes one for each strategy.
	if r.Async && (r.Named || len(strategies) == 1) {
		r.body["operation_id"] = r.Operation
	}
	return Request{Method: http.MethodPost, Path: BankPath(bank, "memories"), Body: jsondoc.Encode(r.body)}
}

// Answer is what the client is told: Hindsight's reply with the guard's receipts. A nil
// reply stands for a retain of which Hindsight is sent nothing now.
func (r *Retain) Answer(bank string, reply *Reply, receipts any) (jsondoc.Object, error) {
	unsent := jsondoc.Object{"success": true, "bank_id": bank, "async": r.Async, "operation_id": nil, "operation_ids": nil, "usage": nil}
	if r.Async {
		unsent["operation_id"] = r.Operation
	}
	answer, err := withReceipts(reply, unsent, receipts)
	if err == nil {
		answer["items_count"] = len(r.Items)
	}
	return answer, err
}

func withReceipts(reply *Reply, unsent jsondoc.Object, receipts any) (answer jsondoc.Object, err error) {
	answer = unsent
	if reply != nil {
		if answer, err = jsondoc.Decode[jsondoc.Object](reply.Body); err != nil || answer == nil {
			return nil, errors.Join(errors.New("the reply to a write is not the JSON object that Hindsight gives"), err)
		}
	}
	answer["guard"] = jsondoc.Object{"memories": receipts}
	return answer, nil
}

// Operations are those under which Hindsight accepted an asynchronous write.
func (r *Reply) Operations() []string {
	var ids []string
	for _, id := range gjson.GetBytes(r.Body, "operation_ids").Array() {
		ids = append(ids, id.Str)
	}
	if id := gjson.GetBytes(r.Body, "operation_id").Str; id != "" && len(ids) == 0 {
		ids = append(ids, id)
	}
	return ids
}

// DeletedLater answers the deletion of a document that Hindsight is not sent now.
func DeletedLater(id string) *Reply {
	return &Reply{Status: http.StatusOK, Body: jsondoc.Encode(jsondoc.Object{
		"success": true, "message": "The document is removed once the guard resumes writes", "document_id": id, "memory_units_deleted": 0,
	})}
}
