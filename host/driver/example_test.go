package driver_test

import (
	"bytes"
	"fmt"
	"log"
	"testing/fstest"

	"github.com/npchost/npchost/abi"
	"github.com/npchost/npchost/host"
	"github.com/npchost/npchost/host/driver"
	"github.com/npchost/npchost/host/replay"
	"github.com/npchost/npchost/host/scene"
	"github.com/npchost/npchost/plugins/lua"
)

func must[T any](value T, err error) T {
	if err != nil {
		log.Fatal(err)
	}
	return value
}

// A game records as it plays, and reloads its scene on the way.
func Example() {
	file := &fstest.MapFile{Data: []byte("level.rows = '....'\n")}
	s := must(scene.Load("s.toml", scene.Options{FS: fstest.MapFS{"s.toml": file}, Runtimes: []abi.Runtime{lua.New(lua.Options{})}}))
	world := must(s.NewWorld())
	defer world.Close()

	d := driver.New(s, world)
	d.Observe(func(tick driver.Tick) {
		fmt.Printf("tick %d: reloaded %t, accepted %d\n", world.Tick(), tick.Reload != nil, len(tick.Inputs))
	})
	var recording bytes.Buffer // or a file
	writer := must(replay.NewWriter(&recording, d))

	_, refused := d.Step(host.Signal{Name: "dawn"}, host.Remove{Name: "ada"})
	fmt.Println(refused)

	file.Data = append(file.Data, "npc = [{ name = 'ada', behaviour = 'idle', at = [1, 0.5] }]"...)
	must(d.Reload(must(s.LoadAgain())))
	must(d.Step(host.Signal{Name: "wave", To: "ada"}))

	if err := writer.Close(); err != nil {
		fmt.Println(err)
	}
	fmt.Println("recorded up to tick", must(replay.Read(recording.Bytes())).Info().End)
	// Output:
	// tick 1: reloaded false, accepted 1
	// nobody is called "ada"
	// tick 2: reloaded true, accepted 1
	// recorded up to tick 2
}
