package scene

import (
	"io/fs"
	"iter"
	"path"
	"slices"
	"strings"

	"github.com/npchost/npchost/abi/diag"
)

// Kind is what [Find] looks for. Several are joined with |.
type Kind uint8

// The kinds of thing that a user writes.
const (
	SceneKind Kind = 1 << iota
	ModKind
	PluginKind
)

// Found is a scene, a mod or a plugin file.
type Found struct {
	// Kind is 0 for a folder or a zip that cannot be read. Loading that says why.
	Kind Kind
	// Path leads to it from where the options' paths start, and may pass through a zip.
	Path string
	// Mods is what it is loaded with: the options' mods, and the mod that it is or lies in.
	// That one comes first for a scene, so that others can override it, and otherwise last.
	Mods []string
	// IsNamed means that it is what the path names, and not something inside that.
	IsNamed bool

	finder *finder
	err    error
	// own is the mod that it is or lies in, if there is one, and file a plugin's path there.
	own  location
	file string
}

// Find yields the scenes, mods and plugin files at a path. A file stands for itself, and a
// folder, a zip or a mod.toml for all that is in it. A mod's behaviour file brings the
// scenes that use it, or none of the mod's. Any other name counts as a scene's, or if no scenes
// are wanted as a behaviour's.
func Find(name string, kinds Kind, options Options) iter.Seq[Found] {
	return func(yield func(Found) bool) {
		f, err := newFinder(kinds, options)
		if err != nil {
			yield(Found{Path: name, IsNamed: true, err: err})
			return
		}
		named := f.start.join(cleanPath(name)).shown
		for found := range f.inPath(name) {
			found.IsNamed = found.Path == name || found.Path == named || found.Kind == ModKind && found.own.shown == named
			if !yield(found) {
				return
			}
		}
	}
}

// finder is one call of Find.
type finder struct {
	*opening
	kinds Kind
	// keepsToOneMod leaves out the mods that lie inside the one that is searched.
	keepsToOneMod bool
	// loaded is where the options' mods lie.
	loaded []location
	// loose lists the plugin files that are in no mod, and shared compiles them.
	loose     []string
	shared    *Library
	sharedErr error
	loaders   map[string]map[string]bool
}

func newFinder(kinds Kind, options Options) (*finder, error) {
	o, err := request{Options: options}.newOpening(newCache())
	if err != nil {
		return nil, err
	}
	loaded := o.locateMods(&problems{}) // loading what is found reports those
	return &finder{opening: o, kinds: kinds, loaded: loaded}, nil
}

// maxZipDepth is how many folders down a search goes in a zip, whose names can be far longer than a disk's.
const maxZipDepth = 64

func (f *finder) inPath(name string) iter.Seq[Found] {
	at, err := f.locate(f.start, name)
	switch {
	case err != nil:
		return just(Found{Path: name, err: err})
	case at.isFolder():
		return f.inFolder(at)
	case hasEnding(at.path, ".zip"):
		return f.inZip(at)
	case isModFile(at.path):
		if _, err := at.stat(); err != nil {
			return just(Found{Path: name, err: diag.Errorf(at.shown, 0, "no such file")})
		}
		return flatten(f.walkMod(at.parent(), 0))
	}
	own, _ := modAround(at, f.loaded)
	dir := at.parent()
	var found Found
	switch {
	case f.isPluginFile(at.path) && dir.parent().is(own) && diag.IsBehaviourFolder(path.Base(dir.path)):
		found = f.found(PluginKind, at, own)
	case f.kinds&SceneKind != 0 && (f.kinds&PluginKind == 0 || !f.isPluginFile(at.path)):
		found = f.found(SceneKind, at, own)
	default:
		found = f.found(PluginKind, at, location{})
	}
	found.Path = name
	if found.Kind == SceneKind || found.own.store == nil {
		return just(found)
	}
	return f.withItsScenes(found, at)
}

// withItsScenes yields a mod's behaviour and the scenes that count for it, so that the file gets the mod's verdict.
func (f *finder) withItsScenes(behaviour Found, at location) iter.Seq[Found] {
	return func(yield func(Found) bool) {
		_, missing := at.stat()
		if f.kinds&PluginKind == 0 && missing != nil {
			yield(Found{Path: behaviour.Path, err: diag.Errorf(at.shown, 0, "no such file")})
			return
		}
		if f.kinds&PluginKind != 0 && !yield(behaviour) || f.kinds&SceneKind == 0 || missing != nil {
			return
		}
		search := finder{opening: f.opening, kinds: SceneKind, keepsToOneMod: true, loaded: f.loaded}
		for found := range flatten(search.walk(behaviour.own, behaviour.own, 0)) {
			var used []string
			if s, err := found.Scene(); err == nil {
				used = behaviour.UsedIn(s)
			}
			counts := len(used) == 0 || slices.Contains(used, diag.Fold(stem(at.path)))
			if counts && !yield(found) {
				return
			}
		}
	}
}

func just(found Found) iter.Seq[Found] { return slices.Values([]Found{found}) }

func (f *finder) found(kind Kind, at, own location) Found {
	found := Found{Kind: kind, Path: at.shown, Mods: f.Mods, finder: f, own: own}
	if own.store == nil {
		return found
	}
	found.file, _ = own.holds(at)
	switch {
	case kind != SceneKind:
		found.Mods = f.withLast(own)
	case len(f.loaded) == len(f.Mods) && !slices.ContainsFunc(f.loaded, own.is):
		found.Mods = slices.Concat([]string{own.shown}, f.Mods)
	}
	return found
}

