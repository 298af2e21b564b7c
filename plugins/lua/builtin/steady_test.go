package builtin_test

import (
	"flag"
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/npchost/npchost/abi/geom"
	"github.com/npchost/npchost/host"
	"github.com/npchost/npchost/host/blockout"
)

var (
	steadySeeds = flag.Int("steady-seeds", 2, "on how many levels each built-in meets each kind of player")
)

const (
	arenaSide     = 22
	steadySeconds = 600
)

// arena is a generated level with walls, water, a pit that cannot be left, and an island.
type arena struct {
	text   string
	level  *host.Level
	random geom.Rand
	home   geom.Vec3
	// outOfReach has a point in the pit and one on the island.
	outOfReach [2]geom.Vec3
}

func newArena(seed int) *arena {
	a := &arena{random: geom.NewRand(uint64(seed), "arena")}
	for {
		cells := []byte(strings.Repeat("h", arenaSide*arenaSide))
		fill := func(kind byte, column, row, columns, rows int) {
			for i := range columns * rows {
				cells[min(row+i/columns, arenaSide-1)*arenaSide+min(column+i%columns, arenaSide-1)] = kind
			}
		}
		for i := range 10 {
			length := 3 + a.random.IntN(10)
			fill("##~"[i%3], a.random.IntN(arenaSide), a.random.IntN(arenaSide), 1+i%2*length, 1+(1-i%2)*length)
		}
		for i, rim := range []byte("h~") {
			column, row := 3+8*i+a.random.IntN(4), 5+a.random.IntN(10)
			fill(rim, column, row, 4, 4)
			fill(".h"[i], column+1, row+1, 2, 2)
			a.outOfReach[i] = geom.XZ(float64(column+2), float64(row+2))
		}
		var rows []string
		for row := range slices.Chunk(cells, arenaSide) {
			rows = append(rows, string(row))
		}
		a.text = level(rows...) + "legend = { h = { height = 1 } }\n"
		a.level, a.home = must(tryLoad(a.text, "")).Config().Level, geom.XZ(10.5, 6.5+float64(a.random.IntN(10)))
		room := 0
		for i := range cells {
			if a.isRoundTrip(a.level.Layout().Center(i%arenaSide, i/arenaSide)) {
				room++
			}
		}
		if room > len(cells)/2 {
			return a
		}
	}
}

func (a *arena) isRoundTrip(p geom.Vec3) bool {
	return a.level.Grid().Reachable(a.home, p) && a.level.Grid().Reachable(p, a.home)
}

// place draws the middle of a cell near home, as TOML.
func (a *arena) place(within float64) string {
	for {
		p := a.level.Layout().Center(a.random.IntN(arenaSide), a.random.IntN(arenaSide))
		if distance := p.Distance(a.home); a.isRoundTrip(p) && distance > 0 && distance <= within {
			return fmt.Sprintf("[%v, %v]", p.X, p.Z)
		}
	}
}

func (a *arena) hero(kind string) string {
	text := "[[player]]\nname = \"hero\"\n"
	if kind == "unreachable" {
		at := a.outOfReach[a.random.IntN(2)]
		return text + fmt.Sprintf("at = [%v, %v]\n", at.X, at.Z)
	}
	text += "at = " + a.place(6) + "\n"
	if kind == "fleeing" {
		text += "loop = true\nscript = ["
		for _, within := range []float64{30, 6, 30, 30, 6} {
			text += fmt.Sprintf("{ move_to = %s, speed = %v }, { wait = %d }, ", a.place(within), 3+a.random.IntN(4), 1+a.random.IntN(6))
		}
		text += "]\n"
	}
	return text
}

// conduct is what one NPC has done over a run.
type conduct struct {
	body                 host.Body
	stride               geom.Vec3
	changes, turnabouts  []float64 // when
	lastMoved, lastState float64
}

func (c *conduct) note(now float64, body host.Body) {
	if body.State != c.body.State {
		c.changes, c.lastState = append(c.changes, now), now
	}
	if stride := body.Position.Sub(c.body.Position); math.Abs(stride.X)+math.Abs(stride.Z) > 1e-4 {
		if stride.X*c.stride.X+stride.Z*c.stride.Z < -0.5*stride.Length()*c.stride.Length() {
			c.turnabouts = append(c.turnabouts, now)
		}
		c.stride, c.lastMoved = stride, now
	}
	c.body = body
}

// burst returns when more than some of the times first fall within some seconds.
func burst(times []float64, most int, seconds float64) (float64, bool) {
	for i := most; i < len(times); i++ {
		if times[i]-times[i-most] < seconds {
			return times[i-most], true
		}
	}
	return 0, false
}

