package scrub

import (
	"context"
	"errors"
	"net/http"
	"net/url"
	"slices"
	"time"

	"memoryguard/internal/hindsight"
	"memoryguard/internal/jsondoc"
	"memoryguard/internal/poll"
)

// Progress is what a rebuild must remember to go on after a crash.
type Progress struct {
	// Paused is true while automatic consolidation may be off, and Setting is the bank's own value for it.
	Paused  bool `json:"paused"`
	Setting any  `json:"setting"`
	// Cleared is true once nothing that was derived from the poison is left.
	Cleared bool    `json:"cleared"`
	Models  []Model `json:"models"`
}

// Model is the definition of a mental model or a page. No route restores its content.
type Model struct {
	ID         string         `json:"id"`
	Definition jsondoc.Object `json:"definition"`
	Page       bool           `json:"page"`
}

const autoConsolidation = "enable_auto_consolidation"

// Rebuild makes the bank's observations, mental models and pages anew from its
// facts. Any of them may have copied the poison without citing it. It calls save
// before each change that it could not take back without progress.
func (b Bank) Rebuild(ctx context.Context, progress *Progress, save func() error) error {
	if !progress.Cleared {
		if err := b.clearObservations(ctx, progress, save); err != nil {
			return err
		}
		if err := b.clearModels(ctx, progress, save); err != nil {
			return err
		}
		progress.Cleared = true
		if err := save(); err != nil {
			return err
		}
	}
	if err := b.consolidate(ctx); err != nil {
		return err
	}
	if err := b.restoreModels(ctx, progress.Models); err != nil {
		return err
	}
	return b.await(ctx, refresh)
}

func (b Bank) clearObservations(ctx context.Context, progress *Progress, save func() error) (err error) {
	if !progress.Paused {
		overrides, err := b.Client.Overrides(ctx, b.Name)
		if err != nil {
			return err
		}
		progress.Paused, progress.Setting = true, overrides[autoConsolidation]
		if err := save(); err != nil {
			return err
		}
	}
	defer func() {
		// Also after a failure, so that a heal that is stuck does not stop the bank's consolidation.
		resuming, cancel := context.WithTimeout(context.WithoutCancel(ctx), 5*time.Second)
		defer cancel()
		err = errors.Join(err, b.resumeConsolidation(resuming, progress.Setting))
	}()
	// The pause only makes a quiet moment likely. The check around the delete is what proves one.
	if err := b.setAutoConsolidation(ctx, false); err != nil && !declined(err) {
		return err
	}
	return poll.Until(ctx, func() (bool, error) {
		before, quiet, err := b.consolidations(ctx)
		if err != nil || !quiet {
			return false, err
		}
		if err := b.Client.Delete(ctx, b.path("observations")); err != nil {
			return false, err
		}
		after, quiet, err := b.consolidations(ctx)
		return quiet && slices.Equal(before, after), err
	})
}

func (b Bank) setAutoConsolidation(ctx context.Context, value any) error {
	change := jsondoc.Object{"updates": jsondoc.Object{autoConsolidation: value}}
	return b.Client.Call(ctx, http.MethodPatch, b.path("config"), nil, change, nil)
}

// declined reports whether Hindsight itself will not change a setting.
func declined(err error) bool {
	return hindsight.Is(err, hindsight.Missing, hindsight.Lacking, hindsight.Refused)
}

// resumeConsolidation puts up with a refusal only if the pause is not in force.
func (b Bank) resumeConsolidation(ctx context.Context, setting any) error {
	refusal := b.setAutoConsolidation(ctx, setting)
	if !declined(refusal) {
		return refusal
	}
	overrides, err := b.Client.Overrides(ctx, b.Name)
	if err == nil && overrides[autoConsolidation] == false && setting != false {
		return refusal
	}
	return err
}

// consolidations describes the latest ones, and whether none is running.
func (b Bank) consolidations(ctx context.Context) (states []string, quiet bool, err error) {
	var latest struct{ Operations []operation }
	if err := b.get(ctx, &latest, url.Values{"type": {consolidation}, "limit": {"100"}}, "operations"); err != nil {
		return nil, false, err
	}
	for _, op := range latest.Operations {
		states = append(states, op.ID+op.Status+op.UpdatedAt)
	}
	return states, !slices.ContainsFunc(latest.Operations, func(op operation) bool { return op.Status == "processing" }), nil
}