// withLast returns the options' mods with one added, or moved, to the end.
func (f *finder) withLast(last location) []string {
	if len(f.loaded) != len(f.Mods) {
		return f.Mods // one is missing, so the places are out of step, and nothing loads
	}
	mods := slices.Clone(f.Mods)
	if index := slices.IndexFunc(f.loaded, last.is); index >= 0 {
		mods = slices.Delete(mods, index, index+1)
	}
	return append(mods, last.shown)
}

// inZip unpacks the zip only when it is reached, and shares it among all that it holds.
func (f *finder) inZip(file location) iter.Seq[Found] {
	return func(yield func(Found) bool) {
		inner := finder{opening: new(*f.opening), kinds: f.kinds, loaded: f.loaded}
		inner.cache = f.clone()
		top, err := inner.unzip(file)
		if err != nil {
			yield(Found{Path: file.shown, err: err})
			return
		}
		own := zippedMod(top)
		if modFileIn(own) == "" {
			yield(Found{Path: file.shown, err: diag.Errorf(joinPath(file.shown, modFile), 0, "no such file")})
			return
		}
		if f.kinds&ModKind != 0 && !yield(inner.found(ModKind, file, own)) {
			return
		}
		flatten(inner.walk(top.join(own.path), own, 0))(yield)
	}
}

func (f *finder) inFolder(dir location) iter.Seq[Found] {
	own, _ := modAround(dir.join(modFile), f.loaded)
	if !dir.is(own) {
		return flatten(f.walk(dir, own, 0))
	}
	return flatten(f.walkMod(dir, 0))
}

// flatten joins what a walk has put off, so that all the loose plugins are known by then.
func flatten(parts []iter.Seq[Found]) iter.Seq[Found] {
	return func(yield func(Found) bool) {
		for _, part := range parts {
			for found := range part {
				if !yield(found) {
					return
				}
			}
		}
	}
}

func (f *finder) walkMod(dir location, depth int) (parts []iter.Seq[Found]) {
	if f.kinds&ModKind != 0 {
		parts = append(parts, just(f.found(ModKind, dir.join(modFileIn(dir)), dir)))
	}
	return append(parts, f.walk(dir, dir, depth)...)
}

// walk goes through a folder that lies in the mod own, or with a zero own in none. It
// follows no link to a folder.
func (f *finder) walk(dir, own location, depth int) (parts []iter.Seq[Found]) {
	if zipped, isZipped := dir.store.(*memory); isZipped && depth > maxZipDepth {
		if slices.ContainsFunc(zipped.startingWith(folderPrefix(dir.path)), isTOML) {
			err := diag.Errorf(dir.shown, 0, "a TOML file lies deeper than the limit of %d folders", maxZipDepth)
			parts = append(parts, just(Found{Path: dir.shown, err: err}))
		}
		return parts
	}
	entries, err := fs.ReadDir(dir.store.reach(dir.path))
	if err != nil {
		return append(parts, just(Found{Path: dir.shown, err: diag.In(dir.shown, 0, err)}))
	}
	for _, entry := range entries {
		switch at := dir.join(entry.Name()); {
		case isSkipped(entry.Name()):
		case entry.IsDir() && modFileIn(at) != "":
			if !f.keepsToOneMod {
				parts = append(parts, f.walkMod(at, depth+1)...)
			}
		case entry.IsDir():
			parts = append(parts, f.walk(at, own, depth+1)...)
		case isTOML(at.path):
			if f.kinds&SceneKind != 0 && !isModFile(at.path) && mayBeScene(at, own) {
				parts = append(parts, just(f.found(SceneKind, at, own)))
			}
		case own.store != nil: // the mod says which of its files are behaviours
		case hasEnding(at.path, ".zip"):
			parts = append(parts, f.inZip(at))
		case f.kinds&PluginKind != 0 && f.isPluginFile(at.path):
			f.loose, parts = append(f.loose, at.shown), append(parts, f.unlessModule(at))
		}
	}
	return parts
}

// isSkipped knows what lies in a project's folder and is no scene or plugin.
func isSkipped(name string) bool {
	return strings.HasPrefix(name, ".") || strings.HasSuffix(name, ".d.lua") || name == "node_modules" || name == "target"
}

// mayBeScene tells a scene from a game's own data and from another tool's settings. A file
// that cannot be read counts, so that a broken test is never passed over in silence.
func mayBeScene(file, own location) bool {
	if isSceneFolder(file.parent()) || strings.EqualFold(path.Base(file.path), "scene.toml") {
		return true
	}
	r := newRoot(file.parent())
	if own.store != nil {
		r.closeIn(bound{location: own})
	}
	top := readTOML(r, path.Base(file.path), &problems{})
	if top == nil {
		return true
	}
	hasAny := func(n node, keys ...string) bool {
		return slices.ContainsFunc(append(n.items(""), n), func(t node) bool {
			return slices.ContainsFunc(keys, func(key string) bool { return t.table().child(key).present() })
		})
	}
	return top.child("expect").present() || hasEnding(top.child("include").id(), ".toml") || hasAny(top.child("level"), "rows", "file", "height_map", "navmesh") ||
		hasAny(top.child("npc"), "at", "zone", "behaviour", "behavior") || hasAny(top.child("player"), "at")
}
