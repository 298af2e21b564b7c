// Code generated from abi/internal/description. DO NOT EDIT.

package npc

// EventKind says what happened.
type EventKind uint32

// The values of EventKind.
const (
	Enter    EventKind = 0  // Name is the state left, or "" at the start
	Exit     EventKind = 1  // Name is the state to come
	Lost     EventKind = 2  // Entity as it was last seen, and Reason
	Seen     EventKind = 3  // Entity
	Far      EventKind = 4  // Entity as it was last sensed; Name is the watch
	Near     EventKind = 5  // Entity; Name is the watch
	Heard    EventKind = 6  // At and Name of the noise; Number is how far it travelled
	Signal   EventKind = 7  // Name and Data from the game; Entity caused it, if any did
	Message  EventKind = 8  // Name and Data; Entity sent it
	Arrived  EventKind = 9  // Reason is ReasonNearest if the goal itself was blocked
	Blocked  EventKind = 10 // Reason
	Timer    EventKind = 11 // Name
	Tick     EventKind = 12 // Number is the seconds in a tick
	Reloaded EventKind = 13 // Name is the state before, and Number the MemoryVersion before
	Changed  EventKind = 14 // Name is the fact's key, and Data its new value
	Acted    EventKind = 15 // Name; Reason is ReasonNone if it succeeded
)

// eventKindCount is how many there are. A later release may have more.
const eventKindCount = 16

// Reason says why sight was lost, or a move or an action ended.
type Reason uint32

// The values of Reason.
const (
	ReasonNone        Reason = 0
	ReasonRange       Reason = 1  // too far to see
	ReasonAngle       Reason = 2  // outside the cone
	ReasonHidden      Reason = 3  // behind something
	ReasonGone        Reason = 4  // removed from the world
	ReasonUnreachable Reason = 5  // no path leads there
	ReasonStuck       Reason = 6  // the body made no progress
	ReasonNearest     Reason = 7  // stopped at the nearest free place
	ReasonNoReturn    Reason = 8  // no path leads back from there
	ReasonFailed      Reason = 9  // the action did not succeed
	ReasonCancelled   Reason = 10 // the route needed an action of its own
)

// reasonCount is how many there are. A later release may have more.
const reasonCount = 11

// markerKind is a kind of named place.
type markerKind uint32

// The values of markerKind.
const (
	markerKindPath markerKind = 0
	markerKindZone markerKind = 1
	markerKindPost markerKind = 2
)

// markerKindCount is how many there are. A later release may have more.
const markerKindCount = 3

// addressKind says how a message finds its readers.
type addressKind uint32

// The values of addressKind.
const (
	addressKindSquad addressKind = 0 // the squad called Name, or the sender's own if Name is ""
	addressKindName  addressKind = 1 // the NPC called Name
	addressKindTag   addressKind = 2 // every NPC with the tag Name
)

// addressKindCount is how many there are. A later release may have more.
const addressKindCount = 3

// mathFunction is one of the host's portable functions.
type mathFunction uint32

// The values of mathFunction.
const (
	mathFunctionSin         mathFunction = 0
	mathFunctionCos         mathFunction = 1
	mathFunctionTan         mathFunction = 2
	mathFunctionAsin        mathFunction = 3
	mathFunctionAcos        mathFunction = 4
	mathFunctionAtan2       mathFunction = 5
	mathFunctionExp         mathFunction = 6
	mathFunctionLn          mathFunction = 7
	mathFunctionLog10       mathFunction = 8
	mathFunctionPow         mathFunction = 9
	mathFunctionRemainder   mathFunction = 10
	mathFunctionBearing     mathFunction = 11
	mathFunctionDirectionX  mathFunction = 12
	mathFunctionDirectionZ  mathFunction = 13
	mathFunctionWrapDegrees mathFunction = 14
	mathFunctionTurnBetween mathFunction = 15
)

// mathFunctionCount is how many there are. A later release may have more.
const mathFunctionCount = 16

// Order says which of the places that a search finds are best.
type Order uint32

// The values of Order.
const (
	OrderWalk   Order = 0 // the shortest walk
	OrderNear   Order = 1 // the nearest to the centre
	OrderFar    Order = 2 // the furthest from AwayFrom
	OrderRandom Order = 3 // any, by the NPC's own stream
)

// orderCount is how many there are. A later release may have more.
const orderCount = 4

var eventNames = [...]string{"enter", "exit", "lost", "seen", "far", "near", "heard", "signal", "message", "arrived", "blocked", "timer", "tick", "reloaded", "changed", "acted"}

// State is one state and its handlers. The plugin is not called for a nil one.
type State[T any] struct {
	Name  string
	Lines []string // what it may say on entering when no model gives a line
	Steps Steps[T] // what it does after Enter

	Enter, Exit, Lost, Seen, Far, Near, Heard, Signal, Message, Arrived, Blocked, Timer, Tick, Reloaded, Changed, Acted Handler[T]
}

func (s *State[T]) handlers() [eventKindCount]Handler[T] {
	return [...]Handler[T]{s.Enter, s.Exit, s.Lost, s.Seen, s.Far, s.Near, s.Heard, s.Signal, s.Message, s.Arrived, s.Blocked, s.Timer, s.Tick, s.Reloaded, s.Changed, s.Acted}
}

