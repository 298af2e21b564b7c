package viewer

import (
	"context"
	"fmt"
	"maps"
	"math"
	"slices"

	"github.com/npchost/npchost/abi"
	"github.com/npchost/npchost/abi/geom"
	"github.com/npchost/npchost/cmd/npchost/internal/protocol"
	"github.com/npchost/npchost/host"
	"github.com/npchost/npchost/host/scene"
)

// fitTunings forgets what the scene's file has since changed of each tuned NPC, and each
// parameter that the run would refuse with the new code.
func (r *run) fitTunings(old, next *scene.Scene) {
	for name, tuned := range r.tunings {
		was, wasThere := npcIn(old, name)
		is, isThere := npcIn(next, name)
		if wasThere && isThere {
			tuned.yieldTo(was, is)
		}
		if _, err := next.Config().Library.Plugin(tuned.base.Behaviour); err != nil || wasThere && !isThere {
			delete(r.tunings, name)
			continue
		}
		if r.check(tuned.base, next) != nil {
			continue // the edit itself waits for a restart
		}
		maps.DeleteFunc(tuned.params, func(key string, value abi.Value) bool {
			alone := tuned.base
			alone.Params = withField(alone.Params, key, value)
			return r.check(alone, next) != nil
		})
	}
}

// npcIn also finds one that a cue brings in.
func npcIn(s *scene.Scene, name string) (host.NPC, bool) {
	config := s.Config()
	if i := slices.IndexFunc(config.NPCs, func(npc host.NPC) bool { return npc.Name == name }); i >= 0 {
		return config.NPCs[i], true
	}
	for _, cue := range config.Cues {
		if npc, spawns := cue.Input.(host.NPC); spawns && npc.Name == name {
			return npc, true
		}
	}
	return host.NPC{}, false
}

// updates returns the inputs that give the world the tunings that it lacks, after a reload that may be nil.
func (r *run) updates(reload *scene.Scene) (inputs []host.Input) {
	if len(r.tunings) == 0 {
		return nil
	}
	reloaded := r.describedBy(reload)
	for _, name := range slices.Sorted(maps.Keys(r.tunings)) {
		npc, isKnown := reloaded[name]
		if !isKnown && (r.edited || r.hasJustArrived(name)) {
			inside, err := r.world.Inspect(name)
			npc, isKnown = inside.NPC, err == nil
		}
		if isKnown {
			npc.Facts = abi.Value{}
			inputs = append(inputs, host.Update{NPC: r.tunings[name].over(npc)})
		}
	}
	return inputs
}

// describedBy returns the NPCs that a reload will change or bring in, as it will leave them.
func (r *run) describedBy(reload *scene.Scene) map[string]host.NPC {
	if reload == nil {
		return nil
	}
	npcs := map[string]host.NPC{}
	changes, _, _ := reload.Changes(r.play.Driver.Scene(), r.world) // the reload itself reports an error
	for _, change := range changes {
		switch change := change.(type) {
		case host.Update:
			npcs[change.NPC.Name] = change.NPC
		case host.NPC:
			npcs[change.Name] = change
		}
	}
	return npcs
}

// hasJustArrived reports whether an NPC came in on the tick that is showing, too late for its tuning.
func (r *run) hasJustArrived(name string) bool {
	changes, m := r.past.cast.role(name).changes, r.past.at(r.tick)
	isNew := changes.latest(r.tick).Value.State != "" && changes.latest(r.tick-1).Value.State == ""
	return isNew && !slices.ContainsFunc(m.inputs[:m.tunings], func(input host.Input) bool { return input.(host.Update).NPC.Name == name })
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
	if old := r.tunings[name]; old != nil {
		next = old.clone()
		next.pending = old.pending
	}
	if len(message.Params) > 0 || message.Reset && len(next.params) > 0 {
		next.pending = r.underWay(&inside)
	}
	if message.Reset {
		clear(next.senses)
		clear(next.params)
	}
	for key, number := range message.Senses {
		if !slices.ContainsFunc(r.senses(), func(s sense) bool { return s.name == key }) {
			return nil, fmt.Errorf("%.64q is not a sense that can be tuned", key)
		}
		next.senses[key], next.touchedSenses = abi.Number(number), including(next.touchedSenses, key)
	}
	for key, value := range message.Params {
		next.params[key], next.touchedParams = value, including(next.touchedParams, key)
	}
	if err := r.check(next.over(next.base), r.nextCode()); err != nil {
		return nil, err
	}
	r.tunings[name], r.edited, r.hasWork = next, true, true
	return nil, nil
}

func including(list []string, item string) []string {
	if slices.Contains(list, item) {
		return list
	}
	return append(list, item)
}

func (r *run) underWay(inside *host.Mind) *underWay {
	switch {
	case inside.Moving:
		return &underWay{"move", span{r.tick, math.MaxInt}}
	case len(inside.Timers) > 0:
		seconds := slices.Min(slices.Collect(maps.Values(inside.Timers)))
		return &underWay{"wait", span{r.tick, r.tick + int(seconds*float64(r.past.rate))}}
	}
	return nil
}

// untuned returns an NPC as its scene or its spawning described it.
func (r *run) untuned(inside *host.Mind) host.NPC {
	// A recording or a save may hold tunings, which are then its starting point.
	if npc, known := npcIn(r.nextCode(), inside.NPC.Name); known && r.recording == nil && r.options.Save == nil {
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
