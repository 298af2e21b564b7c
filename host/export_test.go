package host_test

import (
	"fmt"
	"maps"
	"os"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/npchost/npchost/abi"
	"github.com/npchost/npchost/abi/geom"
	"github.com/npchost/npchost/host"
	"github.com/npchost/npchost/host/blockout"
	"github.com/npchost/npchost/host/internal/save"
	"github.com/npchost/npchost/host/internal/save/savetest"
	"github.com/npchost/npchost/host/replay"
	"github.com/npchost/npchost/host/scene"
	"github.com/npchost/npchost/plugins/lua"
)

const dogScript = `return {
  params = { pace = 3 },
  initial = "wait",
  states = {
    wait = { near = function(npc, who) npc.memory.master = who.id return "heel" end },
    heel = {
      enter = function(npc) npc:follow(npc.memory.master, { speed = npc.params.pace, arrive_radius = 1 }) end,
      far = function(npc, who) if who.id == npc.memory.master then return "wait" end end,
    },
  },
  signals = {
    adopt = function(npc)
      npc.memory.tricks = {}
      npc:watch(30, { outlive = true })
      npc:set_timer(25, { name = "hungry", outlive = true })
    end,
    teach = function(npc, _, trick) table.insert(npc.memory.tricks, trick) npc:set_fact("tricks", #npc.memory.tricks) end,
    perform = function(npc) npc:say(table.concat(npc.memory.tricks, " ") .. " " .. npc:fact("tricks", npc.id) .. " " .. npc.params.pace) end,
  },
  timers = { hungry = function(npc) npc:say("hungry") end },
}`

// dogLevels has a grid, a mesh, and a grid far from the origin, each with its own tick rate.
func dogLevels(t testing.TB) scene.Options {
	grid := "rows = '''\n" + strings.Join(strings.Fields(bend), "\n") + "\n'''\n"
	tree := fstest.MapFS{"dog.lua": {Data: []byte(dogScript)}, "bend.obj": {Data: objOf(must(host.NewMeshLevel(blockout.Extrude(levelOf(t, bend)), host.BakeOptions{})))}}
	for name, text := range map[string]string{
		"1.toml": "[level]\n" + grid + "[[npc]]\nname = 'rex'\nbehaviour = 'dog.lua'\nat = [1, 1]\nparams = { pace = 4 }\n",
		"2.toml": "tick_rate = 50\n[level]\nfile = 'bend.obj'\n[[npc]]\nname = 'cat'\nat = [11, 0.5]\n",
		"3.toml": "tick_rate = 20\n[level]\n" + strings.Replace(grid, "#...", "....", 1) + "[[npc]]\ncount = 2\nat = [11, 0.5]\n",
	} {
		tree[name] = &fstest.MapFile{Data: []byte(text + "[[player]]\nname = 'hero'\nat = [3, 1]\nscript = [{ move_to = [2, 4.5] }]\n")}
	}
	return scene.Options{FS: tree, Runtimes: []abi.Runtime{lua.New(lua.Options{})}}
}

func TestADogFollowsThroughThreeLevelsWithASaveInEach(t *testing.T) {
	options := dogLevels(t)
	var dog []byte
	var said []string
	for i, trick := range []string{"sit", "beg", "roll"} {
		s := must(scene.Load(fmt.Sprint(i+1, ".toml"), options))
		world, inputs := start(t, s.Config()).World, []host.Input{host.Signal{Name: "adopt"}}
		if dog != nil {
			inputs = []host.Input{host.Import{NPC: dog, At: geom.XZ(1, 1)}}
		}
		inputs = append(inputs, host.Signal{Name: "teach", To: "rex", Data: abi.String(trick)})
		for half := range 2 {
			recorder := must(replay.NewRecorder(s, world))
			for range 5 * world.TickRate() {
				for _, event := range must(recorder.Step(inputs...)) {
					if event.Kind == host.EventSay || event.Kind == host.EventFault || event.Kind == host.EventLog {
						said = append(said, fmt.Sprintf("%.1f %s%s", float64(10*i)+float64(event.Tick)/float64(world.TickRate()), event.Text, event.Message))
					}
				}
				inputs = nil
			}
			if difference, err := must(replay.Read(must(recorder.Bytes()))).Verify(t.Context(), options); difference != nil || err != nil {
				t.Errorf("level %d: %v, %v", i+1, difference, err)
			}
			if half == 0 {
				world, inputs = restore(t, s.Config(), must(world.Save())).World, []host.Input{host.Signal{Name: "perform", To: "rex"}}
			}
		}
		rex, _ := world.Body("rex")
		if hero, _ := world.Body("hero"); rex.State != "heel" || rex.Position.Distance(hero.Position) > 1.01 || hero.Position != geom.XZ(2, 4.5) {
			t.Errorf("level %d: %+v, %+v", i+1, rex, hero)
		}
		dog = must(world.Export("rex"))
		if *writeFixtures && i == 1 {
			must(0, os.WriteFile(storedDog, dog, 0o644))
		}
	}
	if want := []string{"5.0 sit 1 4", "15.0 sit beg 2 4", "25.0 hungry", "25.1 sit beg roll 3 4"}; !slices.Equal(slices.Sorted(slices.Values(said)), slices.Sorted(slices.Values(want))) {
		t.Errorf("got %q, want %q", said, want)
	}
}

