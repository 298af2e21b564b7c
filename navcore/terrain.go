package navcore

import (
	"cmp"
	"fmt"
	"math"

	"github.com/npchost/npchost/abi/geom"
)

// Cell describes one square of ground.
type Cell struct {
	Height float64
	Cost   float64 // of walking one metre, from MinCost to MaxCost; 0 means 1
	Solid  bool
}

// Limits on [Cell.Cost].
const (
	MinCost = 0.01
	MaxCost = 1000
)

// None is the value of a field of [Rules] that allows no wading, step or drop, or
// makes climbing free. It is too small to tell from zero on the ground.
const None = 1e-9

// Rules say where a body can walk. A zero field takes its default, so use [None]
// for none.
type Rules struct {
	WaterLevel float64
	MaxWade    float64 // the deepest water that can be crossed (0.6)
	MaxStep    float64 // the highest step up from one cell to the next (0.55)
	MaxDrop    float64 // the deepest step down (2)
	ClimbCost  float64 // added for each metre climbed (2)
}

// Searches count in whole units. This pair is so near to 1:√2 that paths on even
// ground sort exactly as their true lengths do.
const (
	straightUnits = 13860
	diagonalUnits = 19601
)

// heightSlack keeps limits inclusive although 1.1-0.55 is not 0.55.
const heightSlack = 1e-9

// terrain is the part of a grid that never changes. A cell is an index into
// arrays that have a border of solid cells all round.
type terrain struct {
	layout       geom.Layout
	rules        Rules
	stride, size int32
	offsets      [8]int32 // from a cell to its neighbour in each direction
	tolerance    float64  // in cells: more than rounding can move a position

	solid       bitset
	walkable    int
	heights     []float64 // nil when every cell is at flat
	flat        float64
	cellCosts   []cellCost    // nil when all walkable cells are alike
	unitCost    float64       // what one search unit costs
	oneWay      bool          // some edge can be crossed in one direction only
	hasLedges   bool          // some edge between cells of ground cannot be crossed both ways
	dearestPath int64         // no path costs as much, in search units
	corners     ranking       // the jump points of the bare terrain
	usefulMoves []usefulMoves // on uneven ground only
	landmarks   landmarks
	links       *linkTable // nil when there are none

	searches  pool[search]
	visits    pool[visit]
	widenings widenings
}

// cellCost is what a cell adds to the cost of a move, in search units.
//
// A move is charged half the climb cost for going up or down. Over a whole path
// that differs from charging the climbs in full by an amount that depends only
// on its ends, so the same paths win, and a move costs the same both ways.
type cellCost struct {
	half  int32 // crossing half the cell
	level int32 // height times half the climb cost
}

// moveCost returns the cost of a move between neighbours.
func moveCost(a, b cellCost, direction int) int64 {
	cost := int64(a.half) + int64(b.half)
	if direction >= firstDiagonal {
		const scale = diagonalUnits << 30 / straightUnits
		cost = (cost*scale + 1<<29) >> 30
	}
	return cost + abs(int64(a.level)-int64(b.level))
}

func abs[T int32 | int64](x T) T { return max(x, -x) }

// WithDefaults returns the rules with each zero field filled in.
func (r Rules) WithDefaults() Rules {
	r.MaxWade, r.MaxStep, r.MaxDrop, r.ClimbCost = cmp.Or(r.MaxWade, 0.6), cmp.Or(r.MaxStep, 0.55), cmp.Or(r.MaxDrop, 2), cmp.Or(r.ClimbCost, 2)
	return r
}

func (r Rules) validate() error {
	if !geom.Finite(r.WaterLevel) {
		return fmt.Errorf("the water level %g is not a finite number", r.WaterLevel)
	}
	for _, rule := range []struct {
		name  string
		value float64
	}{{"wading depth", r.MaxWade}, {"step height", r.MaxStep}, {"drop height", r.MaxDrop}, {"climb cost", r.ClimbCost}} {
		if !(rule.value >= 0 && geom.Finite(rule.value)) {
			return fmt.Errorf("the %s %g is not a finite number from 0 up", rule.name, rule.value)
		}
	}
	return nil
}

func newTerrain(layout geom.Layout, rules Rules, cell func(column, row int) Cell) (*terrain, error) {
	if err := layout.Validate(); err != nil {
		return nil, err
	}
	rules = rules.WithDefaults()
	if err := rules.validate(); err != nil {
		return nil, err
	}
	t := &terrain{layout: layout, rules: rules, stride: int32(layout.Columns + 2)}
	t.size = t.stride * int32(layout.Rows+2)
	for d := range t.offsets {
		t.offsets[d] = stepZ[d]*t.stride + stepX[d]
	}
	origin := max(math.Abs(layout.Origin.X), math.Abs(layout.Origin.Z))
	t.tolerance = 1e-9 + float64(origin/layout.CellSize*2e-15)
	s := walkableRange{cheapest: MaxCost, lowest: math.Inf(1), highest: math.Inf(-1)}
	if err := t.read(&s, cell); err != nil {
		return nil, err
	}
	return t, t.setCellCosts(&s)
}

// walkableRange is what reading the cells found out about the walkable ones.
type walkableRange struct {
	costs                              []float64 // nil when all are 1
	cheapest, dearest, lowest, highest float64
}

