package chart

import (
	"slices"

	"github.com/ssistune/ssistune/reports/internal/view"
)

const (
	// pageWidth is the room that the page has for a drawing.
	pageWidth Px = 976
	// Five compact boxes stand side by side in a container as wide as the page.
	compactWidth Px = 170
	pieceGap     Px = 22
	framePadding Px = 10
)

// NewDiagram lays f out to the width of the page, as far as it can: in compact boxes, with unconnected
// pieces side by side, crowded layers split, and plain chains in rows.
func NewDiagram(f view.Flow) Flow { return diagram(f, pageWidth) }

func diagram(f view.Flow, room Px) Flow {
	var whole Flow
	var x, y Px
	all := pieces(f)
	for _, piece := range all {
		share := room
		if len(all) > 1 && len(piece.Nodes) == 1 && piece.Nodes[0].Inner != nil {
			share = (room - pieceGap) / 2
		}
		drawn := connected(piece, share)
		if x > 0 && x+drawn.Width > room {
			x, y = 0, whole.Height+pieceGap
		}
		whole.Parts = append(whole.Parts, Part{x, y, drawn})
		whole.Width, whole.Height = max(whole.Width, x+drawn.Width), max(whole.Height, y+drawn.Height)
		x += drawn.Width + pieceGap
	}
	return whole
}

// pieces splits a flow into parts that no link joins.
func pieces(f view.Flow) []view.Flow {
	leaders := make([]int, len(f.Nodes))
	for i := range leaders {
		leaders[i] = i
	}
	leader := func(i int) int {
		for leaders[i] != i {
			i = leaders[i]
		}
		return i
	}
	for _, link := range f.Links {
		a, b := leader(link.From), leader(link.To)
		leaders[max(a, b)] = min(a, b)
	}
	var all []view.Flow
	piece, place := make([]int, len(f.Nodes)), make([]int, len(f.Nodes))
	for i, node := range f.Nodes {
		if piece[i] = piece[leader(i)]; leader(i) == i {
			piece[i], all = len(all), append(all, view.Flow{})
		}
		nodes := &all[piece[i]].Nodes
		place[i], *nodes = len(*nodes), append(*nodes, node)
	}
	for _, link := range f.Links {
		links := &all[piece[link.From]].Links
		link.From, link.To = place[link.From], place[link.To]
		*links = append(*links, link)
	}
	return all
}

func connected(f view.Flow, room Px) Flow {
	ranks := rank(f)
	abreast := map[int]int{}
	for i, node := range f.Nodes {
		if node.Inner != nil {
			abreast[ranks[i]]++
		}
	}
	boxes := make([]Box, len(f.Nodes))
	for i, node := range f.Nodes {
		if node.Inner == nil {
			boxes[i] = newBox(node, compactWidth)
		} else {
			boxes[i] = newFrame(node, room/Px(min(abreast[ranks[i]], 2))-spotGap*Px(min(abreast[ranks[i]]-1, 1)))
		}
	}
	if columns := int((room + pieceGap) / (compactWidth + pieceGap)); columns > 1 && isPlainChain(f) {
		return snake(boxes, columns)
	}
	return layered(boxes, f.Links, narrowed(boxes, f.Links, room), compactWidth)
}

// narrowed ranks boxes as high as their feeders allow, and lower where a layer would outgrow the room.
func narrowed(boxes []Box, links []view.Link, room Px) []int {
	ranks, taken := make([]int, len(boxes)), map[int]Px{}
	for i, box := range boxes {
		ranks[i] = below(i, links, ranks)
		for taken[ranks[i]] > 0 && taken[ranks[i]]+box.Width > room {
			ranks[i] += 2
		}
		taken[ranks[i]] += box.Width + spotGap
	}
	return ranks
}

// newFrame draws a container around its tasks.
func newFrame(node view.Node, room Px) Box {
	inner := diagram(*node.Inner, room-2*framePadding)
	wanted := max(nameFont.width(node.Name), smallFont.width(node.Kind+" "+node.Tag)) + 2*boxPadding + 1
	frame := newBox(node, max(inner.Width+2*framePadding, min(wanted, room), compactWidth))
	frame.Inside = &Part{(frame.Width - inner.Width) / 2, frame.Height, inner}
	frame.Height += inner.Height + framePadding
	return frame
}

// isPlainChain reports whether each node leads to the next, with nothing that would need room beside the links.
func isPlainChain(f view.Flow) bool {
	return len(f.Nodes) > 2 && len(f.Links) == len(f.Nodes)-1 &&
		!slices.ContainsFunc(f.Links, func(l view.Link) bool { return l.To != l.From+1 || l.Label+l.Detail != "" || l.Look != "" }) &&
		!slices.ContainsFunc(f.Nodes, func(n view.Node) bool { return n.Inner != nil })
}
