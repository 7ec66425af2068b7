package proxy

import (
	"context"
	"net/url"

	"memoryguard/internal/hindsight"
	"memoryguard/internal/jsondoc"
)

func retain(ctx context.Context, c *Call) (*hindsight.Reply, error) {
	return replyWith(c.memories.Retain(ctx, c.Caller, c.object()))
}

func upload(ctx context.Context, c *Call) (*hindsight.Reply, error) {
	return replyWith(c.memories.Upload(ctx, c.Caller, c.object(), c.Files))
}

func steer(ctx context.Context, c *Call) (*hindsight.Reply, error) {
	return c.memories.Steer(ctx, c.Caller, c.object(), c.request())
}

// createBank needs the steer grant only if it sets something.
func createBank(ctx context.Context, c *Call) (*hindsight.Reply, error) {
	for field, value := range c.Body {
		if value == nil || (field == "name" && value == c.Caller.Bank.Name) {
			continue
		}
		if err := maySteer(c.Caller.Key); err != nil {
			return nil, err
		}
	}
	return steer(ctx, c)
}

func trigger(ctx context.Context, c *Call) (*hindsight.Reply, error) {
	return c.memories.Trigger(ctx, c.Caller, c.request())
}

func reprocess(ctx context.Context, c *Call) (*hindsight.Reply, error) {
	return c.memories.Trigger(ctx, c.Caller, c.request(), c.Parameters["document_id"])
}

func retryOperation(ctx context.Context, c *Call) (*hindsight.Reply, error) {
	return c.memories.RetryOperation(ctx, c.Caller, c.Parameters["operation_id"], c.request())
}

func editDocument(ctx context.Context, c *Call) (*hindsight.Reply, error) {
	// Only these are the document's to change; Hindsight ignores the rest.
	body := jsondoc.Object{}
	for _, field := range []string{"tags", "observation_scopes"} {
		if value, given := c.Body[field]; given {
			body[field] = value
		}
	}
	return c.memories.Edit(ctx, c.Caller, hindsight.Fact{Document: c.Parameters["document_id"]}, body, c.request())
}

func editFact(ctx context.Context, c *Call) (*hindsight.Reply, error) {
	fact, err := c.fact(ctx)
	if err != nil {
		return nil, err
	}
	if isObservation(fact) {
		// Hindsight refuses to edit one, in its own words.
		return derived(trigger)(ctx, c)
	}
	edited := hindsight.Fact{Document: jsondoc.String(fact, "document_id"), Text: jsondoc.String(fact, "text")}
	return c.memories.Edit(ctx, c.Caller, edited, c.object(), c.request())
}

func deleteDocument(ctx context.Context, c *Call) (*hindsight.Reply, error) {
	return c.memories.DeleteDocument(ctx, c.Caller, c.Parameters["document_id"], c.request())
}

func clearBank(ctx context.Context, c *Call) (*hindsight.Reply, error) {
	factType := lastValue(c.Query, "type")
	if c.Query = nil; factType != "" && c.Pattern != expand("~") {
		c.Query = url.Values{"type": {factType}}
	}
	return c.memories.Clear(ctx, c.Caller, c.request())
}
