package hindsight

import (
	"context"
	"slices"
)

// Operation is the state of work that Hindsight does in the background.
type Operation struct {
	ID       string      `json:"operation_id"`
	Status   string      `json:"status"`
	Children []Operation `json:"child_operations"`
}

// Operation asks after one, which may be unknown.
func (c *Client) Operation(ctx context.Context, bank, id string) (Operation, error) {
	operation := Operation{ID: id, Status: "not_found"}
	_, err := found(c.Get(ctx, BankPath(bank, "operations", id), nil, &operation))
	return operation, err
}

// Running looks at the children too, since cancelling a parent does not stop them.
func (o Operation) Running() bool {
	return o.Status == "pending" || o.Status == "processing" || slices.ContainsFunc(o.Children, Operation.Running)
}

// Unknown reports whether Hindsight has no record of it.
func (o Operation) Unknown() bool { return o.Status == "not_found" }

// Completed reports whether it has ended well.
func (o Operation) Completed() bool { return o.Status == "completed" }

// Forget deletes the record of an operation that has ended, and so its copy of the text.
func (c *Client) Forget(ctx context.Context, bank string, operation Operation) error {
	for _, one := range append(slices.Clone(operation.Children), operation) {
		if err := c.Delete(ctx, BankPath(bank, "operations", one.ID, "delete")); err != nil {
			return err
		}
	}
	return nil
}
