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
		Long: "Report every problem in scenes, levels, plugins and mods. A folder or a zip stands for all of\nthose in it but the levels, which are checked with their scenes.\n\n" +
			"The exit status is 2 if something cannot be loaded, and 1 if it loads but has a mistake,\n" +
			"such as an NPC inside a wall.",
		Example: "  npchost check keep.toml guard.lua mods/braver",
		Args:    needsArgs(1, -1),
		RunE: func(cmd *cobra.Command, args []string) error {
			job := func(found scene.Found) exitStatus { return a.check(found, len(mods) > 0) }
			return a.forEach(cmd.Context(), args, scene.SceneKind|scene.ModKind|scene.PluginKind, mods, job)
		},
	}
	addModFlag(cmd, &mods)
	return cmd
}

func (a *app) check(found scene.Found, hasOtherMods bool) exitStatus {
	summary, mistakes, err := a.inspect(found, hasOtherMods)
	a.report(errors.Join(append(mistakes, err)...))
	switch {
	case err != nil:
		return statusBadInput
	case len(mistakes) > 0:
		return statusFailed
	}
	fmt.Fprintln(a.stdout, diag.Printable(found.Path+": ok, "+summary))
	return 0
}

func (a *app) inspect(found scene.Found, hasOtherMods bool) (summary string, mistakes []error, err error) {
	switch found.Kind {
	case scene.ModKind:
		summary, err = inspectMod(found, hasOtherMods)
		return summary, nil, err
	case scene.PluginKind:
		summary, err = inspectPlugin(found)
		return summary, nil, err
	}
	s, err := a.loadFound(found)
	if err != nil {
		return "", nil, err
	}
	layout := s.Config().Level.Layout()
	return fmt.Sprintf("%d by %d cells with %s", layout.Columns, layout.Rows, plural(len(s.Config().NPCs), "NPC")), s.Lint(), nil
}

func inspectPlugin(found scene.Found) (string, error) {
	names, library, err := found.Behaviours()
	if err != nil {
		return "", err
	}
	plugin, err := library.Plugin(names[0])
	if err != nil {
		return "", err
	}
	manifest := plugin.Manifest()
	return plural(len(manifest.States), "state") + " and " + plural(len(manifest.Params), "parameter"), nil
}

// inspectMod compiles every behaviour that the mods supply.
func inspectMod(found scene.Found, hasOtherMods bool) (string, error) {
	_, library, err := found.Behaviours()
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
	if hasOtherMods {
		summary += " in all the mods"
	}
	return summary, errors.Join(problems...)
}
