package wasm

import (
	"encoding/binary"
	"errors"
	"fmt"
	"slices"
)

// layout is the shape of an NPC's memory under one version of a plugin.
type layout struct {
	size int
	// encoded is the layout as it is saved. Two that are alike encode alike.
	encoded string
	// leaves holds the fields, with each point as its three coordinates, so that a struct of x, y and z can take its place.
	leaves []*field
	byName map[string]*field
	// unnamed holds the runs of bytes that no field covers, and padding those that alignment explains.
	unnamed, padding []region
}

func newLayout(size int, fields []field) (*layout, error) {
	l := &layout{size: size, encoded: encodeLayout(size, fields), byName: map[string]*field{}}
	var problems []error
	var total int64
	for _, f := range fields {
		total += f.items() * int64(f.size())
		if f.end() > int64(size) {
			problems = append(problems, fmt.Errorf("field %q lies outside the NPC memory of %d bytes", f.name, size))
		}
		if f.fieldType != pointField {
			l.add(f)
			continue
		}
		for i, axis := range []string{".x", ".y", ".z"} {
			l.add(field{fieldType: f64Field, name: f.name + axis, offset: f.offset + 8*i, arrays: f.arrays})
		}
	}
	switch {
	case problems != nil:
		return nil, errors.Join(problems...)
	case total > int64(size):
		return nil, errors.New("the fields of the NPC memory overlap")
	}
	l.findGaps()
	return l, nil
}

func (l *layout) add(f field) {
	if l.byName[f.name] == nil {
		l.leaves, l.byName[f.name] = append(l.leaves, &f), &f
	}
}

func (l *layout) findGaps() {
	covered, widest := make([]bool, l.size), 1
	for _, f := range l.leaves {
		widest = max(widest, f.size())
		for item := range int(f.items()) {
			for i := range f.size() {
				covered[f.offsetOf(item)+i] = true
			}
		}
	}
	for end := 0; slices.Contains(covered[end:], false); {
		start := end + slices.Index(covered[end:], false)
		end = start
		for end < l.size && !covered[end] {
			end++
		}
		if alignment := min(end&-end, widest); end-start < alignment {
			l.padding = append(l.padding, region{start, end})
		} else {
			l.unnamed = append(l.unnamed, region{start, end})
		}
	}
}

// encodeLayout writes unsigned varints: the size, and for each field its type, offset, number of
// arrays, the count and stride of each, and the length of its name, which follows.
func encodeLayout(size int, fields []field) string {
	var out []byte
	put := func(numbers ...int) {
		for _, n := range numbers {
			out = binary.AppendUvarint(out, uint64(n))
		}
	}
	put(size)
	for _, f := range fields {
		put(int(f.fieldType), f.offset, len(f.arrays))
		for _, a := range f.arrays {
			put(a.count, a.stride)
		}
		put(len(f.name))
		out = append(out, f.name...)
	}
	return string(out)
}

// decodeLayout reads the layout of a record that must fit in some bytes.
func decodeLayout(encoded []byte, room int) (*layout, error) {
	r := &savedReader{rest: encoded}
	size := r.number(room)
	var fields []field
	for len(r.rest) > 0 && len(fields) < maxFields {
		f := field{fieldType: fieldType(r.number(int(pointField)))}
		f.offset = r.number(size)
		for range r.number(maxDimensions) {
			count := r.number(largestCount)
			f.arrays = append(f.arrays, array{count, r.number(largestCount)})
		}
		f.name = string(r.sized())
		fields = append(fields, f)
	}
	if r.damaged || len(r.rest) > 0 {
		return nil, errDamaged
	}
	return newLayout(size, fields)
}
