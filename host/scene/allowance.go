package scene

import (
	"errors"
	"fmt"

	"github.com/npchost/npchost/abi/geom"
	"github.com/npchost/npchost/host"
	"github.com/npchost/npchost/perceptcore"
)

// Limits on the scenes of a mod that is being vetted. Work is counted in steps, each about
// what one body costs for one tick, so that the verdict is the same on every machine.
const (
	allowedNPCs = 10_000
	// allowedPairs bounds what one tick can hold: each NPC with each player, and with each cue that goes to many.
	allowedPairs      = 500_000
	allowedBehaviours = 48
	allowedCells      = 2048 * 2048
	allowedSteps      = 20_000_000
)

// What things cost, in steps.
const (
	stepsPerTick    = 8
	stepsPerEvent   = 4
	stepsPerPath    = 100
	stepsPerBudget  = 40_000 // all that one call may do
	stepsPerLoad    = 2_000
	stepsPerSpawn   = 100
	stepsPerCompile = 5_000
	stepsPerProblem = 20_000
	queryWorkInStep = 10
	stepsPerPoint   = 4
	cellsInStep     = 4
	bakeWorkInStep  = 2
	bytesInStep     = 16
	looksInStep     = 10 // by an expectation, at a body or an event
)

// allowance is the work that a mod's scenes have left. A nil one has no limits. One goroutine uses it.
type allowance struct {
	left    int64
	isSpent bool
}

func newAllowance() *allowance { return &allowance{left: allowedSteps} }

var errAllowanceSpent = fmt.Errorf("with this one, the mod's scenes take more work than the limit of %d steps, so the rest were not tried", allowedSteps)

func (a *allowance) spend(steps int64) error {
	a.left -= steps
	a.isSpent = a.left < 0
	if a.isSpent {
		return errAllowanceSpent
	}
	return nil
}

func (a *allowance) mostNPCs() int {
	if a == nil {
		return host.MaxEntities
	}
	return allowedNPCs
}

func (a *allowance) admitLevel(layout geom.Layout) error {
	if a == nil {
		return nil
	}
	cells := layout.Columns * layout.Rows
	a.left -= int64(cells / cellsInStep)
	if cells > allowedCells {
		return fmt.Errorf("the level has %d cells, and the limit for a mod that is vetted is %d", cells, allowedCells)
	}
	return nil
}

// admitBake is asked before each piece of work on a level of triangles. One that is refused ends
// the allowance, since a small file may have taken long to read.
func (a *allowance) admitBake(work int64) error {
	steps, left := work/bakeWorkInStep, max(a.left, 0)
	if a.spend(steps) != nil {
		return fmt.Errorf("preparing the level would take %d steps of work, and the mod's scenes have %d left of the limit of %d", steps, left, allowedSteps)
	}
	return nil
}

// chargeFailedModel pays for a model that was refused, perhaps only after millions of triangles.
func (a *allowance) chargeFailedModel() {
	if a != nil {
		a.left -= allowedSteps / 10
	}
}

// admitSearch pays for looking at some points of a level.
func (a *allowance) admitSearch(points int) error {
	if a == nil {
		return nil
	}
	return a.spend(int64(points) * stepsPerPoint)
}

// admitBehaviours is asked before one more is compiled.
func (a *allowance) admitBehaviours(count int) error {
	if a != nil && count > allowedBehaviours {
		return fmt.Errorf("the scene has more than the limit of %d behaviours", allowedBehaviours)
	}
	return nil
}

// admitLoad pays for a load, and refuses a scene whose very first tick could be too much.
func (a *allowance) admitLoad(s *Scene, problems int) error {
	if a == nil {
		return nil
	}
	sources := len(s.config.Players)
	for _, cue := range s.config.Cues {
		switch input := cue.Input.(type) {
		case host.Noise, host.SetDoor:
			sources++
		case host.Signal:
			if input.To == "" {
				sources++
			}
		}
	}
	pairs := int64(sources) * int64(s.bodies())
	if pairs > allowedPairs {
		err := fmt.Errorf("its %d bodies times its %d players and cues for all are more than the limit of %d", s.bodies(), sources, allowedPairs)
		return errors.Join(err, a.spend(s.loadingWork(problems)))
	}
	return a.spend(s.loadingWork(problems) + pairs)
}

// loadingWork is what a load has cost, apart from its level's cells.
func (s *Scene) loadingWork(problems int) int64 {
	steps := stepsPerLoad + stepsPerSpawn*s.bodies() + stepsPerCompile*len(s.loaded.asked()) + stepsPerProblem*problems
	for _, r := range s.loaded.roots {
		for _, name := range r.names() {
			file, _ := r.recall(name)
			steps += len(file.data) / bytesInStep
		}
	}
	return int64(steps)
}

// runMeter charges a run to an allowance.
type runMeter struct {
	*allowance
	world *host.World
	// listeners counts the expectations, which may each look at every event.
	listeners int
	// charged is the plugins' work that has been paid for.
	charged int64
	// scenery and random are for [runMeter.looking].
	scenery *perceptcore.Scenery
	random  geom.Rand
}

// begin pays for all the ticks, so that an endless run is refused before its first. Each
// watcher, a player or an expectation, is set against every body.
func (m *runMeter) begin(ticks, bodies, watchers int) error {
	if m.allowance == nil {
		return nil
	}
	steps := int64(ticks) * (stepsPerTick + int64(bodies) + (int64(m.listeners)+int64(watchers)*int64(bodies))/looksInStep)
	if steps > allowedSteps {
		return fmt.Errorf("its %d ticks would take %d steps of work, and the limit for all of a mod's scenes is %d", ticks, steps, allowedSteps)
	}
	return m.spend(steps)
}

// tick pays for what the plugins have done, and for the memory that expectations have read.
func (m *runMeter) tick(events, bytesRead int) error {
	if m.allowance == nil {
		return nil
	}
	steps := int64(events)*int64(stepsPerEvent+m.listeners/looksInStep) + int64(bytesRead/bytesInStep)
	const ticksBetweenLooks = 8 // since a look visits every NPC
	if m.world.Tick()%ticksBetweenLooks != 1 {
		return m.spend(steps)
	}
	var total int64
	for _, usage := range m.world.Usage() {
		total += usage.QueryWork/queryWorkInStep + stepsPerPath*usage.Paths + stepsPerBudget*usage.Spent/max(usage.Budget, 1)
	}
	steps += total - m.charged
	m.charged = total
	return m.spend(steps + ticksBetweenLooks*(m.crowding()+m.looking()))
}

// crowding is what it costs, each tick, to move bodies through a throng.
func (m *runMeter) crowding() (steps int64) {
	const side, freeNeighbours, mostNeighbours = 2, 8, 256
	type throng struct{ all, moving int64 }
	squares := map[[2]int32]throng{}
	for body := range m.world.Bodies() {
		at := square(body.Position.Scale(1.0 / side))
		here := squares[at]
		here.all++
		if body.Velocity != (geom.Vec3{}) {
			here.moving++
		}
		squares[at] = here
	}
	for _, here := range squares {
		steps += here.moving * min(max(here.all-freeNeighbours, 0), mostNeighbours)
	}
	return steps
}