// fault says what is wrong with a whole run, or nothing.
func (c *conduct) fault(a *arena, behaviour, calm, kind string, hero geom.Vec3) string {
	if at, found := burst(c.changes, 6, 3); found {
		return fmt.Sprintf("it flickers at %.1f s", at)
	}
	if at, found := burst(c.turnabouts, 5, 2); found {
		return fmt.Sprintf("it shakes at %.1f s", at)
	}
	here, isCalm, rests := c.body.Position, c.body.State == calm, c.lastMoved < steadySeconds-60
	isRestless := slices.Contains([]string{"emote", "guard", "orbit", "patrol", "prowl", "roam", "shuttle", "wander", "warden"}, behaviour)
	switch {
	case behaviour != "shuttle" && !a.isRoundTrip(here):
		return "it cannot get home"
	case isCalm && isRestless && rests:
		return "it has stopped for good"
	case kind == "fleeing":
		if !isCalm && behaviour != "flee" && rests && c.lastState < steadySeconds-60 {
			return "it is stuck"
		}
	case behaviour != "emote" && len(c.changes) > 12:
		return fmt.Sprintf("it changes state %d times for a player who stands still", len(c.changes))
	case !rests && (!isRestless || !isCalm && behaviour != "emote"):
		return "it runs to and fro"
	case isCalm && (behaviour == "stand" || behaviour == "defend") && here.Distance(a.home) > 1.5:
		return "it has not gone home"
	case c.body.State == "notice" || c.body.State == "give_up" || c.body.State == "chase" && kind == "still" && here.Distance(hero) > 2.5:
		return "it is stuck"
	}
	return ""
}

func TestNoBuiltInFlickersShakesOrEndsStuck(t *testing.T) {
	if testing.Short() {
		t.Skip("hours of game time are slow with -short")
	}
	for seed := range *steadySeeds {
		a := newArena(seed)
		ground := a.level
		if seed%2 == 1 {
			ground = must(host.NewMeshLevel(blockout.Extrude(a.level), host.BakeOptions{}))
		}
		for _, manifest := range manifests() {
			for _, kind := range []string{"still", "fleeing", "unreachable"} {
				text, params := a.text+a.hero(kind), ""
				switch manifest.Name {
				case "guard", "patrol", "warden":
					text, params = text+fmt.Sprintf("[[path]]\nid = \"round\"\npoints = [%s, %s, %s]\n", a.place(5), a.place(30), a.place(30)), `path = "round"`
				case "chase", "defend", "flee", "prowl":
					params = fmt.Sprintf("needs_sight = %v, radius = %d", a.random.IntN(2) == 0, 5+a.random.IntN(8))
				}
				text += npc("ada", manifest.Name, a.home.X, a.home.Z, params) + fmt.Sprintf("facing = %d\n", a.random.IntN(360))
				if seed%2 == 0 && a.random.IntN(3) == 0 {
					text += "radius = 0.45\n"
				}
				for i := range 2 * max(a.random.IntN(3)-1, 0) {
					text += fmt.Sprintf("[[npc]]\nname = \"mate%d\"\nbehaviour = %q\nat = %s\nparams = { %s }\n", i, manifest.Name, a.place(8), params)
				}
				tickRate := []int{10, 10, 20, 20, 30, 30, 60, 120}[a.random.IntN(8)]
				t.Run(fmt.Sprint(seed, "/", manifest.Name, "/", kind), func(t *testing.T) {
					config := must(tryLoad(text, "")).Config()
					config.Level, config.TickRate = ground, tickRate
					c, hero := observe(startConfig(t, config), tickRate)
					if fault := c.fault(a, manifest.Name, manifest.Initial, kind, hero); fault != "" {
						t.Errorf("%s, and ends in %s at %v, at %d ticks a second, in\n%s", fault, c.body.State, c.body.Position, tickRate, text)
					}
				})
			}
		}
	}
}

func observe(p *play, tickRate int) (c conduct, hero geom.Vec3) {
	c.body = p.ada()
	for tick := range steadySeconds * tickRate {
		events, err := p.Step()
		if err != nil || slices.ContainsFunc(events, func(e host.Event) bool { return e.Kind == host.EventFault }) {
			p.t.Fatalf("tick %d: %v, %+v", tick, err, events)
		}
		c.note(float64(tick)/float64(tickRate), p.ada())
	}
	body, _ := p.Body("hero")
	return c, body.Position
}

func TestDefendWalksRoundWaterToAPlayerThatItTurnsItsBackOn(t *testing.T) {
	p := start(t, level("....~.....", "....~.....", "....~.....", "..........")+npc("ada", "defend", 2.5, 0.5, "needs_sight = true")+player("hero", 6, 0.5))
	p.run(10)
	p.wantTexts(host.EventState, "defend chase")
	between(t, "distance from the player", p.ada().Position.Distance(geom.XZ(6, 0.5)), 0, 1)
}
