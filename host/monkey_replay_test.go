package host_test

import (
	"fmt"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/npchost/npchost/abi"
	"github.com/npchost/npchost/abi/geom"
	"github.com/npchost/npchost/host"
	"github.com/npchost/npchost/host/replay"
	"github.com/npchost/npchost/host/scene"
	"github.com/npchost/npchost/plugins/lua"
)

// edit changes a scene and its plugin files, and may break or delete one.
func (d dice) edit(t *testing.T, tree fstest.MapFS) {
	rows := strings.Repeat("......#.......\n", monkeySide)
	text := "[level]\nrows = '''\n" + rows + "'''\n"
	if onMesh(t) {
		text, tree["level.obj"] = "[level]\nfile = 'level.obj'\n", &fstest.MapFile{Data: objOf(backEnd(t, levelOf(t, rows)))}
	}
	for i := range 5 {
		if d.flag() {
			text += fmt.Sprintf("[[npc]]\nname = 'npc%d'\nbehaviour = '%s'\nat = [%d.5, 2]\nfov = %d\n",
				i, pick(d, "one", "Two", "a.lua", "./a.lua"), i, pick(d, 60, 90))
		}
	}
	tree["s.toml"] = &fstest.MapFile{Data: []byte(text)}
	for _, name := range []string{"a.lua", "b.lua"} {
		source := pick(d, `return require("npchost.wander")`, `return require("npchost.guard")`,
			`print("loaded") return { states = { a = { tick = function(npc) npc.memory.n = npc:random() end } } }`,
			`return { states = { a = { signal = function() error("no") end } } }`)
		if name == "b.lua" {
			source = pick(d, source, source, "return {", "")
		}
		if tree[name] = (&fstest.MapFile{Data: []byte(source)}); source == "" {
			delete(tree, name)
		}
	}
}

func objOf(level *host.Level) (text []byte) {
	for _, face := range level.Geometry().Triangles {
		for _, p := range face {
			text = fmt.Appendln(text, "v", p.X, p.Y, p.Z)
		}
		text = fmt.Appendln(text, "f -3 -2 -1")
	}
	return text
}

func FuzzRecordedMonkey(f *testing.F) {
	for seed := range uint64(8) {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, seed uint64) { onBoth(t, func(t *testing.T) { recordMonkey(t, seed) }) })
}

func recordMonkey(t *testing.T, seed uint64) {
	random := geom.NewRand(seed, "recorded")
	d, tree := dice(random.Float64), fstest.MapFS{}
	options := scene.Options{FS: tree, Runtimes: []abi.Runtime{lua.New(lua.Options{})}, Native: d.library()}
	d.edit(t, tree)
	s := must(scene.Load("s.toml", options))
	world := start(t, s.Config()).World
	var recorder *replay.Recorder
	step, apply, first := world.Step, world.Apply, pick(d, 0, d.below(60))
	for tick := range 100 {
		if tick == first {
			var err error
			if recorder, err = replay.NewRecorder(s, world); err != nil {
				if !strings.Contains(err.Error(), `code for "b.lua"`) { // the one file that may have broken or gone
					t.Error(err)
				}
				return
			}
			step, apply = recorder.Step, recorder.Apply
		}
		var inputs []host.Input
		for inputs == nil && d.below(10) == 0 {
			d.edit(t, tree)
			next := must(s.LoadAgain())
			var err error
			if recorder != nil {
				_, err = recorder.Reload(next)
			} else {
				inputs, _, err = next.Changes(s, world)
			}
			if err == nil {
				s = next
			}
		}
		for range d.below(4) {
			switch input := d.input(); input.(type) {
			case host.Reload, host.SetLibrary:
				inputs = append(inputs, host.NPC{Name: fmt.Sprint("npc", d.below(12)), Behaviour: pick(d, "a.lua", "b.lua"), At: d.point()})
			default:
				inputs = append(inputs, input)
			}
		}
		_, _ = step(inputs...) // many are refused
		for d.below(4) == 0 {
			switch input := d.input(); input.(type) {
			case host.Reload, host.SetLibrary:
			default:
				_, _ = apply(input)
			}
		}
	}
	if difference, err := must(replay.Read(must(recorder.Bytes()))).Verify(t.Context(), options); difference != nil || err != nil {
		t.Errorf("from tick %d: %v, %v", first, difference, err)
	}
}
