package bodies

import "slices"

// Shared remembers the last few values made, so that bodies that are alike can point to one.
// The zero value is empty.
type Shared[T any] [8]*T

// Get returns a remembered value that fits, or else makes one.
func (s *Shared[T]) Get(fits func(*T) bool, create func() *T) *T {
	if place := slices.IndexFunc(s[:], func(known *T) bool { return known != nil && fits(known) }); place >= 0 {
		return s[place]
	}
	copy(s[1:], s[:])
	s[0] = create()
	return s[0]
}
