package save

import (
	"fmt"
	"iter"
	"math"
	"slices"
	"sync"

	"github.com/cespare/xxhash/v2"

	"github.com/npchost/npchost/host/internal/codec"
)

// spareDrafts belongs to no world, since the runtime would keep that alive through two collections.
var spareDrafts sync.Pool

// Batch is how many entities are written at once. They fit in a processor's nearest cache.
const Batch = 16

// Bodies is a world's entities, in place of its list of them. Each batch is good until the next.
type Bodies struct {
	Count   int
	Batches iter.Seq[[]Entity]
}

func (w *World) listed() Bodies { return Bodies{len(w.Entities), slices.Chunk(w.Entities, Batch)} }

// column is a section with a record for some bodies. With no has it is the list of all but the sleepers.
type column struct {
	has      func(*Entity) bool
	code     func(*walk, *Entity)
	onlyNPCs bool
	// next is the number of the body after the last that it holds.
	next int
}

// Draft is a save that shares nothing with its world, and has yet to be put together.
type Draft struct {
	revision uint32
	sections []*draftSection
	columns  []*draftSection
}

type draftSection struct {
	walk
	section
	// digest has what has been taken out of the walk, while it hashes.
	digest   xxhash.Digest
	isHashed bool
}

// Take writes a world's sections side by side, so that it visits each body once and needs no copy of them all.
func Take(world *World, bodies Bodies) *Draft { return write(world, bodies, false) }

// Hash returns a short digest of all that decides how a world goes on.
func Hash(world *World, bodies Bodies) string {
	d := write(world, bodies, true)
	defer d.release()
	all := xxhash.New()
	for _, s := range d.sections {
		if s.hashSoFar(); s.isHashed {
			_, _ = fmt.Fprintln(all, s.tag, s.digest.Sum64()) // a digest never fails
		}
	}
	return fmt.Sprintf("%016x", all.Sum64())
}

func (s *draftSection) hashSoFar() {
	s.isHashed = s.isHashed || len(s.Data()) > 0
	_, _ = s.digest.Write(s.Data())
	s.Reset()
}

func write(world *World, bodies Bodies, hashing bool) *Draft {
	d, isUsed := spareDrafts.Get().(*Draft)
	if !isUsed {
		d = &Draft{}
		for _, each := range sections() {
			d.sections = append(d.sections, &draftSection{walk: walk{Codec: codec.NewWriter(nil)}, section: each})
		}
	}
	d.revision, d.columns = world.Revision, d.columns[:0]
	for _, s := range d.sections {
		s.Reset()
		s.digest.Reset()
		s.hashing, s.column, s.isHashed = hashing, column{}, false
		if s.code(&s.walk, world); s.column.code == nil {
			continue
		}
		d.columns = append(d.columns, s)
		if s.column.has == nil && bodies.Count > 0 {
			s.Count(bodies.Count, MaxEntities)
		}
	}
	number := 0
	for batch := range bodies.Batches {
		for _, s := range d.columns {
			s.add(batch, number)
		}
		number += len(batch)
		d.keepRoom(number, bodies.Count)
	}
	for i := range world.Sleepers {
		sleeper := []Entity{world.Sleepers[i].Entity}
		for _, s := range d.columns {
			if s.column.has != nil {
				s.add(sleeper, number+i)
			}
		}
	}
	return d
}

// add writes a column's records for some entities, which are numbered from first.
func (s *walk) add(batch []Entity, first int) {
	c := &s.column
	has, onlyNPCs := c.has, c.onlyNPCs
	for i := range batch {
		switch e := &batch[i]; {
		case has == nil:
			c.code(s, e)
		case (e.Mind != nil || !onlyNPCs) && has(e):
			s.Count(first+i-c.next, math.MaxInt32)
			c.code(s, e)
			c.next = first + i + 1
		}
	}
}

// keepRoom empties the columns of a hash while they are still in the cache. Those of a save
// get room for as much again from each body to come, which spares copying them as they grow.
func (d *Draft) keepRoom(written, count int) {
	const batch = 8 * Batch
	if written%batch != 0 {
		return
	}
	for _, s := range d.columns {
		if size := len(s.Data()); s.hashing {
			s.hashSoFar()
		} else if each := size/written + 1; cap(s.Data())-size < 2*batch*each && size > 0 {
			s.Grow(min(each*(count-written+batch)/8*9, 32*size))
		}
	}
}

func (d *Draft) release() { spareDrafts.Put(d) }
