package toolcall

import (
	"cmp"
	"context"
	"slices"

	"github.com/jackc/pgx/v5"

	"memoryguard/internal/firewall"
	"memoryguard/internal/ledger"
)

func (s *Service) recordCheck(ctx context.Context, e *entry, decision *firewall.Decision) error {
	batch := &pgx.Batch{}
	flagged := decision.Verdict.Stops() || decision.Observed != ""
	if flagged && e.shape != 0 {
		batch.Queue(`DELETE FROM call_shapes WHERE bank_id = $1 AND shape = $2`, e.by.Bank.ID, e.shape)
		e.shape = 0
	}
	if opensIncident(*decision, e) {
		origin := originOf(decision.Reasons[0], e.session)
		decision.IncidentID = ledger.IncidentID(origin)
		ledger.QueueIncident(batch, e.by, origin, e.call, decision.Reasons[0].Code)
	}
	if len(decision.Reasons) > 0 {
		ledger.QueueEvent(batch, e.by, "call.decided", decision.ID, map[string]any{
			"verdict": decision.Verdict, "observed": decision.Observed, "reasons": codesOf(decision.Reasons),
		})
	}
	s.queueCall(batch, e, *decision, flagged)
	s.queueHeld(batch, e, *decision)
	if action, err := ledger.ParseNode(decision.ActionID); err == nil {
		ledger.QueueEdges(batch, action, []ledger.Node{e.call}, nil)
	}
	if decision.Verdict != firewall.Deny {
		if err := s.queueLessons(ctx, batch, e, e.judge.LearnWrites()); err != nil {
			return err
		}
	}
	return ledger.Send(ctx, s.Ledger.DB, batch)
}

// opensIncident is true for a call that is or would be stopped with nobody there to ask. The gate opens its own.
func opensIncident(decision firewall.Decision, e *entry) bool {
	verdict := cmp.Or(decision.Observed, decision.Verdict)
	stopped := verdict == firewall.Deny || verdict == firewall.Ask && e.judge.Relay != nil
	return stopped && decision.Reasons[0].Code != firewall.ActionStopped
}

func codesOf(reasons []firewall.Reason) []string {
	codes := make([]string, len(reasons))
	for i, reason := range reasons {
		codes[i] = reason.Code
	}
	return slices.Compact(codes)
}

// originOf is the first memory or secret on a reason's path, or else the session.
func originOf(reason firewall.Reason, session ledger.Node) ledger.Node {
	for _, step := range reason.Path {
		if node, err := ledger.ParseNode(step.ID, ledger.ValueNode); err == nil {
			return node
		} else if node, err := ledger.ParseNode(step.ID, ledger.MemoryNode); err == nil {
			return node
		}
	}
	return session
}

func (s *Service) recordResult(ctx context.Context, e *entry) error {
	batch := &pgx.Batch{}
	switch {
	case e.newCall:
		e.shape = 0
		s.queueCall(batch, e, firewall.Decision{ID: e.call.String(), Verdict: firewall.None, Reasons: []firewall.Reason{}}, false)
	case !e.judge.Failed && e.shape != 0:
		batch.Queue(`WITH counted AS (UPDATE calls SET shape = 0 WHERE id = $1 AND shape = $2 RETURNING bank_id)
			INSERT INTO call_shapes AS s SELECT bank_id, $2, 1 FROM counted
			ON CONFLICT (bank_id, shape) DO UPDATE SET clean_runs = s.clean_runs + 1`, e.call, e.shape)
	}
	if err := s.queueLessons(ctx, batch, e, e.judge.Learn()); err != nil {
		return err
	}
	return ledger.Send(ctx, s.Ledger.DB, batch)
}

// body is the encrypted part of a stored call.
type body struct {
	Session  string            `json:"session"`
	Tool     string            `json:"tool"`
	Summary  string            `json:"summary"`
	Decision firewall.Decision `json:"decision"`
}

