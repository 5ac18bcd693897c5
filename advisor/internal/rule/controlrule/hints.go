package controlrule

import (
	"slices"
	"strings"

	"github.com/ssistune/ssistune/advisor/internal/rule"
	"github.com/ssistune/ssistune/internal/model"
)

// hints returns the saved FastLoadOptions.
func (l *load) hints() string {
	saved, _ := l.node.Property(model.FastLoadOptions)
	return saved.Value
}

func withHint(hints, hint string) string {
	if strings.TrimSpace(hints) == "" {
		return hint
	}
	return hint + "," + hints
}

func withoutHint(hints, hint string) string {
	kept := slices.DeleteFunc(strings.Split(hints, ","), func(part string) bool { return strings.EqualFold(strings.TrimSpace(part), hint) })
	return strings.Join(kept, ",")
}

// fix is nil for a SQL Server Destination, which spells its properties in another way.
func (l *load) fix(description string, risk *rule.Risk, edits ...rule.Edit) *rule.Fix {
	if l.Adapter == model.SQLServer {
		return nil
	}
	return &rule.Fix{Description: description, Edits: edits, Risk: risk}
}
