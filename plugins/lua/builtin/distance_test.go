package builtin_test

import (
	"testing"

	"github.com/npchost/npchost/abi/geom"
	"github.com/npchost/npchost/host"
)

func TestRadiiAndTheirRelease(t *testing.T) {
	for _, c := range []struct {
		name, calm, roused string
		radius             float64
	}{
		{"prowl", "prowl", "chase", 3.6}, {"chase", "idle", "chase", 9}, {"defend", "defend", "chase", 6}, {"flee", "idle", "flee", 6},
	} {
		t.Run(c.name, func(t *testing.T) {
			p := start(t, alone(c.name, ""))
			p.run(0.1)
			for _, step := range []struct {
				distance float64
				want     string
			}{
				{c.radius + 0.01, c.calm}, {c.radius - 0.01, c.roused}, {1.15*c.radius - 0.01, c.roused},
				{1.15*c.radius + 0.01, c.calm}, {c.radius + 0.01, c.calm},
			} {
				if c.name == "defend" {
					p.place(fromHome(-step.distance, 0))
				} else {
					p.hold(-step.distance)
				}
				p.wantState(step.want)
			}
			p.hold(-3)
			about(t, "speed", topSpeed(p.run(0.5)), 2.2, 1e-6)
		})
		t.Run(c.name+" needs_sight", func(t *testing.T) {
			p := start(t, alone(c.name, "needs_sight = true"))
			p.run(0.1)
			p.hold(-3)
			p.wantState(c.calm)
			p.place(p.ahead(3))
			p.wantState(c.roused)
			p.run(0.6)
			p.wantTexts(host.EventState, c.calm+" "+c.roused)
		})
	}
}

func TestChaseTakesTheNearestAndThenTheOther(t *testing.T) {
	p := start(t, field(60)+npc("ada", "chase", home.X, home.Z, "")+player("far", 26, 30.5)+player("hero", 33.5, 30.5))
	p.run(3)
	p.wantAt(fromHome(2.3, 0), 0)
	p.step(host.Remove{Name: "hero"})
	p.run(1)
	p.wantState("chase")
	p.step(host.Remove{Name: "far"})
	p.wantState("idle")
	about(t, "speed when idle", topSpeed(p.run(1)), 0, 0)
	between(t, "x after turning back", p.ada().Position.X, 30, 31)
}

func TestDefendWalksBack(t *testing.T) {
	p := start(t, alone("defend", ""))
	p.place(fromHome(0, 5.5))
	p.run(4)
	p.wantAt(fromHome(0, 4.8), 90)
	p.place(fromHome(0, 7))
	p.run(4)
	p.wantAt(home, 0)
	p.step(host.Shove{Name: "ada", By: geom.XZ(0, 3)})
	p.run(3)
	p.wantAt(home, 0)
	p.wantTexts(host.EventState, "defend chase defend")
}

func TestOrbitAndProwlCircleHome(t *testing.T) {
	for name, speed := range map[string]float64{"orbit": 2.2, "prowl": 1.1} {
		p := start(t, alone(name, ""))
		p.run(4)
		track, turned := p.run(30), 0.0
		for i, body := range track[1:] {
			about(t, name+"'s distance from home", body.Position.Distance(home), 3, 0.02)
			turned += geom.TurnBetween(geom.Bearing(track[i].Position.Sub(home)), geom.Bearing(body.Position.Sub(home)))
		}
		about(t, name+"'s speed", meanSpeed(track), speed, 0.01)
		about(t, name+"'s degrees", turned, speed*30/3*57.296, 5)
	}
}

func TestOrbitGoesOnPastAWall(t *testing.T) {
	p := start(t, alone("orbit", "radius = 20")+"[[obstacle]]\nid = \"house\"\nfrom = [35, 20]\nto = [59, 40]\n")
	laps, track := 0, p.run(120)
	for i, body := range track[1:] {
		if body.Position.X < home.X && track[i].Position.Z > home.Z && body.Position.Z <= home.Z {
			laps++
		}
	}
	between(t, "laps", float64(laps), 3, 5)
}

func TestFleeGetsClear(t *testing.T) {
	wall, side := "########################", "#.######################"
	for name, c := range map[string]struct {
		level      string
		ada, hero  geom.Vec3
		passesHero bool
	}{
		"in the open":    {field(40), geom.XZ(20, 20), geom.XZ(18, 20), false},
		"against a wall": {field(40), geom.XZ(0.5, 20), geom.XZ(3, 20), false},
		"in a corner":    {field(40), geom.XZ(0.5, 0.5), geom.XZ(3, 3), true},
		"in a dead end":  {level(wall, "#.......................", wall), geom.XZ(2.5, 1.5), geom.XZ(5.5, 1.5), true},
		"round a bend": {level(wall, "#.......................", side, side, side, side, side, side, side, side, side, side),
			geom.XZ(3.5, 1.5), geom.XZ(5.5, 1.5), false},
	} {
		t.Run(name, func(t *testing.T) {
			config := start(t, c.level+npc("ada", "flee", c.ada.X, c.ada.Z, "")+player("hero", c.hero.X, c.hero.Z)).config
			for config.Seed = range uint64(30) {
				p := startConfig(t, config)
				for _, body := range p.run(12) {
					if !c.passesHero && body.Position.Distance(c.hero) < 0.9*c.ada.Distance(c.hero) {
						t.Fatalf("seed %d: it ran toward the player, to %v", config.Seed, body.Position)
					}
				}
				p.wantTexts(host.EventState, "idle flee idle")
				between(t, "distance at the end", p.ada().Position.Distance(c.hero), 6.9, 13)
			}
		})
	}
}

