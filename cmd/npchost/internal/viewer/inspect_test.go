package viewer

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/npchost/npchost/abi/geom"
	"github.com/npchost/npchost/host"
	"github.com/npchost/npchost/navcore"
)

func TestAnswersArePlain(t *testing.T) {
	for _, test := range []struct{ hero, want string }{
		{"[3.5, 4.5]", "does not see hero: 33.7° off its facing, limit 30°"},
		{"[8.5, 2.5]", "does not see hero: blocked by the wall at (5, 2.5)"},
		{"[11.5, 2.5]", "does not see hero: blocked by the wall at (5, 2.5); 11 m away, limit 10 m"},
		{"[11.5, 0.5]", "does not see hero: 11.2 m away, limit 10 m"},
		{"[3.5, 2.5]", "sees hero: 3.0 m away, 0° off its facing"},
	} {
		text := strings.NewReplacer("[11.5, 3.5]", test.hero, "at = [0.5, 0.5]", "at = [0.5, 2.5]").Replace(yard)
		a := show(t, text, plainGuard, Options{}).inspect().Mind.Answers[0]
		if got := a.Verdict + ": " + a.Why; got != test.want || (a.Hit != nil) != strings.HasSuffix(got, "2.5)") {
			t.Errorf("got %q and the hit %v, want %q", got, a.Hit, test.want)
		}
	}
}

func TestTransitionsHaveCausesAndAnyPluginHasALastKnownPosition(t *testing.T) {
	const keepsNothing = `return { params = { path = "" }, initial = "calm", states = {
  calm = { seen = function() return "cross" end },
  cross = { signal = function() return "calm" end } } }`
	text := strings.NewReplacer("[11.5, 3.5]", "[4.5, 0.5]").Replace(yard) + "[[cue]]\ntime = 3\nsignal = 'hush'"
	for _, script := range []string{keepsNothing, plainGuard} {
		c := show(t, text, script, Options{})
		if c.tune(fields{"senses": fields{"turn_rate": 1}}); script == plainGuard {
			c.tune(fields{"params": fields{"notice_time": 100}})
		}
		lastKnown := func(frame frameReply) []float64 {
			if len(frame.Plans) == 0 {
				return nil
			}
			return frame.Plans[0].Last
		}
		if last := lastKnown(c.step(5)); last != nil {
			t.Errorf("with the player in sight it has %v", last)
		}
		// The edge of a cone of 60° is 4 tan 30° = 2.3 m to the side.
		if last := lastKnown(c.step(80, walk(0, 3))); len(last) != 3 || last[0] != 4.5 || last[2] < 2.7 || last[2] > 3 {
			t.Errorf("the last known position is %v", last)
		}
		if got := c.inspect().Transitions; got[len(got)-1].Cause != "seen" || got[len(got)-1].About != "hero" {
			t.Errorf("transitions %+v", got)
		}
		if last := lastKnown(c.step(120)); script == keepsNothing && last != nil {
			t.Errorf("calm again, it has %v", last)
		}
	}
}

func TestTuningOutlastsGoingBackAndIsCopiedAsTOML(t *testing.T) {
	const script = `return { params = { path = "", speed = 1, text = "", to = npchost.param.point({ x = 1, z = 2 }), odds = npchost.param.table({}) },
  states = { a = {} } }`
	c := show(t, yard, script, Options{})
	untuned := c.values()
	c.step(30)
	c.tune(fields{"senses": fields{"fov": 75.5}, "params": fields{"speed": 1e-7, "text": "a \"<b>\"\\\n\x7f é", "to": []int{3, 4}, "odds": fields{"a b": 1, "c": []any{true}}}})
	c.step(1)
	tuned, toml := c.values(), c.inspect().Mind.Tuning.TOML
	if c.seek(5); c.values() != untuned {
		t.Error("the tuning changed the past")
	}
	if c.step(1); c.values() != tuned || tuned == untuned {
		t.Errorf("running on, it has\n%s", c.values())
	}
	if ask[fields](c, "restart", fields{}); c.step(1).Tick != 1 || c.values() != tuned {
		t.Error("a restart lost the tuning")
	}

	if pasted := show(t, yard+toml, script, Options{}); pasted.values() != tuned {
		t.Errorf("a scene with these lines gives other values:\n%s", toml)
	}

	c.edit("yard.toml", yard+"fov = 10")
	if c.step(1); !strings.Contains(c.values(), "fov = 10\n") {
		t.Errorf("the tuning hid a change to the file:\n%s", c.values())
	}
	c.tune(fields{"senses": fields{"fov": 20}})
	c.tune(fields{"reset": true})
	if c.step(1); !strings.Contains(c.values(), "fov = 10\n") {
		t.Errorf("after a reset:\n%s", c.values())
	}
}

