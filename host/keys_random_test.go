package host_test

import (
	"flag"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/npchost/npchost/abi"
	"github.com/npchost/npchost/abi/geom"
	"github.com/npchost/npchost/host"
)

var doorSeeds = flag.Int("door-seeds", 1, "how many houses of doors to try")

// busyHouse has NPCs with all kinds of keyring, who walk from room to room and are solid when they rest.
func busyHouse(t *testing.T, seed uint64) (host.Config, []string) {
	rows, doors := rooms(seed)
	random := geom.NewRand(seed, "house")
	npcs := keyHolders(func(int) geom.Vec3 { return middleOfRoom(random.IntN(16)) })
	npcs = slices.DeleteFunc(npcs, func(n host.NPC) bool { return *n.OpensDoors && random.IntN(4) > 0 })
	for i := range npcs {
		npcs[i].Avoid = nil
	}
	roam := plugin(func(npc abi.NPC, e *abi.Event) string {
		if e.Kind == abi.Enter || e.Name == "go" {
			npc.SetSolid(npc.Random() < 0.2)
			npc.MoveTo(middleOfRoom(int(16*npc.Random())), abi.Move{Speed: 1 + 5*npc.Random(), ArriveRadius: 0.4, Returnable: npc.Random() < 0.5})
		}
		return ""
	})
	return host.Config{
		Level: levelOf(t, strings.Join(rows, " ")), Doors: doors, NPCs: npcs, Seed: seed, TickRate: []int{20, 60, 8}[seed%3], Library: host.Plugins{"test": roam},
	}, rows
}

func TestNobodyPassesADoorThatIsShutToIt(t *testing.T) {
	onBoth(t, func(t *testing.T) {
		for seed := range uint64(*doorSeeds) {
			t.Run(fmt.Sprint(seed), func(t *testing.T) { tryBusyHouse(t, seed) })
		}
	})
}

func tryBusyHouse(t *testing.T, seed uint64) {
	config, rows := busyHouse(t, seed)
	r, broken, random := start(t, config), start(t, config), geom.NewRand(seed, "game")
	doors, rate := slices.Clone(config.Doors), config.TickRate
	for r.Tick() < 30*rate {
		var inputs []host.Input
		npc, door := config.NPCs[random.IntN(len(config.NPCs))], &doors[random.IntN(len(doors))]
		switch random.IntN(rate / 2) {
		case 0:
			door.Open = !door.Open && random.IntN(2) == 0
			inputs = append(inputs, host.SetDoor{ID: door.ID, Open: door.Open})
		case 1:
			inputs = append(inputs, host.Signal{To: npc.Name, Name: "go"})
		case 2:
			inputs = append(inputs, host.Shove{Name: npc.Name, By: random.InCircle(geom.Vec3{}, 1)})
		}
		r.step(inputs...)
		broken.step(inputs...)
		if random.IntN(3*rate) == 0 {
			broken = restore(t, config, must(broken.Save()))
		}
		for _, npc := range config.NPCs {
			at := r.at(npc.Name)
			if withShut(rows, doors, npc)[int(at.Z)][int(at.X)] == '#' || withShut(rows, r.Doors(), host.NPC{OpensDoors: new(false)})[int(at.Z)][int(at.X)] == '#' {
				t.Fatalf("on tick %d %s is at %v, in a wall or a door, after %v", r.Tick(), npc.Name, at, inputs)
			}
		}
	}
	if r.Hash() != broken.Hash() {
		t.Error("saves changed the run")
	}
	if len(r.story(host.EventAction)) < 3 {
		t.Errorf("only these doors were opened: %q", r.story(host.EventAction))
	}

	for _, npc := range config.NPCs {
		r.step(host.Remove{Name: npc.Name})
	}
	for i, door := range r.until(r.Tick() + rate).Doors() {
		if door.Open != doors[i].Open {
			t.Errorf("the door %s is not as the game left it", door.ID)
		}
	}
}

func TestOneWhoOpensDoorsWalksOnFromTooNearAWall(t *testing.T) {
	onBoth(t, func(t *testing.T) {
		random, level := geom.NewRand(1, "walls"), backEnd(t, field(10))
		for i := range 60 {
			corner := random.InCircle(geom.XZ(7, 4), 2)
			r := start(t, host.Config{
				Level: level, TickRate: 10, Library: host.Plugins{"test": walker(geom.XZ(1.5, 8.5), abi.Move{})},
				Doors: []host.Door{{ID: "door", From: corner, To: corner.Add(geom.XZ(0.5, 1.3))}},
				NPCs: []host.NPC{{
					Name: "npc", Behaviour: "test", At: geom.XZ(1.5, 1.5), Radius: new([]float64{0.35, 0.9}[i%2]),
					OpensDoors: new(true), Keys: []string{"brass"}[i/2%2:],
				}},
			})
			at := geom.XZ(10-0.3*random.Float64(), corner.Z+2*random.Float64())
			r.step(host.Place{Name: "npc", At: at})
			if r.until(150).count(host.EventArrived) != 1 {
				t.Errorf("from %v with a door at %v: %v, %s", at, corner, r.story(), must(r.Inspect("npc")).Doing)
			}
		}
	})
}
