package host

import (
	"errors"
	"fmt"

	"github.com/npchost/npchost/abi"
	"github.com/npchost/npchost/abi/geom"
)

// The prices of what a handler asks for, in the unit of [abi.Limits.QueryWork]:
// about one node of a path search.
const (
	callWork      = 50 // starting a handler, so that a flood of empty ones is not free
	queryWork     = 4
	entityWork    = 4
	searchWork    = 50 // starting a search, beside its nodes
	commandWork   = 50
	footprintWork = 2000 // blocking or freeing cells
)

// scanWork is the price of looking at bodies in an index, which only a crowd makes dear.
func scanWork(examined int) int { return max(examined-fewTargets, 0) / 32 }

// call is the [abi.NPC] that a handler sees. A world has one, used again for each.
type call struct {
	world    *World
	npc      *entity
	event    abi.Event
	commands []command
	given    int // commands and logs
	work     int
	err      error
	entities []abi.Entity
	postage  *postage // pays in place of the plugin, if not nil
}

// run calls an NPC's handler for c.event, and returns the state that it asks for.
func (c *call) run(e *entity) (next int) {
	w, b := c.world, e.behaviour
	c.npc, c.commands, c.given, c.work, c.err = e, c.commands[:0], 0, callWork, nil
	c.event.State = e.state
	kind := c.event.Kind
	result, err := c.invoke()
	if err == nil {
		err = c.err
	}

	share := min(float64(c.work)/float64(w.limits.QueryWork), 1)
	if result.Budget > 0 {
		share += float64(result.Spent) / float64(result.Budget)
	}
	b.usage.add(result, c.work)
	e.lastSpent = result.Spent
	next = e.state
	if err == nil && result.Next != "" && kind != abi.Exit {
		if next = b.manifest.StateIndex(result.Next); next < 0 {
			err = fmt.Errorf("the %s handler of %q returned an %w", kind, e.stateName(), b.manifest.UnknownState(result.Next))
		}
	}
	if c.postage != nil {
		c.postage.debt += share
	} else if overspent := w.spend(b, share); err == nil {
		err = overspent
	}
	if err != nil {
		w.fail(e, err)
		return e.state
	}
	for i := range c.commands {
		w.obey(e, &c.commands[i])
	}
	w.fitFootprint(e)
	return next
}

func (c *call) invoke() (result abi.Result, err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("the plugin panicked: %v", cause)
		}
	}()
	return c.npc.brain.Handle(c, &c.event)
}

func (c *call) Err() error { return c.err }

// allow checks a query or command and charges for it. It returns false once the
// call has a fault.
func (c *call) allow(name string, work int, problem error) bool {
	if c.err == nil && problem == nil {
		if c.work += work; c.work > c.world.limits.QueryWork {
			problem = errQueryBudget
		}
	}
	if c.err == nil && problem != nil {
		c.err = fmt.Errorf("%s: %w", name, problem)
	}
	return c.err == nil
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

var errQueryBudget = errors.New("this call has spent its budget for paths, rays and commands; spread the work over timers")
