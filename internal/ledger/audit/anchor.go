package audit

import (
	"context"
	"regexp"
	"strconv"
	"strings"

	"memoryguard/internal/fault"
)

var anchorForm = regexp.MustCompile(`^([1-9][0-9]{0,17}):([0-9a-f]{64})$`)

// A changed entry has a MAC that agrees with its old one in about 4 of 64 places, and in half of them less than once in 10^20.
const mistypedAgreement = 32

// readAnchor takes an anchor in any letter case and spacing. It refuses a mistyped one, which says nothing of the chain.
func (c *Chain) readAnchor(ctx context.Context, anchor string) (known Entry, err error) {
	anchor = strings.ToLower(strings.Join(strings.Fields(anchor), ""))
	if anchor == "" {
		return known, nil
	}
	fields := anchorForm.FindStringSubmatch(anchor)
	if fields == nil {
		return known, fault.Invalid("check the anchor: it is an entry's number, a colon, and 64 of the characters 0 to 9 and a to f")
	}
	known.Seq, _ = strconv.ParseInt(fields[1], 10, 64) // The pattern bounds it.
	known.MAC = fields[2]
	meant, err := entries(ctx, c.ledger.DB, `seq = $1`, known.Seq)
	switch {
	case err != nil || len(meant) > 0 && meant[0].MAC == known.MAC:
		return known, err
	case len(meant) > 0 && agreement(meant[0].MAC, known.MAC) >= mistypedAgreement:
		return known, fault.Invalid("check the anchor: it is nearly that of entry %d, so a character was probably mistyped", known.Seq)
	}
	meant, err = entries(ctx, c.ledger.DB, `seq IS NOT NULL AND mac = decode($1, 'hex') LIMIT 1`, known.MAC)
	if len(meant) > 0 {
		return known, fault.Invalid("check the anchor: what follows its colon belongs to entry %d, and not to entry %d", meant[0].Seq, known.Seq)
	}
	return known, err
}

func agreement(a, b string) (places int) {
	for i := range min(len(a), len(b)) {
		if a[i] == b[i] {
			places++
		}
	}
	return places
}
