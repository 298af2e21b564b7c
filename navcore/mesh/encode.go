package mesh

import "encoding/binary"

type planHeader struct {
	Polygons, Corners, Patches, Heights, Ledges uint32
	Seam                                        float64
}

// Append adds the plan's bytes to dst. They are the same on every processor.
func (p *Plan) Append(dst []byte) []byte {
	header := planHeader{uint32(len(p.Polygons)), uint32(len(p.Corners)), uint32(len(p.Patches)), uint32(len(p.Heights)), uint32(len(p.Ledges)), p.Seam}
	for _, part := range []any{header, p.Polygons, p.Corners, p.Patches, p.Heights, p.Ledges} {
		dst, _ = binary.Append(dst, binary.LittleEndian, part) // each has a fixed size
	}
	return dst
}

// ReadPlan takes back what [Plan.Append] wrote, and returns the bytes after it.
func ReadPlan(data []byte) (_ *Plan, rest []byte, _ error) {
	r := reader{data: data}
	headers := readList[planHeader](&r, 1)
	if r.failed {
		return nil, nil, errDamaged
	}
	h := headers[0]
	p := &Plan{
		Polygons: readList[Polygon](&r, h.Polygons), Corners: readList[Point](&r, h.Corners), Patches: readList[Patch](&r, h.Patches),
		Heights: readList[int32](&r, h.Heights), Ledges: readList[Ledge](&r, h.Ledges), Seam: h.Seam,
	}
	if r.failed {
		return nil, nil, errDamaged
	}
	return p, r.data, p.validate()
}

type reader struct {
	data   []byte
	failed bool
}

func readList[T any](r *reader, count uint32) []T {
	size := int64(binary.Size(*new(T))) * int64(count)
	if r.failed = r.failed || size > int64(len(r.data)); r.failed || count == 0 {
		return nil
	}
	list := make([]T, count)
	_, _ = binary.Decode(r.data, binary.LittleEndian, list) // the length is checked
	r.data = r.data[size:]
	return list
}
