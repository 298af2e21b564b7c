package vm

import "fmt"

// Heap owns all that lasts from one call to the next: the NPCs' memories. A call
// runs between Begin and Commit, and Undo takes it back, even once it is committed.
type Heap struct {
	m      *VM
	limits HeapLimits
	count  int
	bytes  int       // the sum of the memories' figures
	unsure []*Memory // those whose figure may be too high
	call   journal
	scale  scale
	view   view
}

// HeapLimits bounds one memory, and all together at Shared plus Each for each one.
type HeapLimits struct{ One, Shared, Each int }

// Memory is one NPC's part of a heap.
//
// Its figure rises with each store, and may run above the truth. It is measured
// only when that matters, so a limit is reached on the same call whether or not the
// world was ever restored.
type Memory struct {
	root     *Table
	sequence *Sequence
	params   *Params
	bytes    int
	unsure   int // 1 + its place in the heap's list, or 0
}

// Root returns a memory's table. To read the parameters that it may hold needs [Heap.Read].
func (memory *Memory) Root() *Table { return memory.root }

// Add takes in a memory, however large. No other memory may hold any part of it.
func (h *Heap) Add(root *Table, sequence *Sequence, params *Params) *Memory {
	memory := &Memory{root: root, sequence: sequence, params: params}
	h.count++
	h.measure(memory)
	return memory
}

// Remove gives back a memory's bytes.
func (h *Heap) Remove(memory *Memory) {
	if h.call.memory == memory {
		h.call.reset()
	}
	h.count--
	h.setFigure(memory, 0, true)
}

// Read returns a memory's table, to be read before another memory is used.
func (h *Heap) Read(memory *Memory) *Table {
	h.view.show(memory)
	return memory.root
}

// Bytes returns what all the memories hold.
func (h *Heap) Bytes() int {
	for len(h.unsure) > 0 {
		h.measure(h.unsure[len(h.unsure)-1])
	}
	return h.bytes
}

// BytesOf returns what one memory holds.
func (h *Heap) BytesOf(memory *Memory) int {
	if memory.unsure != 0 {
		h.measure(memory)
	}
	return memory.bytes
}

// Begin starts a call on a memory. The call before it can no longer be undone.
func (h *Heap) Begin(memory *Memory) {
	// Past a limit a memory may still shrink, and to tell that needs its true size.
	if memory.unsure != 0 && (memory.bytes > h.limits.One || h.bytes > h.together()) {
		h.measure(memory)
	}
	h.call.reset()
	h.call.memory, h.call.before = memory, *memory
	h.view.show(memory)
}

// Replace gives the running call's memory another table.
func (h *Heap) Replace(root *Table) {
	h.call.swap(h.call.memory.root.Value(), root.Value())
	h.call.untag(root)
	h.call.memory.root = root
	h.view.show(h.call.memory)
}

// Commit ends a call. If the call made its memory grow past a limit, Commit undoes
// it and says so.
func (h *Heap) Commit() error {
	call, memory := &h.call, h.call.memory
	if h.m.removedKey {
		h.m.removedKey = false
		h.m.mendLoops()
	}
	for _, keys := range call.keyLists {
		keys.of.dropRemovedKeys()
	}
	if len(call.stored) > 0 {
		call.grown += h.scale.weighNew(call.stored)
		call.loose = true // they may have been stored and removed again
	}
	h.setFigure(memory, memory.bytes+call.grown, memory.unsure == 0 && !call.loose)
	if call.grown <= 0 {
		return nil
	}
	err := h.checkLimits(memory)
	if err != nil {
		h.Undo(memory)
	}
	return err
}

func (h *Heap) checkLimits(memory *Memory) error {
	if memory.unsure != 0 && memory.bytes > h.limits.One {
		h.measure(memory)
	}
	crowded := h.bytes > h.together() && h.Bytes() > h.together()
	switch {
	case memory.bytes <= h.call.before.bytes:
		return nil
	case memory.bytes > h.limits.One && memory.sequence != nil && memory.sequence.Top != nil:
		return fmt.Errorf("npc.memory and the locals of run grew past the limit of %d bytes", h.limits.One)
	case memory.bytes > h.limits.One:
		return fmt.Errorf("npc.memory grew past the limit of %d bytes", h.limits.One)
	case crowded && memory.bytes > h.limits.Each:
		return fmt.Errorf("the memories of this plugin's NPCs grew past the limit of %d bytes", h.together())
	}
	return nil
}

// Undo takes back the latest call, if it was this memory's.
func (h *Heap) Undo(memory *Memory) {
	if h.call.memory != memory {
		return
	}
	h.m.Uncharged(func() { h.call.rewind(h.m) })
	before := h.call.before
	memory.root, memory.sequence = before.root, before.sequence
	h.setFigure(memory, before.bytes, before.unsure == 0)
	h.call.reset()
}

func (h *Heap) together() int { return h.limits.Shared + h.count*h.limits.Each }

func (h *Heap) measure(memory *Memory) { h.setFigure(memory, h.scale.weighAll(memory), true) }

func (h *Heap) setFigure(memory *Memory, bytes int, exact bool) {
	h.bytes += bytes - memory.bytes
	memory.bytes = bytes
	switch {
	case !exact && memory.unsure == 0:
		h.unsure = append(h.unsure, memory)
		memory.unsure = len(h.unsure)
	case exact && memory.unsure != 0:
		end := len(h.unsure) - 1
		last := h.unsure[end]
		h.unsure[memory.unsure-1], last.unsure = last, memory.unsure
		h.unsure[end], memory.unsure = nil, 0
		h.unsure = h.unsure[:end]
	}
}
