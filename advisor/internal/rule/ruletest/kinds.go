package ruletest

import (
	"strings"

	"github.com/ssistune/ssistune/internal/model"
)

// kind is how a class of component is laid out in a file.
type kind struct {
	stage model.Stage
	// managed is set if the class is a type name, under the host of managed components.
	managed, connects bool
	// async gives it buffers of its own, and copies says that it puts every incoming column in them.
	async, copies bool
	// outputs names those besides the main one and the one for errors.
	outputs []string
}

var kinds = map[string]kind{
	"OLEDBSource":             {stage: model.Source, connects: true, async: true},
	"ExcelSource":             {stage: model.Source, connects: true, async: true},
	"DataReaderSourceAdapter": {stage: model.Source, connects: true, async: true, managed: true},
	"ADONETDestination":       {stage: model.Destination, connects: true, managed: true},
	"OLEDBDestination":        {stage: model.Destination, connects: true},
	"SQLServerDestination":    {stage: model.Destination, connects: true},
	"ExcelDestination":        {stage: model.Destination, connects: true},
	"SSISODBCDst":             {stage: model.Destination, connects: true},
	"ScriptComponentHost":     {stage: model.Transformation, managed: true},
	"OLEDBCommand":            {stage: model.Transformation, connects: true},
	"Lookup":                  {stage: model.Transformation, connects: true, outputs: []string{"no-match"}},
	"SCD":                     {stage: model.Transformation, connects: true, outputs: []string{"new", "changed"}},
	"Multicast":               {stage: model.Transformation, outputs: []string{"2", "3", "4"}},
	"BDD":                     {stage: model.Transformation, outputs: []string{"2", "3"}},
	"Aggregate":               {stage: model.Transformation, async: true},
	"Sort":                    {stage: model.Transformation, async: true, copies: true},
	"UnionAll":                {stage: model.Transformation, async: true, copies: true},
	"Merge":                   {stage: model.Transformation, async: true, copies: true},
	"MergeJoin":               {stage: model.Transformation, async: true, copies: true},
	"FuzzyLookup":             {stage: model.Transformation, async: true, copies: true, connects: true},
	"FuzzyGrouping":           {stage: model.Transformation, async: true, copies: true, connects: true},
	"RowSampling":             {stage: model.Transformation, async: true, copies: true},
}

func kindOf(class string) kind {
	k, listed := kinds[class]
	switch {
	case listed:
	case strings.HasSuffix(class, "Source"):
		k = kind{stage: model.Source, async: true}
	case strings.HasSuffix(class, "Destination"):
		k.stage = model.Destination
	default:
		k.stage = model.Transformation
	}
	return k
}

// aggregations are in the order of their numbers.
var aggregations = []string{"group", "count", "all", "distinct", "sum", "average", "minimum", "maximum"}
