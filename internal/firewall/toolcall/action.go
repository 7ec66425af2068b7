package toolcall

import (
	"context"
	"errors"
	"fmt"
	"strconv"
	"strings"

	"github.com/jackc/pgx/v5"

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
	return action.Request{Kind: kind, Fields: jsondoc.Encode(fields), IdempotencyKey: e.judge.ID}, true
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
func applyAction(decision *firewall.Decision, gated *action.Action, judge *firewall.Judge) {
	id := gated.ID.String()
	if decision.ActionID, decision.IncidentID = id, gated.IncidentID; gated.State == action.Allowed {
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
	decision.Verdict = firewall.Deny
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
