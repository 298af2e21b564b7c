package wasm

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/tetratelabs/wazero"
	"github.com/tetratelabs/wazero/imports/wasi_snapshot_preview1"

	"github.com/npchost/npchost/abi"
	"github.com/npchost/npchost/abi/diag"
	"github.com/npchost/npchost/abi/geom"
	"github.com/npchost/npchost/host"
	"github.com/npchost/npchost/plugins/wasm/internal/wasmtest"
)

func errandIn(t *testing.T, language string) abi.Plugin {
	errand, _ := buildPlugin(t, language, filepath.Join("testdata", "errand-"+language))
	return errand
}

func errandSource(language string) (file, text string) {
	file = map[string]string{"c": "errand.c", "go": "main.go", "rust": "src/lib.rs", "assemblyscript": "errand.ts"}[language]
	return file, string(must(os.ReadFile(filepath.Join("testdata", "errand-"+language, file))))
}

func inEachLanguage(t *testing.T, test func(t *testing.T, language string, errand abi.Plugin)) {
	for _, language := range languages {
		t.Run(language, func(t *testing.T) { test(t, language, errandIn(t, language)) })
	}
}

// story runs 5 seconds at 10 ticks a second, and tells the states, lines and actions with their ticks.
// Before a tick that has a plugin in swaps, it saves the world and restores it with that plugin.
func story(first abi.Plugin, signals map[int]string, swaps map[int]abi.Plugin) string {
	config := host.Config{
		Level: must(host.NewLevel(host.Terrain{Layout: geom.Layout{Columns: 8, Rows: 1}})), TickRate: 10,
		Library: host.Plugins{"errand": first}, NPCs: []host.NPC{{Name: "ada", Behaviour: "errand", At: geom.XZ(0.5, 0.5)}},
	}
	world := must(host.New(config))
	defer func() { world.Close() }()
	var told []string
	for tick := 1; tick <= 50; tick++ {
		if plugin := swaps[tick]; plugin != nil {
			save := must(world.Save())
			must(0, world.Close())
			config.Library = host.Plugins{"errand": plugin}
			world = must(host.Restore(config, save, host.RestoreOptions{}))
		}
		var inputs []host.Input
		if name := signals[tick]; name != "" {
			inputs = append(inputs, host.Signal{Name: name, Data: abi.String("Grüß Gott")})
		}
		for _, e := range must(world.Step(inputs...)) {
			if text, isTold := map[host.EventKind]string{host.EventState: e.State, host.EventSay: e.Text, host.EventAction: e.Name, host.EventFault: e.Message}[e.Kind]; isTold {
				told = append(told, fmt.Sprint(tick, " ", text))
			}
		}
	}
	return strings.Join(told, "|")
}

var answered = map[int]string{5: "go", 20: "other", 25: "go", 27: "go"}

const answeredStory = "1 errand|5 Not now.|11 knock|20 Not now.|25 Grüß G|27 Not now.|30 At last.|30 done"

func TestStepsRunInTurn(t *testing.T) {
	inEachLanguage(t, func(t *testing.T, _ string, errand abi.Plugin) {
		for want, signals := range map[string]map[int]string{
			answeredStory: answered,
			"1 errand|11 knock|36 bored|46 Ho hum.|46 bored":                    nil,
			"1 errand|4 stuck|44 errand":                                        {4: "halt", 44: "any"},
			"1 errand|11 knock|13 errand|14 knock|39 bored|49 Ho hum.|49 bored": {13: "again"},
		} {
			if got := story(errand, signals, nil); got != want {
				t.Errorf("with %v:\ngot  %s\nwant %s", signals, got, want)
			}
		}
	})
}

func TestStepsGoOnAfterASaveAndInAnotherLanguage(t *testing.T) {
	inEachLanguage(t, func(t *testing.T, _ string, errand abi.Plugin) {
		port := errandIn(t, "go")
		if got := story(errand, answered, map[int]abi.Plugin{4: errand, 13: port, 22: errand, 28: port}); got != answeredStory {
			t.Errorf("got %s", got)
		}
	})
}

func TestChangedStepsStartAgain(t *testing.T) {
	inEachLanguage(t, func(t *testing.T, _ string, errand abi.Plugin) {
		b, npc := newBrain(errand, nil).(*brain), newFakeNPC()
		must(b.Handle(npc, &abi.Event{Kind: abi.Enter}))
		if next := must(b.Handle(npc, &abi.Event{Kind: abi.Reloaded})).Next; next != "" {
			t.Errorf("the same steps lead to %q", next)
		}
		b.memory[b.instance.plugin.layout.byName["(steps).list"].offset]++
		if next := must(b.Handle(npc, &abi.Event{Kind: abi.Reloaded})).Next; next != abi.Restart {
			t.Errorf("other steps lead to %q", next)
		}
		must(b.Handle(npc, &abi.Event{Kind: abi.Reloaded, State: 3}))
		if reloads := b.Inspect().Get("reloads").Number(); reloads != 3 {
			t.Errorf("the handler for all states ran %v times", reloads)
		}
	})
}

func signal(b abi.Brain, npc *fakeNPC, name string, n float64) error {
	_, err := b.Handle(npc, &abi.Event{Kind: abi.Signal, Name: name, Data: abi.Number(n)})
	return err
}

