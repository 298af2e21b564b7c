package crowd

import "math"

// bound is a half of the plane of steps: those that go at most so far in a direction.
type bound struct {
	toward flat
	most   float64
}

func (b *bound) allows(step flat) bool { return step.dot(b.toward) <= b.most+tolerance }

// nearestWithin returns the step nearest to a wish that is no longer than a stride and keeps
// the bounds. They count in order: at the first that cannot be kept, it comes as near to
// that one as those before it allow.
func nearestWithin(bounds []bound, wish flat, stride float64) flat {
	step, kept := keep(bounds, wish, stride)
	if kept < len(bounds) {
		step, _ = keep(bounds[:kept], bounds[kept].toward.times(float64(-16*stride)), stride)
	}
	return step
}

// keep adds one bound at a time. If the best step so far breaks it, the new best is on its edge.
func keep(bounds []bound, wish flat, stride float64) (step flat, kept int) {
	step = wish.atMost(stride)
	for i := range bounds {
		b := &bounds[i]
		if b.allows(step) {
			continue
		}
		room := float64(stride*stride) - float64(b.most*b.most)
		if room < 0 {
			return step, i
		}
		foot, along := b.toward.times(b.most), flat{-b.toward.z, b.toward.x}
		high := math.Sqrt(room)
		low := -high
		for j := range bounds[:i] {
			slope, left := along.dot(bounds[j].toward), bounds[j].most-foot.dot(bounds[j].toward)
			switch {
			case slope > tolerance:
				high = min(high, left/slope)
			case slope < -tolerance:
				low = max(low, left/slope)
			case left < -tolerance:
				return step, i
			}
		}
		if low > high+tolerance {
			return step, i
		}
		step = foot.plus(along.times(max(min(along.dot(wish), high), low)))
	}
	return step, len(bounds)
}
