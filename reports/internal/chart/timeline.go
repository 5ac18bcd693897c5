package chart

import (
	"fmt"
	"slices"
	"strings"

	"github.com/ssistune/ssistune/reports/internal/view"
)

// A timeline's strips are drawn in a box of this size and stretched to the page. They hold no text,
// which would stretch with them.
const stripWidth, stripHeight Px = 1000, 100

// Timeline draws runs and resources against one axis of time.
type Timeline struct {
	Phases []PhaseStrip
	Lanes  []LaneStrip
	// Disturbed holds the runs to mark across every lane.
	Disturbed []Block
	Ticks     []Tick
}

// PhaseStrip has a block for each run of a phase.
type PhaseStrip struct {
	Name   string
	Blocks []Block
}

// Block is a run.
type Block struct {
	view.Span
	X, Width Px
}

// LaneStrip has the shapes of a lane's tracks, in the order in which to paint them.
type LaneStrip struct {
	view.Lane
	Shapes []Shape
	// Watched is path data that covers the stretches with any reading.
	Watched string
}

// Shape is SVG path data, broken wherever its track has no reading.
type Shape struct {
	Shade int
	// Area closes Edge along the axis.
	Area, Edge string
}

// Tick labels a time, at a percentage of the axis.
type Tick struct {
	Percent Px
	Text    string
}

type clock struct{ *view.Timeline }

func (c clock) x(seconds float64) Px { return stripWidth * Px(seconds/c.Seconds) }

// NewTimeline lays out t, whose length is above zero.
func NewTimeline(t *view.Timeline) Timeline {
	c := clock{t}
	timeline := Timeline{Ticks: c.ticks()}
	for _, phase := range t.Phases {
		strip := PhaseStrip{Name: phase.Name}
		for _, run := range phase.Runs {
			const thinnest = 1.5
			block := Block{run, c.x(run.Start), max(c.x(run.Seconds), thinnest)}
			if strip.Blocks = append(strip.Blocks, block); run.IsDisturbed {
				timeline.Disturbed = append(timeline.Disturbed, block)
			}
		}
		timeline.Phases = append(timeline.Phases, strip)
	}
	for _, lane := range t.Lanes {
		timeline.Lanes = append(timeline.Lanes, c.strip(lane))
	}
	return timeline
}

func (c clock) strip(lane view.Lane) LaneStrip {
	strip := LaneStrip{Lane: lane}
	below, watched := make([]float64, len(c.Ends)), make([]*float64, len(c.Ends))
	for _, track := range lane.Tracks {
		heights := slices.Clone(track.Values)
		for i, value := range heights {
			if value == nil {
				continue
			}
			if watched[i] = &lane.Top; lane.IsStacked {
				below[i] += *value
				heights[i] = new(below[i])
			}
		}
		area, edge := c.steps(heights, lane.Top)
		// The first track is painted last, over those stacked on it.
		strip.Shapes = slices.Insert(strip.Shapes, 0, Shape{track.Shade, area, edge})
	}
	strip.Watched, _ = c.steps(watched, lane.Top)
	return strip
}

// steps draws values that each hold for a whole stretch. The edge does not drop to zero at a gap.
func (c clock) steps(values []*float64, top float64) (area, edge string) {
	var areas, edges strings.Builder
	for i := 0; i < len(values); i++ {
		if values[i] == nil {
			continue
		}
		left, from := c.x(c.Start(i)), edges.Len()
		for move := fmt.Sprintf("M%v ", left); i < len(values) && values[i] != nil; i, move = i+1, "V" {
			fmt.Fprintf(&edges, "%s%vH%v", move, stripHeight*Px(1-min(*values[i]/top, 1)), c.x(c.Ends[i]))
		}
		fmt.Fprintf(&areas, "%sV%vH%vz", edges.String()[from:], stripHeight, left)
	}
	return areas.String(), edges.String()
}

func (c clock) ticks() []Tick {
	// As many as a phone has room for, and none so near the end that its label would run over.
	const most, reach = 6, 0.9
	for _, scale := range []struct {
		unit    string
		seconds float64
	}{{"s", 1}, {"min", 60}, {"h", 3600}} {
		for _, step := range []float64{1, 2, 5, 10, 20, 30} {
			if count := int(reach*c.Seconds/(step*scale.seconds)) + 1; count <= most {
				ticks := make([]Tick, count)
				for i := range ticks {
					at := float64(i) * step
					ticks[i] = Tick{Px(100 * at * scale.seconds / c.Seconds), fmt.Sprint(at, " ", scale.unit)}
				}
				return ticks
			}
		}
	}
	return nil
}