func TestABoundedListActsAsASliceDoes(t *testing.T) {
	inEachLanguage(t, func(t *testing.T, _ string, errand abi.Plugin) {
		b, npc, random := newBrain(errand, nil), newFakeNPC(), geom.NewRand(1, "list")
		empty, want := must(b.Memory(nil)), []any{}
		for range 200 {
			name, n, isFull := []string{"push", "push", "evict", "evict", "remove", "remove", "clear"}[random.Uint64()%7], int(random.Uint64()%3), len(want) == 3
			switch {
			case name == "remove" && n >= len(want):
				continue
			case name == "remove":
				want = slices.Delete(want, n, n+1)
			case name == "clear":
				want = []any{}
			case !isFull:
				want = append(want, n)
			case name == "evict":
				want = append(want[1:], n)
			}
			must(0, signal(b, npc, name, float64(n)))
			if got, refused := b.Inspect().Get("marks").String(), len(npc.take()) > 0; got != list(want...).String() || refused != (isFull && name == "push") {
				t.Fatalf("after %s %d it has %s, want %v; refused: %v", name, n, got, want, refused)
			}
			if len(want) == 0 && !slices.Equal(must(b.Memory(nil)), empty) {
				t.Fatal("an empty list keeps old items")
			}
		}
	})
}

func TestListsOfStructsAreShownAsFarAsTheyAreUsed(t *testing.T) {
	inEachLanguage(t, func(t *testing.T, language string, errand abi.Plugin) {
		b := newBrain(errand, nil)
		must(0, signal(b, newFakeNPC(), "shelve", 0))
		want := map[string]string{"go": `"shelves.label":[[],["jam"]]`, "rust": `"shelves.label":[[],["jam"]]`, "c": `"shelf.count":[2]`}[language]
		if got := b.Inspect().String(); !strings.Contains(got, want) || !strings.Contains(got, `"word":""`) || strings.Contains(got, "#") {
			t.Errorf("it shows %s", got)
		}
	})
}

func TestAFaultNamesTheAuthorsFunctionAndLine(t *testing.T) {
	inEachLanguage(t, func(t *testing.T, language string, errand abi.Plugin) {
		file, text := errandSource(language)
		before, _, _ := strings.Cut(text, "// fault")
		line := fmt.Sprintf("obey: %s:%d: ", file, 1+strings.Count(before, "\n"))
		b := newBrain(errand, nil)
		err := signal(b, newFakeNPC(), "remove", 5)
		if language == "assemblyscript" { // its module knows only the line of the throw
			wantError(t, err, "obey: there is no item 5")
			err = signal(b, newFakeNPC(), "throw", 0)
		}
		wantError(t, err, line, `(event signal, state "errand")`)
		if fault, _ := errors.AsType[*diag.Error](err); slices.ContainsFunc(fault.Traceback, isLibrary) {
			t.Errorf("the traceback is %q", fault.Traceback)
		}
	})
}

func TestWhatAGuestCannotDoIsExplained(t *testing.T) {
	inEachLanguage(t, func(t *testing.T, language string, errand abi.Plugin) {
		b, npc := newBrain(errand, nil), newFakeNPC()
		if language == "go" || language == "rust" {
			wantError(t, signal(b, npc, "sleep", 0), "use a timer")
		}
		if language == "go" {
			wantError(t, signal(b, npc, "churn", 0), "endless loop")
		}
		for name, want := range map[string]map[string]string{
			"go":             {"file": "[say remove save: Bad file number 0]"},
			"assemblyscript": {"console": "[log 12500 log bad log assertion failed: n]"},
		}[language] {
			if err := signal(b, npc, name, 0); err != nil || fmt.Sprint(npc.calls) != want {
				t.Errorf("%s gives %v and %v", name, npc.calls, err)
			}
		}
	})
	_, err := compileBytes(New(Options{}), parts{funcs: []wasmtest.Func{{Import: "env.crypto.getRandomValuesN"}}}.bytes())
	wantError(t, err, "use npc.random()")
}

// wazero's own WASI says what preview 1 has.
func TestAModuleMayLinkAllOfWASI(t *testing.T) {
	engine := wazero.NewRuntimeWithConfig(t.Context(), wazero.NewRuntimeConfigInterpreter())
	defer engine.Close(t.Context())
	for name, function := range must(wasi_snapshot_preview1.NewBuilder(engine).Compile(t.Context())).ExportedFunctions() {
		got := parseSignature(wasi()[name].signature)
		if got.Params != string(function.ParamTypes()) || got.Results != string(function.ResultTypes()) {
			t.Errorf("%s is %s", name, got)
		}
	}
}

func TestTheManualsStepsAreTheErrands(t *testing.T) {
	_, section, _ := strings.Cut(manual(), "## Steps\n")
	for language, fence := range map[string]string{"go": "go", "c": "c", "rust": "rust", "assemblyscript": "ts"} {
		_, shown, _ := strings.Cut(section, "```"+fence+"\n")
		shown, _, _ = strings.Cut(shown, "```")
		if _, text := errandSource(language); shown == "" || !strings.Contains(strings.Join(strings.Fields(text), " "), strings.Join(strings.Fields(shown), " ")) {
			t.Errorf("errand-%s lacks:\n%s", language, shown)
		}
	}
}
