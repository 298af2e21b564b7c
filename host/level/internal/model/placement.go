package model

import (
	"errors"
	"slices"

	"github.com/npchost/npchost/abi/geom"
)

// placement is a mesh as one node shows it.
type placement struct {
	shape     *shape
	world     *affine
	weights   []float64 // of the morph targets
	instances int
	// poses holds the instances' translations, rotations and scales. Any may be nil.
	poses [3]*column
}

func (r *gltfReader) place(index int, worlds []*affine) (p placement, err error) {
	n := &r.Nodes[index]
	p = placement{world: worlds[index], weights: n.Weights, instances: 1}
	if p.shape, err = r.shape(*n.Mesh); err != nil {
		return p, err
	}
	if n.Skin != nil {
		if p.world, err = r.skinTransform(*n.Skin, worlds); err != nil {
			return p, err
		}
	}
	if err := r.findInstances(&p, n); err != nil {
		return p, err
	}
	if p.weights == nil {
		p.weights = p.shape.weights
	}
	if !r.work.spend(len(p.weights)) {
		return p, errTooDeformed
	}
	if !slices.ContainsFunc(p.weights, func(w float64) bool { return w != 0 }) {
		p.weights = nil
	}
	if !r.work.spend(3 * min(p.instances*p.shape.triangles, MaxTriangles) * len(p.weights)) {
		return p, errTooDeformed
	}
	return p, nil
}

// skinTransform places a skinned mesh as it was bound, by its first joint. The
// transform of the mesh's own node does not apply.
func (r *gltfReader) skinTransform(index int, worlds []*affine) (*affine, error) {
	s, err := entry("skins", r.Skins, index)
	if err != nil {
		return nil, err
	}
	if len(s.Joints) == 0 || s.Joints[0] < 0 || s.Joints[0] >= len(worlds) || worlds[s.Joints[0]] == nil {
		return nil, at("skins", index, errors.New("its first joint is not in the scene"))
	}
	joint := worlds[s.Joints[0]]
	matrices, err := r.column(s.InverseBindMatrices, "MAT4")
	if err != nil || matrices == nil || matrices.count == 0 {
		return joint, at("skins", index, err)
	}
	var matrix [16]float64
	matrices.read(0, matrix[:])
	return new(joint.after(fromMatrix(matrix[:]))), nil
}

func (r *gltfReader) findInstances(p *placement, n *node) error {
	if n.Extensions.Instancing == nil {
		return nil
	}
	attributes := n.Extensions.Instancing.Attributes
	counted := false
	for i, index := range []*int{attributes.Translation, attributes.Rotation, attributes.Scale} {
		c, err := r.column(index, []string{"VEC3", "VEC4", "VEC3"}[i])
		switch {
		case err != nil:
			return err
		case c == nil:
			continue
		case counted && c.count != p.instances:
			return errors.New("its instances' translations, rotations and scales differ in number")
		}
		p.poses[i], p.instances, counted = c, c.count, true
	}
	return nil
}

func (p *placement) appendTo(triangles []geom.Triangle) (_ []geom.Triangle, err error) {
	if p.shape.triangles == 0 {
		return triangles, nil
	}
	for instance := range p.instances {
		local := restPose
		for i, into := range [3][]float64{local.translation[:], local.rotation[:], local.scale[:]} {
			if p.poses[i] != nil {
				p.poses[i].read(instance, into)
			}
		}
		world := p.world.after(local.affine())
		for i := range p.shape.surfaces {
			if triangles, err = p.shape.surfaces[i].appendTo(triangles, &world, p.weights); err != nil {
				return nil, err
			}
		}
	}
	return triangles, nil
}
