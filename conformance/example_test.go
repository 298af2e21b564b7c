package conformance_test

import (
	"context"
	"fmt"
	"log"
	"testing/fstest"

	"github.com/npchost/npchost/abi"
	"github.com/npchost/npchost/conformance"
	"github.com/npchost/npchost/host/scene"
	"github.com/npchost/npchost/plugins/lua"
)

// A portal gives each upload one verdict.
func ExampleVetter_Upload() {
	files := fstest.MapFS{
		"uploads/roam.lua":     {Data: []byte("return { states = { pray = {} } }")},
		"uploads/monk.lua.txt": {Data: []byte("return { states = { pray = {} } }")},
	}
	vetter := conformance.Vetter{
		// With no FS it reads from the disk.
		Loading: scene.Options{FS: files, Runtimes: []abi.Runtime{lua.New(lua.Options{})}},
		Options: conformance.Options{Strict: true},
	}
	for _, upload := range []string{"uploads/roam.lua", "uploads/monk.lua.txt"} {
		report, err := vetter.Upload(context.Background(), upload)
		if err != nil {
			log.Fatal(err)
		}
		fmt.Println(report.File, report.Headline())
	}
	// Output:
	// uploads/roam.lua passes, and overrides roam
	// uploads/monk.lua.txt FAILS load
}
