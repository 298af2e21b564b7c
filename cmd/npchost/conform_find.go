package main

import (
	"errors"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"

	"github.com/npchost/npchost/abi"
	"github.com/npchost/npchost/abi/diag"
	"github.com/npchost/npchost/host/scene"
)

// candidate is a plugin to check, or why it could not be loaded.
type candidate struct {
	// name and mods find it again, and file is how its report names it.
	name, file string
	mods       []string
	plugin     abi.Plugin
	params     abi.Value
	err        error
	// isArgument means that it was named, not found in a folder or a mod.
	isArgument bool
}

func unloadable(name string, err error) candidate {
	return candidate{file: filepath.ToSlash(filepath.Clean(name)), err: err}
}

func candidateIn(library *scene.Library, mods []string, name string) candidate {
	plugin, err := library.Plugin(name)
	if err == nil {
		return candidate{name: name, file: plugin.Manifest().File, mods: mods, plugin: plugin}
	}
	// The error alone may name another file, such as a module that this one requires.
	if origin, unfound := library.Origin(name); unfound == nil {
		name = origin.File
	}
	return unloadable(name, err)
}

// find returns the plugins that an argument stands for.
func (c *conformer) find(arg string) (found []candidate) {
	info, err := os.Stat(arg)
	isFolder := err == nil && info.IsDir()
	switch {
	case isMod(arg) || isFolder && holdsMod(arg):
		found, err = c.inMod(arg)
	case isFolder:
		found, err = c.inFolder(arg)
	default:
		found, err = []candidate{candidateIn(c.library, c.mods, arg)}, nil
		found[0].isArgument = true
	}
	if err != nil {
		found = []candidate{unloadable(arg, err)}
		found[0].isArgument = true
	}
	return found
}

// inMod returns a mod's own behaviours. It is loaded last, so that those of --mod
// cannot take their place.
func (c *conformer) inMod(name string) (found []candidate, err error) {
	name, isOwn := identifyMod(name)
	mods := append(slices.DeleteFunc(slices.Clone(c.mods), isOwn), name)
	library, err := scene.NewLibrary(c.sceneOptions(mods))
	if err != nil {
		return nil, err
	}
	for _, origin := range library.List() {
		// Its file is MOD/behaviours/NAME, in a zip too.
		if origin.Mod != "" && isOwn(path.Dir(path.Dir(origin.File))) {
			found = append(found, candidateIn(library, mods, origin.Name))
		}
	}
	if len(found) == 0 {
		return nil, diag.Errorf(name, 0, "the mod has no behaviours; they go in behaviours/NAME.lua or .wasm")
	}
	return found, nil
}

func (c *conformer) inFolder(dir string) (found []candidate, err error) {
	var files []string
	err = fs.WalkDir(os.DirFS(dir), ".", func(name string, entry fs.DirEntry, err error) error {
		full := filepath.Join(dir, name)
		switch {
		case err != nil:
			found = append(found, unloadable(full, err))
			return nil //nolint:nilerr // it is listed as a failure, and the rest go on
		case name == ".":
			return nil
		case isSkipped(entry.Name()):
		case isMod(full) || entry.IsDir() && holdsMod(full):
			behaviours, err := c.inMod(full)
			if found = append(found, behaviours...); err != nil {
				found = append(found, unloadable(full, err))
			}
		case entry.IsDir():
			return nil
		case isPlugin(name):
			files = append(files, full)
		}
		if entry.IsDir() {
			return fs.SkipDir
		}
		return nil
	})
	for _, file := range withoutModules(files, c.mods) {
		found = append(found, candidateIn(c.library, c.mods, file))
	}
	if err == nil && len(found) == 0 {
		err = errors.New("the folder holds no plugin or mod")
	}
	return found, diag.In(dir, 0, err)
}
