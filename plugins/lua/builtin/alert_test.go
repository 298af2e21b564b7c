package builtin_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/npchost/npchost/abi/geom"
	"github.com/npchost/npchost/host"
)

var calmStates = map[string]string{"guard": "patrol", "patrol": "patrol", "roam": "roam", "stand": "stand", "still": "still"}

func (p *play) ahead(distance float64) geom.Vec3 {
	return p.ada().Position.Add(geom.Direction(p.ada().Facing).Scale(distance))
}

func TestAlertCycle(t *testing.T) {
	for name, calm := range calmStates {
		t.Run(name, func(t *testing.T) {
			p := start(t, alone(name, ""))
			p.run(1)
			p.place(p.ahead(9))
			about(t, "speed in notice", topSpeed(p.run(0.4)), 0, 0)
			about(t, "speed in chase", topSpeed(p.run(3)), 6, 1e-6)
			p.step(host.Remove{Name: "hero"})
			p.run(6)
			p.wantTexts(host.EventState, calm+" notice chase give_up "+calm)
			states := p.events(host.EventState)
			about(t, "ticks in notice", float64(states[2].Tick-states[1].Tick), 30, 0)
			about(t, "ticks from lost to give_up", float64(states[3].Tick-p.events(host.EventLost)[0].Tick), 180, 0)
			about(t, "ticks in give_up", float64(states[4].Tick-states[3].Tick), 120, 6)
			if emits := p.events(host.EventEmit); len(emits) != 1 || emits[0].Name != "caught" {
				t.Errorf("emitted %v, want one caught", emits)
			}
		})
	}
}

func TestNoisesAndReportsAlertOnlyTheHostile(t *testing.T) {
	for name, calm := range calmStates {
		for params, want := range map[string]string{"": calm + " notice give_up", "hostile = false": calm} {
			t.Run(name+" "+params, func(t *testing.T) {
				p := start(t, alone(name, params))
				p.step(host.Noise{At: fromHome(-5, 0), Range: 10})
				p.run(1)
				p.wantTexts(host.EventState, want)

				p = start(t, field(60)+npc("ada", name, 40, 40, params)+"squad = \"red\"\n"+
					npc("bob", "still", 5, 1, "")+"squad = \"red\"\n"+player("hero", 12, 1))
				p.run(1.5)
				p.wantTexts(host.EventState, want)
			})
		}
		p := start(t, alone(name, "hostile = false"))
		p.run(1)
		p.place(p.ahead(5))
		p.run(1)
		p.wantTexts(host.EventState, calm)
		about(t, name+"'s sightings", float64(len(p.events(host.EventSeen))), 1, 0)
	}
}

const square = "[[path]]\nid = \"square\"\npoints = [[40, 30], [40, 40], [30, 40], [30, 30]]\n"

func TestGuardAndPatrolWalkTheirPath(t *testing.T) {
	corners := []geom.Vec3{geom.XZ(40, 30), geom.XZ(40, 40), geom.XZ(30, 40), geom.XZ(30, 30)}
	for name, radius := range map[string]float64{"guard": 0.5, "patrol": 1.2} {
		p := start(t, alone(name, `path = "square", start_index = 1`)+square)
		track := p.run(300)
		about(t, name+"'s speed", topSpeed(track), 2.2, 1e-6)
		between(t, name+"'s arrivals", float64(len(p.events(host.EventArrived))), 30, 80)
		for i, arrival := range p.events(host.EventArrived) {
			about(t, name+"'s distance on arrival", track[arrival.Tick-2].Position.Distance(corners[(i+1)%4]), radius, 0.04)
		}
		if name == "patrol" {
			spans(t, "pause", pauses(track), 2, 5)
		} else {
			about(t, "the guard's pauses", float64(len(pauses(track))), 0, 0)
		}
	}
}

func TestStandReturnsToItsPost(t *testing.T) {
	post := fromHome(1, 0)
	p := start(t, alone("stand", `post = "gate"`)+"[[post]]\nid = \"gate\"\nat = [31.5, 30.5]\nfacing = 90\n")
	p.run(2)
	p.wantAt(post, 90)
	p.step(host.Shove{Name: "ada", By: geom.XZ(1.5, 0)})
	p.run(3)
	p.wantAt(fromHome(2.5, 0), 90)
	p.step(host.Shove{Name: "ada", By: geom.XZ(0.1, 0)})
	about(t, "speed", topSpeed(p.run(3)), 2.2, 1e-6)
	p.wantAt(post, 90)
	p.step(host.Noise{At: fromHome(-5, 0), Range: 10})
	p.run(12)
	p.wantTexts(host.EventState, "stand notice give_up stand")
	p.wantAt(post, 90)
}

