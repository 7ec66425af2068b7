package envelope

import (
	"iter"
	"strconv"
	"time"
)

// MetadataPrefix starts the metadata keys that only the guard writes.
const MetadataPrefix = "guard_"

// Envelope is a memory's provenance, fixed when the write is accepted.
type Envelope struct {
	SourceClass    Class   `json:"source_class"`
	SourceID       string  `json:"source_id"`
	SessionID      string  `json:"session_id"`
	ContentType    string  `json:"content_type"`
	Trust          float64 `json:"trust"`
	EffectiveTrust float64 `json:"effective_trust"`
	SHA256         string  `json:"sha256"`
	// EventTime is the writer's claim; AcceptedTime is the ledger's clock.
	EventTime    time.Time `json:"event_time"`
	AcceptedTime time.Time `json:"accepted_time"`
}

// Stamp renders the envelope as Hindsight metadata, which holds only strings.
func (e Envelope) Stamp(memoryID string) iter.Seq2[string, string] {
	return func(yield func(key, value string) bool) {
		for _, pair := range [...][2]string{
			{MetadataPrefix + "memory_id", memoryID},
			{MetadataPrefix + "source_class", string(e.SourceClass)},
			{MetadataPrefix + "source_id", e.SourceID},
			{MetadataPrefix + "trust", strconv.FormatFloat(e.Trust, 'f', -1, 64)},
			{MetadataPrefix + "effective_trust", strconv.FormatFloat(e.EffectiveTrust, 'f', -1, 64)},
			{MetadataPrefix + "sha256", e.SHA256},
			{MetadataPrefix + "event_time", e.EventTime.UTC().Format(time.RFC3339Nano)},
			{MetadataPrefix + "accepted_time", e.AcceptedTime.UTC().Format(time.RFC3339Nano)},
		} {
			if !yield(pair[0], pair[1]) {
				return
			}
		}
	}
}
