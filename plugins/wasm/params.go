package wasm

import (
	"math"

	"github.com/npchost/npchost/abi"
)

// slotBytes returns the room that a type of parameter takes in the parameter record.
func slotBytes(t abi.ParamType) int {
	switch t {
	case abi.BoolParam:
		return 1
	case abi.NumberParam, abi.IntegerParam:
		return 8
	case abi.PointParam:
		return pointBytes
	}
	return 4
}

// encodeParams returns the parameter record that the guest declared.
func (p *plugin) encodeParams(params *abi.Params) record {
	r := make(record, p.paramBytes)
	for i, offset := range p.paramOffsets {
		if offset != notPlaced {
			r[offset:].putParam(p.manifest.Params[i].Type, params.At(i), uint32(i+1))
		}
	}
	return r
}

func (r record) putParam(t abi.ParamType, value abi.Value, handle uint32) {
	switch {
	case value.IsNil():
		if t == abi.NumberParam || t == abi.PointParam {
			for offset := 0; offset < slotBytes(t); offset += 8 {
				r.putU64(offset, canonicalNaN)
			}
		}
	case t == abi.BoolParam:
		r[0] = byte(flag(value.Bool()))
	case t == abi.NumberParam:
		r.putF64(0, value.Number())
	case t == abi.IntegerParam:
		largest := math.Nextafter(1<<63, 0)
		r.putU64(0, uint64(int64(min(max(value.Number(), -largest), largest))))
	case t == abi.PointParam:
		point, _ := value.Point()
		r.putPoint(0, point)
	default:
		r.putU32(0, handle)
	}
}