func (t *terrain) read(s *walkableRange, cell func(column, row int) Cell) error {
	t.solid = newBitset(t.size)
	t.solid.fill()
	for row := range t.layout.Rows {
		for column := range t.layout.Columns {
			c := cell(column, row)
			c.Cost = cmp.Or(c.Cost, 1)
			if !(math.Abs(c.Height) <= geom.MaxCoordinate) {
				return fmt.Errorf("column %d of row %d: height %g is out of range", column, row, c.Height)
			}
			if !(c.Cost >= MinCost && c.Cost <= MaxCost) {
				return fmt.Errorf("column %d of row %d: cost %g is not between %g and %d",
					column, row, c.Cost, MinCost, MaxCost)
			}
			if row == 0 && column == 0 {
				t.flat = c.Height
			}
			t.store(s, t.index(column, row), c)
		}
	}
	return nil
}

func (t *terrain) store(s *walkableRange, at int32, c Cell) {
	t.setSparse(&t.heights, t.flat, at, c.Height)
	if c.Solid || t.rules.WaterLevel-c.Height > t.rules.MaxWade+heightSlack {
		return
	}
	t.setSparse(&s.costs, 1, at, c.Cost)
	t.solid.set(at, false)
	t.walkable++
	s.cheapest, s.dearest = min(s.cheapest, c.Cost), max(s.dearest, c.Cost)
	s.lowest, s.highest = min(s.lowest, c.Height), max(s.highest, c.Height)
}

// setSparse sets an element of a table that stays nil while all are usual.
func (t *terrain) setSparse(table *[]float64, usual float64, at int32, value float64) {
	if value == usual {
		return
	}
	if *table == nil {
		*table = make([]float64, t.size)
		for i := range *table {
			(*table)[i] = usual
		}
	}
	(*table)[at] = value
}

// setCellCosts turns costs and heights into search units, in which the cheapest ground
// costs straightUnits a cell.
func (t *terrain) setCellCosts(s *walkableRange) error {
	t.unitCost = s.cheapest * t.layout.CellSize / straightUnits
	t.dearestPath = int64(t.walkable+2) * diagonalUnits
	if t.walkable == 0 || s.cheapest == s.dearest && s.lowest == s.highest {
		return nil
	}
	perMetre := t.rules.ClimbCost / 2 / t.unitCost
	if !((s.highest-s.lowest)*perMetre < math.MaxInt32) {
		return fmt.Errorf("walkable heights from %g to %g are too far apart: with these costs and cells the limit is %.6g",
			s.lowest, s.highest, math.MaxInt32/perMetre)
	}
	t.dearestPath = int64(t.walkable+2) * (int64(s.dearest/s.cheapest+1)*diagonalUnits + int64((s.highest-s.lowest)*perMetre) + 2)
	t.cellCosts = make([]cellCost, t.size)
	for at := range t.size {
		if t.solid.has(at) {
			continue
		}
		cost := 1.0
		if s.costs != nil {
			cost = s.costs[at]
		}
		t.cellCosts[at] = cellCost{
			half:  int32(math.Round(cost / s.cheapest * (straightUnits / 2))),
			level: int32(math.Round((t.height(at) - s.lowest) * perMetre)),
		}
		for _, offset := range t.offsets[:2] {
			next := at + offset
			t.oneWay = t.oneWay || !t.solid.has(next) && t.canStep(at, next) != t.canStep(next, at)
			t.hasLedges = t.hasLedges || t.isLedge(at, next)
		}
	}
	return nil
}

func (t *terrain) uniform() bool { return t.cellCosts == nil }

func (t *terrain) cellCost(at int32) cellCost {
	if t.uniform() {
		return cellCost{half: straightUnits / 2}
	}
	return t.cellCosts[at]
}

func (t *terrain) height(at int32) float64 {
	if t.heights == nil {
		return t.flat
	}
	return t.heights[at]
}

// canStep reports whether the heights of two cells allow a move between them.
func (t *terrain) canStep(from, to int32) bool {
	rise := t.height(to) - t.height(from)
	return rise <= t.rules.MaxStep+heightSlack && -rise <= t.rules.MaxDrop+heightSlack
}

func (t *terrain) index(column, row int) int32 { return int32(row+1)*t.stride + int32(column+1) }

// place returns the column and row of a cell.
func (t *terrain) place(at int32) (column, row int32) {
	row = int32(uint32(at) / uint32(t.stride))
	return at - row*t.stride - 1, row - 1
}

// center returns the middle of a cell, on the ground.
func (t *terrain) center(at int32) geom.Vec3 {
	column, row := t.place(at)
	p := t.layout.Center(int(column), int(row))
	p.Y = t.height(at)
	return p
}

// gridPoint is a position in cells from the origin, and the cell that it lies in.
type gridPoint struct {
	x, z float64
	cell int32 // offGrid when there is none
}

// offGrid is a cell of the solid border.
const offGrid = 0

func (t *terrain) locate(p geom.Vec3) gridPoint {
	l := &t.layout // Local would copy it
	return t.pointAt((p.X-l.Origin.X)/l.CellSize, (p.Z-l.Origin.Z)/l.CellSize)
}

func (t *terrain) pointAt(x, z float64) gridPoint {
	if x >= 0 && z >= 0 && x < float64(t.layout.Columns) && z < float64(t.layout.Rows) {
		return gridPoint{x, z, t.index(int(x), int(z))}
	}
	return gridPoint{x, z, offGrid}
}

// position is the reverse of locate, with Y on the ground.
func (t *terrain) position(s gridPoint) geom.Vec3 {
	l := &t.layout
	return geom.Vec3{X: l.Origin.X + float64(s.x*l.CellSize), Y: t.height(s.cell), Z: l.Origin.Z + float64(s.z*l.CellSize)}
}
