package memory

import (
	"slices"

	"github.com/jackc/pgx/v5"

	"memoryguard/internal/fault"
	"memoryguard/internal/ledger"
	"memoryguard/internal/memory/watch"
	"memoryguard/scoring"
)

// The ledger cannot keep a file that only Hindsight can read, so it could not be released later.
var errWatchedFile = fault.Conflict("sender_on_watch",
	"this sender's writes wait for review, and a file that the guard cannot read cannot be kept for that; send its text instead")

// queueWatched finds those of the drafts' senders that are on watch.
func (s *Service) queueWatched(batch *pgx.Batch, caller ledger.Caller, drafts []*draft) map[string]bool {
	watched := map[string]bool{}
	var senders []string
	for _, d := range drafts {
		senders = append(senders, watch.Senders(d.Envelope, d.parts)...)
	}
	watch.QueueWatched(batch, s.Ledger, caller.Bank.Name, senders, watched)
	return watched
}

// reviewReason says why a scored draft must wait for an analyst whatever any heal makes of it, or is "".
func (in *intake) reviewReason(d *draft, watched map[string]bool) string {
	bank := in.caller.Bank
	switch {
	case in.delivery == present || d.condemned:
		return ""
	case slices.ContainsFunc(watch.Senders(d.Envelope, d.parts), func(sender string) bool { return watched[sender] }):
		return "sender_on_watch"
	case bank.Enforces() && bank.Suspicious == ledger.WithholdSuspicious && d.findings.Verdict == scoring.Suspicious && d.letIn():
		return "suspicious"
	}
	return ""
}

// holdForReview hides a draft that has a reviewReason. No heal will sort it, so an analyst does.
func (in *intake) holdForReview(d *draft, watched map[string]bool, commit *pgx.Batch) error {
	reason := in.reviewReason(d, watched)
	if reason == "" {
		return nil
	}
	if reason == "sender_on_watch" && d.entry.file != "" && d.entry.unread != "" {
		return errWatchedFile
	}
	d.heals, d.Status = append(d.heals, 0), ledger.Hidden
	ledger.QueueReviewReason(commit, d.ID, reason)
	return nil
}
