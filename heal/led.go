package heal

import (
	"context"

	"github.com/jackc/pgx/v5"

	"memoryguard/gate"
	"memoryguard/internal/action"
	"memoryguard/internal/ledger"
)

// maxLed bounds the actions that a replay lists.
const maxLed = 50

// ledAction is an action that an answer led to, as it stands now.
type ledAction struct {
	draftAction
	Verdict gate.Verdict  `json:"verdict"`
	State   string        `json:"state"`
	Reasons []gate.Reason `json:"reasons,omitempty"`
}

// addLed gives each replay the actions that its answer led to, oldest first.
func (h *Healer) addLed(ctx context.Context, j job, replays []Replay) error {
	answers := make([]ledger.Node, len(replays))
	for i, replay := range replays {
		answers[i] = replay.AnswerID
	}
	rows, err := h.books.DB.Query(ctx, `SELECT array(SELECT dst FROM edges WHERE src = answer AND dst`+ledger.IsAction+` ORDER BY dst)
		FROM unnest($1::bigint[]) WITH ORDINALITY a (answer, place) ORDER BY place`, answers)
	if err != nil {
		return err
	}
	led, err := pgx.CollectRows(rows, pgx.RowTo[[]ledger.Node])
	if err != nil {
		return err
	}
	var ids []ledger.Node
	for i := range led {
		replays[i].Actions, replays[i].ActionCount = []ledAction{}, len(led[i])
		led[i] = led[i][:min(len(led[i]), maxLed)]
		ids = append(ids, led[i]...)
	}
	actions, err := h.parts.Actions.Open(ctx, j.by.Bank.ID, ids)
	byID := make(map[ledger.Node]action.Action, len(actions))
	for _, a := range actions {
		byID[a.ID] = a
	}
	for i := range led {
		for _, id := range led[i] {
			if a, found := byID[id]; found {
				replays[i].Actions = append(replays[i].Actions, ledAction{draftAction{a.ID, a.Kind, a.Fields}, a.Verdict, a.State, a.Reasons})
			}
		}
	}
	return err
}
