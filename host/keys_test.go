package host_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/npchost/npchost/abi"
	"github.com/npchost/npchost/abi/geom"
	"github.com/npchost/npchost/host"
)

var (
	doorStory      = []host.EventKind{host.EventDoor, host.EventAction, host.EventActionEnd, host.EventArrived, host.EventBlocked, host.EventLog, host.EventFault, host.EventSignal}
	inYard, inShop = geom.XZ(1.5, 3.5), geom.XZ(11.5, 3.5)
)

func doorAt(id string, column, row int, key string) host.Door {
	corner := geom.XZ(float64(column), float64(row))
	return host.Door{ID: id, From: corner, To: corner.Add(geom.XZ(1, 1)), Key: key}
}

// shop has one door between a yard and a room. Its NPCs walk to each point that they are signalled.
func shop(t testing.TB, npcs ...host.NPC) host.Config {
	const wall = "......#...... "
	for i := range npcs {
		npcs[i].Behaviour = "test"
	}
	return host.Config{
		Level: levelOf(t, strings.Repeat(wall, 3)+"............. "+strings.Repeat(wall, 3)), Doors: []host.Door{doorAt("shop", 6, 3, "Brass")}, NPCs: npcs,
		Library: host.Plugins{"test": plugin(func(npc abi.NPC, e *abi.Event) string {
			switch goal, isPoint := e.Data.Point(); {
			case e.Kind == abi.Acted:
				npc.Log(fmt.Sprint("acted ", e.Name, " ", e.Reason))
			case isPoint:
				npc.MoveTo(goal, abi.Move{Returnable: true})
			case e.Name == "follow":
				npc.Follow(e.Entity.ID, abi.Move{ArriveRadius: 1})
			case e.Name == "open" || e.Name == "close":
				npc.SetDoor(e.Data.Text(), e.Name == "open")
			case e.Kind == abi.Enter:
				npc.Watch("", abi.Watch{Radius: 50})
			}
			return ""
		}, abi.Acted)},
	}
}

func withKey(name string, at geom.Vec3) host.NPC {
	return host.NPC{Name: name, At: at, OpensDoors: new(true), Keys: []string{"brass"}}
}

func sendTo(name string, goal geom.Vec3) host.Signal {
	return host.Signal{To: name, Name: "go", Data: abi.Point(goal)}
}

// wantPlot is want without the ticks, and without the test's own signals.
func (r *run) wantPlot(lines ...string) {
	r.t.Helper()
	var got []string
	for _, e := range r.events {
		if slices.Contains(doorStory, e.Kind) && (e.Kind != host.EventSignal || e.Name == abi.SignalShoved) {
			got = append(got, strings.Join(strings.Fields(fmt.Sprintln(e.NPC, e.Kind, e.Name, e.State, e.Outcome, e.Reason, e.Text, e.Message)), " "))
		}
	}
	if r.events = nil; !slices.Equal(got, lines) {
		r.t.Errorf("got\n  %s\nwant\n  %s", strings.Join(got, "\n  "), strings.Join(lines, "\n  "))
	}
}

// watchDoor runs for some seconds, and checks that no body is ever in the shop's door while that is shut.
func (r *run) watchDoor(seconds int) {
	r.t.Helper()
	for range seconds * r.TickRate() {
		r.step()
		for b := range r.Bodies() {
			if p := b.Position; !r.Doors()[0].Open && p.Distance(geom.XZ(min(max(p.X, 6), 7), min(max(p.Z, 3), 4))) < 0.2 {
				r.t.Fatalf("on tick %d %s is at %v, in the shut door", r.Tick(), b.Name, p)
			}
		}
	}
}

var opening = []string{"a action door", "door shop open", "a action_end door done"}

