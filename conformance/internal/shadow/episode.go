package shadow

import (
	"github.com/npchost/npchost/abi"
	"github.com/npchost/npchost/abi/geom"
)

// episode is one guard's life: how it starts, and what the game then does.
type episode struct {
	rate   int // ticks in a second
	self   abi.Self
	path   *abi.Marker // or nil
	params map[string]abi.Value
	random geom.Rand
	// names holds those of the first roles, and tag is that of the NPCs among them.
	names []string
	tag   string
	// mates holds the names of its squad, of whom the first has the tag mateTag.
	mates   [len(mateIDs)]string
	mateTag string
	// onlyPlayers makes players of the NPCs too.
	onlyPlayers bool
	// lastID is the id before the first person's, and born the world's tick before the guard's first.
	lastID abi.EntityID
	born   int
	// hasty lets a step come on any tick on which the plugin mirrors the reference.
	hasty bool
	steps []step
}

// step is one thing that a game does. Its places are relative, and one that does not fit
// does nothing, so any part of an episode is an episode too.
type step struct {
	kind stepKind
	// ticks is how long a pause lasts, or an await may.
	ticks   int
	changes []change
	news    []news
	// ending is how a move is cut short.
	ending abi.Reason
	// point is the path's point that a bar closes or opens, counted from the next one.
	point int
	param string
	value abi.Value
	// sequel is what the director does next, if it takes this step.
	sequel []step
}

type stepKind uint8

const (
	pause   stepKind = iota // let some ticks pass
	await                   // let ticks pass until a timer fires or a move ends
	arrange                 // move people, and show or hide them
	tell                    // send noises and messages, or a signal
	cut                     // end the move before its goal
	bar                     // close or open the way to a point of the path
	reroute                 // give it a path, or the first half of the one that it has
	retune                  // change a parameter
)

// view is how a person stands to the guard's eye.
type view uint8

const (
	gone view = iota
	inSight
	behind // outside the cone, with a clear line
	beyond // out of range, with a clear line
	hidden
)

// change is what becomes of the one who plays a role.
type change struct {
	role int
	view view
	// to is nil for one who stays put.
	to *place
	// fenced means that no path leads to that place.
	fenced bool
}

// place is a point, as an offset on the ground from an anchor, and a height.
type place struct {
	anchor anchor
	offset geom.Vec3
}

type anchor uint8

const (
	atGuard anchor = iota
	atLast         // the last known position
	atHome
	atOrigin
)

// news is a noise, a message or a signal.
type news struct {
	kind abi.EventKind
	name string
	// at is the noise's place, the point in the data, or where a shove takes the guard.
	at   place
	form form
	from *sender // or nil
	// travelled is how far a noise has come round walls, if that is further than the straight line.
	travelled float64
	// fenced means that no path leads to the place, and screened that it cannot be seen.
	fenced, screened bool
}

// sender is a squad mate, or for a signal perhaps a player in view.
type sender struct {
	at     place
	mate   int
	inView bool
}

// form writes a point as data, well or badly.
type form func(p geom.Vec3) abi.Value

func (f form) isPoint() bool {
	_, is := f(geom.Vec3{}).Point()
	return is
}
