package host

import (
	"bytes"
	"encoding/json"

	"github.com/npchost/npchost/abi"
	"github.com/npchost/npchost/abi/geom"
)

// EventKind is the kind of an [Event], spelt as traces spell it. Later releases
// may add kinds.
type EventKind string

// The kinds of event, each with the fields that it sets beside Tick and NPC.
const (
	EventState   EventKind = "state"   // State, and Cause
	EventSeen    EventKind = "seen"    // Target
	EventLost    EventKind = "lost"    // Target, Reason
	EventHeard   EventKind = "heard"   // Name, At
	EventContact EventKind = "contact" // Target began to touch the NPC
	EventSignal  EventKind = "signal"  // Name, Data, and Target who caused it
	EventArrived EventKind = "arrived" // Reason, if it stopped short
	EventBlocked EventKind = "blocked" // Reason
	EventSay     EventKind = "say"     // Text, Seconds
	EventPrompt  EventKind = "prompt"  // Text, which is empty when withdrawn
	EventSend    EventKind = "send"    // Name, Data, Readers, and Target such as "squad watch"
	EventEmit    EventKind = "emit"    // Name, Data
	EventLog     EventKind = "log"     // Text; Plugin in place of NPC while a plugin loads
	EventNoise   EventKind = "noise"   // Name, At, Range; NPC only if one made it
	EventDoor    EventKind = "door"    // Name, and State "open", "closed" or "removed"; no NPC
	EventLocked  EventKind = "locked"  // Name of a door, and Target, the player who lacks its key; no NPC
	EventClaim   EventKind = "claim"   // Name of a post, and State "taken", "released" or "refused", with the Reason "full" or "unknown"
	EventSpawn   EventKind = "spawn"   // At; Target in place of NPC for a player
	EventRemove  EventKind = "remove"  // Target in place of NPC for a player
	EventReload  EventKind = "reload"  // Plugin; no NPC
	EventFault   EventKind = "fault"   // Plugin, Reason (its kind), Message, Traceback, Seconds of rest; no NPC if the whole plugin rests
	EventRest    EventKind = "rest"    // Plugin, Seconds: the NPC has joined a plugin that rests
	EventWake    EventKind = "wake"    // its rest is over
	EventSuspend EventKind = "suspend" // the game has stopped it
	EventResume  EventKind = "resume"  // the game lets it go on
	EventMarker  EventKind = "marker"  // Name, Reason (its kind), and State "set" or "removed"; no NPC
	// EventDrop is an event that will never be handled. Text is its kind, Name its name and
	// Target who caused it. Reason is "fault", "flood" or "gone". For a message or a noise
	// that did not get through, Plugin sent it and Readers stands in place of NPC.
	EventDrop   EventKind = "drop"
	EventNotice EventKind = "notice" // Text says what has changed since a save; no NPC

	EventAction    EventKind = "action"     // ID, Name, Seconds, Target, Data
	EventActionEnd EventKind = "action_end" // ID, Name, Target, and Outcome "done", "failed" or "cancelled"
	// EventFact is a change that a plugin has made to a fact, or that the game has made to the
	// world's. Name is its key, Data its value, and State "own" or "world".
	EventFact EventKind = "fact"

	// A world does not make these. They are for those who add to its trace.
	EventLine EventKind = "line" // Text, Source
	EventPos  EventKind = "pos"  // At, Facing
	EventEnd  EventKind = "end"  // Hash; no NPC
)

// Event is something that happened in a tick. Its text has no control characters.
// As JSON it is one line of a trace.
type Event struct {
	Tick    int       `json:"tick"`
	NPC     string    `json:"npc,omitzero"`
	Kind    EventKind `json:"event"`
	Name    string    `json:"name,omitzero"`
	ID      uint64    `json:"id,omitzero"`
	Outcome string    `json:"outcome,omitzero"`
	State   string    `json:"state,omitzero"`
	Target  string    `json:"target,omitzero"`
	Reason  string    `json:"reason,omitzero"`
	// Cause is the event whose handler changed the state. Ports of one behaviour may
	// differ in it, so traces leave it out.
	Cause     string    `json:"-"`
	Text      string    `json:"text,omitzero"`
	Seconds   float64   `json:"seconds,omitzero"`
	Source    string    `json:"source,omitzero"`
	Data      abi.Value `json:"data,omitzero"`
	At        geom.Vec3 `json:"at,omitzero"`
	Facing    float64   `json:"facing,omitzero"`
	Range     float64   `json:"range,omitzero"`
	Readers   int       `json:"readers,omitzero"`
	Plugin    string    `json:"plugin,omitzero"`
	Message   string    `json:"message,omitzero"`
	Traceback []string  `json:"traceback,omitzero"`
	Hash      string    `json:"hash,omitzero"`
}

// MarshalJSON writes the fields of the event's kind, even where they are zero.
func (e Event) MarshalJSON() ([]byte, error) {
	type fields Event
	line := struct {
		fields
		Text    *string    `json:"text,omitzero"`
		At      *geom.Vec3 `json:"at,omitzero"`
		Facing  *float64   `json:"facing,omitzero"`
		Source  string     `json:"source,omitzero"`
		Readers *int       `json:"readers,omitzero"`
	}{fields: fields(e), Source: e.Source}
	switch e.Kind {
	case EventSay, EventPrompt, EventLog, EventLine, EventDrop, EventNotice:
		line.Text = &e.Text
	case EventPos:
		line.At, line.Facing = &e.At, &e.Facing
	case EventHeard, EventNoise, EventSpawn:
		line.At = &e.At
	}
	if e.Kind == EventSend || e.Readers != 0 {
		line.Readers = &e.Readers
	}
	var out bytes.Buffer
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	err := encoder.Encode(line)
	return bytes.TrimSpace(out.Bytes()), err
}
