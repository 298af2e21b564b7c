package bake

import "slices"

// layers splits a tile's floors into connected parts, none of which lies over itself. It
// never splits a row, so two layers meet only along straight lines that end at walls.
type layers struct {
	// owner is the last layer that took each cell.
	owner   []int32
	members []int32
	lists   [][]int32
	queue   []int32
}

// split numbers the layers from 1, and returns the floors of each.
func (l *layers) split(f *floors) [][]int32 {
	side := f.frame.side()
	l.owner = slices.Grow(l.owner[:0], side*side)[:side*side]
	clear(l.owner)
	l.members, l.lists = slices.Grow(l.members[:0], len(f.list)), l.lists[:0]
	for seed := range f.list {
		if a := &f.list[seed]; a.layer != 0 || !f.isOwn(a) {
			continue
		}
		first, number := len(l.members), int32(len(l.lists)+1)
		l.queue = append(l.queue[:0], int32(seed))
		for next := 0; next < len(l.queue); next++ {
			if at := l.queue[next]; f.list[at].layer == 0 {
				l.takeRow(f, at, number)
			}
		}
		l.lists = append(l.lists, l.members[first:])
	}
	return l.lists
}

// takeRow adds the run of floors through one, unless the layer has one of its cells.
func (l *layers) takeRow(f *floors, at, number int32) {
	list, side := f.list, f.frame.side()
	for f.isOwn(&list[list[at].beside[west]]) {
		at = list[at].beside[west]
	}
	owner := l.owner[int(list[at].z)*side:]
	for i := at; f.isOwn(&list[i]); i = list[i].beside[east] {
		if owner[list[i].x] == number {
			return
		}
	}
	var before [4]int32
	for i := at; f.isOwn(&list[i]); i = list[i].beside[east] {
		a := &list[i]
		a.layer, owner[a.x] = number, number
		l.members = append(l.members, i)
		for _, direction := range [2]int{south, north} {
			next := a.beside[direction]
			b := &list[next]
			if b.layer != 0 || !f.isOwn(b) {
				next = 0
			} else if before[direction] == 0 || b.beside[west] != before[direction] {
				l.queue = append(l.queue, next)
			}
			before[direction] = next
		}
	}
}
