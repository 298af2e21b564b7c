package host_test

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/npchost/npchost/abi"
	"github.com/npchost/npchost/abi/geom"
	"github.com/npchost/npchost/host"
	"github.com/npchost/npchost/host/replay"
)

// engine plays a game with its own physics: its bodies have inertia, turn at their own pace, and
// collide with walls, each other, and props that the host does not know.
type engine struct {
	*run
	give   func(...host.Input) ([]host.Event, error)
	ticks  func() int
	bodies []*rigidBody
	props  []geom.Rect
	// acceleration is in metres a second each second.
	acceleration float64
	// followsPoses makes it a client that knows nothing of wishes.
	followsPoses bool
	// neverBrakes makes it ignore the distance left.
	neverBrakes bool
}

type rigidBody struct {
	name         string
	at, velocity geom.Vec3
	facing       float64
}

const rigidRadius = 0.35

func playEngine(r *run, ticks func() int) *engine {
	e := &engine{run: r, give: r.Step, ticks: ticks, acceleration: 6}
	for body := range r.Bodies() {
		if !body.Player {
			e.bodies = append(e.bodies, &rigidBody{name: body.Name, at: body.Position, facing: body.Facing})
		}
	}
	return e
}

// eachPace runs a test with 1 to 4 ticks a step, and with a number that keeps changing.
func eachPace(t *testing.T, test func(t *testing.T, ticks func() int)) {
	onBoth(t, func(t *testing.T) {
		for ticks := 1; ticks <= 4; ticks++ {
			t.Run(fmt.Sprint(ticks), func(t *testing.T) { test(t, func() int { return ticks }) })
		}
		random := geom.NewRand(1, "ticks")
		t.Run("mixed", func(t *testing.T) { test(t, func() int { return 1 + dice(random.Float64).below(4) }) })
	})
}

func (e *engine) seconds() float64 { return float64(e.Tick()) / float64(e.TickRate()) }

func (e *engine) play(seconds float64) *engine {
	for end := e.seconds() + seconds; e.seconds() < end; {
		e.frame()
	}
	return e
}

func (e *engine) frame(inputs ...host.Input) {
	for _, b := range e.bodies {
		inputs = append(inputs, host.Place{Name: b.name, At: b.at, Facing: new(b.facing)})
	}
	ticks := e.ticks()
	for range ticks {
		e.events, inputs = append(e.events, must(e.give(inputs...))...), nil
	}
	wishes := slices.Collect(e.Wishes())
	for range ticks {
		for i, b := range e.bodies {
			e.move(b, wishes[i], 1/float64(e.TickRate()))
		}
	}
}

func atMost(v geom.Vec3, length float64) geom.Vec3 {
	return v.Scale(min(1, length/max(v.Length(), 1e-12)))
}

func (e *engine) move(b *rigidBody, wish host.Wish, seconds float64) {
	wanted := atMost(wish.Velocity, math.Sqrt(e.acceleration*wish.Distance))
	if e.neverBrakes {
		wanted = wish.Velocity
	}
	if e.followsPoses {
		body, _ := e.Body(b.name)
		wanted = body.Velocity
	}
	wanted.Y = 0
	b.velocity = b.velocity.Add(atMost(wanted.Sub(b.velocity), e.acceleration*seconds))
	b.at = b.at.Add(b.velocity.Scale(seconds))
	b.facing = geom.WrapDegrees(b.facing + geom.TurnBetween(b.facing, wish.Facing)*min(4*seconds, 1))

	for _, other := range e.bodies {
		if other != b {
			b.keepFrom(other.at, 2*rigidRadius)
		}
	}
	level := cellsOf(e.Level())
	boxes := slices.Clone(e.props)
	for i := range 9 {
		if column, row := int(b.at.X)+i%3-1, int(b.at.Z)+i/3-1; column >= 0 && row >= 0 && column < level.Layout().Columns && row < level.Layout().Rows && level.Geometry() == nil && level.Cell(column, row).Solid {
			boxes = append(boxes, geom.Rect{From: geom.XZ(float64(column), float64(row)), To: geom.XZ(float64(column+1), float64(row+1))})
		}
	}
	for _, box := range boxes {
		b.keepFrom(geom.XZ(min(max(b.at.X, box.From.X), box.To.X), min(max(b.at.Z, box.From.Z), box.To.Z)), rigidRadius)
	}
}