func testARouteOpensADoorAndLeavesItAsItWas(t *testing.T) {
	for _, rate := range []int{60, 5} {
		config := shop(t, withKey("a", inYard))
		config.TickRate = rate
		r := start(t, config)
		r.step(sendTo("a", inShop))
		r.watchDoor(8)
		r.wantPlot(append(opening, "door shop closed", "a arrived")...)

		r.step(host.SetDoor{ID: "shop", Open: true}, sendTo("a", inYard))
		r.watchDoor(8)
		r.wantPlot("door shop open", "a arrived")

		r.step(sendTo("a", inShop))
		r.step(host.SetDoor{ID: "shop"})
		r.watchDoor(8)
		r.wantPlot(slices.Concat([]string{"door shop closed"}, opening, []string{"door shop closed", "a arrived"})...)

		for goal, want := range map[float64]string{7.1: "a arrived", 6.5: "a arrived nearest"} {
			r.step(sendTo("a", geom.XZ(goal, 3.5)))
			r.watchDoor(4)
			r.wantPlot(want)
		}
	}
	for name, npc := range map[string]host.NPC{"no key": {OpensDoors: new(true)}, "another key": {OpensDoors: new(true), Keys: []string{"iron"}}, "opens none": {Keys: []string{"brass"}}} {
		t.Run(name, func(t *testing.T) {
			npc.Name, npc.At = "a", inYard
			r := start(t, shop(t, npc))
			r.step(sendTo("a", inShop))
			r.until(5).wantPlot("a blocked unreachable")
			r.step(host.Update{NPC: shop(t, withKey("a", inYard)).NPCs[0]}, sendTo("a", inShop))
			r.until(500).wantPlot(append(opening, "door shop closed", "a arrived")...)
		})
	}
}

// rooms is a square of 4 by 4 rooms, with a door in most of their walls.
func rooms(seed uint64) (rows []string, doors []host.Door) {
	random := geom.NewRand(seed, "rooms")
	for z := range 15 {
		row := []byte(strings.Repeat(".", 15))
		for x := range row {
			switch isGap := x%4 == 3 && z%4 == 1 || z%4 == 3 && x%4 == 1; {
			case isGap && random.IntN(8) > 0:
				door := doorAt(fmt.Sprint(x, "-", z), x, z, []string{"", "", "k0", "k1", "k2", "k3", "k4", "k5"}[random.IntN(8)])
				door.Obstacle = door.Key == "" && random.IntN(4) == 0
				doors = append(doors, door)
			case x%4 == 3 || z%4 == 3:
				row[x] = '#'
			}
		}
		rows = append(rows, string(row))
	}
	return rows, doors
}

// withShut walls up the shut doors that an NPC cannot open.
func withShut(rows []string, doors []host.Door, npc host.NPC) []string {
	rows = slices.Clone(rows)
	for _, d := range doors {
		if x, z := int(d.From.X), int(d.From.Z); !d.Open && (!*npc.OpensDoors || d.Obstacle || d.Key != "" && !slices.Contains(npc.Keys, d.Key)) {
			rows[z] = rows[z][:x] + "#" + rows[z][x+1:]
		}
	}
	return rows
}

// keyHolders gives each of 64 NPCs its own ring of keys, which is more than a world has classes.
func keyHolders(at func(i int) geom.Vec3) (npcs []host.NPC) {
	for ring := range 64 {
		npc := host.NPC{Name: fmt.Sprint("n", ring), Behaviour: "test", At: at(ring), OpensDoors: new(ring != 63), Avoid: new(false)}
		for key := range 6 {
			if ring>>key&1 != 0 {
				npc.Keys = append(npc.Keys, fmt.Sprint("k", key))
			}
		}
		npcs = append(npcs, npc)
	}
	return npcs
}

func middleOfRoom(room int) geom.Vec3 {
	return geom.XZ(float64(room%4*4)+1.5, float64(room/4%4*4)+1.5)
}

func testQueriesAgreeWithDijkstraOnWhoseKeysFit(t *testing.T) {
	rows, doors := rooms(1)
	npcs, reached := keyHolders(middleOfRoom), 0
	r := start(t, host.Config{Level: levelOf(t, strings.Join(rows, " ")), Doors: doors, NPCs: npcs, Limits: abi.Limits{TickCalls: 1000}, Library: host.Plugins{"test": plugin(func(npc abi.NPC, e *abi.Event) string {
		self := npc.Self()
		if e.Kind != abi.Signal {
			return ""
		}
		walks := dijkstra(withShut(rows, doors, npcs[self.ID-1]), [2]int{int(self.Position.X), int(self.Position.Z)})
		walkTo := func(p geom.Vec3) (float64, bool) {
			walk, found := walks[[2]int{int(p.X), int(p.Z)}]
			return walk, found
		}
		for room := range 16 {
			goal := middleOfRoom(room)
			want, isReached := walkTo(goal)
			if got, found := npc.PathLength(goal); found != isReached || got > want+0.5 || got < want*0.8 {
				t.Errorf("%s: the walk to %v is %g, %v, but by Dijkstra %g, %v", self.Name, goal, got, found, want, isReached)
			}
			if found := npc.FindPoints(abi.Search{Center: goal, HasCenter: true, Radius: 1, Count: 1}); len(found) > 0 != isReached {
				t.Errorf("%s: round %v it found %v", self.Name, goal, found)
			}
			if isReached {
				reached++
			}
		}
		if p, found := npc.RandomPoint(self.Position, 12); !found {
			t.Errorf("%s has no random point", self.Name)
		} else if _, isReached := walkTo(p); !isReached {
			t.Errorf("%s cannot reach its random point %v", self.Name, p)
		}
		return ""
	})}})
	r.step(host.Signal{Name: "ask"})
	changes := []host.Input{host.RemoveDoor{ID: doors[0].ID}}
	for i := 1; i < len(doors); i += 3 {
		doors[i].Open, changes = true, append(changes, host.SetDoor{ID: doors[i].ID, Open: true})
	}
	doors = doors[1:]
	r.step(append(changes, host.Signal{Name: "ask"})...)
	if r.want(faults); reached < 400 || reached > 1700 {
		t.Errorf("%d of 2048 walks are possible, which tests little", reached)
	}
}

