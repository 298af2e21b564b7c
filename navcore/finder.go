package navcore

import (
	"fmt"
	"math"

	"github.com/npchost/npchost/abi/geom"
)

// Status says how a request ended.
type Status uint8

// The ways in which a request can end.
const (
	Found       Status = iota // the path ends at the goal
	Nearest                   // the goal is closed, and the path ends within 3 cells of it
	Unreachable               // there is no path
	TooFar                    // there is a path, but finding it takes more than MaxNodes
)

// String returns "found", "nearest", "unreachable" or "too_far".
func (s Status) String() string {
	if s > TooFar {
		return fmt.Sprintf("Status(%d)", uint8(s))
	}
	return [...]string{"found", "nearest", "unreachable", "too_far"}[s]
}

// Request asks for a path. Heights in it are ignored.
type Request struct {
	From, To geom.Vec3
	// Radius is how far the body keeps from walls, up to half a cell or to what
	// the grid was widened for.
	Radius float64
	// Unsmoothed asks for the cheapest path from cell to cell, with no shortcuts.
	// Between its ends it has the centres of the first and last cells and of those
	// where it turns.
	Unsmoothed bool
	// MaxNodes, if above 0, stops a [Finder]'s search. A [Planner] ignores it.
	MaxNodes int
}

// Path answers a request.
type Path struct {
	Status Status
	// Points run from the start to the end, with Y on the ground. A start on a
	// closed cell and an end too near to a wall are moved as by
	// [Grid.NearestFit]. There is one point when start and end are the same, and
	// none without a path. The next search overwrites them.
	Points []geom.Vec3
	// Leaps lists in order the legs that go over links. The next search overwrites them.
	Leaps  []Leap
	Length float64 // on the ground
	Cost   float64 // of the ground crossed, the height climbed and the links
	Nodes  int     // work done
}

// nearestReach is how many columns and rows from a closed goal a path may end.
const nearestReach = 3

// Finder finds one path at a time. It is for one goroutine, and allocates nothing
// once warm.
type Finder struct {
	grid      *Grid
	turns     []int32
	waypoints []waypoint
	points    []geom.Vec3
	leaps     []Leap
}

// NewFinder returns a finder that follows the changes to g.
func NewFinder(g *Grid) *Finder { return &Finder{grid: g} }

// Find returns the cheapest path, smoothed unless the request says not to.
func (f *Finder) Find(r Request) Path {
	req := f.grid.resolve(r)
	if path, ok := f.answerAtOnce(&req); ok {
		return path
	}
	limit := math.MaxInt
	if r.MaxNodes > 0 {
		limit = r.MaxNodes - req.work.nodes()
	}
	s := f.grid.searchFor(&req)
	defer s.release()
	done := s.run(limit)
	req.work += s.work
	if !done {
		return Path{Status: TooFar, Nodes: req.work.nodes()}
	}
	return f.finish(&req, s)
}

// resolvedRequest is a request with its ends settled.
type resolvedRequest struct {
	status      Status
	from, to    geom.Vec3
	start, goal int32
	clearance   float64
	unsmoothed  bool
	work        effort
}

func (g *Grid) resolve(r Request) resolvedRequest {
	req := resolvedRequest{status: Unreachable, from: r.From, clearance: g.clearance(r.Radius), unsmoothed: r.Unsmoothed, work: 3 * node}
	if g.wide != nil {
		g.resolveWide(&req, r.To)
		return req
	}
	if !g.IsOpen(req.from) {
		req.from, _ = g.nearestFit(req.from, req.clearance, &req.work)
	}
	req.start = g.locate(req.from).cell
	if g.closed.has(req.start) {
		return req
	}
	req.from.Y = g.height(req.start)
	switch goal := g.locate(r.To); {
	case g.closed.has(goal.cell):
		if req.goal = g.nearestReachable(&req, goal); req.goal != offGrid {
			req.status, req.to = Nearest, g.center(req.goal)
		}
	case g.reachable(req.start, goal.cell, &req.work):
		req.status, req.goal = Found, goal.cell
		req.to, _ = g.nearestFit(r.To, req.clearance, &req.work)
	}
	return req
}

