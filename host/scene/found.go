package scene

import (
	"iter"
	"slices"

	"github.com/npchost/npchost/abi/diag"
)

// Scene loads a scene that was found.
func (f Found) Scene() (*Scene, error) {
	if f.err != nil {
		return nil, f.err
	}
	r := f.request()
	r.scene = &f.Path
	return r.load(f.finder.cache)
}

// OwnScenes yields the scenes of the mod that it is, or that supplies it. The mod keeps its place
// among the others, so that its own code is what runs. A stranger may have written them, so each
// has a limit on its size, and all share one on the work of loading and running them.
func (f Found) OwnScenes() iter.Seq[Found] {
	return func(yield func(Found) bool) {
		own := f.supplier()
		if own.store == nil {
			return
		}
		search := finder{opening: new(*f.finder.opening), kinds: SceneKind, keepsToOneMod: true}
		search.Mods, search.allowance = f.Mods, newAllowance()
		search.loaded = search.locateMods(&problems{}) // loading a scene reports those
		for found := range flatten(search.walk(own, own, 0)) {
			if search.allowance.isSpent || !yield(found) {
				return
			}
		}
	}
}

// supplier returns the mod that it is or lies in, or that has the behaviour which it names.
func (f Found) supplier() location {
	if f.err != nil || f.own.store != nil || f.Kind != PluginKind || f.finder.isPluginFile(f.Path) {
		return f.own
	}
	library, err := f.finder.library()
	if err != nil {
		return location{}
	}
	e := library.latest.Load().named(diag.Fold(f.Path))
	if e == nil || e.mod == nil || e.mod.file != "" {
		return location{}
	}
	return e.root.top
}

// UsedIn returns the folded names of those of its mod's behaviours that a scene's NPCs have, or override.
func (f Found) UsedIn(s *Scene) (names []string) {
	own := f.supplier()
	for _, behaviour := range s.loaded.asked() {
		e, _ := s.loaded.find(behaviour) // with an error there is no entry
		for ; e != nil; e = e.base {
			if e.mod != nil && e.mod.file == "" && e.root.top.is(own) {
				names = append(names, diag.Fold(e.Name))
			}
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// LoadInto loads a game's scene with the mod or plugin file that was found as its last mod.
func (f Found) LoadInto(scene string) (*Scene, error) {
	if f.err != nil {
		return nil, f.err
	}
	r := f.request()
	r.scene, r.PluginsAlone = &scene, false
	if f.Kind == PluginKind && f.own.store == nil && r.isPluginFile(f.Path) {
		file, err := f.finder.locate(f.finder.start, f.Path)
		if err != nil {
			return nil, err
		}
		r.Mods = f.finder.withLast(file)
		if f.finder.PluginsAlone {
			r.alone = file.key()
		}
	}
	return r.load(f.finder.cache)
}

func (f Found) request() request {
	r := f.finder.request
	r.Mods = f.Mods
	return r
}

// Behaviours returns the names of a mod's own behaviours, or the one of a plugin file, and
// a library that compiles them. A file in a mod's behaviours folder is loaded with that mod.
func (f Found) Behaviours() (names []string, _ *Library, _ error) {
	if f.err != nil {
		return nil, nil, f.err
	}
	if f.own.store == nil {
		library, err := f.finder.library()
		if err != nil {
			return nil, nil, err
		}
		return []string{f.Path}, library, nil
	}
	c, err := f.request().catalogue(f.finder.cache)
	if err != nil {
		return nil, nil, err
	}
	// A mod that depends on this one comes after it, and must not stand in for it.
	own := slices.IndexFunc(c.mods, func(m *mod) bool { return m.file == "" && m.root.top.is(f.own) })
	if own < 0 {
		return nil, nil, diag.Errorf(f.Path, 0, "the mod has changed since it was found")
	}
	c.mods = c.mods[:own+1]
	library := libraryOf(newCatalogue(c.opening))
	for _, origin := range library.List() {
		if origin.Mod == c.mods[own].name && (f.Kind == ModKind || origin.File == c.mods[own].root.shown(f.file)) {
			names = append(names, origin.Name)
		}
	}
	if names == nil && f.Kind == PluginKind {
		names = []string{f.Path} // it is hidden or missing
	}
	return names, library, nil
}

func (f *finder) library() (*Library, error) {
	if f.shared == nil && f.sharedErr == nil {
		f.shared, f.sharedErr = NewLibrary(f.Options)
	}
	return f.shared, f.sharedErr
}

// unlessModule leaves out a file that is no behaviour and that another loads. If it is
// broken, the one that loads it says so.
func (f *finder) unlessModule(file location) iter.Seq[Found] {
	return func(yield func(Found) bool) {
		if !f.isModule(file.shown) {
			yield(f.found(PluginKind, file, location{}))
		}
	}
}

func (f *finder) isModule(file string) bool {
	library, err := f.library()
	if err != nil {
		return false // loading it reports that
	}
	c := library.latest.Load()
	if _, err := c.Plugin(file); err == nil {
		return false
	}
	if f.loaders == nil {
		f.loaders = loadersOf(c, f.loose)
	}
	// Scripts that require each other in a ring would otherwise all be hidden.
	for loader := range f.loaders[file] {
		if !f.loaders[loader][file] {
			return true
		}
	}
	return false
}

// loadersOf returns, for each file, the plugin files that asked for it as they compiled.
func loadersOf(c *catalogue, plugins []string) map[string]map[string]bool {
	loaders := map[string]map[string]bool{}
	for _, plugin := range plugins {
		result, _ := c.compile(plugin)
		for _, file := range result.asked() {
			name := file.root.shown(file.name)
			if loaders[name] == nil {
				loaders[name] = map[string]bool{}
			}
			loaders[name][plugin] = true
		}
	}
	return loaders
}
