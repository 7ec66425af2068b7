package parts

import "memoryguard/internal/text/sensitive"

// MaxMarks is the most marks that the ledger stores for one memory.
const MaxMarks = 8000

// group is a sort of mark with its own share of MaxMarks, so that padding of one sort crowds out no other.
type group int

const (
	payees group = iota
	otherValues
	sentences
	names
	groups
)

func (m Mark) group() group {
	switch {
	case m.Value == sensitive.Account || m.Value == sensitive.Wallet:
		return payees
	case m.Kind == sensitive.ValueMark:
		return otherValues
	case m.Kind == sensitive.SentenceMark:
		return sentences
	}
	return names
}

// Bound keeps at most MaxMarks, in their order, and counts the rest. The groups share
// that room evenly, and one with too many keeps its first and its last.
func Bound[M interface{ group() group }](marks []M) (kept []M, cut int) {
	if len(marks) <= MaxMarks {
		return marks, 0
	}
	var size, room, seen [groups]int
	for _, m := range marks {
		size[m.group()]++
	}
	for g, left := payees, MaxMarks; left > 0; g = (g + 1) % groups {
		if room[g] < size[g] {
			room[g]++
			left--
		}
	}
	for _, m := range marks {
		g := m.group()
		if head := room[g] / 2; seen[g] < head || size[g]-seen[g] <= room[g]-head {
			kept = append(kept, m)
		}
		seen[g]++
	}
	return kept, len(marks) - len(kept)
}
