// Package model reads the triangles of a 3D model from OBJ and glTF files.
package model

import (
	"fmt"
	"math"
	"path"
	"strings"

	"github.com/npchost/npchost/abi/diag"
	"github.com/npchost/npchost/abi/geom"
)

const (
	// MaxTriangles is the most that a model may have, with every instance counted.
	MaxTriangles = 4_000_000
	// maxCorners is what that many triangles have if they share none.
	maxCorners = 3 * MaxTriangles
	// maxCoordinate is in the file's own units, which may be millimetres.
	maxCoordinate = 1e12
)

var errTooManyTriangles = fmt.Errorf("the model has more than the limit of %d triangles; export a simpler one, such as the level's collision shapes", MaxTriangles)

// Read returns a model's triangles in the file's own units and axes. The name's
// extension gives the format. open fetches a glTF's buffer by its path from the
// model's folder, which has forward slashes and may begin with "../".
func Read(name string, data []byte, open func(relative string) ([]byte, error)) (triangles []geom.Triangle, err error) {
	switch strings.ToLower(path.Ext(name)) {
	case ".obj":
		triangles, err = readOBJ(name, data)
	case ".glb", ".gltf":
		triangles, err = readGLTF(name, data, open)
	default:
		return nil, diag.Errorf(name, 0, "a model must be an .obj, .glb or .gltf file")
	}
	if err == nil && len(triangles) == 0 {
		return nil, diag.Errorf(name, 0, "the model has no faces; export the level's meshes with it")
	}
	return triangles, err
}

func inRange(coordinate float64) bool { return math.Abs(coordinate) <= maxCoordinate }

// allowance is how many more steps of work a file may cause.
type allowance int

func (a *allowance) spend(steps int) bool {
	*a -= allowance(steps)
	return *a >= 0
}
