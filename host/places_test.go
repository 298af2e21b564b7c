package host_test

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/npchost/npchost/abi"
	"github.com/npchost/npchost/abi/geom"
	"github.com/npchost/npchost/host"
)

// asker returns a world of one NPC, and a function that runs some queries as that NPC.
func asker(t testing.TB, config host.Config, npc host.NPC) (*run, func(func(abi.NPC))) {
	var job func(abi.NPC)
	config.Library = host.Plugins{"test": plugin(func(npc abi.NPC, e *abi.Event) string {
		if e.Kind == abi.Tick {
			job(npc)
		}
		return ""
	}, abi.Tick)}
	npc.Name, npc.Behaviour = "npc", "test"
	config.NPCs, config.Limits = append(config.NPCs, npc), abi.Limits{QueryWork: 1e9}
	r := start(t, config)
	return r, func(do func(abi.NPC)) {
		job = do
		r.step()
		r.want(faults)
	}
}

// scattered is a square of floor with short walls in it.
func scattered(seed uint64, side, walls int) []string {
	random, cells := geom.NewRand(seed, "walls"), []byte(strings.Repeat(".", side*side))
	for range walls {
		at, step := random.IntN(side*side), []int{1, side}[random.IntN(2)]
		for n := random.IntN(6); n >= 0 && at < len(cells); n, at = n-1, at+step {
			cells[at] = '#'
		}
	}
	cells[side/2*side+side/2] = '.'
	var rows []string
	for row := range slices.Chunk(cells, side) {
		rows = append(rows, string(row))
	}
	return rows
}

// dijkstra returns the length of the walk from one cell to the middle of each that it can reach.
func dijkstra(rows []string, from [2]int) map[[2]int]float64 {
	isOpen := func(x, z int) bool { return z >= 0 && z < len(rows) && x >= 0 && x < len(rows[z]) && rows[z][x] == '.' }
	walks, open := map[[2]int]float64{from: 0}, [][2]int{from}
	for len(open) > 0 {
		slices.SortFunc(open, func(a, b [2]int) int { return cmp.Compare(walks[b], walks[a]) })
		at := open[len(open)-1]
		open = open[:len(open)-1]
		for d := range 9 {
			dx, dz := d%3-1, d/3-1
			next, walk := [2]int{at[0] + dx, at[1] + dz}, walks[at]+math.Hypot(float64(dx), float64(dz))
			if known, found := walks[next]; isOpen(next[0], next[1]) && isOpen(next[0], at[1]) && isOpen(at[0], next[1]) && (!found || walk < known) {
				walks[next], open = walk, append(open, next)
			}
		}
	}
	return walks
}

// wallOnLine returns how many metres of a line lie in walls.
func wallOnLine(rows []string, a, b geom.Vec3) (metres float64) {
	const steps = 2000
	for i := range steps {
		if p := a.Lerp(b, (float64(i)+0.5)/steps); rows[int(p.Z)][int(p.X)] == '#' {
			metres += a.Distance(b) / steps
		}
	}
	return metres
}

func shortestWalkTo(walks map[[2]int]float64, fits func(geom.Vec3) bool) float64 {
	best := math.Inf(1)
	for cell, walk := range walks {
		if walk < best && fits(geom.XZ(float64(cell[0])+0.5, float64(cell[1])+0.5)) {
			best = walk
		}
	}
	return best
}

