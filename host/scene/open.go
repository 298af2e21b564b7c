package scene

import (
	"cmp"
	"maps"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/npchost/npchost/abi"
	"github.com/npchost/npchost/abi/diag"
)

// request is what to load. It can be opened any number of times, and reads the files anew each time.
type request struct {
	Options
	// scene is the scene's path, or nil for a library with no scene.
	scene *string
	// given is the store of the options' FS, once there is one.
	given *givenFS
	// bundle, if not nil, holds the scene, and the options' mods are tried on top of it.
	bundle *Bundle
	// alone is the plugin file, if there is one, that may read no other though it is among the mods.
	alone location
	// allowance, if not nil, limits the scene's size and the work of loading and running it.
	allowance *allowance
	// earlierLevel, if not nil, is used again if nothing that it was made from has changed.
	earlierLevel *builtLevel
}

// opening is the roots of one load.
type opening struct {
	request
	// start is where the options' paths begin, and modStart where those of mods do.
	start, modStart location
	cache
	// outer holds the zip files and missing mods, which are watched but not packed.
	outer []*root
	// home is where the paths of plugin files begin, and file is the scene's name there.
	home *root
	file string
	mods []*mod
	// roots also has those of the mods that did not load.
	roots []*root
}

// cache holds what the loads of one search share, so that a mod is not read anew for each of its scenes.
type cache struct {
	zips     map[location]unzipped
	listings map[location]*listing
}

func newCache() cache { return cache{map[location]unzipped{}, map[location]*listing{}} }

// clone returns a cache whose additions can be let go.
func (c cache) clone() cache { return cache{maps.Clone(c.zips), maps.Clone(c.listings)} }

type unzipped struct {
	files *memory
	from  *root
	err   error
}

func (r request) newOpening(shared cache) (o *opening, err error) {
	o = &opening{request: r, cache: shared}
	if r.FS == nil || r.ModsOnDisk {
		o.start, err = workingFolder()
		o.modStart = o.start
	}
	if r.FS != nil {
		o.given = cmp.Or(r.given, &givenFS{r.FS})
		o.start = o.given.top()
		if !r.ModsOnDisk {
			o.modStart = o.start
		}
	}
	return o, err
}

// open finds the scene and reads the mods. Its result is never nil.
func (r request) open(shared cache, found *problems) *opening {
	o, err := r.newOpening(shared)
	if err != nil {
		found.add(err)
		return o
	}
	places := o.locateMods(found)
	switch {
	case r.bundle != nil:
		o.openBundle(o.readMods(places, found), found)
	case r.scene != nil:
		o.openScene(places, found)
	default:
		o.home, o.mods = o.addRoot(o.start), o.withGames(o.readMods(places, found), found)
	}
	o.mods = inOrder(o.mods, found)
	if o.file != "" {
		o.labelRoots()
	}
	return o
}

// labelRoots keeps the user's folders out of a scene's faults, which end up in recordings.
func (o *opening) labelRoots() {
	o.home.label = "."
	for _, m := range o.mods {
		m.root.label = m.name
		if m.file != "" {
			m.root.label = "."
		}
	}
}

func (r request) runtimeFor(file string) abi.Runtime {
	for _, runtime := range r.Runtimes {
		if hasEnding(file, runtime.Extension()) {
			return runtime
		}
	}
	return nil
}

func (r request) isPluginFile(file string) bool { return r.runtimeFor(file) != nil }

func (o *opening) addRoot(top location) *root {
	r := newRoot(top)
	o.roots = append(o.roots, r)
	return r
}

func (o *opening) openScene(mods []location, found *problems) {
	at, err := o.locate(o.start, *o.scene)
	if err != nil {
		found.add(err)
		return
	}
	if o.isMod(at) {
		found.add(diag.Errorf(at.shown, 0, "this is a mod, not a scene; give it with --mod"))
		return
	}
	if at.isFolder() {
		found.add(diag.Errorf(at.shown, 0, "this is a folder, not a scene's file"))
		return
	}
	own, isInMod := modAround(at, mods)
	if isInMod && !slices.ContainsFunc(mods, own.is) {
		mods = slices.Insert(mods, 0, own)
	}
	o.home, o.file, o.mods = o.addRoot(at.parent()), path.Base(at.path), o.withGames(o.readMods(mods, found), found)
	switch {
	case isInMod:
		o.home.closeIn(append([]bound{{location: own}}, o.modBounds(false)...)...)
	case o.ModsOnDisk && o.FS != nil:
		o.home.bounds = o.modBounds(true)
	}
}

