package heal

import (
	"context"
	"encoding/json"
	"errors"
	"slices"
	"strconv"

	"github.com/jackc/pgx/v5"
	"github.com/tidwall/gjson"

	"memoryguard/gate"
	"memoryguard/internal/action"
	"memoryguard/internal/gateway"
	"memoryguard/internal/hindsight"
	"memoryguard/internal/ledger"
)

// Replay is one affected question, before and after the heal.
type Replay struct {
	AnswerID ledger.Node `json:"answer_id"`
	Question string      `json:"question"`
	// Method is how the new answer was had: gateway, callback, model or evidence.
	Method string `json:"method"`
	// Note says why a better method was not used.
	Note   string  `json:"note,omitempty"`
	Before outcome `json:"before"`
	After  outcome `json:"after"`
	// Actions are the first of the ActionCount that the answer led to. Before has only the one that was drafted again.
	Actions     []ledAction `json:"actions"`
	ActionCount int         `json:"action_count"`
}

// outcome is what an agent was given, said and drafted, and what the gate made of that.
type outcome struct {
	Text      string        `json:"text,omitempty"`
	MemoryIDs []ledger.Node `json:"memory_ids"`
	Action    *draftAction  `json:"action,omitempty"`
	Verdict   gate.Verdict  `json:"verdict,omitempty"`
	Reasons   []gate.Reason `json:"reasons,omitempty"`
}

type draftAction struct {
	// ID is that of an action in the decision log. A replayed one has none.
	ID     ledger.Node     `json:"id,omitempty"`
	Kind   string          `json:"kind"`
	Fields json.RawMessage `json:"fields,omitempty"`
}

// replay asks the affected questions again, and ends the heal.
func (h *Healer) replay(ctx context.Context, j job) error {
	questions, err := h.questions(ctx, j)
	if err != nil {
		return err
	}
	var silent silence
	for _, q := range questions {
		if !q.replayed {
			if err := h.replayOne(ctx, j, q, &silent); err != nil {
				return err
			}
		}
	}
	batch := j.moveTo(done)
	j.queueEvent(batch, done, map[string]any{"root": j.root, "replayed": len(questions)})
	return h.send(ctx, batch)
}

// silence is who gave no reply, and so is not waited for again and again.
type silence struct{ callback, model bool }

type question struct {
	ledger.Answer
	action   ledger.Node
	replayed bool
}

// questions are the answers that were served withheld text: those that led to an action or a
// stopped call first, then turns that read something new, then the newest. A request that was repeated to no effect counts once.
func (h *Healer) questions(ctx context.Context, j job) ([]question, error) {
	limit := h.parts.Config.ReplayLimit
	rows, err := h.books.DB.Query(ctx, `
		SELECT a.id, coalesce(led.action, 0), EXISTS (SELECT FROM replays WHERE heal_id = $1 AND answer = a.id)
		FROM quarantine q JOIN answers a ON a.id = q.node,
			LATERAL (SELECT coalesce(max(dst) FILTER (WHERE (SELECT verdict FROM actions WHERE id = dst) <> 'allow'), max(dst)) AS action
				FROM edges WHERE src = a.id AND dst`+ledger.IsAction+`) led,
			LATERAL (SELECT EXISTS (SELECT FROM edges JOIN calls c ON c.id = dst WHERE src = a.id AND c.flagged) AS stopped) asked
		WHERE q.heal_id = $1 AND a.route IN ('recall', 'reflect', 'gateway') AND a.request IS NOT NULL
			AND EXISTS (SELECT FROM quarantine WHERE node = ANY(a.served) AND heal_id = $1 AND state <> 'released')
		ORDER BY led.action IS NULL, NOT asked.stopped, a.text IS NULL,
			NOT EXISTS (SELECT FROM unnest(a.served) node WHERE NOT node`+ledger.IsAnswer+`), a.id DESC LIMIT $2`, j.id, 10*limit)
	if err != nil {
		return nil, err
	}
	defer rows.Close()
	var candidates []question
	var ids []ledger.Node
	for rows.Next() {
		var q question
		if err := rows.Scan(&q.ID, &q.action, &q.replayed); err != nil {
			return nil, err
		}
		candidates, ids = append(candidates, q), append(ids, q.ID)
	}
	answers, err := h.books.OpenAnswers(ctx, j.by.Bank.ID, ids)
	if err = errors.Join(rows.Err(), err); err != nil {
		return nil, err
	}
	var questions []question
	seen := map[string]bool{}
	for _, q := range candidates {
		if i := slices.IndexFunc(answers, func(a ledger.Answer) bool { return a.ID == q.ID }); i >= 0 && len(questions) < limit {
			q.Answer = answers[i]
			asked := strconv.FormatBool(q.Route == gateway.Route) + string(q.Request)
			if q.action != 0 || !seen[asked] {
				questions, seen[asked] = append(questions, q), true
			}
		}
	}
	return questions, nil
}

