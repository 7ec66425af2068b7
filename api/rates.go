package api

import (
	"net/http"
	"sync"

	"golang.org/x/time/rate"

	"memoryguard/internal/fault"
	"memoryguard/internal/identity"
)

// rates limits each key on this replica. Only keys that authenticated get a bucket, which bounds the map.
type rates struct {
	perSecond int
	buckets   sync.Map
}

func newRates(perSecond int) *rates { return &rates{perSecond: perSecond} }

func (r *rates) take(key identity.KeyID) error {
	bucket, ok := r.buckets.Load(key)
	if !ok {
		bucket, _ = r.buckets.LoadOrStore(key, rate.NewLimiter(rate.Limit(r.perSecond), 2*r.perSecond))
	}
	if limiter, _ := bucket.(*rate.Limiter); !limiter.Allow() {
		return fault.New(http.StatusTooManyRequests, "rate_limited", "this key is over its limit of %d requests a second", r.perSecond)
	}
	return nil
}
