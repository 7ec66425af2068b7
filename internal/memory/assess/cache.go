package assess

import (
	"context"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/jackc/pgx/v5"

	"memoryguard/internal/ledger"
	"memoryguard/scoring"
)

// libraryLimit is how many of a bank's latest confirmed attacks are compared with.
const libraryLimit = 500

// cache holds the indexes for as long as the ledger's revision stands.
type cache struct {
	ledger  *ledger.Ledger
	parties Parties
	current atomic.Pointer[snapshot]
	loading chan struct{} // a lock that a request can stop waiting for
}

type snapshot struct {
	revision, recordRevision int64
	record                   *scoring.Record
	position                 int64                  // of the last change that the record has
	libraries                map[int64]*bankLibrary // only the banks that have one
}

// bankLibrary is loaded when its bank is first scored.
type bankLibrary struct {
	sync.Mutex
	library *scoring.Library
}

// at returns a snapshot that is no older than the revision.
func (c *cache) at(ctx context.Context, revision int64) (*snapshot, error) {
	if s := c.current.Load(); s != nil && s.revision >= revision {
		return s, nil
	}
	select {
	case c.loading <- struct{}{}:
		defer func() { <-c.loading }()
	case <-ctx.Done():
		return nil, ctx.Err()
	}
	old := c.current.Load()
	if old != nil && old.revision >= revision {
		return old, nil
	}
	// The revision is read first, so the data is never older than it says.
	s := &snapshot{libraries: map[int64]*bankLibrary{}}
	var banks []int64
	err := c.ledger.DB.QueryRow(ctx, `SELECT revision, revision - library_revision, ARRAY(SELECT DISTINCT bank_id FROM attack_library)
		FROM installation`).Scan(&s.revision, &s.recordRevision, &banks)
	if err != nil {
		return nil, err
	}
	for _, bank := range banks {
		s.libraries[bank] = &bankLibrary{}
	}
	if old != nil {
		s.record, s.position = old.record, old.position
	}
	if old == nil || old.recordRevision != s.recordRevision {
		changed, position, err := c.parties(ctx, s.position)
		if err != nil {
			return nil, err
		}
		if s.position == 0 { // these are all
			s.record = scoring.NewRecord(nil)
		}
		s.record, s.position = s.record.With(changed), position
	}
	c.current.Store(s)
	return s, nil
}

func (c *cache) knowledge(ctx context.Context, caller ledger.Caller) (scoring.Knowledge, error) {
	s, err := c.at(ctx, caller.Revision)
	if err != nil {
		return scoring.Knowledge{}, err
	}
	known := scoring.Knowledge{Record: s.record}
	if bank := s.libraries[caller.Bank.ID]; bank != nil {
		bank.Lock()
		defer bank.Unlock()
		if bank.library == nil {
			bank.library, err = c.loadLibrary(ctx, caller.Bank.ID)
		}
		known.Incidents = bank.library
	}
	return known, err
}

// loadLibrary knows an attack by its claimed sentences, as the rest of it may be honest text that the attacker copied.
func (c *cache) loadLibrary(ctx context.Context, bankID int64) (*scoring.Library, error) {
	rows, err := c.ledger.DB.Query(ctx, `SELECT m.id, m.body,
			EXISTS (SELECT FROM tombstones WHERE origin = m.id AND words IS NOT NULL),
			array(SELECT words FROM tombstones WHERE origin = m.id AND words IS NOT NULL AND kind = 'sentence' ORDER BY digest)
		FROM attack_library l JOIN memories m ON m.id = l.memory
		WHERE l.bank_id = $1 AND m.body IS NOT NULL ORDER BY l.memory DESC LIMIT $2`, bankID, libraryLimit)
	if err != nil {
		return nil, err
	}
	incidents, err := pgx.CollectRows(rows, func(row pgx.CollectableRow) (scoring.Incident, error) {
		var (
			id        ledger.Node
			sealed    []byte
			hasClaims bool
			sentences [][]byte
			body      ledger.Body
		)
		if err := row.Scan(&id, &sealed, &hasClaims, &sentences); err != nil {
			return scoring.Incident{}, err
		}
		if !hasClaims {
			err := c.ledger.Unseal(sealed, &body)
			return scoring.Incident{ID: id.String(), Text: body.Text}, err
		}
		texts := make([]string, len(sentences))
		for i, sentence := range sentences {
			var words ledger.TombstoneWords
			if err := c.ledger.Unseal(sentence, &words); err != nil {
				return scoring.Incident{}, err
			}
			texts[i] = words.Text
		}
		return scoring.Incident{ID: id.String(), Text: strings.Join(texts, "\n\n")}, nil
	})
	if err != nil {
		return nil, err
	}
	return scoring.NewLibrary(incidents), nil
}
