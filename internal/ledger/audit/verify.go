package audit

import (
	"bytes"
	"context"
	"fmt"
	"math"
)

// Verification is the state of the chain.
type Verification struct {
	OK bool `json:"ok"`
	// Entries is how many are sound, counting from the first.
	Entries int64 `json:"entries"`
	// Anchor is that of the last sound entry.
	Anchor  string   `json:"anchor,omitempty"`
	Problem *Problem `json:"problem,omitempty"`
}

// Problem is the first entry that is altered or missing.
type Problem struct {
	Seq     int64  `json:"seq"`
	Kind    string `json:"kind"`
	Message string `json:"message"`
}

func (v Verification) failing(seq int64, kind, format string, args ...any) Verification {
	v.Problem = &Problem{seq, kind, fmt.Sprintf("entry %d is %s: ", seq, kind) + fmt.Sprintf(format, args...)}
	return v
}

// Verify checks every entry. The anchor, if not empty, is one that was taken
// earlier; only that shows a database put back whole to an older state.
func (c *Chain) Verify(ctx context.Context, anchor string) (Verification, error) {
	known, err := c.readAnchor(ctx, anchor)
	if err != nil {
		return Verification{}, err
	}
	// Tampering can stop the sealing, and is then the better thing to report.
	sealing := c.Seal(ctx)
	result, err := c.check(ctx, known)
	if err == nil && result.Problem == nil {
		result.OK, err = true, sealing
	}
	return result, err
}

func (c *Chain) check(ctx context.Context, known Entry) (result Verification, err error) {
	var head, last int64
	var headLink, link []byte
	if err := c.ledger.DB.QueryRow(ctx, `SELECT coalesce((SELECT seq FROM audit_head), -1), (SELECT link FROM audit_head),
		coalesce((SELECT max(seq) FROM events), 0)`).Scan(&head, &headLink, &last); err != nil {
		return result, err
	}
	for after := int64(math.MinInt64); ; after = result.Entries {
		page, err := entries(ctx, c.ledger.DB, `seq > $1 AND seq <= $2 ORDER BY seq LIMIT $3`, after, last, chunk)
		if err != nil {
			return result, err
		}
		for _, entry := range page {
			var mac string
			switch mac, link = c.extend(link, entry); {
			case entry.Seq > result.Entries+1:
				return result.failing(result.Entries+1, "missing", "the next that exists is %d", entry.Seq), nil
			case entry.MAC != mac:
				return result.failing(entry.Seq, "altered", "its MAC does not match its content and the entries before it"), nil
			case entry.Seq == known.Seq && entry.MAC != known.MAC:
				return result.failing(entry.Seq, "altered",
					"it is not the anchor's entry; if the anchor is of this installation, the chain was rolled back and has grown again"), nil
			}
			result.Entries, result.Anchor = entry.Seq, entry.Anchor()
		}
		if len(page) < chunk {
			break
		}
	}
	switch next := result.Entries + 1; {
	case head >= next:
		return result.failing(next, "missing", "the chain was sealed up to %d", head), nil
	case known.Seq >= next:
		return result.failing(next, "missing", "the anchor shows that the chain reached %d", known.Seq), nil
	case head != result.Entries || !bytes.Equal(link, headLink):
		return result.failing(next, "missing", "the chain's head does not belong to its last entry, so the tail was cut or the head changed"), nil
	}
	return result, nil
}
