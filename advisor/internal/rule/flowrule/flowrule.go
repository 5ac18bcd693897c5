// Package flowrule holds the rules on the sources, transformations and settings of a data flow.
//
// A package does not say how many rows will flow, so these rules judge shapes: work done for each row,
// steps that hold every row, and bytes that are carried for nothing.
package flowrule

import "github.com/ssistune/ssistune/advisor/internal/rule"

// Rules lists them all.
var Rules = []*rule.Rule{
	rowByRowCommand, scdWizard, uncachedLookup, partiallyCachedLookup, missesAsErrors, rejoinedLookup,
	blockingSort, undeclaredOrder, sortedTwice, discardedSort, sortedWithoutOrderBy, blockingAggregate, blockingTransformation,
	fuzzyMatching, fuzzyIndexRebuilt, joinInFlow, unionInFlow, filterInFlow, lateFilter, castInFlow, lateFirstRows,
	wholeTableSource, wholeTableLookup, unusedColumns, oversizedStrings, blobColumns, remoteTempPath, fileOnShare,
	untypedFlatFile, needlessConversion, conversionInSource, fastParseOff, illegalFastParse,
	smallBuffers, tinyRowLimit, idleBufferSetting, hugeBuffers, unsupportedBuffers,
	tooFewThreads, tooManySources, optimizedModeOff, deadComponent, derivedColumnChain, heavyDerivedColumn,
	needlessDistributor, unfinishedFlow,
}
