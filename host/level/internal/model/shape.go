package model

import (
	"errors"
	"fmt"

	"github.com/npchost/npchost/abi/geom"
)

// The modes of a primitive. Those before modeTriangles are points and lines.
const (
	modeTriangles = 4
	modeStrip     = 5
	modeFan       = 6
)

// shape is a mesh whose accessors have been checked.
type shape struct {
	surfaces  []surface
	triangles int
	weights   []float64
}

// surface is a primitive that has triangles.
type surface struct {
	positions, indices *column
	targets            []*column // nil for a morph target that moves nothing
	mode, triangles    int
}

func (r *gltfReader) shape(index int) (*shape, error) {
	if s := r.shapes[index]; s != nil {
		return s, nil
	}
	m, err := entry("meshes", r.Meshes, index)
	if err != nil {
		return nil, err
	}
	s := &shape{weights: m.Weights}
	for i := range m.Primitives {
		surface, err := r.surface(&m.Primitives[i])
		if err != nil {
			return nil, at("meshes", index, err)
		}
		if s.triangles += surface.triangles; s.triangles > MaxTriangles {
			return nil, at("meshes", index, errTooManyTriangles)
		}
		if surface.triangles > 0 {
			s.surfaces = append(s.surfaces, surface)
		}
	}
	r.shapes[index] = s
	return s, nil
}

func (r *gltfReader) surface(p *primitive) (s surface, err error) {
	s.mode = modeTriangles
	if p.Mode != nil {
		s.mode = *p.Mode
	}
	if s.mode < 0 || s.mode > modeFan {
		return s, fmt.Errorf("%d is not the mode of a primitive", s.mode)
	}
	if s.mode < modeTriangles || p.Attributes.Position == nil {
		return s, nil
	}
	if s.positions, err = r.column(p.Attributes.Position, "VEC3"); err != nil {
		return s, err
	}
	if p.Extensions.Draco != nil && s.positions.data == nil {
		return s, checkExtension(dracoExtension)
	}
	if s.indices, err = r.column(p.Indices, "SCALAR"); err != nil {
		return s, err
	}
	corners := s.positions.count
	if s.indices != nil {
		if !s.indices.isIndex || s.indices.normalized {
			return s, errors.New("indices must be unsigned integers")
		}
		corners = s.indices.count
	}
	s.triangles = max(corners-2, 0)
	if s.mode == modeTriangles {
		if corners%3 != 0 {
			return s, fmt.Errorf("%d corners do not make whole triangles", corners)
		}
		s.triangles = corners / 3
	}
	for _, target := range p.Targets {
		moves, err := r.column(target.Position, "VEC3")
		if err != nil {
			return s, err
		}
		if moves != nil && moves.count != s.positions.count {
			return s, fmt.Errorf("a morph target has %d positions for %d vertices", moves.count, s.positions.count)
		}
		s.targets = append(s.targets, moves)
	}
	return s, nil
}

// corners returns the places of a triangle's corners in the primitive's list.
func (s *surface) corners(triangle int) [3]int {
	switch s.mode {
	case modeStrip:
		return [3]int{triangle, triangle + 1 + triangle%2, triangle + 2 - triangle%2}
	case modeFan:
		return [3]int{triangle + 1, triangle + 2, 0}
	}
	return [3]int{3 * triangle, 3*triangle + 1, 3*triangle + 2}
}

func (s *surface) position(corner int, weights []float64) (geom.Vec3, error) {
	vertex := corner
	if s.indices != nil {
		var index [1]float64
		s.indices.read(corner, index[:])
		vertex = int(index[0])
	}
	if vertex >= s.positions.count {
		return geom.Vec3{}, fmt.Errorf("its mesh uses vertex %d of only %d", vertex, s.positions.count)
	}
	p := s.positions.vector(vertex)
	for i := range min(len(weights), len(s.targets)) {
		if weights[i] != 0 && s.targets[i] != nil {
			p = p.Add(s.targets[i].vector(vertex).Scale(weights[i]))
		}
	}
	return p, nil
}

func (s *surface) appendTo(triangles []geom.Triangle, world *affine, weights []float64) ([]geom.Triangle, error) {
	mirrored := world.mirrors()
	for i := range s.triangles {
		var t geom.Triangle
		for j, corner := range s.corners(i) {
			p, err := s.position(corner, weights)
			if err != nil {
				return nil, err
			}
			if p = world.point(p); !inRange(p.X) || !inRange(p.Y) || !inRange(p.Z) {
				return nil, fmt.Errorf("a vertex is at (%g, %g, %g), but coordinates must be between %g and %g", p.X, p.Y, p.Z, -maxCoordinate, maxCoordinate)
			}
			t[j] = p
		}
		if mirrored {
			t[1], t[2] = t[2], t[1]
		}
		triangles = append(triangles, t)
	}
	return triangles, nil
}
