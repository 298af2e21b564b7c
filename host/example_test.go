package host_test

import (
	"fmt"
	"log"

	"github.com/npchost/npchost/abi"
	"github.com/npchost/npchost/abi/geom"
	"github.com/npchost/npchost/examples"
	"github.com/npchost/npchost/host"
	"github.com/npchost/npchost/host/scene"
	"github.com/npchost/npchost/plugins/lua"
	"github.com/npchost/npchost/plugins/wasm"
)

// A game loads a scene, then each frame says where its player is and reads what happened.
func Example() {
	modules := wasm.New(wasm.Options{})
	defer modules.Close()
	keep, err := scene.Load(examples.Demo, scene.Options{FS: examples.Files(), Runtimes: []abi.Runtime{lua.New(lua.Options{}), modules}})
	if err != nil {
		log.Panic(err)
	}
	world, err := keep.NewWorld()
	if err != nil {
		log.Panic(err)
	}
	defer world.Close()

	for range 60 {
		events, _ := world.Step(host.Place{Name: "hero", At: geom.XZ(9.5, 7.5)})
		for _, event := range events {
			if event.NPC == "ada" {
				fmt.Println(event.Tick, event.Kind, event.State+event.Target+event.Name)
			}
		}
	}
	// Output:
	// 1 state patrol
	// 1 seen hero
	// 1 state notice
	// 31 state chase
}

// A game with its own level format describes the world itself.
func ExampleNew() {
	level, err := host.NewLevel(host.Terrain{
		Layout: geom.Layout{Columns: 20, Rows: 10},
		Cell:   func(column, row int) host.Cell { return host.Cell{Solid: column == 10 && row < 8} },
	})
	if err != nil {
		log.Panic(err)
	}
	behaviours, err := scene.NewLibrary(scene.Options{Runtimes: []abi.Runtime{lua.New(lua.Options{})}})
	if err != nil {
		log.Panic(err)
	}
	world, err := host.New(host.Config{
		Level: level, Library: behaviours,
		Markers: []abi.Marker{{Kind: abi.Post, ID: "door", Points: []geom.Vec3{geom.XZ(15, 2)}, Facing: 180}},
		NPCs: []host.NPC{{
			Name: "ada", Behaviour: "stand", At: geom.XZ(5, 2), Params: abi.Table(map[string]abi.Value{"post": abi.String("door")}),
		}},
	})
	if err != nil {
		log.Panic(err)
	}
	defer world.Close()

	for range 600 {
		_, _ = world.Step() // with no inputs, none can be refused
	}
	ada, _ := world.Body("ada")
	fmt.Println(ada.Position, ada.Facing)
	// Output: {15 0 2} 180
}