// keepFrom pushes a body out to a distance from a point, and takes its speed toward that.
func (b *rigidBody) keepFrom(point geom.Vec3, distance float64) {
	if gap := b.at.Distance(point); gap < distance && gap > 0 {
		out := geom.XZ(b.at.X-point.X, b.at.Z-point.Z).Scale(1 / gap)
		b.at = b.at.Add(out.Scale(distance - gap))
		b.velocity = b.velocity.Sub(out.Scale(min(b.velocity.X*out.X+b.velocity.Z*out.Z, 0)))
	}
}

func (r *run) shoves() (count int) {
	for _, event := range r.events {
		if event.Kind == host.EventSignal && event.Name == "shoved" {
			count++
		}
	}
	return count
}

const bend = `
	............
	............
	#########...
	............
	............
	............`

func TestABodyWithInertiaArrivesAndFinishesItsTurn(t *testing.T) {
	eachPace(t, func(t *testing.T, ticks func() int) {
		for _, move := range []abi.Move{{}, {Speed: 6}, {Speed: 6, ArriveRadius: 0.5}, {Speed: 0.8, ArriveRadius: 1}} {
			for _, rate := range []int{60, 20} {
				goal := geom.XZ(3, 4.5)
				p := plugin(func(npc abi.NPC, event *abi.Event) string {
					switch event.Kind {
					case abi.Enter:
						npc.MoveTo(goal, move)
						npc.Face(45)
					case abi.Arrived:
						npc.SetTimer("look", 3, abi.TimerOptions{})
					case abi.Timer:
						npc.Turn(120, 0.5)
					}
					return ""
				})
				e := playEngine(start(t, host.Config{Level: levelOf(t, bend), TickRate: rate, Library: host.Plugins{"test": p}, NPCs: []host.NPC{{Name: "npc", Behaviour: "test", At: geom.XZ(5, 1)}}}), ticks)
				b := e.bodies[0]
				miss := func() float64 { return math.Abs(b.at.Distance(goal) - move.ArriveRadius) }
				for len(e.story(endings...)) == 0 && e.seconds() < 30 {
					e.frame()
				}
				atArrival := miss()
				e.play(2.5)
				faced := b.facing
				e.play(3)
				if got := e.story(endings...); len(got) != 1 || !strings.HasSuffix(got[0], "arrived") || atArrival > 0.2 || miss() > 0.05 || e.shoves() > 0 {
					t.Errorf("%+v at %d Hz: %v, %.2f m off then and %.2f m at rest, shoved %d times", move, rate, got, atArrival, miss(), e.shoves())
				}
				if math.Abs(faced-45) > 1 || math.Abs(b.facing-165) > 1 {
					t.Errorf("%+v at %d Hz: it faced %.1f and then %.1f", move, rate, faced, b.facing)
				}
			}
		}
	})
}

func TestAPropThatTheHostDoesNotKnowIsSlidRoundOrReportedOnTime(t *testing.T) {
	eachPace(t, func(t *testing.T, ticks func() int) {
		e := playEngine(alone(t, field(12), geom.XZ(1, 5), walker(geom.XZ(10, 5), abi.Move{})), ticks)
		e.props = []geom.Rect{{From: geom.XZ(5, 2), To: geom.XZ(6, 8)}}
		for e.bodies[0].at.X < 5-rigidRadius-1e-6 {
			e.frame()
		}
		met := e.seconds()
		for len(e.story(endings...)) == 0 && e.seconds() < 10 {
			e.frame()
		}
		if got, waited := e.story(endings...), e.seconds()-met; len(got) != 1 || !strings.HasSuffix(got[0], "stuck") || waited < 1.5 || waited > 1.9 {
			t.Errorf("%v after %.2f s", got, waited)
		}
		if wish := slices.Collect(e.play(0.5).Wishes())[0]; wish.Velocity.Length() > 0 {
			t.Errorf("it still pushes: %+v", wish)
		}

		e = playEngine(alone(t, field(12), geom.XZ(1, 5), walker(geom.XZ(10, 5), abi.Move{})), ticks)
		e.props = []geom.Rect{{From: geom.XZ(5, 5.15), To: geom.XZ(6, 8)}}
		if got := e.play(8).story(endings...); len(got) != 1 || !strings.HasSuffix(got[0], "arrived") {
			t.Errorf("past a corner: %v", got)
		}
	})
}

