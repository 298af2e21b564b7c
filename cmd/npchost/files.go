package main

import (
	"errors"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/npchost/npchost/abi/diag"
)

// forEach does a job on each file, and on what narrow keeps of the files in each folder. One
// failure does not stop the rest, and the worst gives the exit status.
func (a *app) forEach(cmd *cobra.Command, args []string, narrow func(found []string) []string, job func(name string) exitStatus) error {
	var worst exitStatus
	for _, arg := range args {
		names, err := expand(arg, narrow)
		if err != nil {
			a.report(err)
			worst = statusBadInput
		}
		for _, name := range names {
			if err := cmd.Context().Err(); err != nil {
				return err
			}
			worst = max(worst, job(name))
		}
	}
	if worst != 0 {
		return worst
	}
	return nil
}

// isOtherToolsFile knows the TOML files that lie beside a plugin's source.
func isOtherToolsFile(name string) bool {
	return name == "Cargo.toml" || name == "rust-toolchain.toml" || name == "rustfmt.toml" || name == "stylua.toml" || name == "selene.toml"
}

func expand(arg string, narrow func([]string) []string) ([]string, error) {
	if info, err := os.Stat(arg); err != nil || !info.IsDir() {
		return []string{arg}, nil //nolint:nilerr // loading it gives the better message
	}
	names, err := filesIn(os.DirFS(arg))
	if err == nil && len(names) == 0 {
		err = errors.New("the folder holds no scene, mod or plugin")
	}
	for i, name := range names {
		names[i] = filepath.Join(arg, name)
	}
	return narrow(names), diag.In(arg, 0, err)
}

// isSkipped knows what lies in a project's folder and is no scene or plugin.
func isSkipped(name string) bool {
	return strings.HasPrefix(name, ".") || strings.HasSuffix(name, ".d.lua") || name == "node_modules" || name == "target"
}

// filesIn returns a tree's scenes and mods, and the plugin files that are in no mod.
func filesIn(tree fs.FS) (names []string, _ error) {
	inMod := func(name string) bool {
		for name != "." {
			name = path.Dir(name)
			if _, err := fs.Stat(tree, path.Join(name, "mod.toml")); err == nil {
				return true
			}
		}
		return false
	}
	err := fs.WalkDir(tree, ".", func(name string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case name != "." && isSkipped(entry.Name()):
			if entry.IsDir() {
				return fs.SkipDir
			}
		case entry.IsDir():
		case strings.EqualFold(path.Ext(name), ".toml") && !isOtherToolsFile(entry.Name()), (isPlugin(name) || isMod(name)) && !inMod(name):
			names = append(names, name)
		}
		return nil
	})
	return names, err
}

func isPlugin(name string) bool {
	return strings.EqualFold(filepath.Ext(name), ".lua") || strings.EqualFold(filepath.Ext(name), ".wasm")
}

func holdsMod(dir string) bool {
	_, err := os.Stat(filepath.Join(dir, "mod.toml"))
	return err == nil
}

func isMod(name string) bool {
	return filepath.Base(name) == "mod.toml" || strings.EqualFold(filepath.Ext(name), ".zip")
}

// withOwnMod adds the mod that a scene lies in, or in whose tests folder it lies,
// unless that is among the mods already. It comes first, so that they can override it.
func withOwnMod(sceneFile string, mods []string) []string {
	dir := filepath.Dir(sceneFile)
	if absolute, err := filepath.Abs(dir); err == nil && filepath.Base(absolute) == "tests" && !holdsMod(dir) {
		dir = filepath.Join(dir, "..")
	}
	if !holdsMod(dir) {
		return mods
	}
	return withMod(dir, mods)
}

func withMod(name string, mods []string) []string {
	name, isOwn := identifyMod(name)
	if slices.ContainsFunc(mods, isOwn) {
		return mods
	}
	return append([]string{name}, mods...)
}

// identifyMod returns a mod's folder or zip, and a test for any path that leads to it.
func identifyMod(name string) (root string, isOwn func(other string) bool) {
	if filepath.Base(name) == "mod.toml" {
		name = filepath.Dir(name)
	}
	own, _ := os.Stat(name) // loading it reports what is wrong
	return name, func(other string) bool {
		info, err := os.Stat(other)
		return err == nil && os.SameFile(own, info)
	}
}
