package host_test

import (
	"errors"
	"slices"
	"testing"

	"github.com/npchost/npchost/abi"
	"github.com/npchost/npchost/abi/geom"
	"github.com/npchost/npchost/host"
)

// failOnce wraps a plugin, and fails the nth call of one handler of one state, if that is in the first 40 s.
type failOnce struct {
	abi.Plugin
	state      string
	kind       abi.EventKind
	nth, calls int
}

type failOnceInstance struct {
	abi.Instance
	p *failOnce
}

type failOnceBrain struct {
	abi.Brain
	p *failOnce
}

func (p *failOnce) NewInstance(o abi.InstanceOptions) (abi.Instance, error) {
	in, err := p.Plugin.NewInstance(o)
	return failOnceInstance{in, p}, err
}

func (in failOnceInstance) NewBrain(params *abi.Params, memory []byte) (abi.Brain, error) {
	b, err := in.Instance.NewBrain(params, memory)
	return failOnceBrain{b, in.p}, err
}

func (b failOnceBrain) Handle(npc abi.NPC, e *abi.Event) (abi.Result, error) {
	if p := b.p; e.Kind == p.kind && p.Manifest().States[e.State].Name == p.state {
		if p.calls++; p.calls == p.nth && npc.Time() < 40 {
			return abi.Result{}, errors.New("injected")
		}
	}
	return b.Brain.Handle(npc, e)
}

// aftermath is how an NPC is long after a player's visit, and how it greets the next.
type aftermath struct {
	moves          bool
	state, prompt  string
	reacts, offers bool
}

func visit(t *testing.T, p abi.Plugin, stay int) (after aftermath) {
	npc := host.NPC{Name: "npc", Behaviour: "test", At: geom.XZ(10, 10), FOV: new(360.0)}
	if slices.ContainsFunc(p.Manifest().Params, func(p abi.Param) bool { return p.Name == "path" }) {
		npc.Params = abi.Table(map[string]abi.Value{"path": abi.String("beat")})
	}
	away := host.Place{Name: "hero", At: geom.XZ(59, 59)}
	r := start(t, host.Config{
		Level: field(60), TickRate: 10, Library: host.Plugins{"test": p}, NPCs: []host.NPC{npc},
		Markers: []abi.Marker{{ID: "beat", Points: []geom.Vec3{geom.XZ(10, 10), geom.XZ(14, 10)}}},
		Players: []host.Player{{Name: "hero", At: away.At}},
	})
	defer r.Close()
	come := func() { r.step(host.Place{Name: "hero", At: r.at("npc").Add(geom.XZ(0, 1.5))}) }
	r.until(100)
	come()
	r.step(host.Interact{Player: "hero"})
	r.until(101 + stay).step(away)
	at := r.until(500).at("npc")
	for r.Tick() < 600 {
		r.step()
		after.moves = after.moves || r.at("npc") != at
	}
	before, _ := r.Body("npc")
	after.state, after.prompt = before.State, before.Prompt
	come()
	for r.Tick() < 640 {
		r.step()
		body, _ := r.Body("npc")
		after.reacts, after.offers = after.reacts || body.State != before.State, after.offers || body.Prompt != ""
	}
	return after
}

func TestNoSingleFaultLeavesAMarkOnABuiltIn(t *testing.T) {
	for _, name := range []string{"guard", "patrol", "roam", "stand", "still", "prowl", "chase", "defend", "flee", "talk", "shuttle", "emote", "wander", "orbit"} {
		sound := builtin(name)
		for _, stay := range []int{3, 12, 60} {
			want := visit(t, sound, stay)
			for _, state := range sound.Manifest().States {
				for kind := abi.Enter; kind < abi.Reloaded; kind++ {
					for nth := 1; nth <= 2 && state.Handles.Has(kind); nth++ {
						if got := visit(t, &failOnce{Plugin: sound, state: state.Name, kind: kind, nth: nth}, stay); got != want {
							t.Errorf("%s, visited for %d ticks, with a fault in call %d of %s.%s: %+v, want %+v", name, stay, nth, state.Name, kind, got, want)
						}
					}
				}
			}
		}
	}
}
