package dialogue_test

import (
	"fmt"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/google/go-cmp/cmp"

	"github.com/npchost/npchost/abi"
	"github.com/npchost/npchost/abi/geom"
	"github.com/npchost/npchost/host"
	"github.com/npchost/npchost/host/dialogue"
	"github.com/npchost/npchost/plugins/lua"
)

// An actor enters the state that a signal names.
const actor = `return {
  initial = "calm",
  states = {
    calm = { lines = { "Quiet." } },
    alarm = { lines = { "Halt!" } },
    chat = { lines = { "One.", "Two.", "Three." } },
    mute = {},
    hop = { lines = { "Never said." }, enter = function(npc) return "alarm" end },
  },
  on = { signal = function(npc, name) return name end },
}`

func compile(t testing.TB, script string) abi.Plugin {
	t.Helper()
	plugin, err := lua.New(lua.Options{}).Compile(abi.Source{FS: fstest.MapFS{"actor.lua": {Data: []byte(script)}}, File: "actor.lua"})
	must(t, err)
	return plugin
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func same[T any](t testing.TB, got, want T) {
	t.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("-want +got:\n%s", diff)
	}
}

// stage is a world of actors called a0, a1 and so on, with a speaker.
type stage struct {
	testing.TB
	config  host.Config
	world   *host.World
	speaker *dialogue.Speaker
}

func newStage(t testing.TB, actors int, o dialogue.Options) *stage {
	t.Helper()
	level, err := host.NewLevel(host.Terrain{Layout: geom.Layout{Columns: 100, Rows: 100, CellSize: 1}})
	must(t, err)
	s := &stage{TB: t, config: host.Config{Level: level, Library: host.Plugins{"actor": compile(t, actor)}}}
	for i := range actors {
		s.config.NPCs = append(s.config.NPCs, host.NPC{Name: fmt.Sprint("a", i), Behaviour: "actor", Mood: "grumpy", At: level.Layout().Center(i%100, i/100)})
	}
	s.world, err = host.New(s.config)
	must(t, err)
	s.speaker, err = dialogue.New(o)
	must(t, err)
	t.Cleanup(func() { s.speaker.Close(); s.world.Close() })
	return s
}

func (s *stage) step(inputs ...host.Input) []string {
	s.Helper()
	events, err := s.world.Step(inputs...)
	must(s, err)
	return s.texts(s.speaker.Hear(s.world, events))
}

func (s *stage) texts(lines []host.Event) (texts []string) {
	for _, line := range lines {
		if line.Tick != s.world.Tick() || line.Kind != host.EventLine {
			s.Errorf("%+v is not a line of tick %d", line, s.world.Tick())
		}
		texts = append(texts, line.NPC+" "+line.Source+" "+line.Text)
	}
	return texts
}

func enter(state string) host.Input { return host.Signal{Name: state, To: "a0"} }

func TestFallbackLinesComeWithTheChange(t *testing.T) {
	s := newStage(t, 2, dialogue.Options{})
	same(t, s.step(), []string{"a0 fallback Quiet.", "a1 fallback Quiet."})
	same(t, s.step(), nil)
	same(t, s.step(enter("hop")), []string{"a0 fallback Halt!"})
	same(t, s.step(enter("calm"), enter("alarm"), enter("calm")), []string{"a0 fallback Quiet."})
	same(t, s.step(enter("alarm"), enter("mute")), nil)
	same(t, s.step(host.NPC{Name: "late", Behaviour: "actor", At: geom.XZ(9, 9)}), []string{"late fallback Quiet."})
	s.step(host.Reload{Behaviour: "actor", Plugin: compile(t, strings.Replace(actor, "Halt!", "Stop!", 1))})
	same(t, s.step(enter("alarm")), []string{"a0 fallback Stop!"})
	same(t, s.speaker.Drain(s.world), nil)
}

func TestOptionsApplyToWrittenLines(t *testing.T) {
	s := newStage(t, 1, dialogue.Options{
		Lines:     map[string][]string{"calm": {}, "mute": {"Well\n\x1b[31mnow, that is long"}},
		MaxLength: 12, BlockedWords: []string{"one", "TWO"},
	})
	same(t, s.step(), nil)
	for range 10 {
		same(t, s.step(enter("mute")), []string{"a0 fallback Well now,…"})
		same(t, s.step(enter("chat")), []string{"a0 fallback Three."})
	}
}

func TestARestoredWorldSaysTheSame(t *testing.T) {
	whole, broken := newStage(t, 1, dialogue.Options{}), newStage(t, 1, dialogue.Options{})
	said := map[string]bool{}
	for range 30 {
		want := whole.step(enter("mute"), enter("chat"))
		same(t, broken.step(enter("mute"), enter("chat")), want)
		said[want[0]] = true

		save, err := broken.world.Save()
		must(t, err)
		broken.world.Close()
		broken.world, err = host.Restore(broken.config, save, host.RestoreOptions{})
		must(t, err)
		broken.speaker, _ = dialogue.New(dialogue.Options{})
	}
	same(t, len(said), 3)
}

// BenchmarkHear times the worst tick, on which 10,000 NPCs all change state, beside the Step that made it.
func BenchmarkHear(b *testing.B) {
	s := newStage(b, 10_000, dialogue.Options{})
	var events []host.Event
	b.Run("step", func(b *testing.B) {
		for b.Loop() {
			events, _ = s.world.Step(host.Signal{Name: []string{"alarm", "chat"}[s.world.Tick()%2]})
		}
	})
	for _, heard := range [][]host.Event{events, nil} {
		b.Run(fmt.Sprint("events=", len(heard)), func(b *testing.B) {
			b.ReportAllocs()
			for b.Loop() {
				s.speaker.Hear(s.world, heard)
			}
		})
	}
}
