package host_test

import (
	"bytes"
	"flag"
	"fmt"
	"maps"
	"os"
	"slices"
	"strconv"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/npchost/npchost/abi"
	"github.com/npchost/npchost/abi/geom"
	"github.com/npchost/npchost/host"
	"github.com/npchost/npchost/host/scene"
)

var modSeeds = flag.Int("mod-seeds", 12, "how many histories of mods to try")

// tallyMod is one release of a mod whose NPCs add up the numbers that they are signalled.
type tallyMod struct {
	name, behaviour string
	wasm            bool
	version         int
	// fails means that its handler faults after adding, and garbled that it does not load.
	fails, garbled bool
}

func (m tallyMod) addTo(files fstest.MapFS, module []byte) {
	broken := map[bool]int{true: 1}[m.fails]
	name, code := m.behaviour+".lua", fmt.Appendf(nil, `return { memory_version = %d, states = { count = { signal = function(npc, name)
		npc.memory.sum = (npc.memory.sum or 0) + tonumber(name) assert(%d == 0)
	end } } }`, m.version, broken)
	if m.wasm {
		name, code = m.behaviour+".wasm", bytes.Replace(module, []byte("version=1 broken=0"), fmt.Appendf(nil, "version=%d broken=%d", m.version, broken), 1)
	}
	if m.garbled {
		code = code[:len(code)/2]
	}
	files[m.name+"/mod.toml"] = &fstest.MapFile{Data: fmt.Appendf(nil, "name = %q\nversion = \"%d\"\n", m.name, m.version)}
	files[m.name+"/behaviours/"+name] = &fstest.MapFile{Data: code}
}

// moddedGame has a guard and a player who meet no mod's NPC.
type moddedGame struct {
	host.Config
	options scene.Options
	module  []byte
}

func newModdedGame(t *testing.T) *moddedGame {
	return &moddedGame{options: bothRuntimes(t), module: must(os.ReadFile("testdata/tally/tally.wasm")), Config: host.Config{
		Level: field(40), TickRate: 10, NPCs: []host.NPC{{Name: "bystander", Behaviour: "guard", At: geom.XZ(20, 30)}},
		Players: []host.Player{{Name: "hero", At: geom.XZ(25, 30), Loop: true, Script: []host.Action{
			{Wait: 1}, {MoveTo: new(geom.XZ(39, 20)), Speed: 9}, {Wait: 9}, {MoveTo: new(geom.XZ(25, 30))},
		}}},
	}}
}

func (g *moddedGame) with(mods ...tallyMod) host.Config {
	files, options, config := fstest.MapFS{}, g.options, g.Config
	for _, mod := range mods {
		mod.addTo(files, g.module)
		options.Mods = append(options.Mods, mod.name)
		config.Mods = append(config.Mods, host.Mod{Name: mod.name, Version: strconv.Itoa(mod.version)})
	}
	options.FS = files
	config.Library = must(scene.NewLibrary(options))
	return config
}

// Two of the mods offer the same behaviour, and share no code.
var tallyMods = []tallyMod{{name: "wolves", behaviour: "wolf"}, {name: "dire", behaviour: "wolf"}, {name: "dogs", behaviour: "dog", wasm: true}}

const tallyVersions = 3

func bystanderTrace(r *run) (trace []string) {
	for _, e := range r.events {
		if e.NPC == "bystander" {
			trace = append(trace, string(must(e.MarshalJSON())))
		}
	}
	return append(trace, fmt.Sprint(r.at("bystander"), must(r.Inspect("bystander")).Memory))
}