func testFoundPointsAgreeWithDijkstraAndRays(t *testing.T) {
	const side, radius = 24, 10
	compared := 0
	for seed := range uint64(either(t, 12, 5)) {
		rows, home := scattered(seed, side, 6+int(seed%4)*10), geom.XZ(side/2+0.5, side/2+0.5)
		walks, random := dijkstra(rows, [2]int{side / 2, side / 2}), geom.NewRand(seed, "watchers")
		_, ask := asker(t, host.Config{Level: levelOf(t, strings.Join(rows, " "))}, host.NPC{At: home})
		for try := range 8 {
			x, z := random.IntN(side), random.IntN(side)
			watcher, wantsCover := geom.XZ(float64(x)+0.43, float64(z)+0.57), try%2 == 0
			if rows[z][x] == '#' {
				continue
			}
			search := abi.Search{Radius: radius, HiddenFrom: watcher, HasHiddenFrom: wantsCover, VisibleFrom: watcher, HasVisibleFrom: !wantsCover, MinDistance: 3, Count: 8}
			best := shortestWalkTo(walks, func(p geom.Vec3) bool {
				wall := wallOnLine(rows, watcher, p)
				return p.Distance(watcher) >= 3 && (wantsCover && wall > 0.9 || !wantsCover && wall == 0)
			})
			ask(func(npc abi.NPC) {
				found, about := slices.Clone(npc.FindPoints(search)), fmt.Sprintf("seed %d, try %d", seed, try)
				// Open ground is looked at every three metres.
				if best < radius-2 && (len(found) == 0 || found[0].Distance > best+3) {
					t.Errorf("%s: there is a place %.1f m off, but it found %v", about, best, found)
				}
				for i, place := range found {
					p := place.Position
					walk, isReached := walks[[2]int{int(p.X), int(p.Z)}]
					length, _ := npc.PathLength(p)
					switch wall := wallOnLine(rows, watcher, p); {
					case !isReached || p.Distance(home) > radius+1e-6 || p.Distance(watcher) < 3 || wantsCover != (wall > 0):
						t.Errorf("%s: %v does not fit, behind %g m of wall", about, p, wall)
					case place.Distance != length || length > walk+1 || length < walk*0.8-1.5:
						t.Errorf("%s: the walk to %v is %g, by path_length %g and by Dijkstra %g", about, p, place.Distance, length, walk)
					case i > 0 && found[i-1].Distance > place.Distance:
						t.Errorf("%s: %v is out of order", about, found)
					}
					compared++
				}
			})
		}
	}
	if compared < 100 {
		t.Errorf("only %d places were compared", compared)
	}
}

func testFoundPointsComeInTheOrderAskedFor(t *testing.T) {
	home, threat, center := geom.XZ(15.5, 15.5), geom.XZ(12.5, 15.5), geom.XZ(25.5, 5.5)
	for _, radius := range []float64{0.35, 0.9} {
		_, ask := asker(t, host.Config{Level: field(32)}, host.NPC{At: home, Radius: new(radius)})
		ask(func(npc abi.NPC) {
			for name, c := range map[string]struct {
				search abi.Search
				want   geom.Vec3
			}{
				"keeping off": {abi.Search{AwayFrom: threat, HasAwayFrom: true, MinDistance: 7}, geom.XZ(19.5, 15.5)},
				"closing in":  {abi.Search{VisibleFrom: geom.XZ(5.5, 15.5), HasVisibleFrom: true, MaxDistance: 4}, geom.XZ(9.5, 15.5)},
				"near":        {abi.Search{Center: center, HasCenter: true, Order: abi.OrderNear, Radius: 4}, center},
				"elsewhere":   {abi.Search{Center: center, HasCenter: true, Radius: 3}, geom.XZ(23.5, 7.5)},
			} {
				if found := npc.FindPoints(c.search); len(found) != 4 || found[0].Position.Distance(c.want) > 1.1 {
					t.Errorf("%s, with a radius of %g: got %v, want first %v", name, radius, found, c.want)
				}
			}
			if found := npc.FindPoints(abi.Search{AwayFrom: threat, HasAwayFrom: true, Order: abi.OrderFar, Radius: 8}); found[0].Position.Distance(threat) < 10.5 {
				t.Errorf("the furthest are %v", found)
			}
			first := slices.Clone(npc.FindPoints(abi.Search{Order: abi.OrderRandom, Spacing: 4, Count: 6}))
			for i, a := range first {
				if slices.ContainsFunc(first[:i], func(b abi.Place) bool { return a.Position.Distance(b.Position) < 4-1e-6 }) {
					t.Errorf("two of %v are less than 4 m apart", first)
				}
			}
			if len(first) != 6 || slices.Equal(first, npc.FindPoints(abi.Search{Order: abi.OrderRandom, Spacing: 4, Count: 6})) {
				t.Errorf("two random searches gave %v", first)
			}
			if found := npc.FindPoints(abi.Search{HiddenFrom: threat, HasHiddenFrom: true, Radius: 1e6}); len(found) > 0 {
				t.Errorf("a field has cover at %v", found)
			}
		})
	}
}

