package builtin_test

import (
	"flag"
	"fmt"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/npchost/npchost/abi"
	"github.com/npchost/npchost/abi/geom"
	"github.com/npchost/npchost/host"
	"github.com/npchost/npchost/host/blockout"
)

var wardenSweep = flag.Bool("warden-sweep", false, "try the warden on every layout at every tick rate")

// setting is one way to build a level. Tests speak of the level as they drew it.
type setting struct {
	onMesh, isMirrored, isTransposed bool
	tickRate                         int
}

func everySetting(t *testing.T, test func(t *testing.T, s setting)) {
	settings := []setting{{tickRate: 60}, {onMesh: true, isTransposed: true, tickRate: 30}, {isMirrored: true, isTransposed: true, tickRate: 10}}
	for i := 0; *wardenSweep && i < 8*4; i++ {
		settings = append(settings, setting{i&1 != 0, i&2 != 0, i&4 != 0, []int{10, 25, 60, 144}[i/8]})
	}
	for _, s := range settings {
		t.Run(fmt.Sprintf("%v", s), func(t *testing.T) { test(t, s) })
	}
}

type heist struct {
	*play
	setting
	width float64
}

var (
	pointInScene  = regexp.MustCompile(`\[([\d.]+), ([\d.]+)\]`)
	facingInScene = regexp.MustCompile(`facing = (\d+)`)
)

func (s setting) start(t *testing.T, rows []string, cast string) *heist {
	t.Helper()
	h := &heist{setting: s, width: float64(len(rows[0]))}
	corner := h.place(geom.XZ(0, float64(len(rows)))).Add(h.place(geom.XZ(h.width, 0)))
	if s.isMirrored {
		corner = h.place(geom.XZ(0, float64(len(rows))))
	}
	cells := make([][]byte, int(corner.Z))
	for z := range cells {
		cells[z] = make([]byte, int(corner.X))
	}
	for z, row := range rows {
		for x := range row {
			at := h.place(geom.XZ(float64(x)+0.5, float64(z)+0.5))
			cells[int(at.Z)][int(at.X)] = row[x]
		}
	}
	number := func(text string) float64 { return must(strconv.ParseFloat(text, 64)) }
	cast = pointInScene.ReplaceAllStringFunc(cast, func(text string) string {
		parts := pointInScene.FindStringSubmatch(text)
		at := h.place(geom.XZ(number(parts[1]), number(parts[2])))
		return fmt.Sprintf("[%v, %v]", at.X, at.Z)
	})
	cast = facingInScene.ReplaceAllStringFunc(cast, func(text string) string {
		sin, cos := math.Sincos(number(text[len("facing = "):]) * math.Pi / 180)
		return fmt.Sprint("facing = ", math.Round(geom.Bearing(h.place(geom.XZ(cos, sin)).Sub(h.place(geom.Vec3{})))))
	})
	var lines []string
	for _, row := range cells {
		lines = append(lines, string(row))
	}
	loaded, err := tryLoad(level(lines...)+cast, "")
	if err != nil {
		t.Fatal(err)
	}
	config := loaded.Config()
	if config.TickRate = s.tickRate; s.onMesh {
		config.Level = must(host.NewMeshLevel(blockout.Extrude(config.Level), host.BakeOptions{}))
	}
	h.play = startConfig(t, config)
	return h
}

func (h *heist) place(p geom.Vec3) geom.Vec3 {
	if h.isMirrored {
		p.X = h.width - p.X
	}
	if h.isTransposed {
		p.X, p.Z = p.Z, p.X
	}
	return p
}

func (h *heist) body(name string) host.Body {
	body, _ := h.Body(name)
	if h.isTransposed {
		body.Position.X, body.Position.Z = body.Position.Z, body.Position.X
	}
	if h.isMirrored {
		body.Position.X = h.width - body.Position.X
	}
	return body
}

func (h *heist) now() float64 { return float64(h.Tick()) / float64(h.tickRate) }

