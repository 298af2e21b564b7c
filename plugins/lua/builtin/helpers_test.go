package builtin_test

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/npchost/npchost/abi"
	"github.com/npchost/npchost/abi/geom"
	"github.com/npchost/npchost/host"
	"github.com/npchost/npchost/host/scene"
	"github.com/npchost/npchost/plugins/lua"
)

const (
	rate     = 60
	treeFile = "../../../examples/guard-tree/guard.lua"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// tryLoad loads a scene, with a script as its file script.lua.
func tryLoad(text, script string) (*scene.Scene, error) {
	files := fstest.MapFS{"scene.toml": {Data: []byte(text)}, "script.lua": {Data: []byte(script)}}
	return scene.Load("scene.toml", scene.Options{FS: files, Runtimes: []abi.Runtime{lua.New(lua.Options{})}})
}

func manifests() (all []*abi.Manifest) {
	library := must(scene.NewLibrary(scene.Options{Runtimes: []abi.Runtime{lua.New(lua.Options{})}}))
	for _, behaviour := range library.List() {
		all = append(all, must(library.Plugin(behaviour.Name)).Manifest())
	}
	return all
}

func level(rows ...string) string {
	return "[level]\nrows = \"\"\"\n" + strings.Join(rows, "\n") + "\n\"\"\"\n"
}

func field(side int) string {
	return level(slices.Repeat([]string{strings.Repeat(".", side)}, side)...)
}

func npc(name, behaviour string, x, z float64, params string) string {
	return fmt.Sprintf("[[npc]]\nname = %q\nbehaviour = %q\nat = [%v, %v]\nparams = { %s }\n", name, behaviour, x, z, params)
}

func player(name string, x, z float64) string {
	return fmt.Sprintf("[[player]]\nname = %q\nat = [%v, %v]\n", name, x, z)
}

// alone is a wide field with ada in its middle, and hero far off.
func alone(behaviour, params string) string {
	return field(60) + npc("ada", behaviour, home.X, home.Z, params) + player("hero", 1, 1)
}

var home = geom.XZ(30.5, 30.5)

func fromHome(x, z float64) geom.Vec3 { return home.Add(geom.XZ(x, z)) }

// play is a running scene in which a fault fails the test.
type play struct {
	*host.World
	t      *testing.T
	config host.Config
	trace  []host.Event
}

func start(t *testing.T, text string, script ...string) *play {
	t.Helper()
	loaded, err := tryLoad(text, strings.Join(script, ""))
	if err != nil {
		t.Fatal(err)
	}
	return startConfig(t, loaded.Config())
}

func startConfig(t *testing.T, config host.Config) *play {
	p := &play{World: must(host.New(config)), t: t, config: config}
	t.Cleanup(func() { p.Close() })
	return p
}

func (p *play) step(inputs ...host.Input) []host.Event {
	p.t.Helper()
	events, err := p.Step(inputs...)
	if err != nil {
		p.t.Fatal(err)
	}
	for _, event := range events {
		if event.Kind == host.EventFault {
			p.t.Fatalf("tick %d: %s faulted: %s", event.Tick, event.NPC, event.Message)
		}
	}
	p.trace = append(p.trace, events...)
	return events
}

// run steps for some seconds, and returns ada after each tick.
func (p *play) run(seconds float64) (track []host.Body) {
	p.t.Helper()
	for range int(math.Round(seconds * rate)) {
		p.step()
		track = append(track, p.ada())
	}
	return track
}

func (p *play) ada() host.Body {
	body, _ := p.Body("ada")
	return body
}

func (p *play) place(at geom.Vec3) { p.t.Helper(); p.step(host.Place{Name: "hero", At: at}) }

// hold keeps hero at an offset along x from ada for a few ticks.
func (p *play) hold(offset float64) {
	p.t.Helper()
	for range 3 {
		p.place(p.ada().Position.Add(geom.XZ(offset, 0)))
	}
}

// events returns ada's events of a kind.
func (p *play) events(kind host.EventKind) (found []host.Event) {
	for _, event := range p.trace {
		if event.Kind == kind && event.NPC == "ada" {
			found = append(found, event)
		}
	}
	return found
}

// texts joins the states or texts of ada's events of a kind.
func (p *play) texts(kind host.EventKind) string {
	var texts []string
	for _, event := range p.events(kind) {
		texts = append(texts, event.State+event.Text)
	}
	return strings.Join(texts, " ")
}

func (p *play) wantTexts(kind host.EventKind, want string) {
	p.t.Helper()
	if got := p.texts(kind); got != want {
		p.t.Fatalf("tick %d: %s events are %q, want %q", p.Tick(), kind, got, want)
	}
}

func (p *play) wantState(want string) {
	p.t.Helper()
	if got := p.ada().State; got != want {
		p.t.Fatalf("tick %d: the state is %q, want %q", p.Tick(), got, want)
	}
}

func (p *play) wantAt(place geom.Vec3, facing float64) {
	p.t.Helper()
	about(p.t, "distance from its place", p.ada().Position.Distance(place), 0, 1e-6)
	about(p.t, "turn from its facing", geom.TurnBetween(p.ada().Facing, facing), 0, 1e-6)
}

func about(t *testing.T, what string, got, want, tolerance float64) {
	t.Helper()
	between(t, what, got, want-tolerance, want+tolerance)
}

func between(t *testing.T, what string, got, low, high float64) {
	t.Helper()
	if !(low <= got && got <= high) {
		t.Errorf("%s: got %v, want %v to %v", what, got, low, high)
	}
}

func topSpeed(track []host.Body) (top float64) {
	for i := 1; i < len(track); i++ {
		top = max(top, track[i].Position.Distance(track[i-1].Position)*rate)
	}
	return top
}

func meanSpeed(track []host.Body) float64 {
	length := 0.0
	for i := 1; i < len(track); i++ {
		length += track[i].Position.Distance(track[i-1].Position)
	}
	return length * rate / float64(len(track)-1)
}

// pauses returns the seconds of each rest between two walks.
func pauses(track []host.Body) (seconds []float64) {
	rested := 0
	for i := 1; i < len(track); i++ {
		if track[i].Position == track[i-1].Position {
			rested++
		} else if rested > 0 {
			seconds, rested = append(seconds, float64(rested)/rate), 0
		}
	}
	return seconds
}

// spans checks that values lie in a range and come near to both its ends.
func spans(t *testing.T, what string, values []float64, low, high float64) {
	t.Helper()
	if len(values) == 0 {
		t.Fatalf("%s: there are none", what)
	}
	margin := (high - low) / 4
	between(t, "least "+what, slices.Min(values), low-1e-6, low+margin)
	between(t, "greatest "+what, slices.Max(values), high-margin, high+1e-6)
}

// goal returns the end of an NPC's route.
func (p *play) goal(name string) (geom.Vec3, bool) {
	if route := p.Route(nil, name); len(route) > 0 {
		return route[len(route)-1], true
	}
	return geom.Vec3{}, false
}
