package controlrule

import "github.com/ssistune/ssistune/advisor/internal/rule"

var (
	fastLoadRisk = &rule.Risk{
		Name: "fast-load",
		Price: "Rows go in batches. One bad row fails its whole batch, locks last until the batch commits, " +
			"and a trigger fires once for a batch instead of once for a row. Firing triggers in a bulk load may need ALTER permission on the table.",
	}
	tableLockRisk = &rule.Risk{
		Name: "table-lock",
		Price: "Other sessions cannot read or write the table during the load, and a source that reads it through a view can hang the flow. " +
			"On a clustered columnstore table the lock stops parallel loads.",
	}
	commitSizeRisk = &rule.Risk{
		Name: "commit-size",
		Price: "The load becomes one transaction. It holds its locks and its log until the end, a failure undoes all of it, " +
			"and a source that reads the table through a view can hang the flow.",
	}
	constraintsRisk = &rule.Risk{
		Name: "constraints",
		Price: "Rows that break a CHECK or FOREIGN KEY constraint are loaded, and the constraints stay untrusted until " +
			"ALTER TABLE ... WITH CHECK CHECK CONSTRAINT ALL. The load needs ALTER permission on the table.",
	}
)
