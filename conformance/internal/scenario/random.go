package scenario

import (
	"fmt"
	"math"
	"time"

	"github.com/npchost/npchost/abi"
	"github.com/npchost/npchost/abi/geom"
	"github.com/npchost/npchost/host"
)

// dice makes up scenarios in the keep.
type dice struct {
	geom.Rand
	level *host.Level
}

func randoms(level *host.Level) []Scenario {
	all := make([]Scenario, 8)
	for i := range all {
		name := fmt.Sprint("random-", i+1)
		d := dice{geom.NewRand(1, name), level}
		all[i] = build(Stress, name, 20, "Three NPCs, two players and the game's doings, all drawn from a fixed seed.", d.parts(20)...)
		all[i].World.Seed = d.Uint64()
		if i >= 6 {
			tuned(Mixed)(&all[i])
			all[i].About += " Each parameter is at an extreme or its default."
		}
	}
	return all
}

// place returns a point on open ground, mostly west of the gate so that they meet.
func (d *dice) place() geom.Vec3 {
	for {
		p := geom.XZ(d.Between(4, 26), d.Between(3, 21))
		column, row, _ := d.level.Layout().CellAt(p)
		if cell := d.level.Cell(column, row); !cell.Solid && cell.Height >= 0 {
			return p
		}
	}
}

// tenths returns a number that is short enough to read in a report.
func (d *dice) tenths(low, high float64) float64 { return math.Round(10*d.Between(low, high)) / 10 }

func (d *dice) parts(seconds float64) []part {
	parts := []part{
		gate(), rate([]int{30, 60, 50}[d.IntN(3)]),
		mark(abi.Marker{Kind: abi.Path, ID: "route", Points: []geom.Vec3{d.place(), d.place(), d.place()}}),
		mark(abi.Marker{Kind: abi.Zone, ID: "zone", Points: []geom.Vec3{d.place()}, Radius: d.Between(2, 9)}),
		mark(abi.Marker{Kind: abi.Post, ID: "post", Points: []geom.Vec3{d.place()}, Facing: d.Between(0, 360)}),
	}
	npcs := []string{"ada", "bob", "cid"}
	for _, name := range npcs {
		p := d.place()
		parts = append(parts, npc(name, p.X, p.Z, d.Between(0, 360), wishes{
			"speed": d.tenths(1, 4), "chase_speed": d.tenths(2, 7), "start_index": float64(d.IntN(5)),
			"notice_time": d.tenths(0.2, 1), "give_up_time": d.tenths(0.5, 2), "look_time": d.tenths(0.5, 2),
			"move_delay_jitter": d.tenths(0, 1),
		}))
	}
	for _, name := range []string{"hero", "rogue"} {
		parts = append(parts, player(host.Player{Name: name, At: d.place(), Script: d.script(), Loop: true}))
	}
	for range 8 {
		parts = append(parts, at(d.Between(0.5, seconds), d.input(npcs[d.IntN(len(npcs))])))
	}
	return parts
}

func (d *dice) script() []host.Action {
	var script []host.Action
	for range 4 {
		to := d.place()
		script = append(script, goTo(to.X, to.Z, d.Between(2, host.PlayerRunSpeed)), host.Action{Interact: true})
		if d.IntN(2) == 0 {
			script = append(script, host.Action{Teleport: new(geom.XZ(38, 2))}, wait(d.Between(1, 5)), host.Action{Teleport: new(d.place())})
		}
	}
	return script
}

func (d *dice) input(npc string) host.Input {
	switch d.IntN(4) {
	case 0:
		return host.Noise{Name: "thud", At: d.place(), Range: d.Between(4, 20)}
	case 1:
		return host.SetDoor{ID: "gate", Open: d.IntN(2) == 0}
	case 2:
		return host.Shove{Name: npc, By: d.InCircle(geom.Vec3{}, 3)}
	}
	return host.Signal{Name: "hit", To: npc, From: "hero"}
}

// soak brings a new player every half minute, so that a table keyed by whom an
// NPC has met grows too. In between there is time to calm down.
func soak(length time.Duration, ticksInSecond int) Scenario {
	const round = 30
	seconds := length.Seconds()
	parts := []part{stockMarkers(), pair(), npc("cid", 16, 12, 180, nil), rate(ticksInSecond)}
	use := host.Action{Interact: true}
	for time := 1.0; time < seconds; time += round {
		name := fmt.Sprintf("guest-%04.0f", time)
		parts = append(parts,
			appear(time, name, 19, 12, goTo(16, 12.5, 4), use, goTo(10, 12, 4), use, goTo(14, 15, 4), use),
			at(time+4, host.Signal{Name: abi.SignalInteract, To: "bob", From: name}),
			at(time+5, host.Signal{Name: "hit", To: "ada", From: name}),
			at(time+6, host.Remove{Name: name}), noise(time+17, 12, 14), shove(time+26, 1, 0))
	}
	return build(Soak, "soak", seconds, "Three NPCs meet a new player twice a minute, for a long time.", parts...)
}

// LongGame is how long a plugin's memory must last.
const LongGame = 24 * time.Hour

// LongSoak returns the soak for the length of a long game, at a rate that makes that quick.
func (s *Scenario) LongSoak() *Scenario {
	long := soak(LongGame, 5)
	long.World.Level = s.World.Level
	return &long
}
