package gateway

import (
	"cmp"
	"slices"
	"strings"

	"memoryguard/internal/gateway/protocol"
	"memoryguard/internal/ledger"
	"memoryguard/internal/text/plaintext"
)

// withheldMask stands in a prompt for what was cut out.
const withheldMask = "[withheld by MemoryGuard]"

// edit replaces a span of a text.
type edit struct {
	plaintext.Span
	with string
}

// apply makes the edits. Of several that overlap, the first stands for all.
func apply(text string, edits []edit) string {
	if len(edits) == 0 {
		return text
	}
	slices.SortStableFunc(edits, func(a, b edit) int { return cmp.Compare(a.Start, b.Start) })
	var out strings.Builder
	done := 0
	for _, e := range edits {
		if e.Start >= done {
			out.WriteString(text[done:e.Start] + e.with)
		}
		done = max(done, e.End)
	}
	return out.String() + text[done:]
}

// cut returns a message's JSON without its withheld text. Instead, if given, says what takes a recalled span's place.
func (t *turn) cut(m *message, instead func(text string, n note) string) string {
	return m.Rewrite(func(index int, text protocol.Text) string {
		var edits []edit
		for _, n := range m.notes {
			if n.Text != index || !slices.ContainsFunc(n.Nodes, func(node ledger.Node) bool { return t.withheld[node] }) {
				continue
			}
			with := withheldMask
			if instead != nil && n.Recalled {
				with = instead(text.Value, n)
			}
			edits = append(edits, edit{n.span(), with})
		}
		if !t.claims.messages[m.digest] {
			return apply(text.Value, edits)
		}
		return t.claims.cut(apply(text.Value, edits), text)
	})
}
