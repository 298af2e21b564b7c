package viewer

import (
	"cmp"
	"slices"
	"sort"
	"unsafe"

	"github.com/npchost/npchost/abi"
	"github.com/npchost/npchost/abi/geom"
	"github.com/npchost/npchost/host"
)

// cast is everyone who has been in a history, in order of appearance.
type cast struct {
	roles  []*role
	byName map[string]int32
	// entries counts the changes and clues of all roles.
	entries int
}

type role struct {
	name    string
	changes track[change]
	// clues holds where it lost sight of someone or heard something.
	clues track[geom.Vec3]
}

// change is the entering of a state. An NPC that has been removed has the state "".
type change struct {
	State string `json:"state"`
	// Cause is the event that led to it, and About whom or what that event concerned.
	Cause string `json:"cause,omitzero"`
	About string `json:"about,omitzero"`
}

// track is values in order of their ticks.
type track[T any] []dated[T]

type dated[T any] struct {
	Tick  int `json:"tick"`
	Value T   `json:"value"`
}

// until returns the part that is not after a tick.
func (t track[T]) until(tick int) track[T] {
	return t[:sort.Search(len(t), func(i int) bool { return t[i].Tick > tick })]
}

// latest returns what held on a tick, or zero.
func (t track[T]) latest(tick int) (entry dated[T]) {
	if known := t.until(tick); len(known) > 0 {
		entry = known[len(known)-1]
	}
	return entry
}

// set makes a value the last word on its tick, and returns by how much the track grew.
func (t *track[T]) set(tick int, value T) int {
	i := len(t.until(tick))
	if i > 0 && (*t)[i-1].Tick == tick {
		(*t)[i-1].Value = value
		return 0
	}
	*t = slices.Insert(*t, i, dated[T]{tick, value})
	return 1
}

// from drops what no longer held on a tick.
func (t track[T]) from(tick int) track[T] { return slices.Clone(t[max(len(t.until(tick))-1, 0):]) }

func (c *cast) bytes() int { return c.entries * int(unsafe.Sizeof(dated[change]{})) }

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

// note takes one tick's events.
func (c *cast) note(events []host.Event) {
	type happening struct{ npc, kind string }
	about := map[happening]string{}
	for i := range events {
		e := &events[i]
		if e.NPC == "" {
			continue
		}
		r := c.roles[c.index(e.NPC)]
		about[happening{e.NPC, string(e.Kind)}] = cmp.Or(e.Name, e.Target, e.Reason)
		switch e.Kind {
		case host.EventActionEnd:
			about[happening{e.NPC, abi.Acted.String()}] = e.Name
		case host.EventState:
			c.entries += r.changes.set(e.Tick, change{e.State, e.Cause, about[happening{e.NPC, e.Cause}]})
		case host.EventRemove:
			c.entries += r.changes.set(e.Tick, change{})
		case host.EventLost, host.EventHeard:
			if e.At != (geom.Vec3{}) {
				c.entries += r.clues.set(e.Tick, e.At)
			}
		}
	}
}

func (c *cast) forgetAfter(tick int) {
	c.edit(func(r *role) { r.changes, r.clues = r.changes.until(tick), r.clues.until(tick) })
}

func (c *cast) forgetBefore(tick int) {
	c.edit(func(r *role) { r.changes, r.clues = r.changes.from(tick), r.clues.from(tick) })
}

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

func (c *cast) edit(edit func(*role)) {
	c.entries = 0
	for _, r := range c.roles {
		edit(r)
		c.entries += len(r.changes) + len(r.clues)
	}
}

// introduce notes the states of a world that starts from a save.
func (c *cast) introduce(world *host.World) {
	for body := range world.Bodies() {
		if !body.Player && world.Tick() > 0 {
			c.entries += c.roles[c.index(body.Name)].changes.set(world.Tick(), change{State: body.State})
		}
	}
}
