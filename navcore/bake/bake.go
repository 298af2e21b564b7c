// Package bake makes a navigation mesh from a level's triangles.
//
// The level is cut into square tiles, which are baked apart and in parallel. Each stage of a
// tile turns one plain structure into the next:
//
//	triangles -> solids -> floors -> layers -> loops -> polygons, heights and ledges
//
// Only the first stage and the last use fractions, and they round alike on every processor.
package bake

import (
	"cmp"
	"fmt"
	"math"
	"runtime"
	"sync"
	"sync/atomic"

	"github.com/npchost/npchost/abi/geom"
	"github.com/npchost/npchost/navcore/mesh"
)

// Revision rises when the same triangles bake to another plan, so that caches can tell.
const Revision = 1

// CellSize is the side of a bake's cells, in metres. Heights are kept to the millimetre.
const CellSize = 0.125

// Limits on what is baked.
const (
	MaxSide     = 8192      // metres, on any axis
	MaxDistance = 1_000_000 // metres from the origin
	// MaxArea bounds the triangles as seen from above, in square metres, with a cell's width along each side.
	MaxArea   = 6_000_000
	MaxRadius = 8
	MaxJump   = 16
	// MaxDepth is how many surfaces may lie over one point. A bake's time grows with their square.
	MaxDepth = 128
)

// Rules say where a body can go. No field has a default.
type Rules struct {
	Radius, Headroom float64
	// MaxSlope is in degrees.
	MaxSlope float64
	// MaxStep is walked up and down. A ledge up to MaxDrop is dropped from, and a gap up to
	// MaxJump is jumped.
	MaxStep, MaxDrop, MaxJump float64
}

// Options say how to work. They do not change the result.
type Options struct {
	// Workers is how many goroutines bake. 0 means one for each processor.
	Workers int
	// Progress, if not nil, is told of each tile, by one goroutine at a time.
	Progress func(done, total int)
	// MaxDepth, if not 0, stands in place of the package's.
	MaxDepth int
}

// Validate refuses rules that cannot be baked.
func (r Rules) Validate() error {
	for _, rule := range []struct {
		name        string
		value, most float64
	}{
		{"a body's radius", r.Radius, MaxRadius}, {"a body's headroom", r.Headroom, MaxSide}, {"the steepest slope", r.MaxSlope, 85},
		{"the highest step", r.MaxStep, MaxSide}, {"the deepest drop", r.MaxDrop, geom.MaxCoordinate}, {"the widest jump", r.MaxJump, MaxJump},
	} {
		if !(rule.value >= 0 && rule.value <= rule.most) {
			return fmt.Errorf("on a mesh %s must be from 0 to %g, but it is %g", rule.name, rule.most, rule.value)
		}
	}
	return nil
}

// BakedRadius returns the radius that a body is baked as: the next multiple of 0.025 m. It is
// at least two cells, which keeps a simplified outline out of the walls.
func BakedRadius(radius float64) float64 {
	return max(math.Ceil(float64(radius*40)-1e-6)/40, 2*CellSize)
}

// tileSide is in cells.
const tileSide = 128

// measures is the rules in cells and millimetres.
type measures struct {
	erosion, jump, border int
	headroom, step, drop  int32
	// steepest is the most that ground may rise over two cells.
	steepest int32
	// leastUp is the least upward part of a walkable triangle's normal.
	leastUp   float64
	radius    float64 // in metres
	hasLedges bool
}

func millimetres(metres float64) int32 { return int32(math.Floor(float64(metres*1000) + 0.5)) }

func (r Rules) measures() measures {
	slope := geom.Direction(r.MaxSlope)
	rise := millimetres(CellSize*slope.Z/slope.X) + 2
	m := measures{
		radius: BakedRadius(r.Radius), erosion: int(math.Ceil(BakedRadius(r.Radius) / CellSize)), jump: int(r.MaxJump / CellSize), leastUp: slope.X - 1e-6,
		headroom: max(millimetres(r.Headroom), 300), step: max(millimetres(r.MaxStep), rise), drop: millimetres(min(r.MaxDrop, MaxSide)),
	}
	m.steepest, m.hasLedges = max(m.step, 2*rise), m.drop > m.step || m.jump > 0
	m.border = m.erosion + max(heightMargin+1, neckMargin)
	if m.hasLedges {
		m.border = max(m.border, m.probeLength()+1)
	}
	return m
}

