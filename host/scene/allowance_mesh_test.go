package scene

import (
	"fmt"
	"testing"
	"testing/fstest"

	"github.com/npchost/npchost/abi"
	"github.com/npchost/npchost/plugins/lua"
)

func TestRaysThroughAThicketCountAgainstTheAllowance(t *testing.T) {
	const text = "level.file = 'l.obj'\nnpc = [{ behaviour = 'guard', at = [11, 0, 5], fov = 360 }]\n" +
		"player = [{ at = [16, 0, 5], script = [{ move_to = [17, 0, 9] }] }]"
	stepsWith := func(slivers int) int64 {
		// The box of each sliver fills the level, so no ray can pass it by.
		model := []byte("v 0 0 0\nv 0 0 20\nv 20 0 20\nv 20 0 0\nf 1 2 3 4\n")
		for i := range slivers {
			model = fmt.Appendf(model, "v %[1]g 0 0\nv %[1]g 0.001 0.001\nv 20 3 20\nf -1 -2 -3\n", float64(i)/1e4)
		}
		files := fstest.MapFS{"s.toml": {Data: []byte(text)}, "l.obj": {Data: model}}
		r := request{Options: Options{FS: files, Runtimes: []abi.Runtime{lua.New(lua.Options{})}}, scene: new("s.toml"), allowance: newAllowance()}
		s, err := r.load(newCache())
		if err != nil {
			t.Fatal(err)
		}
		before := r.allowance.left
		if err := s.Play(t.Context(), 1); err != nil {
			t.Fatal(err)
		}
		return before - r.allowance.left
	}
	if bare, thick := stepsWith(0), stepsWith(5000); thick < 3*bare {
		t.Errorf("a second took %d steps among slivers, and %d with none", thick, bare)
	}
}
