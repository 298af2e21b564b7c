package scenario

import (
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
	config.Limits, config.Markers = actor.Limits, markers
	return config
}

// choose returns the first fitting value that the parameter takes, or nil for its default.
func (s *Scenario) choose(actor Actor, param abi.Param, wish abi.Value, tuning Tuning) abi.Value {
	var choices []abi.Value
	if model, shared := Find(actor.Model, param.Name); shared && s.ShowsRule() {
		choices = append(choices, wish, s.marker(model), model.Default)
	}
	choices = append(choices, actor.Given.Get(param.Name), extreme(param, tuning), wish, s.marker(param))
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

// Playing returns the plugin under test in a cast world.
func Playing(cast host.Config) abi.Plugin { return cast.Library.(host.Plugins)[Subject] }

// Replace returns a cast world with other code that takes the same parameters.
func Replace(cast host.Config, plugin abi.Plugin) host.Config {
	cast.Library = host.Plugins{Subject: plugin, Herald: newHerald()}
	return cast
}

// recast gives the part to a plugin, and new parameters to each NPC that plays it.
func recast(config host.Config, plugin abi.Plugin, params func(host.NPC) abi.Value) host.Config {
	fit := func(n host.NPC) host.NPC {
		if n.Behaviour == Subject {
			n.Params = params(n)
		}
		return n
	}
	config.NPCs, config.Cues = slices.Clone(config.NPCs), slices.Clone(config.Cues)
	for i, n := range config.NPCs {
		config.NPCs[i] = fit(n)
	}
	for i, cue := range config.Cues {
		switch input := cue.Input.(type) {
		case host.NPC:
			config.Cues[i].Input = fit(input)
		case host.Update:
			config.Cues[i].Input = host.Update{NPC: fit(input.NPC)}
		}
	}
	return Replace(config, plugin)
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
	return isMarker && id.Text() != "" && !slices.ContainsFunc(markers, func(m abi.Marker) bool {
		return m.Kind == kind && strings.EqualFold(m.ID, id.Text())
	})
}

// furnish adds the markers that a value names, since no world starts without them.
func furnish(markers []abi.Marker, param abi.Param, value abi.Value) []abi.Marker {
	need := func(t abi.ParamType, id abi.Value) {
		if namesMissingMarker(markers, t, id) {
			kind, _ := t.Marker()
			m := stockMarker(kind)
			m.ID = id.Text()
			markers = append(markers, m)
		}
	}
	need(param.Type, value)
	for i := range value.Len() {
		need(param.Of, value.Index(i))
	}
	return markers
}