func TestATuningThatNewCodeRefusesIsDropped(t *testing.T) {
	c := show(t, yard, `return { params = { path = "", gone = 1 }, states = { a = {} } }`, Options{})
	c.tune(fields{"params": fields{"gone": 2}, "senses": fields{"fov": 20}})
	c.step(1)
	c.edit("ada.lua", `return { params = { path = "" }, states = { b = {} } }`)
	frame := ask[struct{ Problems []fields }](c, "step", fields{})
	if values := c.values(); frame.Problems != nil || strings.Contains(values, "gone") || !strings.Contains(values, "fov = 20") {
		t.Errorf("problems %v with\n%s", frame.Problems, values)
	}
	c.tune(fields{"senses": fields{"fov": 30}})
}

func TestOnlyWhatIsInViewIsSent(t *testing.T) {
	c := show(t, yard, plainGuard, Options{})
	far := []int{50, 50, 60, 60}
	if frame := ask[frameReply](c, "step", fields{"area": far}); len(frame.Poses) != 1 || frame.Bodies[0].Name != "hero" || frame.Events != nil {
		t.Errorf("far away: %+v", frame)
	}
	if frame := ask[frameReply](c, "step", fields{"area": far, "chosen": "ada"}); len(frame.Poses) != 1 || frame.Bodies[0].Name != "ada" {
		t.Errorf("chosen: %+v", frame)
	}
	if frame := ask[frameReply](c, "step", fields{"area": []int{10, 0, 20, 5}}); frame.Removed != nil {
		t.Error("an NPC whose cone reaches into view was left out")
	}
}

func TestTerrainKeepsItsOriginAndKinds(t *testing.T) {
	cells := []host.Cell{{}, {Solid: true, Opaque: true}, {Height: -2}, {Height: -0.5}, {Cost: 3, Height: 1.5}, {Solid: true, Cover: 1}}
	level, err := host.NewLevel(host.Terrain{
		Layout: geom.Layout{Columns: 3, Rows: 2, CellSize: 0.25, Origin: geom.XZ(-7, 40)}, Rules: navcore.Rules{},
		Cell: func(column, row int) host.Cell { return cells[row*3+column] },
	})
	if err != nil {
		t.Fatal(err)
	}
	var got levelReply
	got.setGrid(level)
	want := []byte{0, cellSolid | cellOpaque, cellDeep | cellShallow, cellShallow, cellRough, cellSolid | cellCover}
	if !slices.Equal(got.Cells, want) || !slices.Equal(got.Heights, []byte{64, 64, 0, 0, 255, 64}) || got.Origin != geom.XZ(-7, 40) || got.CellSize != 0.25 {
		t.Errorf("got %+v", got)
	}
}

func TestATuningMustSuitTheCodeThatWillRunIt(t *testing.T) {
	c := show(t, yard, `return { params = { path = "", old = 1 }, states = { a = {} } }`, Options{})
	c.step(10)
	c.edit("ada.lua", `return { params = { path = "", new = 1 }, states = { a = {} } }`)
	c.edit("yard.toml", strings.Replace(yard, `path = "round"`, `path = "round", new = 2`, 1))
	c.step(10)
	c.seek(5)
	c.refuses("tune", fields{"name": "ada", "params": fields{"old": 2}}, "old")
	c.tune(fields{"senses": fields{"fov": 20}})
	if c.step(1); !strings.Contains(c.values(), "fov = 20") {
		t.Errorf("it has\n%s", c.values())
	}
}

