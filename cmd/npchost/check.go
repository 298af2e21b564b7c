package main

import (
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/npchost/npchost/abi/diag"
	"github.com/npchost/npchost/host/scene"
)

func (a *app) checkCommand() *cobra.Command {
	var mods []string
	cmd := &cobra.Command{
		Use:   "check FILE...",
		Short: "Report every problem in scenes, levels, plugins and mods",
		Long: "Report every problem in scenes, levels, plugins and mods. A folder stands for all of those\nin it but the levels, which are checked with their scenes.\n\n" +
			"The exit status is 2 if something cannot be loaded, and 1 if it loads but has a mistake,\n" +
			"such as an NPC inside a wall.",
		Example: "  npchost check keep.toml guard.lua mods/braver",
		Args:    needsArgs(1, -1),
		RunE: func(cmd *cobra.Command, args []string) error {
			narrow := func(found []string) []string { return withoutModules(found, mods) }
			return a.forEach(cmd, args, narrow, func(name string) exitStatus { return a.check(name, mods) })
		},
	}
	addModFlag(cmd, &mods)
	return cmd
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
	layout := s.Config().Level.Layout()
	return fmt.Sprintf("%d by %d cells with %s", layout.Columns, layout.Rows, plural(len(s.Config().NPCs), "NPC")), s.Lint(), nil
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
