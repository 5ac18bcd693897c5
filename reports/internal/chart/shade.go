package chart

import "github.com/ssistune/ssistune/reports/internal/view"

// Shade grades a cell of a heat map from 1 to 4 by its distance from no change, and is 0 if it is
// unsettled. The steps are fixed, so a colour means the same in every map.
func Shade(cell view.Cell) int {
	if cell.Tone != view.Good && cell.Tone != view.Bad {
		return 0
	}
	ratio := cell.Speedup
	if cell.IsCutOff() {
		ratio = cell.High
	}
	shade := 1
	for _, step := range []float64{1.2, 1.5, 2.5} {
		if ratio >= step || ratio > 0 && ratio <= 1/step {
			shade++
		}
	}
	return shade
}
