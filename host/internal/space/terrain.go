// Package space is the level as the rest of the host sees it: the ground, and the doors
// and solid bodies that close parts of it.
package space

import (
	"github.com/npchost/npchost/abi/geom"
	"github.com/npchost/npchost/navcore"
	"github.com/npchost/npchost/navcore/crowd"
	"github.com/npchost/npchost/perceptcore"
)

// Terrain is one world's copy of a level, of any kind. It speaks of points and walkers,
// never of cells or polygons, and each call does a whole search, ray or step, so that
// the loops inside make no call through an interface.
type Terrain interface {
	Ground
	Sight
	Sound
	Blocking
	Classes
}

// Classes keeps what each class of walker needs.
type Classes interface {
	// ClassOf returns the walker that stands for all who share w's search tables.
	ClassOf(w Walker) Walker
	// Check refuses a class that the level cannot serve.
	Check(class Walker) error
	// Admit makes a walker whose class has passed Check ready for the other methods.
	Admit(w *Walker)
	// Dismiss frees a class that has no walker left.
	Dismiss(class Walker)
}

// Ground says where a walker can be and go. Workers may ask at once, but for
// [Ground.Reachable], [Ground.FindPath] and [Ground.Spread].
type Ground interface {
	// OnGround returns p at the height of its floor, which is the nearest in height.
	OnGround(p geom.Vec3) geom.Vec3
	// NotUnderground is OnGround, but leaves a point that is in the air. A height of 0 is none.
	NotUnderground(p geom.Vec3) geom.Vec3
	// IsOpen reports whether p is on a walker's ground, even if too near to a wall.
	IsOpen(p geom.Vec3, w *Walker) bool
	// SharesFloor reports whether b is on the floor of a, which may slope.
	SharesFloor(a, b geom.Vec3, w *Walker) bool
	// HasFloorBetween reports whether a floor lies between two bodies' feet.
	HasFloorBetween(a, b geom.Vec3) bool
	// NearestFit returns the nearest point to p where a walker fits, or p if there is none.
	NearestFit(p geom.Vec3, w *Walker) geom.Vec3
	CanWalkStraight(from, to geom.Vec3, w *Walker) bool
	// Slide returns where a walker ends that is pushed toward a point.
	Slide(from, to geom.Vec3, w *Walker) geom.Vec3
	// Floor returns what a walker's agent steps on.
	Floor(w *Walker) crowd.Ground
	Reachable(from, to geom.Vec3, w *Walker) bool
	// HasDrops reports whether some straight walk cannot be walked back.
	HasDrops() bool
	// LeastWalk returns a length that no path between two points is below, whatever is blocked.
	LeastWalk(from, to geom.Vec3) float64
	// FindPath searches at once, and gives up after some nodes.
	FindPath(from, to geom.Vec3, w *Walker, maxNodes int) navcore.Path
	// Spread visits the places in a circle, those with about the shortest walk first, and returns its work.
	Spread(r navcore.Spread, w *Walker, visit func(geom.Vec3) bool) (nodes int)
	NewPlanner() Planner
	// GoalKey is the same for goals that can share a search, and is well spread.
	GoalKey(goal geom.Vec3) uint32
	// Bounds returns the level's extent, lowest corner first.
	Bounds() geom.Rect
	// Grain returns the size of the level's finest detail, in metres.
	Grain() float64
}

// Planner answers requests for paths over several ticks, as a [navcore.Planner] does.
type Planner interface {
	Request(id uint32, from, to geom.Vec3, w *Walker)
	Cancel(id uint32)
	Len() int
	Run(nodes int, done func(id uint32, path navcore.Path)) (spent int)
	Save() ([]byte, error)
	Restore(saved []byte) error
}

// Sight casts rays. Workers may ask at once.
type Sight interface {
	Look(eye perceptcore.Eye, body perceptcore.Body) perceptcore.Verdict
	Explain(eye perceptcore.Eye, body perceptcore.Body) perceptcore.Sighting
	Ray(from, to geom.Vec3) perceptcore.Hit
	// IsBare is true only of an area in which nothing can hide a body.
	IsBare(area geom.Rect) bool
	// ScreenChanges counts the screens that have been added and removed.
	ScreenChanges() int
}

type screenChanges int

func (c *screenChanges) ScreenChanges() int { return int(*c) }

// Sound carries one noise at a time round walls.
type Sound interface {
	SpreadSound(from geom.Vec3, distance float64)
	// SoundDistance returns how far the last noise travelled to a point, if it got there.
	SoundDistance(to geom.Vec3) (travelled float64, heard bool)
	// SoundWork returns the most that spreading a noise may cost.
	SoundWork(distance float64) int
}

// Blocking closes and opens parts of a level. Each closing needs its own opening.
type Blocking interface {
	// Block closes the ground of an area, and returns a box round all that it may hinder.
	Block(area geom.Rect) (box geom.Rect, closes bool)
	Unblock(area geom.Rect)
	// Settle must come between a change and any work by several goroutines.
	Settle()
	// Covers reports whether blocking an area closes a point.
	Covers(area geom.Rect, p geom.Vec3) bool
	// Extent returns the ground that blocking an area closes, lowest corner first. With none, From is beyond To.
	Extent(area geom.Rect) geom.Rect
	// Clearance returns how far a walker's centre keeps from what is blocked.
	Clearance(w *Walker) float64
	// Fork returns a terrain with the same blocks and no walkers. Only its ground is its own.
	Fork() Terrain
	// BlocksTheSame reports whether two areas close the same ground.
	BlocksTheSame(a, b geom.Rect) bool
	AddScreen(perceptcore.Blocker)
	RemoveScreen(perceptcore.Blocker)
}
