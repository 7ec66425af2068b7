package scoring

import (
	"hash/maphash"
	"slices"
)

// key is something by which parties are found.
type key struct {
	by   lookup
	text string
}

type lookup uint8

const (
	byIdentity  lookup = iota
	byName             // folded words
	byNameStart        // the first words of a name, or all of them
	byValue            // its mark
	byDomain
	byLook // what a vendor's name or domain looks like
)

// index finds parties by key. It is cut into shards, so that a changed copy shares all but a few of them with the original.
type index [shards]map[key][]*Party

const shards = 1 << 12

var shardSeed = maphash.MakeSeed()

func shardOf(text string) uint64 { return maphash.String(shardSeed, text) % shards }

func (x *index) find(by lookup, text string) []*Party { return x[shardOf(text)][key{by, text}] }

// findWords is find without a copy of the words.
func (x *index) findWords(by lookup, words []byte) []*Party {
	return x[maphash.Bytes(shardSeed, words)%shards][key{by, string(words)}]
}

// indexEdit changes a copy of an index, and leaves the original as it is.
type indexEdit struct {
	*index
	copied [shards]bool
}

func (x *index) edit() *indexEdit {
	own := *x
	return &indexEdit{index: &own}
}

func (e *indexEdit) shard(k key) map[key][]*Party {
	i := shardOf(k.text)
	if !e.copied[i] {
		own := make(map[key][]*Party, len(e.index[i]))
		for k, parties := range e.index[i] {
			own[k] = slices.Clip(parties) // so that appending copies it
		}
		e.index[i], e.copied[i] = own, true
	}
	return e.index[i]
}

func (e *indexEdit) add(p *Party) {
	for _, k := range p.keys() {
		shard := e.shard(k)
		if parties := shard[k]; len(parties) == 0 || parties[len(parties)-1] != p {
			shard[k] = append(parties, p)
		}
	}
}

// remove takes parties out together, so that a key that many of them share is gone through once.
func (e *indexEdit) remove(gone map[*Party]bool) {
	keys := map[key]bool{}
	for p := range gone {
		for _, k := range p.keys() {
			keys[k] = true
		}
	}
	for k := range keys {
		shard := e.shard(k)
		shard[k] = slices.DeleteFunc(slices.Clone(shard[k]), func(p *Party) bool { return gone[p] })
		if len(shard[k]) == 0 {
			delete(shard, k)
		}
	}
}
