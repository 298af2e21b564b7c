// Code generated from abi/internal/description. DO NOT EDIT.

package abi

import "github.com/npchost/npchost/abi/geom"

// Entity is what an NPC knows of another body.
type Entity struct {
	ID       EntityID
	Name     string
	Position geom.Vec3
	Distance float64 // On the ground, from the NPC that asks
	Player   bool
	Seen     bool      // In sight now, as opposed to only watched or nearby
	Goal     geom.Vec3 // Where another NPC is walking to. Only `nearby` gives it
	HasGoal  bool
	Facing   float64 // Where it looked when it was last perceived, in degrees
	Radius   float64 // Of its body
}

// Event is something that happened to an NPC. Each kind lists the fields that it sets.
type Event struct {
	Kind   EventKind
	State  int // The index of the state that handles the event
	Reason Reason
	Name   string // The name of the timer, watch, noise, signal, message, fact, action or other state
	Entity Entity
	At     geom.Vec3
	Number float64
	Data   Value // The payload of a signal or a message, or the value of a fact
}

// Self describes an NPC's own body.
type Self struct {
	ID         EntityID
	Name       string
	Position   geom.Vec3
	Facing     float64
	Home       geom.Vec3 // Where it was spawned
	HomeFacing float64
	Radius     float64
}

// Marker is a named place in a level.
type Marker struct {
	Kind     MarkerKind
	ID       string
	Points   []geom.Vec3 // A path's points, a zone's centre or a post's place
	Radius   float64     // Of a zone
	Facing   float64     // Of a post
	Tags     []string    // Of a post
	Data     Value       // Of a post
	Capacity int         // How many NPCs can claim a post. In a config, 0 means 1
	Free     int         // How many of a post's places nobody has claimed. The host keeps it
}

// Move holds the options of a move or a follow.
type Move struct {
	Speed        float64   // In metres a second. 0 means the default, 2.2
	ArriveRadius float64   // How near is near enough, by default 0. A follower waits at this distance
	Glide        bool      // Go straight to the point, ignoring the level. A follow does not glide
	Seconds      float64   // How long a glide takes, in place of a speed. It takes at least one tick
	Ease         bool      // Start and end a glide gently
	Timed        bool      // Take the seconds even if they are 0, which otherwise means none
	Returnable   bool      // Take no drop or link that it could not come back from. A move then ends as `blocked`, for `no_return`, and a follower waits
	Face         geom.Vec3 // What to look at on the way, in place of where it walks
	Faces        bool      // Whether it has a point to look at
	FaceEntity   EntityID  // Whom to look at while the NPC perceives that one, and after that where it last did
}

// Watch senses entities by their distance on the ground.
type Watch struct {
	Radius     float64   // How near an entity must come for `near`
	Release    float64   // How far it must go for `far`. Less than the radius means the radius
	Fixed      bool      // Whether to measure from a point, not from the NPC
	At         geom.Vec3 // The point to measure from, in place of the NPC
	Tag        string    // Watch the entities with this tag, not those that the NPC notices
	NeedsSight bool      // Count only entities in sight
	NeedsLine  bool      // Count only entities that nothing hides, in any direction
	Outlive    bool      // Keep the watch when the state changes
}

// ActOptions holds the options of an action.
type ActOptions struct {
	Seconds float64  // How long it takes, by default 1. It takes at least one tick
	Target  EntityID // Whom it is aimed at, for the game to know
	Timed   bool     // Take the seconds even if they are 0, which otherwise means the default
}

// FactOptions says whose fact is set.
type FactOptions struct {
	World bool // Set the world's fact, which must be one of `shared_facts`, and not the NPC's own
}

// FactWatch holds the options of a watch on a fact.
type FactWatch struct {
	Own     bool // Watch the NPC's own fact, and not the world's
	Outlive bool // Keep the watch when the state changes
}

// Search says which places are wanted.
type Search struct {
	Radius         float64   // How far from the centre to look. 0 means 10 m, or for posts the whole level
	Center         geom.Vec3 // Where to look, on that point's floor, in place of round the NPC
	HasCenter      bool
	HiddenFrom     geom.Vec3 // Only places where someone who stands here could not see the NPC
	HasHiddenFrom  bool
	VisibleFrom    geom.Vec3 // Only places where someone who stands here could see the NPC
	HasVisibleFrom bool
	Height         float64   // How high above a place those looks aim. 0 means the NPC's `body_height`
	AwayFrom       geom.Vec3 // What distance is kept from. By default it is `hidden_from`, or else `visible_from`, or else the centre
	HasAwayFrom    bool
	MinDistance    float64 // The least distance from `away_from`
	MaxDistance    float64 // The greatest distance from `away_from`. 0 means any
	MaxWalk        float64 // The longest walk. 0 means the walk to the centre and twice the radius, or for posts any
	Tag            string  // Find the posts with this tag and a free place, in place of points on the ground
	Order          Order   // Which come first: `walk`, the default, for the shortest walk, `near` the centre, `far` from `away_from`, or `random`
	Count          int     // How many to give at most, up to 64. 0 means 4 points or 32 posts
	Spacing        float64 // The least distance between any two of them
}

// Place is somewhere that an NPC can walk to and back from.
type Place struct {
	Position geom.Vec3
	Distance float64 // How far the NPC would walk
	Post     string  // The id of the post, if it is one
}

// TimerOptions holds the options of a timer.
type TimerOptions struct {
	Repeat  bool // Start the timer again each time that it fires
	Outlive bool // Keep the timer when the state changes
}
