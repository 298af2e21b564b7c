package wasm

import (
	"bytes"
	"encoding/binary"
	"errors"
)

// Saved memory is memoryTag and then versions: the one in use, and the leftovers of others. Each
// is the length of its layout as an unsigned varint, the layout, and the record.
//
// Format 1 is namelessTag, the record's size as a u32, and the record.
const (
	memoryTag   = "wasm\x02"
	namelessTag = "wasm\x01"
)

var errDamaged = errors.New("the NPC's saved memory is damaged")

// version is a record, and the layout that gives it meaning.
type version struct {
	layout *layout
	record record
}

func (v version) append(dst []byte) []byte {
	dst = binary.AppendUvarint(dst, uint64(len(v.layout.encoded)))
	return append(append(dst, v.layout.encoded...), v.record...)
}

// layoutCache spares each NPC of a crowd the decoding of the same layouts.
type layoutCache map[string]*layout

const maxCachedLayouts = 64

func (c layoutCache) layout(encoded []byte, room int) (*layout, error) {
	if known := c[string(encoded)]; known != nil {
		return known, nil
	}
	l, err := decodeLayout(encoded, room)
	if err != nil {
		return nil, errDamaged
	}
	if len(c) == maxCachedLayouts {
		clear(c)
	}
	c[string(encoded)] = l
	return l, nil
}

// decode returns at least one version. Their records are parts of saved.
func (c layoutCache) decode(saved []byte) ([]version, error) {
	if rest, isNameless := bytes.CutPrefix(saved, []byte(namelessTag)); isNameless {
		return c.decodeNameless(rest)
	}
	rest, ours := bytes.CutPrefix(saved, []byte(memoryTag))
	if !ours {
		return nil, errors.New("the NPC's memory was not saved by a WASM plugin")
	}
	var versions []version
	for r := (&savedReader{rest: rest}); len(versions) == 0 || len(r.rest) > 0; {
		encoded := r.sized()
		l, err := c.layout(encoded, len(r.rest))
		if err != nil || l.size > len(r.rest) {
			return nil, errDamaged
		}
		versions = append(versions, version{l, r.take(l.size)})
	}
	return versions, nil
}

func (c layoutCache) decodeNameless(rest record) ([]version, error) {
	if len(rest) < 4 || uint64(rest.u32(0)) != uint64(len(rest)-4) {
		return nil, errDamaged
	}
	memory := rest[4:]
	l, err := c.layout([]byte(encodeLayout(len(memory), nil)), len(memory))
	return []version{{l, memory}}, err
}

// savedReader takes values from the front of some bytes, and gives zeros once they are found damaged.
type savedReader struct {
	rest    []byte
	damaged bool
}

func (r *savedReader) number(largest int) int {
	n, length := binary.Uvarint(r.rest)
	if length <= 0 || n > uint64(largest) {
		r.rest, r.damaged = nil, true
		return 0
	}
	r.rest = r.rest[length:]
	return int(n)
}

func (r *savedReader) take(n int) []byte {
	if n > len(r.rest) {
		r.rest, r.damaged = nil, true
		return nil
	}
	taken := r.rest[:n:n]
	r.rest = r.rest[n:]
	return taken
}

func (r *savedReader) sized() []byte { return r.take(r.number(len(r.rest))) }
