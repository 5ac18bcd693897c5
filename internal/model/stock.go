package model

// ComesWithSSIS reports whether a kind is one of those named here, and not a third party's.
func (k ComponentKind) ComesWithSSIS() bool {
	switch k {
	case Audit, BalancedDataDistributor, CDCSource, CDCSplitter, CharacterMap, CopyColumn, DataMiningQuery, DataReaderDestination,
		DQSCleansing, ExportColumn, FuzzyGrouping, FuzzyLookup, ImportColumn, PartitionProcessing, PercentageSampling, Pivot,
		RawFileDestination, RawFileSource, RowSampling, TermExtraction, TermLookup, Unpivot, XMLSource:
		return true
	default:
		return false
	}
}
