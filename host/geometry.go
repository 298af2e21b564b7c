package host

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/npchost/npchost/abi/geom"
	"github.com/npchost/npchost/host/internal/bakery"
	"github.com/npchost/npchost/host/internal/space"
	"github.com/npchost/npchost/navcore"
	"github.com/npchost/npchost/navcore/bake"
	"github.com/npchost/npchost/navcore/mesh"
)

// Geometry describes a level of triangles, which may have several floors. It is in metres,
// with y up. A zero rule takes its default, so use [navcore.None] for none.
type Geometry struct {
	// Triangles stop sight and sound, and the ground is baked from them.
	Triangles []geom.Triangle
	// NavMesh is ground that an engine has baked. With it nothing is baked, and bodies of every
	// size walk on it.
	NavMesh  []geom.Triangle
	MaxSlope float64 // in degrees (45)
	MaxStep  float64 // the highest step that is walked up or down (0.55)
	MaxDrop  float64 // the highest ledge that is dropped from (2)
	MaxJump  float64 // the widest gap that is jumped (none)
}

// WithDefaults fills in the rules that are zero.
func (g Geometry) WithDefaults() Geometry {
	defaults := navcore.Rules{MaxStep: g.MaxStep, MaxDrop: g.MaxDrop}.WithDefaults()
	g.MaxSlope, g.MaxStep, g.MaxDrop, g.MaxJump = cmp.Or(g.MaxSlope, 45), defaults.MaxStep, defaults.MaxDrop, plainZero(g.MaxJump)
	return g
}

// BakeOptions say how a level is baked. They do not change it.
type BakeOptions struct {
	// Workers is how many goroutines bake. 0 means one for each processor.
	Workers int
	// Progress, if not nil, is told as a bake goes on, by one goroutine at a time.
	Progress func(done, total int)
	// Cache, if not nil, keeps bakes for later runs.
	Cache BakeCache
	// Allow, if not nil, may refuse a stranger's level. It is asked before each piece of work, whose
	// unit is about what a bake spends on one of its cells. With it there is no cache, and at most
	// 64 surfaces may lie over one point.
	Allow func(work int64) error
}

// BakeCache keeps bytes under keys that are safe as file names. It may lose or damage any.
type BakeCache interface {
	Load(key string) []byte
	Store(key string, data []byte)
}

// BodySize is what a mesh is baked for.
type BodySize struct{ Radius, Headroom float64 }

func (s BodySize) walker() space.Walker { return space.NewWalker(s.Radius, s.Headroom) }

// Size returns the room that the NPC needs.
func (n NPC) Size() BodySize {
	return BodySize{orDefault(n.Radius, defaultRadius), orDefault(n.Headroom, space.UsualHeadroom)}
}

// Size returns the room that the player needs.
func (p Player) Size() BodySize { return NPC{Radius: p.Radius}.Size() }

// NewMeshLevel builds a level, and bakes it for a body of the default size. Any other size is
// baked when a world first has such a body, or by [Level.Mesh].
func NewMeshLevel(g Geometry, options BakeOptions) (*Level, error) {
	g = g.WithDefaults()
	source := &bakery.Source{
		Triangles: slices.Clone(g.Triangles), NavMesh: slices.Clone(g.NavMesh),
		Rules: bake.Rules{MaxSlope: g.MaxSlope, MaxStep: g.MaxStep, MaxDrop: g.MaxDrop, MaxJump: g.MaxJump},
	}
	return levelOf(source, options)
}

// IsBakedLevel reports whether data begins as what [Level.Baked] writes.
func IsBakedLevel(data []byte) bool { return bakery.IsFile(data) }

// ReadBakedLevel takes back what [Level.Baked] wrote.
func ReadBakedLevel(data []byte, options BakeOptions) (*Level, error) {
	source, err := bakery.Decode(data)
	if err != nil {
		return nil, err
	}
	return levelOf(source, options)
}