func (o *opening) modBounds(withLoose bool) (bounds []bound) {
	for _, m := range o.mods {
		if withLoose || m.file == "" {
			bounds = append(bounds, m.root.bounds...)
		}
	}
	return bounds
}

// isMod knows a mod's folder, its mod.toml and its zip.
func (o *opening) isMod(at location) bool {
	if at.isFolder() {
		return modFileIn(at) != ""
	}
	return isModFile(at.path) || hasEnding(at.path, ".zip")
}

// locate returns where a path that the user wrote leads, which may be into a zip.
func (o *opening) locate(start location, written string) (location, error) {
	if start.isOnDisk() && filepath.VolumeName(written) != "" && !filepath.IsAbs(written) {
		written, _ = filepath.Abs(written) // "D:mods" starts from that drive's working folder
	}
	name := cleanPath(written)
	for end := range len(name) {
		if name[end] != '/' || !strings.EqualFold(name[max(end-len(".zip"), 0):end], ".zip") {
			continue
		}
		file := start.join(name[:end])
		if file.isFolder() {
			continue
		}
		top, err := o.unzip(file)
		if err != nil {
			return location{}, err
		}
		// Messages leave out the one folder that a zip may have round its mod.
		at, inMod := top.join(name[end+1:]), zippedMod(top).join(name[end+1:])
		if _, err := at.stat(); err != nil {
			return inMod, nil //nolint:nilerr // reading it says if it is not there either
		}
		return at, nil
	}
	return start.join(name), nil
}

// unzip returns the top of a zip.
func (o *opening) unzip(file location) (location, error) {
	zipped, isKnown := o.zips[file.key()]
	if !isKnown {
		zipped = readZip(file)
		o.zips[file.key()] = zipped
	}
	o.outer = append(o.outer, zipped.from)
	if zipped.err != nil {
		return location{}, zipped.err
	}
	return zipped.files.top(file.shown), nil
}

func readZip(file location) unzipped {
	from := newRoot(file.parent())
	data, err := diag.ReadFile(from, path.Base(file.path), file.shown, maxZipBytes)
	if err != nil {
		return unzipped{from: from, err: err}
	}
	files, err := unzip(data)
	unpacked := newMemory(files)
	return unzipped{files: unpacked, from: from, err: diag.In(file.shown, 0, cmp.Or(err, unpacked.checkIsTree()))}
}

// locateMod returns the folder of a mod, or the file of a loose one.
func (o *opening) locateMod(written string) (location, error) {
	at, err := o.locate(o.modStart, written)
	switch {
	case err != nil || at.isFolder() || o.isPluginFile(at.path):
		return at, err
	case isModFile(at.path):
		return at.parent(), nil
	}
	top, err := o.unzip(at)
	if err != nil {
		return location{}, err
	}
	return zippedMod(top), nil
}

func (o *opening) locateMods(found *problems) (places []location) {
	for _, written := range o.Mods {
		at, err := o.locateMod(written)
		found.add(err)
		if err == nil {
			places = append(places, at)
		}
	}
	return places
}

func (o *opening) readMods(places []location, found *problems) (mods []*mod) {
	for _, at := range places {
		var m *mod
		if o.isPluginFile(at.path) && !at.isFolder() {
			m = o.readLooseMod(o.addRoot(at.parent()), path.Base(at.path), found)
		} else {
			m = o.readMod(o.addRoot(at), found)
		}
		if m != nil {
			mods = append(mods, m)
		}
	}
	return mods
}

// modsHaveChanged reports whether the mods might now supply other behaviours.
func (o *opening) modsHaveChanged() bool {
	return slices.ContainsFunc(o.outer, (*root).anyHasChanged) || slices.ContainsFunc(o.mods, (*mod).hasChanged)
}

func (o *opening) allRoots() []*root { return slices.Concat(o.outer, o.roots) }

func (o *opening) onDisk() (paths []string) {
	for _, r := range o.allRoots() {
		paths = append(paths, r.onDisk()...)
	}
	slices.Sort(paths)
	return slices.Compact(paths)
}
