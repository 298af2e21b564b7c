// Code generated from abi/internal/description. DO NOT EDIT.

package abi

import "github.com/npchost/npchost/abi/geom"

// NPC is what a handler can ask and do. Only the host implements it, and later
// releases may add methods.
//
// Queries answer at once, and a slice that one returns is good until the next.
// Commands take effect in order when the handler returns. A bad argument or a spent
// budget is a fault: [NPC.Err] reports it, and the rest of the call does nothing.
type NPC interface {
	// Self returns the NPC's own id, name, position, facing, home and radius.
	Self() Self
	// Time returns the seconds since the world began.
	Time() float64
	// Marker returns the path, zone or post with an id in any letter case, if there is one. It is always the same
	// one, and is read-only.
	Marker(kind MarkerKind, id string) *Marker
	// Perceived returns the entities in sight or inside a watch, nearest first and ties by id.
	Perceived() []Entity
	// Nearby returns the other NPCs that stand in a circle or are walking to it, with their goals, nearest first.
	// It never gives players, or the goal of an NPC that follows someone.
	Nearby(center geom.Vec3, radius float64) []Entity
	// HasTag reports whether an entity has a tag.
	HasTag(entity EntityID, tag string) bool
	// Fact returns a fact of the world, or of an entity. The entity must be the NPC itself, someone whom it
	// perceives, or the sender of this signal or message. Anyone else's fact is nil, and so is one that is not
	// set.
	Fact(key string, entity EntityID) Value
	// Random returns the next number of the NPC's own stream, from 0 up to 1.
	Random() float64
	// RandomPoint returns a point in a circle that the NPC can walk to and back from, if it finds one. The walk
	// between the centre and the point is no longer than the radius either.
	RandomPoint(center geom.Vec3, radius float64) (geom.Vec3, bool)
	// LineOfSight reports whether nothing hides a body that stands at a point, whatever the range and the cone.
	LineOfSight(point geom.Vec3) bool
	// PathLength returns how far the NPC would walk to a point, if it can get there.
	PathLength(point geom.Vec3) (float64, bool)
	// FindPoints returns places that the NPC can walk to and back from, best first: points on the ground, or with
	// a tag the posts that have a free place.
	FindPoints(search Search) []Place
	// MoveTo walks to a goal, and ends with exactly one `arrived` or `blocked`. It goes by path to within the
	// arrival radius, and never overshoots. It replaces the current move and turn, and drops the old move's queued
	// arrival. Asking again for the same goal changes only the options. A glide goes straight in three dimensions,
	// ignores the level, and does not turn. If the game places or shoves a gliding NPC, it glides on from there
	// and ends when it would have.
	MoveTo(goal geom.Vec3, move Move)
	// Follow keeps up with an entity that the NPC perceives. It waits at the arrival radius, facing the entity. It
	// walks straight when it can, and otherwise plans twice a second, or less often from far off. It does not end
	// while the entity is perceived, even with no way there. Once the entity is not perceived, it becomes a move
	// to the last known place. Following one that is not perceived at the start is `blocked`.
	Follow(entity EntityID, move Move)
	// Stop ends the move and any turn, with no event.
	Stop()
	// Face turns to a facing by the shorter way, at the body's `turn_rate`. During a move it waits for the move to
	// end.
	Face(degrees float64)
	// FaceToward turns to face a point in the same way. During a move the point is faced as from the goal.
	FaceToward(point geom.Vec3)
	// Turn turns by an angle, spread evenly over some seconds, or at the body's own rate if that is 0. It waits
	// for a move to end, and a new move cancels it.
	Turn(degrees float64, seconds float64)
	// Watch starts or replaces the watch with a name, which tells the NPC who comes near. It senses by distance,
	// round the NPC or a fixed point, from the next tick. `near` comes at the radius, and `far` beyond the release
	// distance. It can ask for a tag, for sight, or for a clear line in any direction. Replacing a watch keeps who
	// is inside it.
	Watch(name string, watch Watch)
	// Unwatch ends a watch, with no event.
	Unwatch(name string)
	// SetTimer starts or restarts the timer with a name. Its time is rounded to the nearest whole tick, and is at
	// least one. A timer of n ticks that is set on tick T fires on tick T+n. What rounding leaves over passes to
	// its next round, and to what its handler starts.
	SetTimer(name string, seconds float64, timer TimerOptions)
	// CancelTimer ends a timer, with no event, even if it is due on this tick. A restart does so too.
	CancelTimer(name string)
	// Act starts an action, which ends with one `acted` after its seconds, or when the game says if the game
	// performs it. Another action or a change of state cancels it, with no event.
	Act(name string, options ActOptions, data Value)
	// SetDoor opens or closes the door with an id. It starts the action `door`, and the door changes when that
	// ends. It fails unless the door is within 1.5 m and the NPC can open it. It fails on an obstacle.
	SetDoor(id string, open bool)
	// Claim takes a place at the post with an id, if one is free. The NPC gives up the place that it had, and with
	// no id does only that. A claim outlives states.
	Claim(post string)
	// SetFact sets one of the NPC's own facts, or one of the world's that the game shares. Nil takes the fact
	// away.
	SetFact(key string, value Value, options FactOptions)
	// WatchFact starts or replaces the watch whose name is the key. Each later change of that fact of the world,
	// or of the NPC's own, comes as `changed`.
	WatchFact(key string, options FactWatch)
	// SetBody changes how the NPC senses and whom it belongs to. It takes a table with any of `sight_range`,
	// `fov`, `tags`, `notices` and `squad`.
	SetBody(changes Value)
	// SetSolid makes the body block the cells under it while it stands still.
	SetSolid(solid bool)
	// SetPrompt gives the game a text to offer the player, or withdraws it if the text is empty.
	SetPrompt(text string)
	// Say shows a line for some seconds, or for the game's own time if that is 0.
	Say(text string, seconds float64)
	// Noise makes a sound that other NPCs hear on the next tick, round walls.
	Noise(name string, at geom.Vec3, distance float64)
	// Send gives a `message` on the next tick to a squad, a name or a tag, never to the sender.
	Send(to Address, name string, data Value)
	// Emit tells the game something.
	Emit(name string, data Value)
	// Log writes to the trace. It is the one command that a fault does not drop.
	Log(text string)

	// Err returns the call's first fault, or nil. A runtime checks it after each
	// query and command, to stop the script on the line at fault.
	Err() error
}
