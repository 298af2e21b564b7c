package bake

// spot is a corner of a cell, or a direction, in whole cells.
type spot struct{ x, z int32 }

func (a spot) minus(b spot) spot { return spot{a.x - b.x, a.z - b.z} }

// cross is above 0 if b points to the left of a, where +z is to the left of +x.
func (a spot) cross(b spot) int32 { return a.x*b.z - a.z*b.x }

func (a spot) dot(b spot) int32 { return a.x*b.x + a.z*b.z }

// turn is a corner of a loop.
type turn struct {
	spot
	// floor is one that it touches.
	floor int32
	// isOpen means that more ground lies beyond the side that starts here.
	isOpen bool
	// kept means that the simplified loop has it.
	kept bool
}

// loop runs round a layer or one of its holes, with the layer on its left.
type loop []turn

// tracer finds a layer's loops.
type tracer struct{ loops []loop }

// leastIsland is the cells that a layer needs if it meets no other, such as a table's top.
const leastIsland = 12

// trace returns the loops of a layer, or none if it is too small to matter.
func (t *tracer) trace(f *floors, layer []int32) []loop {
	t.loops = t.loops[:0]
	anyOpen := false
	for _, at := range layer {
		a := &f.list[at]
		for direction, next := range &a.beside {
			if f.list[next].layer != a.layer && a.traced&(1<<direction) == 0 {
				l := follow(f, at, direction)
				t.loops = append(t.loops, l)
				for _, corner := range l {
					anyOpen = anyOpen || corner.isOpen
				}
			}
		}
	}
	if len(layer) < leastIsland && !anyOpen {
		return nil
	}
	return t.loops
}

// follow walks along a layer's border from one side of a floor until it is back there.
func follow(f *floors, at int32, direction int) (l loop) {
	// starts is the corner at which a cell's side begins, by the direction that it faces.
	starts := [4]spot{east: {1, 0}, south: {1, 1}, west: {0, 1}, north: {0, 0}}
	type kind struct {
		direction int
		isOpen    bool
	}
	first, last := kind{direction: -1}, kind{direction: -1}
	for {
		a := &f.list[at]
		next := &f.list[a.beside[direction]]
		if next.layer == a.layer {
			at, direction = a.beside[direction], (direction+3)%4
			continue
		}
		if a.traced&(1<<direction) != 0 {
			break
		}
		a.traced |= 1 << direction
		if now := (kind{direction, next.clearance != 0}); now != last {
			l = append(l, turn{spot: spot{int32(a.x) + starts[direction].x, int32(a.z) + starts[direction].z}, floor: at, isOpen: now.isOpen})
			if last = now; len(l) == 1 {
				first = now
			}
		}
		direction = (direction + 1) % 4
	}
	if first == last {
		return l[1:]
	}
	return l
}
