// Package controlrule holds the rules on destinations, connections and the control flow.
//
// A package shows neither a table's indexes nor its size, so these rules say what they could not see.
// Advice that holds a lock for longer is given only where nothing else in the flow can wait for it.
package controlrule

import "github.com/ssistune/ssistune/advisor/internal/rule"

// Rules lists them all.
var Rules = []*rule.Rule{
	// Destinations.
	rowByRowInsert, selfBlockingLoad, readsOwnTarget, competingTableLocks, missingTableLock, checkedConstraints, firedTriggers,
	smallCommitSize, commitSizeAboveBuffer, commitSizeZeroWithRedirect, missingOrderHint, unsortedOrderHint, plainFileLoad,
	// Connections.
	smallPacketSize, packetSizeOverLimit, adoNetAdapter, viewAsTable,
	// SQL.
	dirtyRead, deleteWholeTable, stagingNeverCleared, ineffectiveTraceFlag,
	// Work that is repeated.
	dataFlowPerRow, dataFlowPerFile, sqlPerRow, lookupInLoop, repeatedLookup,
	// The control flow.
	serialTasks, lowConcurrency, highConcurrency, outOfProcessChild, longTransaction, halfConfiguredCheckpoints,
	heavyLogging, chattyEventHandler,
}
