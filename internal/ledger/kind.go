package ledger

import "slices"

// UnmarshalText reverses MarshalText. A kind that only a later server knows reads as 0.
func (k *Kind) UnmarshalText(text []byte) error {
	*k = Kind(max(0, slices.Index(kindNames[:], string(text))))
	return nil
}
