package viewer

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"reflect"
	"slices"

	"github.com/npchost/npchost/abi"
	"github.com/npchost/npchost/abi/geom"
	"github.com/npchost/npchost/cmd/npchost/internal/protocol"
	"github.com/npchost/npchost/host"
	"github.com/npchost/npchost/host/scene"
)

// tunings holds what the user has set in the page, by NPC. Like code, they apply from
// wherever the run goes on.
type tunings map[string]*tuning

type tuning struct {
	// base is the NPC before any tuning.
	base           host.NPC
	senses, params map[string]abi.Value
	// touched lists every sense that has been tuned, even if it has been reset since.
	touched []string
}

// sense is a number of an NPC's own that the page can set.
type sense struct {
	name, help string
	min, max   float64 // of its slider
	field      func(*host.NPC) **float64
}

func senses() []sense {
	return []sense{
		{"sight_range", "How far it sees, in metres", 0, 30, func(n *host.NPC) **float64 { return &n.SightRange }},
		{"fov", "The width of its view, in degrees", 0, 360, func(n *host.NPC) **float64 { return &n.FOV }},
		{"close_range", "How near someone in sight must be for its view not to lose them, in metres", 0, 5, func(n *host.NPC) **float64 { return &n.CloseRange }},
		{"turn_rate", "How fast it turns, in degrees a second", 0, 720, func(n *host.NPC) **float64 { return &n.TurnRate }},
		{headroom, "The height that it needs, in metres. The level is baked for each new one", 0.5, 4, func(n *host.NPC) **float64 { return &n.Headroom }},
	}
}

const headroom = "headroom"

// senses leaves out headroom on a grid, which has no ceilings.
func (r *run) senses() []sense {
	return slices.DeleteFunc(senses(), func(s sense) bool { return s.name == headroom && r.world.Level().Grid() != nil })
}

func (t *tuning) npc() host.NPC {
	npc := t.base
	for _, s := range senses() {
		if value, set := t.senses[s.name]; set {
			*s.field(&npc) = new(value.Number())
		}
	}
	if len(t.params) > 0 {
		params := maps.Collect(npc.Params.Fields())
		maps.Copy(params, t.params)
		npc.Params = abi.Table(params)
	}
	return npc
}

// update leaves as they are now the parts that the NPC's plugin or a cue may have changed.
func (t *tuning) update(running host.NPC) host.Update {
	npc := t.npc()
	npc.Facts, npc.Tags, npc.Notices, npc.Squad = abi.Value{}, running.Tags, running.Notices, running.Squad
	if !slices.Contains(t.touched, "sight_range") {
		npc.SightRange = running.SightRange
	}
	if !slices.Contains(t.touched, "fov") {
		npc.FOV = running.FOV
	}
	return host.Update{NPC: npc}
}

// override reports whether an input, as from a recording, would undo a tuning.
func (t tunings) override(input host.Input) bool {
	update, updates := input.(host.Update)
	return updates && t[update.NPC.Name] != nil
}

// fitTunings forgets the tuning of each NPC that the scene's file has since changed, and
// each parameter that the run would refuse with the new code.
func (r *run) fitTunings(old, next *scene.Scene) {
	for name, tuned := range r.tunings {
		was, _ := npcIn(old, name)
		is, _ := npcIn(next, name)
		if _, err := next.Config().Library.Plugin(tuned.base.Behaviour); err != nil || !reflect.DeepEqual(was, is) {
			delete(r.tunings, name)
			continue
		}
		maps.DeleteFunc(tuned.params, func(key string, value abi.Value) bool {
			alone := tuning{base: tuned.base, params: map[string]abi.Value{key: value}}
			return r.check(alone.npc(), next) != nil
		})
	}
}

func npcIn(s *scene.Scene, name string) (host.NPC, bool) {
	if i := slices.IndexFunc(s.Config().NPCs, func(npc host.NPC) bool { return npc.Name == name }); i >= 0 {
		return s.Config().NPCs[i], true
	}
	return host.NPC{}, false
}

// updates returns the inputs that give the world every tuning.
func (r *run) updates() (inputs []host.Input) {
	for _, name := range slices.Sorted(maps.Keys(r.tunings)) {
		if inside, err := r.world.Inspect(name); err == nil {
			inputs = append(inputs, r.tunings[name].update(inside.NPC))
		}
	}
	return inputs
}

// tune sets an NPC's senses and parameters from the next tick. A wrong one changes nothing.
func (v *Viewer) tune(_ context.Context, request protocol.Request) (any, error) {
	var message struct {
		protocol.Header
		Name   string               `json:"name"`
		Senses map[string]float64   `json:"senses"`
		Params map[string]abi.Value `json:"params"`
		// Reset first undoes every earlier tuning of the NPC.
		Reset bool `json:"reset"`
	}
	world, err := v.worldFor(request, &message)
	if err != nil {
		return nil, err
	}
	inside, err := world.Inspect(message.Name)
	if err != nil {
		return nil, err
	}
	r, name := v.run, inside.NPC.Name
	next := &tuning{base: r.untuned(&inside), senses: map[string]abi.Value{}, params: map[string]abi.Value{}}
	old := cmp.Or(r.tunings[name], &tuning{})
	next.touched = slices.Clone(old.touched)
	if !message.Reset {
		maps.Copy(next.senses, old.senses)
		maps.Copy(next.params, old.params)
	}
	for key, number := range message.Senses {
		if !slices.ContainsFunc(r.senses(), func(s sense) bool { return s.name == key }) {
			return nil, fmt.Errorf("%.64q is not a sense that can be tuned", key)
		}
		next.senses[key] = abi.Number(number)
		if !slices.Contains(next.touched, key) {
			next.touched = append(next.touched, key)
		}
	}
	maps.Copy(next.params, message.Params)
	if err := r.check(next.npc(), r.nextCode()); err != nil {
		return nil, err
	}
	r.tunings[name], r.edited = next, true
	return nil, nil
}

// nextCode returns the scene whose code a tuning will run with, even from the past.
func (r *run) nextCode() *scene.Scene { return cmp.Or(r.wanted, r.play.Driver.Scene()) }

// untuned returns an NPC as its scene or its spawning described it.
func (r *run) untuned(inside *host.Mind) host.NPC {
	if t := r.tunings[inside.NPC.Name]; t != nil {
		return t.base
	}
	// A recording may hold tunings, which are then its starting point.
	if npc, known := npcIn(r.nextCode(), inside.NPC.Name); known && !r.recorded {
		return npc
	}
	return inside.NPC
}

// check tries a description in a world of one cell, so that a refusal comes at once.
func (r *run) check(npc host.NPC, code *scene.Scene) error {
	cell, err := host.NewLevel(host.Terrain{Layout: geom.Layout{Columns: 1, Rows: 1}})
	if err != nil {
		return err
	}
	trial, err := host.New(host.Config{
		Level: cell, Library: code.Config().Library, Limits: r.limits, Markers: r.markerList(), NPCs: []host.NPC{npc},
	})
	if err != nil {
		return err
	}
	return trial.Close()
}
