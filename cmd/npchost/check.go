package main

import (
	"errors"
	"fmt"
	"slices"

	"github.com/spf13/cobra"

	"github.com/npchost/npchost/abi/diag"
	"github.com/npchost/npchost/host"
	"github.com/npchost/npchost/host/scene"
)

func (a *app) checkCommand() *cobra.Command {
	var mods []string
	cmd := &cobra.Command{
		Use:   "check FILE...",
		Short: "Report every problem in scenes, levels, plugins and mods",
		Long: "Report every problem in scenes, levels, plugins and mods. A folder or a zip stands for all of\nthose in it but the levels, which are checked with their scenes.\n\n" +
			"The exit status is 2 if something cannot be loaded, and 1 if it loads but has a mistake,\n" +
			"such as an NPC inside a wall or a misspelt method in a script.",
		Example: "  npchost check keep.toml guard.lua mods/braver",
		Args:    needsArgs(1, -1),
		RunE: func(cmd *cobra.Command, args []string) error {
			c := &checker{app: a, hasOtherMods: len(mods) > 0, said: map[string]bool{}}
			err := a.forEach(cmd.Context(), args, scene.SceneKind|scene.ModKind|scene.PluginKind, mods, c.check)
			if cmd.Context().Err() == nil {
				c.warnOfDiscards(mods)
			}
			return err
		},
	}
	addModFlag(cmd, &mods)
	return cmd
}

type checker struct {
	*app
	hasOtherMods bool
	// said holds the mistakes that have been printed, since many scenes may use one script.
	said map[string]bool
	// mods lists those that have been met, in order.
	mods []string
}

func (c *checker) warn(warning error) {
	if warning != nil && !c.said[warning.Error()] {
		c.said[warning.Error()] = true
		c.reportAs("warning: ", warning)
	}
}

// warnOfDiscards loads the mods that have been checked one by one together, as a game would.
func (c *checker) warnOfDiscards(given []string) {
	mods := slices.Clone(given)
	for _, mod := range c.mods {
		if !slices.Contains(mods, mod) {
			mods = append(mods, mod)
		}
	}
	// Mods that cannot be loaded together, such as two versions of one, are each sound alone.
	if library, err := scene.NewLibrary(c.sceneOptions(mods)); err == nil && len(mods) > max(len(given), 1) {
		c.warnOfDiscardsIn(library)
	}
}

func (c *checker) warnOfDiscardsIn(library *scene.Library) {
	for _, behaviour := range library.List() {
		if slices.ContainsFunc(behaviour.Overrides, func(mod string) bool { return mod != "" }) {
			for _, layer := range library.Chain(behaviour.Name) {
				c.warn(layer.Warning)
			}
		}
	}
}

// lint prints a plugin's warnings, and returns the lines that will fault if they run.
func (c *checker) lint(library *scene.Library, name string) (mistakes []error) {
	mistakes, warnings := library.Lint(name)
	for _, warning := range warnings {
		c.warn(warning)
	}
	return mistakes
}

func (c *checker) check(found scene.Found) exitStatus {
	summary, mistakes, err := c.inspect(found)
	for _, mistake := range mistakes {
		if !c.said[mistake.Error()] {
			c.report(mistake)
		}
		c.said[mistake.Error()] = true
	}
	c.report(err)
	switch {
	case err != nil:
		return statusBadInput
	case len(mistakes) > 0:
		return statusFailed
	}
	fmt.Fprintln(c.stdout, diag.Printable(found.Path+": ok, "+summary))
	return 0
}

func (c *checker) inspect(found scene.Found) (summary string, mistakes []error, err error) {
	switch found.Kind {
	case scene.ModKind:
		return c.inspectMod(found)
	case scene.PluginKind:
		return c.inspectPlugin(found)
	}
	s, err := c.loadFound(found)
	if err != nil {
		return "", nil, err
	}
	c.reportAs("warning: ", s.LintIslands())
	summary = describeLevel(s.Config().Level) + " with " + plural(len(s.Config().NPCs), "NPC")
	mistakes = s.Lint()
	for _, name := range slices.Compact(slices.Sorted(slices.Values(behavioursIn(s)))) {
		mistakes = append(mistakes, c.lint(s.Library, name)...)
	}
	c.warnOfDiscardsIn(s.Library)
	return summary, mistakes, nil
}

func describeLevel(level *host.Level) string {
	if geometry := level.Geometry(); geometry != nil {
		return plural(len(geometry.Triangles)+len(geometry.NavMesh), "triangle")
	}
	return fmt.Sprintf("%d by %d cells", level.Layout().Columns, level.Layout().Rows)
}

func (c *checker) inspectPlugin(found scene.Found) (summary string, mistakes []error, _ error) {
	names, library, err := found.Behaviours()
	if err != nil {
		return "", nil, err
	}
	plugin, err := library.Plugin(names[0])
	if err != nil {
		return "", nil, err
	}
	c.warnOfDiscardsIn(library)
	manifest := plugin.Manifest()
	return plural(len(manifest.States), "state") + " and " + plural(len(manifest.Params), "parameter"), c.lint(library, names[0]), nil
}

// inspectMod compiles every behaviour that the mods supply.
func (c *checker) inspectMod(found scene.Found) (summary string, mistakes []error, _ error) {
	_, library, err := found.Behaviours()
	if err != nil {
		return "", nil, err
	}
	c.mods = append(c.mods, found.Mods...)
	c.warnOfDiscardsIn(library)
	var problems []error
	for _, behaviour := range library.List() {
		if behaviour.Mod != "" {
			_, err := library.Plugin(behaviour.Name)
			mistakes, problems = append(mistakes, c.lint(library, behaviour.Name)...), append(problems, err)
		}
	}
	if len(problems) == 0 {
		return "no behaviours; they go in behaviours/NAME.lua or .wasm", nil, nil
	}
	summary = plural(len(problems), "behaviour")
	if c.hasOtherMods {
		summary += " in all the mods"
	}
	return summary, mistakes, errors.Join(problems...)
}