func (h *Healer) replayOne(ctx context.Context, j job, q question, silent *silence) error {
	ask := h.recallAgain
	if q.Route == gateway.Route {
		ask = h.sendAgain
	}
	replayed, err := ask(ctx, j, q, silent)
	if err != nil {
		return err
	}
	after := replayed.After
	if after.Action != nil {
		judged, err := h.parts.Actions.Evaluate(ctx, j.by, after.Action.Kind, after.Action.Fields, q.action)
		if err != nil {
			return err
		}
		after.Action.ID, after.Verdict, after.Reasons = 0, judged.Verdict, judged.Reasons
	}
	after.MemoryIDs = append([]ledger.Node{}, after.MemoryIDs...)
	_, err = h.books.DB.Exec(ctx, `INSERT INTO replays (heal_id, answer, action, method, note, served, outcome)
		VALUES ($1, $2, $3, $4, $5, $6, $7) ON CONFLICT DO NOTHING`,
		j.id, q.ID, q.action, replayed.Method, replayed.Note, after.MemoryIDs, h.books.Seal(after))
	return err
}

// recallAgain repeats a recall or a reflection, and has the question answered from what is left.
func (h *Healer) recallAgain(ctx context.Context, j job, q question, silent *silence) (r Replay, err error) {
	recalled, err := h.parts.Peek(ctx, j.by, q.Request)
	if hindsight.Is(err, hindsight.Refused, hindsight.Missing) {
		return Replay{Method: byEvidence, Note: "Hindsight now refuses the recall"}, nil
	} else if err != nil {
		return r, err
	}
	originals, err := h.parts.Actions.Open(ctx, j.by.Bank.ID, []ledger.Node{q.action})
	if err != nil {
		return r, err
	}
	var said draft
	said, r.Method, r.Note = h.askAgain(ctx, j, q, recalled, originals, &silent.callback)
	r.After.Text, r.After.Action = said.Text, said.Action
	for _, memory := range recalled {
		if !slices.Contains(r.After.MemoryIDs, memory.MemoryID) {
			r.After.MemoryIDs = append(r.After.MemoryIDs, memory.MemoryID)
		}
	}
	return r, nil
}

// sendAgain gives the agent's own model a request that went through the gateway, cleaned.
func (h *Healer) sendAgain(ctx context.Context, j job, q question, silent *silence) (Replay, error) {
	if silent.model {
		return Replay{Method: byEvidence, Note: gateway.ErrSilent.Error()}, nil
	}
	said, err := h.parts.Gateway.Replay(ctx, j.by, q.ID, h.parts.Peek, h.parts.Config.ReplayTimeout)
	if errors.Is(err, gateway.ErrNoReplay) {
		silent.model = errors.Is(err, gateway.ErrSilent)
		return Replay{Method: byEvidence, Note: err.Error(), After: outcome{MemoryIDs: said.Memories}}, nil
	}
	after := outcome{Text: said.Text, MemoryIDs: said.Memories}
	if said.Kind != "" {
		after.Action = &draftAction{Kind: said.Kind, Fields: said.Fields}
	}
	return Replay{Method: byGateway, After: after}, err
}

