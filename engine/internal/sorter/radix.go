package sorter

import (
	"math/bits"
	"slices"
)

const (
	// maxDigitBits keeps the places that one pass writes to within the processor's cache.
	maxDigitBits = 11
	// smallGroup is the size up to which insertion beats another pass.
	smallGroup = 24
)

// start makes the first pass, straight from the blocks' own entries.
func (s *Sorter) start() {
	total := 0
	for _, entries := range s.unsorted {
		total += len(entries)
	}
	s.entries = make([]Entry, total)
	if !s.split(s.entries, s.unsorted...) {
		s.entries = s.entries[:0]
		for _, entries := range s.unsorted {
			s.entries = append(s.entries, entries...)
		}
		s.pending = append(s.pending, total)
	}
	s.unsorted = nil
}

// refine sorts the next group, or splits it into smaller ones.
func (s *Sorter) refine() {
	end := s.pending[len(s.pending)-1]
	s.pending = s.pending[:len(s.pending)-1]
	group := s.entries[s.sorted:end]
	if len(group) <= smallGroup {
		s.insertionSort(group)
	} else if s.spare = append(s.spare[:0], group...); s.split(group, s.spare) {
		return
	} else {
		slices.SortStableFunc(group, s.compare)
	}
	s.sorted = end
}

func (s *Sorter) insertionSort(group []Entry) {
	for i := 1; i < len(group); i++ {
		e, j := group[i], i
		for ; j > 0 && s.less(&e, &group[j-1]); j-- {
			group[j] = group[j-1]
		}
		group[j] = e
	}
}

func (s *Sorter) less(a, b *Entry) bool {
	switch {
	case a.prefix[0] != b.prefix[0]:
		return a.prefix[0] < b.prefix[0]
	case a.prefix[1] != b.prefix[1]:
		return a.prefix[1] < b.prefix[1]
	default:
		return s.compare(*a, *b) < 0
	}
}

// split deals entries into dst, which starts at s.sorted, by the first bits in which their prefixes
// differ. It does nothing, and returns false, if all prefixes are the same.
func (s *Sorter) split(dst []Entry, sources ...[]Entry) bool {
	word, differing := firstDifference(sources)
	if differing == 0 {
		return false
	}
	width := min(maxDigitBits, bits.Len(uint(len(dst))), bits.Len64(differing))
	shift, mask := uint(bits.Len64(differing)-width)&63, uint64(1)<<width-1
	var table [1 << maxDigitBits]int
	places := table[:mask+1]
	for _, entries := range sources {
		for i := range entries {
			places[entries[i].prefix[word&1]>>shift&mask]++
		}
	}
	end := len(dst)
	for digit, count := range slices.Backward(places) {
		if count > 0 {
			s.pending = append(s.pending, s.sorted+end)
		}
		end -= count
		places[digit] = end
	}
	for _, entries := range sources {
		for i := range entries {
			place := &places[entries[i].prefix[word&1]>>shift&mask]
			dst[*place] = entries[i]
			*place++
		}
	}
	return true
}

// firstDifference returns the first word in which prefixes differ, and the bits of it that do.
func firstDifference(sources [][]Entry) (word int, differing uint64) {
	var ones, zeros [2]uint64
	for _, entries := range sources {
		for i := range entries {
			prefix := &entries[i].prefix
			ones[0], zeros[0] = ones[0]|prefix[0], zeros[0]|^prefix[0]
			ones[1], zeros[1] = ones[1]|prefix[1], zeros[1]|^prefix[1]
		}
	}
	if ones[0]&zeros[0] == 0 {
		word = 1
	}
	return word, ones[word] & zeros[word]
}
