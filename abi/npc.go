package abi

import "github.com/npchost/npchost/abi/geom"

// NPC is what a handler can ask and do. Only the host implements it, and later
// releases may add methods.
//
// Queries answer at once. Commands take effect in order when the handler
// returns. A bad argument or a spent budget is a fault: [NPC.Err] reports it,
// and the rest of the call does nothing.
type NPC interface {
	// Self returns the NPC's own body.
	Self() Self
	// Time returns the seconds since the world began.
	Time() float64
	// Marker returns the path, zone or post with an id in any letter case, or nil.
	// The same id gives the same pointer. Do not change what it points to.
	Marker(kind MarkerKind, id string) *Marker
	// Perceived returns the entities in sight or inside a watch, nearest first and
	// ties by id. The slice is good until the next query.
	Perceived() []Entity
	// Nearby returns the other NPCs that stand within radius of center or are
	// walking to a goal there, ordered and kept like Perceived. It never returns
	// players, or the goal of an NPC that follows someone.
	Nearby(center geom.Vec3, radius float64) []Entity
	// HasTag reports whether an entity has a tag.
	HasTag(id EntityID, tag string) bool
	// Random returns the next number of the NPC's own stream, from 0 up to 1.
	Random() float64
	// RandomPoint returns a point within radius of center that the NPC can walk
	// to, and false if it finds none.
	RandomPoint(center geom.Vec3, radius float64) (geom.Vec3, bool)
	// LineOfSight reports whether nothing hides a body that stands at a point,
	// whatever the range and the cone.
	LineOfSight(to geom.Vec3) bool
	// PathLength returns how far the NPC would walk to a point, and false if it
	// cannot get there.
	PathLength(to geom.Vec3) (float64, bool)

	// MoveTo replaces the current move. Unless it is replaced in turn, it ends with
	// exactly one Arrived or Blocked.
	MoveTo(to geom.Vec3, move Move)
	// Follow keeps up with an entity while the NPC perceives it, and then becomes
	// a move to where it last was. Following one that it does not perceive is Blocked.
	Follow(id EntityID, move Move)
	// Stop ends the current move and turn, with no event.
	Stop()
	// Face turns to a facing by the shorter way, once the NPC stands still.
	Face(degrees float64)
	// FaceToward is Face toward a point.
	FaceToward(point geom.Vec3)
	// Turn turns by an angle, spread evenly over seconds, or at the body's own rate
	// if seconds is 0. Like Face it waits for a move, and a new move cancels it.
	Turn(degrees, seconds float64)
	// Watch starts or replaces the watch with a name, which sends Near and Far.
	Watch(name string, watch Watch)
	// Unwatch ends a watch, with no event.
	Unwatch(name string)
	// SetTimer starts or replaces the timer with a name. The host rounds seconds
	// to the nearest tick, and to at least one.
	SetTimer(name string, seconds float64, timer TimerOptions)
	// CancelTimer ends a timer, with no event.
	CancelTimer(name string)
	// SetSolid makes the body block others' paths while it stands still.
	SetSolid(solid bool)
	// SetPrompt offers the player an interaction, or withdraws it with "".
	SetPrompt(text string)
	// Say shows a line for some seconds, or for the game's own time if that is 0.
	Say(text string, seconds float64)
	// Noise makes a sound that other NPCs hear on the next tick.
	Noise(name string, at geom.Vec3, distance float64)
	// Send gives other NPCs a message on the next tick.
	Send(to Address, name string, data Value)
	// Emit tells the game something.
	Emit(name string, data Value)
	// Log writes to the trace. It is the one command that a fault does not drop.
	Log(text string)

	// Err returns the call's first fault, or nil. A runtime checks it after each
	// query and command, to stop the script on the line at fault.
	Err() error
}

// Self describes an NPC's own body.
type Self struct {
	ID         EntityID
	Name       string
	Position   geom.Vec3
	Facing     float64
	Home       geom.Vec3 // where it was spawned
	HomeFacing float64
	Radius     float64
}

// DefaultSpeed is the walking speed, in metres a second, of a move that gives none.
const DefaultSpeed = 2.2

// Move holds the options of [NPC.MoveTo] and [NPC.Follow].
type Move struct {
	// Speed is in metres a second. 0 means [DefaultSpeed].
	Speed float64
	// ArriveRadius is how near is near enough. A follower waits at this distance.
	ArriveRadius float64
	// Glide goes straight to the point in three dimensions, ignoring the level,
	// without turning. It and the next two are for MoveTo only.
	Glide bool
	// Seconds, if not 0, sets how long a glide takes in place of Speed.
	Seconds float64
	// Ease starts and ends a glide gently.
	Ease bool
}

// Watch senses entities by their distance on the ground.
type Watch struct {
	// Radius is how near an entity must come for Near.
	Radius float64
	// Release is how far it must go for Far. Less than Radius means Radius.
	Release float64
	// Fixed measures from At, not from the NPC.
	Fixed bool
	At    geom.Vec3
	// Tag watches the entities with a tag, not those that the NPC notices.
	Tag string
	// NeedsSight counts only entities in sight.
	NeedsSight bool
	// NeedsLine counts only entities that nothing hides, in any direction.
	NeedsLine bool
	// Outlive keeps the watch when the state changes.
	Outlive bool
}

// TimerOptions holds the options of [NPC.SetTimer].
type TimerOptions struct {
	// Repeat starts the timer again each time it fires.
	Repeat bool
	// Outlive keeps the timer when the state changes.
	Outlive bool
}

// AddressKind says how a message finds its readers. Its numbers are part of the
// WASM binding.
type AddressKind uint8

// The kinds of address.
const (
	ToSquad AddressKind = iota // the squad called Name, or the sender's own if Name is ""
	ToName                     // the NPC called Name
	ToTag                      // every NPC with the tag Name
)

// Address names a message's readers, never the sender. The zero value is the
// sender's own squad.
type Address struct {
	Kind AddressKind
	Name string
}

// MarkerKind is a kind of named place. Its numbers are part of the WASM binding.
type MarkerKind uint8

// The kinds of marker.
const (
	Path MarkerKind = iota
	Zone
	Post
)

var markerNames = [...]string{"path", "zone", "post"}

// String returns the kind as scenes spell it.
func (k MarkerKind) String() string { return nameOf(markerNames[:], k) }

// Marker is a named place in a level.
type Marker struct {
	Kind MarkerKind
	ID   string
	// Points holds a path's points. A zone's one point is its centre, and a post's
	// is its place.
	Points []geom.Vec3
	Radius float64 // of a zone
	Facing float64 // of a post
}