func testFoundPointsCanBeWalkedBackFrom(t *testing.T) {
	for _, hasSteps := range []bool{false, true} {
		post := abi.Marker{Kind: abi.Post, ID: "below", Points: []geom.Vec3{belowTerrace}, Tags: []string{"seat"}}
		_, ask := asker(t, host.Config{Level: terrace(hasSteps), Markers: []abi.Marker{post}}, host.NPC{At: onTerrace})
		ask(func(npc abi.NPC) {
			for _, search := range []abi.Search{{Center: belowTerrace, HasCenter: true, Radius: 3}, {Tag: "Seat"}} {
				if found := npc.FindPoints(search); len(found) > 0 != hasSteps {
					t.Errorf("with steps %v it found %v", hasSteps, found)
				}
			}
		})
	}
}

func TestALoneBushIsCover(t *testing.T) {
	for column := 6; column < 10; column++ {
		rows := slices.Repeat([]string{strings.Repeat(".", 11)}, 9)
		rows[4] = rows[4][:column] + "s" + rows[4][column+1:]
		_, ask := asker(t, host.Config{Level: levelOf(t, strings.Join(rows, " "))}, host.NPC{At: geom.XZ(3.5, 4.5)})
		ask(func(npc abi.NPC) {
			found := npc.FindPoints(abi.Search{HiddenFrom: geom.XZ(0.5, 4.5), HasHiddenFrom: true})
			if len(found) == 0 || found[0].Position.Distance(geom.XZ(float64(column)+0.5, 4.5)) > 1 {
				t.Errorf("with smoke in column %d it found %v", column, found)
			}
		})
	}
}

func TestASearchIsChargedAndBounded(t *testing.T) {
	search := abi.Search{HiddenFrom: geom.XZ(1, 1), HasHiddenFrom: true, Radius: 1000}
	for searches, want := range map[int]int{1: 0, 100: 1} {
		r := alone(t, field(400), geom.XZ(200, 200), onEnter(func(npc abi.NPC) {
			for range searches {
				npc.FindPoints(search)
			}
		}))
		if got := r.until(1).story(faults...); len(got) != want || want > 0 && !strings.Contains(got[0], "find_points: this call has spent its budget") {
			t.Errorf("%d searches gave the faults %q", searches, got)
		}
	}
}

const sitter = `return { initial = "look", states = {
	look = { enter = function(npc)
		local seat = npc:find_points({ tag = "seat" })[1]
		if not seat then return npc:set_timer(0.5) end
		npc:claim(seat.id)
		npc:log(seat.id, seat.free, seat.capacity, seat.tags[1], seat.data and seat.data.comfort, seat == npc:post(seat.id))
		npc.memory.seat = seat
		return "sit"
	end, timer = function() return "again" end },
	again = { enter = function() return "look" end },
	sit = { signal = function(npc, name, data)
		npc:claim(data)
		npc:log(npc.memory.seat.free)
	end },
} }`