// until runs until something holds, and returns the time, or infinity after the deadline.
func (h *heist) until(deadline float64, holds func() bool) float64 {
	h.t.Helper()
	for h.now() < deadline {
		if h.step(); holds() {
			return h.now()
		}
	}
	return math.Inf(1)
}

func (h *heist) runTo(time float64) { h.t.Helper(); h.until(time, func() bool { return false }) }

func (h *heist) in(name, state string) func() bool {
	return func() bool { return h.body(name).State == state }
}

func (h *heist) caught(target string) func() bool {
	return func() bool {
		return slices.ContainsFunc(h.trace, func(e host.Event) bool { return e.Name == "caught" && e.Data.Get("target").Text() == target })
	}
}

func (h *heist) noise(x, z float64) {
	h.step(host.Noise{Name: "drip", At: h.place(geom.XZ(x, z)), Range: 30})
}

func warden(name string, x, z float64, params string) string {
	return npc(name, "warden", x, z, params) + "facing = 0\n"
}

func open(columns, rows int) []string {
	return slices.Repeat([]string{strings.Repeat(".", columns)}, rows)
}

func TestTheWardenHasTheGuardsStatesAndParameters(t *testing.T) {
	all := manifests()
	named := func(name string) *abi.Manifest {
		return all[slices.IndexFunc(all, func(m *abi.Manifest) bool { return m.Name == name })]
	}
	guard, warden := named("guard"), named("warden")
	for _, want := range guard.Params {
		isSame := func(p abi.Param) bool { p.Help = want.Help; return row(p) == row(want) }
		if !slices.ContainsFunc(warden.Params, isSame) {
			t.Errorf("it lacks %s", row(want))
		}
	}
	if !slices.EqualFunc(guard.States, warden.States, func(a, b abi.State) bool { return a.Name == b.Name }) || guard.Initial != warden.Initial {
		t.Errorf("its states are %v", warden.States)
	}
}

func TestTheWardenMeasuresBetweenBodies(t *testing.T) {
	everySetting(t, func(t *testing.T, s setting) {
		for _, radii := range [][2]float64{{0.35, 1.5}, {1.2, 0.35}, {0.2, 0.2}} {
			h := s.start(t, open(14, 6), warden("ada", 2.5, 3, "")+fmt.Sprintf("radius = %v\nnotices = ['m']\n", radii[0])+
				npc("ogre", "idle", 9.5, 3, "")+fmt.Sprintf("radius = %v\ntags = ['m']\n", radii[1]))
			between(t, "the time of the catch", h.until(5, h.caught("ogre")), 1, 3)
			between(t, "the gap", h.body("ada").Position.Distance(h.body("ogre").Position)-radii[0]-radii[1], -1e-6, 0.41)
		}
	})
}

func TestTheWardenTurnsToTheBetterTarget(t *testing.T) {
	moat := slices.Repeat([]string{".........~~......."}, 9)
	everySetting(t, func(t *testing.T, s setting) {
		for name, c := range map[string]struct {
			rows []string
			cast string
		}{
			"one that it can reach, though further off": {moat, warden("ada", 7.5, 0.5, "") + "fov = 200\n" + player("bait", 11.5, 0.5) + player("thief", 8.5, 8.5)},
			"one who walks up": {moat, warden("ada", 3.5, 4.5, "") + player("bait", 11.5, 4.5) + player("thief", 5.5, 0.5) +
				"script = [{ wait = 3 }, { move_to = [5.5, 4.5] }]\n"},
			"a much nearer one": {open(40, 5), warden("ada", 0.5, 2.5, "chase_speed = 2") + player("bait", 8.5, 2.5) + "script = [{ move_to = [39.5, 2.5], speed = 2 }]\n" +
				player("thief", 14.5, 4)},
		} {
			between(t, name, s.start(t, c.rows, c.cast).catches("thief", 12), 0, 12)
		}
		h := s.start(t, open(40, 5), warden("ada", 0.5, 2.5, "chase_speed = 2")+player("first", 5.5, 1.5)+"script = [{ move_to = [39.5, 1.5], speed = 2 }]\n"+
			player("second", 6, 3.5)+"script = [{ move_to = [39.5, 3.5], speed = 1.9 }]\n")
		if h.runTo(12); must(h.Inspect("ada")).Doing != "following first" {
			t.Errorf("one who is a little nearer has drawn it away: it is %s", must(h.Inspect("ada")).Doing)
		}
	})
}

