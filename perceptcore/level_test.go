package perceptcore

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/npchost/npchost/abi/geom"
)

var (
	inf  = math.Inf(1)
	wall = Cell{Cover: inf, StopsSound: true}
	// oddFloats are the numbers that careless code trips over.
	oddFloats = []float64{0, 1, 2.5, -3, 5e-324, 1e-9, 1e8, -1e8, 1e12, -1e12, 1e19, 1e300, -math.MaxFloat64, inf, -inf, math.NaN()}
)

func seeded(seed uint64) *rand.Rand { return rand.New(rand.NewPCG(seed, 0)) }

func pick[T any](r *rand.Rand, from ...T) T { return from[r.IntN(len(from))] }

func xyz(x, y, z float64) geom.Vec3 { return geom.Vec3{X: x, Y: y, Z: z} }

func area(x0, z0, x1, z1 float64) geom.Rect {
	return geom.Rect{From: geom.XZ(x0, z0), To: geom.XZ(x1, z1)}
}

// level is the plain form of a map that the reference answers are worked out on.
type level [][]Cell

func newLevel(columns, rows int, cell func(column, row int) Cell) level {
	l := make(level, rows)
	for row := range l {
		for column := range columns {
			l[row] = append(l[row], cell(column, row))
		}
	}
	return l
}

func drawn(rows ...string) level {
	legend := map[byte]Cell{
		'#': wall, 'g': {StopsSound: true}, 's': {Cover: inf}, 'c': {Cover: 1}, '^': {Height: 2}, '~': {Height: -2},
	}
	return newLevel(len(rows[0]), len(rows), func(column, row int) Cell { return legend[rows[row][column]] })
}

func scatteredWalls(r *rand.Rand, columns, rows int, share float64) level {
	return newLevel(columns, rows, func(int, int) Cell {
		if r.Float64() < share {
			return wall
		}
		return Cell{}
	})
}

func roughLevel(r *rand.Rand, columns, rows int) level {
	share := pick(r, 0.1, 0.3, 0.6)
	return newLevel(columns, rows, func(int, int) Cell {
		if r.Float64() > share {
			return Cell{}
		}
		return pick(r, wall, wall, Cell{Cover: inf}, Cell{StopsSound: true}, Cell{Cover: 1}, Cell{Height: 1.5},
			Cell{Height: 0.5, Cover: 1.5}, Cell{Height: -1}, Cell{Height: -1, Cover: 0.5})
	})
}

func (l level) at(column, row int) (Cell, bool) {
	if row < 0 || row >= len(l) || column < 0 || column >= len(l[0]) {
		return Cell{}, false
	}
	return l[row][column], true
}

// anywhere returns a point on a lattice of some fineness, in the level or near it.
func (l level) anywhere(r *rand.Rand, perCell int) geom.Vec3 {
	coordinate := func(cells int) float64 { return float64(r.IntN((cells+2)*perCell+1)-perCell) / float64(perCell) }
	return geom.XZ(coordinate(len(l[0])), coordinate(len(l)))
}

func (l level) build(t testing.TB) *Map { return l.buildAt(t, geom.Vec3{}, 1) }

func (l level) buildAt(t testing.TB, origin geom.Vec3, cellSize float64) *Map {
	t.Helper()
	layout := geom.Layout{Columns: len(l[0]), Rows: len(l), CellSize: cellSize, Origin: origin}
	m, err := NewMap(layout, func(column, row int) Cell { return l[row][column] })
	if err != nil {
		t.Fatal(err)
	}
	return m
}

// disguise moves, scales, mirrors and turns a whole scene.
type disguise struct {
	level              level
	origin             geom.Vec3
	scale              float64
	flipX, flipZ, swap bool
}

func randomDisguise(r *rand.Rand, l level) disguise {
	return disguise{
		l, geom.XZ(pick(r, 0, 0.1, -77.7, 1e6/3), pick(r, 0, -0.3, 1234.56, -1e7/7)), pick(r, 1, 0.1, 0.7, 3),
		r.IntN(2) == 0, r.IntN(2) == 0, r.IntN(2) == 0,
	}
}

func (d disguise) inCells(p geom.Vec3) geom.Vec3 {
	if d.flipX {
		p.X = float64(len(d.level[0])) - p.X
	}
	if d.flipZ {
		p.Z = float64(len(d.level)) - p.Z
	}
	if d.swap {
		p.X, p.Z = p.Z, p.X
	}
	return p
}

func (d disguise) point(p geom.Vec3) geom.Vec3 {
	p = d.inCells(p)
	return xyz(d.origin.X+p.X*d.scale, p.Y, d.origin.Z+p.Z*d.scale)
}

func (d disguise) facing(degrees float64) float64 {
	if d.flipX {
		degrees = 180 - degrees
	}
	if d.flipZ {
		degrees = -degrees
	}
	if d.swap {
		degrees = 90 - degrees
	}
	return degrees
}

func (d disguise) build(t testing.TB) *Map {
	columns, rows := len(d.level[0]), len(d.level)
	if d.swap {
		columns, rows = rows, columns
	}
	l := newLevel(columns, rows, func(int, int) Cell { return Cell{} })
	for row := range d.level {
		for column, cell := range d.level[row] {
			p := d.inCells(geom.XZ(float64(column)+0.5, float64(row)+0.5))
			l[int(p.Z)][int(p.X)] = cell
		}
	}
	return l.buildAt(t, d.origin, d.scale)
}
