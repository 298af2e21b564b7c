package viewer

import (
	"maps"
	"reflect"
	"slices"

	"github.com/npchost/npchost/abi"
	"github.com/npchost/npchost/host"
)

// tunings holds what the user has set in the page, by NPC. Like code, they apply from
// wherever the run goes on.
type tunings map[string]*tuning

type tuning struct {
	// base is the NPC without the tuning.
	base host.NPC
	// A nil among the params stands for the behaviour's default.
	senses, params map[string]abi.Value
	// These list all that has been tuned, even if it has been reset since, as a world may still have it.
	touchedSenses, touchedParams []string
	// pending is what the NPC had under way when a parameter was last changed, or nil.
	pending *underWay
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
		{"turn_rate", "How fast it turns, in degrees a second", 1, 720, func(n *host.NPC) **float64 { return &n.TurnRate }},
		{headroom, "The height that it needs, in metres. The level is baked for each new one", 0.5, 4, func(n *host.NPC) **float64 { return &n.Headroom }},
	}
}

const headroom = "headroom"

// senses leaves out headroom on a grid, which has no ceilings.
func (r *run) senses() []sense {
	return slices.DeleteFunc(senses(), func(s sense) bool { return s.name == headroom && r.world.Level().Grid() != nil })
}

func (t *tuning) clone() *tuning {
	return &tuning{
		base: t.base, senses: maps.Clone(t.senses), params: maps.Clone(t.params),
		touchedSenses: slices.Clone(t.touchedSenses), touchedParams: slices.Clone(t.touchedParams),
	}
}

func (all tunings) forNewRun() tunings {
	next := tunings{}
	for name, t := range all {
		next[name] = t.clone()
	}
	return next
}

// over changes only what has been tuned, and leaves the rest as a plugin, a cue or an edit has made it.
func (t *tuning) over(npc host.NPC) host.NPC {
	for _, s := range senses() {
		if value, isSet := t.senses[s.name]; isSet {
			*s.field(&npc) = new(value.Number())
		} else if slices.Contains(t.touchedSenses, s.name) {
			*s.field(&npc) = *s.field(&t.base)
		}
	}
	for _, key := range t.touchedParams {
		value, isSet := t.params[key]
		if !isSet {
			value = t.base.Params.Get(key)
		}
		npc.Params = withField(npc.Params, key, value)
	}
	return npc
}

// withField takes the key away for a nil.
func withField(table abi.Value, key string, value abi.Value) abi.Value {
	fields := maps.Collect(table.Fields())
	fields[key] = value
	if value.IsNil() {
		delete(fields, key)
	}
	return abi.Table(fields)
}

// over keeps an input, as from a recording, from undoing a tuning.
func (all tunings) over(input host.Input) host.Input {
	if update, isUpdate := input.(host.Update); isUpdate && all[update.NPC.Name] != nil {
		update.NPC = all[update.NPC.Name].over(update.NPC)
		return update
	}
	return input
}

// yieldTo gives up each key that an edit to the scene has changed.
func (t *tuning) yieldTo(was, is host.NPC) {
	for _, s := range senses() {
		if edited := *s.field(&is); !reflect.DeepEqual(*s.field(&was), edited) {
			*s.field(&t.base) = edited
			delete(t.senses, s.name)
		}
	}
	if was.Behaviour != is.Behaviour {
		t.base.Behaviour, t.base.Params = is.Behaviour, is.Params
		clear(t.params)
	}
	for _, written := range []abi.Value{was.Params, is.Params} {
		for key := range written.Fields() {
			if edited := is.Params.Get(key); !edited.Equal(was.Params.Get(key)) {
				t.base.Params = withField(t.base.Params, key, edited)
				delete(t.params, key)
			}
		}
	}
}

// underWay is a move or a wait, which a behaviour began with the parameters that it had then.
type underWay struct {
	what  string
	ticks span
}

func (u *underWay) lasts(r *role, tick int) bool {
	if tick < u.ticks.first || tick > u.ticks.last || r.changes.latest(tick).Tick > u.ticks.first {
		return false
	}
	since := r.happenings.until(tick)[len(r.happenings.until(u.ticks.first)):]
	return !slices.ContainsFunc(since, func(h dated[happening]) bool { return h.Value.endsMove() })
}
