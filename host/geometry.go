package host

import (
	"cmp"
	"errors"
	"math"
	"slices"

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

// BakeOptions say how a level is baked. They do not change it.
type BakeOptions struct {
	// Workers is how many goroutines bake. 0 means one for each processor.
	Workers int
	// Progress, if not nil, is told as a bake goes on, by one goroutine at a time.
	Progress func(done, total int)
	// Cache, if not nil, keeps bakes for later runs.
	Cache BakeCache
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
	defaults := navcore.Rules{MaxStep: g.MaxStep, MaxDrop: g.MaxDrop}.WithDefaults()
	source := &bakery.Source{
		Triangles: slices.Clone(g.Triangles), NavMesh: slices.Clone(g.NavMesh),
		Rules: bake.Rules{MaxSlope: cmp.Or(g.MaxSlope, 45), MaxStep: defaults.MaxStep, MaxDrop: defaults.MaxDrop, MaxJump: g.MaxJump + 0},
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
	b, err := bakery.New(source, bake.Options{Workers: options.Workers, Progress: options.Progress}, options.Cache)
	if err != nil {
		return nil, err
	}
	l := &Level{bakery: b, digest: [8]byte(b.Digest[:]), rules: navcore.Rules{MaxStep: source.Rules.MaxStep, MaxDrop: source.Rules.MaxDrop}.WithDefaults()}
	size := b.Bounds.To.Sub(b.Bounds.From)
	side := max(1, math.Ceil(max(size.X, size.Z)/1024))
	l.layout = geom.Layout{Columns: max(1, int(math.Ceil(size.X/side))), Rows: max(1, int(math.Ceil(size.Z/side))), CellSize: side, Origin: geom.XZ(b.Bounds.From.X, b.Bounds.From.Z)}
	l.meshes, err = b.Meshes(nil)
	return l, err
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
