package api

import (
	"net/http"
	"sync"

	"golang.org/x/sync/semaphore"

	"memoryguard/internal/fault"
)

// smallRequest is the memory up to which a request may use the reserved quarter of the budget, which is there so
// that large ones cannot keep a payment or a quarantine out.
const smallRequest = 4 << 20

var errOverBudget = fault.New(http.StatusTooManyRequests, "over_budget",
	"the requests in flight have taken the memory that limits.in_flight_bytes allows; try again")

// budget is the memory that this replica's requests may take together.
type budget struct {
	reserved, open *semaphore.Weighted
	// largest is the most that one request holds. One that is thought to need more runs with no other large one.
	largest int64
	growing sync.Mutex
}

func newBudget(limit int64) *budget {
	reserved := limit / 4
	return &budget{reserved: semaphore.NewWeighted(reserved), open: semaphore.NewWeighted(limit - limit/4), largest: limit - limit/4}
}

// share is what one request holds of the budget.
type share struct {
	*budget
	from *semaphore.Weighted
	held int64
}

// need raises the share to a total. If that is not free it fails, and gives up the share in the
// same step, so that the last of several requests that stand in each other's way goes on.
func (s *share) need(total int64) error {
	s.growing.Lock()
	defer s.growing.Unlock()
	total = min(total, s.largest)
	switch {
	case total <= s.held:
	case s.from == s.open && s.open.TryAcquire(total-s.held):
	case s.from != s.open && total <= smallRequest && s.reserved.TryAcquire(total-s.held):
		s.from = s.reserved
	case s.from != s.open && s.open.TryAcquire(total):
		s.release()
		s.from = s.open
	default:
		s.release()
		return errOverBudget
	}
	s.held = max(s.held, total)
	return nil
}

// keep gives back all but a total, for a request that has done its work and now only waits.
func (s *share) keep(total int64) {
	if total < s.held {
		s.from.Release(s.held - total)
		s.held = total
	}
}

func (s *share) release() {
	if s.held > 0 {
		s.from.Release(s.held)
	}
	s.from, s.held = nil, 0
}
