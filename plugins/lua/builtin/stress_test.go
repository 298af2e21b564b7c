package builtin_test

import (
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/npchost/npchost/abi"
	"github.com/npchost/npchost/abi/geom"
	"github.com/npchost/npchost/host"
)

func skipUnderRace(t *testing.T) {
	if raceDetector {
		t.Skip("each world runs on one goroutine, and the race detector makes this slow")
	}
}

// town is a random level with one of every built-in.
type town struct {
	random geom.Rand
	rows   []string
	names  []string
}

const townSide = 28

func (w *town) floor() geom.Vec3 {
	for {
		if x, z := w.random.IntN(townSide), w.random.IntN(townSide); w.rows[z][x] == '.' {
			return geom.XZ(float64(x)+0.5, float64(z)+0.5)
		}
	}
}

func (w *town) point() string { at := w.floor(); return fmt.Sprintf("[%v, %v]", at.X, at.Z) }

func (w *town) scene(seed uint64) string {
	w.random = geom.NewRand(seed, "town")
	for range townSide {
		row := make([]byte, townSide)
		for x := range row {
			row[x] = "###~................"[w.random.IntN(20)]
		}
		w.rows = append(w.rows, string(row))
	}
	text := fmt.Sprintf("seed = %d\n", seed) + level(w.rows...) + zone(14, 14, 10) +
		fmt.Sprintf("[[path]]\nid = \"round\"\npoints = [%s, %s, %s]\n[[post]]\nid = \"gate\"\nat = %s\n", w.point(), w.point(), w.point(), w.point())
	params := map[string]string{"guard": `path = "round"`, "patrol": `path = "round"`, "warden": `path = "round"`, "roam": `zone = "yard"`, "stand": `post = "gate"`}
	for _, m := range manifests() {
		at := w.floor()
		text += npc(m.Name, m.Name, at.X, at.Z, params[m.Name]) + "squad = \"all\"\n"
		w.names = append(w.names, m.Name)
	}
	for i := range 4 {
		at := w.floor()
		text += fmt.Sprintf("[[door]]\nid = \"door%d\"\nopen = true\nfrom = [%v, %v]\nto = [%v, %v]\n", i, at.X, at.Z, at.X+1, at.Z+2)
	}
	for i := range 2 {
		text += fmt.Sprintf("[[player]]\nname = \"hero%d\"\nat = %s\nloop = true\n", i, w.point()) +
			fmt.Sprintf("script = [{ move_to = %s }, { interact = true }, { wait = 9 }, { move_to = %s, speed = 6.5 }, { teleport = %s }]\n", w.point(), w.point(), w.point())
	}
	return text
}

func (w *town) inputs(tick int) []host.Input {
	if tick%rate != 0 {
		return nil
	}
	return []host.Input{w.mischief()}
}

func (w *town) mischief() host.Input {
	name := w.names[w.random.IntN(len(w.names))]
	switch w.random.IntN(8) {
	case 0:
		return host.Noise{At: w.floor(), Range: 6}
	case 1:
		return host.Signal{Name: "hit", From: "hero0"}
	case 2, 3:
		return host.SetDoor{ID: fmt.Sprint("door", w.random.IntN(4)), Open: w.random.IntN(2) == 0}
	}
	return host.Shove{Name: name, By: w.random.InCircle(geom.Vec3{}, 3)}
}

func (w *town) isBlocked(at geom.Vec3, doors []host.Door) bool {
	x, z := int(at.X), int(at.Z)
	return at.X < 0 || at.Z < 0 || max(x, z) >= townSide || w.rows[z][x] != '.' || slices.ContainsFunc(doors, func(d host.Door) bool {
		return !d.Open && int(d.From.X) <= x && x <= int(d.To.X) && int(d.From.Z) <= z && z <= int(d.To.Z)
	})
}

// In these states an NPC has somewhere to go, so it must move or report within patience.
var restless = []string{"patrol", "roam", "give_up", "notice", "prowl", "orbit", "wander", "shuttle", "scared", "angry", "amused"}