func TestManyKeyRingsWalkAlikeOnAnyNumberOfWorkers(t *testing.T) {
	onBoth(t, func(t *testing.T) {
		rows, doors := rooms(2)
		config := host.Config{Level: levelOf(t, strings.Join(rows, " ")), Doors: doors, NPCs: keyHolders(middleOfRoom), TickRate: 20, Limits: abi.Limits{PathNodes: 300}}
		goalOf := func(id abi.EntityID) geom.Vec3 { return middleOfRoom(int(id) * 7) }
		config.Library = host.Plugins{"test": onEnter(func(npc abi.NPC) { npc.MoveTo(goalOf(npc.Self().ID), abi.Move{Speed: 4}) })}
		r := start(t, config).until(2)
		config.Workers = 3
		other := restore(t, config, must(r.Save()))
		if r.until(500).Hash() != other.until(500).Hash() {
			t.Error("a restored world on three workers has another hash")
		}
		for i, npc := range config.NPCs {
			goal := goalOf(abi.EntityID(i + 1))
			_, isReached := dijkstra(withShut(rows, doors, npc), [2]int{int(npc.At.X), int(npc.At.Z)})[[2]int{int(goal.X), int(goal.Z)}]
			if at := r.at(npc.Name); at.Distance(goal) < 0.01 != isReached {
				t.Errorf("%s is at %v, and Dijkstra says %v of %v", npc.Name, at, isReached, goal)
			}
		}
		if slices.ContainsFunc(r.Doors(), func(d host.Door) bool { return d.Open }) {
			t.Error("a door was left open")
		}
	})
}

func testACrowdPassesADoorBothWaysAcrossSaves(t *testing.T) {
	var npcs []host.NPC
	var orders []host.Input
	for i := range 8 {
		at := geom.XZ(2.5+float64(i%2*8), 1.5+float64(i/2))
		npcs = append(npcs, withKey(fmt.Sprint("n", i), at))
		orders = append(orders, sendTo(npcs[i].Name, geom.XZ(14-at.X-float64(i%2*2), at.Z)))
	}
	config := shop(t, npcs...)
	config.TickRate = 30
	r, broken := start(t, config), start(t, config)
	r.step(orders...)
	r.watchDoor(40)
	for broken.step(orders...); broken.Tick() < 300; broken.until(broken.Tick() + 7) {
		broken = restore(t, config, must(broken.Save()))
	}
	if broken.until(r.Tick()).Hash() != r.Hash() {
		t.Error("saves changed the run")
	}
	if got := r.story(endings...); len(got) != 8 || slices.ContainsFunc(got, func(line string) bool { return !strings.HasSuffix(line, "arrived") }) {
		t.Errorf("the moves ended as %q", got)
	}
	if r.Doors()[0].Open || len(r.Acts()) > 0 || len(r.story(host.EventLog)) > 0 {
		t.Errorf("the door is %v, with the actions %v, and scripts heard %q", r.Doors(), r.Acts(), r.story(host.EventLog))
	}
}

