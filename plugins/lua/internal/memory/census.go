package memory

import (
	"encoding/binary"
	"slices"

	"github.com/npchost/npchost/plugins/lua/internal/vm"
)

// Census holds the low bits of the name, tail and contents of each constant that a script
// had, nearest first. With it, one that has gone is not mistaken for another that was
// there all along.
type Census string

const (
	markBytes   = 2
	censusWidth = 3 * markBytes
	mostCounted = 384
)

// counted returns the constants that are the script's own and not the library's functions.
func (c *Catalogue) counted() []*entry { return matching(c.entries, (*entry).isOwn) }

func (e *entry) isOwn() bool {
	fn, ok := e.value.(*vm.Function)
	return !ok || !fn.IsG
}

func (c *Catalogue) takeCensus() Census {
	if c.census != "" {
		return c.census
	}
	c.identify()
	var marks []byte
	counted := c.counted()
	for _, e := range counted[:min(len(counted), mostCounted)] {
		for _, hash := range [...]uint64{e.name, e.tail, e.contents} {
			marks = binary.LittleEndian.AppendUint16(marks, uint16(hash))
		}
	}
	c.census = Census(marks)
	return c.census
}

// arrivals tells which constants the script of a census did not have. Without a census,
// any may be new.
type arrivals struct {
	census          Census
	names           map[[2]uint16]bool // each with its tail, which makes a chance match rarer
	tails, contents map[uint16]bool
	// newcomers have new names, as far as a full census reaches and a search should go.
	newcomers []*entry
}

func (a *arrivals) hasNewName(e *entry) bool {
	return !a.names[[2]uint16{uint16(e.name), uint16(e.tail)}]
}
func (a *arrivals) hasNewTail(e *entry) bool { return e.tail == 0 || !a.tails[uint16(e.tail)] }

// hasNewContents is false for one that may be an old constant under a new name. A twin
// that kept its name accounts for the old contents by itself.
func (a *arrivals) hasNewContents(e *entry) bool {
	keptItsName := func(twin *entry) bool { return !a.hasNewName(twin) }
	return !a.contents[uint16(e.contents)] || slices.ContainsFunc(e.of.byContents[e.at(e.contents)], keptItsName)
}

func (c *Catalogue) since(census Census) *arrivals {
	if c.latest != nil && c.latest.census == census {
		return c.latest
	}
	a := &arrivals{census: census, names: map[[2]uint16]bool{}, tails: map[uint16]bool{}, contents: map[uint16]bool{}}
	for marks := range slices.Chunk([]byte(census), censusWidth) {
		mark := func(i int) uint16 { return binary.LittleEndian.Uint16(marks[i*markBytes:]) }
		a.names[[2]uint16{mark(0), mark(1)}] = true
		a.tails[mark(1)], a.contents[mark(2)] = true, true
	}
	reach := 8 * mostCounted
	if len(census) >= censusWidth*mostCounted {
		reach = mostCounted
	}
	counted := c.counted()
	a.newcomers = matching(counted[:min(len(counted), reach)], a.hasNewName)
	c.latest = a
	return a
}
