package dataflow

import "sync"

// Account records a component's own work space, until its flow ends.
type Account struct {
	stats *Stats
	// private includes flat.
	private, flat gauge
}

// Grow records more buffers of work space, or with negative numbers fewer.
func (a *Account) Grow(buffers int, bytes int64) {
	a.private.add(int64(buffers), bytes)
	a.stats.private.add(int64(buffers), bytes)
	a.stats.buffers.add(int64(buffers), bytes)
}

// SetCache records the size of the component's cache, which SSIS counts as one flat buffer.
func (a *Account) SetCache(bytes int64) {
	held := a.flat.current()
	a.flat.add(1-held.count, bytes-held.bytes)
	a.stats.flat.add(1-held.count, bytes-held.bytes)
	a.Grow(int(1-held.count), bytes-held.bytes)
}

// Set records the size of work space that is one buffer.
func (a *Account) Set(bytes int64) {
	held := a.private.current()
	a.Grow(int(1-held.count), bytes-held.bytes)
}

func (a *Account) close() {
	private, flat := a.private.current(), a.flat.current()
	a.Grow(int(-private.count), -private.bytes)
	a.stats.flat.add(-flat.count, -flat.bytes)
}

// level is a number of buffers and their size.
type level struct{ count, bytes int64 }

// gauge follows a level and keeps its peak.
type gauge struct {
	mu        sync.Mutex
	now, peak level
}

func (g *gauge) add(count, bytes int64) {
	g.mu.Lock()
	defer g.mu.Unlock()
	g.now = level{g.now.count + count, g.now.bytes + bytes}
	g.peak = level{max(g.peak.count, g.now.count), max(g.peak.bytes, g.now.bytes)}
}

func (g *gauge) current() level {
	g.mu.Lock()
	defer g.mu.Unlock()
	return g.now
}
