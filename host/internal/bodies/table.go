// Package bodies is the table of who exists, where they are and how large.
//
// Every other part keeps what it knows of a body in a [Column] of its own, which the
// table grows and rearranges with its rows.
package bodies

import (
	"fmt"
	"iter"
	"slices"

	"github.com/npchost/npchost/abi"
	"github.com/npchost/npchost/abi/diag"
	"github.com/npchost/npchost/navcore/crowd"
)

// Slot is where a body lies in the table and its columns. It holds until
// [Table.Compact], so keep a [*Body] or an id for longer. Slots rise with ids.
type Slot = int32

// Body is one NPC or player. Its place and size are in its [Table.Agent].
type Body struct {
	ID      abi.EntityID
	Slot    Slot
	Player  bool
	Removed bool
	Name    string
	Traits
}

// Traits is what others can tell of a body.
type Traits struct {
	// Height is where others' sight aims.
	Height float64
	Mood   string
	Squad  string   // folded
	Tags   []string // folded and sorted
}

// Charge is work that a body caused, which its plugin must pay for.
type Charge struct {
	Slot Slot
	Work int
}

// Hearer is a body that a noise has reached, and how far the noise came.
type Hearer struct {
	Slot      Slot
	Travelled float64
}

// Table holds a world's bodies.
type Table struct {
	rows     Column[*Body]
	ids      Column[abi.EntityID]
	agents   Column[crowd.Agent]
	airborne Column[bool]
	squares  Column[Square]
	columns  []column

	// LastID is the highest id that has ever been given.
	LastID     abi.EntityID
	byName     map[string]*Body
	groups     map[abi.Address][]*Body
	hasRemoved bool
	changes    int
	nearby     nearbyIndex
}

// NewTable returns an empty table.
func NewTable() *Table {
	t := &Table{byName: map[string]*Body{}, groups: map[abi.Address][]*Body{}}
	t.Attach(&t.rows, &t.ids, &t.agents, &t.airborne, &t.squares)
	return t
}

// Len returns the number of slots, those of removed bodies included.
func (t *Table) Len() int { return len(t.rows) }

// At returns the body in a slot.
func (t *Table) At(slot Slot) *Body { return t.rows[slot] }

// Agent returns a body's place, size and pace. It is good until the next [Table.Add].
// Whoever moves an NPC calls [Table.NoteSquare].
func (t *Table) Agent(slot Slot) *crowd.Agent { return &t.agents[slot] }

// Airborne reports whether a body ignores the ground.
func (t *Table) Airborne(slot Slot) bool { return t.airborne[slot] }

// SetAirborne says whether a body ignores the ground.
func (t *Table) SetAirborne(slot Slot, airborne bool) { t.airborne[slot] = airborne }

// Changes counts spawns, removals and new traits, so that a part can tell when its index is stale.
func (t *Table) Changes() int { return t.changes }

// All yields the bodies that have not been removed, in order of id.
func (t *Table) All() iter.Seq[*Body] {
	return func(yield func(*Body) bool) {
		for _, b := range t.rows {
			if !b.Removed && !yield(b) {
				return
			}
		}
	}
}

// After returns the body with the least id above a given one, or nil.
func (t *Table) After(id abi.EntityID) *Body {
	place, found := slices.BinarySearch(t.ids, id)
	if found {
		place++
	}
	if place == len(t.rows) {
		return nil
	}
	return t.rows[place]
}

// ByID returns a body, or nil.
func (t *Table) ByID(id abi.EntityID) *Body {
	last := len(t.ids) - 1
	if last < 0 || id < t.ids[0] || id > t.ids[last] {
		return nil
	}
	// Ids rise by at least one a slot, so with few gaps there is little to search.
	low, high := last-int(min(t.ids[last]-id, abi.EntityID(last))), int(min(id-t.ids[0], abi.EntityID(last)))
	if t.ids[high] != id {
		place, found := slices.BinarySearch(t.ids[low:high], id)
		if high = low + place; !found {
			return nil
		}
	}
	if b := t.rows[high]; !b.Removed {
		return b
	}
	return nil
}

// ByName returns the body with a name in any letter case, or nil.
func (t *Table) ByName(name string) *Body { return t.byName[diag.Fold(name)] }

// Find is [Table.ByName] with an error that suggests a name.
func (t *Table) Find(name string) (*Body, error) {
	if b := t.ByName(name); b != nil {
		return b, nil
	}
	// A game may send the same wrong name on every tick, so the search is bounded.
	var names []string
	for _, b := range t.rows[:min(len(t.rows), 256)] {
		if !b.Removed {
			names = append(names, b.Name)
		}
	}
	return nil, fmt.Errorf("nobody is called %.128q%s", name, diag.DidYouMean(name, names))
}

// FindNPC is [Table.Find] for a name that must not be a player's.
func (t *Table) FindNPC(name string) (*Body, error) {
	b, err := t.Find(name)
	if err == nil && b.Player {
		return nil, fmt.Errorf("%q is a player, not an NPC", name)
	}
	return b, err
}

// FindPlayer is [Table.Find] for a name that must be a player's.
func (t *Table) FindPlayer(name string) (*Body, error) {
	b, err := t.Find(name)
	if err == nil && !b.Player {
		return nil, fmt.Errorf("%q is an NPC, not a player", name)
	}
	return b, err
}

// Add takes in a body with a free name. Its id is 0 for a new one, or else above all
// that the table holds. Its cell in every column is zero.
func (t *Table) Add(body Body, agent crowd.Agent) *Body {
	b := &body
	if b.ID == 0 {
		t.LastID++
		b.ID = t.LastID
	}
	b.Slot, b.Removed = Slot(len(t.rows)), false
	for _, c := range t.columns {
		c.extend()
	}
	t.rows[b.Slot], t.ids[b.Slot], t.agents[b.Slot] = b, b.ID, agent
	t.byName[diag.Fold(b.Name)] = b
	t.NoteSquare(b.Slot)
	t.joinGroups(b)
	t.changes++
	return b
}

// Remove frees a body's name at once. Its slot stays until [Table.Compact].
func (t *Table) Remove(b *Body) {
	t.leaveGroups(b)
	delete(t.byName, diag.Fold(b.Name))
	b.Removed, t.hasRemoved = true, true
	t.changes++
}

// Compact closes the gaps that removals have left, all in one pass.
func (t *Table) Compact() {
	if !t.hasRemoved {
		return
	}
	kept := t.nearby.found[:0]
	for b := range t.All() {
		kept = append(kept, b.Slot)
		b.Slot = Slot(len(kept) - 1)
	}
	for _, c := range t.columns {
		c.keep(kept)
	}
	t.nearby.found, t.hasRemoved = kept, false
	t.changes++
}

// Describe returns what an NPC that stands at from is told of a body.
func (t *Table) Describe(b *Body, from Slot) abi.Entity {
	agent := &t.agents[b.Slot]
	return abi.Entity{
		ID: b.ID, Name: b.Name, Player: b.Player, Position: agent.Position, Distance: t.agents[from].Position.Distance(agent.Position),
		Facing: agent.Facing, Radius: agent.Radius,
	}
}
