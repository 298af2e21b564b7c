package main

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"github.com/npchost/npchost/abi/diag"
)

// forEach does a job on each file, and on the scenes and mods in each folder. One
// failure does not stop the rest, and the worst gives the exit status.
func (a *app) forEach(cmd *cobra.Command, args []string, job func(name string) exitStatus) error {
	var worst exitStatus
	for _, arg := range args {
		names, err := expand(arg)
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

func expand(arg string) ([]string, error) {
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
	return names, diag.In(arg, 0, err)
}

// filesIn returns a tree's scenes and mods, or if it has none, the plugins at its top.
func filesIn(tree fs.FS) ([]string, error) {
	var names, plugins []string
	err := fs.WalkDir(tree, ".", func(name string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case name != "." && (strings.HasPrefix(entry.Name(), ".") || entry.Name() == "node_modules" || entry.Name() == "target"):
			if entry.IsDir() {
				return fs.SkipDir
			}
		case !entry.IsDir() && strings.EqualFold(filepath.Ext(name), ".toml") && !isOtherToolsFile(entry.Name()):
			names = append(names, name)
		case !entry.IsDir() && name == entry.Name() && (isPlugin(name) || isMod(name)):
			plugins = append(plugins, name)
		}
		return nil
	})
	if len(names) == 0 {
		names = plugins // beside a scene, a script may be only a part of a behaviour
	}
	return names, err
}

func isPlugin(name string) bool {
	return strings.EqualFold(filepath.Ext(name), ".lua") || strings.EqualFold(filepath.Ext(name), ".wasm")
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
	if filepath.Base(name) == "mod.toml" {
		name = filepath.Dir(name)
	}
	own, _ := os.Stat(name)
	for _, mod := range mods {
		if other, err := os.Stat(mod); err == nil && os.SameFile(own, other) {
			return mods
		}
	}
	return append([]string{name}, mods...)
}
