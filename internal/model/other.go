package model

// Other is a component that has no Spec of its own. Its settings are in its saved properties, and
// its inputs list every column that it reads.
type Other struct {
	Kind        ComponentKind
	Stage       Stage
	Connections []string
}

// Class implements Spec.
func (o Other) Class() (string, Stage) { return string(o.Kind), o.Stage }

// ComponentKind names the kind of an Other. For a third party's component, it is its class or description.
type ComponentKind string

// The kinds that come with SSIS.
const (
	Audit                   ComponentKind = "Audit"
	BalancedDataDistributor ComponentKind = "Balanced Data Distributor"
	CDCSource               ComponentKind = "CDC Source"
	CDCSplitter             ComponentKind = "CDC Splitter"
	CharacterMap            ComponentKind = "Character Map"
	CopyColumn              ComponentKind = "Copy Column"
	DataMiningQuery         ComponentKind = "Data Mining Query"
	DataReaderDestination   ComponentKind = "DataReader Destination"
	DQSCleansing            ComponentKind = "DQS Cleansing"
	ExportColumn            ComponentKind = "Export Column"
	FuzzyGrouping           ComponentKind = "Fuzzy Grouping"
	FuzzyLookup             ComponentKind = "Fuzzy Lookup"
	ImportColumn            ComponentKind = "Import Column"
	PartitionProcessing     ComponentKind = "Partition Processing"
	PercentageSampling      ComponentKind = "Percentage Sampling"
	Pivot                   ComponentKind = "Pivot"
	RawFileDestination      ComponentKind = "Raw File Destination"
	RawFileSource           ComponentKind = "Raw File Source"
	RowSampling             ComponentKind = "Row Sampling"
	TermExtraction          ComponentKind = "Term Extraction"
	TermLookup              ComponentKind = "Term Lookup"
	Unpivot                 ComponentKind = "Unpivot"
	XMLSource               ComponentKind = "XML Source"
)

// Acts reports whether a component does more than put rows out, or may: it then runs even if nothing reads them.
func (c *Component) Acts() bool {
	switch c.Spec.(type) {
	case RowCount, Command, CacheTransform, ScriptComponent, Other:
		return true
	default:
		return c.HasSideEffects || c.Stage() == Destination
	}
}
