package footprint

import (
	"cmp"
	"path"
	"strings"

	"github.com/ssistune/ssistune/internal/model"
)

// MayBe reports whether nothing rules out that two uses are of one table. Only the names of the
// databases can: servers have aliases.
func (t Table) MayBe(other Table) bool {
	a, b := t.Table, other.Table
	a.Database, b.Database = t.database(), other.database()
	return a.MayBe(b)
}

// Is reports whether two uses are surely of one table.
func (t Table) Is(other Table) bool {
	if t.Connection == nil || other.Connection == nil {
		return false
	}
	a, b := t.Table, other.Table
	a.Database, b.Database = t.database(), other.database()
	if t.Connection == other.Connection {
		return a.Is(b)
	}
	return a.Is(b) && !t.Unsettled && !other.Unsettled && a.Database != "" &&
		t.Connection.Server != "" && strings.EqualFold(t.Connection.Server, other.Connection.Server)
}

// database is empty if it could be any.
func (t Table) database() string {
	if t.Table.Database != "" || t.Connection == nil || t.Unsettled || t.Table.IsTemporary() {
		return t.Table.Database
	}
	return t.Connection.Database
}

// MayBe reports whether two uses may be of one file, or one of a folder that holds the other.
func (f File) MayBe(other File) bool {
	if f.isMemory() || other.isMemory() {
		return f.Connection == other.Connection
	}
	if f.Path == "" || other.Path == "" {
		return true
	}
	a, b := folded(f.Path), folded(other.Path)
	// A share or a relative path can lead to the same file by another way, so one name is enough.
	return path.Base(a) == path.Base(b) || strings.HasPrefix(a, b+"/") || strings.HasPrefix(b, a+"/") || strings.ContainsAny(a+b, "*?|")
}

func (f File) isMemory() bool {
	c := f.Connection
	return c != nil && c.Kind == model.CacheConnection && c.ConnectionString == "" && len(c.Overrides) == 0
}

func folded(windowsPath string) string {
	return path.Clean(strings.ToLower(strings.ReplaceAll(windowsPath, `\`, "/")))
}

// isFileDatabase reports whether the database is one file, which a writer has to itself.
func isFileDatabase(c *model.Connection) bool {
	provider := strings.ToUpper(c.Provider)
	return c.Kind == model.ExcelConnection || strings.Contains(provider, ".ACE.") || strings.Contains(provider, ".JET.")
}

func pathOf(c *model.Connection) string {
	switch {
	case c.File != nil:
		return cmp.Or(c.File.Path, c.ConnectionString)
	case isFileDatabase(c):
		return c.Server
	default:
		return c.ConnectionString
	}
}