func testADoorShutsWhateverBecomesOfWhoOpenedIt(t *testing.T) {
	for name, c := range map[string]struct {
		input         host.Input
		early, midway []string
	}{
		"removed":     {host.Remove{Name: "a"}, []string{"a action_end door cancelled"}, []string{"door shop closed"}},
		"turned back": {sendTo("a", inYard), []string{"a action_end door cancelled", "a arrived"}, []string{"door shop closed", "a arrived"}},
		"opened":      {host.SetDoor{ID: "shop", Open: true}, []string{"door shop open", "a action_end door cancelled", "a arrived"}, []string{"a arrived"}},
		"taken out":   {host.RemoveDoor{ID: "shop"}, []string{"door shop removed", "a action_end door cancelled", "a arrived"}, []string{"door shop removed", "a arrived"}},
		"slammed": {host.SetDoor{ID: "shop"}, append(opening[1:], "door shop closed", "a arrived"),
			slices.Concat([]string{"door shop closed", "a signal shoved"}, opening, []string{"door shop closed", "a arrived"})},
	} {
		t.Run(name, func(t *testing.T) {
			for _, isMidway := range []bool{false, true} {
				r := start(t, shop(t, withKey("a", inYard)))
				r.step(sendTo("a", inShop))
				for r.Tick() < 600 && (isMidway && r.at("a").X < 6.2 || !isMidway && len(r.Acts()) == 0) {
					r.step()
				}
				r.events = nil
				r.step(c.input)
				if r.until(600); isMidway {
					r.wantPlot(c.midway...)
				} else {
					r.wantPlot(c.early...)
				}
			}
		})
	}
}

func testTheGameMayPlayADoor(t *testing.T) {
	config := shop(t, withKey("a", inYard))
	config.Performs = []string{"door"}
	r := start(t, config)
	r.step(sendTo("a", inShop))
	r.watchDoor(15)
	r.step(host.Finish{Name: "a", ID: r.Acts()[0].ID, Failed: true})
	r.watchDoor(1)
	r.wantPlot("a action door", "a action_end door failed", "a blocked stuck")

	r.step(sendTo("a", inShop))
	r.watchDoor(1)
	r = restore(t, config, must(r.Save()))
	r.step(host.Finish{Name: "a", ID: r.Acts()[0].ID})
	r.watchDoor(4)
	r.wantPlot(append(opening[1:], "door shop closed", "a arrived")...)
}

func testADoorThatIsAjarServesPlayersButNoOtherRoute(t *testing.T) {
	config := shop(t, withKey("a", geom.XZ(5.5, 3.5)), host.NPC{Name: "b", At: geom.XZ(1.5, 0.5)})
	config.Players = []host.Player{{Name: "hero", At: geom.XZ(4.5, 3.5)}}
	r := start(t, config)
	r.step(sendTo("a", inShop))
	for r.Tick() < 300 && r.at("hero").X < 6.5 {
		r.step(host.Walk{Name: "hero", Velocity: geom.XZ(min(r.at("a").X-5.5, 1)*3, 0)})
	}
	r.step(sendTo("b", inShop))
	r.until(400).wantPlot(append(opening, "b blocked unreachable", "a arrived")...)
	for range 60 {
		r.step(host.Walk{Name: "hero", Velocity: geom.XZ(2, 0)})
	}
	if r.wantPlot("door shop closed"); r.at("hero").X < 8 {
		t.Errorf("the player is at %v", r.at("hero"))
	}
}

func testAFollowerComesThroughItsDoors(t *testing.T) {
	config := shop(t, withKey("a", inYard), host.NPC{Name: "b", At: geom.XZ(1.5, 0.5), OpensDoors: new(true)})
	config.Players = []host.Player{{Name: "hero", At: geom.XZ(11.5, 5.5)}}
	r := start(t, config).until(2)
	r.step(host.Signal{Name: "follow", From: "hero"})
	r.watchDoor(8)
	if r.wantPlot(append(opening, "door shop closed")...); r.at("a").Distance(r.at("hero")) > 1.01 || r.at("b").X > 6 {
		t.Errorf("the one with the key is at %v, and the other at %v", r.at("a"), r.at("b"))
	}
}

func testSetDoorNeedsReachAndTheKey(t *testing.T) {
	config := shop(t, withKey("a", geom.XZ(5.5, 3.5)), withKey("far", inYard), host.NPC{Name: "thief", At: geom.XZ(7.5, 3.5), OpensDoors: new(true)})
	config.Doors = append(config.Doors, doorAt("crate", 5, 2, ""))
	config.Doors[1].Obstacle = true
	r := start(t, config)
	for _, c := range [][2]string{{"far", "shop"}, {"thief", "shop"}, {"a", "crate"}, {"a", "nowhere"}} {
		r.step(host.Signal{To: c[0], Name: "open", Data: abi.String(c[1])})
		r.step()
		r.wantPlot(c[0]+" action door", c[0]+" action_end door failed", c[0]+" log acted door failed")
	}
	r.step(host.Signal{To: "a", Name: "open", Data: abi.String("SHOP")}, sendTo("a", inShop))
	r.watchDoor(5)
	r.wantPlot(append(opening, "a log acted door", "a arrived")...)
	r.step(host.Signal{To: "thief", Name: "close", Data: abi.String("shop")}, host.Place{Name: "a", At: geom.XZ(4.5, 3.5)}, host.Signal{To: "a", Name: "close", Data: abi.String("shop")})
	if r.watchDoor(2); r.Doors()[0].Open {
		t.Error("the door is still open")
	}
}