func TestLongRunsOnRandomLevels(t *testing.T) {
	skipUnderRace(t)
	const patience = 15 * rate
	for seed := range uint64(12) {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			t.Parallel()
			var w town
			p := start(t, w.scene(seed))
			active, complained, places := map[string]int{}, map[string]bool{}, map[string]geom.Vec3{}
			for tick := range 180 * rate {
				for _, event := range p.step(w.inputs(tick)...) {
					complained[event.NPC] = complained[event.NPC] || event.Kind == host.EventLog
					if event.Kind == host.EventState || event.Kind == host.EventBlocked || event.Reason == "nearest" {
						active[event.NPC] = tick
					}
				}
				p.trace = p.trace[:0]
				doors := p.Doors()
				for body := range p.Bodies() {
					if !body.Player && !body.Airborne && w.isBlocked(body.Position, doors) {
						t.Fatalf("tick %d: %s is inside a wall at %v", tick, body.Name, body.Position)
					}
					if body.Position.Distance(places[body.Name]) > 0.3 || !slices.Contains(restless, body.State) {
						active[body.Name], places[body.Name] = tick, body.Position
					}
					if tick-active[body.Name] > patience && !complained[body.Name] {
						t.Fatalf("tick %d: %s is stuck in silence in %s at %v: %s", tick, body.Name, body.State, body.Position, must(p.Inspect(body.Name)).Doing)
					}
				}
			}
		})
	}
}

func TestAThousandInACrushKeepWithinTheirBudgets(t *testing.T) {
	skipUnderRace(t)
	for _, m := range manifests() {
		t.Run(m.Name, func(t *testing.T) {
			t.Parallel()
			text := field(24) + zone(12, 12, 10) + fmt.Sprintf("[[npc]]\nbehaviour = %q\ncount = 1000\nzone = \"yard\"\n", m.Name)
			if m.Name == "guard" || m.Name == "warden" { // the others share its reports, which are slow to deliver to so many
				text += "squad = \"all\"\n"
			}
			for i := range 4 {
				text += player(fmt.Sprint("hero", i), 4, float64(6+4*i)) + "script = [{ move_to = [20, 12], speed = 6.5 }]\n"
			}
			p := start(t, text)
			p.run(1)
			p.step(host.Signal{Name: "hit", From: "hero0"}, host.Noise{At: geom.XZ(12, 12), Range: 20})
			p.run(0.5)
			usage := p.Usage()[0]
			between(t, "the dearest call", float64(usage.Peak), 0, float64(usage.Budget)/4)
			between(t, "the dearest queries", float64(usage.PeakQueryWork), 0, float64(abi.Limits{}.WithDefaults().QueryWork)/4)
		})
	}
}

// wantWithinShare checks that any number of such NPCs could go on like this for ever.
func (p *play) wantWithinShare(what string) {
	p.t.Helper()
	usage, limits := p.Usage()[0], abi.Limits{}.WithDefaults()
	budgets := float64(usage.Spent)/float64(usage.Budget) + float64(usage.Calls)*float64(usage.PeakQueryWork)/float64(limits.QueryWork)
	if usage.Calls > 0 {
		between(p.t, "the share of "+what, budgets/float64(usage.NPCs*p.Tick()), 0, limits.TickShare)
	}
}

func TestACrushThatNeverPausesKeepsWithinItsShare(t *testing.T) {
	skipUnderRace(t)
	t.Parallel()
	p := start(t, field(24)+zone(12, 12, 10)+"[[npc]]\nbehaviour = \"roam\"\ncount = 1000\nzone = \"yard\"\n"+
		"params = { move_delay = 0, move_delay_jitter = 0, arrive_radius = 100 }\n")
	p.run(0.4)
	p.wantWithinShare("roam")
}

// tour takes any behaviour through all its states in 14 seconds.
func tour(behaviour, params string) string {
	return field(24) + npc("ada", behaviour, 12.5, 12.5, params) + "fov = 360\nsight_range = 5\n" + player("hero", 0.5, 0.5) +
		`script = [{ wait = 0.5 }, { teleport = [13.5, 12.5] }, { interact = true }, { wait = 1.5 }, { teleport = [0.5, 0.5] }]
[[path]]
id = "round"
points = [[12.5, 14.5], [14.5, 14.5]]
[[cue]]
time = 1
signal = "a"
[[cue]]
time = 5
signal = "b"
[[cue]]
time = 9
signal = "c"
[[cue]]
time = 10
shove = "ada"
by = [2, 0]
`
}

