package toolcall

import (
	"context"
	"errors"
	"fmt"
	"strconv"
	"strings"

	"github.com/jackc/pgx/v5"

	"memoryguard/gate"
	"memoryguard/internal/action"
	"memoryguard/internal/fault"
	"memoryguard/internal/firewall"
	"memoryguard/internal/jsondoc"
	"memoryguard/internal/ledger"
	"memoryguard/internal/text/sensitive"
)

func actionOf(e *entry) (action.Request, bool) {
	kind, fields, mapped := e.facts.Settings.Action(e.judge.Call)
	if !mapped {
		return action.Request{}, false
	}
	if fields == nil {
		fields = jsondoc.Object{}
	}
	request := action.Request{Kind: kind, Fields: jsondoc.Encode(fields)}
	switch call := e.judge.Call; {
	case call.Relay != nil:
		// The gateway sees each call once, so none is a repeat.
		request.AnswerID = call.Relay.Answer
	case strings.HasPrefix(call.ID, claudeCallPrefix):
		request.IdempotencyKey = call.ID
	case call.ID != "":
		request.IdempotencyKey = fmt.Sprintf("%d %q %s", e.by.Key.ID, call.Session, call.ID)
	}
	return request, true
}

// claudeCallPrefix starts an id that is unique everywhere. Claude Code's hook and a
// wrapper check one call under it, each with a key and a session of its own.
const claudeCallPrefix = "toolu_"

// consultGate submits a mapped call, unless the firewall has settled it already.
func (s *Service) consultGate(ctx context.Context, e *entry, decision *firewall.Decision) (*action.Action, error) {
	request, mapped := actionOf(e)
	switch {
	case !mapped:
		return nil, nil
	case decision.Verdict == firewall.Ask && decision.HeldAs != "":
		// Nobody is asked about a call that the gate would stop anyway.
		outcome, err := s.Gate.Evaluate(ctx, e.by, request.Kind, request.Fields, 0)
		if err != nil || outcome.Verdict == gate.Allow {
			return nil, err
		}
	case decision.Verdict.Stops():
		// A person's yes must not take a call round the gate.
		decision.Verdict, decision.UpdatedInput = firewall.Deny, nil
		return nil, nil
	}
	gated, err := s.gate(ctx, e.by, request)
	if err != nil || e.judge.Relay == nil || gated.State != action.Allowed || gated.DecidedBy != "" {
		return gated, err
	}
	// The gateway is the last to see the call, and may never hear its result.
	_, err = s.Gate.Redeem(ctx, e.by, gated.ID.String(), request.Fields)
	return gated, err
}

// gate submits a mapped call. The agent knows nothing of approvals, so making a
// held call again is how it redeems one.
func (s *Service) gate(ctx context.Context, by ledger.Caller, request action.Request) (*action.Action, error) {
	digest := s.Ledger.Digest("firewall action:" + request.Kind + "\x00" + string(request.Fields))
	// Clients number their calls as they like, so an id stands for a repeat only with the same fields.
	if request.IdempotencyKey != "" {
		request.IdempotencyKey = "call " + strconv.FormatInt(s.Ledger.Digest(fmt.Sprint(digest, request.IdempotencyKey)), 36)
	}
	var held ledger.Node
	var redeemedBy string
	err := s.Ledger.DB.QueryRow(ctx, `SELECT action, redeemed_by FROM held_calls WHERE bank_id = $1 AND digest = $2`, by.Bank.ID, digest).Scan(&held, &redeemedBy)
	if err != nil && !errors.Is(err, pgx.ErrNoRows) {
		return nil, err
	}
	if held != 0 {
		earlier, err := s.Gate.Get(ctx, by, held.String())
		if err == nil && earlier.State == action.Approved {
			if earlier, err = s.Gate.Redeem(ctx, by, held.String(), request.Fields); err == nil {
				_, err = s.Ledger.DB.Exec(ctx, `UPDATE held_calls SET redeemed_by = $3 WHERE bank_id = $1 AND digest = $2`, by.Bank.ID, digest, request.IdempotencyKey)
				earlier.State = action.Allowed
			}
		} else if earlier.State == action.Redeemed && redeemedBy != "" && redeemedBy == request.IdempotencyKey {
			earlier.State = action.Allowed
		}
		if err != nil && fault.Code(err) == "" {
			return nil, err
		} else if err == nil && (earlier.State == action.Allowed || earlier.State == action.Held) {
			return &earlier, nil
		}
	}
	submitted, err := s.Gate.Submit(ctx, by, request)
	if err == nil && submitted.State == action.Held {
		_, err = s.Ledger.DB.Exec(ctx, `INSERT INTO held_calls VALUES ($1, $2, $3)
			ON CONFLICT (bank_id, digest) DO UPDATE SET action = $3, redeemed_by = ''`, by.Bank.ID, digest, submitted.ID)
	}
	if err != nil {
		return nil, err
	}
	return &submitted, nil
}

// applyAction gives the gate's codes alone: its messages quote values, which a call's record never holds.
func applyAction(decision *firewall.Decision, gated *action.Action, e *entry) {
	id, judge := gated.ID.String(), e.judge
	decision.ActionID, decision.IncidentID = id, gated.IncidentID
	if gated.State == action.Allowed {
		// One person's approval is enough.
		if decision.Verdict == firewall.Ask && gated.DecidedBy != "" {
			decision.Verdict, decision.HeldAs = firewall.None, ""
		}
		return
	}
	grounds := make([]string, len(gated.Reasons))
	for i, reason := range gated.Reasons {
		grounds[i] = strings.TrimSpace(reason.Code + " " + sensitive.MaskSecrets(reason.Field))
	}
	message := fmt.Sprintf("action %s is %s at the gate: %s", id, gated.State, strings.Join(grounds, ", "))
	if gated.State == action.Held {
		message += "; once a person has approved it, make the same call again"
	}
	decision.Verdict, decision.HeldAs = firewall.Deny, ""
	if judge.Relay != nil && e.facts.Observe {
		decision.Verdict, decision.Observed = firewall.None, firewall.Deny
	}
	decision.Reasons = []firewall.Reason{{Code: firewall.ActionStopped, Message: message, Path: []firewall.Step{
		{ID: decision.ID, Kind: "call", Label: judge.Summary()}, {ID: id, Kind: "action", Label: "action " + id},
	}}}
}

// redeem closes the action of a mapped call that succeeded, so that it can no longer be cancelled.
func (s *Service) redeem(ctx context.Context, e *entry) error {
	request, mapped := actionOf(e)
	if !mapped || e.newCall || e.judge.Failed {
		return nil
	}
	call, err := s.Get(ctx, e.by, e.call.String())
	if err == nil && call.ActionID != "" && !call.Verdict.Stops() {
		id, _ := ledger.ParseNode(call.ActionID)
		if _, err = s.Ledger.DB.Exec(ctx, `DELETE FROM held_calls WHERE bank_id = $1 AND action = $2`, e.by.Bank.ID, id); err == nil {
			_, err = s.Gate.Redeem(ctx, e.by, call.ActionID, request.Fields)
		}
	}
	// A refusal means that it is closed already, or no longer stands; the call has run either way.
	if fault.Code(err) != "" {
		return nil
	}
	return err
}
