package model

import (
	"slices"
	"strings"
)

// Withheld stands in for a password or another secret, in any text from a package file.
// A text that contains it is no longer what SSIS would run.
const Withheld = "<withheld>"

// Saved is how a file spells an object. It is zero for one that was built in code.
type Saved struct {
	Line int
	// Properties holds those that the file writes out, with or without a typed field.
	Properties []Property
	Overrides  []Override
}

// Property is a saved value.
type Property struct {
	Name  PropertyName
	Value string
	Line  int
}

// Override says that a property gets its value at run time. The saved one, which the typed field
// still holds, then says nothing.
type Override struct {
	Property PropertyName
	By       Overrider
	// Source is the expression, or the name of the configuration or variable.
	Source string
	Line   int
}

// Overrider is a way to set a property at run time.
type Overrider uint8

// The overriders. ByVariable is an access mode such as "SQL command from variable".
const (
	ByExpression Overrider = iota
	ByConfiguration
	ByVariable
)

func (o Overrider) String() string {
	return [...]string{"an expression", "a configuration", "a variable"}[o]
}

// Property finds a saved property.
func (s *Saved) Property(name PropertyName) (Property, bool) {
	for _, p := range s.Properties {
		if p.Name.Is(name) {
			return p, true
		}
	}
	return Property{}, false
}

// LineOf returns the line of a property, or that of the object if the file leaves the property out.
func (s *Saved) LineOf(name PropertyName) int {
	if p, ok := s.Property(name); ok {
		return p.Line
	}
	return s.Line
}

// Overridden reports whether any of the named properties gets its value at run time.
func (s *Saved) Overridden(names ...PropertyName) bool {
	return slices.ContainsFunc(s.Overrides, func(o Override) bool { return slices.ContainsFunc(names, o.Property.Is) })
}

// PropertyName is the name that the designer and property expressions use for a property.
type PropertyName string

// Is compares two names. Files vary their letter case.
func (n PropertyName) Is(other PropertyName) bool {
	return len(n) == len(other) && strings.EqualFold(string(n), string(other))
}

// Properties of packages and tasks.
const (
	MaxConcurrentExecutables PropertyName = "MaxConcurrentExecutables"
	CheckpointFileName       PropertyName = "CheckpointFileName"
	Disable                  PropertyName = "Disable"
	DelayValidation          PropertyName = "DelayValidation"
	TransactionOption        PropertyName = "TransactionOption"
	SQLStatementSource       PropertyName = "SqlStatementSource"
	DefaultBufferSize        PropertyName = "DefaultBufferSize"
	DefaultBufferMaxRows     PropertyName = "DefaultBufferMaxRows"
	AutoAdjustBufferSize     PropertyName = "AutoAdjustBufferSize"
	EngineThreads            PropertyName = "EngineThreads"
	RunInOptimizedMode       PropertyName = "RunInOptimizedMode"
	BufferTempStoragePath    PropertyName = "BufferTempStoragePath"
	BLOBTempStoragePath      PropertyName = "BLOBTempStoragePath"
)

// Properties of components, outputs and columns.
const (
	AccessMode                  PropertyName = "AccessMode"
	OpenRowset                  PropertyName = "OpenRowset"
	TableOrViewName             PropertyName = "TableOrViewName"
	TableName                   PropertyName = "TableName"
	BulkInsertTableName         PropertyName = "BulkInsertTableName"
	SQLCommand                  PropertyName = "SqlCommand"
	FastLoadOptions             PropertyName = "FastLoadOptions"
	FastLoadMaxInsertCommitSize PropertyName = "FastLoadMaxInsertCommitSize"
	UseBulkInsertWhenPossible   PropertyName = "UseBulkInsertWhenPossible"
	BatchSize                   PropertyName = "BatchSize"
	CacheType                   PropertyName = "CacheType"
	IsSorted                    PropertyName = "IsSorted"
	SortKeyPosition             PropertyName = "SortKeyPosition"
	FastParse                   PropertyName = "FastParse"
)

// Properties of connections and variables.
const (
	ConnectionString     PropertyName = "ConnectionString"
	ServerName           PropertyName = "ServerName"
	InitialCatalog       PropertyName = "InitialCatalog"
	RetainSameConnection PropertyName = "RetainSameConnection"
	VariableValue        PropertyName = "Value"
)

// QueryOverridden reports whether the table or the SQL of a component is known only at run time.
func (c *Component) QueryOverridden() bool {
	return c.Overridden(SQLCommand, OpenRowset, TableOrViewName, TableName, BulkInsertTableName, AccessMode)
}
