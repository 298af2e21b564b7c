package motion

import (
	"testing"

	"github.com/npchost/npchost/abi"
	"github.com/npchost/npchost/abi/geom"
	"github.com/npchost/npchost/host/internal/bodies"
	"github.com/npchost/npchost/host/internal/clock"
	"github.com/npchost/npchost/host/internal/space"
	"github.com/npchost/npchost/host/internal/space/spacetest"
	"github.com/npchost/npchost/host/internal/workers"
	"github.com/npchost/npchost/navcore/crowd"
)

// rig is one body in a corridor with a side way. It perceives a target while it has one.
type rig struct {
	*Motion
	target *geom.Vec3
}

func (r *rig) Locate(bodies.Slot, abi.EntityID) (geom.Vec3, bool) {
	if r.target == nil {
		return geom.Vec3{}, false
	}
	return *r.target, true
}

func newRig(t *testing.T) *rig {
	r, table := &rig{}, bodies.NewTable()
	ground := space.New(spacetest.Grid(t, "########## #........# #.######.# #........# ##########"), table)
	r.Motion = New(Setup{Bodies: table, Space: ground, Clock: clock.New(0, 10), Tracker: r, Pool: workers.New(1), PathNodes: 1000})
	b := table.Add(bodies.Body{Name: "npc"}, crowd.Agent{Position: geom.XZ(1.5, 1.5), TurnRate: 360})
	ground.Enter(b.Slot, space.NewWalker(0.35, space.UsualHeadroom))
	r.Enter(b, "test", Pace{}, Orders{})
	return r
}

// run returns how many ticks went by before a move ended, or 0 if none did.
func (r *rig) run(ticks int) int {
	for tick := 1; tick <= ticks; tick++ {
		r.clock.Tick++
		r.Plan()
		r.Step()
		if len(r.TakeEnded()) > 0 {
			return tick
		}
	}
	return 0
}

func (r *rig) at() geom.Vec3 { return r.bodies.Agent(0).Position }

func TestAWalkTakesItsTimeHoweverItIsHeld(t *testing.T) {
	for name, hold := range map[string]func(*Motion, bodies.Slot, bool){"frozen": (*Motion).Freeze, "paused": (*Motion).Pause} {
		r := newRig(t)
		r.MoveTo(0, geom.XZ(7.5, 1.5), abi.Move{Speed: 2})
		r.run(10)
		hold(r.Motion, 0, true)
		before := r.at()
		if r.run(50) != 0 || r.at() != before {
			t.Errorf("%s, it went to %v", name, r.at())
		}
		hold(r.Motion, 0, false)
		if ticks, ending := r.run(50), r.TakeEnding(0); ticks != 20 || ending != (Ending{Pending: true, Kind: abi.Arrived}) {
			t.Errorf("%s: %+v after %d more ticks", name, ending, ticks)
		}
	}
}

func TestADoorPushesABodyAndSendsItRound(t *testing.T) {
	r := newRig(t)
	r.MoveTo(0, geom.XZ(7.5, 1.5), abi.Move{Speed: 2})
	r.run(8)
	if err := r.space.AddDoor(space.Door{ID: "gate", From: geom.XZ(3, 1), To: geom.XZ(4, 2)}); err != nil {
		t.Fatal(err)
	}
	if shoved := r.MakeWay(); len(shoved) != 1 || r.at().X > 2.651 {
		t.Errorf("%d were shoved, and it is at %v", len(shoved), r.at())
	}
	if ticks := r.run(100); ticks < 55 || r.at() != geom.XZ(7.5, 1.5) {
		t.Errorf("after %d ticks it is at %v", ticks, r.at())
	}
}

func TestAFollowEndsOnlyOnceItsTargetIsLost(t *testing.T) {
	r := newRig(t)
	r.target = new(geom.XZ(3.5, 1.5))
	r.Follow(0, 7, abi.Move{})
	if r.run(50) != 0 {
		t.Error("it ended while the target was perceived")
	}
	r.target = new(geom.XZ(5.5, 3.5))
	r.run(1)
	r.target = nil
	if r.run(100) == 0 || r.at() != geom.XZ(5.5, 3.5) {
		t.Errorf("it is at %v", r.at())
	}
}
