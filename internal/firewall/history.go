package firewall

import (
	"hash/maphash"
	"strconv"
	"time"
)

// History keeps taints in this process, for judging calls with no service.
type History struct {
	// Facts holds what does not come from earlier calls.
	Facts
	seed   maphash.Seed
	taints map[int64]map[int64]expiring
}

type expiring struct {
	Taint
	expires time.Time
}

// NewHistory returns an empty history with the default settings.
func NewHistory() *History {
	return &History{Facts: Facts{Settings: DefaultSettings()}, seed: maphash.MakeSeed(), taints: map[int64]map[int64]expiring{}}
}

// Digest stands for a text within this history.
func (h *History) Digest(text string) int64 { return int64(maphash.String(h.seed, text)) }

// Check judges a call that is about to run.
func (h *History) Check(call Call, now time.Time) (Decision, error) {
	call.Output = nil
	judge, err := h.judge(call, now)
	if err != nil {
		return Decision{}, err
	}
	decision := judge.Decide()
	if decision.Verdict != Deny {
		h.remember(judge.LearnWrites(), now)
	}
	return decision, nil
}

// Report learns from a call that has run.
func (h *History) Report(call Call, now time.Time) error {
	judge, err := h.judge(call, now)
	if err == nil {
		h.remember(judge.Learn(), now)
	}
	return err
}

func (h *History) judge(call Call, now time.Time) (*Judge, error) {
	reading, err := Read(call, h.Digest)
	if err != nil {
		return nil, err
	}
	h.Order++
	facts := h.Facts
	facts.Session, facts.Call = "ses_"+call.Session, "call_"+strconv.FormatInt(h.Order, 10)
	facts.Taints = map[int64][]Taint{}
	for probe := range reading.probes {
		for _, stored := range h.taints[probe] {
			if stored.expires.After(now) {
				facts.Taints[probe] = append(facts.Taints[probe], stored.Taint)
			}
		}
	}
	return reading.With(facts), nil
}

func (h *History) remember(lessons []Lesson, now time.Time) {
	for _, lesson := range lessons {
		if h.taints[lesson.Probe] == nil {
			h.taints[lesson.Probe] = map[int64]expiring{}
		}
		stored := h.taints[lesson.Probe][lesson.Digest]
		if lesson.Replaces || !stored.expires.After(now) {
			stored.Taint = lesson.Taint
		}
		if stored.expires = now.Add(h.Settings.Lifetime()); lesson.Forget {
			stored.expires = now
		}
		h.taints[lesson.Probe][lesson.Digest] = stored
	}
}
