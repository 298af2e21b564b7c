package lua

import "github.com/npchost/npchost/abi/diag"

// ledger adds up the memories of an instance. A brain's figure rises with each
// store and may run above the truth. It is measured only when that matters, so a
// limit is reached on the same call whether or not the world was ever restored.
type ledger struct {
	loaded int // what the script allocated while it loaded
	kept   int
	brains int
	unsure []*brain
}

// record sets a brain's figure to one that is exact.
func (l *ledger) record(b *brain, bytes int) {
	l.kept += bytes - b.bytes
	if b.bytes = bytes; b.loose == 0 {
		return
	}
	last := l.unsure[len(l.unsure)-1]
	l.unsure[b.loose-1], last.loose = last, b.loose
	l.unsure[len(l.unsure)-1], b.loose = nil, 0
	l.unsure = l.unsure[:len(l.unsure)-1]
}

func (in *instance) measure(b *brain) { in.record(b, in.m.Measure(b.memory)) }

func (in *instance) measureAll() {
	for len(in.unsure) > 0 {
		in.measure(in.unsure[len(in.unsure)-1])
	}
}

func (in *instance) Footprint() int {
	in.measureAll()
	return in.loaded + in.kept
}

// settle counts what a call added to a memory. Past a limit the memory is
// emptied, so that the world can still be saved and the plugin reloaded.
func (in *instance) settle(b *brain) *diag.Error {
	grown, loose := in.m.Growth()
	b.bytes, in.kept = b.bytes+grown, in.kept+grown
	if loose && b.loose == 0 {
		in.unsure = append(in.unsure, b)
		b.loose = len(in.unsure)
	}
	if grown <= 0 {
		return nil
	}
	limits := &in.runtime.limits
	together := limits.PluginBytes + in.brains*limits.PluginBytesPerNPC
	if b.bytes > limits.MemoryBytes && b.loose != 0 {
		in.measure(b)
	}
	if in.kept > together {
		in.measureAll()
	}
	var problem *diag.Error
	switch {
	case b.bytes > limits.MemoryBytes:
		problem = diag.Errorf("", 0, "npc.memory grew past the limit of %d bytes, and has been emptied", limits.MemoryBytes)
	case in.kept > together && b.bytes > limits.PluginBytesPerNPC:
		problem = diag.Errorf("", 0, "the memories of this plugin's NPCs grew past the limit of %d bytes, and this one has been emptied", together)
	default:
		return nil
	}
	in.m.Begin(unlimited())
	b.memory, in.exposed = in.m.NewTable(0), nil
	in.measure(b)
	return problem
}
