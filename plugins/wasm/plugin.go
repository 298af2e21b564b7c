package wasm

import (
	"errors"
	"math"

	"github.com/npchost/npchost/abi"
)

// plugin is a compiled module and what it declared.
type plugin struct {
	code     *code
	limits   Limits
	manifest abi.Manifest

	memoryBytes, paramBytes int
	paramOffsets            []int // in the parameter record, or notPlaced
	fields                  []field
}

const notPlaced = -1

func (p *plugin) Manifest() *abi.Manifest { return &p.manifest }

// describe runs the module once to fill in the manifest.
func (p *plugin) describe() error {
	g := newGuest(p, abi.InstanceOptions{})
	g.onDeclare = p.declare
	if err := g.start(); err != nil {
		return err
	}
	defer g.close()
	p.memoryBytes, p.paramBytes = g.frame.memory.size(), g.frame.params.size()
	if p.manifest.Initial == "" && len(p.manifest.States) > 0 {
		p.manifest.Initial = p.manifest.States[0].Name
	}
	if err := p.manifest.Validate(); err != nil {
		return err
	}
	return p.checkOffsets()
}

func (p *plugin) NewInstance(options abi.InstanceOptions) (abi.Instance, error) {
	in := &instance{plugin: p, seed: options.Seed, reserve: p.limits.ReserveFuel, paramRecords: map[*abi.Params]*paramRecord{}}
	if err := in.start(options.Log); err != nil {
		return nil, err
	}
	return in, nil
}

func (p *plugin) startGuest(options abi.InstanceOptions) (*guest, error) {
	g := newGuest(p, options)
	if err := g.start(); err != nil {
		return nil, err
	}
	if g.frame.memory.size() != p.memoryBytes || g.frame.params.size() != p.paramBytes {
		g.close()
		return nil, errors.New("the plugin's records change size from one start to the next")
	}
	return g, nil
}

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
