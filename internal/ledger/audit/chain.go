// Package audit seals the ledger's events into a keyed, tamper-evident chain.
//
// Requests only insert events. Sealing follows within a second, in the order in
// which it finds them, so an event that commits late takes a later place and a
// reader's cursor never passes it by.
package audit

import (
	"context"
	"crypto/hmac"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"time"

	"github.com/jackc/pgx/v5"

	"memoryguard/internal/identity"
	"memoryguard/internal/ledger"
)

const chunk = 2000

// Chain is safe for concurrent use, on any number of replicas.
type Chain struct {
	ledger   *ledger.Ledger
	key      []byte
	verdicts *tally
}

// New returns the ledger's chain.
func New(books *ledger.Ledger) *Chain { return &Chain{books, books.Subkey("audit"), newTally()} }

// Entry is a sealed event.
type Entry struct {
	Seq     int64           `json:"seq"`
	At      time.Time       `json:"at"`
	Type    string          `json:"type"`
	Actor   string          `json:"actor"`
	KeyID   identity.KeyID  `json:"key_id"`
	Bank    string          `json:"bank"`
	Subject string          `json:"subject"`
	Detail  json.RawMessage `json:"detail"`
	MAC     string          `json:"mac"`

	event int64
}

// Anchor names an entry and all before it. Kept elsewhere, it shows a later rollback.
func (e Entry) Anchor() string { return fmt.Sprintf("%d:%s", e.Seq, e.MAC) }

func entries(ctx context.Context, db ledger.Querier, where string, args ...any) ([]Entry, error) {
	rows, err := db.Query(ctx, `SELECT id, coalesce(seq, 0), at, type, actor, key_id, bank, subject, detail::text,
		coalesce(encode(mac, 'hex'), '') FROM events WHERE `+where, args...)
	if err != nil {
		return nil, err
	}
	return pgx.CollectRows(rows, func(row pgx.CollectableRow) (e Entry, err error) {
		err = row.Scan(&e.event, &e.Seq, &e.At, &e.Type, &e.Actor, &e.KeyID, &e.Bank, &e.Subject, (*[]byte)(&e.Detail), &e.MAC)
		e.At = e.At.UTC()
		return e, err
	})
}

// extend returns the MAC of an entry that follows link, and the link for the next.
// The link is a second MAC, so one who cuts the tail cannot make a head to match.
func (c *Chain) extend(link []byte, e Entry) (mac string, next []byte) {
	hash := hmac.New(sha256.New, c.key)
	fmt.Fprintf(hash, "entry %x %d %d %d", link, e.Seq, e.At.UnixMicro(), int64(e.KeyID))
	for _, field := range []string{e.Type, e.Actor, e.Bank, e.Subject, string(e.Detail)} {
		fmt.Fprintf(hash, " %d:%s", len(field), field)
	}
	mac = hex.EncodeToString(hash.Sum(nil))
	hash.Reset()
	fmt.Fprint(hash, "link ", mac)
	return mac, hash.Sum(nil)
}

// Seal adds to the chain every event that committed before the call.
func (c *Chain) Seal(ctx context.Context) error {
	var newest *int64
	if err := c.ledger.DB.QueryRow(ctx, `SELECT max(id) FROM events WHERE seq IS NULL`).Scan(&newest); err != nil || newest == nil {
		return err
	}
	for more := true; more; {
		var sealed []Entry
		err := c.ledger.Transact(ctx, func(tx pgx.Tx) (err error) {
			sealed, err = c.sealSome(ctx, tx, *newest)
			return err
		})
		if err != nil {
			return fmt.Errorf("seal the audit chain: %w", err)
		}
		c.verdicts.add(sealed)
		more = len(sealed) == chunk
	}
	return nil
}

func (c *Chain) sealSome(ctx context.Context, tx pgx.Tx, newest int64) ([]Entry, error) {
	var seq int64
	var link []byte
	if err := tx.QueryRow(ctx, `SELECT seq, link FROM audit_head FOR UPDATE`).Scan(&seq, &link); err != nil {
		return nil, err
	}
	waiting, err := entries(ctx, tx, `seq IS NULL AND id <= $1 ORDER BY id LIMIT $2`, newest, chunk)
	if err != nil || len(waiting) == 0 {
		return nil, err
	}
	ids, macs := make([]int64, len(waiting)), make([]string, len(waiting))
	for i, entry := range waiting {
		entry.Seq, ids[i] = seq+int64(i)+1, entry.event
		macs[i], link = c.extend(link, entry)
	}
	_, err = tx.Exec(ctx, `WITH sealed AS (
			UPDATE events e SET seq = $1 + n.place, mac = decode(n.mac, 'hex')
			FROM unnest($2::bigint[], $3::text[]) WITH ORDINALITY AS n (id, mac, place) WHERE e.id = n.id AND e.id = ANY($2))
		UPDATE audit_head SET seq = $1 + cardinality($2), link = $4`, seq, ids, macs, link)
	return waiting, err
}
