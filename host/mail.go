package host

import (
	"cmp"
	"slices"

	"github.com/npchost/npchost/abi"
	"github.com/npchost/npchost/abi/geom"
)

// letter is an event for the NPC in a slot.
type letter struct {
	slot  int32
	event abi.Event
}

// note is an event from the inputs, made while slots can still change.
type note struct {
	to    *entity
	event abi.Event
}

// delivery gives one of the tick's letters to one NPC. Many may share a letter.
type delivery struct {
	// order holds the slot, the event's kind and the letter's index, from the top
	// bit down, so that sorting by it gives the order of handling.
	order uint64
	// travelled is how far a noise came.
	travelled float64
}

const (
	kindShift = 32
	slotShift = 40
	noLetter  = 1<<slotShift - 1
)

func (d delivery) slot() int32 { return int32(d.order >> slotShift) }

// wakeUp is a delivery of nothing, for an NPC with an arrival, timer or tick due.
func wakeUp(slot int32) delivery { return delivery{order: uint64(slot)<<slotShift | noLetter} }

func (w *World) addLetter(event *abi.Event) uint32 {
	w.letters = append(w.letters, *event)
	return uint32(len(w.letters) - 1)
}

func (w *World) post(slot int32, letter uint32, travelled float64) {
	kind := w.letters[letter].Kind
	w.deliveries = append(w.deliveries, delivery{uint64(slot)<<slotShift | uint64(kind)<<kindShift | uint64(letter), travelled})
}

// parcel is a message or a noise that an NPC sent for the next tick.
type parcel struct {
	behaviour string
	from      abi.EntityID
	fromName  string
	at        geom.Vec3 // where the sender stood, or the noise was made
	name      string
	isNoise   bool
	distance  float64     // of a noise
	to        abi.Address // of a message, folded
	data      abi.Value
}

// inbox counts what an NPC has taken from the plugin whose mail is being sorted.
type inbox struct{ round, count int }

// deliverMail posts this tick's signals and noises, and last tick's parcels.
func (w *World) deliverMail() {
	for i := range w.notes {
		if note := &w.notes[i]; !note.to.removed && !note.to.parked {
			w.post(note.to.slot, w.addLetter(&note.event), 0)
		}
	}
	for _, noise := range w.noises {
		w.mailRound++ // the game's noises are never dropped
		w.spread(w.addLetter(&abi.Event{Kind: abi.Heard, Name: noise.Name, At: noise.At}), noise.Range, 0)
	}

	// Letters are numbered in the order sent, and then posted plugin by plugin, so
	// that one plugin's flood cannot crowd out another's mail.
	first := uint32(len(w.letters))
	w.firstParcel, w.senders = first, w.senders[:0]
	for i := range w.outbox {
		w.senders = append(w.senders, nil)
		w.addLetter(w.outbox[i].event(&abi.Event{}))
	}
	for _, b := range w.behaviours {
		w.mailRound++
		for i := range w.outbox {
			if p := &w.outbox[i]; p.behaviour == b.name {
				w.senders[i] = b
				w.deliverParcel(p, first+uint32(i))
			}
		}
	}
	w.outbox = w.outbox[:0]
	slices.SortFunc(w.deliveries, func(a, b delivery) int { return cmp.Compare(a.order, b.order) })
}

func (p *parcel) event(into *abi.Event) *abi.Event {
	if p.isNoise {
		*into = abi.Event{Kind: abi.Heard, Name: p.name, At: p.at}
	} else {
		*into = abi.Event{Kind: abi.Message, Name: p.name, Data: p.data, Entity: abi.Entity{ID: p.from, Name: p.fromName, Position: p.at}}
	}
	return into
}

func (w *World) deliverParcel(p *parcel, letter uint32) {
	switch {
	case p.isNoise:
		w.spread(letter, p.distance, p.from)
	case p.to.Kind == abi.ToName:
		if e := w.byName[p.to.Name]; e != nil && w.accepts(e, p.from) {
			w.post(e.slot, letter, 0)
		}
	default:
		for _, e := range w.groups[p.to] {
			if w.accepts(e, p.from) {
				w.post(e.slot, letter, 0)
			}
		}
	}
}

// accepts takes a place in an NPC's inbox, if it has one left.
func (w *World) accepts(e *entity, from abi.EntityID) bool {
	if e.isPlayer() || e.parked || e.id == from {
		return false
	}
	if e.inbox.round != w.mailRound {
		e.inbox = inbox{round: w.mailRound}
	}
	e.inbox.count++
	return e.inbox.count <= w.limits.Inbox
}

func (w *World) spread(letter uint32, distance float64, maker abi.EntityID) {
	at, spread := w.letters[letter].At, false
	near, _ := w.within(at, distance) // its maker has paid
	for _, slot := range near {
		e := w.entities[slot]
		if e.isPlayer() || e.id == maker {
			continue
		}
		if !spread {
			w.sound.Spread(w.sight, at, distance)
			spread = true
		}
		if travelled, heard := w.sound.Reaches(w.agents[slot].Position); heard && w.accepts(e, maker) {
			w.post(slot, letter, travelled)
		}
	}
}
