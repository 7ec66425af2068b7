package proxy

import (
	"context"
	"encoding/json"
	"net/http"
	"slices"
	"strings"

	"memoryguard/internal/fault"
	"memoryguard/internal/hindsight"
	"memoryguard/internal/hindsight/reader"
	"memoryguard/internal/identity/access"
	"memoryguard/internal/jsondoc"
	"memoryguard/internal/ledger"
	"memoryguard/internal/memory"
)

func recall(ctx context.Context, c *Call) (*hindsight.Reply, error) {
	return answered(reader.Reader{Memories: c.memories}.Recall(ctx, c.Caller, c.object()))
}

func reflect(ctx context.Context, c *Call) (*hindsight.Reply, error) {
	reply, answer, err := reader.Reader{Memories: c.memories}.Reflect(ctx, c.Caller, c.object())
	return answered(jsondoc.Encode(reply), answer, err)
}

func answered(body []byte, answer ledger.Node, err error) (*hindsight.Reply, error) {
	if err != nil {
		return nil, err
	}
	return &hindsight.Reply{Status: http.StatusOK, Header: http.Header{"X-Guard-Answer-Id": {answer.String()}}, Body: body}, nil
}

// derived withholds the whole of a reply whose text cannot be traced to documents.
func derived(serve handler) handler {
	return func(ctx context.Context, c *Call) (*hindsight.Reply, error) {
		check := func() error {
			view, err := c.memories.View(ctx, c.Caller)
			if err == nil && view.DerivedHeld() {
				return memory.ErrWithheld
			}
			return err
		}
		// A change is refused before it is made. A read is checked afterwards, errors too, as they may quote text.
		if c.Method != get {
			if err := check(); err != nil {
				return nil, err
			}
		}
		reply, err := serve(ctx, c)
		if withheld := check(); withheld != nil {
			return nil, withheld
		}
		return reply, err
	}
}

// browsing notes a read that gives an agent text to repeat, but records no answer.
func browsing(serve handler) handler {
	return func(ctx context.Context, c *Call) (*hindsight.Reply, error) {
		reply, err := serve(ctx, c)
		if err != nil {
			return nil, err
		}
		return reply, c.memories.NoteBrowsing(ctx, c.Caller)
	}
}

// prompts blanks withheld steering text in a reply that shows the bank's prompts.
func prompts(serve handler) handler {
	return func(ctx context.Context, c *Call) (*hindsight.Reply, error) {
		reply, err := serve(ctx, c)
		if err != nil {
			return nil, err
		}
		return c.blankSteering(ctx, reply, c.Caller.Bank.Name)
	}
}

func (c *Call) blankSteering(ctx context.Context, reply *hindsight.Reply, banks ...string) (*hindsight.Reply, error) {
	withheld, err := c.memories.WithheldSteering(ctx, c.Caller, banks...)
	if err != nil || len(withheld) == 0 {
		return reply, err
	}
	return rewrite(reply, func(text string) string {
		for _, poison := range withheld {
			text = strings.ReplaceAll(text, strings.TrimSpace(poison), "")
		}
		return text
	}), nil
}

func isObservation(unit jsondoc.Object) bool {
	return unit["type"] == "observation" || unit["fact_type"] == "observation"
}

// servable reports whether a fact or observation may be shown, and prepares it for that.
func servable(view *memory.View, unit jsondoc.Object) bool {
	if isObservation(unit) {
		return !view.DerivedHeld()
	}
	document := jsondoc.String(unit, "document_id")
	if !view.Visible(document) {
		return false
	}
	if _, ok := unit["metadata"]; ok {
		reader.Stamp(view, unit, "metadata", document)
	}
	if view.DerivedHeld() {
		// A merged entity may be spelt as a withheld document spelt it.
		if _, joined := unit["entities"].(string); joined {
			unit["entities"] = ""
		} else {
			unit["entities"] = []any{}
		}
	}
	return true
}

// filterRows fetches a page and keeps the rows under list that pass, given a view of the documents under idField.
func (c *Call) filterRows(ctx context.Context, list, idField, total string, keep func(*memory.View, jsondoc.Object) bool,
) (jsondoc.Object, *memory.View, error) {
	page, err := c.fetch(ctx)
	if err != nil {
		return nil, nil, err
	}
	rows := jsondoc.List[jsondoc.Object](page, list)
	documents := make([]string, len(rows))
	for i, row := range rows {
		documents[i] = jsondoc.String(row, idField)
	}
	view, err := c.memories.View(ctx, c.Caller, documents...)
	if err != nil {
		return nil, nil, err
	}
	kept := slices.DeleteFunc(rows, func(row jsondoc.Object) bool { return !keep(view, row) })
	page[list] = kept
	if number, ok := page[total].(json.Number); ok {
		count, _ := number.Int64()
		page[total] = max(0, count-int64(len(documents)-len(kept)))
	}
	return page, view, nil
}

