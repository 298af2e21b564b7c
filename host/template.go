package host

import (
	"errors"
	"maps"

	"github.com/npchost/npchost/abi"
	"github.com/npchost/npchost/abi/geom"
)

// TemplateLibrary is a [Library] that has templates too, as a scene's does.
type TemplateLibrary interface {
	Library
	// Template returns the description with an id, which has no name or place.
	Template(id string) (NPC, error)
}

// Spawn adds an NPC from a template of the scene or of a mod.
type Spawn struct {
	Template string    `json:"template"`
	Name     string    `json:"name"`
	At       geom.Vec3 `json:"at"`
	Facing   *float64  `json:"facing,omitzero"`
	// Params is a table, whose values replace the template's one by one.
	Params abi.Value `json:"params,omitzero"`
	// Airborne and NoHeight are as for an [NPC].
	Airborne bool `json:"airborne,omitzero"`
	NoHeight bool `json:"no_height,omitzero"`
}

func (s Spawn) apply(w *World) error {
	library, hasTemplates := w.library.(TemplateLibrary)
	if !hasTemplates {
		return about("npc", s.Name, errors.New("the world's library has no templates"))
	}
	npc, err := library.Template(s.Template)
	if err = firstError(err, checkParams(s.Params)); err != nil {
		return about("npc", s.Name, err)
	}
	if s.Params.Len() > 0 {
		params := maps.Collect(npc.Params.Fields())
		maps.Insert(params, s.Params.Fields())
		npc.Params = abi.Table(params)
	}
	npc.Name, npc.At, npc.Airborne, npc.NoHeight = s.Name, s.At, s.Airborne, s.NoHeight
	npc.Facing = orDefault(s.Facing, npc.Facing)
	return npc.apply(w)
}