// frameRecord says where the host puts what each call needs.
type frameRecord struct {
	size       uint32
	Event      uint32
	Entity     uint32 // The event's entity
	Data       uint32 // A buffer of 16,384 bytes for the event's data
	Memory     uint32 // The NPC's memory
	MemorySize uint32
	Params     uint32 // The parameter record
	ParamsSize uint32
}

// Entity is what an NPC knows of another body.
type Entity struct {
	size       uint32
	ID         EntityID
	Player     bool
	Seen       bool // In sight now, as opposed to only watched or nearby
	HasGoal    bool
	nameLength uint32
	Position   Vec3
	Distance   float64 // On the ground, from the NPC that asks
	Goal       Vec3    // Where another NPC is walking to. Only `nearby` gives it
	name       [136]byte
	Facing     float64 // Where it looked when it was last perceived, in degrees
	Radius     float64 // Of its body
}

// Event is something that happened to an NPC. Each kind lists the fields that it sets.
type Event struct {
	size       uint32
	Kind       EventKind
	state      uint32 // The index of the state that handles the event
	Reason     Reason
	At         Vec3
	Number     float64
	dataLength uint32
	nameLength uint32
	name       [136]byte
	Entity     Entity
}

// Body describes an NPC's own body.
type Body struct {
	size       uint32
	ID         EntityID
	Position   Vec3
	Facing     float64
	Home       Vec3 // Where it was spawned
	HomeFacing float64
	Radius     float64
	nameLength uint32
	_          [4]byte
	name       [136]byte
}

// Marker is a named place in a level.
type Marker struct {
	size     uint32
	kind     markerKind
	Count    uint32 // How many points it has, or 0 if there is no such marker
	idLength uint32
	Point    Vec3    // The point asked for, a zone's centre or a post's place
	Radius   float64 // Of a zone
	Facing   float64 // Of a post
	id       [136]byte
	Capacity uint32 // How many NPCs can claim a post. In a config, 0 means 1
	Free     uint32 // How many of a post's places nobody has claimed. The host keeps it
}

// Move holds the options of a move or a follow.
type Move struct {
	size         uint32
	Glide        bool    // Go straight to the point, ignoring the level. A follow does not glide
	Ease         bool    // Start and end a glide gently
	Speed        float64 // In metres a second. 0 means the default, 2.2
	ArriveRadius float64 // How near is near enough, by default 0. A follower waits at this distance
	Seconds      float64 // How long a glide takes, in place of a speed. It takes at least one tick
	Timed        bool    // Take the seconds even if they are 0, which otherwise means none
	Returnable   bool    // Take no drop or link that it could not come back from. A move then ends as `blocked`, for `no_return`, and a follower waits
	_            [6]byte
	FaceEntity   EntityID // Whom to look at while the NPC perceives that one, and after that where it last did
	Faces        bool     // Whether it has a point to look at
	Face         Vec3     // What to look at on the way, in place of where it walks
}

// watchRecord senses entities by their distance on the ground.
type watchRecord struct {
	size       uint32
	Fixed      bool    // Whether to measure from a point, not from the NPC
	NeedsSight bool    // Count only entities in sight
	NeedsLine  bool    // Count only entities that nothing hides, in any direction
	Outlive    bool    // Keep the watch when the state changes
	Radius     float64 // How near an entity must come for `near`
	Release    float64 // How far it must go for `far`. Less than the radius means the radius
	At         Vec3    // The point to measure from, in place of the NPC
	tag        uint32
	tagLength  uint32
}

// ActOptions holds the options of an action.
type ActOptions struct {
	size    uint32
	Target  EntityID // Whom it is aimed at, for the game to know
	Seconds float64  // How long it takes, by default 1. It takes at least one tick
	Timed   bool     // Take the seconds even if they are 0, which otherwise means the default
}

// searchRecord says which places are wanted.
type searchRecord struct {
	size           uint32
	HasCenter      bool
	HasHiddenFrom  bool
	HasVisibleFrom bool
	HasAwayFrom    bool
	Radius         float64 // How far from the centre to look. 0 means 10 m, or for posts the whole level
	Center         Vec3    // Where to look, on that point's floor, in place of round the NPC
	HiddenFrom     Vec3    // Only places where someone who stands here could not see the NPC
	VisibleFrom    Vec3    // Only places where someone who stands here could see the NPC
	AwayFrom       Vec3    // What distance is kept from. By default it is `hidden_from`, or else `visible_from`, or else the centre
	Height         float64 // How high above a place those looks aim. 0 means the NPC's `body_height`
	MinDistance    float64 // The least distance from `away_from`
	MaxDistance    float64 // The greatest distance from `away_from`. 0 means any
	MaxWalk        float64 // The longest walk. 0 means the walk to the centre and twice the radius, or for posts any
	Spacing        float64 // The least distance between any two of them
	tag            uint32
	tagLength      uint32
	Order          Order  // Which come first: `walk`, the default, for the shortest walk, `near` the centre, `far` from `away_from`, or `random`
	Count          uint32 // How many to give at most, up to 64. 0 means 4 points or 32 posts
}

// Place is somewhere that an NPC can walk to and back from.
type Place struct {
	size       uint32
	postLength uint32
	Position   Vec3
	Distance   float64 // How far the NPC would walk
	post       [136]byte
}
