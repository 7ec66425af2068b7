package webhook

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"sync"
	"time"

	"memoryguard/internal/jsondoc"
	"memoryguard/internal/ledger"
	"memoryguard/internal/ledger/audit"
)

const (
	// turn is how long one receiver is served before the others are looked at again.
	turn         = 5 * time.Second
	longestPause = time.Hour
	patience     = 15 * time.Second
)

var errGone = errors.New("the receiver answered 410 Gone")

const due = `retry_at <= now() AND position < (SELECT seq FROM audit_head)`

// Deliver gives a turn to each webhook that is due.
func (s *Sender) Deliver(ctx context.Context) error {
	numbers, err := ledger.Column[int64](ctx, s.Ledger.DB, `SELECT id FROM webhooks WHERE `+due)
	failures := make([]error, len(numbers))
	var turns sync.WaitGroup
	for i, number := range numbers {
		turns.Go(func() {
			_, failures[i] = s.Ledger.WithLease(ctx, fmt.Sprint("webhook ", number), func(ctx context.Context) (err error) {
				for more, end := true, time.Now().Add(turn); more && err == nil && time.Now().Before(end); {
					more, err = s.deliverSome(ctx, number, end)
				}
				return err
			})
		})
	}
	turns.Wait()
	return errors.Join(append(failures, err)...)
}

func (s *Sender) deliverSome(ctx context.Context, number int64, end time.Time) (more bool, err error) {
	const limit = 100
	found, err := s.query(ctx, s.Ledger.DB, `SELECT `+columns+` FROM webhooks WHERE id = $1 AND `+due, number)
	if err != nil || len(found) == 0 {
		return false, err
	}
	hook := found[0]
	entries, position, err := s.Chain.After(ctx, audit.Filter{Banks: []string{"%"}, Types: hook.Types}, hook.Position, limit)
	if err != nil {
		return false, err
	}
	var refusal error
	for i, entry := range entries {
		if i > 0 && time.Now().After(end) {
			position = entry.Seq - 1
			break
		}
		if refusal = s.post(ctx, hook.target, entry); refusal != nil {
			position = entry.Seq - 1
			break
		}
		hook.Failures = 0
	}
	pause, cause := new(time.Duration), ""
	if refusal != nil {
		*pause, cause = min(time.Second<<min(hook.Failures, 20), longestPause), fmt.Sprintf("entry %d: %v", position+1, refusal)
		hook.Failures++
	}
	if errors.Is(refusal, errGone) {
		pause = nil
	}
	// An admin who moved the position meanwhile has the last word.
	_, err = s.Ledger.DB.Exec(ctx, `UPDATE webhooks SET position = $3, failures = $4, last_error = $5, retry_at = now() + $6::interval
		WHERE id = $1 AND position = $2`, number, hook.Position, position, hook.Failures, cause, pause)
	return refusal == nil && len(entries) == limit, err
}

func (s *Sender) post(ctx context.Context, to target, entry audit.Entry) error {
	body := jsondoc.Encode(jsondoc.Object{"type": entry.Type, "timestamp": entry.At, "data": entry})
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	// The MAC keeps ids apart across installations, and across a restore.
	response, err := Post(ctx, to.URL, to.Secret, fmt.Sprintf("msg_%d_%.16s", entry.Seq, entry.MAC), body)
	if err != nil {
		return err
	}
	defer func() { _ = response.Body.Close() }()
	_, _ = io.CopyN(io.Discard, response.Body, 64<<10)
	switch {
	case response.StatusCode == http.StatusGone:
		return errGone
	case response.StatusCode/100 != 2:
		return fmt.Errorf("the receiver answered %d", response.StatusCode)
	}
	return nil
}
