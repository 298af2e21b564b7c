package scene

import (
	"path"
	"slices"

	"github.com/npchost/npchost/abi/diag"
)

// withGames adds, for a mod in the folder "mods" of another that it depends on, that other one.
func (o *opening) withGames(mods []*mod, found *problems) []*mod {
	if o.PluginsAlone {
		return mods // an upload may lean on nothing that lies round it
	}
	for _, m := range slices.Clone(mods) {
		dir, isNeeded := gameOf(m, mods)
		if !isNeeded {
			continue
		}
		if game := o.readMod(o.addRoot(dir), found); game != nil {
			mods = slices.Insert(mods, 0, game)
		}
	}
	return mods
}

// gameOf returns the mod round one, if that is a dependency which is not loaded.
func gameOf(m *mod, loaded []*mod) (dir location, isNeeded bool) {
	folder := m.root.top.parent()
	dir = folder.parent()
	if len(m.depends) == 0 || diag.Fold(path.Base(folder.path)) != "mods" || modFileIn(dir) == "" {
		return dir, false
	}
	top := readTOML(newRoot(dir), modFileIn(dir), &problems{})
	if top == nil {
		return dir, false
	}
	name := top.get("name").id()
	isLoaded := slices.ContainsFunc(loaded, func(other *mod) bool { return other.name == name })
	return dir, !isLoaded && slices.ContainsFunc(m.depends, func(dependency node) bool { return dependency.id() == name })
}