func (h *heist) catches(target string, deadline float64) float64 {
	return h.until(deadline, h.caught(target))
}

func TestTheWardenTurnsRoundWhenTouchedOrHit(t *testing.T) {
	everySetting(t, func(t *testing.T, s setting) {
		const hit = "[[cue]]\ntime = 1\nsignal = 'hit'\n"
		for name, more := range map[string]string{
			"touched": "script = [{ move_to = [7.9, 1.5] }]\n", "hit": hit + "from = 'hero'\n", "hit by who knows whom": hit,
		} {
			between(t, name, s.start(t, open(12, 3), warden("ada", 8.5, 1.5, "")+player("hero", 3.5, 1.5)+more).catches("hero", 6), 1, 5)
			h := s.start(t, open(12, 3), warden("ada", 8.5, 1.5, "hostile = false")+player("hero", 3.5, 1.5)+more)
			h.runTo(3)
			h.wantTexts(host.EventState, "patrol")
		}
	})
}

func TestTheWardenHasALeash(t *testing.T) {
	const runner = "script = [{ move_to = [99, 1.5], speed = 5.5 }]\n"
	everySetting(t, func(t *testing.T, s setting) {
		for params, limit := range map[string]float64{"": 40.5, "leash = 15": 15.5, "leash = 15, path = 'far', start_index = 1, speed = 0.1": 75.5} {
			h := s.start(t, open(100, 3), warden("ada", 0.5, 1.5, params)+player("hero", 4.5, 1.5)+runner+"[[path]]\nid = 'far'\npoints = [[0.5, 1.5], [60.5, 1.5]]\n")
			furthest := 0.0
			h.until(5, h.in("ada", "chase"))
			between(t, "the time that it goes back", h.until(30, func() bool {
				furthest = max(furthest, h.body("ada").Position.X)
				return h.body("ada").State == "patrol"
			}), 3, 30)
			between(t, "how far it went with "+params, furthest, limit-3, limit+1)
		}
	})
}

func TestTheWardenTiresOfANoiseThatRepeats(t *testing.T) {
	everySetting(t, func(t *testing.T, s setting) {
		h, nearest := s.start(t, open(16, 9), warden("ada", 1.5, 4.5, "")), math.Inf(1)
		for second := range 90 {
			h.noise(9.5+float64(second%3)/2, 4.5)
			h.until(float64(second+1), func() bool { nearest = min(nearest, h.body("ada").Position.Distance(geom.XZ(9.5, 4.5))); return false })
		}
		h.wantTexts(host.EventState, "patrol notice give_up patrol")
		between(t, "how near it came", nearest, 0, 0.6)
		h.noise(3.5, 8)
		h.wantState("notice")
		h.runTo(155)
		h.noise(9.5, 4.5)
		h.wantState("notice")
	})
}

func TestTheWardenTakesUpTheRestOfItsPause(t *testing.T) {
	everySetting(t, func(t *testing.T, s setting) {
		h := s.start(t, open(16, 9), warden("ada", 1.5, 4.5, "path = 'p', move_delay = 20")+"[[path]]\nid = 'p'\npoints = [[4.5, 4.5], [14.5, 0.5]]\n")
		isStill := func() bool { return !must(h.Inspect("ada")).Moving }
		began := h.until(5, isStill)
		h.runTo(began + 5)
		facing := h.body("ada").Facing
		h.noise(4.5, 8.5)
		h.until(20, h.in("ada", "patrol"))
		back := h.until(30, isStill)
		h.runTo(back + 1)
		between(t, "distance from the point", h.body("ada").Position.Distance(geom.XZ(4.5, 4.5)), 0, 0.51)
		about(t, "turn from its facing", geom.TurnBetween(facing, h.body("ada").Facing), 0, 1e-6)
		about(t, "the rest of the pause", h.until(60, func() bool { return !isStill() })-back, 15, 0.25)
		h.until(60, isStill)
		between(t, "distance from the next point", h.body("ada").Position.Distance(geom.XZ(14.5, 0.5)), 0, 0.51)
	})
}

