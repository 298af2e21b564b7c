package main

import (
	"errors"
	"fmt"
	"path/filepath"
	"strings"
	"text/tabwriter"

	"github.com/spf13/cobra"

	"github.com/npchost/npchost/abi/diag"
	"github.com/npchost/npchost/cmd/npchost/internal/scaffold"
)

func (a *app) newCommand() *cobra.Command {
	var options scaffold.Options
	cmd := &cobra.Command{
		Use:   "new DIR",
		Short: "Write a working behaviour, with a scene and a test",
		Long: "Write a mod with a working behaviour that is named after DIR, a scene and a test.\n" +
			"A compiled language also gets a build script and its own copy of the SDK. Nothing is overwritten.",
		Example: "  npchost new sentry\n  npchost new sentry --from guard --lang rust\n  npchost new manor --from manor",
		Args:    needsArgs(1, 1),
		RunE:    func(_ *cobra.Command, args []string) error { return a.newMod(args[0], options) },
	}
	languages := scaffold.Languages()
	cmd.Flags().StringVar(&options.Language, "lang", languages[0], "write it in `LANGUAGE`: "+strings.Join(languages, ", "))
	cmd.Flags().StringVar(&options.From, "from", "", "start from the source of `BUILTIN`: any in Lua, guard in any language, or manor for the whole game")
	cmd.Flags().StringVar(&options.Behaviour, "name", "", "call the behaviour `NAME`; a built-in's name replaces that built-in (default: after DIR)")
	return cmd
}

func (a *app) newMod(dir string, options scaffold.Options) error {
	if dir == "" {
		return errors.New("the folder's name is empty")
	}
	absolute, err := filepath.Abs(dir)
	if err != nil {
		return err
	}
	options.Name = filepath.Base(absolute)
	mod, err := scaffold.New(options)
	if err != nil {
		return err
	}
	if err := mod.Write(dir); err != nil {
		return err
	}
	return a.printNextSteps(dir, mod)
}

func (a *app) printNextSteps(dir string, mod *scaffold.Mod) error {
	typed := func(file string) string {
		name := filepath.ToSlash(filepath.Join(dir, file))
		if strings.HasPrefix(name, "-") {
			name = "./" + name
		}
		return diag.Printable(diag.ShellWord(name))
	}
	if mod.Name == "" {
		fmt.Fprintf(a.stdout, "Copied the %s to %s\n", mod.ID, typed("."))
	} else {
		fmt.Fprintf(a.stdout, "Made the behaviour %s in %s\n", mod.Name, typed(mod.Source))
	}
	if mod.Overrides {
		fmt.Fprintln(a.stdout, "It replaces the built-in of that name wherever the mod is loaded.")
	}
	steps := tabwriter.NewWriter(a.stdout, 0, 0, 2, ' ', 0)
	fmt.Fprintln(steps, "Next:")
	if mod.Tools != "" {
		fmt.Fprintf(steps, "  sh %s\t# after each edit; needs %s\n", typed(scaffold.BuildFile), mod.Tools)
	}
	fmt.Fprintf(steps, "  npchost run %s --watch\t# edit it while it runs\n", typed(scaffold.SceneFile))
	fmt.Fprintf(steps, "  npchost test %s\t# run its tests\n", typed("."))
	fmt.Fprintf(steps, "  npchost conform %s\t# see whether it is fit to ship\n", typed("."))
	return steps.Flush()
}
