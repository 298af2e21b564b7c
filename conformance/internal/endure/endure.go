// Package endure runs the soak for hours, to see whether a plugin's memory would last a long game.
package endure

import (
	"cmp"
	"context"
	"time"

	"github.com/npchost/npchost/abi"
	"github.com/npchost/npchost/abi/diag"
	"github.com/npchost/npchost/conformance/internal/scenario"
	"github.com/npchost/npchost/conformance/internal/spy"
	"github.com/npchost/npchost/conformance/internal/trial"
	"github.com/npchost/npchost/host"
)

// Every plugin runs for leastMinutes, and then to usualMinutes if usualEffort allows. One
// whose memory is on its way to the limit runs on, to see whether it levels off.
const (
	leastMinutes = 48
	usualMinutes = 4 * 60

	usualEffort trial.Effort = 800_000
	mostEffort  trial.Effort = 4_000_000
)

// nativeLimit stands in for native code's, which has none.
const nativeLimit = 256 << 10

// Result is how a long run went.
type Result struct {
	Growth
	Ticks int
	// Full is the fault of a call that passed a limit on memory, which ends the run.
	Full *trial.Fault
	// Faults holds the other faults.
	Faults   []trial.Fault
	Coverage *spy.Coverage
}

// Run runs a world that is cast from [scenario.LongSoak]. The error is the context's or the world's.
func Run(ctx context.Context, config host.Config, blocks int) (*Result, error) {
	spied := spy.On(scenario.Playing(config), blocks)
	r := &Result{Coverage: spied.Coverage}
	var effort trial.Effort
	brains := map[abi.EntityID]abi.Brain{} // no NPC leaves the soak
	spied.Called = func(call *spy.Call) {
		effort += trial.CallEffort(call.Result, blocks > 0)
		brains[call.Self.ID] = call.Brain
	}
	world, err := host.New(scenario.Replace(config, spied))
	if err != nil {
		return nil, err
	}
	defer func() { _ = world.Close() }() // the result stands, whatever the plugin says
	r.npcs = len(config.NPCs)
	for r.Full == nil && r.mayGoOn(effort+trial.QueryEffort(trial.UsageIn(world).QueryWork)) {
		if err := cmp.Or(ctx.Err(), r.runMinute(world)); err != nil {
			return nil, err
		}
		r.Ticks = world.Tick()
		r.add(fullest(brains))
	}
	return r, nil
}

func (r *Result) mayGoOn(effort trial.Effort) bool {
	effort += trial.Effort(float64(r.Ticks) * float64(trial.TickEffort))
	switch ran := r.Ran(); {
	case ran < leastMinutes*time.Minute, ran < usualMinutes*time.Minute && effort < usualEffort:
		return true
	default:
		return ran < scenario.LongGame && effort < mostEffort && r.isInDoubt()
	}
}

func (r *Result) runMinute(world *host.World) error {
	for range 60 * world.TickRate() {
		events, err := world.Step()
		if err != nil {
			return err
		}
		for i := range events {
			switch fault, isFault := trial.FaultIn(&events[i]); {
			case !isFault:
			case fault.Kind == diag.FaultMemory:
				r.Full = &fault
				return nil
			default:
				r.Faults = trial.AddFault(r.Faults, fault)
			}
		}
	}
	return nil
}

func fullest(brains map[abi.EntityID]abi.Brain) (most abi.MemoryUse) {
	for _, brain := range brains {
		use := abi.MemoryUse{Limit: nativeLimit}
		if gauge, hasGauge := brain.(abi.Gauge); hasGauge {
			use = gauge.MemoryUse()
		} else {
			memory, _ := brain.Memory(nil) // another check reports what this leaves out
			use.Bytes = len(memory)
		}
		if use.Bytes >= most.Bytes {
			most = use
		}
	}
	return most
}
