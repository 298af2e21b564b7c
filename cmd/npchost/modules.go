package main

import (
	"io/fs"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/npchost/npchost/abi"
	"github.com/npchost/npchost/host/scene"
	"github.com/npchost/npchost/plugins/lua"
)

// withoutModules drops, from the files found in a folder, each script that is no behaviour
// and that another loads. If it is broken, the one that loads it says so.
func withoutModules(files, mods []string) []string {
	spy := &spyRuntime{Runtime: lua.New(lua.Options{}), loads: map[string][]string{}}
	library, err := scene.NewLibrary(scene.Options{Runtimes: []abi.Runtime{spy}, Mods: mods})
	if err != nil {
		return files // loading them reports it
	}
	broken := map[string]string{} // with the name that messages give it
	for _, file := range files {
		if origin, err := library.Origin(file); err == nil && strings.EqualFold(filepath.Ext(file), spy.Extension()) {
			if _, err := library.Plugin(file); err != nil {
				broken[file] = origin.File
			}
		}
	}
	return slices.DeleteFunc(files, func(file string) bool { return broken[file] != "" && spy.isModule(broken[file]) })
}

// spyRuntime notes the files that each script opens as it loads.
type spyRuntime struct {
	abi.Runtime
	loads map[string][]string
}

func (r *spyRuntime) Compile(source abi.Source) (abi.Plugin, error) {
	script := path.Join(source.Dir, source.File)
	source.FS = spyFS{source.FS, func(name string) { r.loads[script] = append(r.loads[script], path.Join(source.Dir, name)) }}
	return r.Runtime.Compile(source)
}

// isModule leaves out a script that the file itself loads, since scripts that require
// each other in a ring would all be hidden.
func (r *spyRuntime) isModule(file string) bool {
	for script, loaded := range r.loads {
		if script != file && slices.Contains(loaded, file) && !slices.Contains(r.loads[file], script) {
			return true
		}
	}
	return false
}

type spyFS struct {
	fs.FS
	opened func(name string)
}

func (s spyFS) Open(name string) (fs.File, error) {
	s.opened(name)
	return s.FS.Open(name)
}

func (s spyFS) Stat(name string) (fs.FileInfo, error) { return fs.Stat(s.FS, name) }

func (s spyFS) ReadDir(name string) ([]fs.DirEntry, error) { return fs.ReadDir(s.FS, name) }