func testVillagersShareSeats(t *testing.T) {
	seat := func(id string, x, z float64, capacity int) abi.Marker {
		return abi.Marker{Kind: abi.Post, ID: id, Points: []geom.Vec3{geom.XZ(x, z)}, Tags: []string{"Seat"}, Capacity: capacity}
	}
	config := host.Config{
		Level: levelOf(t, "........ ...#.... ...#.### ...#.#.. ...#.#.."), Library: host.Plugins{"test": script(t, sitter)},
		Markers: []abi.Marker{seat("stool", 4.5, 4.5, 0), seat("bench", 0.5, 0.5, 2), seat("cell", 6.5, 4.5, 9)},
	}
	config.Markers[1].Data = abi.Table(map[string]abi.Value{"comfort": abi.Number(2)})
	for i, name := range []string{"a", "b", "c", "d"} {
		config.NPCs = append(config.NPCs, host.NPC{Name: name, Behaviour: "test", At: geom.XZ(2.5, 4.5-float64(i))})
	}
	claims := []host.EventKind{host.EventClaim, host.EventLog, host.EventFault, host.EventNotice}
	r := start(t, config).until(40)
	r.want(claims,
		"1 a log bench 2 2 Seat 2 true", "1 a claim bench taken", "1 b log bench 1 2 Seat 2 true", "1 b claim bench taken",
		"1 c log stool 1 1 Seat nil true", "1 c claim stool taken")

	saved := must(r.Save())
	restored := restore(t, config, saved)
	for _, r := range []*run{r, restored} {
		r.events = nil
		r.step(host.Signal{To: "c", Name: "move", Data: abi.String("BENCH")}, host.Signal{To: "b", Name: "stay", Data: abi.String("bench")})
		r.step(host.Remove{Name: "a"}, host.Signal{To: "c", Name: "move", Data: abi.String("throne")}, host.Signal{To: "b", Name: "leave"})
		r.until(61).want(claims,
			"41 b log 0", "41 c log 0", "41 c claim stool released", "41 c claim bench refused full",
			"42 a claim bench released", "42 b log 1", "42 b claim bench released", "42 c log 1", "42 c claim throne refused unknown",
			"61 d log bench 2 2 Seat 2 true", "61 d claim bench taken")
	}
	if r.Hash() != restored.Hash() {
		t.Error("the restored world has another hash")
	}

	config.Markers[1].Capacity = 1
	restore(t, config, saved).until(41).want(claims, `41 notice b has lost its place at the post "bench", which has gone or has fewer places`)
}

// BenchmarkFindPoints compares a search for cover with 100 rays and one noise, from many places.
func BenchmarkFindPoints(b *testing.B) {
	const side = 64
	for _, walls := range []int{0, 10, 60, 250} {
		rows := scattered(1, side, walls)
		grid := levelOf(b, strings.Join(rows, " "))
		for name, level := range map[string]*host.Level{"grid": grid, "mesh": extruded(host.Config{Level: grid}).Level} {
			b.Run(fmt.Sprintf("%s/walls=%d", name, walls), func(b *testing.B) {
				r, ask := asker(b, host.Config{Level: level}, host.NPC{At: geom.XZ(side/2, side/2)})
				random := geom.NewRand(1, "places")
				openNear := func(center geom.Vec3) geom.Vec3 {
					for {
						if p := random.InCircle(center, 10); rows[int(p.Z)][int(p.X)] == '.' {
							return p
						}
					}
				}
				var times [3]float64
				for b.Loop() {
					at := openNear(geom.XZ(side/2, side/2))
					var targets [100]geom.Vec3
					for i := range targets {
						targets[i] = openNear(at)
					}
					ask(func(abi.NPC) {})
					r.step(host.Place{Name: "npc", At: at})
					ask(func(npc abi.NPC) {
						times[0] += quickest(5, func() { npc.FindPoints(abi.Search{HiddenFrom: targets[0], HasHiddenFrom: true}) })
						times[1] += quickest(5, func() {
							for _, target := range targets {
								npc.LineOfSight(target)
							}
						})
					})
					ask(func(abi.NPC) {})
					times[2] += quickest(5, func() { must(r.Step(host.Noise{At: targets[0], Range: 10})) }) - quickest(5, func() { must(r.Step()) })
				}
				for i, unit := range []string{"find-µs", "rays-µs", "noise-µs"} {
					b.ReportMetric(times[i]/float64(b.N)*1e6, unit)
				}
				b.ReportMetric(times[0]/(times[1]+times[2]), "of-target")
			})
		}
	}
}
