package bakery

import (
	"bytes"
	"cmp"
	"compress/gzip"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"maps"
	"math"
	"slices"

	"github.com/npchost/npchost/abi/geom"
	"github.com/npchost/npchost/host/internal/space"
	"github.com/npchost/npchost/navcore/bake"
	"github.com/npchost/npchost/navcore/mesh"
)

// A baked level is the magic, one byte for the format, and then one gzip stream: a header,
// the triangles, the engine's mesh, and a size and a plan for each body. Numbers are little-endian.
const (
	magic  = "npchost baked level\n"
	format = 1
	// mostBytes bounds what is unpacked.
	mostBytes     = 1 << 30
	triangleBytes = 9 * 8
)

type header struct {
	MaxSlope, MaxStep, MaxDrop, MaxJump float64
	Triangles, NavMesh                  uint32
}

var errDamaged = errors.New("the baked level is damaged")

// IsFile reports whether data begins as a baked level.
func IsFile(data []byte) bool { return bytes.HasPrefix(data, []byte(magic)) }

func (s *Source) appendTo(dst []byte) []byte {
	h := header{s.Rules.MaxSlope, s.Rules.MaxStep, s.Rules.MaxDrop, s.Rules.MaxJump, uint32(len(s.Triangles)), uint32(len(s.NavMesh))}
	dst, _ = binary.Append(dst, binary.LittleEndian, h) // it has a fixed size
	dst = slices.Grow(dst, triangleBytes*(len(s.Triangles)+len(s.NavMesh)))
	for _, list := range [...][]geom.Triangle{s.Triangles, s.NavMesh} {
		for i := range list {
			for _, p := range &list[i] {
				for _, n := range [...]float64{p.X, p.Y, p.Z} {
					dst = binary.LittleEndian.AppendUint64(dst, math.Float64bits(n+0))
				}
			}
		}
	}
	return dst
}

// Encode returns a file with the ground that the source came with, and that of some classes.
func (b *Bakery) Encode(classes []space.Walker) ([]byte, error) {
	sizes := slices.Collect(maps.Keys(b.baked))
	for _, class := range classes {
		if len(b.NavMesh) == 0 {
			sizes = append(sizes, b.sizeOf(class), b.sizeOf(space.UsualClass()))
		}
	}
	slices.SortFunc(sizes, func(a, b size) int {
		return cmp.Or(cmp.Compare(a.Radius, b.Radius), cmp.Compare(a.Headroom, b.Headroom))
	})
	data := b.appendTo(nil)
	for _, body := range slices.Compact(sizes) {
		plan, err := b.plan(body)
		if err != nil {
			return nil, err
		}
		data, _ = binary.Append(data, binary.LittleEndian, body) // it has a fixed size
		data = plan.Append(data)
	}
	if len(data) > mostBytes {
		return nil, fmt.Errorf("the baked level takes %d MiB, and the limit is %d", len(data)>>20, mostBytes>>20)
	}
	return slices.Concat([]byte(magic), []byte{format}, pack(data)), nil
}

// Decode takes back what [Bakery.Encode] wrote.
func Decode(file []byte) (*Source, error) {
	if !IsFile(file) || len(file) == len(magic) {
		return nil, errors.New("this is not a baked level")
	}
	if version := file[len(magic)]; version != format {
		return nil, fmt.Errorf("the level was baked in format %d by a newer release; this one reads format %d", version, format)
	}
	data, err := unpack(file[len(magic)+1:])
	if err != nil {
		return nil, fmt.Errorf("%w: %w", errDamaged, err)
	}
	var h header
	read, err := binary.Decode(data, binary.LittleEndian, &h)
	count := int64(h.Triangles) + int64(h.NavMesh)
	if data = data[read:]; err != nil || count > MaxTriangles || count*triangleBytes > int64(len(data)) {
		return nil, errDamaged
	}
	all := make([]geom.Triangle, count)
	number := func() float64 {
		n := math.Float64frombits(binary.LittleEndian.Uint64(data))
		data = data[8:]
		return n
	}
	for i := range all {
		for k := range all[i] {
			all[i][k] = geom.Vec3{X: number(), Y: number(), Z: number()}
		}
	}
	s := &Source{
		Triangles: all[:h.Triangles:h.Triangles], NavMesh: all[h.Triangles:], baked: map[size]*mesh.Plan{},
		Rules: bake.Rules{MaxSlope: h.MaxSlope, MaxStep: h.MaxStep, MaxDrop: h.MaxDrop, MaxJump: h.MaxJump},
	}
	for len(data) > 0 {
		var body size
		if read, err = binary.Decode(data, binary.LittleEndian, &body); err != nil || !geom.Finite(body.Radius+body.Headroom) {
			return nil, errDamaged
		}
		if s.baked[body], data, err = mesh.ReadPlan(data[read:]); err != nil {
			return nil, err
		}
	}
	return s, nil
}

// pack compresses, and so also adds a checksum.
func pack(data []byte) []byte {
	var packed bytes.Buffer
	w, _ := gzip.NewWriterLevel(&packed, gzip.BestSpeed) // the level is valid
	_, _ = w.Write(data)                                 // a buffer never fails
	_ = w.Close()
	return packed.Bytes()
}

func unpack(packed []byte) ([]byte, error) {
	r, err := gzip.NewReader(bytes.NewReader(packed))
	if err != nil {
		return nil, err
	}
	// Real levels shrink far less, so a small file cannot ask for a lot of memory.
	most := min(mostBytes, 16<<20+200*int64(len(packed)))
	data, err := io.ReadAll(io.LimitReader(r, most+1))
	if err == nil && int64(len(data)) > most {
		err = errors.New("it unpacks to too much")
	}
	return data, err
}
