package main

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"github.com/npchost/npchost/abi/diag"
	"github.com/npchost/npchost/host/scene"
)

func (a *app) checkCommand() *cobra.Command {
	var mods []string
	cmd := &cobra.Command{
		Use:   "check FILE...",
		Short: "Report every problem in scenes, levels, plugins and mods",
		Long: "Report every problem in scenes, levels, plugins and mods. A folder stands for the scenes and\nmods in it, or if it has none, for its plugins.\n\n" +
			"The exit status is 2 if something cannot be loaded, and 1 if it loads but has a mistake,\n" +
			"such as an NPC inside a wall.",
		Example: "  npchost check keep.toml guard.lua mods/braver",
		Args:    needsArgs(1, -1),
		RunE: func(cmd *cobra.Command, args []string) error {
			return a.forEach(cmd, args, func(name string) exitStatus { return a.check(name, mods) })
		},
	}
	addModFlag(cmd, &mods)
	return cmd
}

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
	var names, plugins []string
	err := fs.WalkDir(os.DirFS(arg), ".", func(name string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case name != "." && (strings.HasPrefix(entry.Name(), ".") || entry.Name() == "node_modules" || entry.Name() == "target"):
			if entry.IsDir() {
				return fs.SkipDir
			}
		case !entry.IsDir() && strings.EqualFold(filepath.Ext(name), ".toml") && !isOtherToolsFile(entry.Name()):
			names = append(names, filepath.Join(arg, name))
		case !entry.IsDir() && name == entry.Name() && (isPlugin(name) || isMod(name)):
			plugins = append(plugins, filepath.Join(arg, name))
		}
		return nil
	})
	if len(names) == 0 {
		names = plugins // beside a scene, a script may be only a part of a behaviour
	}
	if err == nil && len(names) == 0 {
		err = errors.New("the folder holds no scene, mod or plugin")
	}
	return names, diag.In(arg, 0, err)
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

func (a *app) check(name string, mods []string) exitStatus {
	summary, mistakes, err := a.inspect(name, mods)
	a.report(errors.Join(append(mistakes, err)...))
	switch {
	case err != nil:
		return statusBadInput
	case len(mistakes) > 0:
		return statusFailed
	}
	fmt.Fprintln(a.stdout, diag.Printable(name+": ok, "+summary))
	return 0
}

func (a *app) inspect(name string, mods []string) (summary string, mistakes []error, err error) {
	if isMod(name) {
		summary, err = a.inspectMod(name, mods)
		return summary, nil, err
	}
	if isPlugin(name) {
		summary, err = a.inspectPlugin(name, mods)
		return summary, nil, err
	}
	s, err := a.loadScene([]string{name}, a.sceneOptions(mods))
	if err != nil {
		return "", nil, err
	}
	layout := s.Config.Level.Layout()
	return fmt.Sprintf("%d by %d cells with %s", layout.Columns, layout.Rows, plural(len(s.Config.NPCs), "NPC")), s.Lint(), nil
}

func (a *app) inspectPlugin(name string, mods []string) (string, error) {
	library, err := scene.NewLibrary(a.sceneOptions(mods))
	if err != nil {
		return "", err
	}
	plugin, err := library.Plugin(name)
	if err != nil {
		return "", err
	}
	manifest := plugin.Manifest()
	return plural(len(manifest.States), "state") + " and " + plural(len(manifest.Params), "parameter"), nil
}

// inspectMod compiles every behaviour that the mods supply.
func (a *app) inspectMod(name string, mods []string) (string, error) {
	library, err := scene.NewLibrary(a.sceneOptions(withMod(name, mods)))
	if err != nil {
		return "", err
	}
	var problems []error
	for _, behaviour := range library.List() {
		if behaviour.Mod != "" {
			_, err := library.Plugin(behaviour.Name)
			problems = append(problems, err)
		}
	}
	if len(problems) == 0 {
		return "no behaviours; they go in behaviours/NAME.lua or .wasm", nil
	}
	summary := plural(len(problems), "behaviour")
	if len(mods) > 0 {
		summary += " in all the mods"
	}
	return summary, errors.Join(problems...)
}
