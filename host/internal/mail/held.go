package mail

import "slices"

// The bytes of one plugin's mail that may be held for another, or for itself: so many, and
// more for each body.
const (
	heldBytes        = 4 << 20
	heldBytesPerBody = 256
)

func (m *Message) heldSize() int { return 128 + m.Data.EncodedSize() + 16*len(m.Readers) }

// End keeps for the next tick the messages that still have readers, and reports those
// that some will never get.
func (m *Mail) End(lost func(message *Message)) {
	held := m.spare[:0]
	for i := range m.sent {
		message := &m.sent[i]
		if message.Loss != (Loss{}) {
			lost(message)
			message.Loss = Loss{}
		}
		if len(message.Readers) > 0 {
			held = m.appendHeld(held, message)
		}
	}
	clear(m.sent)
	m.sent = m.sent[:0]
	if len(held) > 0 {
		m.outbox, m.spare = append(m.trim(held, lost), m.outbox...), m.outbox
	}
}

// appendHeld splits a message by its readers' plugins, if it is held for the first time.
func (m *Mail) appendHeld(held []Message, message *Message) []Message {
	if message.late {
		return append(held, *message)
	}
	first := len(held)
	for _, reader := range message.Readers {
		plugin := m.boxes[m.bodies.ByID(reader.ID).Slot].plugin
		place := slices.IndexFunc(held[first:], func(part Message) bool { return part.HeldFor == plugin })
		if place < 0 {
			part := *message
			part.HeldFor, part.Readers = plugin, nil
			place, held = len(held)-first, append(held, part)
		}
		held[first+place].Readers = append(held[first+place].Readers, reader)
	}
	return held
}

// trim drops the oldest of what one plugin holds for another, where that is too much. Each
// pair has its own room, so that readers who rest cost other plugins' readers nothing.
func (m *Mail) trim(held []Message, lost func(message *Message)) []Message {
	type pair struct{ from, to string }
	room, used := heldBytes+heldBytesPerBody*m.bodies.Len(), map[pair]int{}
	for i := len(held) - 1; i >= 0; i-- {
		message := &held[i]
		key := pair{message.Plugin, message.HeldFor}
		used[key] = min(used[key]+message.heldSize(), room+1)
		if used[key] > room {
			message.Flooded = len(message.Readers)
		}
	}
	for i := range held {
		if held[i].Flooded > 0 {
			lost(&held[i])
		}
	}
	return slices.DeleteFunc(held, func(message Message) bool { return message.Flooded > 0 })
}
