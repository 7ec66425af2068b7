package hindsight

import (
	"cmp"
	"context"
	"net/http"
	"net/url"
	"strconv"
	"strings"

	"memoryguard/internal/jsondoc"
)

// Listed is a document in a bank's list.
type Listed struct {
	ID   string `json:"id"`
	Hash string `json:"content_hash"`
}

// Documents is one page of a bank's documents, newest first, and how many there are in all.
func (c *Client) Documents(ctx context.Context, bank string, offset int64, limit int) ([]Listed, int64, error) {
	var list struct {
		Items []Listed
		Total int64
	}
	query := url.Values{"limit": {strconv.Itoa(limit)}, "offset": {strconv.FormatInt(offset, 10)}}
	err := c.Get(ctx, BankPath(bank, "documents"), query, &list)
	return list.Items, list.Total, err
}

// Document is a document as Hindsight has it. Its item is what a rebuild needs.
type Document struct {
	Item
	Hash string
}

// Document returns nil for one that Hindsight does not have.
func (c *Client) Document(ctx context.Context, bank, id string) (*Document, error) {
	var stored struct {
		Text      string         `json:"original_text"`
		Hash      string         `json:"content_hash"`
		CreatedAt string         `json:"created_at"`
		Tags      []any          `json:"tags"`
		Metadata  jsondoc.Object `json:"document_metadata"`
		Params    jsondoc.Object `json:"retain_params"`
		Scopes    any            `json:"observation_scopes"`
	}
	if exists, err := found(c.Get(ctx, BankPath(bank, "documents", id), nil, &stored)); !exists {
		return nil, err
	}
	if stored.Text == "" {
		// The bank is set not to keep documents' text, so the facts are all there is.
		facts, err := c.Facts(ctx, bank, id)
		if err != nil {
			return nil, err
		}
		texts := make([]string, len(facts))
		for i, fact := range facts {
			texts[i] = fact.Text
		}
		stored.Text = strings.Join(texts, "\n")
	}
	metadata := jsondoc.Object{}
	for key, value := range stored.Metadata {
		if text, ok := value.(string); ok && !IsGuardKey(key) {
			metadata[key] = text
		}
	}
	return &Document{Hash: stored.Hash, Item: Item{DocumentID: id, Text: stored.Text, Fields: Fields{jsondoc.Object{
		"metadata": metadata, "tags": stored.Tags, "context": stored.Params["context"], "strategy": stored.Params["strategy"],
		"observation_scopes": stored.Scopes, "timestamp": cmp.Or(jsondoc.String(stored.Params, "event_date"), stored.CreatedAt),
	}}}}, nil
}

// Fact is something that Hindsight drew from a document.
type Fact struct{ ID, Document, Text string }

// Facts lists a document's facts, less the invalidated ones.
func (c *Client) Facts(ctx context.Context, bank, document string) (facts []Fact, err error) {
	err = c.Each(ctx, BankPath(bank, "memories", "list"), url.Values{"document_id": {document}}, func(fact jsondoc.Object) error {
		facts = append(facts, Fact{jsondoc.String(fact, "id"), document, jsondoc.String(fact, "text")})
		return nil
	})
	return facts, err
}

// Invalidate takes a fact out of recall.
func (c *Client) Invalidate(ctx context.Context, bank, factID, reason string) error {
	change := jsondoc.Object{"state": "invalidated"}
	if reason != "" {
		change["reason"] = reason
	}
	_, err := found(c.Call(ctx, http.MethodPatch, BankPath(bank, "memories", factID), nil, change, nil))
	return err
}
