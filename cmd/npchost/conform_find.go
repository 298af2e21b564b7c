package main

import (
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

func unloadable(name string, err error, isArgument bool) candidate {
	return candidate{file: filepath.ToSlash(filepath.Clean(name)), err: err, isArgument: isArgument}
}

// find returns the plugins that an argument stands for, with those in mods first.
func (c *conformer) find(arg string) []candidate {
	var inMods, loose []candidate
	for found := range scene.Find(arg, scene.ModKind|scene.PluginKind, c.sceneOptions(c.mods)) {
		if found.Kind == scene.PluginKind {
			loose = append(loose, candidatesIn(found)...)
		} else {
			inMods = append(inMods, candidatesIn(found)...)
		}
	}
	candidates := slices.Concat(inMods, loose)
	if len(candidates) == 0 {
		return []candidate{unloadable(arg, diag.Errorf(arg, 0, "the folder holds no plugin or mod"), true)}
	}
	return candidates
}

func candidatesIn(found scene.Found) (candidates []candidate) {
	place := found.Path
	if found.Kind == scene.ModKind {
		place = found.Mods[len(found.Mods)-1]
	}
	names, library, err := found.Behaviours()
	if err == nil && len(names) == 0 {
		err = diag.Errorf(place, 0, "the mod has no behaviours; they go in behaviours/NAME.lua or .wasm")
	}
	if err != nil {
		return []candidate{unloadable(place, err, found.IsNamed)}
	}
	for _, name := range names {
		one := candidateIn(library, name)
		one.mods, one.isArgument = found.Mods, found.IsNamed && found.Kind == scene.PluginKind
		candidates = append(candidates, one)
	}
	return candidates
}

func candidateIn(library *scene.Library, name string) candidate {
	plugin, err := library.Plugin(name)
	if err == nil {
		return candidate{name: name, file: plugin.Manifest().File, plugin: plugin}
	}
	// The error alone may name another file, such as a module that this one requires.
	if origin, unfound := library.Origin(name); unfound == nil {
		name = origin.File
	}
	return unloadable(name, err, false)
}
