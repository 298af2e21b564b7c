// Package benchmarks times whole scenes through the public API alone, so that .ci/beside can
// run the same code against an earlier release.
package benchmarks

import (
	"fmt"
	"math"
	"math/rand/v2"
	"strings"
	"testing/fstest"
)

// A busy scene is its files, of which scene.toml is the first.
type busyScene func(count int) fstest.MapFS

func files(scene string) fstest.MapFS { return fstest.MapFS{"scene.toml": {Data: []byte(scene)}} }

func level(rows []string) string {
	return "[level]\nrows = '''\n" + strings.Join(rows, "\n") + "\n'''\n"
}

// arena is a field with a zone of some square metres in its middle.
func arena(area int) (scene string, middle, radius int) {
	radius = int(math.Sqrt(float64(area)/math.Pi)) + 1
	middle = radius + 10
	rows := make([]string, 2*middle)
	for i := range rows {
		rows[i] = strings.Repeat(".", len(rows))
	}
	return level(rows) + fmt.Sprintf("[[zone]]\nid = 'z'\ncenter = [%d, %[1]d]\nradius = %d\n", middle, radius), middle, radius
}

func group(name, behaviour string, count int, more string) string {
	return fmt.Sprintf("[[npc]]\nname = %q\nbehaviour = %q\ncount = %d\nzone = 'z'\n%s\n", name, behaviour, count, more)
}

func runner(name string, from, to [2]int) string {
	return fmt.Sprintf("[[player]]\nname = %q\nat = [%d.5, %d.5]\nloop = true\nscript = [{ move_to = [%d.5, %d.5], speed = 6.5 }, { move_to = [%[2]d.5, %[3]d.5], speed = 6.5 }]\n",
		name, from[0], from[1], to[0], to[1])
}

func armies(behaviour string, count int, more string) fstest.MapFS {
	scene, _, _ := arena(4 * count)
	for _, side := range [][2]string{{"red", "blue"}, {"blue", "red"}} {
		scene += group(side[0], behaviour, count/2, fmt.Sprintf("tags = [%q]\nsquad = %[1]q\nnotices = [%q]\n%s", side[0], side[1], more))
	}
	return files(scene)
}

// battle has two squads of guards that notice each other.
func battle(count int) fstest.MapFS { return armies("guard", count, "") }

// lookout has two sides that see 50 m and never move.
func lookout(count int) fstest.MapFS {
	return armies("still", count, "sight_range = 50\nparams = { hostile = false }")
}

// march is a lookout in which everyone walks.
func march(count int) fstest.MapFS {
	return armies("roam", count, "sight_range = 50\nparams = { hostile = false, separation = 0, move_delay = 0, move_delay_jitter = 0 }")
}

// squad has a player run through one squad.
func squad(count int) fstest.MapFS {
	scene, middle, radius := arena(8 * count)
	return files(scene + group("n", "guard", count, "squad = 'all'") + runner("hero", [2]int{middle - radius, middle}, [2]int{middle + radius, middle}))
}

// roam has a crush of roamers, who all pick a place on the first tick.
func roam(count int) fstest.MapFS {
	scene, _, _ := arena(4 * count)
	return files(scene + group("n", "roam", count, ""))
}

// volley has the game make 400 noises in one tick among guards.
func volley(count int) fstest.MapFS {
	scene, middle, _ := arena(6 * count)
	var shots strings.Builder
	for i := range 400 {
		fmt.Fprintf(&shots, "[[cue]]\ntime = 0.1\nnoise = 'shot'\nat = [%d, %d]\nrange = 40\n", middle-10+i%20, middle-10+i/20)
	}
	return files(scene + group("n", "guard", count, "") + shots.String())
}

// lone has one NPC of a mod do some work seven times a tick, among idle NPCs and scattered walls.
func lone(work string) busyScene {
	return func(count int) fstest.MapFS {
		const side = 512
		random, rows := rand.New(rand.NewPCG(1, 1)), make([]string, side)
		for z := range rows {
			row := []byte(strings.Repeat(".", side))
			for x := range row {
				if random.IntN(5) == 0 && (x%8 > 1 || z%8 > 1) {
					row[x] = '#'
				}
			}
			rows[z] = string(row)
		}
		scene := level(rows) + "[[npc]]\nbehaviour = 'lone.lua'\nat = [256.5, 256.5]\n"
		for _, place := range random.Perm(side * side / 64)[:count] {
			scene += fmt.Sprintf("[[npc]]\nat = [%d.5, %d.5]\n", place%64*8+1, place/64*8+1)
		}
		all := files(scene)
		all["lone.lua"] = &fstest.MapFile{Data: []byte(`return { states = { s = {
			enter = function(npc) for i = 1, 7 do npc:set_timer(0, { name = "t" .. i, repeating = true }) end end,
			timer = function(npc) ` + work + ` end } } }`)}
		return all
	}
}

// garrison has guards on paths of their own, 20 square metres each, with a player for every 312.
func garrison(count int) fstest.MapFS {
	ground, middle, _ := arena(20 * count)
	random := rand.New(rand.NewPCG(1, 1))
	var scene strings.Builder
	scene.WriteString(ground)
	spot := func() [2]int { return [2]int{10 + random.IntN(2*middle-20), 10 + random.IntN(2*middle-20)} }
	for i := range count {
		at := spot()
		fmt.Fprintf(&scene, "[[npc]]\nname = 'g%d'\nbehaviour = 'guard'\navoid = false\nat = [%d, %d]\nparams = { path = 'g%[1]d' }\n[[path]]\nid = 'g%[1]d'\npoints = [", i, at[0], at[1])
		for range 4 {
			fmt.Fprintf(&scene, "[%d, %d], ", at[0]-9+random.IntN(19), at[1]-9+random.IntN(19))
		}
		scene.WriteString("]\n")
	}
	for i := range count / 312 {
		scene.WriteString(runner(fmt.Sprint("p", i), spot(), spot()))
	}
	return files(scene.String())
}
