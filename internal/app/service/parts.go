package service

import (
	"context"
	"time"

	"memoryguard/heal"
	"memoryguard/internal/action"
	"memoryguard/internal/console/triage"
	"memoryguard/internal/firewall/toolcall"
	"memoryguard/internal/hindsight/reader"
	"memoryguard/internal/ledger"
	"memoryguard/internal/ledger/audit"
	"memoryguard/internal/ledger/webhook"
	"memoryguard/internal/memory"
	"memoryguard/internal/memory/assess"
	"memoryguard/internal/model/embeddings"
	"memoryguard/internal/model/llm"
	"memoryguard/lineage"
	"memoryguard/sor"
	"memoryguard/vault"
)

func (s *Service) wireGate() (err error) {
	settings := s.Config.Gate
	policy, err := settings.ReadPolicy()
	if err != nil {
		return err
	}
	s.Records = sor.New(s.Ledger, policy, settings.CoolingOff)
	s.Actions = &action.Gate{Ledger: s.Ledger, Records: s.Records, Policy: policy, ApprovalTTL: settings.ApprovalTTL}
	s.every(time.Second, "settle record changes", s.Records.Settle)
	ctx, cancel := context.WithTimeout(context.Background(), time.Minute)
	defer cancel()
	return s.Actions.Start(ctx)
}

func (s *Service) wireScan() error {
	s.LLM, s.Embeddings = llm.New(s.Config.LLM), embeddings.New(s.Config.Embeddings)
	s.Assessor = assess.New(s.Ledger, s.Config.Scoring, s.Records.PartiesSince, assess.NewJudge(s.LLM, s.Config.Judge, s.Log))
	s.Actions.Rescore = s.Assessor.Rescore
	return nil
}

func (s *Service) wireAnalyst() (err error) {
	if s.Lineage, err = lineage.New(s.Ledger, s.Config.FalkorDB.URL, s.Log); err != nil {
		return err
	}
	s.closers = append(s.closers, s.Lineage.Close)
	if s.Lineage.HasGraph() {
		s.checks["falkordb"] = s.Lineage.Ping
	}
	s.Audit = audit.New(s.Ledger)
	s.Vault = &vault.Vault{Ledger: s.Ledger, Mirror: s.Mirror, Lineage: s.Lineage, Settings: s.Config.Analyst}
	s.Triage = &triage.Desk{Ledger: s.Ledger, Lineage: s.Lineage, Vault: s.Vault, Chain: s.Audit, Actions: s.Actions, Embeddings: s.Embeddings}
	s.Webhooks = &webhook.Sender{Ledger: s.Ledger, Chain: s.Audit, PublicURL: s.Config.PublicURL, Urgency: s.Triage.Urgency}
	s.every(time.Second, "project lineage", s.Lineage.Project)
	s.every(time.Second, "seal the audit chain", s.Audit.Seal)
	s.every(2*time.Second, "announce reviews", s.Ledger.AnnounceReviews)
	s.every(time.Second, "deliver webhooks", s.Webhooks.Deliver)
	s.every(s.Config.Retention.Every, "expire old text", s.Vault.Expire)
	return nil
}

func (s *Service) wireMemory() error {
	s.Memories = &memory.Service{
		Ledger: s.Ledger, Hindsight: s.Hindsight, Mirror: s.Mirror, Assessor: s.Assessor,
		Trust: s.Config.Trust, MaxItems: s.Config.Limits.BatchItems,
	}
	s.every(500*time.Millisecond, "settle writes", s.Mirror.Settle)
	s.every(time.Second, "rebuild documents", func(ctx context.Context) error { return s.Mirror.FlushIdle(ctx, 0) })
	s.every(500*time.Millisecond, "read uploads back", s.Memories.Vet)
	period := s.Config.Hindsight.ReconcileEvery
	s.every(min(period, 10*time.Second), "reconcile", func(ctx context.Context) error { return s.Memories.Reconcile(ctx, period) })
	return nil
}

func (s *Service) wireHeal() error {
	s.Heals = heal.New(heal.Parts{
		Config: s.Config.Heal, Log: s.Log, Ledger: s.Ledger, Hindsight: s.Hindsight, Mirror: s.Mirror,
		Assessor: s.Assessor, Actions: s.Actions, LLM: s.LLM, Embeddings: s.Embeddings,
		Peek: reader.Reader{Memories: s.Memories}.Peek, Gateway: s.Gateway,
	})
	s.Memories.Healer = s.Heals
	s.every(time.Second, "heal", s.Heals.Run)
	s.every(time.Second, "sort late writes", s.Heals.SweepLate)
	return nil
}

func (s *Service) wireFirewall() error {
	s.Calls = &toolcall.Service{Ledger: s.Ledger, Gate: s.Actions, Records: s.Records}
	s.Lineage.Describe(ledger.SessionNode, `SELECT id, bank_id, '', 'agent session', NULL::timestamptz FROM sessions`)
	s.Lineage.Describe(ledger.CallNode, `SELECT id, bank_id, verdict, 'tool call', created_at FROM calls`)
	s.Lineage.Describe(ledger.ValueNode, `SELECT id, bank_id, '', 'secret or sensitive file', NULL::timestamptz FROM call_values`)
	s.every(time.Minute, "expire taints", s.Calls.Expire)
	return nil
}
