package hindsight

import (
	"context"
	"net/http"
	"net/url"
	"slices"
	"strconv"

	"memoryguard/internal/jsondoc"
)

// found takes it for no error that something is simply not there.
func found(err error) (bool, error) {
	if Is(err, Missing) {
		return false, nil
	}
	return err == nil, err
}

// IsAlias reports whether a name is another name of some bank.
func (c *Client) IsAlias(ctx context.Context, name string) (bool, error) {
	var aliases struct {
		BankID string `json:"bank_id"`
	}
	exists, err := found(c.Get(ctx, BankPath(name, "aliases"), nil, &aliases))
	if Is(err, Lacking) {
		return false, nil
	}
	return exists && aliases.BankID != name, err
}

// HasBank reports whether there is a bank of that name.
func (c *Client) HasBank(ctx context.Context, name string) (bool, error) {
	return found(c.Get(ctx, BankPath(name, "aliases"), nil, nil))
}

// EnsureBank creates a bank that does not exist.
func (c *Client) EnsureBank(ctx context.Context, name string) error {
	if exists, err := c.HasBank(ctx, name); exists || err != nil && !Is(err, Lacking) {
		return err
	}
	return c.Call(ctx, http.MethodPut, BankPath(name), nil, struct{}{}, nil)
}

// Overrides are a bank's own settings. It has none if it does not exist, or if the server hides them.
func (c *Client) Overrides(ctx context.Context, bank string) (jsondoc.Object, error) {
	var config struct{ Overrides jsondoc.Object }
	if err := c.Get(ctx, BankPath(bank, "config"), nil, &config); !Is(err, Missing, Lacking) {
		return config.Overrides, err
	}
	return nil, nil
}

// Steering lists the prose in a bank's settings and directives.
func (c *Client) Steering(ctx context.Context, bank string) ([]string, error) {
	overrides, err := c.Overrides(ctx, bank)
	if err != nil {
		return nil, err
	}
	texts := Prose(overrides)
	err = c.Each(ctx, BankPath(bank, "directives"), url.Values{"active_only": {"false"}}, func(directive jsondoc.Object) error {
		texts = append(texts, Prose(directive["content"])...)
		return nil
	})
	return texts, err
}

// Retaining reports whether an operation that writes to the document is still to end.
func (c *Client) Retaining(ctx context.Context, bank, document string) (bool, error) {
	const pageSize = 100
	// In this order, so that an operation cannot move out of sight between the two lists.
	for _, status := range []string{"pending", "processing"} {
		for offset := 0; ; offset += pageSize {
			var page struct{ Operations []jsondoc.Object }
			query := url.Values{"status": {status}, "limit": {strconv.Itoa(pageSize)}, "offset": {strconv.Itoa(offset)}}
			if _, err := found(c.Get(ctx, BankPath(bank, "operations"), query, &page)); err != nil {
				return false, err
			}
			if slices.ContainsFunc(page.Operations, func(operation jsondoc.Object) bool { return operation["document_id"] == document }) {
				return true, nil
			}
			if len(page.Operations) < pageSize {
				break
			}
		}
	}
	return false, nil
}

// WrittenBy lists the documents in the payloads of an operation and of its children.
func (c *Client) WrittenBy(ctx context.Context, bank, operationID string) (documents []string, err error) {
	for pending := []string{operationID}; len(pending) > 0; pending = pending[1:] {
		var operation jsondoc.Object
		if err := c.Get(ctx, BankPath(bank, "operations", pending[0]), url.Values{"include_payload": {"true"}}, &operation); err != nil {
			return nil, err
		}
		payload := jsondoc.Child(operation, "task_payload")
		for _, item := range append(jsondoc.List[jsondoc.Object](payload, "contents"), payload) {
			documents = append(documents, jsondoc.String(item, "document_id"))
		}
		for _, child := range jsondoc.List[jsondoc.Object](operation, "child_operations") {
			pending = append(pending, jsondoc.String(child, "operation_id"))
		}
	}
	return documents, nil
}