func TestAWardenRunsToReportsForAsLongAsTheChaseGoesOn(t *testing.T) {
	everySetting(t, func(t *testing.T, s setting) {
		h := s.start(t, open(70, 5), warden("ada", 28.5, 1.5, "")+"squad = 'w'\n"+warden("bo", 0.5, 3.5, "leash = 99")+"squad = 'w'\n"+
			player("hero", 32.5, 1.5)+"script = [{ move_to = [66, 1.5], speed = 3.5 }]\n")
		between(t, "when the second joins in", h.until(3, h.in("bo", "chase")), 1, 1.5)
		isThere := func() bool {
			if state := h.body("bo").State; state != "chase" {
				t.Fatalf("the second is in %s at %.1f s", state, h.now())
			}
			return h.body("bo").Position.Distance(geom.XZ(66, 1.5)) < 2
		}
		between(t, "when it is there", h.until(20, isThere), 11, 13)
	})
}

func lit(light any) string { return fmt.Sprintf("facts = { light = %v }\n", light) }

func TestSuspicionBuildsWithDistanceAndLight(t *testing.T) {
	everySetting(t, func(t *testing.T, s setting) {
		for _, c := range []struct {
			distance float64
			light    string
			seconds  float64
		}{{3, "", 1}, {3, lit(1), 1}, {3, lit(7), 1}, {3, lit(`"dusk"`), 1}, {9, "", 1.8}, {3, lit(0.25), 4}, {9, lit(0.5), 3.6}, {1, lit(0), 2}} {
			h := s.start(t, open(12, 3), warden("ada", 0.5, 1.5, "notice_time = 1")+player("hero", 0.5+c.distance, 1.5)+c.light)
			began := h.until(1, h.in("ada", "notice"))
			about(t, fmt.Sprint("the time to be sure at ", c.distance, " m ", c.light), h.until(9, h.in("ada", "chase"))-began, c.seconds, 1.01/float64(s.tickRate))
		}
	})
}

func TestDarknessHidesUntilTheLightComesOn(t *testing.T) {
	everySetting(t, func(t *testing.T, s setting) {
		h := s.start(t, open(30, 3), warden("ada", 0.5, 1.5, "chase_speed = 1")+player("hero", 8.5, 1.5)+lit(0)+
			"[[cue]]\ntime = 5\nof = 'hero'\n"+lit(1)+"[[cue]]\ntime = 7\nof = 'hero'\n"+lit(false))
		between(t, "when it notices", h.until(9, h.in("ada", "notice")), 5, 5.6)
		between(t, "when it gives up", h.until(20, h.in("ada", "give_up")), 10, 11.6)
	})
}

func TestAGlimpseIsLookedIntoButNotChased(t *testing.T) {
	everySetting(t, func(t *testing.T, s setting) {
		h := s.start(t, open(30, 3), warden("ada", 0.5, 1.5, "")+player("hero", 9.5, 1.5)+"script = [{ wait = 0.3 }, { teleport = [29.5, 1.5] }]\n")
		h.runTo(15)
		h.wantTexts(host.EventState, "patrol notice give_up patrol")
	})
}

func TestACalmWardenIsCalledNoMoreThanAGuard(t *testing.T) {
	calls := func(behaviour string) int64 {
		p := start(t, alone(behaviour, "path = 'p', move_delay = 1")+"[[path]]\nid = 'p'\npoints = [[30, 30], [35, 30]]\n")
		p.run(20)
		return p.Usage()[0].Calls
	}
	if warden, guard := calls("warden"), calls("guard"); warden != guard {
		t.Errorf("the warden had %d calls, and the guard %d", warden, guard)
	}
}