// Bake returns the ground on which a body's centre may be. The plan has no polygons if the
// body fits nowhere.
func Bake(triangles []geom.Triangle, rules Rules, options Options) (*mesh.Plan, error) {
	if err := rules.Validate(); err != nil {
		return nil, err
	}
	m := rules.measures()
	tiles, err := sortIntoTiles(triangles, m.border)
	if err != nil {
		return nil, err
	}
	parts, refusals := make([]mesh.Plan, len(tiles)), make([]error, len(tiles))
	var next atomic.Int64
	var group sync.WaitGroup
	var reporting sync.Mutex
	var panicked atomic.Pointer[any]
	done := 0
	report := func() {
		reporting.Lock()
		defer reporting.Unlock()
		done++
		options.Progress(done, len(tiles))
	}
	for range min(cmp.Or(options.Workers, runtime.GOMAXPROCS(0)), len(tiles)) {
		group.Go(func() {
			defer func() {
				if cause := recover(); cause != nil {
					panicked.Store(&cause)
				}
			}()
			oven := oven{measures: m, triangles: triangles}
			for i := next.Add(1) - 1; i < int64(len(tiles)); i = next.Add(1) - 1 {
				refusals[i] = oven.bake(&tiles[i], &parts[i], cmp.Or(options.MaxDepth, MaxDepth))
				if refusals[i] != nil { // the tiles before it are all under way, so the first error is the same
					next.Store(int64(len(tiles)))
				}
				if options.Progress != nil {
					report()
				}
			}
		})
	}
	group.Wait()
	if cause := panicked.Load(); cause != nil {
		panic(*cause) // here a game in the same process can recover it
	}
	if err := cmp.Or(refusals...); err != nil {
		return nil, err
	}
	plan := join(parts)
	plan.Seam = float64(min(m.headroom, 1800)) / 2000
	return plan, nil
}

// oven holds one goroutine's memory, which each tile uses again.
type oven struct {
	measures
	triangles []geom.Triangle
	solids    solids
	floors    floors
	layers    layers
	tracer    tracer
	divider   divider
	relief    relief
}

func (o *oven) bake(t *tile, plan *mesh.Plan, maxDepth int) error {
	o.solids.begin(t.frame)
	for _, index := range t.triangles {
		o.solids.add(&o.triangles[index], o.leastUp)
		if o.solids.deepest > maxDepth {
			break
		}
	}
	if err := o.solids.checkDepth(maxDepth); err != nil {
		return err
	}
	o.floors.find(&o.solids, &o.measures)
	o.floors.measureClearance()
	o.floors.erode(o.erosion, o.openNecks(t))
	for _, layer := range o.layers.split(&o.floors) {
		loops := o.tracer.trace(&o.floors, layer)
		if len(loops) == 0 {
			continue
		}
		simplify(loops)
		for _, polygon := range o.divider.divide(loops) {
			o.relief.measure(&o.floors, polygon)
			o.relief.addPolygon(plan, t.frame, polygon)
			if o.hasLedges {
				plan.Ledges = o.findLedges(plan.Ledges, polygon)
			}
		}
	}
	return nil
}

func join(parts []mesh.Plan) *mesh.Plan {
	whole := &mesh.Plan{}
	for i := range parts {
		part := &parts[i]
		for _, polygon := range part.Polygons {
			if polygon.Patch > 0 {
				polygon.Patch += int32(len(whole.Patches))
			}
			whole.Polygons = append(whole.Polygons, polygon)
		}
		whole.Corners, whole.Ledges = append(whole.Corners, part.Corners...), append(whole.Ledges, part.Ledges...)
		whole.Patches, whole.Heights = append(whole.Patches, part.Patches...), append(whole.Heights, part.Heights...)
	}
	return whole
}
