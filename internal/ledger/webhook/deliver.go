package webhook

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"regexp"
	"strconv"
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
	// chatPause keeps to the one message a second that Slack allows, and lets a burst gather into one.
	chatPause = 2 * time.Second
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
	messages, err := s.messages(ctx, hook.target, entries)
	if err != nil {
		return false, err
	}
	var (
		refusal error
		asked   time.Duration
	)
	for i, m := range messages {
		if i > 0 && time.Now().After(end) {
			position = m.first - 1
			break
		}
		if asked, refusal = post(ctx, hook.target, m); refusal != nil {
			position = m.first - 1
			break
		}
		hook.Failures = 0
	}
	pause, cause := new(time.Duration), ""
	if refusal != nil {
		*pause = min(max(time.Second<<min(hook.Failures, 20), asked), longestPause)
		cause = fmt.Sprintf("entry %d: %v", position+1, refusal)
		hook.Failures++
	}
	if errors.Is(refusal, errGone) {
		pause = nil
	}
	if refusal == nil && hook.target.isChat() && len(messages) > 0 {
		*pause = chatPause
	}
	// An admin who moved the position meanwhile has the last word.
	_, err = s.Ledger.DB.Exec(ctx, `UPDATE webhooks SET position = $3, failures = $4, last_error = $5, retry_at = now() + $6::interval
		WHERE id = $1 AND position = $2`, number, hook.Position, position, hook.Failures, cause, pause)
	return refusal == nil && len(entries) == limit, err
}

// errorWord is how Slack names the cause of a refusal, such as channel_is_archived.
var errorWord = regexp.MustCompile(`^[a-z_]{1,60}$`)

// post also returns the pause that a receiver which refuses has asked for.
func post(ctx context.Context, to target, m message) (time.Duration, error) {
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	response, err := Post(ctx, to.URL, to.Secret, m.id, jsondoc.Encode(m.body))
	if err != nil {
		return 0, err
	}
	defer func() { _ = response.Body.Close() }()
	reply, _ := io.ReadAll(io.LimitReader(response.Body, 64<<10))
	if response.StatusCode/100 == 2 {
		return 0, nil
	}
	refusal := errGone
	if response.StatusCode != http.StatusGone {
		refusal = fmt.Errorf("the receiver answered %d", response.StatusCode)
	}
	if to.Format == slackFormat && errorWord.Match(reply) {
		refusal = fmt.Errorf("%w (%s)", refusal, reply)
	}
	seconds, _ := strconv.ParseUint(response.Header.Get("Retry-After"), 10, 16) // Anything else asks for no pause.
	return time.Duration(seconds) * time.Second, refusal
}
