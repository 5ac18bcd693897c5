package chart

import "math"

// scale maps speed-ups to heights.
type scale struct {
	low, high   float64
	top, bottom Px
}

// logSpan is the ratio of the extremes beyond which a linear scale would crush the slow end.
const logSpan = 3

// newScale covers the given speed-ups. It never zooms in so far that noise would look like a finding.
func newScale(speedups []float64, top, bottom Px) scale {
	s := scale{low: 0.8, high: 1.2, top: top, bottom: bottom}
	for _, speedup := range speedups {
		if speedup > 0 {
			s.low, s.high = min(s.low, speedup), max(s.high, speedup)
		}
	}
	return s
}

func (s scale) isLog() bool { return s.high/s.low > logSpan }

func (s scale) y(speedup float64) Px {
	share := (speedup - s.low) / (s.high - s.low)
	if s.isLog() {
		share = math.Log(speedup/s.low) / math.Log(s.high/s.low)
	}
	return s.bottom - Px(share)*(s.bottom-s.top)
}

// ticks returns a few round speed-ups within the scale, 1 among them.
func (s scale) ticks() []float64 {
	const most = 6
	var ticks []float64
	for _, nth := range s.progressions() {
		ticks = nil
		for n := -most; n <= most; n++ {
			if tick := nth(float64(n)); s.low <= tick && tick <= s.high {
				ticks = append(ticks, tick)
			}
		}
		if len(ticks) <= most {
			break
		}
	}
	return ticks
}

// sixToADecade runs 0.5, 0.7, 1, 1.5, 2, 3, 5, 7, 10.
func sixToADecade(n float64) float64 {
	decade := math.Floor(n / 6)
	return math.Pow(10, decade) * []float64{1, 1.5, 2, 3, 5, 7}[int(n-6*decade)]
}

// progressions are ways to step away from 1, the finest first.
func (s scale) progressions() []func(n float64) float64 {
	var all []func(float64) float64
	if s.isLog() {
		all = append(all, sixToADecade)
		for _, base := range []float64{2, 4, 10, 100, 1e4} {
			all = append(all, func(n float64) float64 { return math.Pow(base, n) })
		}
		return all
	}
	for _, percent := range []float64{10, 20, 25, 50} {
		all = append(all, func(n float64) float64 { return (100 + n*percent) / 100 })
	}
	return all
}
