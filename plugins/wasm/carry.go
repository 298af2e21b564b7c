package wasm

import "slices"

// carry fills a new record from saved versions, of which the first was in use and the others
// are leftovers. It returns the new leftovers: the versions again, with only the values that the
// new record does not hold exactly. So a version that wants those back finds them.
func carry(saved []version, to version) (leftovers []version) {
	if saved[0].layout.encoded == to.layout.encoded {
		copy(to.record, saved[0].record)
		return saved[1:]
	}
	for i := range saved {
		saved[i].record = slices.Clone(saved[i].record)
	}
	for _, older := range saved[1:] {
		reconcile(older, saved[0])
	}
	used := saved[0]
	for i, from := range saved {
		moveFields(from, to)
		switch {
		case i == 0 || from.layout.encoded == to.layout.encoded:
			moveUnnamed(from, to)
		case len(from.layout.leaves) == 0:
			returnTail(from, used.layout, to)
		}
		if !isZero(from.record) {
			leftovers = append(leftovers, from)
		}
	}
	return leftovers
}

func isZero(r record) bool { return !slices.ContainsFunc(r, func(b byte) bool { return b != 0 }) }

// eachShared visits the values that two layouts both have, with the offset in each.
func eachShared(from, to *layout, visit func(a *field, aAt int, b *field, bAt int)) {
	for _, a := range from.leaves {
		if b := to.byName[a.name]; b != nil {
			for aAt, bAt := range pairs(a, b) {
				visit(a, aAt, b, bAt)
			}
		}
	}
}

// reconcile leaves each value in one version. One that is in both was narrowed to fit the version
// in use. The older is then the truer, unless the NPC has changed it since.
func reconcile(older, used version) {
	eachShared(older.layout, used.layout, func(a *field, aAt int, b *field, bAt int) {
		kept := a.load(older.record[aAt:])
		if kept != 0 && a.convert(kept, b.fieldType) == b.load(used.record[bAt:]) {
			b.store(used.record[bAt:], 0)
		} else {
			a.store(older.record[aAt:], 0)
		}
	})
}

func moveFields(from, to version) {
	original := slices.Clone(from.record) // since fields may share bytes
	eachShared(from.layout, to.layout, func(a *field, aAt int, b *field, bAt int) {
		bits := a.load(original[aAt:])
		if bits == 0 || b.load(to.record[bAt:]) != 0 {
			return
		}
		converted := a.convert(bits, b.fieldType)
		b.store(to.record[bAt:], converted)
		if b.convert(converted, a.fieldType) == bits {
			a.store(from.record[aAt:], 0)
		}
	})
}

// moveUnnamed carries what moveFields has left. Bytes stay where they are if no field has moved,
// and may gain or lose a name there. Otherwise each unnamed run goes to the run with its number.
func moveUnnamed(from, to version) {
	a, b := from.layout, to.layout
	stays := staysPut(a, b)
	sameRuns := len(a.leaves) > 0 && slices.EqualFunc(a.unnamed, b.unnamed, func(x, y region) bool { return x.size() == y.size() })
	if !stays || sameRuns {
		for i := range min(len(a.unnamed), len(b.unnamed)) {
			move(a.unnamed[i].in(from.record), b.unnamed[i].in(to.record))
		}
	}
	if !stays {
		return
	}
	moveInPlace(from, a.unnamed, to, []region{{0, b.size}})
	// What looks like padding may be a small member, but may as well be garbage, which no field must get.
	moveInPlace(from, a.padding, to, b.padding)
	moveInPlace(from, a.padding, to, b.unnamed)
	if a.size == b.size && !sameRuns {
		moveInPlace(from, []region{{0, a.size}}, to, b.unnamed)
	}
}

// returnTail gives back the end that was cut from memory with no names, if the record has its size again.
func returnTail(from version, used *layout, to version) {
	tail := region{min(used.size, to.layout.size), to.layout.size}
	if from.layout.size == to.layout.size && staysPut(used, to.layout) && isZero(tail.in(to.record)) {
		move(tail.in(from.record), tail.in(to.record))
	}
}

// staysPut reports whether every field that both layouts have keeps its place and size.
func staysPut(from, to *layout) bool {
	stays := true
	eachShared(from, to, func(a *field, aAt int, b *field, bAt int) {
		stays = stays && aAt == bAt && a.size() == b.size() && a.items() == b.items()
	})
	return stays
}

// moveInPlace moves the bytes that lie in both of two ordered lists of regions.
func moveInPlace(from version, sources []region, to version, targets []region) {
	for len(sources) > 0 && len(targets) > 0 {
		if both := (region{max(sources[0].start, targets[0].start), min(sources[0].end, targets[0].end)}); both.size() > 0 {
			move(both.in(from.record), both.in(to.record))
		}
		if sources[0].end < targets[0].end {
			sources = sources[1:]
		} else {
			targets = targets[1:]
		}
	}
}

// move takes the bytes that fit out of one run, and puts them where the other is still zero.
func move(from, to record) {
	for i := range min(len(from), len(to)) {
		if to[i] == 0 {
			to[i] = from[i]
		}
		from[i] = 0
	}
}
