package model

import (
	"cmp"
	"encoding/binary"
	"errors"
	"fmt"
	"math"
	"sort"

	"github.com/npchost/npchost/abi/geom"
)

// The component types of glTF.
const (
	typeInt8    = 5120
	typeUint8   = 5121
	typeInt16   = 5122
	typeUint16  = 5123
	typeUint32  = 5125
	typeFloat32 = 5126
)

// component is a kind of number. Its largest value stands for 1 in a normalized accessor.
type component struct {
	size    int
	largest float64
	isIndex bool
}

var components = map[int]component{
	typeInt8: {1, math.MaxInt8, false}, typeUint8: {1, math.MaxUint8, true},
	typeInt16: {2, math.MaxInt16, false}, typeUint16: {2, math.MaxUint16, true},
	typeUint32: {4, math.MaxUint32, true}, typeFloat32: {4, 0, false},
}

var widths = map[string]int{"SCALAR": 1, "VEC3": 3, "VEC4": 4, "MAT4": 16}

// array is numbers in a buffer, whose bounds have been checked. With no data they are all 0.
type array struct {
	component
	data         []byte
	kind, stride int
}

func (a *array) number(element, part int) float64 {
	if a.data == nil {
		return 0
	}
	data := a.data[element*a.stride+part*a.size:]
	switch a.kind {
	case typeInt8:
		return float64(int8(data[0]))
	case typeUint8:
		return float64(data[0])
	case typeInt16:
		return float64(int16(binary.LittleEndian.Uint16(data)))
	case typeUint16:
		return float64(binary.LittleEndian.Uint16(data))
	case typeUint32:
		return float64(binary.LittleEndian.Uint32(data))
	}
	return float64(math.Float32frombits(binary.LittleEndian.Uint32(data)))
}

// column is an accessor. It is read in place, as many accessors may share the same bytes.
type column struct {
	array
	count      int
	normalized bool
	// A sparse accessor replaces some elements, whose indices rise.
	replaced              int
	indices, replacements array
}

func (c *column) read(element int, into []float64) {
	from := &c.array
	if c.replaced > 0 {
		if i, found := sort.Find(c.replaced, func(i int) int { return element - int(c.indices.number(i, 0)) }); found {
			from, element = &c.replacements, i
		}
	}
	for part := range into {
		into[part] = from.number(element, part)
		if c.normalized {
			into[part] = max(into[part]/c.largest, -1)
		}
	}
}

func (c *column) vector(element int) geom.Vec3 {
	var v [3]float64
	c.read(element, v[:])
	return geom.Vec3{X: v[0], Y: v[1], Z: v[2]}
}

// column returns the accessor that an optional index refers to, or nil if there is no index.
func (r *gltfReader) column(index *int, wanted string) (*column, error) {
	if index == nil {
		return nil, nil
	}
	a, err := entry("accessors", r.Accessors, *index)
	if err != nil {
		return nil, err
	}
	if a.Type != wanted {
		return nil, at("accessors", *index, fmt.Errorf("the type is %.20q where %s is needed", a.Type, wanted))
	}
	if r.columns[*index] == nil {
		r.columns[*index], err = r.newColumn(a)
	}
	return r.columns[*index], at("accessors", *index, err)
}

func (r *gltfReader) newColumn(a *accessor) (_ *column, err error) {
	if a.Count < 0 || a.Count > maxCorners {
		return nil, fmt.Errorf("the count %d is not between 0 and the limit of %d", a.Count, maxCorners)
	}
	c := &column{count: a.Count, normalized: a.Normalized && a.ComponentType != typeFloat32}
	if c.array, err = r.array(a.storage, a.Count, widths[a.Type]); err != nil || a.Sparse == nil {
		return c, err
	}
	sparse := *a.Sparse
	if sparse.Count < 0 || sparse.Count > a.Count || sparse.Indices.BufferView == nil || sparse.Values.BufferView == nil {
		return nil, errors.New("a sparse accessor needs indices, values, and a count no larger than its own")
	}
	if !r.work.spend(sparse.Count) {
		return nil, errTooDeformed
	}
	c.replaced = sparse.Count
	sparse.Values.ComponentType = a.ComponentType
	if c.replacements, err = r.array(sparse.Values, sparse.Count, widths[a.Type]); err != nil {
		return nil, err
	}
	if c.indices, err = r.array(sparse.Indices, sparse.Count, 1); err != nil {
		return nil, err
	}
	last := -1.0
	for i := range sparse.Count {
		index := c.indices.number(i, 0)
		if !c.indices.isIndex || index <= last || index >= float64(a.Count) {
			return nil, errors.New("sparse indices must be unsigned integers that rise and stay below the count")
		}
		last = index
	}
	return c, nil
}

func (r *gltfReader) array(s storage, count, width int) (array, error) {
	a := array{component: components[s.ComponentType], kind: s.ComponentType}
	if a.size == 0 {
		return a, fmt.Errorf("%d is not a componentType", s.ComponentType)
	}
	if s.BufferView == nil || count == 0 {
		return a, nil
	}
	view, err := entry("bufferViews", r.BufferViews, *s.BufferView)
	if err != nil {
		return a, err
	}
	data, err := r.bytesOf(view)
	if err != nil {
		return a, at("bufferViews", *s.BufferView, err)
	}
	const longestStride = 252
	size := a.size * width
	if a.stride = cmp.Or(view.ByteStride, size); a.stride < size || a.stride > longestStride {
		return a, fmt.Errorf("the byteStride %d is not between %d and %d", a.stride, size, longestStride)
	}
	a.data, err = within(data, s.ByteOffset, (count-1)*a.stride+size, "buffer view")
	return a, err
}

func (r *gltfReader) bytesOf(view *bufferView) ([]byte, error) {
	buffer, err := entry("buffers", r.Buffers, view.Buffer)
	if err != nil {
		return nil, err
	}
	data, err := r.buffers.get(view.Buffer, buffer.URI)
	if err != nil {
		return nil, err
	}
	return within(data, view.ByteOffset, view.ByteLength, "buffer")
}

func within(data []byte, offset, length int, what string) ([]byte, error) {
	if offset < 0 || length < 0 || length > len(data)-offset {
		return nil, fmt.Errorf("it needs %d bytes from byte %d, but its %s has %d", length, offset, what, len(data))
	}
	return data[offset : offset+length], nil
}
