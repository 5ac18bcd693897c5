package chart

import (
	"fmt"
	"slices"
)

// snake sets a chain of compact boxes in rows, which run to the right and to the left in turn.
func snake(boxes []Box, columns int) Flow {
	flow := Flow{Boxes: boxes, Width: Px(min(columns, len(boxes)))*(compactWidth+pieceGap) - pieceGap + 2*margin}
	y, rightwards := margin, true
	for row := range slices.Chunk(boxes, columns) {
		var height Px
		for _, box := range row {
			height = max(height, box.Height)
		}
		for i := range row {
			column := i
			if !rightwards {
				column = columns - 1 - i
			}
			row[i].X, row[i].Y, row[i].Height = margin+Px(column)*(compactWidth+pieceGap), y, height
		}
		flow.Height = y + height + margin
		y, rightwards = y+height+pieceGap, !rightwards
	}
	for i, to := range boxes[1:] {
		flow.Arrows = append(flow.Arrows, straight(boxes[i], to))
	}
	return flow
}

// straight joins two boxes that are neighbours in a row or in a column.
func straight(from, to Box) (arrow Arrow) {
	var x, y Px
	switch middle := to.Y + to.Height/2; {
	case to.Y > from.Y:
		x, y = to.X+to.Width/2, from.Y+from.Height
		arrow.Tip.X, arrow.Tip.Y = x, to.Y
	case to.X > from.X:
		x, y = from.X+from.Width, middle
		arrow.Tip.X, arrow.Tip.Y, arrow.Turn = to.X, y, -90
	default:
		x, y = from.X, middle
		arrow.Tip.X, arrow.Tip.Y, arrow.Turn = to.X+to.Width, y, 90
	}
	arrow.Path = fmt.Sprintf("M%v %vL%v %v", x, y, arrow.Tip.X, arrow.Tip.Y)
	return arrow
}