func TestAHeldBodyIsStuckForAnyNumberOfTicksAStep(t *testing.T) {
	for _, ticks := range []int{1, 2, 3, 4, 15, 30, 60} {
		for _, goal := range []float64{9.5, 2} {
			r := alone(t, field(10), geom.XZ(1.5, 0.5), walker(geom.XZ(goal, 0.5), abi.Move{}))
			r.step(host.Place{Name: "npc", At: geom.XZ(1.5, 0.5)})
			for r.Tick() < 240 {
				r.step(host.Place{Name: "npc", At: geom.XZ(1.5, 0.5)})
				r.until(r.Tick() + ticks - 1)
			}
			if goal == 2 && ticks > 4 {
				continue // a game that has been silent for so long may have let go
			}
			if last := r.events[len(r.events)-1]; len(r.story(endings...)) != 1 || last.Reason != "stuck" || last.Tick < 90 || last.Tick > 100+ticks {
				t.Errorf("%d ticks a step: %v", ticks, r.story(endings...))
			}
		}
	}
}

func TestAGuardGoesBackAfterAKnock(t *testing.T) {
	eachPace(t, func(t *testing.T, ticks func() int) {
		for _, speed := range []float64{1.5, 4, 7} {
			post := geom.XZ(10, 10)
			e := playEngine(alone(t, field(20), post, builtin("guard")), ticks).play(1)
			e.bodies[0].velocity = geom.XZ(-speed, 0.2*speed)
			e.play(8)
			shoves, rest := e.shoves(), e.bodies[0].at
			if e.play(3); rest.Distance(post) > 0.6 || e.bodies[0].at.Distance(rest) > 0.01 || (shoves > 0) != (speed > 2) || len(e.story(host.EventBlocked)) > 0 {
				t.Errorf("knocked at %g m/s, it is %.2f m off, with %v", speed, rest.Distance(post), e.story())
			}
		}
	})
}

func TestAKnockOnTheWayIsNotBeingStuck(t *testing.T) {
	eachPace(t, func(t *testing.T, ticks func() int) {
		e := playEngine(alone(t, field(20), geom.XZ(8, 10), walker(geom.XZ(18, 10), abi.Move{})), ticks).play(1)
		e.bodies[0].velocity = geom.XZ(-8, 0)
		if got := e.play(12).story(endings...); len(got) != 1 || !strings.HasSuffix(got[0], "arrived") {
			t.Error(got)
		}
	})
}

func TestAClientThatFollowsPosesComesToRest(t *testing.T) {
	eachPace(t, func(t *testing.T, ticks func() int) {
		for _, speed := range []float64{2.2, 6} {
			e := playEngine(alone(t, field(20), geom.XZ(2, 10), walker(geom.XZ(12, 10), abi.Move{Speed: speed})), ticks)
			e.followsPoses = true
			if got := e.play(10).story(endings...); len(got) != 1 || !strings.HasSuffix(got[0], "arrived") || e.shoves() > 0 || e.bodies[0].velocity.Length() > 0 {
				t.Errorf("at %g m/s: %v", speed, e.story())
			}
		}
	})
}