// Each signal is a power of two, so the sums that all versions of all mods find in the last
// save show which were lost, and which were counted twice.
func TestModsComeAndGoBetweenSaves(t *testing.T) {
	game, seeds := newModdedGame(t), *modSeeds
	if testing.Short() {
		seeds = 2
	}
	for seed := range seeds {
		random := geom.NewRand(uint64(seed), "mods")
		r := start(t, game.with(tallyMod{name: "wolves", behaviour: "wolf", version: 1}, tallyMod{name: "dogs", behaviour: "dog", wasm: true, version: 1}))
		r.step(host.NPC{Name: "rex", Behaviour: "wolf", At: geom.XZ(1, 1)}, host.NPC{Name: "fido", Behaviour: "dog", At: geom.XZ(3, 1)})
		owed := map[string]int{}
		const rounds = 24
		for round := range rounds {
			mods := randomMods(&random, round == rounds-1)
			events := r.events
			r = restore(t, game.with(mods...), must(r.Save()))
			r.events = events
			var inputs []host.Input
			for _, name := range []string{"rex", "fido"} {
				if _, awake := r.Body(name); awake {
					inputs = append(inputs, host.Signal{Name: strconv.Itoa(1 << round), To: name})
					owed[name] += 1 << round
				}
			}
			r.step(inputs...)
			r.until(r.Tick() + random.IntN(30))
		}
		for _, e := range r.events {
			if e.Kind == host.EventDrop {
				owed[e.NPC] -= must(strconv.Atoi(e.Name))
			}
		}
		game.checkSums(t, seed, must(r.Save()), owed)
		if got, want := bystanderTrace(r), bystanderTrace(start(t, game.with()).until(r.Tick())); len(want) < 5 || !slices.Equal(got, want) {
			t.Errorf("seed %d: the bystander did\n%q\nand alone\n%q", seed, got, want)
		}
	}
}

func randomMods(random *geom.Rand, allSound bool) (mods []tallyMod) {
	for _, mod := range tallyMods {
		mod.version = 1 + random.IntN(tallyVersions)
		if !allSound {
			mod.wasm = mod.wasm != (random.IntN(6) == 0)
			mod.fails, mod.garbled = random.IntN(5) == 0, random.IntN(8) == 0
		}
		if allSound || random.IntN(3) > 0 {
			mods = append(mods, mod)
		}
	}
	return mods
}

func (g *moddedGame) checkSums(t *testing.T, seed int, save []byte, owed map[string]int) {
	sums := map[string][]int{}
	for _, mod := range tallyMods {
		name := map[string]string{"wolf": "rex", "dog": "fido"}[mod.behaviour]
		for variant := range 2 * tallyVersions {
			mod.version, mod.wasm = 1+variant/2, variant%2 == 0
			r := restore(t, g.with(mod), save)
			if sum := int(must(r.Inspect(name)).Memory.Get("sum").Number()); !slices.Contains(sums[name], sum) {
				sums[name] = append(sums[name], sum)
			}
			r.Close()
		}
	}
	for name, want := range owed {
		all, total := 0, 0
		for _, sum := range sums[name] {
			all, total = all|sum, total+sum
		}
		if all != want || total != want {
			t.Errorf("seed %d: %s remembers %b, and was told %b", seed, name, sums[name], want)
		}
	}
}

func TestAnAbsentModsNPCSleepsAndWakesWithItsTimeUnspent(t *testing.T) {
	wolf := script(t, `return { states = { a = {
		enter = function(npc) npc.memory.name = "Rex" npc:set_timer(2) npc:move_to({ x = 9, z = 1 }, { speed = 2 }) end,
		timer = function(npc) print(npc.memory.name, npc.id) end,
	} } }`)
	modded := host.Config{Level: field(10), Library: host.Plugins{"wolf": wolf}, Mods: []host.Mod{{Name: "wolves", Version: "1"}, {Name: "hats", Version: "1"}},
		NPCs: []host.NPC{{Name: "rex", Behaviour: "wolf", At: geom.XZ(1, 1)}}}
	plain := host.Config{Level: modded.Level, Mods: []host.Mod{{Name: "hats", Version: "2"}, {Name: "capes"}}}
	r := restore(t, plain, must(start(t, modded).until(60).Save())).until(600)
	r.want(nil, `61 notice the save was made with the mod "wolves" 1, which is not loaded`, `61 notice the save was made with the mod "hats" 1, which is now "hats" 2`,
		`61 notice the mod "capes" is new since the save`, `61 notice rex will sleep, and stay in later saves, until the behaviour "wolf" can run: unknown behaviour "wolf"`)
	save := must(r.Save())

	kinds := []host.EventKind{host.EventSpawn, host.EventLog, host.EventArrived}
	restore(t, modded, save).until(900).want(kinds, "601 rex spawn", "661 rex log Rex 1", "781 rex arrived")
	r.step(host.SetLibrary{Library: modded.Library})
	r.until(900).want(kinds, "601 rex spawn", "662 rex log Rex 2", "781 rex arrived")

	r = restore(t, plain, save)
	r.step(host.SetLibrary{Library: modded.Library}, modded.NPCs[0])
	if name := must(r.Inspect("rex")).Memory.Get("name").Text(); name != "Rex" || r.count(host.EventSpawn) != 1 {
		t.Errorf("spawned along with its mod, it remembers %q: %q", name, r.story())
	}

	r = restore(t, plain, save)
	r.step(host.Remove{Name: "rex"})
	restore(t, modded, must(r.Save())).until(700).want(kinds)
}