func TestFleeKeepsItsDistanceWhenShutIn(t *testing.T) {
	p := start(t, level("......")+npc("ada", "flee", 3.5, 0.5, "")+player("hero", 4.5, 0.5))
	p.run(10)
	for _, body := range p.run(10) {
		between(t, "x", body.Position.X, 0, 1.5)
	}
}

func TestWanderPicksAPointEveryFewSeconds(t *testing.T) {
	for _, name := range []string{"wander", "emote"} {
		p := start(t, alone(name, ""))
		var track []host.Body
		var waits, reaches []float64
		var last geom.Vec3
		for since := 0.0; p.Tick() < 400*rate; since++ {
			track = append(track, p.run(1.0/rate)...)
			if goal, walking := p.goal("ada"); walking && goal != last {
				waits, reaches = append(waits, since/rate), append(reaches, goal.Distance(home))
				last, since = goal, 0
			}
		}
		spans(t, name+"'s wait", waits[1:], 2, 5)
		spans(t, name+"'s distance from home", reaches, 0, 6)
		about(t, name+"'s speed", topSpeed(track), 1.1, 1e-6)
	}
}

func TestIdleStaysAndCostsNothing(t *testing.T) {
	for _, name := range []string{"idle", "spin", "bob"} {
		p := start(t, alone(name, ""))
		p.hold(0.5)
		p.step(host.Interact{Player: "hero"}, host.Noise{At: home, Range: 5})
		p.run(2)
		p.wantAt(home, 0)
		p.wantTexts(host.EventState, "idle")
		about(t, name+"'s calls", float64(p.Usage()[0].Calls), 0, 0)
	}
}

func TestTalkPromptsAndAnswers(t *testing.T) {
	const label, reach = "Press E to talk", 0.35 + 1.2
	p := start(t, alone("talk", `text = "Fresh fish!", tag = "shop"`)+player("other", 2, 2))
	for _, step := range []struct {
		distance float64
		want     string
	}{{reach + 0.01, ""}, {reach, label}, {reach + 0.19, label}, {reach + 0.21, ""}, {1, label}} {
		if p.hold(-step.distance); p.ada().Prompt != step.want {
			t.Errorf("at %v the prompt is %q, want %q", step.distance, p.ada().Prompt, step.want)
		}
	}
	p.step(host.Place{Name: "other", At: fromHome(0, 1)})
	p.place(geom.XZ(1, 1))
	p.wantTexts(host.EventPrompt, label+"  "+label)

	p.step(host.Interact{Player: "other"})
	p.run(1)
	p.wantAt(home, 90)
	p.wantTexts(host.EventSay, "Fresh fish!")
	about(t, "seconds of its text", p.events(host.EventSay)[0].Seconds, 4, 0)
	if emits := p.events(host.EventEmit); len(emits) != 1 || emits[0].Name != "interact" || emits[0].Data.Get("tag").Text() != "shop" {
		t.Errorf("emitted %v", emits)
	}
}

func TestTalkersBlockTheWayAndShuttlesDoNot(t *testing.T) {
	for name, want := range map[string]int{"talk": 0, "shuttle": 1} {
		p := start(t, level("............")+npc("cy", name, 3.5, 0.5, "")+npc("ada", "stand", 0.5, 0.5, `post = "end"`)+
			"[[post]]\nid = \"end\"\nat = [11.5, 0.5]\n")
		p.run(8)
		about(t, "arrivals past "+name, float64(len(p.events(host.EventArrived))), float64(want), 0)
	}
}

func TestShuttleEasesThroughWalls(t *testing.T) {
	for params, pause := range map[string]int{"": 0, ", pause = 0.5": 30} {
		p := start(t, level("..##....")+npc("ada", "shuttle", 0.5, 0.5, "to = [6, 2, 0], seconds = 1.5"+params))
		const leg = 90
		before := geom.XZ(0.5, 0.5)
		for i, body := range p.run(20) {
			part := min(float64(i%(leg+pause)+1)/leg, 1)
			if i/(leg+pause)%2 == 1 {
				part = 1 - part
			}
			want := geom.XZ(0.5, 0.5).Add(geom.Vec3{X: 6, Y: 2}.Scale(part * part * (3 - 2*part)))
			if body.Position.Sub(want).Length() > 1e-9 || body.Velocity.Sub(want.Sub(before).Scale(rate)).Length() > 1e-6 {
				t.Fatalf("tick %d: it is at %v with velocity %v, want %v", i+1, body.Position, body.Velocity, want)
			}
			before = want
		}
	}
}
