package viewer

import (
	"github.com/npchost/npchost/abi"
	"github.com/npchost/npchost/host"
)

// setting is a sense or a parameter, as the inspector's form needs it.
type setting struct {
	Name    string    `json:"name"`
	Sense   bool      `json:"sense,omitzero"`
	Type    string    `json:"type"`
	Value   abi.Value `json:"value"`
	Min     abi.Value `json:"min,omitzero"`
	Max     abi.Value `json:"max,omitzero"`
	Choices []string  `json:"choices,omitzero"`
	Help    string    `json:"help,omitzero"`
	Tuned   bool      `json:"tuned,omitzero"`
	// Slow means that a slider should set it only when let go.
	Slow bool `json:"slow,omitzero"`
}

func (r *run) settings(inside *host.Mind, manifest *abi.Manifest) (settings []setting) {
	tuned := r.tunings[inside.NPC.Name]
	if tuned == nil {
		tuned = &tuning{}
	}
	for _, s := range r.senses() {
		_, changed := tuned.senses[s.name]
		settings = append(settings, setting{
			Name: s.name, Sense: true, Type: abi.NumberParam.String(), Value: abi.Number(**s.field(&inside.NPC)),
			Min: abi.Number(s.min), Max: abi.Number(s.max), Help: s.help, Tuned: changed, Slow: s.name == headroom,
		})
	}
	for _, p := range manifest.Params {
		_, changed := tuned.params[p.Name]
		s := setting{
			Name: p.Name, Type: p.Type.String(), Value: inside.Params.Get(p.Name),
			Min: p.Min, Max: p.Max, Choices: p.Choices, Help: p.Help, Tuned: changed,
		}
		if kind, isMarker := p.Type.Marker(); isMarker {
			s.Choices = r.markerIDs(kind)
		}
		if at, ok := s.Value.Point(); ok && p.Type == abi.PointParam {
			s.Value = abi.List(abi.Number(at.X), abi.Number(at.Y), abi.Number(at.Z))
		}
		settings = append(settings, s)
	}
	return settings
}
