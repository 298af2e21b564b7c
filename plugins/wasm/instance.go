package wasm

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"

	"github.com/npchost/npchost/abi"
	"github.com/npchost/npchost/abi/diag"
)

// instance serves a plugin's NPCs in one world.
type instance struct {
	plugin  *plugin
	seed    uint64
	guest   *guest // nil after a trap, until the next call
	closed  bool
	reserve int64
	ranAway bool // the last call that borrowed from the reserve faulted

	brains       int
	paramRecords map[*abi.Params]*paramRecord
}

// paramRecord is shared by the NPCs that share their parameters.
type paramRecord struct {
	params *abi.Params
	record record
	users  int
}

// brain is one NPC's memory.
type brain struct {
	instance *instance
	params   *paramRecord // nil once released
	memory   record
}

// Saved memory is this tag, the record's size as a u32, and the record.
const memoryTag = "wasm\x01"

func (in *instance) start(log func(string)) (err error) {
	if in.closed {
		return in.errorf("the plugin's instance is closed")
	}
	if in.guest, err = in.plugin.startGuest(abi.InstanceOptions{Seed: in.seed, Log: log}); err != nil {
		return inFile(in.plugin.manifest.File, err)
	}
	return nil
}

func (in *instance) errorf(format string, args ...any) error {
	return diag.Errorf(in.plugin.manifest.File, 0, format, args...)
}

func (in *instance) NewBrain(params *abi.Params, saved []byte) (abi.Brain, error) {
	b := &brain{instance: in, memory: make(record, in.plugin.memoryBytes)}
	if saved != nil {
		rest, ours := bytes.CutPrefix(saved, []byte(memoryTag))
		if !ours {
			return nil, in.errorf("the NPC's memory was not saved by a WASM plugin")
		}
		if len(rest) < 4 || uint64(record(rest).u32(0)) != uint64(len(rest)-4) {
			return nil, in.errorf("the NPC's saved memory is damaged")
		}
		copy(b.memory, rest[4:])
	}
	if b.params = in.paramRecords[params]; b.params == nil {
		b.params = &paramRecord{params: params, record: in.plugin.encodeParams(params)}
		in.paramRecords[params] = b.params
	}
	b.params.users++
	in.brains++
	return b, nil
}

func (in *instance) Footprint() int {
	records := in.brains*in.plugin.memoryBytes + len(in.paramRecords)*in.plugin.paramBytes
	if in.guest == nil {
		return records
	}
	return records + len(in.guest.memory.bytes)
}

func (in *instance) Close() error {
	in.closed = true
	in.dropGuest()
	return nil
}

func (in *instance) dropGuest() {
	if in.guest != nil {
		in.guest.close()
		in.guest = nil
	}
}

// settle returns the work to report for a call. What passes one call's fuel is
// borrowed from the reserve, and reported as later calls pay it back with the fuel that
// they leave, so that the host's budget for a tick sees all of it.
func (in *instance) settle(spent int64, faulted bool) (reported int64) {
	const leastShare = 64
	limits := &in.plugin.limits
	if spent > limits.Fuel {
		in.reserve, in.ranAway = max(in.reserve-(spent-limits.Fuel), 0), faulted
		return limits.Fuel
	}
	repaid := min(limits.Fuel-spent, limits.ReserveFuel-in.reserve)
	if in.ranAway { // slowly, or a few endless loops would spend the tick's budget of the sound NPCs
		repaid = min(repaid, spent+limits.Fuel/leastShare)
	}
	in.reserve += repaid
	return spent + repaid
}

func (b *brain) Handle(npc abi.NPC, event *abi.Event) (abi.Result, error) {
	in := b.instance
	p := in.plugin
	result := abi.Result{Budget: p.limits.Fuel}
	if in.guest == nil {
		if err := in.start(nil); err != nil {
			return result, err
		}
	}
	g := in.guest
	if err := g.deliver(b, event); err != nil {
		return result, in.errorf("the data of the event %s: %v", event.Kind, err)
	}
	g.npc, g.params, g.markers = npc, b.params.params, g.markers[:0]
	g.allow(p.limits.Fuel + in.reserve)
	spent, err := g.call(g.handle, handleExport)
	g.npc, g.params, g.memory.refused = nil, nil, false
	result.Spent = in.settle(spent, err != nil)
	if err != nil {
		in.dropGuest()
		return result, err
	}
	if next := uint32(g.stack[0]); uint64(next) > uint64(len(p.manifest.States)) {
		message := fmt.Sprintf("unknown state: it returned %d, and the plugin has %d states", int32(next), len(p.manifest.States))
		return result, &diag.Error{File: p.manifest.File, Function: handleExport, Message: message}
	} else if next > 0 {
		result.Next = p.manifest.States[next-1].Name
	}
	copy(b.memory, g.frame.memory.in(g.memory.bytes))
	return result, nil
}

// deliver copies an event, and its NPC's parameters and memory, into the guest.
func (g *guest) deliver(b *brain, event *abi.Event) error {
	memory := g.memory.bytes
	if !event.Data.IsNil() {
		if event.Data.EncodedSize() > abi.MaxDataBytes {
			return errors.New("it is too large")
		}
		event.Data.Append(g.frame.data.in(memory)[:0])
	}
	eventRecord.cleared(g.frame.event.in(memory)).putEvent(event)
	entityRecord.cleared(g.frame.entity.in(memory)).putEntity(&event.Entity)
	copy(g.frame.params.in(memory), b.params.record)
	copy(g.frame.memory.in(memory), b.memory)
	return nil
}

func (b *brain) Memory(dst []byte) ([]byte, error) {
	dst = binary.LittleEndian.AppendUint32(append(dst, memoryTag...), uint32(len(b.memory)))
	return append(dst, b.memory...), nil
}

func (b *brain) Inspect() abi.Value { return b.instance.plugin.inspect(b.memory) }

func (b *brain) Release() {
	if b.params == nil {
		return
	}
	if b.params.users--; b.params.users == 0 {
		delete(b.instance.paramRecords, b.params.params)
	}
	b.params = nil
	b.instance.brains--
}
