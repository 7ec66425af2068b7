package memory

import (
	"context"
	"net/http"
	"strings"

	"github.com/jackc/pgx/v5"

	"memoryguard/envelope"
	"memoryguard/internal/fault"
	"memoryguard/internal/hindsight"
	"memoryguard/internal/hindsight/mirror"
	"memoryguard/internal/jsondoc"
	"memoryguard/internal/ledger"
)

// Steer records and scores the text in a request that steers the bank, such as a
// mission or a directive, and forwards the request unless the text is quarantined.
func (s *Service) Steer(ctx context.Context, caller ledger.Caller, body jsondoc.Object, request hindsight.Request) (*hindsight.Reply, error) {
	request.Body = jsondoc.Encode(jsondoc.Rewrite(body, cleaner(caller.Bank)))
	class, _ := caller.Key.ClassFor("")
	// Plugins send the same missions at the start of every session.
	e, err := s.newSteering(ctx, caller, class, hindsight.Prose(body))
	if err != nil {
		return nil, err
	}
	if e == nil {
		return s.Trigger(ctx, caller, request)
	}
	return s.forwardNow(ctx, caller, e, request)
}

// newSteering makes an entry of prose. It is nil if there is none that a live memory does not hold.
func (s *Service) newSteering(ctx context.Context, caller ledger.Caller, class envelope.Class, texts []string) (*entry, error) {
	if len(texts) == 0 {
		return nil, nil
	}
	text := strings.Join(texts, "\n")
	var recorded bool
	err := s.Ledger.DB.QueryRow(ctx, `SELECT EXISTS (SELECT FROM memories_with_status
		WHERE bank_id = $1 AND sha256 = $2 AND document_id = '' AND status = 'live' AND removed_at IS NULL)`, caller.Bank.ID, sha256Of(text)).Scan(&recorded)
	if err != nil || recorded {
		return nil, err
	}
	return &entry{
		Item: hindsight.Item{Appends: true, Text: text}, steering: texts,
		envelope: envelope.Envelope{SourceClass: class, ContentType: SteeringContentType},
	}, nil
}

// SteeringContentType is the content type of a memory of steering text.
const SteeringContentType = "text/x-steering"

// forwardNow commits one entry for a request that is no retain, and forwards the request as it is.
func (s *Service) forwardNow(ctx context.Context, caller ledger.Caller, e *entry, request hindsight.Request) (*hindsight.Reply, error) {
	in, err := s.admitNow(ctx, caller, []*entry{e})
	if err != nil {
		return nil, err
	}
	if c := in.changes[0]; len(in.write.Documents) == 0 || c.trimmed {
		if len(in.write.Documents) > 0 {
			s.Mirror.Withdraw(ctx, in.write)
		}
		return nil, fault.New(http.StatusUnprocessableEntity, "quarantined",
			"the guard withheld this text as %s, and changed nothing; an analyst can release it", c.memory().ID)
	}
	return s.Mirror.Forward(ctx, in.write, request)
}

// adoptSteering takes in the missions and directives that the ledger has not seen.
func (s *Service) adoptSteering(ctx context.Context, caller ledger.Caller) (adopted []Adopted, err error) {
	found, err := s.Hindsight.Steering(ctx, caller.Bank.Name)
	if err != nil {
		return nil, err
	}
	recorded, err := s.steeringTexts(ctx, `removed_at IS NULL AND bank_id = $1`, caller.Bank.ID)
	if err != nil {
		return nil, err
	}
	known := map[string]bool{}
	for _, text := range recorded {
		known[text] = true
	}
	for _, text := range filter(found, func(text string) bool { return !known[text] }) {
		var in *intake
		err := ledger.Retry(ctx, func() error {
			in = nil
			e, err := s.newSteering(ctx, caller, envelope.Unknown, []string{text})
			if e == nil {
				return err
			}
			state, document, err := s.readDocument(ctx, caller, "")
			if err != nil {
				return err
			}
			in = foreignIntake(caller, state, "", document, planEntry(e, nil, true))
			return s.take(ctx, in, &pgx.Batch{})
		})
		if err != nil {
			return adopted, err
		}
		if in != nil {
			one, err := s.finishAdoption(ctx, in)
			adopted = append(adopted, one...)
			if err != nil {
				return adopted, err
			}
		}
	}
	return adopted, nil
}

// WithheldSteering lists the withheld steering text that Hindsight may have held,
// in the named banks, since the request began.
func (s *Service) WithheldSteering(ctx context.Context, caller ledger.Caller, banks ...string) ([]string, error) {
	return s.steeringTexts(ctx, `status IN ('hidden', 'vaulted') AND (removed_at IS NULL OR removed_at >= $2)
		AND bank_id IN (SELECT id FROM banks WHERE name = ANY($1))`, banks, caller.Now)
}

func (s *Service) steeringTexts(ctx context.Context, where string, args ...any) ([]string, error) {
	rows, err := s.Ledger.DB.Query(ctx, `SELECT `+ledger.OpenedColumns+` FROM memories_with_status m WHERE document_id = '' AND `+where, args...)
	if err != nil {
		return nil, err
	}
	memories, err := pgx.CollectRows(rows, s.Ledger.RowToOpened)
	return mirror.SteeringTexts(memories), err
}
