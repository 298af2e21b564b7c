package save

import (
	"slices"

	"github.com/npchost/npchost/host/internal/codec"
)

func (s *walk) locks(w *World) {
	has := func(i int) bool { return w.Doors[i].Key != "" || w.Doors[i].Obstacle || w.Doors[i].Ajar }
	sparse(s, len(w.Doors), has, func(i int) {
		d := &w.Doors[i]
		s.Name(&d.Key)
		s.Bool(&d.Obstacle, &d.Ajar)
		s.Require(!d.Ajar || !d.Open && !d.Passable, "a door that is ajar")
	})
}

func (s *walk) keyring(e *Entity) {
	s.Bool(&e.Keyring.OpensDoors)
	codec.List(s.Codec, &e.Keyring.Keys, MaxTags, s.printable)
	s.Require(slices.IsSorted(e.Keyring.Keys), "a keyring")
}
