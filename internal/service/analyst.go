package service

import (
	"time"

	"memoryguard/internal/audit"
	"memoryguard/internal/triage"
	"memoryguard/internal/webhook"
	"memoryguard/lineage"
	"memoryguard/vault"
)

type analystParts struct {
	Lineage  *lineage.Lineage
	Audit    *audit.Chain
	Webhooks *webhook.Sender
	Vault    *vault.Vault
	Triage   *triage.Desk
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
	s.Webhooks = &webhook.Sender{Ledger: s.Ledger, Chain: s.Audit}
	s.Vault = &vault.Vault{Ledger: s.Ledger, Mirror: s.Mirror, Lineage: s.Lineage, Settings: s.Config.Analyst}
	s.Triage = &triage.Desk{Ledger: s.Ledger, Lineage: s.Lineage, Vault: s.Vault, Chain: s.Audit}
	s.every(time.Second, "project lineage", s.Lineage.Project)
	s.every(time.Second, "seal the audit chain", s.Audit.Seal)
	s.every(time.Second, "deliver webhooks", s.Webhooks.Deliver)
	s.every(s.Config.Retention.Every, "expire old text", s.Vault.Expire)
	return nil
}