var yard = []string{
	".....................",
	"....###.......###....",
	"....###.......###....",
	".....................",
	".....................",
	".....................",
	".....................",
	"....###.......###....",
	"....###.......###....",
	".........###.........",
	".....................",
}

// searches returns where each looked around, until all are back on patrol.
func (h *heist) searches(names ...string) map[string][]geom.Vec3 {
	looks := map[string][]geom.Vec3{}
	h.until(5, h.in(names[0], "give_up"))
	between(h.t, "the end of the search", h.until(70, func() bool {
		for i := len(h.trace) - 1; i >= 0 && h.trace[i].Tick == h.Tick(); i-- {
			if body := h.body(h.trace[i].NPC); h.trace[i].Kind == host.EventArrived && body.State == "give_up" {
				looks[body.Name] = append(looks[body.Name], body.Position)
			}
		}
		return !slices.ContainsFunc(names, func(name string) bool { return h.body(name).State != "patrol" })
	}), 0, 70)
	return looks
}

func isHiddenInYard(from, to geom.Vec3) bool {
	for i := range 1000 {
		if p := from.Lerp(to, float64(i)/1000); yard[int(p.Z)][int(p.X)] == '#' {
			return true
		}
	}
	return false
}

func TestWardensShareASearchOfHidingPlaces(t *testing.T) {
	source := geom.XZ(10.5, 5)
	everySetting(t, func(t *testing.T, s setting) {
		for _, names := range [][]string{{"ada"}, {"ada", "bo"}, {"ada", "bo", "cy"}} {
			cast := ""
			for i, name := range names {
				cast += warden(name, 0.5, 3.5+float64(i), "arrive_radius = 0, search_places = 2") + "squad = 'w'\n"
			}
			h := s.start(t, yard, cast)
			h.noise(source.X, source.Z)
			looks, all := h.searches(names...), []geom.Vec3{}
			for _, name := range names {
				between(t, "the places of "+name, float64(len(looks[name])), 1, 3)
				all = append(all, looks[name]...)
			}
			between(t, "all their places", float64(len(all)), min(2*float64(len(names))+1, 5), 7)
			between(t, "distance of the first from the noise", all[0].Distance(source), 0, 0.01)
			for i, place := range all[1:] {
				if !isHiddenInYard(source, place) || slices.ContainsFunc(all[:i+1], func(p geom.Vec3) bool { return p.Distance(place) < 2 }) {
					t.Errorf("%v is in plain view, or was searched twice: %v", place, looks)
				}
			}
		}
	})
}

func TestTheWardenOpensDoorsUnlessItIsToldNotTo(t *testing.T) {
	rooms := []string{".....#.....", "...........", ".....#....."}
	const gate = "[[door]]\nid = 'gate'\nfrom = [5, 1]\nto = [6, 2]\n"
	everySetting(t, func(t *testing.T, s setting) {
		for keys, passes := range map[string]bool{gate: true, "opens_doors = false\n" + gate: false, gate + "key = 'iron'\n": false, "keys = ['iron']\n" + gate + "key = 'iron'\n": true} {
			h := s.start(t, rooms, warden("ada", 0.5, 1.5, "")+keys)
			h.step(host.Signal{Name: "hit"})
			h.step(host.Player{Name: "hero", At: h.place(geom.XZ(10.5, 0.5))}, host.Signal{Name: "hit", From: "hero"})
			if caught := h.catches("hero", 12) < 12; caught != passes {
				t.Errorf("caught is %v with\n%s", caught, keys)
			}
		}
		h := s.start(t, rooms, gate)
		h.step(host.NPC{Name: "ada", Behaviour: "warden", At: h.place(geom.XZ(0.5, 1.5))})
		if !*must(h.Inspect("ada")).NPC.OpensDoors {
			t.Error("one that the game spawns opens no doors")
		}
	})
}

