package minlog

const (
	// sqlServer2016 made what trace flag 610 did the default.
	sqlServer2016 = 13

	needsTableLock = "The load takes no table lock. Set TableLock, at the price of blocking the table's other users."
	loggedIndexes  = "Its nonclustered indexes are logged. Disable them for the load and rebuild them after, if that costs less."
)

func (p *Prediction) heap(l Load) {
	if !l.isLocked() {
		p.full(needsTableLock)
	}
	switch {
	case l.Table.IgnoresDuplicates:
		p.full("An index on the heap has IGNORE_DUP_KEY on.")
	case l.Table.Indexes == 0, l.Table.Rows == 0 && l.isOneBatch():
	case l.fillsNewPages():
		p.perhaps(loggedIndexes)
	default:
		p.partial(loggedIndexes)
	}
}

func (p *Prediction) clustered(l Load) {
	isEmpty, cure := l.Table.Rows == 0, "Trace flag 610 would spare rows that fill new pages; it takes sysadmin."
	if l.Table.RefusesPageLocks {
		cure = "An index has ALLOW_PAGE_LOCKS off, so even rows that fill new pages are logged."
	}
	switch {
	case isEmpty && l.isLocked() && l.isOneBatch():
		return
	case isEmpty && l.isLocked() && l.fillsNewPages():
		// Later batches land among the earlier ones unless the rows are in key order.
		p.loose = p.Missing == nil
	case isEmpty && l.isLocked():
		p.perhaps("Only the first batch finds the clustered index empty: commit once, on one stream. " + cure)
	case isEmpty && l.fillsNewPages():
		p.perhaps(needsTableLock)
	case isEmpty:
		p.full(needsTableLock)
	case l.fillsNewPages():
		p.perhaps("The clustered index already has rows. Only rows that fill new pages may be spared: add keys above the present ones, or switch in a partition.")
	default:
		p.full("The clustered index already has rows. " + cure)
	}
	if l.Table.Indexes > 0 {
		p.perhaps(loggedIndexes)
	}
}

func (l Load) isLocked() bool { return l.TableLock || l.Table.LocksOnBulkLoad }

func (l Load) isOneBatch() bool {
	return l.Streams <= 1 && (l.CommitSize == 0 || l.Rows <= min(l.CommitSize, l.BufferRows))
}

// fillsNewPages reports whether rows that go to new pages of an index can escape the log.
func (l Load) fillsNewPages() bool {
	return (l.TraceFlag610 || l.Server.Azure || l.Server.Major >= sqlServer2016) && !l.Table.RefusesPageLocks
}
