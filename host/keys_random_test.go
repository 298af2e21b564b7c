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
