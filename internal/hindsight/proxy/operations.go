package proxy

import (
	"context"

	"memoryguard/internal/hindsight"
	"memoryguard/internal/identity"
	"memoryguard/internal/jsondoc"
	"memoryguard/internal/memory"
)

func listOperations(ctx context.Context, c *Call) (*hindsight.Reply, error) {
	page, _, err := c.filterRows(ctx, "operations", "", "total", func(view *memory.View, operation jsondoc.Object) bool {
		redactOperation(view, operation)
		return true
	})
	return replyWith(page, err)
}

func getOperation(ctx context.Context, c *Call) (*hindsight.Reply, error) {
	// A payload is a raw copy of what was retained.
	if !c.Caller.Key.Is(identity.Admin) {
		c.Query.Del("include_payload")
	}
	id := c.Parameters["operation_id"]
	operation, err := c.fetch(ctx)
	if operation["status"] == "not_found" || hindsight.Is(err, hindsight.Missing) {
		own, failure := c.memories.OperationStatus(ctx, c.Caller, id)
		if failure != nil || own != "" {
			return replyWith(jsondoc.Object{"operation_id": id, "id": id, "status": own, "operation_type": "batch_retain"}, failure)
		}
	}
	if err != nil {
		return nil, err
	}
	view, err := c.memories.View(ctx, c.Caller)
	if err != nil {
		return nil, err
	}
	redactOperation(view, operation)
	return replyWith(operation, nil)
}

// redactOperation leaves the status, and blanks what may quote text while that is withheld.
func redactOperation(view *memory.View, operation jsondoc.Object) {
	if !view.DerivedHeld() {
		return
	}
	for _, field := range []string{"error_message", "result_metadata", "details", "task_payload", "filename"} {
		if _, ok := operation[field]; ok {
			operation[field] = nil
		}
	}
	for _, child := range jsondoc.List[jsondoc.Object](operation, "child_operations") {
		redactOperation(view, child)
	}
}
