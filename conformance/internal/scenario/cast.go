package scenario

import (
	"cmp"
	"slices"
	"strings"

	"github.com/npchost/npchost/abi"
	"github.com/npchost/npchost/abi/geom"
	"github.com/npchost/npchost/host"
)

// Actor is a plugin, and how its parameters are to be chosen.
type Actor struct {
	Plugin abi.Plugin
	// Given holds values from the user, which win over a scenario's.
	Given abi.Value
	// Model, if not nil, is the guard that it is held to. Where a scenario shows a
	// rule, the model's parameters have the scenario's values or else the model's
	// defaults, whatever the plugin's defaults or the user say.
	Model  *abi.Manifest
	Limits abi.Limits
	// Facts is what its game is known to give, for the scenarios that are not the game's own.
	Facts Facts
}

// Cast returns the scenario's world with a plugin in its part.
func (s *Scenario) Cast(actor Actor) host.Config {
	markers := slices.Clone(s.World.Markers)
	config := recast(s.World, actor.Plugin, func(n host.NPC) abi.Value {
		random := geom.NewRand(s.World.Seed, n.Name)
		fields := map[string]abi.Value{}
		for _, param := range actor.Plugin.Manifest().Params {
			tuning := s.Tuning
			if tuning == Mixed {
				tuning = Tuning(random.IntN(int(Mixed)))
			}
			fields[param.Name] = s.choose(actor, param, n.Params.Get(param.Name), tuning)
			markers = furnish(markers, param, orDefault(fields[param.Name], param))
		}
		return abi.Table(fields)
	})
	config.Limits, config.Markers = cmp.Or(actor.Limits, s.World.Limits), markers
	if s.Kind != Scene {
		return actor.Facts.giveTo(config)
	}
	return config
}

// choose returns the first fitting value that the parameter takes, or nil for its default.
func (s *Scenario) choose(actor Actor, param abi.Param, wish abi.Value, tuning Tuning) abi.Value {
	var choices []abi.Value
	if s.Kind == Scene { // it is as its author wrote it
		choices = append(choices, wish, actor.Given.Get(param.Name))
	} else {
		choices = s.choices(actor, param, wish, tuning)
	}
	if param.Required {
		choices = append(choices, sample(param, param.Type))
	}
	for _, value := range choices {
		if !value.IsNil() && Accepts(param, value) == nil {
			return value
		}
	}
	return abi.Value{}
}

func (s *Scenario) choices(actor Actor, param abi.Param, wish abi.Value, tuning Tuning) (choices []abi.Value) {
	if model, shared := Find(actor.Model, param.Name); shared && s.ShowsRule() {
		choices = append(choices, wish, s.marker(model), model.Default)
	}
	return append(choices, actor.Given.Get(param.Name), extreme(param, tuning), wish, s.marker(param))
}

// marker returns the id of the scenario's marker of the kind that a parameter names.
func (s *Scenario) marker(param abi.Param) abi.Value {
	kind, isMarker := param.Type.Marker()
	for _, m := range s.World.Markers {
		if isMarker && m.Kind == kind {
			return abi.String(m.ID)
		}
	}
	return abi.Value{}
}

// Understudy returns a cast world with the reference guard in the plugin's part and
// the same values for the parameters that both have. Fair is false if the
// reference refuses one of those.
func (s *Scenario) Understudy(cast host.Config, reference abi.Plugin) (config host.Config, fair bool) {
	manifest, fair := Playing(cast).Manifest(), true
	return recast(cast, reference, func(n host.NPC) abi.Value {
		fields := map[string]abi.Value{}
		for _, param := range reference.Manifest().Params {
			value := s.marker(param)
			if theirs, shared := Find(manifest, param.Name); shared {
				value = orDefault(n.Params.Get(param.Name), theirs)
			}
			if Accepts(param, value) == nil && !namesMissingMarker(cast.Markers, param.Type, value) {
				fields[param.Name] = value
			} else {
				fair = false
			}
		}
		return abi.Table(fields)
	}), fair
}

// library has the plugin under test, and a scene's other behaviours or else the herald.
type library struct {
	subject abi.Plugin
	others  host.Library
}

func (l library) Plugin(name string) (abi.Plugin, error) {
	if name == Subject {
		return l.subject, nil
	}
	return l.others.Plugin(name)
}

// Playing returns the plugin under test in a cast world.
func Playing(cast host.Config) abi.Plugin { return cast.Library.(library).subject }

// Replace returns a cast world with other code that takes the same parameters.
func Replace(cast host.Config, plugin abi.Plugin) host.Config {
	switch old := cast.Library.(type) {
	case nil:
		cast.Library = library{plugin, host.Plugins{Herald: newHerald()}}
	case library:
		cast.Library = library{plugin, old.others}
	default:
		cast.Library = library{plugin, old}
	}
	return cast
}

// recast gives the part to a plugin, and new parameters to each NPC that plays it.
func recast(config host.Config, plugin abi.Plugin, params func(host.NPC) abi.Value) host.Config {
	return Replace(mapNPCs(config, func(n host.NPC) host.NPC {
		if n.Behaviour == Subject {
			n.Params = params(n)
		}
		return n
	}), plugin)
}

// mapNPCs changes each description of an NPC, in a copy of a world.
func mapNPCs(config host.Config, fit func(host.NPC) host.NPC) host.Config {
	config.NPCs, config.Cues = slices.Clone(config.NPCs), slices.Clone(config.Cues)
	for i, n := range config.NPCs {
		config.NPCs[i] = fit(n)
	}
	for i, cue := range config.Cues {
		switch input := cue.Input.(type) {
		case host.NPC:
			config.Cues[i].Input = fit(input)
		case host.Update:
			config.Cues[i].Input = host.Update{NPC: fit(input.NPC), Keep: input.Keep}
		}
	}
	return config
}

// Find returns the parameter with a name. The manifest may be nil.
func Find(manifest *abi.Manifest, name string) (abi.Param, bool) {
	if manifest != nil {
		if i := slices.IndexFunc(manifest.Params, func(p abi.Param) bool { return p.Name == name }); i >= 0 {
			return manifest.Params[i], true
		}
	}
	return abi.Param{}, false
}

func orDefault(value abi.Value, param abi.Param) abi.Value {
	if value.IsNil() {
		return param.Default
	}
	return value
}

func namesMissingMarker(markers []abi.Marker, t abi.ParamType, id abi.Value) bool {
	kind, isMarker := t.Marker()
	return isMarker && id.Text() != "" && !hasMarker(markers, kind, id.Text())
}

func hasMarker(markers []abi.Marker, kind abi.MarkerKind, id string) bool {
	return slices.ContainsFunc(markers, func(m abi.Marker) bool { return m.Kind == kind && strings.EqualFold(m.ID, id) })
}

// WithMarker returns some markers with one more on open ground, unless they have it.
func WithMarker(markers []abi.Marker, kind abi.MarkerKind, id string) []abi.Marker {
	if hasMarker(markers, kind, id) {
		return markers
	}
	m := stockMarker(kind)
	m.ID = id
	return append(slices.Clip(markers), m)
}

// furnish adds the markers that a value names, since no world starts without them.
func furnish(markers []abi.Marker, param abi.Param, value abi.Value) []abi.Marker {
	need := func(t abi.ParamType, id abi.Value) {
		if namesMissingMarker(markers, t, id) {
			kind, _ := t.Marker()
			markers = WithMarker(markers, kind, id.Text())
		}
	}
	need(param.Type, value)
	for i := range value.Len() {
		need(param.Of, value.Index(i))
	}
	return markers
}
