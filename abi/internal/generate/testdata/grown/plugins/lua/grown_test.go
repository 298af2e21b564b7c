package lua

import (
	"strings"
	"testing"

	"github.com/npchost/npchost/abi"
	"github.com/npchost/npchost/abi/geom"
)

func (f *fakeNPC) TestPoints(from geom.Vec3, search abi.TestSearch) []geom.Vec3 {
	f.note(from, search)
	return []geom.Vec3{from, search.Threat}
}

func (f *fakeNPC) TestData(key string) abi.Value          { return abi.List(abi.String(key)) }
func (f *fakeNPC) TestPoint(from, to geom.Vec3) geom.Vec3 { return from.Add(to) }
func (f *fakeNPC) TestOwner(key string) abi.EntityID      { return abi.EntityID(len(key)) }
func (f *fakeNPC) TestCount(most int) int                 { return most + 1 }

func TestGrownQueriesReachLua(t *testing.T) {
	r := start(t, Limits{}, script("", `
		local found = npc:test_points(npc.home, { most = 2, near = "zone", threat = { x = 7, y = 8, z = 9 }, who = npc:target() })
		npc:move_to(found[2], { extra = 4, label = "l" })
		print(#found, npc:test_data("k")[1], npc:test_point(npc.home, npc.home).x, npc:test_owner("four"), npc:test_count(4))`))
	err := r.tick()
	const want = "{3 0 3} {2 zone true {7 8 9} 9}|move {7 8 9} {0 0 false 0 false false false {0 0 0} false 0 4 l}|2\tk\t6\t4\t5"
	if got := strings.Join(append(r.calls, r.logs...), "|"); err != nil || got != want {
		t.Errorf("got %q, %v", got, err)
	}
	wantError(t, start(t, Limits{}, script("", `npc:test_count(0 / 0)`)).tick(), "must be a whole number")
	wantError(t, start(t, Limits{}, script("", `npc:test_points(npc.home, { near = "zoen" })`)).tick(), `one of ["path" "zone" "post"], not "zoen"`)
}
