// Package sets joins numbers into disjoint sets.
package sets

import "slices"

// Forest holds for each member a lower one of the same set, or itself.
type Forest []int32

// Reset gives each of some members a set of its own.
func (f *Forest) Reset(count int) {
	*f = slices.Grow((*f)[:0], count)[:count]
	for i := range *f {
		(*f)[i] = int32(i)
	}
}

// Root returns the lowest member of a member's set.
func (f Forest) Root(member int32) int32 {
	for f[member] != member {
		f[member] = f[f[member]]
		member = f[member]
	}
	return member
}

// Join makes one set of those of two members.
func (f Forest) Join(a, b int32) {
	a, b = f.Root(a), f.Root(b)
	f[max(a, b)] = min(a, b)
}

// Flatten makes each member hold its root.
func (f Forest) Flatten() {
	for i := range f {
		f[i] = f[f[i]]
	}
}

// Number replaces each member by the number of its set, and counts the sets.
func (f Forest) Number() (count int32) {
	for i, lower := range f {
		if int(lower) == i {
			f[i] = count
			count++
		} else {
			f[i] = f[lower]
		}
	}
	return count
}
