package level

import (
	"cmp"
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/npchost/npchost/abi/diag"
	"github.com/npchost/npchost/abi/geom"
	"github.com/npchost/npchost/host"
	"github.com/npchost/npchost/host/level/internal/model"
	"github.com/npchost/npchost/navcore"
)

// maxModelBytes bounds a model, each of its buffers, and a baked level.
const maxModelBytes = 256 << 20

// IsModel reports whether a file's name has the ending of a 3D model.
func IsModel(name string) bool {
	return slices.Contains([]string{".obj", ".glb", ".gltf"}, strings.ToLower(path.Ext(name)))
}

// loadMesh reads the model with a name, unless that is "", and the options' navigation mesh.
func loadMesh(files Files, name string, o Options) (*Map, error) {
	m := &Map{Geometry: &host.Geometry{MaxSlope: o.MaxSlope, MaxStep: o.Rules.MaxStep, MaxDrop: o.Rules.MaxDrop, MaxJump: o.MaxJump}}
	var problems [2]error
	if name != "" {
		problems[0] = m.readModel(files, name, o, &m.Geometry.Triangles)
	}
	if o.NavMesh != "" {
		problems[1] = m.readModel(files, slashed(o.NavMesh), o, &m.Geometry.NavMesh)
	}
	if err := errors.Join(problems[:]...); err != nil {
		return nil, err
	}
	return m, nil
}

// readModel fills a list with triangles in metres, unless the file is a baked level.
func (m *Map) readModel(files Files, name string, o Options, into *[]geom.Triangle) error {
	data, err := files.readUpTo(name, maxModelBytes)
	switch {
	case err != nil:
		return err
	case host.IsBakedLevel(data) && into == &m.Geometry.Triangles && o.NavMesh != "":
		return diag.Errorf(files.shown(name), 0, "this is a baked level, which takes no other navigation mesh")
	case host.IsBakedLevel(data):
		m.Baked = data
		return nil
	case !IsModel(name):
		return diag.Errorf(files.shown(name), 0, "a navigation mesh must be an .obj, .glb or .gltf file, or one from npchost bake")
	}
	*into, err = model.Read(files.shown(name), data, func(relative string) ([]byte, error) {
		return files.readUpTo(path.Join(path.Dir(name), relative), maxModelBytes)
	})
	for i := range *into {
		for k, corner := range &(*into)[i] {
			(*into)[i][k] = o.inMetres(corner)
		}
	}
	return err
}

// inMetres turns a z-up model on its back. To swap two axes would mirror it.
func (o *Options) inMetres(p geom.Vec3) geom.Vec3 {
	if o.ZUp {
		p = geom.Vec3{X: p.X, Y: p.Z, Z: -p.Y}
	}
	return p.Scale(cmp.Or(o.Scale, 1))
}

// Build makes the level, and bakes it if it is one of triangles.
func (m *Map) Build(options host.BakeOptions) (*host.Level, error) {
	switch {
	case m.Baked != nil:
		baked, err := host.ReadBakedLevel(m.Baked, options)
		if err == nil && m.Geometry != nil {
			err = checkBakedFrom(*m.Geometry, baked.Geometry())
		}
		if err != nil {
			return nil, err
		}
		return baked, nil
	case m.Geometry != nil:
		return host.NewMeshLevel(*m.Geometry, options)
	}
	return host.NewLevel(m.Terrain)
}

// checkBakedFrom refuses a stale bake. With no triangles, only the rules that are set count.
func checkBakedFrom(wanted host.Geometry, baked *host.Geometry) error {
	const advice = "bake it again with npchost bake"
	hasModel := len(wanted.Triangles) > 0
	if hasModel {
		wanted = wanted.WithDefaults()
		if !slices.Equal(wanted.Triangles, baked.Triangles) {
			return errors.New("the level was baked from other triangles, or with another scale or way up; " + advice)
		}
	}
	for _, rule := range []struct {
		name          string
		wanted, baked float64
	}{
		{"max_slope", wanted.MaxSlope, baked.MaxSlope}, {"max_step", wanted.MaxStep, baked.MaxStep},
		{"max_drop", wanted.MaxDrop, baked.MaxDrop}, {"max_jump", wanted.MaxJump, baked.MaxJump},
	} {
		if was, is := noneAsZero(rule.baked), noneAsZero(rule.wanted); was != is && (hasModel || rule.wanted != 0) {
			return fmt.Errorf("the level was baked with a %s of %g, and now that is %g; %s", rule.name, was, is, advice)
		}
	}
	return nil
}

func noneAsZero(rule float64) float64 {
	if rule == navcore.None {
		return 0
	}
	return rule
}
