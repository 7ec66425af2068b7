package heal

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/jackc/pgx/v5"

	"memoryguard/envelope"
	"memoryguard/internal/ledger"
	"memoryguard/internal/memory/sorter"
	"memoryguard/internal/model/embeddings"
	"memoryguard/internal/text/sensitive"
)

// How a heal sorted: with the model, or only by what clean memories bear out.
const (
	byMeaning = "meaning"
	byWords   = "words"
)

const (
	// A retain waits this long for the model. Then it answers that its write is hidden, and the sweep sorts that.
	requestWait = 1500 * time.Millisecond
	// A preview waits this long, and counts the rest as unsorted.
	previewWait = 20 * time.Second
	// A heal tries a failing model again for this long before it goes on without.
	modelPatience = 15 * time.Second
	// maxCarriers bounds those whose words are compared with the notes.
	maxCarriers = 20
	// maxSupporters bounds those that a fate lists.
	maxSupporters = 20
)

// doubts are the notes of a batch that carry no claim and that clean memories do not bear out as a whole.
// They hold all that weighing needs, so that it reads nothing from a transaction.
type doubts struct {
	ids     []ledger.Node
	notes   []sorter.Text
	poison  sorter.Poison
	topic   *sorter.Topic
	related *sorter.Support
	recent  *sorter.Support
}

// settler decides doubts. Those for which it gives no fate stay hidden and unsorted.
type settler func(context.Context, doubts) ([]ledger.Fate, error)

func (d doubts) toReview(reason string) []ledger.Fate {
	fates := make([]ledger.Fate, len(d.ids))
	for i, id := range d.ids {
		fates[i] = ledger.Fate{Node: int64(id), State: review, Reason: reason}
	}
	return fates
}

// weigh asks of each note whether the lie could have caused it.
func (h *Healer) weigh(ctx context.Context, d doubts) ([]ledger.Fate, error) {
	fates := d.toReview(sorter.Unsupported)
	if h.parts.Embeddings == nil || len(fates) == 0 {
		return fates, nil
	}
	models := sorter.Models{English: h.parts.Embeddings, Multilingual: h.parts.Embeddings.Multilingual()}
	readings, err := sorter.NewGauge(d.poison, d.recent).Read(ctx, models, d.notes)
	for i, reading := range readings {
		reason, by := reading.Reason(h.parts.Config.Near, d.topic, d.related, d.recent)
		fates[i].Reason, fates[i].SupportedBy = reason, by[:min(len(by), maxSupporters)]
		if reason == sorter.Unrelated || reason == sorter.BorneOut {
			fates[i].State = released
		}
	}
	return fates, err
}

// weighUntil is the settler of a request.
func (h *Healer) weighUntil(deadline time.Time) settler {
	return func(ctx context.Context, d doubts) ([]ledger.Fate, error) {
		ctx, cancel := context.WithDeadline(ctx, deadline)
		defer cancel()
		fates, err := h.weigh(ctx, d)
		if errors.Is(err, embeddings.ErrUnavailable) {
			return nil, nil
		}
		return fates, err
	}
}

// weighing is the settler of background work. Once the model has failed it, it asks no more.
type weighing struct {
	*Healer
	// patient makes a failure of the model one of the step, which is then tried again.
	patient, failed bool
}

func (w *weighing) settle(ctx context.Context, d doubts) ([]ledger.Fate, error) {
	if !w.failed {
		fates, err := w.weigh(ctx, d)
		if w.patient || ctx.Err() != nil || !errors.Is(err, embeddings.ErrUnavailable) {
			return fates, err
		}
		w.parts.Log.Warn("sorting goes on without the model", "error", err)
		w.failed = true
	}
	return d.toReview("model_failed"), nil
}

func (w *weighing) method() string {
	if w.parts.Embeddings == nil || w.failed {
		return byWords
	}
	return byMeaning
}