func TestMemoryGoesOnlyToCodeThatCanOwnIt(t *testing.T) {
	game := newModdedGame(t)
	with := func(source string) host.Config {
		options, config := game.options, game.Config
		options.Mods, options.FS = []string{"mod"}, fstest.MapFS{"mod/mod.toml": {Data: []byte("name = \"simple\"\nversion = \"1\"")}, "mod/behaviours/guard.lua": {Data: []byte(source)}}
		config.Library = must(scene.NewLibrary(options))
		return config
	}
	own := with(`return { states = { patrol = { enter = function(npc) npc.memory.point = "mine" end } } }`)
	r := restore(t, game.with(), must(start(t, own).until(3).Save())).until(300)
	if got := r.story(logs...); r.count(host.EventFault) > 0 || len(got) != 1 || !strings.Contains(got[0], `starts afresh, because its memory belongs to the mod "simple"`) {
		t.Errorf("%q", r.story(host.EventLog, host.EventFault))
	}
	if memory := must(restore(t, own, must(r.Save())).Inspect("bystander")).Memory; memory.Get("point").Text() != "mine" {
		t.Errorf("with the mod back it has %v", memory)
	}

	// A mod that builds on the guard shares its memory, coming and going.
	r = start(t, game.with()).until(7)
	for _, config := range []host.Config{with(`local guard = require("base") return guard`), game.with()} {
		r = restore(t, config, must(r.Save()))
		if body, _ := r.until(r.Tick() + 1).Body("bystander"); body.State != "chase" || r.count(host.EventLog)+r.count(host.EventState) > 0 {
			t.Errorf("in %s after %q", body.State, r.story())
		}
	}
}

func TestARollbackConvertsNothingTwiceAndGetsItsParametersBack(t *testing.T) {
	version := func(n int, params string) host.Config {
		return host.Config{Level: field(3), Library: host.Plugins{"test": script(t, fmt.Sprintf(counter, n, params, "count"))}}
	}
	r := start(t, version(1, "old = 1"))
	r.step(host.NPC{Name: "npc", Behaviour: "test", Params: must(abi.ValueOf(map[string]any{"old": 7}))})
	r = restore(t, version(2, ""), must(r.until(15).Save())).until(20)
	r = restore(t, version(1, "old = 1"), must(r.Save())).until(22)
	if got := r.story(logs...); len(got) != 1 || !strings.Contains(got[0], "has version 2") || must(r.Inspect("npc")).Params.Get("old").Number() != 7 {
		t.Errorf("%q, with %v", got, must(r.Inspect("npc")).Params)
	}
	r = restore(t, version(2, ""), must(r.Save())).until(23)
	if n := must(r.Inspect("npc")).Memory.Get("n").Number(); n != 201 {
		t.Errorf("it has counted %v: %q", n, r.story())
	}
}

func TestAKeptNPCComesBackWithItsMemoryAndSignals(t *testing.T) {
	npc := host.NPC{Name: "npc", Behaviour: "test", At: geom.XZ(1, 1)}
	config := host.Config{Level: field(3), Library: host.Plugins{"test": script(t, bat)}, NPCs: []host.NPC{npc}}
	r := start(t, config)
	r.step(hit("npc", 3))
	r.step(hit("npc", 2), host.Remove{Name: "npc", Keep: true})
	r = restore(t, config, must(r.until(100).Save())).until(200)
	r.step(npc)
	r.until(270).want(nil, "201 npc spawn", "201 npc log takes up the memory that was kept for this code", "201 npc log hit 2 2", "260 npc say Squeak")
}