func TestFortyBodiesWithInertiaPassADoorwayBothWays(t *testing.T) {
	rows := slices.Repeat([]string{"............#............"}, 14)
	rows[6], rows[7] = strings.Repeat(".", 25), strings.Repeat(".", 25)
	eachPace(t, func(t *testing.T, ticks func() int) {
		config := host.Config{Level: levelOf(t, strings.Join(rows, "\n")), TickRate: 60, Library: host.Plugins{"test": onEnter(func(npc abi.NPC) {
			home := npc.Self().Home
			npc.MoveTo(geom.XZ(math.Mod(home.X+14, 28), home.Z), abi.Move{ArriveRadius: 0.3})
		})}}
		for i := range 40 {
			at := geom.XZ(3+2*float64(i/5%4)+14*float64(i/20), 3+2*float64(i%5))
			config.NPCs = append(config.NPCs, host.NPC{Name: fmt.Sprint("npc", i), Behaviour: "test", At: at})
		}
		e, passed := playEngine(start(t, config), ticks), make([]bool, 40)
		for e.count(host.EventArrived)+e.count(host.EventBlocked) < 40 && e.seconds() < 60 {
			e.frame()
			for i, b := range e.bodies {
				passed[i] = passed[i] || (b.at.X > 12.5) == (i < 20)
			}
		}
		if e.count(host.EventArrived) != 40 || slices.Contains(passed, false) {
			t.Errorf("after %.0f s these have passed: %v; %v", e.seconds(), passed, e.story(endings...))
		}
	})
}

func TestAWalkerPlacedInTheAirIsWhereTheGameSays(t *testing.T) {
	onBoth(t, func(t *testing.T) {
		r := alone(t, field(10), geom.XZ(1, 1), walker(geom.XZ(8, 1), abi.Move{})).until(10)
		up := geom.Vec3{X: 1.5, Y: 2, Z: 1}
		for range 200 {
			r.step(host.Place{Name: "npc", At: up, Airborne: true})
			body, _ := r.Body("npc")
			if wish := slices.Collect(r.Wishes())[0]; body.Position != up || !body.Airborne || body.Velocity.Length() > 0 || wish.Velocity.Y != 0 || wish.Velocity.X < 2 {
				t.Fatalf("%+v, %+v", body, wish)
			}
		}
		r.step(host.Place{Name: "npc", At: geom.XZ(1.5, 1)})
		if body, _ := r.until(400).Body("npc"); body.Airborne || body.Position.Sub(geom.XZ(8, 1)).Length() > 0.1 {
			t.Errorf("%+v", body)
		}
	})
}

func TestAnEnginesWholeGameIsRecordedAndVerifies(t *testing.T) {
	onBoth(t, func(t *testing.T) {
		s, options := markedScene(t)
		random := geom.NewRand(2, "ticks")
		e := playEngine(start(t, s.Config()), func() int { return 1 + dice(random.Float64).below(4) })
		recorder := must(replay.NewRecorder(s, e.World))
		e.give, e.props = recorder.Step, []geom.Rect{{From: geom.XZ(4, 0), To: geom.XZ(5, 2)}}
		e.play(4).frame(host.Suspend{Name: "sentry"})
		e.bodies[1].velocity = geom.XZ(6, 0)
		e.play(2)
		must(recorder.Apply(host.Resume{Name: "sentry"}, host.Path{ID: "round", Points: []geom.Vec3{geom.XZ(1, 3), geom.XZ(1, 6)}}))
		must(recorder.Apply(host.Import{NPC: must(e.play(6).Export("guard")), Name: "twin", At: geom.XZ(8, 3)}))
		if e.count(host.EventBlocked) == 0 || e.shoves() != 1 || e.bodies[1].at.Distance(geom.XZ(2, 8)) > 0.1 {
			t.Errorf("the sentry is at %v after %v", e.bodies[1].at, e.story(host.EventBlocked, host.EventSignal))
		}
		if difference, err := must(replay.Read(must(recorder.Bytes()))).Verify(t.Context(), options); difference != nil || err != nil {
			t.Error(difference, err)
		}
	})
}

func TestAHoveringBodyFollowsItsWishesRoundACornerAndArrives(t *testing.T) {
	onBoth(t, func(t *testing.T) {
		goal, at := geom.XZ(3, 4.5), geom.Vec3{X: 5, Y: 1, Z: 1}
		r := alone(t, levelOf(t, bend), geom.XZ(5, 1), walker(goal, abi.Move{}))
		for r.count(host.EventArrived) == 0 && r.Tick() < 900 {
			r.step(host.Place{Name: "npc", At: at, Airborne: true})
			at = at.Add(slices.Collect(r.Wishes())[0].Velocity.Scale(1.0 / 60))
		}
		if len(r.story(endings...)) != 1 || at.Y != 1 || at.Distance(goal) > 0.2 {
			t.Errorf("at %v: %v", at, r.story(endings...))
		}
	})
}
