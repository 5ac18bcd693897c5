package sqlserver

// The driver takes each value as an interface, and making one for each would be most of our cost.

// memo holds the interfaces of recent values by a number that identifies them. Dates and small
// amounts repeat. Its length is a power of two.
type memo []memoEntry

type memoEntry struct {
	key   int64
	value any
}

// entry returns the place for a key, whose value is nil until the caller sets it.
func (m memo) entry(key int64) *memoEntry {
	e := &m[key&int64(len(m)-1)]
	if e.key != key {
		*e = memoEntry{key: key}
	}
	return e
}

// byteBoxes has an interface for each length of one short buffer.
type byteBoxes struct {
	buffer [128]byte
	boxes  [128]any
}

// box returns a value that is valid until the next call. It is never a nil slice, which would be sent as NULL.
func (b *byteBoxes) box(value []byte) any {
	n := len(value)
	if n >= len(b.boxes) {
		return value
	}
	if copy(b.buffer[:], value); b.boxes[n] == nil {
		b.boxes[n] = b.buffer[:n]
	}
	return b.boxes[n]
}
