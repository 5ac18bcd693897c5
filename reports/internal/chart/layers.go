package chart

import (
	"cmp"
	"slices"
)

// spot is anything that takes room in a layer: a box, a path's label, or a path passing through.
// Paths thus reserve their own way, and nothing is drawn over anything else.
type spot struct {
	width, height Px
	above         []*spot
	// x is the centre, y the top of the layer, and depth the layer's height.
	x, y, depth Px
}

// layers are rows of spots, from the top.
type layers [][]*spot

const spotGap Px = 18

func (l *layers) add(layer int, s *spot) *spot {
	for len(*l) <= layer {
		*l = append(*l, nil)
	}
	(*l)[layer] = append((*l)[layer], s)
	return s
}

// arrange places every spot and returns the size of the whole.
func (l layers) arrange(margin Px) (width, height Px) {
	var left, right Px
	height = margin
	for _, layer := range l {
		spread(layer)
		var depth Px
		for _, s := range layer {
			left, right, depth = min(left, s.x-s.width/2), max(right, s.x+s.width/2), max(depth, s.height)
		}
		for _, s := range layer {
			s.y, s.depth = height, depth
		}
		height += depth
	}
	for _, s := range slices.Concat(l...) {
		s.x += margin - left
	}
	return right - left + 2*margin, height + margin
}

// spread puts each spot of a layer below the mean of those that feed it, which keeps crossings few,
// and then moves crowded neighbours apart evenly.
func spread(layer []*spot) {
	for _, s := range layer {
		for _, feeder := range s.above {
			s.x += feeder.x / Px(len(s.above))
		}
	}
	slices.SortStableFunc(layer, func(a, b *spot) int { return cmp.Compare(a.x, b.x) })
	var pushed Px
	for i := 1; i < len(layer); i++ {
		before, s := layer[i-1], layer[i]
		push := max(0, before.x+(before.width+s.width)/2+spotGap-s.x)
		s.x, pushed = s.x+push, pushed+push
	}
	for _, s := range layer {
		s.x -= pushed / Px(len(layer))
	}
}