func TestATuningOfAMarkerThatHasGoneIsDroppedByARestart(t *testing.T) {
	c := show(t, yard+"[[post]]\nid = 'p'\nat = [1, 1]", `return { params = { path = "", post = npchost.param.post() }, states = { a = {} } }`, Options{})
	c.tune(fields{"params": fields{"post": "p"}, "senses": fields{"fov": 20}})
	c.step(1)
	c.edit("yard.toml", yard)
	ask[fields](c, "restart", fields{})
	frame := ask[struct{ Problems []fields }](c, "step", fields{})
	if values := c.values(); frame.Problems != nil || !strings.Contains(values, "fov = 20") {
		t.Errorf("problems %v with\n%s", frame.Problems, values)
	}
}

func TestATuningLeavesWhatAScriptHasSet(t *testing.T) {
	c := show(t, yard+"facts = { hp = 10 }", `return { params = { path = "" }, states = { a = { enter = function(npc)
		npc:set_fact("hp", 3)
		npc:set_body({ sight_range = 2, squad = "red" })
	end } } }`, Options{})
	c.step(1)
	for want, request := range map[string]fields{"2 90 red": {"senses": fields{"fov": 90}}, "2 60 red": {"reset": true}} {
		c.tune(request)
		c.step(1)
		inside, _ := c.viewer.run.world.Inspect("ada")
		if got := fmt.Sprint(*inside.NPC.SightRange, *inside.NPC.FOV, " ", inside.NPC.Squad); got != want || c.inspect().Mind.Facts[1].Facts.String() != `{"hp":3}` {
			t.Errorf("got %s with %s, want %s", got, inside.Facts, want)
		}
	}
}

func TestGoingBackShowsWhereASequenceWaitedThen(t *testing.T) {
	c := show(t, yard, "return { params = { path = '' }, states = { a = { run = function(npc)\nnpc:wait(1)\nnpc:wait(9) end } } }", Options{})
	c.step(200)
	for _, test := range [][2]int{{200, 3}, {5, 2}, {150, 3}} {
		c.seek(test[0])
		if got := c.inspect().Mind.Sequence; len(got) != 1 || !strings.HasSuffix(got[0], fmt.Sprintf("ada.lua:%d: in function 'run'", test[1])) {
			t.Errorf("on tick %d it waits at %q", test[0], got)
		}
	}
}

func TestATuningAndAnEditOnOneTickBothApply(t *testing.T) {
	c := show(t, yard, plainGuard, Options{})
	c.step(1)
	c.tune(fields{"senses": fields{"fov": 20}, "params": fields{"speed": 1, "look_time": 9}})
	c.edit("yard.toml", strings.Replace(yard, `path = "round"`, `path = "round", speed = 3, notice_time = 4`, 1)+"sight_range = 5\nsquad = 'red'")
	c.step(1)
	for _, want := range []string{"fov = 20\n", "sight_range = 5\n", "\nspeed = 3\n", "look_time = 9\n", "notice_time = 4\n"} {
		if !strings.Contains(c.values(), want) {
			t.Errorf("no %q in\n%s", want, c.values())
		}
	}
	if squad, _ := c.viewer.run.world.Groups("ada"); squad != "red" {
		t.Errorf("its squad is %q", squad)
	}
}

func TestATuningWaitsForAnNPCThatACueBringsIn(t *testing.T) {
	c := show(t, "level.rows = '...'\ntemplate = [{ id = 't' }]\ncue = [{ time = 0.5, spawn = 't', name = 'ada', at = [1, 0.5] }]", "", Options{})
	c.step(40)
	c.tune(fields{"senses": fields{"fov": 20}})
	ask[fields](c, "restart", fields{})
	if c.step(40); !strings.Contains(c.values(), "fov = 20\n") {
		t.Errorf("it has\n%s", c.values())
	}
}
