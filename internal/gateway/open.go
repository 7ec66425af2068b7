package gateway

import (
	"context"
	"errors"
	"net/http"
	"slices"

	"github.com/jackc/pgx/v5"
	"github.com/tidwall/gjson"

	"memoryguard/internal/fault"
	"memoryguard/internal/gateway/protocol"
	"memoryguard/internal/ledger"
)

// storedTurn is a turn as the ledger gives it back.
type storedTurn struct {
	protocol                         protocol.Protocol
	messages, frame, reply, answered []protocol.Message
}

var errErased = errors.New("the stored request has been erased")

// previous returns the conversation that the provider holds, and the items that tell it of the calls that were stopped.
func (t *turn) previous(ctx context.Context) (held, stopped []protocol.Message, err error) {
	var answer ledger.Node
	err = t.Ledger.DB.QueryRow(ctx, `SELECT coalesce(max(answer), 0) FROM gateway_turns t JOIN banks b ON b.id = t.bank_id
		WHERE reference = $1 AND b.name LIKE ANY($2)`, t.reference(t.request.Previous), t.by.Key.BankPatterns()).Scan(&answer)
	if err != nil {
		return nil, nil, err
	}
	earlier, err := t.openTurn(ctx, answer)
	if errors.Is(err, errErased) {
		return nil, nil, fault.New(http.StatusBadRequest, "previous_response_not_found",
			"the guard does not have the conversation of %.100q, and so cannot check what follows; send it whole", t.request.Previous)
	}
	held = slices.DeleteFunc(earlier.messages, protocol.Message.IsInstructions)
	return append(held, earlier.reply...), earlier.answered, err
}

// openTurn puts a stored request together again.
func (g *Gateway) openTurn(ctx context.Context, answer ledger.Node) (turn storedTurn, err error) {
	var name string
	var bankID int64
	var whole bool
	var leads, added, frame, reply, stopped []int64
	err = g.Ledger.DB.QueryRow(ctx, `WITH RECURSIVE line AS (
			SELECT answer, base, added FROM gateway_turns WHERE answer = $1
			UNION ALL SELECT t.answer, t.base, t.added FROM line JOIN gateway_turns t ON t.answer = line.base)
		SELECT bank_id, protocol, leads, frame, reply, stopped, EXISTS (SELECT FROM line WHERE base = 0),
			array(SELECT digest FROM line, unnest(line.added) WITH ORDINALITY a (digest, place) ORDER BY line.answer, place)
		FROM gateway_turns WHERE answer = $1`, answer).Scan(&bankID, &name, &leads, &frame, &reply, &stopped, &whole, &added)
	if errors.Is(err, pgx.ErrNoRows) || err == nil && !whole {
		return turn, errErased
	} else if err != nil {
		return turn, err
	}
	turn.protocol = protocol.All[name]
	all, err := g.openMessages(ctx, bankID, turn.protocol, slices.Concat(leads, added, frame, reply, stopped))
	if err != nil {
		return turn, err
	}
	take := func(count int) (taken []protocol.Message) {
		taken, all = slices.Clip(all[:count]), all[count:]
		return taken
	}
	turn.messages, turn.frame = take(len(leads)+len(added)), take(len(frame))
	turn.reply, turn.answered = take(len(reply)), take(len(stopped))
	return turn, nil
}

func (g *Gateway) openMessages(ctx context.Context, bankID int64, p protocol.Protocol, digests []int64) ([]protocol.Message, error) {
	sealed, err := ledger.Column[[]byte](ctx, g.Ledger.DB, `SELECT (SELECT body FROM gateway_messages WHERE digest = d.digest AND bank_id = $1)
		FROM unnest($2::bigint[]) WITH ORDINALITY d (digest, place) ORDER BY place`, bankID, digests)
	if err != nil {
		return nil, err
	}
	kept := make([]stored, len(sealed))
	var ids []ledger.Node
	for i := range sealed {
		if sealed[i] == nil {
			return nil, errErased
		} else if err := g.Ledger.Unseal(sealed[i], &kept[i]); err != nil {
			return nil, err
		}
		// A purge masks what a message quotes, whatever that does to its form.
		if !gjson.Valid(kept[i].Raw) {
			return nil, errErased
		}
		for _, segments := range kept[i].Texts {
			for _, s := range segments {
				ids = append(ids, s.Memory)
			}
		}
	}
	memories, err := g.Ledger.OpenMemories(ctx, g.Ledger.DB, bankID, ids)
	texts := map[ledger.Node]string{}
	for _, memory := range memories {
		texts[memory.ID] = memory.Body.Text
	}
	messages := make([]protocol.Message, len(kept))
	for i, k := range kept {
		messages[i] = p.Message(p.Message(k.Raw).Rewrite(func(index int, text protocol.Text) string {
			if k.Texts[index] == nil {
				return text.Value
			}
			whole := ""
			for _, s := range k.Texts[index] {
				whole += s.Text + texts[s.Memory]
			}
			return whole
		}))
	}
	return messages, err
}
