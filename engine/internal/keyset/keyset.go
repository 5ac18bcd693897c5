// Package keyset numbers distinct keys from zero, in the order in which they come.
//
// It holds no pointer for each key, so the collector never walks it, and it takes keys a batch at a
// time, so that their cache misses overlap.
package keyset

import (
	"bytes"
	"hash/maphash"
	"math"
	"slices"

	"github.com/ssistune/ssistune/engine/internal/rowcodec"
	"github.com/ssistune/ssistune/internal/vector"
)

// Absent is the number of a key that is not in a Set.
const Absent = -1

// MaxKeys is the most keys that a Set can number.
const MaxKeys = math.MaxInt32

var seed = maphash.MakeSeed()

// Keys is a batch of keys with their hashes.
type Keys struct {
	list
	hashes []uint32
}

// list is keys laid end to end.
type list struct {
	data []byte
	ends []int
}

func (l *list) key(i int) []byte {
	start := 0
	if i > 0 {
		start = l.ends[i-1]
	}
	return l.data[start:l.ends[i]]
}

// Encode replaces the batch with a key for each selected row of some vectors.
func (k *Keys) Encode(vectors []*vector.Vector, rows vector.Rows) {
	data, ends := k.data[:0], k.ends[:0]
	for _, row := range rows {
		data = rowcodec.AppendKey(data, vectors, int(row))
		ends = append(ends, len(data))
	}
	k.data, k.ends = data, ends
	k.hash()
}

// hash is a pass of its own, which spares the processor reading back bytes that it has only just stored.
func (k *Keys) hash() {
	hashes, start := k.hashes[:0], 0
	for _, end := range k.ends {
		hashes, start = append(hashes, uint32(maphash.Bytes(seed, k.data[start:end]))), end
	}
	k.hashes = hashes
}

// Set is a hash table of keys. Find may be called concurrently while nothing is added.
type Set struct {
	list
	slots []slot
}

// slot holds a key's number plus one, so that the zero slot is empty.
type slot struct{ hash, number uint32 }

// Len returns the number of keys.
func (s *Set) Len() int { return len(s.ends) }

// Size returns the bytes of memory that the set holds.
func (s *Set) Size() int64 { return int64(cap(s.data) + 8*cap(s.ends) + 8*cap(s.slots)) }

// Keys returns the set's keys as a batch, each at its number.
func (s *Set) Keys() *Keys {
	keys := &Keys{list: s.list}
	keys.hash()
	return keys
}

// Find appends the number of each key, or Absent.
func (s *Set) Find(numbers []int32, keys *Keys) []int32 {
	first := len(numbers)
	numbers = slices.Grow(numbers, len(keys.hashes))[:first+len(keys.hashes)]
	found := numbers[first:]
	if s.Len() == 0 {
		for i := range found {
			found[i] = Absent
		}
		return numbers
	}
	// This loop has no branch to mispredict, so many of its loads are under way at once.
	mask := uint32(len(s.slots) - 1)
	for i, hash := range keys.hashes {
		found[i] = int32(s.slots[hash&mask].number)
	}
	for i, inFirstSlot := range found {
		if found[i] = Absent; inFirstSlot != 0 {
			found[i] = int32(s.probe(keys, i).number) - 1
		}
	}
	return numbers
}

// FindOne returns the number of one key of a batch, or Absent.
func (s *Set) FindOne(keys *Keys, i int) int32 {
	if s.Len() == 0 {
		return Absent
	}
	return int32(s.probe(keys, i).number) - 1
}

// Add returns the number of one key of a batch, and whether the key is new.
func (s *Set) Add(keys *Keys, i int) (number int32, isNew bool) {
	if 2*s.Len() >= len(s.slots) {
		s.grow()
	}
	at := s.probe(keys, i)
	if isNew = at.number == 0; isNew {
		s.data = append(doubled(s.data, len(keys.key(i))), keys.key(i)...)
		s.ends = append(doubled(s.ends, 1), len(s.data))
		*at = slot{keys.hashes[i], uint32(s.Len())}
	}
	return int32(at.number) - 1, isNew
}

// AddAll appends the number of each key, and adds those that are new.
func (s *Set) AddAll(numbers []int32, keys *Keys) []int32 {
	first := len(numbers)
	numbers = s.Find(numbers, keys)
	for i, number := range numbers[first:] {
		if number == Absent {
			numbers[first+i], _ = s.Add(keys, i)
		}
	}
	return numbers
}

// doubled makes room for more elements. Append's own growth would copy a large slice five times over.
func doubled[T any](s []T, more int) []T {
	if len(s)+more <= cap(s) {
		return s
	}
	return slices.Grow(s, len(s)+more)
}

// probe returns the slot of a key, or the empty one where it belongs.
func (s *Set) probe(keys *Keys, i int) *slot {
	hash, mask := keys.hashes[i], uint32(len(s.slots)-1)
	for at := hash & mask; ; at = (at + 1) & mask {
		if c := &s.slots[at]; c.number == 0 || c.hash == hash && bytes.Equal(s.key(int(c.number-1)), keys.key(i)) {
			return c
		}
	}
}

func (s *Set) grow() {
	old := s.slots
	s.slots = make([]slot, max(16, 2*len(old)))
	mask := uint32(len(s.slots) - 1)
	for _, moved := range old {
		if moved.number == 0 {
			continue
		}
		at := moved.hash & mask
		for s.slots[at].number != 0 {
			at = (at + 1) & mask
		}
		s.slots[at] = moved
	}
}
