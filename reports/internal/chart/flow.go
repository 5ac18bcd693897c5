package chart

import "github.com/ssistune/ssistune/reports/internal/view"

const (
	boxWidth   Px = 236
	boxPadding Px = 11
	boxInside     = boxWidth - 2*boxPadding

	nameFont  font = 13
	smallFont font = 11
)

// Flow draws a data flow from top to bottom, as the SSIS designer does.
type Flow struct {
	Width, Height Px
	Boxes         []Box
	Arrows        []Arrow
}

// Box is a component. All within it is placed relative to its corner.
type Box struct {
	view.Node
	X, Y, Width, Height Px
	Heading, Subheading []Text
	// Flag shows the node's Tag, and Meter its time, if it has them.
	Flag  *Text
	Meter *Meter
}

// Meter is a bar that shows a component's share of the working time.
type Meter struct {
	X, Y, Width, Filled Px
	Figure              Text
}

// NewFlow lays f out in layers. Boxes take the even ones, each as high as its feeders allow, and
// the labels of paths take the odd ones.
func NewFlow(f view.Flow) Flow {
	var flow Flow
	var grid layers
	ranks := rank(f)
	spots := make([]*spot, len(f.Nodes))
	for i, node := range f.Nodes {
		flow.Boxes = append(flow.Boxes, newBox(node))
		spots[i] = grid.add(ranks[i], &spot{width: boxWidth, height: flow.Boxes[i].Height})
	}
	routes := make([]route, len(f.Links))
	for i, link := range f.Links {
		routes[i] = newRoute(link, spots[link.From], spots[link.To])
		routes[i].reserve(&grid, ranks[link.From], ranks[link.To])
	}

	flow.Width, flow.Height = grid.arrange(2)
	for i, s := range spots {
		flow.Boxes[i].X, flow.Boxes[i].Y = s.x-boxWidth/2, s.y
	}
	for _, r := range routes {
		flow.Arrows = append(flow.Arrows, r.arrow())
	}
	return flow
}

func rank(f view.Flow) []int {
	ranks := make([]int, len(f.Nodes))
	for i := range f.Nodes {
		for _, link := range f.Links {
			if link.To == i {
				ranks[i] = max(ranks[i], ranks[link.From]+2)
			}
		}
	}
	return ranks
}

func newBox(node view.Node) Box {
	box := Box{Node: node, Width: boxWidth, Heading: nameFont.lines(node.Name, boxPadding, 21, boxInside, 3)}
	y := 21 + Px(len(box.Heading))*nameFont.leading()
	room := boxInside - smallFont.width(node.Tag+" ")
	box.Subheading = smallFont.lines(node.Kind, boxPadding, y, room, 1)
	if node.Tag != "" {
		box.Flag = &Text{boxWidth - boxPadding, y, node.Tag}
	}
	if node.Busy != "" {
		y += 17
		width := boxInside - max(smallFont.width("000 ms, 00% "), min(smallFont.width(node.Busy+" "), boxInside))
		box.Meter = &Meter{boxPadding, y - 7, width, width * Px(node.Share), Text{boxWidth - boxPadding, y, node.Busy}}
	}
	box.Height = y + boxPadding
	return box
}