func TestAPatchAddsWhatIsNewAndNotWhatWasRemoved(t *testing.T) {
	door := func(id string, x float64) host.Door {
		return host.Door{ID: id, From: geom.XZ(x, 5), To: geom.XZ(x+1, 6)}
	}
	old := host.Config{Level: field(9), Library: host.Plugins{"test": inert}, NPCs: many(2, "test"), Doors: []host.Door{door("crate", 1)}}
	patched := old
	patched.NPCs, patched.Doors, patched.Players = many(3, "test"), []host.Door{door("crate", 1), door("gate", 3)}, []host.Player{{Name: "hero", At: geom.XZ(8, 8)}}
	r := start(t, old)
	r.step(host.Remove{Name: "test0"}, host.RemoveDoor{ID: "crate"})
	r = restore(t, patched, must(r.Save()))
	r.step(host.Remove{Name: "test2"})
	r.want(nil, "2 door gate closed", "2 test2 spawn", "2 spawn hero", "2 notice the scene has gained gate, test2, hero since the save", "2 test2 remove")
	for _, config := range []host.Config{old, patched} {
		r = restore(t, config, must(r.Save()))
		r.until(r.Tick() + 1).want(nil)
	}
}

func TestAnNPCFollowsItsFileWhenAPatchMovesIt(t *testing.T) {
	at := func(file string) host.Config {
		return host.Config{Level: field(3), Library: host.Plugins{file: script(t, bat+"--"+file)}, NPCs: []host.NPC{{Name: "npc", Behaviour: file}}}
	}
	r := start(t, at("bat.lua"))
	r.step(hit("npc", 3))
	for _, c := range []struct {
		file string
		hits float64
	}{{"beasts/bat.lua", 1}, {"owl.lua", 0}, {"beasts/bat.lua", 1}} {
		r = restore(t, at(c.file), must(r.Save()))
		if mind := must(r.until(r.Tick() + 1).Inspect("npc")); mind.NPC.Behaviour != c.file || mind.Memory.Get("hits").Number() != c.hits {
			t.Errorf("%s: it runs %s on %v", c.file, mind.NPC.Behaviour, mind.Memory)
		}
	}
}

func TestReloadTakesItsParametersInOneOrder(t *testing.T) {
	p := script(t, `return { params = { n = 0 }, states = { a = {} } }`)
	for range 20 {
		r, reload := alone(t, field(3), geom.XZ(1, 1), p), reloadWith(p)
		reload.Params = map[string]abi.Value{}
		for i, name := range []string{"NPC", "Npc", "npc"} {
			reload.Params[name] = must(abi.ValueOf(map[string]any{"n": i}))
		}
		if r.step(reload); must(r.Inspect("npc")).Params.Get("n").Number() != 2 {
			t.Fatal(must(r.Inspect("npc")).Params)
		}
	}
}

func keeper(t *testing.T, version int) abi.Plugin {
	return script(t, fmt.Sprintf(`return { memory_version = %d, states = { a = { enter = function(npc) npc.memory.n = 1 end } } }`, version))
}

func TestASleeperThatWakesAfreshKeepsItsMemoryInASave(t *testing.T) {
	with := func(library host.Plugins) host.Config { return host.Config{Level: field(9), Library: library} }
	newer, older := host.Plugins{"wolf": keeper(t, 2)}, host.Plugins{"wolf": keeper(t, 1)}
	r := start(t, with(newer))
	r.step(host.NPC{Name: "rex", Behaviour: "wolf", At: geom.XZ(1, 1)})
	r = restore(t, with(nil), must(r.Save()))
	r.step(host.SetLibrary{Library: older})
	r = restore(t, with(newer), must(r.Save()))
	r.until(5).want(logs, "3 rex log takes up the memory that was kept for this code")
}