func levelOf(source *bakery.Source, options BakeOptions) (*Level, error) {
	b, err := bakery.New(source, bakery.Options{
		Options: bake.Options{Workers: options.Workers, Progress: options.Progress}, Cache: options.Cache, Allow: options.Allow,
	})
	if err != nil {
		return nil, err
	}
	l := &Level{bakery: b, digest: [8]byte(b.Digest[:]), rules: navcore.Rules{MaxStep: source.Rules.MaxStep, MaxDrop: source.Rules.MaxDrop}.WithDefaults()}
	size := b.Bounds.To.Sub(b.Bounds.From)
	side := max(1, math.Ceil(max(size.X, size.Z)/1024))
	l.layout = geom.Layout{Columns: max(1, int(math.Ceil(size.X/side))), Rows: max(1, int(math.Ceil(size.Z/side))), CellSize: side, Origin: geom.XZ(b.Bounds.From.X, b.Bounds.From.Z)}
	if l.meshes, err = b.Meshes(nil); err != nil {
		return nil, err
	}
	return l, nil
}

var errNoMesh = errors.New("the level is a grid, which is not baked")

// Baked returns a file that holds the level, without its links, and its ground for each size
// of body. With no sizes it holds only the ground that the level was read with.
func (l *Level) Baked(sizes ...BodySize) ([]byte, error) {
	if l.bakery == nil {
		return nil, errNoMesh
	}
	var classes []space.Walker
	for _, size := range sizes {
		classes = append(classes, space.MeshClass(size.walker()))
	}
	return l.bakery.Encode(classes)
}

// Geometry returns what a level of triangles was built from, with the defaults filled in, or
// nil for a grid. Do not change its lists.
func (l *Level) Geometry() *Geometry {
	if l.bakery == nil {
		return nil
	}
	s := l.bakery.Source
	return &Geometry{s.Triangles, s.NavMesh, s.Rules.MaxSlope, s.Rules.MaxStep, s.Rules.MaxDrop, s.Rules.MaxJump}
}

// Mesh returns the ground for a size of body, and bakes it if need be. Call it while a game
// loads for each size that will spawn later, or that spawn has to wait for the bake.
func (l *Level) Mesh(size BodySize) (*mesh.Mesh, error) {
	if l.meshes == nil {
		return nil, errNoMesh
	}
	return l.meshes.For(space.MeshClass(size.walker()))
}

// Floors returns the height of each floor over a point, lowest first. A grid has one.
func (l *Level) Floors(p geom.Vec3) []float64 {
	if l.meshes == nil {
		return []float64{l.grid.Ground(p)}
	}
	return l.meshes.Floors(p)
}

// OnGround returns a point at the height of its floor, which is the nearest in height.
func (l *Level) OnGround(p geom.Vec3) geom.Vec3 {
	if l.meshes == nil {
		p.Y = l.grid.Ground(p)
		return p
	}
	return l.meshes.OnGround(p)
}

// OnOnlyFloor returns a point that was given no height, on the one floor there. Over several
// floors it returns an error that lists them.
func (l *Level) OnOnlyFloor(p geom.Vec3) (geom.Vec3, error) {
	floors := l.Floors(p)
	if len(floors) == 0 {
		return l.OnGround(p), nil
	}
	p.Y = floors[0]
	if len(floors) == 1 {
		return p, nil
	}
	heights := make([]string, len(floors))
	for i, height := range floors {
		heights[i] = fmt.Sprint(plainZero(math.Round(height*100) / 100))
	}
	last := len(heights) - 1
	return p, fmt.Errorf("(%g, %g) has floors at the heights %s and %s; write [x, y, z] to choose one", p.X, p.Z, strings.Join(heights[:last], ", "), heights[last])
}

// Footing returns the area that a closed door blocks, on its floor.
func (l *Level) Footing(d Door) geom.Rect {
	area := geom.Rect{From: d.From, To: d.To}
	if l.meshes == nil {
		return area
	}
	return l.meshes.Footing(area)
}
