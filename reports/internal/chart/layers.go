package chart

import (
	"cmp"
	"math"
	"slices"
)

// spot is anything that takes room in a layer: a box, a path's label, or a path passing through.
// Paths thus reserve their own way, and nothing is drawn over anything else.
type spot struct {
	width, height Px
	above         []*spot
	// wanted is where its feeders would have it.
	wanted Px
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

// arrange places every spot, of which there is at least one, and returns the size of the whole.
func (l layers) arrange(margin Px) (width, height Px) {
	left, right := Px(math.Inf(1)), Px(math.Inf(-1))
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
			s.wanted += feeder.x / Px(len(s.above))
		}
	}
	slices.SortStableFunc(layer, func(a, b *spot) int { return cmp.Compare(a.wanted, b.wanted) })
	var crowds []int // where each run of touching spots starts
	for i := range layer {
		start := i
		huddle(layer[start : i+1])
		for start > 0 && layer[start].x < layer[start-1].next(layer[start]) {
			start, crowds = crowds[len(crowds)-1], crowds[:len(crowds)-1]
			huddle(layer[start : i+1])
		}
		crowds = append(crowds, start)
	}
}

// huddle sets spots side by side, on average where they want to be.
func huddle(crowd []*spot) {
	var shift Px
	for i, s := range crowd {
		if s.x = 0; i > 0 {
			s.x = crowd[i-1].next(s)
		}
		shift += (s.wanted - s.x) / Px(len(crowd))
	}
	for _, s := range crowd {
		s.x += shift
	}
}

// next is the nearest that neighbour can stand to the right of s.
func (s *spot) next(neighbour *spot) Px { return s.x + (s.width+neighbour.width)/2 + spotGap }
