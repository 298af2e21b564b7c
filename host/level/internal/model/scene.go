package model

import (
	"errors"
	"fmt"
	"slices"
)

// roots returns the top nodes of the default scene, or of the whole file if it has no scenes.
func (d *document) roots() ([]int, error) {
	if len(d.Scenes) > 0 || d.Scene != 0 {
		scene, err := entry("scenes", d.Scenes, d.Scene)
		if err != nil {
			return nil, err
		}
		return scene.Nodes, nil
	}
	isChild := map[int]bool{}
	for i := range d.Nodes {
		for _, child := range d.Nodes[i].Children {
			isChild[child] = true
		}
	}
	var roots []int
	for i := range d.Nodes {
		if !isChild[i] {
			roots = append(roots, i)
		}
	}
	return roots, nil
}

// walkScene returns the nodes that show a mesh, and the transform of each node that
// is in the scene. It keeps its own stack, as the file chooses the depth.
func (d *document) walkScene() (shown []int, worlds []*affine, _ error) {
	roots, err := d.roots()
	if err != nil {
		return nil, nil, err
	}
	type visit struct {
		index  int
		hidden bool
	}
	var stack []visit
	worlds = make([]*affine, len(d.Nodes))
	push := func(children []int, parent *affine, hidden bool) error {
		for _, index := range slices.Backward(children) {
			n, err := entry("nodes", d.Nodes, index)
			if err != nil {
				return err
			}
			if worlds[index] != nil {
				return fmt.Errorf("nodes[%d] is in the scene already; a node cannot have two parents or contain itself", index)
			}
			local, err := n.transform()
			if err != nil {
				return at("nodes", index, err)
			}
			worlds[index] = new(parent.after(local))
			visible := n.Extensions.Visibility.Visible
			stack = append(stack, visit{index, hidden || visible != nil && !*visible})
		}
		return nil
	}
	if err := push(roots, &identity, false); err != nil {
		return nil, nil, at("scenes", d.Scene, err)
	}
	for len(stack) > 0 {
		v := stack[len(stack)-1]
		stack = stack[:len(stack)-1]
		if d.Nodes[v.index].Mesh != nil && !v.hidden {
			shown = append(shown, v.index)
		}
		if err := push(d.Nodes[v.index].Children, worlds[v.index], v.hidden); err != nil {
			return nil, nil, at("nodes", v.index, err)
		}
	}
	return shown, worlds, nil
}

func (n *node) transform() (affine, error) {
	p := restPose
	var matrix [16]float64
	if !fill(matrix[:], n.Matrix) || !fill(p.translation[:], n.Translation) || !fill(p.rotation[:], n.Rotation) || !fill(p.scale[:], n.Scale) {
		return affine{}, errors.New("a matrix needs 16 numbers, a rotation 4, and a translation or scale 3")
	}
	// Some exporters write an identity matrix beside the pose that they mean.
	if len(n.Matrix) > 0 && fromMatrix(n.Matrix) != identity {
		return fromMatrix(n.Matrix), nil
	}
	return p.affine(), nil
}

// fill copies numbers if any are given, and reports whether their count is right.
func fill(into, given []float64) bool {
	copy(into, given)
	return len(given) == 0 || len(given) == len(into)
}
