package viewer

import (
	"cmp"
	"math"
	"slices"
	"strings"
	"unsafe"

	"github.com/npchost/npchost/abi"
	"github.com/npchost/npchost/abi/geom"
	"github.com/npchost/npchost/host"
)

// cast is everyone who has been in a history, in order of appearance.
type cast struct {
	roles  []*role
	byName map[string]int32
	// printed holds what each behaviour printed as it loaded.
	printed map[string]*track[string]
	// entries counts those of all tracks, and logged the bytes of their text.
	entries, logged int
}

type role struct {
	name    string
	changes track[change]
	// clues holds where it lost sight of someone or heard something.
	clues track[geom.Vec3]
	// happenings holds the events that the trace says it was given.
	happenings track[happening]
	failures   track[failure]
	// log holds each tick's lines.
	log track[string]
}

// happening is an event that an NPC was given, and whom or what that concerned.
type happening struct {
	Cause string `json:"cause,omitzero"`
	About string `json:"about,omitzero"`
}

func (h happening) endsMove() bool {
	return h.Cause == string(host.EventArrived) || h.Cause == string(host.EventBlocked)
}

// change is the entering of a state. An NPC that has been removed has the state "".
type change struct {
	State string `json:"state"`
	// happening is what led to it.
	happening
}

func (c *cast) bytes() int { return c.entries*int(unsafe.Sizeof(dated[change]{})) + c.logged }

// index returns a name's place among the roles, adding one if it is new.
func (c *cast) index(name string) int32 {
	i, known := c.byName[name]
	if !known {
		if c.byName == nil {
			c.byName = map[string]int32{}
		}
		i = int32(len(c.roles))
		c.byName[name], c.roles = i, append(c.roles, &role{name: name})
	}
	return i
}

// role returns the role with a name, or an empty one.
func (c *cast) role(name string) *role {
	if i, known := c.byName[name]; known {
		return c.roles[i]
	}
	return &role{}
}

// note takes one tick's events. They replace any that it has had for that tick.
func (c *cast) note(events []host.Event) {
	type key struct{ npc, kind string }
	about := map[key]string{}
	for i := range events {
		e := &events[i]
		if e.NPC == "" {
			continue
		}
		r := c.roles[c.index(e.NPC)]
		given := happening{string(e.Kind), cmp.Or(e.Name, e.Target, e.Reason)}
		about[key{e.NPC, given.Cause}] = given.About
		switch e.Kind {
		case host.EventActionEnd:
			about[key{e.NPC, abi.Acted.String()}] = e.Name
		case host.EventState:
			c.entries += r.changes.set(e.Tick, change{e.State, happening{e.Cause, about[key{e.NPC, e.Cause}]}})
		case host.EventRemove:
			c.entries += r.changes.set(e.Tick, change{})
		case host.EventFault:
			c.entries += r.failures.set(e.Tick, failure{e.Message, e.Traceback})
		case host.EventRest:
			c.entries += r.failures.set(e.Tick, failure{Message: "a burst of faults rests all of " + e.Plugin})
		case host.EventSeen, host.EventLost, host.EventHeard, host.EventSignal, host.EventContact, host.EventArrived, host.EventBlocked:
			c.entries += r.happenings.set(e.Tick, given)
			if (e.Kind == host.EventLost || e.Kind == host.EventHeard) && e.At != (geom.Vec3{}) {
				c.entries += r.clues.set(e.Tick, e.At)
			}
		}
	}
	c.noteLogs(events)
}

func (c *cast) forgetAfter(tick int) { c.keep(span{math.MinInt, tick}) }

func (c *cast) forgetBefore(tick int) { c.keep(span{tick, math.MaxInt}) }

// forgetTheRemoved drops those who had gone by a tick. That changes indices, so the history must have no samples.
func (c *cast) forgetTheRemoved(tick int) {
	c.roles = slices.DeleteFunc(c.roles, func(r *role) bool {
		return len(r.changes) == 1 && r.changes[0].Tick <= tick && r.changes[0].Value.State == ""
	})
	clear(c.byName)
	for i, r := range c.roles {
		c.byName[r.name] = int32(i)
	}
}

func (c *cast) keep(ticks span) {
	c.entries, c.logged = 0, 0
	for _, r := range c.roles {
		c.entries += r.changes.keep(ticks) + r.clues.keep(ticks) + r.happenings.keep(ticks) + r.failures.keep(ticks)
		c.keepLog(&r.log, ticks)
	}
	for _, log := range c.printed {
		c.keepLog(log, ticks)
	}
}

// introduce notes the states and the faults of a world that starts from a save.
func (c *cast) introduce(world *host.World) {
	if world.Tick() == 0 {
		return
	}
	for body := range world.Bodies() {
		if body.Player {
			continue
		}
		r := c.roles[c.index(body.Name)]
		c.entries += r.changes.set(world.Tick(), change{State: body.State})
		if body.Parked {
			inside, _ := world.Inspect(body.Name) // it is an NPC of this world
			_, why, _ := strings.Cut(inside.Doing, ": ")
			c.entries += r.failures.set(world.Tick(), failure{Message: why})
		}
	}
}