// nearestReachable returns the cell that stands in for a closed goal, or offGrid.
// Of equally near ones it takes the nearest to the start.
func (g *Grid) nearestReachable(req *resolvedRequest, goal gridPoint) int32 {
	best := int32(offGrid)
	if !(math.Abs(goal.x) < 2*geom.MaxSide && math.Abs(goal.z) < 2*geom.MaxSide) {
		return best
	}
	req.work += 8 * node
	start, toGoal, toStart := g.locate(req.from), math.Inf(1), 0.0
	goalColumn, goalRow := int(math.Floor(goal.x)), int(math.Floor(goal.z))
	for row := goalRow - nearestReach; row <= goalRow+nearestReach; row++ {
		for column := goalColumn - nearestReach; column <= goalColumn+nearestReach; column++ {
			if !g.openCell(column, row) {
				continue
			}
			s := gridPoint{float64(column) + 0.5, float64(row) + 0.5, g.index(column, row)}
			a, b := s.distanceSquared(goal), s.distanceSquared(start)
			nearer := a < toGoal-g.margin() || a <= toGoal+g.margin() && b < toStart
			if nearer && g.reachable(req.start, s.cell, &req.work) {
				best, toGoal, toStart = s.cell, a, b
			}
		}
	}
	return best
}

// answerAtOnce answers a request that needs no search: one with no path, or whose
// straight line is allowed and cannot be beaten.
func (f *Finder) answerAtOnce(req *resolvedRequest) (Path, bool) {
	g := f.grid
	if req.status == Unreachable {
		return Path{Status: Unreachable, Nodes: req.work.nodes()}, true
	}
	if req.unsmoothed {
		return Path{}, false
	}
	from, to := g.locate(req.from), g.locate(req.to)
	cost, ok := g.walkLine(from, to, req.clearance, &req.work)
	if !ok {
		return Path{}, false
	}
	mayLeap := g.links != nil && g.links.beatsLines
	if (!g.uniform() || mayLeap) && req.start != req.goal {
		climb := abs(g.cellCost(req.start).level - g.cellCost(req.goal).level)
		ideal := float64(math.Sqrt(from.distanceSquared(to))*straightUnits) + float64(climb)
		if mayLeap {
			ideal = 0
		}
		if cost > max(ideal, float64(g.leastCost(req.start, req.goal)))+costSlack {
			return Path{}, false
		}
	}
	f.points, f.leaps = append(f.points[:0], req.from), f.leaps[:0]
	f.addPoint(req.to)
	return f.path(req, cost), true
}

// finish turns a completed search into a path.
func (f *Finder) finish(req *resolvedRequest, s *search) Path {
	f.turns = s.turns(f.turns, &req.work)
	f.points, f.leaps = append(f.points[:0], req.from), f.leaps[:0]
	walk, turns, counted, units := f.addLeaps(req)
	units += f.addWalk(&walk, turns, s.best-counted)
	req.work = walk.work
	return f.path(req, units)
}

// addWalk adds the points of a walk through turns, and returns its cost. Without smoothing
// that is what the search counted, and the ways to and from the middles of its end cells.
func (f *Finder) addWalk(req *resolvedRequest, turns []int32, counted int64) float64 {
	if !req.unsmoothed {
		return f.smooth(req, turns)
	}
	g := f.grid
	for _, at := range turns {
		f.addPoint(g.center(at))
	}
	f.addPoint(req.to)
	return float64(counted) + g.costToCenter(req.from, req.start) + g.costToCenter(req.to, req.goal)
}

// costToCenter returns the cost from a point to the middle of its cell.
func (t *terrain) costToCenter(p geom.Vec3, at int32) float64 {
	return float64(p.Distance(t.center(at)) / t.layout.CellSize * (2 * float64(t.cellCost(at).half)))
}

func (f *Finder) addPoint(p geom.Vec3) {
	if p != f.points[len(f.points)-1] {
		f.points = append(f.points, p)
	}
}

// path wraps up f.points, given their cost in search units.
func (f *Finder) path(req *resolvedRequest, units float64) Path {
	g := f.grid
	req.work += effort(len(f.points)) * node / 4
	p := Path{Status: req.status, Points: f.points, Nodes: req.work.nodes()}
	if len(f.leaps) > 0 {
		p.Leaps = f.leaps
	}
	for i, point := range f.points[1:] {
		p.Length += f.points[i].Distance(point)
	}
	// This makes climbs count in full and descents not at all: see cellCost.
	rise := g.cellCost(req.goal).level - g.cellCost(req.start).level
	p.Cost = float64((units + float64(rise)) * g.unitCost)
	return p
}
