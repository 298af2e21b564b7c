// Command match-server runs many matches in one process, as a Nakama module or an
// Agones game server would. The scene is loaded once, so its level and compiled
// plugins are shared, and each match has its own world on its own goroutine.
package main

import (
	"errors"
	"flag"
	"fmt"
	"log"
	"sync"

	"github.com/npchost/npchost/abi"
	"github.com/npchost/npchost/abi/geom"
	"github.com/npchost/npchost/examples"
	"github.com/npchost/npchost/host"
	"github.com/npchost/npchost/host/scene"
	"github.com/npchost/npchost/plugins/lua"
	"github.com/npchost/npchost/plugins/wasm"
)

func main() {
	count := flag.Uint("matches", 200, "how many matches to run at once")
	flag.Parse()
	if err := run(int(*count)); err != nil {
		log.Fatal(err)
	}
}

func run(count int) error {
	modules := wasm.New(wasm.Options{})
	defer modules.Close()
	keep, err := loadKeep(modules)
	if err != nil {
		return err
	}
	results, err := playAll(keep, count)
	for i, r := range results {
		fmt.Printf("match %d: spotted %d times, hash %s\n", i, r.spotted, r.hash)
	}
	return err
}

func loadKeep(modules *wasm.Runtime) (*scene.Scene, error) {
	return scene.Load(examples.Demo, scene.Options{FS: examples.Files(), Runtimes: []abi.Runtime{lua.New(lua.Options{}), modules}})
}

type result struct {
	spotted int
	hash    string
}

func playAll(keep *scene.Scene, count int) ([]result, error) {
	results, errs := make([]result, count), make([]error, count)
	var matches sync.WaitGroup
	for i := range count {
		matches.Go(func() { results[i], errs[i] = play(keep, uint64(i)) })
	}
	matches.Wait()
	return results, errors.Join(errs...)
}

func newMatch(keep *scene.Scene, seed uint64) (*host.World, error) {
	config := keep.Config() // the copy shares the level and the plugins
	config.Seed = seed
	return host.New(config)
}

// play runs ten seconds of a match. A real server would wait for its clock before each
// tick, take the inputs from its players, and send them the events and world.Bodies.
func play(keep *scene.Scene, seed uint64) (r result, err error) {
	world, err := newMatch(keep, seed)
	if err != nil {
		return r, err
	}
	defer world.Close()

	stick := geom.Direction(float64(seed * 37 % 360)).Scale(host.PlayerWalkSpeed)
	for range 10 * world.TickRate() {
		events, err := world.Step(host.Walk{Name: "hero", Velocity: stick})
		if err != nil {
			return r, err
		}
		for _, event := range events {
			if event.Kind == host.EventSeen {
				r.spotted++
			}
		}
	}
	r.hash = world.Hash()
	return r, nil
}