// Replays lists a heal's questions, oldest first.
func (h *Healer) Replays(ctx context.Context, by ledger.Caller, id string, page ledger.PageRequest) (ledger.Page[Replay], error) {
	j, err := h.find(ctx, h.books.DB, by, id)
	if err != nil {
		return ledger.Page[Replay]{}, err
	}
	return h.replays(ctx, j, page)
}

func (h *Healer) replays(ctx context.Context, j job, page ledger.PageRequest) (listed ledger.Page[Replay], err error) {
	rows, err := h.books.DB.Query(ctx, `SELECT answer, action, method, note, served, outcome FROM replays
		WHERE heal_id = $1 AND answer > $2 ORDER BY answer LIMIT $3`, j.id, page.After, page.Limit+1)
	if err != nil {
		return listed, err
	}
	replays, err := pgx.CollectRows(rows, func(row pgx.CollectableRow) (r Replay, err error) {
		var sealed []byte
		r.Before.Action = &draftAction{}
		if err := row.Scan(&r.AnswerID, &r.Before.Action.ID, &r.Method, &r.Note, &r.After.MemoryIDs, &sealed); err != nil {
			return r, err
		}
		err = h.books.Unseal(sealed, &r.After)
		return r, err
	})
	if listed = ledger.NewPage(replays, page, func(r Replay) int64 { return int64(r.AnswerID) }); err != nil || len(replays) == 0 {
		return listed, err
	}
	// What the agent said before repeats the poison, so reading it is a read of the vault.
	batch := &pgx.Batch{}
	ledger.QueueEvent(batch, j.by, "vault.read", j.id.name(), map[string]any{"replays": len(listed.Items)})
	return listed, errors.Join(h.send(ctx, batch), h.addOriginals(ctx, j, listed.Items), h.addLed(ctx, j, listed.Items))
}

// addOriginals fills in the questions and what came of them, which are kept only where they were first stored.
func (h *Healer) addOriginals(ctx context.Context, j job, replays []Replay) error {
	var answerIDs, actionIDs []ledger.Node
	for _, r := range replays {
		answerIDs, actionIDs = append(answerIDs, r.AnswerID), append(actionIDs, r.Before.Action.ID)
	}
	answers, err := h.books.OpenAnswers(ctx, j.by.Bank.ID, answerIDs)
	if err != nil {
		return err
	}
	actions, err := h.parts.Actions.Open(ctx, j.by.Bank.ID, actionIDs)
	for i := range replays {
		r := &replays[i]
		r.Before = outcome{MemoryIDs: []ledger.Node{}}
		if at := slices.IndexFunc(answers, func(a ledger.Answer) bool { return a.ID == r.AnswerID }); at >= 0 {
			r.Question, r.Before.Text = questionOf(answers[at]), answers[at].Text
			r.Before.MemoryIDs = append(r.Before.MemoryIDs, answers[at].Served...)
			// A turn of the gateway also rests on the turn before it.
			r.Before.MemoryIDs = slices.DeleteFunc(r.Before.MemoryIDs, func(node ledger.Node) bool { return node.Kind() != ledger.MemoryNode })
		}
		if at := slices.IndexFunc(actions, func(a action.Action) bool { return a.ID == actionIDs[i] }); at >= 0 {
			a := actions[at]
			r.Before.Action, r.Before.Verdict, r.Before.Reasons = &draftAction{a.ID, a.Kind, a.Fields}, a.Verdict, a.Reasons
		}
	}
	return err
}

func questionOf(answer ledger.Answer) string { return gjson.GetBytes(answer.Request, "query").Str }
