package host_test

import (
	"encoding/binary"
	"fmt"
	"hash/crc32"
	"os"
	"runtime"
	"slices"
	"strings"
	"testing"
	"testing/fstest"
	"weak"

	"github.com/npchost/npchost/abi"
	"github.com/npchost/npchost/abi/geom"
	"github.com/npchost/npchost/host"
	"github.com/npchost/npchost/navcore"
	"github.com/npchost/npchost/plugins/lua"
)

func script(t testing.TB, source string) abi.Plugin {
	t.Helper()
	p, err := lua.New(lua.Options{}).Compile(abi.Source{FS: fstest.MapFS{"test.lua": {Data: []byte(source)}}, File: "test.lua"})
	if err != nil {
		t.Fatal(err)
	}
	return p
}

func testRestoringOnEveryTickIsAnUnbrokenRun(t *testing.T) {
	const ticks = 250
	plugins := townPlugins(t)
	seeds := either[uint64](t, 4, 2)
	if testing.Short() {
		seeds = 1
	}
	for seed := range seeds {
		restoreOnEveryTick(t, newTown(plugins, seed, 30, 24, ticks, seed%2 == 1), ticks)
	}
}

func restoreOnEveryTick(t *testing.T, town town, ticks int) {
	town.Level = backEnd(t, town.Level)
	unbroken, broken := start(t, town.Config).World, must(host.New(town.Config))
	for unbroken.Tick() < ticks {
		save := must(broken.Save())
		broken.Close()
		broken = must(host.Restore(town.Config, save, host.RestoreOptions{}))
		if want, got := town.step(unbroken), town.step(broken); got != want || broken.Hash() != unbroken.Hash() {
			t.Fatalf("seed %d, tick %d:\n got %s\nwant %s", town.Seed, unbroken.Tick(), got, want)
		}
	}
	broken.Close()
}

func TestHashCoversPluginMemory(t *testing.T) {
	hashWith := func(value string) string {
		return alone(t, field(3), geom.XZ(1, 1), script(t, `return { states = { a = { enter = function(npc) npc.memory.x = `+value+` end } } }`)).until(1).Hash()
	}
	if hashWith("1") == hashWith("2") || hashWith("2") != hashWith("1 + 1") {
		t.Error("the hash does not follow the memory alone")
	}
}

// resealed mends a changed save's length and checksum.
func resealed(save []byte) []byte {
	if len(save) < 24 {
		return save
	}
	save = slices.Clone(save)
	binary.LittleEndian.PutUint32(save[16:], uint32(len(save)-24))
	binary.LittleEndian.PutUint32(save[len(save)-4:], crc32.ChecksumIEEE(save[:len(save)-4]))
	return save
}

func changed(data []byte, index int, to byte) []byte {
	data = slices.Clone(data)
	data[index] = to
	return data
}

func withSection(save []byte, tag string) []byte {
	return resealed(slices.Concat(save[:len(save)-4], []byte{byte(len(tag))}, []byte(tag), []byte{1, 0}, make([]byte, 4)))
}

func TestBadSavesAreRefusedByCause(t *testing.T) {
	config := host.Config{Level: field(9), Library: host.Plugins{"test": inert}, NPCs: []host.NPC{{Name: "npc", Behaviour: "test"}}}
	save := must(start(t, config).until(3).Save())
	elsewhere, flooded := config, config
	elsewhere.Level = field(10)
	flooded.Level = must(host.NewLevel(host.Terrain{Layout: config.Level.Layout(), Rules: navcore.Rules{WaterLevel: 3}}))
	for _, c := range []struct {
		want   string
		data   []byte
		config host.Config
	}{
		{"is empty", nil, config},
		{"not an npchost save", []byte("seed = 1\n[level]\nrows = '...'"), config},
		{"cut short", save[:5], config},
		{"cut short: it has", save[:len(save)-1], config},
		{"checksum", changed(save, 40, 99), config},
		{"checksum", append(slices.Clone(save), 0), config},
		{"version 3, from a newer npchost", changed(save, 8, 3), config},
		{"damaged: it ends too soon", resealed(save[:60]), config},
		{"another level", save, elsewhere},
		{"another level", save, flooded},
		{`the section "weather", from a newer npchost`, withSection(save, "weather"), config},
		{`the section "world" twice`, withSection(save, "world"), config},
	} {
		if _, err := host.Restore(c.config, c.data, host.RestoreOptions{}); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("want %q, got %v", c.want, err)
		}
	}
}

func testSaveFromAnotherRevisionOrLevelCarriesOn(t *testing.T) {
	goal := geom.XZ(0.5, 5.5)
	config := host.Config{
		Level: backEnd(t, levelOf(t, strings.ReplaceAll(corner, "#", "."))), Library: host.Plugins{"test": walker(goal, abi.Move{})},
		NPCs: []host.NPC{{Name: "npc", Behaviour: "test", At: geom.XZ(0.5, 0.5)}},
	}
	save := must(start(t, config).until(50).Save())
	older := &run{t: t, World: must(host.Restore(config, resealed(changed(save, 12, 0)), host.RestoreOptions{}))}
	older.until(300).want(endings, "138 npc arrived")

	config.Level = backEnd(t, levelOf(t, corner)) // a wall now stands where the NPC was
	patched := &run{t: t, World: must(host.Restore(config, save, host.RestoreOptions{AnyLevel: true}))}
	if got := patched.keepsClear(700).at("npc"); got != goal {
		t.Errorf("on the new level it ends at %v", got)
	}
}

