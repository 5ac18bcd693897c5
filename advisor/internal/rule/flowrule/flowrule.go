// Package flowrule holds the rules on the sources, transformations and settings of a data flow.
//
// A package does not say how many rows will flow, so these rules judge shapes: work done for each row,
// steps that hold every row, and bytes that are carried for nothing.
package flowrule

import "github.com/ssistune/ssistune/advisor/internal/rule"

// Rules lists them all.
var Rules = []*rule.Rule{}
