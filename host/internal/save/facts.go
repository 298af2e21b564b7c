package save

import (
	"math"

	"github.com/npchost/npchost/host/internal/codec"
	"github.com/npchost/npchost/host/internal/facts"
	"github.com/npchost/npchost/host/internal/senses"
)

func (s *walk) worldFacts(w *World) {
	if s.Reading() || len(w.Facts) > 0 {
		s.facts(&w.Facts)
	}
}

func (s *walk) facts(set *facts.Set) {
	before := ""
	codec.List(s.Codec, (*[]facts.Fact)(set), math.MaxInt32, func(fact *facts.Fact) {
		s.Name(&fact.Key)
		s.Value(&fact.Value)
		s.Bool(&fact.ByPlugin)
		s.Require(fact.Key > before && !fact.Value.IsNil(), "a fact")
		before = fact.Key
	})
}

func (s *walk) describedFacts(w *World) {
	s.Require(w.Game != nil, "the list of facts")
	if w.Game != nil {
		list(s, &w.Game.Facts, math.MaxInt32, func(name *FactName) {
			s.Text(&name.Of)
			s.Text(&name.Key)
		})
	}
}

func (s *walk) factWatches(e *Entity) {
	codec.List(s.Codec, &e.FactWatches, senses.MaxWatches, func(w *facts.Watch) {
		s.Name(&w.Key)
		s.Bool(&w.Own, &w.Outlive)
		codec.Uint(s.Codec, &w.Known, math.MaxUint64)
	})
}