const everyReaction = "on_interact = {}, on_bump = {}, on_signal = { a = { scared = 1 }, b = { angry = 1 }, c = { amused = 1 } }"

func TestSavingOnEveryTickChangesNothing(t *testing.T) {
	behaviours := []string{"script.lua"}
	for _, m := range manifests() {
		behaviours = append(behaviours, m.Name)
	}
	const path = `path = "round"`
	params := map[string]string{"script.lua": path, "guard": path, "patrol": path, "warden": path, "emote": everyReaction, "shuttle": "pause = 1"}
	for _, name := range behaviours {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			// A low tick rate visits as much with fewer worlds.
			p := start(t, "tick_rate = 15\n"+tour(name, params[name]), string(must(os.ReadFile(treeFile))))
			broken, visited := must(host.New(p.config)), map[string]bool{}
			for range 14 * p.TickRate() {
				p.step()
				must(broken.Step())
				save := must(broken.Save())
				broken.Close()
				if broken = must(host.Restore(p.config, save, host.RestoreOptions{})); broken.Hash() != p.Hash() {
					t.Fatalf("tick %d: the hashes differ", p.Tick())
				}
				visited[p.ada().State] = true
			}
			broken.Close()
			if states := p.Manifest(p.ada().Behaviour).States; len(visited) != len(states) {
				t.Errorf("visited only %v", slices.Sorted(maps.Keys(visited)))
			}
		})
	}
}

// bound writes a parameter at one of its limits, or moved past it by beyond.
func bound(p abi.Param, high bool, beyond float64) (string, bool) {
	limit := p.Min.Number() - beyond
	if high {
		limit = p.Max.Number() + beyond
	}
	if high && p.Max.IsNil() || !high && p.Min.IsNil() {
		return "", false
	}
	format := map[abi.ParamType]string{abi.PointParam: "[%[1]v, %[1]v, %[1]v]", abi.ListParam: "[%v]", abi.TableParam: "{ angry = %v }"}[p.Type]
	value := fmt.Sprint(limit)
	if p.Type == abi.StringParam || p.Of == abi.StringParam {
		value = `"` + strings.Repeat("a", int(limit)) + `"`
	}
	if format != "" {
		value = fmt.Sprintf(format, value)
	}
	return p.Name + " = " + value, true
}

func TestExtremeParametersNeverFault(t *testing.T) {
	for _, m := range manifests() {
		t.Run(m.Name, func(t *testing.T) {
			t.Parallel()
			random := geom.NewRand(1, m.Name)
			for round := range min(2+3*len(m.Params), 16) {
				params := map[string][]string{"emote": {"on_signal = { a = { scared = 1 }, b = { angry = 1 } }"}, "guard": {`path = "round"`}}[m.Name]
				for _, param := range m.Params {
					if text, ok := bound(param, round == 1 || round > 1 && random.IntN(2) == 0, 0); ok {
						params = append(params, text)
					}
				}
				p := start(t, tour(m.Name, strings.Join(params, ", ")))
				p.run(11)
				p.wantWithinShare(fmt.Sprintf("%.30s", params))
			}
		})
	}
}

func TestWrongParametersAreRefusedByName(t *testing.T) {
	t.Parallel()
	for _, m := range manifests() {
		for _, param := range m.Params {
			wrong := []string{param.Name + " = true"}
			if param.Type == abi.BoolParam {
				wrong[0] = param.Name + " = 1"
			}
			for _, high := range []bool{false, true} {
				if text, ok := bound(param, high, 1); ok {
					wrong = append(wrong, text)
				} else if param.Type == abi.NumberParam || param.Type == abi.IntegerParam || param.Type == abi.PointParam {
					t.Errorf("%s's %s has no limit", m.Name, param.Name)
				}
			}
			if _, isMarker := param.Type.Marker(); isMarker {
				wrong = append(wrong, param.Name+` = "nowhere"`)
			}
			for _, text := range wrong {
				_, err := tryLoad(field(1)+npc("ada", m.Name, 0.5, 0.5, text), "")
				if message := fmt.Sprint(err); !strings.Contains(message, "scene.toml:9") || !strings.Contains(message, `"`+param.Name+`"`) {
					t.Errorf("%s with %.60s: got %v", m.Name, text, err)
				}
			}
		}
	}
}
