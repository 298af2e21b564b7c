package host

import (
	"github.com/npchost/npchost/abi"
	"github.com/npchost/npchost/abi/diag"
	"github.com/npchost/npchost/abi/geom"
	"github.com/npchost/npchost/host/internal/bodies"
	"github.com/npchost/npchost/host/internal/minds"
	"github.com/npchost/npchost/host/internal/prices"
	"github.com/npchost/npchost/navcore/crowd"
)

// call is the [abi.NPC] that a handler sees. A world has one, used again for each.
type call struct {
	parts
	slot     bodies.Slot
	mind     *minds.Mind
	event    *abi.Event
	commands []command
	given    int // commands and logs
	work     int
	// surcharge is for work that takes longer than its price, which has to fit one call's budget.
	surcharge int
	// factWeight is that of the facts in the commands.
	factWeight int
	err        error
	// isAside means that the NPC's own footprint is lifted until the handler returns.
	isAside  bool
	entities []abi.Entity
	found    []bodies.Slot
	ranked   []bodies.Ranked
}

func (c *call) begin(slot bodies.Slot, mind *minds.Mind, event *abi.Event) {
	c.event, c.factWeight = event, 0
	c.slot, c.mind, c.commands, c.given, c.work, c.err = slot, mind, c.commands[:0], 0, prices.Call, nil
	c.surcharge = 0
}

// stepAside keeps a solid NPC out of its own way, and reports whether the call may go on.
func (c *call) stepAside(query string) bool {
	if !c.isAside && c.space.Footprint(c.slot) != nil && c.allow(query, 2*prices.Footprint, nil) {
		c.space.StepAside(c.slot)
		c.isAside = true
	}
	return c.err == nil
}

// end follows a handler, with a fault or without, and returns its work.
func (c *call) end() int {
	if c.isAside {
		c.space.StepBack(c.slot)
		c.isAside = false
	}
	return c.work
}

func (c *call) body() *bodies.Body { return c.bodies.At(c.slot) }

func (c *call) agent() *crowd.Agent { return c.bodies.Agent(c.slot) }

func (c *call) Err() error { return c.err }

// allow checks a query or command and charges for it. It returns false once the
// call has a fault.
func (c *call) allow(name string, work int, problem error) bool {
	if c.err == nil && problem == nil {
		c.work += work
		if c.work > c.limits.QueryWork {
			problem = errQueryBudget
		}
	}
	if c.err == nil && problem != nil {
		c.refuse(name, problem)
	}
	return c.err == nil
}

func (c *call) refuse(name string, problem error) {
	kind := diag.FaultCommand
	if diag.KindOf(problem) == diag.FaultBudget {
		kind = diag.FaultBudget
	}
	c.err = diag.Faultf(kind, "%s: %v", name, problem)
}

// takePoint checks a plugin's point, and brings one that is absurdly far within range.
// That is no fault, because the point may have come in another plugin's message.
func takePoint(field string, p *geom.Vec3) error {
	if p.Finite() {
		const far = geom.MaxCoordinate
		*p = geom.Vec3{X: min(max(p.X, -far), far), Y: min(max(p.Y, -far), far), Z: min(max(p.Z, -far), far)}
	}
	return checkPoint(field, *p)
}

var errQueryBudget = diag.Faultf(diag.FaultBudget, "this call has spent its budget for paths, rays and commands; spread the work over timers")