// clearModels goes on until there is none, since a model made meanwhile may have read another.
func (b Bank) clearModels(ctx context.Context, progress *Progress, save func() error) error {
	for {
		models, err := b.models(ctx)
		if err != nil {
			return err
		}
		if len(models) == 0 {
			// A refresh that read the poison must end before its model's id is in use again.
			return b.await(ctx, refresh)
		}
		for _, model := range models {
			progress.Models = append(slices.DeleteFunc(progress.Models, model.same), model)
		}
		if err := save(); err != nil {
			return err
		}
		for _, model := range models {
			if err := b.Client.Delete(ctx, b.path("mental-models", model.ID)); err != nil {
				return err
			}
		}
	}
}

// same knows a page by its place in the tree, as it comes back under a new id.
func (m Model) same(other Model) bool {
	if m.Page && other.Page {
		return m.Definition["name"] == other.Definition["name"] && m.Definition["parent_id"] == other.Definition["parent_id"]
	}
	return m.ID == other.ID
}

type treeNode struct {
	Name     string
	ParentID any    `json:"parent_id"`
	ModelID  string `json:"mental_model_id"`
	Children []treeNode
}

func (b Bank) models(ctx context.Context) ([]Model, error) {
	var models []Model
	err := b.Client.Each(ctx, b.path("mental-models"), url.Values{"detail": {"content"}}, func(found jsondoc.Object) error {
		model := Model{ID: jsondoc.String(found, "id"), Definition: jsondoc.Object{}}
		for _, field := range []string{"id", "name", "source_query", "tags", "max_tokens", "trigger"} {
			if found[field] != nil {
				model.Definition[field] = found[field]
			}
		}
		models = append(models, model)
		return nil
	})
	if err != nil || len(models) == 0 {
		return nil, err
	}
	var tree struct{ Roots []treeNode }
	err = b.get(ctx, &tree, nil, "knowledge-base", "tree")
	pages := map[string]treeNode{}
	for nodes := tree.Roots; len(nodes) > 0; nodes = append(nodes[1:], nodes[0].Children...) {
		pages[nodes[0].ModelID] = nodes[0]
	}
	for i, model := range models {
		if page, ok := pages[model.ID]; ok {
			models[i].Page, model.Definition["name"], model.Definition["parent_id"] = true, page.Name, page.ParentID
			delete(model.Definition, "id")
		}
	}
	return models, err
}

// consolidate waits until the facts that are there now have been consolidated, or Hindsight has stopped trying.
func (b Bank) consolidate(ctx context.Context) error {
	backlog := url.Values{"consolidation_state": {"pending"}, "end_date": {time.Now().UTC().Format(time.RFC3339Nano)}}
	if err := b.Client.Call(ctx, http.MethodPost, b.path("consolidate"), nil, jsondoc.Object{}, nil); err != nil {
		if hindsight.Is(err, hindsight.Missing) {
			return nil
		}
		return err
	}
	return poll.Until(ctx, func() (bool, error) {
		running, err := b.active(ctx, consolidation)
		if err != nil || len(running) == 0 {
			return true, err
		}
		left, err := b.count(ctx, backlog, "memories", "list")
		return left == 0, err
	})
}

func (b Bank) restoreModels(ctx context.Context, saved []Model) error {
	present, err := b.models(ctx)
	if err != nil {
		return err
	}
	for _, model := range saved {
		if slices.ContainsFunc(present, model.same) {
			continue
		}
		path := b.path("mental-models")
		if model.Page {
			path = b.path("knowledge-base", "pages")
		}
		failure := b.Client.Call(ctx, http.MethodPost, path, nil, model.Definition, nil)
		if hindsight.Is(failure, hindsight.Refused, hindsight.Missing) && model.Definition["parent_id"] != nil {
			// Its folder was deleted meanwhile, which would have deleted the page too.
			var folder struct{ Roots []any }
			if failure = b.get(ctx, &folder, nil, "knowledge-base", "tree"); failure == nil &&
				slices.Contains(jsondoc.Strings(folder.Roots), jsondoc.String(model.Definition, "parent_id")) {
				failure = errors.New("a page cannot be made again from its definition")
			}
		}
		err = errors.Join(err, failure)
	}
	return err
}
