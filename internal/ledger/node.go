package ledger

import (
	"slices"
	"strconv"
	"strings"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgtype"

	"memoryguard/internal/fault"
)

// Kind is what a lineage node stands for.
type Kind int64

// The kinds of node. Their numbers are stored in every id.
const (
	SourceNode Kind = iota + 1
	MemoryNode
	AnswerNode
	ActionNode
	SessionNode
	CallNode
	ValueNode
	// BundleNode is a way of storing edges, and no reply shows one.
	BundleNode
)

const kindSlots = 16

// These follow a node's id in SQL or Cypher: `WHERE dst` + IsAnswer.
const (
	KindOf   = ` % 16`
	IsSource = KindOf + ` = 1`
	IsMemory = KindOf + ` = 2`
	IsAnswer = KindOf + ` = 3`
	IsAction = KindOf + ` = 4`
	IsBundle = KindOf + ` = 8`
)

var (
	kindNames    = [kindSlots]string{"", "source", "memory", "answer", "action", "session", "call", "value", "bundle"}
	kindPrefixes = [kindSlots]string{"", "src", "mem", "ans", "act", "ses", "call", "val", "bun"}
)

func (k Kind) String() string { return kindNames[k] }

// MarshalText gives the kind's name.
func (k Kind) MarshalText() ([]byte, error) { return []byte(k.String()), nil }

// Node is a lineage node's id. The id holds the kind (KindOf in SQL), so a walk
// over the edges needs no other table. Later nodes have higher ids.
type Node int64

// NewNode makes an id from a number of the node_numbers sequence.
func NewNode(kind Kind, number int64) Node { return Node(number*kindSlots + int64(kind)) }

// Kind is what the node stands for.
func (n Node) Kind() Kind { return Kind(n & (kindSlots - 1)) }

// String is the id that the API shows, such as mem_42.
func (n Node) String() string {
	if n == 0 {
		return ""
	}
	return kindPrefixes[n.Kind()] + "_" + strconv.FormatInt(int64(n)/kindSlots, 10)
}

// Int64Value keeps pgx from sending the node as its String.
func (n Node) Int64Value() (pgtype.Int8, error) {
	return pgtype.Int8{Int64: int64(n), Valid: true}, nil
}

// ScanInt64 spares pgx a search by reflection for how to read a node. NULL is no node.
func (n *Node) ScanInt64(value pgtype.Int8) error {
	*n = Node(value.Int64)
	return nil
}

// MarshalText gives the id that the API shows.
func (n Node) MarshalText() ([]byte, error) { return []byte(n.String()), nil }

// UnmarshalText reverses MarshalText.
func (n *Node) UnmarshalText(text []byte) (err error) {
	if *n = 0; len(text) > 0 {
		*n, err = ParseNode(string(text))
	}
	return err
}

// ParseNode reads an id of one of the given kinds, or of any if none is given.
// Text that is no such id names nothing, so the error is a not-found.
func ParseNode(text string, kinds ...Kind) (Node, error) {
	prefix, digits, _ := strings.Cut(text, "_")
	kind := Kind(slices.Index(kindPrefixes[:], prefix))
	number, err := strconv.ParseInt(digits, 10, 59)
	if err == nil && number > 0 && kind > 0 && (len(kinds) == 0 || slices.Contains(kinds, kind)) {
		if node := NewNode(kind, number); node.String() == text {
			return node, nil
		}
	}
	what := "node"
	if len(kinds) == 1 {
		what = kinds[0].String()
	}
	return 0, fault.NotFound("there is no %s %q", what, text)
}

// QueueNumbers draws count numbers for NewNode, in rising order.
func QueueNumbers(batch *pgx.Batch, count int, numbers *[]int64) {
	batch.Queue(`SELECT array(SELECT nextval('node_numbers') FROM generate_series(1, $1::int))`, count).
		QueryRow(func(row pgx.Row) error { return row.Scan(numbers) })
}
