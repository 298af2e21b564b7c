package scene

import (
	"fmt"
	"slices"

	"github.com/npchost/npchost/abi/diag"
	"github.com/npchost/npchost/host"
	"github.com/npchost/npchost/host/level"
	"github.com/npchost/npchost/navcore"
	"github.com/npchost/npchost/navcore/bake"
)

// The keys of [level] that only one kind of level has.
var (
	gridKeys = []string{"rows", "cell_size", "legend", "water_level", "max_wade", "climb_cost", "solid_layers", "height_map", "height_range"}
	meshKeys = []string{"scale", "up", "navmesh", "max_slope", "max_jump"}
)

// refuseKeys fails each of some keys that a table has.
func refuseKeys(t *table, why string, keys ...string) {
	for _, key := range keys {
		if n := t.get(key); n.present() {
			n.fail("%q means nothing %s", key, why)
		}
	}
}

// isMeshLevel reports whether a [level] is one of triangles.
func isMeshLevel(t *table) bool {
	file, hasFile := t.get("file").value.(string)
	if hasFile {
		return level.IsModel(t.get("file").id()) || !level.IsLevel(file) && t.get("navmesh").present()
	}
	return t.get("navmesh").present() && !t.get("rows").present()
}

func (l *loader) readMeshLevel(t *table) {
	before := len(l.found.list)
	refuseKeys(t, "on a level of triangles", gridKeys...)
	source := meshSource{file: optionalPath(t.get("file")), options: meshOptions(t)}
	t.finish()
	if l.loaded.Rebake && source.file != "" && l.isBakeOrAbsent(source.options.NavMesh) {
		source.options.NavMesh = ""
	}
	for key, name := range map[string]string{"file": source.file, "navmesh": source.options.NavMesh} {
		if name != "" && t.get(key).place.Line > 0 {
			l.found.add(diag.In(t.file, t.get(key).place.Line, l.loaded.home.missing(name)))
		}
	}
	if len(l.found.list) > before {
		return
	}
	if l.built = l.loaded.earlierLevel.reuse(source, l.loaded.home); l.built == nil {
		l.built = l.buildMesh(t, source)
	}
	if l.built == nil {
		return
	}
	l.config.Level = l.built.level
	if l.built.isBaked && source.file == "" {
		refuseKeys(t, `with only a baked "navmesh", which is in metres already`, "scale", "up")
	} else if !l.built.isBaked && source.options.NavMesh != "" {
		refuseKeys(t, `with an engine's "navmesh", since nothing is baked`, "max_slope", "max_drop", "max_jump")
	}
}

func (l *loader) buildMesh(t *table, source meshSource) *builtLevel {
	files := &levelFiles{root: l.loaded.home}
	m, err := level.Load(level.Files{FS: files, Shown: l.loaded.home.shown}, source.file, source.options)
	var made *host.Level
	if err == nil {
		made, err = m.Build(l.bakeOptions())
	} else {
		l.loaded.allowance.chargeFailedModel()
	}
	if err != nil {
		at := t.get("file")
		if !at.present() || m != nil && m.Baked != nil && t.get("navmesh").present() {
			at = t.get("navmesh")
		}
		l.found.add(diag.In(at.file, at.place.Line, err))
		return nil
	}
	return &builtLevel{source: source, files: files.read, level: made, isBaked: m.Baked != nil}
}

func optionalPath(n node) string {
	if n.value == "" {
		n.fail("%s: it is empty", n.name)
	}
	if name := n.path(); name != "" {
		return cleanPath(name)
	}
	return ""
}

func meshOptions(t *table) level.Options {
	const mostScale, steepest = 1e6, 85
	options := level.Options{
		Scale:    t.get("scale").between(1/mostScale, mostScale),
		NavMesh:  optionalPath(t.get("navmesh")),
		MaxSlope: readRule(t.get("max_slope"), steepest),
		MaxJump:  t.get("max_jump").between(0, bake.MaxJump),
		Rules:    navcore.Rules{MaxStep: readRule(t.get("max_step"), bake.MaxSide), MaxDrop: readRule(t.get("max_drop"), maxHeight)},
	}
	if !t.get("file").present() { // a baked level must then be told that 0 is meant
		options.MaxJump = readRule(t.get("max_jump"), bake.MaxJump)
	}
	switch up := t.get("up"); diag.Fold(up.id()) {
	case "z":
		options.ZUp = true
	case "y":
	default:
		if _, isText := up.value.(string); isText {
			up.wrongType(`"y" or "z"`)
		}
	}
	return options
}

// isBakeOrAbsent knows a file that npchost bake has written, or is about to.
func (l *loader) isBakeOrAbsent(name string) bool {
	return name != "" && (l.loaded.home.isBakedLevel(name) || !level.IsModel(name) && l.loaded.home.missing(name) != nil)
}

func (l *loader) bakeOptions() host.BakeOptions {
	options := l.loaded.Bake
	if l.loaded.allowance != nil {
		options.Allow = l.loaded.allowance.admitBake
	}
	return options
}

func (l *loader) isOnMesh() bool { return l.config.Level != nil && l.config.Level.Geometry() != nil }

// bakeFor bakes a size of body now, so that no world has to wait for it.
func (l *loader) bakeFor(t *table, size host.BodySize) {
	if !l.isOnMesh() || len(l.found.list) > 0 {
		return
	}
	at := t.node
	for _, key := range []string{"headroom", "radius"} {
		if slices.Contains(t.asked, key) && t.get(key).present() {
			at = t.get(key)
		}
	}
	if baked, err := l.config.Level.Mesh(size); err != nil {
		l.found.add(diag.In(at.file, at.place.Line, fmt.Errorf("the level cannot be baked for this %s: %w", t.name, err)))
	} else if !l.baked[baked] {
		l.sizes, l.baked[baked] = append(l.sizes, size), true
	}
}

// Sizes returns a size of body for each mesh that the scene's NPCs, templates and players need.
// A grid has none.
func (s *Scene) Sizes() []host.BodySize { return slices.Clone(s.sizes) }
