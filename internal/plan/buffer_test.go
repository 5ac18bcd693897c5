package plan_test

import (
	"testing"

	"github.com/ssistune/ssistune/internal/design"
	"github.com/ssistune/ssistune/internal/model"
	"github.com/ssistune/ssistune/internal/plan"
)

func TestRowsPerBuffer(t *testing.T) {
	const tenMB = 10 << 20
	for _, c := range []struct {
		name                    string
		size, maxRows, rowBytes int
		autoAdjust, blobs       bool
		want                    int
	}{
		{name: "published for a Data Flow task", size: tenMB, maxRows: 10_000, rowBytes: 1088, want: 9637},
		{name: "published for its error output", size: tenMB, maxRows: 10_000, rowBytes: 1104, want: 9497},
		{name: "published for a columnstore load", size: tenMB, maxRows: 1 << 20, rowBytes: 1800, want: 5825},
		{name: "the rows fit", size: tenMB, maxRows: 10_000, rowBytes: 200, want: 10_000},
		{name: "raised to fill 64 KB", size: tenMB, maxRows: 100, rowBytes: 16, want: 4096},
		{name: "a size below 64 KB counts as that", size: 1000, maxRows: 10_000, rowBytes: 64, want: 1024},
		{name: "a row wider than the buffer", size: 1 << 16, maxRows: 10_000, rowBytes: 100_000, want: 1},
		{name: "auto-adjust ignores the size", size: tenMB, maxRows: 1 << 20, rowBytes: 1800, autoAdjust: true, want: 1 << 20},
		{name: "auto-adjust stops at 2 GB", size: tenMB, maxRows: 1 << 30, rowBytes: 1024, autoAdjust: true, want: 1<<21 - 1},
		{name: "auto-adjust keeps the minimum", size: tenMB, maxRows: 100, rowBytes: 16, autoAdjust: true, want: 4096},
		{name: "BLOBs take half", size: tenMB, maxRows: 10_000, rowBytes: 1088, blobs: true, want: 4818},
		{name: "the rows fit beside BLOBs", size: tenMB, maxRows: 10_000, rowBytes: 200, blobs: true, want: 10_000},
	} {
		settings := model.Settings{DefaultBufferSize: c.size, DefaultBufferMaxRows: c.maxRows, AutoAdjustBufferSize: c.autoAdjust}
		if got := plan.RowsPerBuffer(settings, c.rowBytes, c.blobs); got != c.want {
			t.Errorf("%s: %d rows, want %d", c.name, got, c.want)
		}
	}
}

func TestATreeIsSizedByDeclaredWidths(t *testing.T) {
	wide := model.TableColumn{Name: "wide", Type: model.Type{Kind: model.WStr, Length: 535}} // 2*536 bytes and a status
	for _, c := range []struct {
		name           string
		other          model.Kind
		rowBytes, rows int
	}{
		{"aligned to eight bytes", model.I4, 1088, 9637},
		{"halved for a BLOB", model.Image, 1104, 4748},
	} {
		flow := design.NewFlow("Flow")
		flow.Source("Source", model.FlatFileSource{}, []model.TableColumn{wide, {Name: "other", Type: model.Type{Kind: c.other}}}).
			Derive("Replace", design.Derived{Name: "wide", Expression: "TRIM(wide)"}). // takes no more room
			Into("Destination", model.Discard{}, "wide", "other")
		if tree := mustPlan(t, flow).Trees[0]; tree.RowBytes != c.rowBytes || tree.RowsPerBuffer != c.rows {
			t.Errorf("%s: %d rows of %d bytes, want %d of %d", c.name, tree.RowsPerBuffer, tree.RowBytes, c.rows, c.rowBytes)
		}
	}
}
