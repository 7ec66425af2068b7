package triage

import (
	"cmp"
	"context"
	"errors"
	"math"
	"slices"
	"time"

	"github.com/jackc/pgx/v5"

	"memoryguard/envelope"
	"memoryguard/internal/fault"
	"memoryguard/internal/ledger"
	"memoryguard/internal/memory/parts"
	"memoryguard/internal/memory/sorter"
	"memoryguard/internal/model/embeddings"
	"memoryguard/vault"
)

const (
	// Each round of a walk goes upstream from this many notes, the nearest to the answer.
	followedAtOnce = 5
	maxRounds      = 8
	// maxTraced bounds the memories that a walk compares, and maxTurns the answers that it passes in one round.
	maxTraced = 1000
	maxTurns  = 1000
	// The lists of a trace are cut at these lengths.
	maxServed  = 100
	maxOrigins = 20
	// After modelWait, a trace ranks by words.
	modelWait = 15 * time.Second
)

// Trace is an answer, with where what it said may have come from.
type Trace struct {
	Answer
	// RankedBy is meaning, or words if there is no model or it failed.
	RankedBy string `json:"ranked_by"`
	// Served are the memories that the answer read, and Origins those upstream that no agent derived. The likeliest come first.
	Served  []Lead `json:"served"`
	Origins []Lead `json:"origins"`
	// Partial is true if something upstream was not looked at.
	Partial bool `json:"partial"`
}

// Lead is a memory upstream of an answer.
type Lead struct {
	Memory
	// Sentence is its nearest to the answer. It is empty for a withheld memory.
	Sentence string  `json:"sentence,omitempty"`
	Nearness float64 `json:"nearness"`
	// Rank is its nearness, lowered by up to a half for its trust.
	Rank float64 `json:"rank"`
	// Path leads from it to the answer.
	Path []ledger.Node `json:"path"`

	text             string
	served, followed bool
}

// derived is true of an agent's note of what it had read.
func (l *Lead) derived() bool {
	return len(l.Parents) > 0 && slices.Contains([]envelope.Class{envelope.Agent, envelope.Unknown}, l.Envelope.SourceClass)
}

func (l *Lead) weigh(match sorter.Match) {
	const digits = 1000
	l.Nearness = math.Round(float64(match.Nearness)*digits) / digits
	l.Rank = math.Round(l.Nearness*(1-l.Envelope.EffectiveTrust/2)*digits) / digits
	if !l.Status.Withheld() {
		l.Sentence = excerpt(match.Sentence)
	}
}

// walk goes upstream from an answer.
type walk struct {
	*Desk
	by ledger.Caller
	// Shared words are few, so a match by them may use the question too.
	about, aboutInWords string
	leads               []*Lead
	// toward gives, for each node reached, the next on the way to the answer.
	toward           map[ledger.Node]ledger.Node
	byWords, partial bool
	modelDeadline    time.Time
}

// Trace ranks what is upstream of an answer by its nearness to some words: by default the answer's text, else its question.
// It is audited if it reads or compares withheld text.
func (d *Desk) Trace(ctx context.Context, by ledger.Caller, id, about string) (Trace, error) {
	node, err := ledger.ParseNode(id, ledger.AnswerNode)
	if err != nil {
		return Trace{}, err
	}
	found, err := d.readAnswers(ctx, `WHERE a.id = $1 AND a.bank_id = $2`, node, by.Bank.ID)
	if err != nil || len(found) == 0 {
		return Trace{}, cmp.Or[error](err, fault.NotFound("there is no answer %q", id))
	}
	answer := found[0]
	w := &walk{
		Desk: d, by: by, about: cmp.Or(about, answer.Text, answer.Question), toward: map[ledger.Node]ledger.Node{node: 0},
		aboutInWords: cmp.Or(about, answer.Question+"\n\n"+answer.Text),
		byWords:      d.Embeddings == nil, modelDeadline: time.Now().Add(modelWait),
	}
	if err := w.run(ctx, node); err != nil {
		return Trace{}, err
	}
	trace := Trace{
		Answer: answer, RankedBy: "meaning", Partial: w.partial,
		Served:  w.best(maxServed, func(l *Lead) bool { return l.served }),
		Origins: w.best(maxOrigins, func(l *Lead) bool { return !l.derived() }),
	}
	if w.byWords {
		trace.RankedBy = "words"
	}
	batch := &pgx.Batch{}
	if answer.Withheld {
		ledger.QueueEvent(batch, by, "vault.read", id, map[string]any{"part": "text", "status": ledger.Hidden})
	}
	if slices.ContainsFunc(w.leads, func(l *Lead) bool { return l.Status.Withheld() && l.text != "" }) {
		ledger.QueueEvent(batch, by, "vault.searched", id, map[string]any{"matches": len(trace.Origins)})
	}
	if err := ledger.Send(ctx, d.Ledger.DB, batch); err != nil {
		return Trace{}, err
	}
	return trace, nil
}