func TestAWideBodyOpensBothLeavesOfAGate(t *testing.T) {
	onBoth(t, func(t *testing.T) {
		const wall, gap = "......#...... ", "............. "
		ogre := withKey("a", geom.XZ(1.5, 1.5))
		ogre.Radius = new(0.8)
		config := shop(t, ogre)
		config.Level = levelOf(t, strings.Repeat(wall, 3)+gap+gap+strings.Repeat(wall, 2))
		for key, want := range map[string]string{"brass": "arrived", "iron": "blocked unreachable"} {
			config.Doors = []host.Door{doorAt("left", 6, 3, ""), doorAt("right", 6, 4, key)}
			r := start(t, config)
			r.step(sendTo("a", inShop))
			if r.until(700).wantEnding(want); len(r.story(host.EventDoor)) != map[string]int{"brass": 4}[key] {
				t.Errorf("with the key %s the doors went %q", key, r.story(host.EventDoor))
			}
		}
	})
}

func TestDoorsAndPlacesBelongToOneFloor(t *testing.T) {
	config := shop(t, withKey("a", xyz(2, 0, 6)))
	config.Level, config.Doors = house(), []host.Door{{ID: "shop", From: xyz(6, 3, 0), To: xyz(6.1, 3, 12)}}
	r := start(t, config)
	r.step(sendTo("a", xyz(6.5, 0, 6)))
	r.until(200).step(host.Signal{To: "a", Name: "open", Data: abi.String("shop")})
	r.until(210).wantPlot("a arrived", "a action door", "a action_end door failed", "a log acted door failed")
	r.step(sendTo("a", xyz(2, 3, 6)))
	r.until(1200).wantPlot(slices.Concat([]string{"a action ladder", "a action_end ladder done"}, opening, []string{"door shop closed", "a arrived"})...)

	_, ask := asker(t, host.Config{Level: house()}, host.NPC{At: xyz(10, 0, 8)})
	ask(func(npc abi.NPC) {
		found := npc.FindPoints(abi.Search{Center: xyz(10, 3, 8), HasCenter: true, Radius: 1.5})
		if len(found) == 0 || slices.ContainsFunc(found, func(p abi.Place) bool { return p.Position.Y < 2.9 }) {
			t.Errorf("upstairs it found %v", found)
		}
	})
}

// withDoors gives a garrison a door on the way of each of its first guards, and lets all open doors.
func withDoors(config host.Config, doors int, hasKeys bool) host.Config {
	config.NPCs = slices.Clone(config.NPCs)
	for i := range config.NPCs {
		config.NPCs[i].OpensDoors = new(true)
	}
	for i, path := range config.Markers[:doors] {
		middle := path.Points[0].Lerp(path.Points[1], 0.5)
		door := host.Door{ID: path.ID, From: middle.Sub(geom.XZ(1, 0)), To: middle.Add(geom.XZ(1, 0.1))}
		if hasKeys {
			door.Key, config.NPCs[i].Keys = path.ID, []string{path.ID}
		}
		config.Doors = append(config.Doors, door)
	}
	return config
}

func TestWalkersWhoOpenDoorsAllocateNothingBetweenThem(t *testing.T) {
	config := shop(t, withKey("a", inYard))
	r := start(t, config)
	r.step(sendTo("a", inShop))
	if r.until(20); testing.AllocsPerRun(120, func() { must(r.Step()) }) > 0 || len(r.Acts()) != 1 {
		t.Errorf("walking up to a door allocates, or the actions are %v", r.Acts())
	}
}

func BenchmarkDoors(b *testing.B) {
	plain := garrison(aftershock(b, 1, 1), builtin("guard"), 10_000, 32, false)
	shut := plain
	shut.Doors = withDoors(plain, 500, false).Doors
	compare(b, []string{"shut", "doorless", "opened", "keyed"}, shut, withDoors(plain, 0, false), withDoors(plain, 500, false), withDoors(plain, 500, true))
}
