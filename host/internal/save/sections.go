package save

import (
	"fmt"
	"math"
	"slices"

	"github.com/npchost/npchost/host/internal/codec"
)

// section is one tagged part of a save. One function reads, writes and hashes it, so the
// three cannot drift apart. A section that writes nothing is left out, and one that is
// absent leaves its fields zero.
type section struct {
	tag  string
	code func(*walk, *World)
}

type unknownSectionError string

func (tag unknownSectionError) Error() string {
	return fmt.Sprintf("the section %.64q, from a newer npchost; this one would lose what it holds", string(tag))
}

func readSections(body []byte, w *World) error {
	known, contents := sections(), map[string][]byte{}
	for file := codec.NewReader(body); len(file.Data()) > 0; {
		var tag string
		var content []byte
		file.Text(&tag)
		file.Bytes(&content)
		switch {
		case file.Err() != nil:
			return file.Err()
		case !slices.ContainsFunc(known, func(s section) bool { return s.tag == tag }):
			return unknownSectionError(tag)
		case contents[tag] != nil:
			return fmt.Errorf("it has the section %q twice", tag)
		}
		contents[tag] = content
	}
	for _, section := range known {
		if len(contents[section.tag]) == 0 {
			continue
		}
		s := walk{Codec: codec.NewReader(contents[section.tag])}
		section.code(&s, w)
		s.Require(len(s.Data()) == 0, "its length")
		if s.Err() != nil {
			return fmt.Errorf("%w, in the section %q", s.Err(), section.tag)
		}
	}
	return nil
}

// list codes a list that is a whole section.
func list[T any](s *walk, items *[]T, most int, item func(*T)) {
	if s.Reading() || len(*items) > 0 {
		codec.List(s.Codec, items, most, item)
	}
}

// sparse codes those of some items that have something to say, each after the number
// of items that are passed over.
func sparse(s *walk, count int, has func(i int) bool, code func(i int)) {
	next := 0
	for s.Reading() && len(s.Data()) > 0 {
		var gap int
		codec.Uint(s.Codec, &gap, math.MaxInt32)
		s.Require(gap < count-next, "a place in a list")
		if s.Err() == nil {
			code(next + gap)
			next += gap + 1
		}
	}
	for i := 0; !s.Reading() && i < count; i++ {
		if has(i) {
			codec.Uint(s.Codec, new(i-next), math.MaxInt32)
			code(i)
			next = i + 1
		}
	}
}

// count and entity number the entities, and the sleepers after them.
func (w *World) count() int { return len(w.Entities) + len(w.Sleepers) }

func (w *World) entity(i int) *Entity {
	if i < len(w.Entities) {
		return &w.Entities[i]
	}
	return &w.Sleepers[i-len(w.Entities)].Entity
}

// ofBodies makes a section with a record for each NPC, player and sleeper that needs one.
func ofBodies(has func(*Entity) bool, code func(*walk, *Entity)) func(*walk, *World) {
	return column{has: has, code: code}.section
}

// ofNPCs is ofBodies for what a player lacks.
func ofNPCs(has func(*Entity) bool, code func(*walk, *Entity)) func(*walk, *World) {
	return column{has: has, code: code, onlyNPCs: true}.section
}

func (c column) section(s *walk, w *World) {
	if !s.Reading() {
		s.column = c
		return
	}
	sparse(s, w.count(), nil, func(i int) {
		if s.Require(!c.onlyNPCs || w.entity(i).Mind != nil, "a place in a list"); s.Err() == nil {
			c.code(s, w.entity(i))
		}
	})
}

// everyBody is the section that lists the entities, which the others then refer to by number.
func everyBody(s *walk, w *World) {
	if s.Reading() {
		list(s, &w.Entities, MaxEntities, s.body)
	} else {
		s.column = column{code: (*walk).body}
	}
}

func ofBehaviours(has func(*Behaviour) bool, code func(*walk, *Behaviour)) func(*walk, *World) {
	return func(s *walk, w *World) {
		sparse(s, len(w.Behaviours), func(i int) bool { return has(&w.Behaviours[i]) }, func(i int) { code(s, &w.Behaviours[i]) })
	}
}

// unhashed makes a section that is saved and does not decide how a world goes on.
func unhashed(code func(*walk, *World)) func(*walk, *World) {
	return func(s *walk, w *World) {
		if !s.hashing {
			code(s, w)
		}
	}
}