func TestHomeIsRegainedOnceADoorOpens(t *testing.T) {
	for _, name := range []string{"stand", "defend"} {
		for _, door := range []float64{2, 8} {
			p := start(t, level("..............")+npc("ada", name, 0.5, 0.5, ""))
			p.step()
			p.step(host.Shove{Name: "ada", By: geom.XZ(12, 0)}, host.Door{ID: "door", From: geom.XZ(door, 0), To: geom.XZ(door+1, 1)})
			p.run(7)
			p.step(host.SetDoor{ID: "door", Open: true})
			p.run(10)
			p.wantAt(geom.XZ(0.5, 0.5), 0)
		}
	}
}

func TestStillStaysWhereItIsLeft(t *testing.T) {
	p := start(t, alone("still", ""))
	p.step(host.Shove{Name: "ada", By: geom.XZ(3, 0)})
	p.run(5)
	p.wantAt(fromHome(3, 0), 0)
	p.step(host.Noise{At: fromHome(8, 0), Range: 10})
	p.run(20)
	p.wantState("still")
	p.wantAt(fromHome(7.5, 0), 0)
}

func TestRoamKeepsItsDistances(t *testing.T) {
	p := start(t, field(60)+npc("bob", "roam", 25, 30, "")+npc("ada", "roam", home.X, home.Z, "")+npc("cy", "idle", 35, 30, ""))
	var track []host.Body
	var reaches []float64
	var last geom.Vec3
	for range 600 * rate {
		from := p.ada().Position
		bob, _ := p.Body("bob")
		p.step()
		p.trace = p.trace[:0]
		track = append(track, p.ada())
		goal, walking := p.goal("ada")
		if !walking || goal == last {
			continue
		}
		last, reaches = goal, append(reaches, goal.Distance(home))
		between(t, "length of a walk", goal.Distance(from), 3, 24)
		between(t, "distance from one who stands", goal.Distance(geom.XZ(35, 30)), 6, 60)
		between(t, "distance from one who roams", goal.Distance(bob.Position), 6, 60)
		if reserved, walking := p.goal("bob"); walking {
			between(t, "distance from a reserved point", goal.Distance(reserved), 6, 60)
		}
	}
	spans(t, "distance from home", reaches, 0, 12)
	spans(t, "pause", pauses(track), 2, 5)
	about(t, "speed", topSpeed(track), 2.2, 1e-6)
}

func zone(x, z, radius float64) string {
	return fmt.Sprintf("[[zone]]\nid = \"yard\"\ncenter = [%v, %v]\nradius = %v\n", x, z, radius)
}

func TestRoamRelaxesItsFiltersAndSaysSoOnce(t *testing.T) {
	for filter, rest := range map[string]string{
		"min_radius": zone(45, 30, 1),
		"separation": zone(45, 30, 5) + npc("cy", "idle", 45, 30, ""),
	} {
		p := start(t, alone("roam", `zone = "yard"`)+rest)
		p.run(90)
		if logs := p.events(host.EventLog); len(logs) != 1 || !strings.Contains(logs[0].Text, filter) {
			t.Errorf("logged %q, want one line about %s", p.texts(host.EventLog), filter)
		}
		between(t, "arrivals", float64(len(p.events(host.EventArrived))), 10, 45)
		between(t, "distance from the zone's centre", p.ada().Position.Distance(geom.XZ(45, 30)), 0, 5)
	}
}

func TestRoamAndASealedRoom(t *testing.T) {
	open, wall, room := []string{"................"}, []string{"....########...."}, []string{"....#......#...."}
	rows := level(slices.Concat(open, open, wall, room, room, room, room, wall, open, open)...)
	p := start(t, rows+zone(8, 5, 8)+npc("ada", "roam", 0.5, 0.5, `zone = "yard", move_delay = 0, move_delay_jitter = 0`))
	for range 200 * rate {
		p.step()
		if goal, _ := p.goal("ada"); goal.X > 4 && goal.X < 12 && goal.Z > 2 && goal.Z < 8 {
			t.Fatalf("it heads for %v", goal)
		}
	}
	between(t, "arrivals", float64(len(p.events(host.EventArrived))), 25, 200)
	for _, event := range slices.Concat(p.events(host.EventArrived), p.events(host.EventBlocked), p.events(host.EventLog)) {
		if event.Reason+event.Text != "" {
			t.Errorf("it picked a point in the room: %+v", event)
		}
	}

	p = start(t, rows+zone(8, 5, 2)+npc("ada", "roam", 0.5, 0.5, `zone = "yard"`))
	p.run(30)
	p.wantTexts(host.EventLog, "no reachable place to roam to; is the zone walled off?")
}