const storedDog = "testdata/export/dog.npc"

func TestAStoredExportStillOpensWhole(t *testing.T) {
	r := start(t, must(scene.Load("3.toml", dogLevels(t))).Config())
	r.step(host.Import{NPC: must(os.ReadFile(storedDog)), At: geom.XZ(1, 1), Name: "fido"}, host.Signal{Name: "perform", To: "fido"})
	r.until(200).want([]host.EventKind{host.EventSay, host.EventLog, host.EventFault}, "1 fido say sit beg 2 4", "100 fido say hungry")
	if gap := r.at("fido").Distance(r.at("hero")); gap > 1.01 {
		t.Errorf("it is %.2f m behind", gap)
	}
}

func TestAWalkGoesOnOnlyOnItsOwnLevel(t *testing.T) {
	onBoth(t, func(t *testing.T) {
		p := onEnter(func(npc abi.NPC) { npc.MoveTo(geom.XZ(8, 1), abi.Move{}); npc.Claim("bench") })
		config := host.Config{Level: field(10), Library: host.Plugins{"test": p}, Markers: []abi.Marker{{Kind: abi.Post, ID: "bench", Points: []geom.Vec3{geom.XZ(8, 1)}}}}
		r := start(t, config)
		r.step(host.NPC{Name: "npc", Behaviour: "test", At: geom.XZ(1, 1)})
		npc := must(r.until(60).Export("npc"))
		kinds := append(slices.Clone(endings), host.EventClaim)
		r.step(host.Remove{Name: "npc"}, host.Import{NPC: npc, At: geom.XZ(5.8, 1)})
		r.until(200).want(kinds, "1 npc claim bench taken", "61 npc claim bench released", "61 npc claim bench taken", "121 npc arrived")
		config.Level = field(12)
		r = start(t, config)
		r.step(host.Import{NPC: npc, At: geom.XZ(2, 2)})
		r.until(200).want(kinds, "1 npc blocked unreachable")
	})
}

