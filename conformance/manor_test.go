package conformance_test

import (
	"testing"

	"github.com/npchost/npchost/abi"
	"github.com/npchost/npchost/conformance"
	"github.com/npchost/npchost/host/scene"
	"github.com/npchost/npchost/plugins/lua"
	"github.com/npchost/npchost/plugins/wasm"
)

func TestTheManorAndItsModsConformStrictly(t *testing.T) {
	needsMinutes(t)
	modules := wasm.New(wasm.Options{})
	defer modules.Close()
	vetter := conformance.Vetter{
		Loading: scene.Options{Runtimes: []abi.Runtime{lua.New(lua.Options{}), modules}},
		Options: conformance.Options{Strict: true},
	}
	count := 0
	for found := range scene.Find("../examples/manor", scene.ModKind, vetter.Loading) {
		for report, err := range vetter.Behaviours(t.Context(), found) {
			if err != nil {
				t.Fatal(err)
			}
			if count++; !report.Passed {
				t.Error(text(report))
			}
		}
	}
	if count != 9 {
		t.Errorf("%d behaviours were checked, want the manor's 7 and a warden from each mod", count)
	}
}
