package wasm

import (
	"errors"
	"fmt"

	"github.com/npchost/npchost/abi"
)

// frame says where in its memory a guest takes what each call needs.
type frame struct{ event, entity, data, memory, params region }

// region is a checked part of a guest's memory. It stays good, since memory never shrinks.
type region struct{ start, end int }

func (r region) in(memory []byte) record { return memory[r.start:r.end:r.end] }

func (r region) size() int { return r.end - r.start }

func readFrame(memory []byte, address uint32, limits Limits) (frame, error) {
	r, err := frameRecord.at(memory, address)
	if err != nil {
		return frame{}, err
	}
	problems := []error{frameRecord.refuseUnknown(r)}
	place := func(what string, address, size uint32) region {
		if _, ok := span(memory, address, uint64(size)); !ok {
			problems = append(problems, fmt.Errorf("bad pointer: the %s at address %d is outside the plugin's memory", what, address))
			return region{}
		}
		return region{int(address), int(address) + int(size)}
	}
	sized := func(kind recordKind, address uint32) region {
		r, err := kind.at(memory, address)
		problems = append(problems, err)
		return region{int(address), int(address) + len(r)}
	}
	limited := func(what string, address, size uint32) region {
		if int64(size) > int64(limits.RecordBytes) {
			problems = append(problems, fmt.Errorf("the %s of %d bytes is larger than the limit of %d", what, size, limits.RecordBytes))
			return region{}
		}
		return place(what, address, size)
	}
	f := frame{
		event:  sized(eventRecord, r.u32(frameEventAt)),
		entity: sized(entityRecord, r.u32(frameEntityAt)),
		data:   place("data buffer", r.u32(frameDataAt), abi.MaxDataBytes),
		memory: limited("NPC memory", r.u32(frameMemoryAt), r.u32(frameMemorySizeAt)),
		params: limited("parameter record", r.u32(frameParamsAt), r.u32(frameParamsSizeAt)),
	}
	return f, errors.Join(problems...)
}