func TestMemoryThatCannotBeSavedIsNamedAndTheRestIsKept(t *testing.T) {
	config := host.Config{Level: field(3), NPCs: many(1, "test"), Library: host.Plugins{"test": script(t, `return { states = { a = {
		enter = function(npc) npc.memory.route = { {}, { gold = 7, callback = function() end } } end,
		signal = function(npc) print(npc.memory.route[2].gold) end,
	} } }`)}}
	before := start(t, config).until(1)
	r := restore(t, config, must(before.Save()))
	if err := before.Unsaved(); err == nil || !strings.Contains(err.Error(), `npc "test0"`) || !strings.Contains(err.Error(), "memory.route[2].callback") {
		t.Errorf("the warning is %v", err)
	}
	r.step(host.Signal{Name: "count"})
	if got := r.story(logs...); len(got) != 2 || !strings.Contains(got[0], "memory.route[2].callback") || got[1] != "2 test0 log 7" {
		t.Errorf("%q", got)
	}
}

const counter = `return { memory_version = %d, params = { %s }, initial = "%s", states = { %[3]s = {
	enter = function(npc) npc:set_timer(0.1, { repeating = true }) end,
	timer = function(npc) npc.memory.n = (npc.memory.n or 0) + 1 print(npc.memory.n) end,
} }, on = { reloaded = function(npc, old)
	if old.memory_version == 1 then npc.memory.n = npc.memory.n * 100 end
	print("from", old.state, old.memory_version)
end } }`

func TestSaveLoadsWithANewerPlugin(t *testing.T) {
	config := host.Config{
		Level: field(3), Library: host.Plugins{"test": script(t, fmt.Sprintf(counter, 1, "old = 1", "count"))},
		NPCs: []host.NPC{{Name: "npc", Behaviour: "test", Params: must(abi.ValueOf(map[string]any{"old": 2}))}},
	}
	save := must(start(t, config).until(15).Save())
	config.Library = host.Plugins{"test": script(t, fmt.Sprintf(counter, 2, "", "count"))}
	r := &run{t: t, World: must(host.Restore(config, save, host.RestoreOptions{}))}
	r.until(20).want(nil, "16 reload", `16 npc log sets aside parameter "old": test has no such parameter`, "16 npc log from count 1", "19 npc log 201")
}

func FuzzRestore(f *testing.F) {
	town := troubledTown(f, 1, 20, 14, 200)
	world := start(f, town.Config).World
	for world.Tick() < 200 {
		if world.Tick() == 60 {
			_, _ = world.Step(host.Remove{Name: "npc10", Keep: true})
		}
		if town.step(world); world.Tick()%50 == 2 {
			f.Add(must(world.Save()))
		}
	}
	f.Add(must(os.ReadFile("testdata/format1/tick90.save")))
	f.Fuzz(func(t *testing.T, save []byte) {
		world, err := host.Restore(town.Config, resealed(save), host.RestoreOptions{AnyLevel: true})
		if err != nil {
			return
		}
		defer world.Close()
		for range 5 {
			town.step(world)
		}
		_, _ = world.Step(town.NPCs[10])
		if again, err := host.Restore(town.Config, must(world.Save()), host.RestoreOptions{}); err == nil {
			again.Close()
		}
		for body := range world.Bodies() {
			if !body.Position.Finite() || !geom.Finite(body.Facing) {
				t.Fatalf("%+v", body)
			}
		}
	})
}

func TestADamagedPlayerInACrushDoesNotPanic(t *testing.T) {
	config := host.Config{Level: field(9), Library: host.Plugins{"test": inert}, NPCs: many(70, "test"), Players: []host.Player{
		{Name: "hero", At: geom.XZ(4, 4), Script: []host.Action{{MoveTo: new(geom.XZ(8, 8))}}},
	}}
	for i := range config.NPCs {
		config.NPCs[i].At = geom.XZ(4, 4)
	}
	save, opened := must(start(t, config).until(1).Save()), 0
	for index := strings.LastIndex(string(save), "hero"); index < len(save); index++ {
		if world, err := host.Restore(config, resealed(changed(save, index, 1)), host.RestoreOptions{}); err == nil {
			opened++
			must(world.Step())
			world.Close()
		}
	}
	if opened == 0 {
		t.Error("no changed save was stepped")
	}
}

func TestASaveDoesNotForgiveAPluginsRecentWork(t *testing.T) {
	config := host.Config{Level: field(9), NPCs: many(12, "greedy"), Limits: abi.Limits{QueryWork: 1000}, Library: host.Plugins{
		"greedy": script(t, `return { states = { a = { tick = function(npc) for _ = 1, 17 do npc:stop() end end } } }`),
	}}
	firstWait := func(restoring bool) int {
		r := start(t, config)
		for range 40 {
			if r.step(); r.Usage()[0].Waiting > 0 {
				return r.Tick()
			}
			if restoring {
				r = restore(t, config, must(r.Save()))
			}
		}
		return 0
	}
	if unbroken, restored := firstWait(false), firstWait(true); unbroken < 2 || restored != unbroken {
		t.Errorf("the first wait is on tick %d, and with restores on %d", unbroken, restored)
	}
}

func TestAWorldThatWasSavedGoesWithTheNextCollection(t *testing.T) {
	world := must(host.New(host.Config{Level: field(4)}))
	must(world.Save())
	must(0, world.Close())
	gone := weak.Make(world)
	runtime.GC()
	if gone.Value() != nil {
		t.Error("something still holds it")
	}
}
