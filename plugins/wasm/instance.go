package wasm

import (
	"github.com/npchost/npchost/abi"
	"github.com/npchost/npchost/abi/diag"
)

// instance serves a plugin's NPCs in one world.
type instance struct {
	plugin *plugin
	seed   uint64
	random tickRandom
	budget budget
	closed bool

	guest   *guest    // nil once closed, or if it could not be started again
	trapped bool      // the guest must be put back as it started before the next call
	started *snapshot // taken at the first such restart, so a plugin that never faults has none

	// spare is the memory that undoable had before its call, or else has no meaning.
	spare    record
	undoable *brain

	brains, leftoverBytes int
	paramRecords          map[*abi.Params]*paramRecord
	layouts               layoutCache
}

// paramRecord is shared by the NPCs that share their parameters.
type paramRecord struct {
	params *abi.Params
	record record
	users  int
}

func (in *instance) start(log func(string)) (err error) {
	if in.closed {
		return in.errorf("the plugin's instance is closed")
	}
	if in.guest, err = in.plugin.startGuest(abi.InstanceOptions{Seed: in.seed, Log: log}); err != nil {
		return inFile(in.plugin.manifest.File, err)
	}
	in.guest.handlerRandom = &in.random
	return nil
}

// recover makes the guest sound if it has trapped, and returns the fuel that this took.
func (in *instance) recover() (fuel int64, err error) {
	switch {
	case in.guest != nil && !in.trapped:
		return 0, nil
	case in.guest != nil && in.started != nil:
		fuel, err = in.started.restore(in.guest)
		in.trapped = err != nil
		return fuel, err
	}
	in.dropGuest()
	if err := in.start(nil); err != nil {
		return 0, err
	}
	g := in.guest
	if in.started == nil && in.plugin.code.rewindable {
		in.started = takeSnapshot(g)
	}
	in.trapped = false
	return g.work.spent + g.upkeep.spent + int64(len(g.memory.bytes))/bytesPerFuel, nil
}

func (in *instance) errorf(format string, args ...any) error {
	return diag.Errorf(in.plugin.manifest.File, 0, format, args...)
}

func (in *instance) NewBrain(params *abi.Params, saved []byte) (abi.Brain, error) {
	b := &brain{instance: in, memory: make(record, in.plugin.memoryBytes)}
	if saved != nil {
		versions, err := in.layouts.decode(saved)
		if err != nil {
			return nil, in.errorf("%v", err)
		}
		for _, leftover := range carry(versions, version{in.plugin.layout, b.memory}) {
			b.leftovers = leftover.append(b.leftovers)
		}
	}
	b.params = in.paramRecords[params]
	if b.params == nil {
		b.params = &paramRecord{params: params, record: in.plugin.encodeParams(params)}
		in.paramRecords[params] = b.params
	}
	b.params.users++
	in.brains++
	in.leftoverBytes += len(b.leftovers)
	return b, nil
}

func (in *instance) Footprint() int {
	records := in.brains*in.plugin.memoryBytes + in.leftoverBytes + len(in.paramRecords)*in.plugin.paramBytes
	if in.guest == nil {
		return records
	}
	return records + len(in.guest.memory.bytes)
}

func (in *instance) Close() error {
	in.closed, in.started = true, nil
	in.dropGuest()
	return nil
}

func (in *instance) dropGuest() {
	if in.guest != nil {
		in.guest.close()
		in.guest = nil
	}
}