// run follows the nearest notes first, since a lie comes down through notes that repeat it.
func (w *walk) run(ctx context.Context, answer ledger.Node) error {
	if err := w.reach(ctx, []ledger.Node{answer}); err != nil {
		return err
	}
	for _, lead := range w.leads {
		lead.served = true
	}
	for round := 0; ; round++ {
		open := slices.DeleteFunc(slices.Clone(w.leads), func(l *Lead) bool { return l.followed || len(l.Parents) == 0 })
		if len(open) == 0 || round == maxRounds || len(w.leads) >= maxTraced {
			w.partial = w.partial || len(open) > 0
			return nil
		}
		slices.SortStableFunc(open, func(a, b *Lead) int { return cmp.Compare(b.Nearness, a.Nearness) })
		var parents []ledger.Node
		for _, lead := range open[:min(len(open), followedAtOnce)] {
			lead.followed = true
			parents = append(parents, w.link(lead.Parents, lead.ID)...)
		}
		if err := w.reach(ctx, parents); err != nil {
			return err
		}
	}
}

// link notes that nodes lead to another, and returns those that are new to the walk.
func (w *walk) link(nodes []ledger.Node, next ledger.Node) (fresh []ledger.Node) {
	for _, node := range nodes {
		if _, known := w.toward[node]; !known {
			w.toward[node], fresh = next, append(fresh, node)
		}
	}
	return fresh
}

// reach adds the memories among the nodes, and those that the answers among them read.
func (w *walk) reach(ctx context.Context, nodes []ledger.Node) error {
	// A turn of the gateway has also read all that the turns before it did.
	rows, err := w.Ledger.DB.Query(ctx, `WITH RECURSIVE turns AS (
			SELECT id, served FROM answers WHERE id = ANY($1)
			UNION SELECT a.id, a.served FROM turns, unnest(turns.served) s (id) JOIN answers a USING (id) WHERE s.id`+ledger.IsAnswer+`)
		SELECT id, array(SELECT * FROM unbundled(served) ORDER BY 1) FROM turns LIMIT $2`, nodes, maxTurns)
	if err != nil {
		return err
	}
	var turn ledger.Node
	var served []ledger.Node
	turns, err := pgx.ForEachRow(rows, []any{&turn, &served}, func() error {
		nodes = append(nodes, w.link(served, turn)...)
		return nil
	})
	if err != nil {
		return err
	}
	nodes = slices.DeleteFunc(nodes, func(node ledger.Node) bool { return node.Kind() != ledger.MemoryNode })
	room := maxTraced - len(w.leads)
	w.partial = w.partial || len(nodes) > room || turns.RowsAffected() == maxTurns
	opened, err := w.Ledger.OpenMemories(ctx, w.Ledger.DB, w.by.Bank.ID, nodes[:min(len(nodes), room)])
	if err != nil {
		return err
	}
	held, err := ledger.Column[ledger.Node](ctx, w.Ledger.DB, `SELECT id FROM memories m WHERE id = ANY($1) AND `+vault.HeldSQL, nodes)
	if err != nil {
		return err
	}
	first := len(w.leads)
	for _, memory := range opened {
		all := parts.Of(memory)
		w.leads = append(w.leads, &Lead{Memory: summarise(memory, all, w.by.Bank.Name, slices.Contains(held, memory.ID)), text: searchText(all)})
	}
	return w.weigh(ctx, w.leads[first:])
}

// weigh ranks new leads. If the model fails, all are ranked by words, so that they can be compared.
func (w *walk) weigh(ctx context.Context, leads []*Lead) (err error) {
	texts := make([]string, len(leads))
	for i, lead := range leads {
		texts[i] = lead.text
	}
	var matches []sorter.Match
	if w.byWords {
		matches = sorter.MatchByWords(w.aboutInWords, texts)
	} else {
		limited, cancel := context.WithDeadline(ctx, w.modelDeadline)
		defer cancel()
		models := sorter.Models{English: w.Embeddings, Multilingual: w.Embeddings.Multilingual()}
		matches, err = sorter.MatchByMeaning(limited, models, w.about, texts)
	}
	if errors.Is(err, embeddings.ErrUnavailable) && ctx.Err() == nil {
		w.byWords = true
		return w.weigh(ctx, w.leads)
	}
	for i, match := range matches {
		leads[i].weigh(match)
	}
	return err
}

// best lists leads by rank. Of two alike the older comes first, as the other may be its copy.
func (w *walk) best(limit int, wanted func(*Lead) bool) []Lead {
	best := []Lead{}
	for _, lead := range w.leads {
		if wanted(lead) {
			best = append(best, *lead)
		}
	}
	slices.SortFunc(best, func(a, b Lead) int { return cmp.Or(cmp.Compare(b.Rank, a.Rank), cmp.Compare(a.ID, b.ID)) })
	best = best[:min(len(best), limit)]
	for i := range best {
		for node := best[i].ID; node != 0; node = w.toward[node] {
			best[i].Path = append(best[i].Path, node)
		}
	}
	return best
}