func TestABadImportIsRefusedByItsCauseAndLeavesNoTrace(t *testing.T) {
	options, dog := dogLevels(t), must(os.ReadFile(storedDog))
	options.FS.(fstest.MapFS)[".hidden/x.lua"] = &fstest.MapFile{Data: []byte(dogScript)}
	r := start(t, must(scene.Load("3.toml", options)).Config())
	edited := func(at int, to byte) []byte { return slices.Concat(dog[:at], []byte{to}, dog[at+1:]) }
	stranger := must(save.DecodeExport(slices.Clone(dog)))
	stranger.Sleepers[0].Origin.Name = ".hidden/x.lua"
	hash, at := r.Hash(), geom.XZ(1, 1)
	for want, input := range map[string]host.Import{
		"the export is empty":            {At: at},
		"the export is cut short":        {At: at, NPC: dog[:len(dog)-1]},
		"its checksum does not match":    {At: at, NPC: edited(90, ^dog[90])},
		"from a newer npchost":           {At: at, NPC: edited(8, 9)},
		`the section "xorld"`:            {At: at, NPC: resealed(edited(21, 'x'))},
		"this is not an npchost export":  {At: at, NPC: must(r.Save())},
		"does not name the behaviour":    {At: at, NPC: must(stranger.EncodeExport())},
		"name: it is taken":              {At: at, NPC: dog, Name: "Hero"},
		"there is no open ground within": {At: geom.XZ(90, 90), NPC: dog},
	} {
		if events, err := r.Apply(input); err == nil || !strings.Contains(err.Error(), want) || len(events) > 0 || r.Hash() != hash || r.Manifest("dog.lua") != nil {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}

func FuzzImport(f *testing.F) {
	f.Add(must(os.ReadFile(storedDog)))
	config := must(scene.Load("3.toml", dogLevels(f))).Config()
	f.Fuzz(func(t *testing.T, file []byte) {
		r := start(t, config)
		if _, err := r.Step(host.Import{NPC: resealed(file), At: geom.XZ(1, 1), Name: "fido"}); err != nil {
			return
		}
		again := restore(t, config, must(r.until(5).Save()))
		if r.until(20).Hash() != again.until(20).Hash() {
			t.Error("its save goes on otherwise")
		}
	})
}

// hoarder is a plugin whose memory is what it was given.
type hoarder struct {
	*testPlugin
	memory []byte
}

func (k hoarder) NewInstance(abi.InstanceOptions) (abi.Instance, error) { return k, nil }
func (k hoarder) Memory(dst []byte) ([]byte, error)                     { return append(dst, k.memory...), nil }
func (k hoarder) NewBrain(_ *abi.Params, memory []byte) (abi.Brain, error) {
	return hoarder{k.testPlugin, memory}, nil
}

// changedFields collects the fields in which two values differ.
type changedFields struct {
	path  cmp.Path
	names map[string]bool
}

func (c *changedFields) PushStep(step cmp.PathStep) { c.path = append(c.path, step) }
func (c *changedFields) PopStep()                   { c.path = c.path[:len(c.path)-1] }
func (c *changedFields) Report(result cmp.Result) {
	if !result.Equal() {
		c.names[regexp.MustCompile(`^Entity\.|\.[XYZ]$`).ReplaceAllString(c.path.String(), "")] = true
	}
}

// A field that an NPC gains fails here until it travels, or is listed with why it does not.
func TestEveryFieldOfAnNPCTravelsOrIsResetOnPurpose(t *testing.T) {
	reset := map[string][]string{
		"the import gives it":                 {"ID", "Name", "Agent.Position", "Airborne", "Mind.Self.Home", "Senses.Watches.Watch.At", "Mind.Self.Random"},
		"it arrives awake and at rest":        {"Agent.Velocity", "Agent.Leap", "Footprint", "Manners", "Pace.IsDisplaced", "Placing", "Mind.Self.SuspendedAt", "Mind.Progress.Rest", "Mind.Progress.Wait"},
		"what is left starts as a new one":    {"Acting.Now"},
		"it is told, by a log or by an event": {"Mind.Unsaved", "Senses.Percepts", "Box.Backlog"},
		"its route is planned again": {
			"Route", "Orders.Move.Detours", "Orders.Move.Look.Target", "Orders.Move.Planner", "Orders.Move.Refresh",
			"Orders.Move.Reroutes", "Orders.Move.Setbacks", "Orders.Move.Short", "Orders.Move.Target", "Orders.Move.Thronged", "Orders.Move.WaysRound",
		},
	}
	p := hoarder{testPlugin: plugin(nil)}
	p.manifest.Params = []abi.Param{{Name: "a"}}
	r := alone(t, field(4), geom.XZ(1, 1), p).until(1)
	state := must(save.DecodeExport(must(r.Export("npc"))))
	life := &state.Sleepers[0]
	savetest.Fill(&life.Entity, "Agent.Patience", "Entity.Script", "Entity.Signals", "Event.State", "Entity.Goal", "Entity.HasGoal")
	life.Mind.Behaviour, life.Ending.Kind, life.Acting.Now.Due, life.Timers[0].Due = 0, abi.Blocked, 2, 5
	life.Mind.Withheld = abi.Table(map[string]abi.Value{"b": abi.Number(1)})
	life.Gait, life.Move.Elapsed, life.Move.Ticks, life.Move.Ease = 0, 0, 0, false
	must(r.Apply(host.Import{NPC: must(state.EncodeExport()), At: geom.XZ(2, 2), Name: "other"}))
	after := must(save.DecodeExport(must(r.Export("other")))).Sleepers[0]
	if !slices.ContainsFunc(after.Backlog, func(e abi.Event) bool { return e.Name == "a" && e.Data.Equal(life.Backlog[0].Data) }) {
		t.Errorf("what it had put off is not in %v", after.Backlog)
	}

	changed := &changedFields{names: map[string]bool{}}
	isHidden := func(path cmp.Path) bool {
		field, isField := path.Last().(cmp.StructField)
		return isField && field.Name()[0] >= 'a'
	}
	cmp.Equal(*life, after, cmpopts.EquateEmpty(), cmp.Exporter(func(reflect.Type) bool { return true }), cmp.FilterPath(isHidden, cmp.Ignore()), cmp.Reporter(changed))
	want := slices.Concat(slices.Collect(maps.Values(reset))...)
	isListed := func(name string) bool {
		return slices.ContainsFunc(want, func(listed string) bool { return strings.HasPrefix(name+".", listed+".") })
	}
	if lost := slices.DeleteFunc(slices.Sorted(maps.Keys(changed.names)), isListed); len(lost) > 0 || len(changed.names) == 0 {
		t.Errorf("these fields do not travel: %v", lost)
	}
}

func TestNoBuiltInWaitsForTheClockOfTheWorldThatItLeft(t *testing.T) {
	for _, name := range []string{"roam", "wander", "prowl"} {
		r := alone(t, field(20), geom.XZ(10, 10), builtin(name)).until(6000)
		next := start(t, host.Config{Level: field(24), Library: host.Plugins{"test": builtin(name)}})
		next.step(host.Import{NPC: must(r.Export("npc")), At: geom.XZ(12, 12)})
		if next.until(2400).count(host.EventArrived) < 2 {
			t.Errorf("%s: %v", name, next.story())
		}
	}
}
