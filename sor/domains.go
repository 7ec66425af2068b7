package sor

import (
	"maps"
	"slices"
	"sync"

	"github.com/jackc/pgx/v5"
	"golang.org/x/net/idna"

	"memoryguard/gate"
	"memoryguard/internal/action/record"
	"memoryguard/internal/text/lookalike"
)

// domainIndex holds the domains of all addresses that are or were on record, by what their brand looks like.
// A record's keys are never removed, so it only grows.
type domainIndex struct {
	sync.RWMutex
	position int64 // of the last key read
	byLook   map[string][]string
}

func (s *Store) domainPrefixes() (prefixes []string) {
	for _, name := range s.policy.SetNames() {
		prefixes = append(prefixes, s.policy.Set(name).DomainKey(""))
	}
	return prefixes
}

// QueueDomains reads the domains of all addresses that are or were on record.
//
// Deprecated: Its cost grows with the record. QueueDomainsNear reads those that matter to a decision.
func (s *Store) QueueDomains(batch *pgx.Batch, domains *[]string) {
	batch.Queue(`SELECT array(SELECT DISTINCT substr(key, length(prefix) + 1) FROM record_keys, unnest($1::text[]) AS prefix
		WHERE starts_with(key, prefix) ORDER BY 1)`, s.domainPrefixes()).
		QueryRow(func(row pgx.Row) error { return row.Scan(domains) })
}

// QueueDomainsNear reads the domains, of addresses that are or were on record, that the claims' addresses might be taken for.
func (s *Store) QueueDomainsNear(batch *pgx.Batch, claims []gate.Claim, domains *[]string) {
	s.domains.RLock()
	defer s.domains.RUnlock()
	// With both bounds given, Postgres keeps to the index.
	batch.Queue(`SELECT last, array(SELECT DISTINCT substr(key, length(prefix) + 1)
		FROM (SELECT key FROM record_keys WHERE position > $2 AND position <= last OFFSET 0) k, unnest($1::text[]) AS prefix
		WHERE starts_with(key, prefix)) FROM (SELECT coalesce(max(position), 0) AS last FROM record_keys OFFSET 0) l`, s.domainPrefixes(), s.domains.position).
		QueryRow(func(row pgx.Row) error {
			var (
				position int64
				added    []string
			)
			if err := row.Scan(&position, &added); err != nil {
				return err
			}
			s.domains.add(position, added)
			*domains = s.domains.near(claims)
			return nil
		})
}

func (x *domainIndex) add(position int64, domains []string) {
	x.Lock()
	defer x.Unlock()
	if position <= x.position {
		return
	}
	if x.byLook == nil {
		x.byLook = map[string][]string{}
	}
	for _, domain := range domains {
		look := record.Skeleton(record.Brand(domain))
		x.byLook[look] = append(x.byLook[look], domain)
	}
	x.position = position
}

// near gives the domains whose brand is a slip away from a claim's, or any part of its domain. The gate picks among them.
func (x *domainIndex) near(claims []gate.Claim) []string {
	const longestBrand = 63
	x.RLock()
	defer x.RUnlock()
	found := map[string]bool{}
	take := func(look string) {
		for _, domain := range x.byLook[look] {
			found[domain] = true
		}
	}
	for _, claim := range claims {
		domain := record.DomainOf(claim.Value)
		if domain == "" {
			continue
		}
		take(record.Skeleton(record.Brand(domain)))
		if readable, err := idna.ToUnicode(domain); err == nil {
			domain = readable
		}
		for look := range lookalike.Slips(record.Skeleton(record.Brand(domain))) {
			take(look)
		}
		whole := record.Skeleton(domain)
		for from := range len(whole) {
			for to := from + 1; to <= min(len(whole), from+longestBrand); to++ {
				take(whole[from:to])
			}
		}
	}
	return slices.Sorted(maps.Keys(found))
}
