package npc

import "unsafe"

// WorldFact returns a fact of the world, or nil if it is not set.
func WorldFact(key string) Value { return readFact(key, 0) }

// Fact returns a fact of the NPC itself, of someone whom it perceives, or of the sender of this
// signal or message. For anyone else it is nil.
func Fact(id EntityID, key string) Value {
	if id == Nobody {
		return Value{}
	}
	return readFact(key, uint32(id))
}

func readFact(key string, id uint32) Value {
	return readValue(func(out unsafe.Pointer, capacity uint32) uint32 { return hostFact(key, id, out, capacity) })
}

// SetFact sets one of the NPC's own facts. Nil takes it away.
func SetFact(key string, value Value) { hostSetFact(key, value.encoded, 0) }

// SetWorldFact sets one of the world's facts that the game shares.
func SetWorldFact(key string, value Value) { hostSetFact(key, value.encoded, 1) }

// FactWatch holds the options of [WatchFact].
type FactWatch struct {
	Own     bool // watch the NPC's own fact, and not the world's
	Outlive bool // keep the watch when the state changes
}

// WatchFact starts or replaces the watch whose name is the key. Each later change comes as Changed.
func WatchFact(key string, w FactWatch) {
	var flags uint32
	if w.Own {
		flags |= 1
	}
	if w.Outlive {
		flags |= 2
	}
	hostWatchFact(key, flags)
}

// Act starts an action, in place of the last. It ends with Acted.
func Act(name string, options ActOptions, data Value) {
	options.size = uint32(unsafe.Sizeof(options))
	hostAct(name, unsafe.Pointer(&options), data.encoded)
}

// Succeeded reports whether the action of an Acted did.
func (e *Event) Succeeded() bool { return e.Reason == ReasonNone }

// SetBody changes any of "sight_range", "fov", "tags", "notices" and "squad".
func SetBody(changes ...Field) { hostSetBody(Table(changes...).encoded) }
