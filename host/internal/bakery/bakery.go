// Package bakery keeps a level's triangles, and the ground that is baked from them for each
// size of body. Any goroutine may ask it.
package bakery

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"slices"
	"sync"

	"github.com/npchost/npchost/abi/geom"
	"github.com/npchost/npchost/host/internal/space"
	"github.com/npchost/npchost/navcore"
	"github.com/npchost/npchost/navcore/bake"
	"github.com/npchost/npchost/navcore/mesh"
	"github.com/npchost/npchost/perceptcore"
)

// MaxTriangles is how many a level may have.
const MaxTriangles = 4_000_000

// Source is all that decides a level's ground.
type Source struct {
	Triangles, NavMesh []geom.Triangle
	// Rules has no size of body.
	Rules bake.Rules
	// baked holds the ground that came in a file, which an earlier release may have baked.
	baked map[size]*mesh.Plan
}

type size struct{ Radius, Headroom float64 }

// Cache keeps bytes under keys, and may lose or damage any.
type Cache interface {
	Load(key string) []byte
	Store(key string, data []byte)
}

// Options do not change what is baked. Cache and Allow may be nil.
type Options struct {
	bake.Options
	Cache Cache
	// Allow is told of the work in each step before that is taken.
	Allow func(work int64) error
}

func (o *Options) allow(work func() int64) error {
	if o.Allow == nil {
		return nil
	}
	return o.Allow(work())
}

// allowedDepth keeps a bake's time in step with its count of cells.
const allowedDepth = 64

// workPerTriangle is that of reading and sorting one.
const workPerTriangle = 32

// joiningWork allows for polygons that all lie over each other, so that each side meets every other.
func joiningWork(plan *mesh.Plan) int64 {
	corners := int64(len(plan.Corners))
	return corners*corners/128 + workPerTriangle*(corners+int64(len(plan.Ledges))) + int64(len(plan.Heights))
}

// Bakery bakes a source on demand.
type Bakery struct {
	*Source
	// Digest tells sources apart. It is part of the save format.
	Digest  [sha256.Size]byte
	Bounds  geom.Rect
	options Options
	scenery func() *perceptcore.Scenery
	plans   memo[*mesh.Plan]
}

// memo makes each size's value once.
type memo[T any] struct{ values sync.Map }

func (m *memo[T]) get(key size, produce func() (T, error)) (T, error) {
	once, known := m.values.Load(key)
	if !known {
		once, _ = m.values.LoadOrStore(key, sync.OnceValues(produce))
	}
	return once.(func() (T, error))()
}

// New refuses a source that is past the limits, and bakes nothing yet.
func New(source *Source, options Options) (*Bakery, error) {
	if count := len(source.Triangles) + len(source.NavMesh); count > MaxTriangles {
		return nil, fmt.Errorf("the level has %d triangles, and the limit is %d", count, MaxTriangles)
	} else if count == 0 {
		return nil, errors.New("the level has no triangles")
	}
	if err := options.allow(func() int64 { return workPerTriangle * int64(len(source.Triangles)+len(source.NavMesh)) }); err != nil {
		return nil, err
	}
	all := source.Triangles
	if len(source.NavMesh) > 0 {
		all = slices.Concat(all, source.NavMesh)
	}
	bounds, err := bake.Bounds(all)
	if err = errors.Join(err, source.Rules.Validate()); err != nil {
		return nil, err
	}
	if options.Allow != nil { // the verdict must not depend on what is in the cache
		options.MaxDepth, options.Cache = allowedDepth, nil
	}
	b := &Bakery{Source: source, Digest: sha256.Sum256(source.appendTo(nil)), Bounds: bounds, options: options}
	b.scenery = sync.OnceValue(func() *perceptcore.Scenery {
		if len(source.Triangles) == 0 { // its floors at least stop sight
			return perceptcore.NewScenery(source.NavMesh)
		}
		return perceptcore.NewScenery(source.Triangles)
	})
	return b, nil
}

// sizeOf returns the one size that stands for all on an engine's mesh.
func (b *Bakery) sizeOf(class space.Walker) size {
	if len(b.NavMesh) > 0 {
		return size{}
	}
	return size{class.Radius, class.Headroom}
}

// Meshes returns the level with some links, baked for a body of the default size.
func (b *Bakery) Meshes(links []navcore.Link) (_ *space.Meshes, err error) {
	var made memo[*mesh.Mesh]
	m := &space.Meshes{Bounds: b.Bounds, For: func(class space.Walker) (*mesh.Mesh, error) {
		return made.get(b.sizeOf(class), func() (*mesh.Mesh, error) {
			plan, err := b.plan(b.sizeOf(class))
			if err == nil {
				err = b.options.allow(func() int64 { return joiningWork(plan) })
			}
			if err != nil {
				return nil, err
			}
			return mesh.New(plan, links)
		})
	}}
	var sight sync.WaitGroup
	if b.options.Workers != 1 {
		sight.Go(func() {
			defer func() { _ = recover() }() // the call below panics again, where a game can recover
			b.scenery()
		})
	}
	m.Usual, err = m.For(space.UsualClass())
	sight.Wait()
	if m.Scenery = b.scenery(); err == nil && m.Usual.Len() == 0 {
		err = errors.New("there is no ground to stand on: check the level's scale, which way is up, and that its floors face up")
	}
	return m, err
}

func (b *Bakery) plan(body size) (*mesh.Plan, error) {
	return b.plans.get(body, func() (*mesh.Plan, error) {
		switch {
		case len(b.NavMesh) > 0:
			return mesh.PlanOf(b.NavMesh, b.Rules.MaxStep), nil
		case b.baked[body] != nil:
			return b.baked[body], nil
		}
		rules := b.Rules
		rules.Radius, rules.Headroom = body.Radius, body.Headroom
		if err := b.options.allow(func() int64 { return bake.Work(b.Triangles, rules) }); err != nil {
			return nil, err
		}
		key := fmt.Sprintf("%x", sha256.Sum256(fmt.Append(b.Digest[:len(b.Digest):len(b.Digest)], body, bake.Revision)))
		if plan := b.cached(key); plan != nil {
			return plan, nil
		}
		plan, err := bake.Bake(b.Triangles, rules, b.options.Options)
		if err == nil && b.options.Cache != nil {
			b.options.Cache.Store(key, pack(plan.Append([]byte(key))))
		}
		return plan, err
	})
}

// cached returns nil for anything but a sound entry.
func (b *Bakery) cached(key string) *mesh.Plan {
	if b.options.Cache == nil {
		return nil
	}
	data, err := unpack(b.options.Cache.Load(key))
	if err != nil || len(data) < len(key) || string(data[:len(key)]) != key {
		return nil
	}
	plan, _, err := mesh.ReadPlan(data[len(key):])
	if err != nil {
		return nil
	}
	return plan
}