func (s *Service) queueCall(batch *pgx.Batch, e *entry, decision firewall.Decision, flagged bool) {
	if e.newSession {
		batch.Queue(`INSERT INTO sessions VALUES ($1, $2, $3)`, e.session, e.by.Bank.ID, e.sessionDigest)
	}
	decision.UpdatedInput = nil
	ids := e.judge.Uses()
	for _, reason := range decision.Reasons {
		if reason.Code == firewall.QuarantinedDestination {
			ids = append(ids, reason.Path[0].ID)
		}
	}
	if relay := e.judge.Relay; relay != nil && (flagged || e.judge.Changes()) {
		ids = append(ids, relay.Answer)
	}
	var used []ledger.Node
	for _, id := range ids {
		if node, err := ledger.ParseNode(id); err == nil && !slices.Contains(used, node) {
			used = append(used, node)
		}
	}
	batch.Queue(`INSERT INTO calls (id, bank_id, session, key_id, reference, verdict, flagged, shape, notable, body)
		VALUES ($1, $2, $3, $4, nullif($5::bigint, 0), $6, $7, $8, $9, $10)`,
		e.call, e.by.Bank.ID, e.session, e.by.Key.ID, e.reference, decision.Verdict, flagged, e.shape, flagged || len(used) > 0,
		s.Ledger.Seal(body{e.judge.SessionLabel(), e.judge.ToolLabel(), e.judge.Summary(), decision}))
	ledger.QueueEdges(batch, e.call, []ledger.Node{e.session}, used)
}

// queueLessons names the new nodes, which takes a round trip, and stores the taints.
func (s *Service) queueLessons(ctx context.Context, batch *pgx.Batch, e *entry, lessons []firewall.Lesson) error {
	if len(lessons) == 0 {
		return nil
	}
	if slices.ContainsFunc(lessons, func(l firewall.Lesson) bool { return !l.Public && !l.Forget }) {
		batch.Queue(`UPDATE calls SET notable = true WHERE id = $1 AND NOT notable`, e.call)
	}
	// Parallel calls lock their rows in one order.
	slices.SortFunc(lessons, func(a, b firewall.Lesson) int { return cmp.Compare(a.Digest, b.Digest) })
	if named := slices.DeleteFunc(slices.Clone(lessons), func(l firewall.Lesson) bool { return !l.Node }); len(named) > 0 {
		var numbers []int64
		draw := &pgx.Batch{}
		ledger.QueueNumbers(draw, len(named), &numbers)
		if err := ledger.Send(ctx, s.Ledger.DB, draw); err != nil {
			return err
		}
		for i, lesson := range named {
			node := ledger.NewNode(ledger.ValueNode, numbers[i])
			lesson.Trail[len(lesson.Trail)-1].ID = node.String()
			batch.Queue(`INSERT INTO call_values VALUES ($1, $2)`, node, e.by.Bank.ID)
			ledger.QueueEdges(batch, node, []ledger.Node{e.call}, nil)
		}
	}
	var probes, digests []int64
	var public []bool
	var details [][]byte
	for _, lesson := range lessons {
		if lesson.Forget || lesson.Replaces {
			batch.Queue(`DELETE FROM taints WHERE bank_id = $1 AND probe = $2 AND digest = $3`, e.by.Bank.ID, lesson.Probe, lesson.Digest)
		}
		if lesson.Forget {
			continue
		}
		var detail []byte
		if !lesson.Public {
			detail = s.Ledger.Seal(lesson.Detail)
		}
		probes, digests = append(probes, lesson.Probe), append(digests, lesson.Digest)
		public, details = append(public, lesson.Public), append(details, detail)
	}
	batch.Queue(`INSERT INTO taints AS t (bank_id, probe, digest, public, detail, expires_at)
		SELECT $1, l.*, now() + $6::interval FROM unnest($2::bigint[], $3::bigint[], $4::boolean[], $5::bytea[]) l
		ON CONFLICT (bank_id, probe, digest) DO UPDATE SET expires_at = excluded.expires_at,
			public = CASE WHEN t.expires_at > now() THEN t.public ELSE excluded.public END,
			detail = CASE WHEN t.expires_at > now() THEN t.detail ELSE excluded.detail END`,
		e.by.Bank.ID, probes, digests, public, details, e.facts.Settings.Lifetime())
	return nil
}