func listFacts(ctx context.Context, c *Call) (*hindsight.Reply, error) {
	page, _, err := c.filterRows(ctx, "items", "document_id", "total", servable)
	return replyWith(page, err)
}

func listDocuments(ctx context.Context, c *Call) (*hindsight.Reply, error) {
	page, _, err := c.filterRows(ctx, "items", "id", "total", func(view *memory.View, row jsondoc.Object) bool {
		return showDocument(view, row, jsondoc.String(row, "id"))
	})
	return replyWith(page, err)
}

func showDocument(view *memory.View, document jsondoc.Object, id string) bool {
	if _, ok := document["document_metadata"]; ok && view.Visible(id) {
		reader.Stamp(view, document, "document_metadata", id)
	}
	return view.Visible(id)
}

func graph(ctx context.Context, c *Call) (*hindsight.Reply, error) {
	page, view, err := c.filterRows(ctx, "table_rows", "document_id", "total_units", servable)
	if err != nil {
		return nil, err
	}
	shown := map[any]bool{}
	rows, _ := page["table_rows"].([]jsondoc.Object)
	for _, row := range rows {
		shown[jsondoc.String(row, "id")] = true
	}
	page["nodes"] = slices.DeleteFunc(jsondoc.List[jsondoc.Object](page, "nodes"), func(node jsondoc.Object) bool {
		data := jsondoc.Child(node, "data")
		if view.DerivedHeld() && data != nil {
			data["entities"] = ""
		}
		return !shown[data["id"]]
	})
	page["edges"] = slices.DeleteFunc(jsondoc.List[jsondoc.Object](page, "edges"), func(edge jsondoc.Object) bool {
		data := jsondoc.Child(edge, "data")
		return !shown[data["source"]] || !shown[data["target"]] || (view.DerivedHeld() && data["linkType"] == "entity")
	})
	return replyWith(page, nil)
}

// fact returns the fact or observation in the path, or a not-found if it may not be shown.
func (c *Call) fact(ctx context.Context) (jsondoc.Object, error) {
	id := c.Parameters["memory_id"]
	raw, err := c.memories.Hindsight.Do(ctx, hindsight.Request{Method: get, Path: hindsight.BankPath(c.Caller.Bank.Name, "memories", id)})
	if err != nil {
		return nil, err
	}
	unit, err := jsondoc.Decode[jsondoc.Object](raw.Body)
	if err != nil {
		return nil, err
	}
	view, err := c.memories.View(ctx, c.Caller, jsondoc.String(unit, "document_id"))
	if err != nil {
		return nil, err
	}
	if !servable(view, unit) {
		return nil, fault.NotFound("Memory unit '%s' not found", id)
	}
	return unit, nil
}

func getFact(ctx context.Context, c *Call) (*hindsight.Reply, error) { return replyWith(c.fact(ctx)) }

func factHistory(ctx context.Context, c *Call) (*hindsight.Reply, error) {
	if _, err := c.fact(ctx); err != nil {
		return nil, err
	}
	return forward(ctx, c)
}

func ofDocument(ctx context.Context, c *Call) (*hindsight.Reply, error) {
	reply, err := c.fetch(ctx)
	if err != nil {
		return nil, err
	}
	id := c.Parameters["document_id"]
	view, err := c.memories.View(ctx, c.Caller, id)
	if err != nil {
		return nil, err
	}
	if !showDocument(view, reply, id) {
		return nil, memory.ErrNoDocument
	}
	return replyWith(reply, nil)
}

// getChunk has no bank in its path, so the key is checked against the bank in the reply.
func getChunk(ctx context.Context, c *Call) (*hindsight.Reply, error) {
	errNoChunk := fault.NotFound("Chunk not found")
	chunk, err := c.fetch(ctx)
	if err != nil {
		return nil, err
	}
	bank, document := jsondoc.String(chunk, "bank_id"), jsondoc.String(chunk, "document_id")
	if ledger.CheckBankName(bank) != nil || !c.Caller.Key.Reaches(bank) {
		return nil, errNoChunk
	}
	owner, err := access.Resume(ctx, c.memories.Ledger.DB, c.Caller.Key.ID, bank)
	if err != nil {
		return nil, err
	}
	owner.Now = c.Caller.Now
	if c.Caller, err = c.memories.Enter(ctx, owner); err != nil {
		return nil, err
	}
	view, err := c.memories.View(ctx, c.Caller, document)
	if err != nil {
		return nil, err
	}
	if !view.Visible(document) {
		return nil, errNoChunk
	}
	return replyWith(chunk, nil)
}
