package controlrule

import (
	"fmt"
	"iter"
	"slices"

	"github.com/ssistune/ssistune/advisor/internal/rule"
	"github.com/ssistune/ssistune/internal/dtsx"
	"github.com/ssistune/ssistune/internal/model"
	"github.com/ssistune/ssistune/internal/plan"
	"github.com/ssistune/ssistune/internal/sqltext"
)

// load is a database destination that runs.
type load struct {
	model.DatabaseDestination
	flow *loadingFlow
	node *plan.Node
	// connection is nil if the package does not have the one that it names.
	connection *model.Connection
}

// loads yields the database destinations of a package.
func loads(pass *rule.Pass) iter.Seq[*load] {
	return func(yield func(*load) bool) {
		for _, flow := range pass.Flows {
			shared := &loadingFlow{Flow: flow}
			for _, node := range flow.Nodes {
				spec, ok := node.Spec.(model.DatabaseDestination)
				if ok && len(node.Inputs) > 0 && !yield(&load{spec, shared, node, pass.Package.Connection(spec.Connection)}) {
					return
				}
			}
		}
	}
}

// bulkLoads yields the OLE DB fast loads into SQL Server, and the SQL Server Destinations.
// Only those take its hints and its commit size.
func bulkLoads(pass *rule.Pass) iter.Seq[*load] {
	return func(yield func(*load) bool) {
		for l := range loads(pass) {
			takesHints := l.Adapter == model.OLEDB || l.Adapter == model.SQLServer
			if takesHints && l.FastLoad && isSQLServer(l.connection) && !l.node.Overridden(model.AccessMode) && !yield(l) {
				return
			}
		}
	}
}

func isSQLServer(c *model.Connection) bool { return c != nil && c.IsSQLServer() }

// finding starts one at the line of a property.
func (l *load) finding(property model.PropertyName, format string, args ...any) rule.Finding {
	return rule.Finding{Object: l.node.RefID, Line: l.node.LineOf(property), Message: fmt.Sprintf(format, args...)}
}

func (l *load) edit(property model.PropertyName, value dtsx.Value) rule.Edit {
	return rule.Edit{Object: l.node.RefID, Property: property, Value: value}
}

// tableName is for messages.
func (l *load) tableName() string {
	if name, ok := sqltext.ParseName(l.Table.Name); ok && !l.node.QueryOverridden() {
		return name.String()
	}
	return "its table"
}

func (l *load) input() *plan.Input { return l.node.Inputs[0] }

func (l *load) redirectsErrors() bool { return l.input().OnError == model.RedirectRow }

func (l *load) hintsKnown() bool {
	return !l.node.Overridden(model.FastLoadOptions, "BulkInsertTablock", "BulkInsertCheckConstraints", "BulkInsertFireTriggers", "BulkInsertOrder")
}

func (l *load) commitSizeKnown() bool {
	return !l.node.Overridden(model.FastLoadMaxInsertCommitSize, "MaxInsertCommitSize")
}

func (l *load) commitsOnce() bool {
	return l.MaxInsertCommitSize == 0 || l.MaxInsertCommitSize == model.CommitAtEnd
}

func (l *load) locksTable() bool { return l.hintsKnown() && l.Options.TableLock }

// largeLoadRows is where an author's own estimate stops being that of a small table.
const largeLoadRows = 100_000

// looksLarge reports whether someone has prepared the load for many rows.
func (l *load) looksLarge() bool {
	return l.flow.HasLargeBuffers() || l.hintsKnown() && l.Options.RowsPerBatch >= largeLoadRows
}

func buffersKnown(flow *rule.Flow) bool {
	return !flow.Task.Overridden(model.DefaultBufferSize, model.DefaultBufferMaxRows, model.AutoAdjustBufferSize)
}

// takesOnlyErrors reports whether every row that arrives has failed somewhere, which few do.
func (l *load) takesOnlyErrors() bool {
	if l.flow.errorsOnly == nil {
		l.flow.errorsOnly = map[*plan.Node]bool{}
		for _, node := range l.flow.Nodes {
			l.flow.errorsOnly[node] = len(node.Inputs) > 0 && !slices.ContainsFunc(node.Inputs, func(in *plan.Input) bool {
				// A Lookup's error output often carries its misses, which can be most of the rows.
				_, isLookup := in.From.Node.Spec.(model.Lookup)
				return !l.flow.errorsOnly[in.From.Node] && (in.From.Role != model.Errors || isLookup)
			})
		}
	}
	return l.flow.errorsOnly[l.node]
}