func TestASleeperWakesWhenItsNameIsFree(t *testing.T) {
	config, all := host.Config{Level: field(9)}, host.Plugins{"wolf": keeper(t, 1), "dog": keeper(t, 1)}
	config.Library = all
	r := start(t, config)
	r.step(host.NPC{Name: "rex", Behaviour: "wolf", At: geom.XZ(1, 1)})
	config.Library = host.Plugins{"dog": script(t, `return { states = { sit = {} } }`)}
	r = restore(t, config, must(r.Save()))
	r.step(host.NPC{Name: "rex", Behaviour: "dog", At: geom.XZ(1, 1)})
	r.step(host.SetLibrary{Library: all})
	r.step(host.Remove{Name: "rex"})
	if got := must(r.Inspect("rex")).NPC.Behaviour; got != "wolf" {
		t.Errorf("rex is a %s", got)
	}
}

func TestALoadChangesABehaviourOnlyIfTheSceneHas(t *testing.T) {
	library := host.Plugins{}
	for _, name := range []string{"farmer", "werewolf", "ghost"} {
		library[name] = script(t, `return { states = { `+name+` = {} } }`)
	}
	scene := func(behaviour, absent string) host.Config {
		offered := maps.Clone(library)
		delete(offered, absent)
		return host.Config{Level: field(9), Library: offered, NPCs: []host.NPC{{Name: "bob", Behaviour: behaviour, At: geom.XZ(1, 1)}}}
	}
	r := start(t, scene("farmer", "")).until(1)
	r.step(host.Update{NPC: host.NPC{Name: "bob", Behaviour: "werewolf"}, Keep: true})
	for i, load := range []struct{ scene, absent, want string }{
		{"farmer", "", "werewolf"},
		{"farmer", "werewolf", ""}, // it sleeps
		{"farmer", "", "werewolf"},
		{"ghost", "", "werewolf"},
		{"ghost", "werewolf", "ghost"},
		{"farmer", "", "farmer"},
	} {
		r = restore(t, scene(load.scene, load.absent), must(r.Save()))
		r.step()
		if body, _ := r.Body("bob"); body.State != load.want {
			t.Fatalf("load %d, %+v: bob is %q", i+1, load, body.State)
		}
	}
}

func TestALoadUnderTheSameCodeKeepsTheSameMemory(t *testing.T) {
	signed := func(who string) abi.Plugin {
		return script(t, `return { memory_version = 1, states = { a = { enter = function(npc) npc.memory.who = "`+who+`" end } } }`)
	}
	merged := script(t, `return { memory_version = 2, states = { a = { reloaded = function(npc) assert(npc.memory.who == "a") end } } }`)
	config := host.Config{Level: field(9), Library: host.Plugins{"a": signed("a"), "b": signed("b")}}
	r := start(t, config)
	r.step(host.NPC{Name: "npc", Behaviour: "b", At: geom.XZ(1, 1)})
	r.step(host.Update{NPC: host.NPC{Name: "npc", Behaviour: "a"}, Keep: true})
	r.step(host.Reload{Behaviour: "a", Plugin: merged}, host.Reload{Behaviour: "b", Plugin: merged})
	r.step(host.Update{NPC: host.NPC{Name: "npc", Behaviour: "b"}, Keep: true})
	config.Library = host.Plugins{"a": merged, "b": merged}
	if loaded := restore(t, config, must(r.Save())); loaded.Hash() != r.Hash() {
		t.Errorf("saved with %v, loaded with %v", must(r.Inspect("npc")).Memory, must(loaded.Inspect("npc")).Memory)
	}
}

func TestSpawningOverAMemoryThatItCannotOwnSaysWhy(t *testing.T) {
	r := alone(t, field(3), geom.XZ(1, 1), keeper(t, 2)).until(1)
	r.step(host.Remove{Name: "npc", Keep: true}, reloadWith(keeper(t, 1)), host.NPC{Name: "npc", Behaviour: "test"})
	r.want(logs, "2 npc log starts afresh, because its memory has version 2, and this code knows only up to 1; that memory is kept for when its code is back")
}