func TestTheWardenFindsOneWhoHidesRoundACorner(t *testing.T) {
	everySetting(t, func(t *testing.T, s setting) {
		for behaviour, finds := range map[string]bool{"warden": true, "guard": false} {
			h := s.start(t, yard, npc("ada", behaviour, 5.5, 4.5, "")+"facing = 0\n"+player("hero", 10.5, 4.5)+"facing = 0\nscript = [{ wait = 1 }, { teleport = [17.5, 0.5] }]\n")
			if found := h.catches("hero", 40) < 40; found != finds {
				t.Errorf("the %s found the hero: %v", behaviour, found)
			}
		}
	})
}

func TestAModMayMakeAGuardAWardenAndBackAtAnyMoment(t *testing.T) {
	for from, to := range map[string]string{"guard": "warden", "warden": "guard"} {
		for _, moment := range []float64{0.2, 0.7, 1.2} {
			h := setting{tickRate: 30}.start(t, open(16, 5), npc("ada", from, 1.5, 2.5, "")+"facing = 0\n"+player("hero", 10.5, 2.5))
			h.runTo(moment)
			h.step(host.Reload{Behaviour: from, Plugin: compile(`return require("npchost.` + to + `")`)})
			between(t, fmt.Sprint("the catch by a ", to, " from ", moment, " s"), h.until(5, h.caught("hero")), 1, 3)
		}
	}
}

func TestAWardenGrowsNoMoreSuspiciousWhileItIsSuspended(t *testing.T) {
	everySetting(t, func(t *testing.T, s setting) {
		h := s.start(t, open(8, 5), warden("ada", 1.5, 2.5, "notice_time = 3")+player("hero", 5.5, 2.5))
		h.runTo(1)
		h.step(host.Suspend{Name: "ada"})
		h.runTo(10)
		h.step(host.Resume{Name: "ada"})
		about(t, "the time of the chase", h.until(15, h.in("ada", "chase")), 12, 0.3)
	})
}

func TestAnImportedWardenKeepsNoTimeOfTheWorldThatItLeft(t *testing.T) {
	const route = "[[path]]\nid = 'p'\npoints = [[4.5, 4.5], [14.5, 0.5]]\n"
	old := setting{tickRate: 10}.start(t, open(16, 9), warden("ada", 1.5, 4.5, "path = 'p', move_delay = 20")+route)
	old.runTo(200)
	old.noise(4.5, 8.5)
	old.until(260, old.in("ada", "patrol"))
	old.until(260, func() bool { return !must(old.Inspect("ada")).Moving })

	h := setting{tickRate: 30}.start(t, open(16, 9), route)
	h.step(host.Import{NPC: must(old.Export("ada")), At: old.body("ada").Position})
	h.noise(4.5, 8.5)
	h.wantState("notice")
	h.until(30, h.in("ada", "patrol"))
	back := h.until(40, func() bool { return !must(h.Inspect("ada")).Moving })
	between(t, "the rest of the pause", h.until(70, func() bool { return must(h.Inspect("ada")).Moving })-back, 0, 20.1)
}

func TestALongPlainChaseStillTurnsToANewcomerAndEndsInTheDark(t *testing.T) {
	everySetting(t, func(t *testing.T, s setting) {
		chasing := func() *heist {
			h := s.start(t, open(40, 5), warden("ada", 1.5, 2.5, "chase_speed = 0.2")+player("hero", 9.5, 2.5))
			h.runTo(7.1)
			return h
		}
		h := chasing()
		h.step(host.Player{Name: "thief", At: h.place(geom.XZ(5, 3))})
		h.runTo(7.4)
		if thief := h.body("thief"); must(h.Inspect("ada")).Memory.Get("quarry").Number() != float64(thief.ID) {
			t.Error("it keeps to the one who is further off")
		}
		h = chasing()
		h.step(host.SetFact{Of: "hero", Key: "light", Value: abi.Number(0)})
		between(t, "the time that it gives up", h.until(20, h.in("ada", "give_up")), 10, 12.3)
	})
}
