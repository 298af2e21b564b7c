package wasm

import (
	"math"

	"github.com/tetratelabs/wazero/api"

	"github.com/npchost/npchost/abi"
	"github.com/npchost/npchost/plugins/wasm/internal/meter"
)

// tank is the fuel of a guest's call, for either its work or its upkeep.
type tank struct {
	level, pause api.MutableGlobal
	onlyByHost   bool // the guest's code never draws on it, which saves each call a look at the level
	allowed      int64
	byHost       int64 // what imports have used
	spent        int64 // by the guest and the host, when it was last measured
}

func (t *tank) fill(fuel int64) {
	if t.spent == 0 && t.allowed == fuel {
		return
	}
	t.allowed, t.byHost, t.spent = fuel, 0, 0
	t.level.Set(uint64(fuel))
	t.pause.Set(uint64(max(fuel-meter.PauseFuel, 0)))
}

func (t *tank) measure() {
	t.spent = t.byHost
	if !t.onlyByHost {
		t.spent += t.allowed - int64(t.level.Get())
	}
}

func (t *tank) isEmpty() bool { return t.spent > t.allowed }

// Upkeep does not count toward a plugin's share of a tick, and a module chooses the names that
// make its code upkeep. So only this much is free, and the rest is reported as work.
const (
	upkeepForEachWork = 8
	// These make a tick's free upkeep equal to the default share.
	upkeepCallsInTick = 8
	brainsForEachCall = 50
)

// upkeepReserves is how many reserves a call's upkeep may take, since Go does a whole collection in one call.
const upkeepReserves = 3

// budget says what an instance's calls may spend, and reports what they did. Whether a
// call runs out depends on nothing before the present tick, which a save would lose.
type budget struct {
	fuel, reserve int64
	seconds       float64 // of the present tick
	runaways      int     // in it
	// freeUpkeep is how much upkeep is still left out of the plugin's share.
	freeUpkeep, mostFree float64
}

func newBudget(limits Limits) budget {
	return budget{fuel: limits.Fuel, reserve: limits.ReserveFuel, seconds: math.NaN(), freeUpkeep: float64(upkeepReserves * limits.ReserveFuel)}
}

func (b *budget) begin(seconds float64, brains int) {
	if seconds == b.seconds {
		return
	}
	inTick := float64(float64(b.fuel) * (upkeepCallsInTick + float64(brains)/brainsForEachCall))
	b.seconds, b.runaways, b.mostFree = seconds, 0, float64(upkeepReserves*b.reserve)+inTick
	b.freeUpkeep = min(b.freeUpkeep+inTick, b.mostFree)
}

// allowed shrinks with each runaway, so that a crowd of endless loops costs little more in a tick than two of them.
func (b *budget) allowed() (work, upkeep int64) {
	reserve := b.reserve >> b.runaways
	return b.fuel + reserve, b.fuel + upkeepReserves*reserve
}

// runAway splits what a call spent before it ran out of fuel or memory. How far it got may
// depend on the heap, so it counts as all the work that it was allowed.
func (b *budget) runAway(spent int64) (work, upkeep int64) {
	work, _ = b.allowed()
	b.runaways++
	return work, max(spent-work, 0)
}

func (b *budget) settle(work, upkeep int64) abi.Result {
	if upkeep == 0 {
		return abi.Result{Spent: work, Budget: b.fuel}
	}
	available := b.freeUpkeep + float64(upkeepForEachWork*float64(work))
	free := min(float64(upkeep), available)
	b.freeUpkeep = min(available-free, b.mostFree)
	return abi.Result{Spent: work + upkeep, Upkeep: int64(free), Budget: b.fuel}
}
