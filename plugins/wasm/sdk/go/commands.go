package npc

import "unsafe"

// MoveTo replaces the current move. It ends with Arrived or Blocked.
func MoveTo(to Vec3, move Move) {
	move.size = uint32(unsafe.Sizeof(move))
	plugin.hasMoved = true
	hostMoveTo(to.X, to.Y, to.Z, unsafe.Pointer(&move))
}

// Follow keeps up with an entity while the NPC perceives it.
func Follow(id EntityID, move Move) {
	move.size = uint32(unsafe.Sizeof(move))
	plugin.hasMoved = true
	hostFollow(uint32(id), unsafe.Pointer(&move))
}

// Stop ends the current move and turn.
func Stop() {
	plugin.hasMoved = true
	hostStop()
}

// Face turns to a facing once the NPC stands still.
func Face(degrees float64) { hostFace(degrees) }

// FaceToward is [Face] toward a point.
func FaceToward(point Vec3) { hostFaceToward(point.X, point.Y, point.Z) }

// Turn turns by an angle over some seconds, or at the body's own rate if that is 0.
func Turn(degrees, seconds float64) { hostTurn(degrees, seconds) }

// WatchOptions says what [Watch] senses.
type WatchOptions struct {
	Radius     float64 // how near an entity must come for Near
	Release    float64 // how far it must go for Far
	Fixed      bool    // measure from At, not from the NPC
	At         Vec3
	Tag        string // watch the entities with a tag
	NeedsSight bool
	NeedsLine  bool
	Outlive    bool // keep the watch when the state changes
}

// Watch starts or replaces the watch with a name.
func Watch(name string, w WatchOptions) {
	record := watchRecord{
		Radius: w.Radius, Release: w.Release, Fixed: w.Fixed, At: w.At, NeedsSight: w.NeedsSight, NeedsLine: w.NeedsLine, Outlive: w.Outlive,
	}
	record.size = uint32(unsafe.Sizeof(record))
	record.tag, record.tagLength = holdTag(w.Tag)
	hostWatch(name, unsafe.Pointer(&record))
}

// holdTag puts a tag where its address holds still, since a stack may move.
func holdTag(tag string) (at, length uint32) {
	copy(plugin.tag[:], tag) // the host refuses a longer one by its length
	return address(unsafe.Pointer(&plugin.tag)), uint32(len(tag))
}

// Unwatch ends a watch.
func Unwatch(name string) { hostUnwatch(name) }

// TimerOption changes how a timer runs.
type TimerOption uint32

// The options of [SetTimer].
const (
	Repeat  TimerOption = 1 << iota // start again each time that it fires
	Outlive                         // keep the timer when the state changes
)

// SetTimer starts or replaces the timer with a name, which may be "".
func SetTimer(name string, seconds float64, options ...TimerOption) {
	var flags TimerOption
	for _, option := range options {
		flags |= option
	}
	hostSetTimer(name, seconds, uint32(flags))
}

// CancelTimer ends a timer.
func CancelTimer(name string) { hostCancelTimer(name) }

// SetSolid makes the body block others' paths while it stands still.
func SetSolid(solid bool) { hostSetSolid(solid) }

// SetPrompt offers the player an interaction, or withdraws it with "".
func SetPrompt(text string) { hostSetPrompt(text) }

// Say shows a line for some seconds, or for the game's own time if that is 0.
func Say(text string, seconds float64) { hostSay(text, seconds) }

// Noise makes a sound that other NPCs hear on the next tick.
func Noise(name string, at Vec3, distance float64) { hostNoise(name, at.X, at.Y, at.Z, distance) }

// Address names a message's readers.
type Address struct {
	kind addressKind
	name string
}

// ToSquad addresses a squad, or the sender's own if name is "".
func ToSquad(name string) Address { return Address{addressKindSquad, name} }

// ToName addresses one NPC.
func ToName(name string) Address { return Address{addressKindName, name} }

// ToTag addresses every NPC with a tag.
func ToTag(tag string) Address { return Address{addressKindTag, tag} }

// Send gives other NPCs a message on the next tick.
func Send(to Address, name string, data Value) { hostSend(to.kind, to.name, name, data.encoded) }

// Emit tells the game something.
func Emit(name string, data Value) { hostEmit(name, data.encoded) }

// Log writes to the trace, as printing does.
func Log(text string) { hostLog(text) }