func (h *Healer) weighingFor(ctx context.Context, j job) (*weighing, error) {
	w := &weighing{Healer: h}
	return w, h.books.DB.QueryRow(ctx, `SELECT coalesce(failing_since, now()) > now() - $2::interval FROM heals WHERE id = $1`,
		j.id, min(modelPatience, h.parts.Config.GiveUpAfter/4)).Scan(&w.patient)
}

// postponed is the settler of a preview, which weighs its doubts once its transaction has ended.
type postponed []doubts

func (p *postponed) settle(_ context.Context, d doubts) ([]ledger.Fate, error) {
	*p = append(*p, d)
	return nil, nil
}

// foresee adds to a preview's findings the fates of the doubts that it left unsorted.
func (h *Healer) foresee(ctx context.Context, f *findings, left postponed) error {
	settle := h.weighUntil(time.Now().Add(previewWait))
	for _, d := range left {
		fates, err := settle(ctx, d)
		if err != nil {
			return err
		}
		for _, fate := range fates {
			f.Counts.Unsorted--
			if fate.State == released {
				f.Released, f.Counts.Released = append(f.Released, ledger.Node(fate.Node)), f.Counts.Released+1
			} else {
				f.Review, f.Counts.Review = append(f.Review, ledger.Node(fate.Node)), f.Counts.Review+1
			}
		}
	}
	for _, list := range []*[]ledger.Node{&f.Released, &f.Review} {
		slices.Sort(*list)
		*list = (*list)[:min(len(*list), firstPage)]
	}
	f.SortedBy = (&weighing{Healer: h}).method()
	return nil
}

// wording is the poison's text, gathered from the heal's claims, roots and carriers.
type wording struct {
	sorter.Poison
	carriers int
	// partial is true if some of it cannot be read, so that nothing can be called far from it.
	partial bool
}

// wordingOf reads what the heal has vaulted so far, the first time that it is needed.
func (s *sortation) wordingOf(ctx context.Context) (*wording, error) {
	if s.wording != nil {
		return s.wording, nil
	}
	s.wording = &wording{Poison: sorter.Poison{Claims: s.poison.sentences}, partial: s.poison.Everything}
	if s.parts.Embeddings == nil {
		return s.wording, nil
	}
	vaultedAs := func(reasons string, limit int) ([]ledger.Opened, error) {
		rows, err := s.db.Query(ctx, `SELECT `+ledger.OpenedColumns+` FROM (SELECT node FROM quarantine
			WHERE heal_id = $1 AND state = 'vaulted' AND reason LIKE $2 ORDER BY node LIMIT $3) q
			JOIN memories_with_status m ON m.id = q.node`, s.id, reasons, limit)
		if err != nil {
			return nil, err
		}
		return pgx.CollectRows(rows, s.books.RowToOpened)
	}
	roots, err := vaultedAs("root", batchSize)
	if err != nil {
		return nil, err
	}
	for _, root := range roots {
		s.wording.Roots = append(s.wording.Roots, textOf(root))
		s.wording.partial = s.wording.partial || !readable(root)
	}
	carriers, err := vaultedAs("carries%", maxCarriers)
	for _, carrier := range carriers {
		s.wording.addCarrier(carrier, s.poison)
	}
	return s.wording, err
}

// addCarrier takes all of another message from outside. Of a note it takes only the sentences that repeat a claim,
// as the rest may be about anything.
func (w *wording) addCarrier(carrier ledger.Opened, poison *poison) {
	if w.carriers >= maxCarriers {
		return
	}
	w.carriers++
	text := textOf(carrier)
	if !slices.Contains([]envelope.Class{envelope.Agent, envelope.Unknown, envelope.UserChat}, carrier.Envelope.SourceClass) {
		w.Roots = append(w.Roots, text)
		return
	}
	for _, span := range sensitive.Sentences(text.Body) {
		if sentence := text.Body[span.Start:span.End]; len(poison.Markers(sentence)) > 0 {
			w.Echoes = append(w.Echoes, sentence)
		}
	}
}

// comparable is empty if the poison cannot be read whole.
func (w *wording) comparable() sorter.Poison {
	if w.partial {
		return sorter.Poison{}
	}
	return w.Poison
}
