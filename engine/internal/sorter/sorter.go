// Package sorter orders rows in memory.
//
// Rows are packed into blocks, and only small entries move: the first 16 bytes of a row's key and the
// row's place. A radix sort splits them on demand, so the first rows leave while the rest are still
// being ordered. The sort is stable, which makes the result independent of the size of a buffer.
package sorter

import (
	"bytes"
	"encoding/binary"
	"slices"

	"github.com/ssistune/ssistune/engine/internal/rowcodec"
	"github.com/ssistune/ssistune/internal/vector"
)

// Entry stands for one row.
type Entry struct {
	prefix        [2]uint64
	block, offset uint32
}

const (
	prefixBytes = 16
	entryBytes  = 24
	cacheLine   = 64
	// padding follows a block's last row, for touch and for rowcodec.Decode.
	padding = max(2*cacheLine, rowcodec.Padding)
)

// Block is the rows of one batch. Each is the rest of its key, after that rest's length, then its values.
type Block struct {
	data    []byte
	entries []Entry
}

// Size returns the bytes of memory that the block holds.
func (b Block) Size() int64 { return int64(len(b.data) + entryBytes*len(b.entries)) }

// Packer makes blocks. It is for one goroutine at a time.
type Packer struct {
	Order     *rowcodec.Order
	key, data []byte
}

// Pack copies the selected rows into a block.
func (p *Packer) Pack(keys, values []*vector.Vector, rows vector.Rows) Block {
	var zeros [padding]byte
	data, entries := p.data[:0], make([]Entry, len(rows))
	for i, row := range rows {
		p.key = p.Order.AppendKey(p.key[:0], keys, int(row))
		rest := p.key[min(len(p.key), prefixBytes):]
		entries[i].offset = uint32(len(data))
		data = append(binary.AppendUvarint(data, uint64(len(rest))), rest...)
		p.key = append(p.key, zeros[:prefixBytes]...)
		data = rowcodec.Append(data, values, int(row))
		entries[i].prefix = [2]uint64{binary.BigEndian.Uint64(p.key), binary.BigEndian.Uint64(p.key[8:])}
	}
	p.data = append(data, zeros[:]...)
	return Block{slices.Clone(p.data), entries}
}

// Sorter takes blocks, and then gives their rows in order.
type Sorter struct {
	// Distinct keeps only the first row for each key.
	Distinct bool

	blocks   [][]byte
	unsorted [][]Entry
	entries  []Entry
	// Entries before sorted are in order, and those before taken were handed out. Pending holds the
	// ends of the groups that follow, the nearest last: each is in its place, but not in order within.
	sorted, taken int
	pending       []int
	spare         []Entry
	last          *Entry
}

// Add appends a block. All come before the first call of Next.
func (s *Sorter) Add(b Block) {
	for i := range b.entries {
		b.entries[i].block = uint32(len(s.blocks))
	}
	s.blocks, s.unsorted = append(s.blocks, b.data), append(s.unsorted, b.entries)
}

// Next appends up to limit further entries, in order.
func (s *Sorter) Next(dst []Entry, limit int) []Entry {
	if s.unsorted != nil {
		s.start()
	}
	for limit += len(dst); len(dst) < limit && s.taken < len(s.entries); s.taken++ {
		for s.taken == s.sorted {
			s.refine()
		}
		if e := &s.entries[s.taken]; !s.Distinct || s.last == nil || s.compare(*s.last, *e) != 0 {
			dst, s.last = append(dst, *e), e
		}
	}
	return dst
}

// Unpack sets the first rows of some vectors to the rows that entries stand for. It may be called concurrently.
func (s *Sorter) Unpack(into []*vector.Vector, entries []Entry) {
	const groupRows = 64
	row := 0
	for group := range slices.Chunk(entries, groupRows) {
		s.touch(group)
		for _, e := range group {
			_, values := s.record(e)
			rowcodec.Decode(into, row, values)
			row++
		}
	}
}

// touch brings rows, which lie anywhere in memory, into the processor's cache. No load waits for
// another, so their misses overlap. The result only keeps the compiler from dropping them.
//
//go:noinline
func (s *Sorter) touch(entries []Entry) (sum byte) {
	for i := range entries {
		data := s.blocks[entries[i].block][entries[i].offset:]
		sum += data[0] + data[cacheLine] + data[2*cacheLine]
	}
	return sum
}

func (s *Sorter) record(e Entry) (restOfKey, values []byte) {
	data := s.blocks[e.block][e.offset:]
	size, n := binary.Uvarint(data)
	return data[n:][:size], data[n:][size:]
}

func (s *Sorter) compare(a, b Entry) int {
	if order := slices.Compare(a.prefix[:], b.prefix[:]); order != 0 {
		return order
	}
	restA, _ := s.record(a)
	restB, _ := s.record(b)
	return bytes.Compare(restA, restB)
}
