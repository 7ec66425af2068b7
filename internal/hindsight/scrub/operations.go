package scrub

import (
	"context"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"time"

	"memoryguard/internal/jsondoc"
	"memoryguard/internal/poll"
)

// Hindsight's types of operation.
const (
	consolidation = "consolidation"
	refresh       = "refresh_mental_model"
	maintenance   = "graph_maintenance"
)

var (
	writing = []string{"retain", "batch_retain", "file_convert_retain", "import_documents", "import_bank", "export_documents", "export_bank"}
	// Once completed these hold only ids and counts.
	textless = []string{consolidation, maintenance, "vector_index_maintenance", "webhook_delivery"}
)

type operation struct {
	ID          string
	Type        string `json:"task_type"`
	Status      string
	UpdatedAt   string    `json:"updated_at"`
	NextRetryAt time.Time `json:"next_retry_at"`
}

func (b Bank) operations(ctx context.Context, query url.Values) ([]operation, error) {
	const pageSize = 100
	var all []operation
	query.Set("limit", strconv.Itoa(pageSize))
	for {
		var page struct{ Operations []operation }
		query.Set("offset", strconv.Itoa(len(all)))
		err := b.get(ctx, &page, query, "operations")
		if all = append(all, page.Operations...); err != nil || len(page.Operations) < pageSize {
			return all, err
		}
	}
}

// active lists the operations of those types that run or are about to. One that
// waits to try again is left out: it will read the bank afresh when it does.
func (b Bank) active(ctx context.Context, types ...string) (ids []string, err error) {
	// In this order an operation that starts between the two reads is still seen.
	for _, status := range []string{"pending", "processing"} {
		found, err := b.operations(ctx, url.Values{"status": {status}, "exclude_parents": {"true"}})
		if err != nil {
			return nil, err
		}
		for _, op := range found {
			if slices.Contains(types, op.Type) && (op.Status == "processing" || op.NextRetryAt.Before(time.Now())) {
				ids = append(ids, op.ID)
			}
		}
	}
	return ids, nil
}

// await waits for the operations that are active now, and not for later ones, so that a busy bank cannot starve it.
// It cancels none: Hindsight would report a running one as cancelled while it goes on to write.
func (b Bank) await(ctx context.Context, types ...string) error {
	waiting, err := b.active(ctx, types...)
	if err != nil || len(waiting) == 0 {
		return err
	}
	return poll.Until(ctx, func() (bool, error) {
		still, err := b.active(ctx, types...)
		waiting = slices.DeleteFunc(waiting, func(id string) bool { return !slices.Contains(still, id) })
		return len(waiting) == 0, err
	})
}

// AwaitWrites waits for the retains, reprocessings, imports and exports under way.
func (b Bank) AwaitWrites(ctx context.Context) error { return b.await(ctx, writing...) }

// PurgeOperations deletes the finished operations that keep a copy of the poison,
// which a retry could replay. Every export counts as one.
func (b Bank) PurgeOperations(ctx context.Context, poison Poison) error {
	return b.eachOperation(ctx, func(op operation, detail jsondoc.Object) error {
		texts := jsondoc.Strings(detail)
		if !strings.HasPrefix(op.Type, "export") && !slices.ContainsFunc(texts, func(text string) bool {
			return poison.Evicted(text) || len(poison.Markers(text)) > 0
		}) {
			return nil
		}
		return b.Client.Delete(ctx, b.path("operations", op.ID, "delete"))
	})
}

// eachOperation visits the finished operations that may hold text, with their payloads.
func (b Bank) eachOperation(ctx context.Context, visit func(operation, jsondoc.Object) error) error {
	all, err := b.operations(ctx, url.Values{})
	if err != nil {
		return err
	}
	for _, op := range all {
		if op.Status == "pending" || op.Status == "processing" || op.Status == "completed" && slices.Contains(textless, op.Type) {
			continue
		}
		var detail jsondoc.Object
		if err := b.get(ctx, &detail, url.Values{"include_payload": {"true"}}, "operations", op.ID); err != nil {
			return err
		}
		if err := visit(op, detail); err != nil {
			return err
		}
	}
	return nil
}
