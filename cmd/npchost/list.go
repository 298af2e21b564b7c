package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"strings"
	"text/tabwriter"

	"github.com/spf13/cobra"

	"github.com/npchost/npchost/abi/diag"
	"github.com/npchost/npchost/cmd/npchost/internal/listing"
	"github.com/npchost/npchost/host/scene"
)

func (a *app) listCommand() *cobra.Command {
	var mods []string
	var asJSON bool
	cmd := &cobra.Command{
		Use:     "list [BEHAVIOUR...]",
		Short:   "Show behaviours with their parameters, and the chain of mods that makes each",
		Example: "  npchost list\n  npchost list guard --mod braver\n  npchost list sentry.wasm --json",
		RunE: func(_ *cobra.Command, args []string) error {
			library, err := scene.NewLibrary(a.sceneOptions(mods))
			if err != nil {
				return err
			}
			listed, broken := a.describeAll(library, args, mods)
			if asJSON {
				err = json.NewEncoder(a.stdout).Encode(listed)
			} else {
				err = a.printBehaviours(listed)
			}
			if err == nil && broken {
				return exitStatus(statusBadInput)
			}
			return err
		},
	}
	addModFlag(cmd, &mods)
	cmd.Flags().BoolVar(&asJSON, "json", false, "print JSON")
	return cmd
}

// describeAll describes what the arguments stand for, or with none all that the library names.
func (a *app) describeAll(library *scene.Library, args, mods []string) (listed []listing.Behaviour, broken bool) {
	listed = []listing.Behaviour{}
	add := func(names []string, library *scene.Library, err error) {
		problems := []error{err}
		for _, name := range names {
			b, err := listing.Describe(library, name)
			problems = append(problems, err)
			if err == nil {
				listed = append(listed, b)
			}
		}
		a.report(errors.Join(problems...))
		broken = broken || errors.Join(problems...) != nil
	}
	var all []string
	for _, origin := range library.List() {
		all = append(all, origin.Name)
	}
	if len(args) == 0 {
		add(all, library, nil)
	}
	for _, arg := range args {
		// A behaviour's name comes first, since its mod's folder often has the same.
		if origin, err := library.Origin(arg); err == nil && diag.Fold(origin.Name) == diag.Fold(arg) {
			add([]string{arg}, library, nil)
			continue
		}
		if err := refuseBuiltInManor(arg); err != nil {
			add(nil, nil, err)
			continue
		}
		err := diag.In(arg, 0, errors.New("the folder holds no plugin or mod"))
		for found := range scene.Find(arg, scene.ModKind|scene.PluginKind, a.sceneOptions(mods)) {
			add(found.Behaviours())
			err = nil
		}
		add(nil, nil, err)
	}
	return listed, broken
}

func printChain(out io.Writer, chain []listing.Layer) {
	var names []string
	for _, layer := range chain {
		if layer.Discarded {
			layer.From += " (discarded)"
		}
		names = append(names, layer.From)
	}
	if len(names) > 0 {
		fmt.Fprintln(out, diag.Printable("  chain: "+strings.Join(names, " -> ")))
	}
	for _, layer := range chain {
		if layer.Warning != "" {
			fmt.Fprintln(out, "  warning:", layer.Warning)
		}
	}
}

// accepts says which values a parameter takes.
func accepts(p listing.Param) string {
	switch {
	case len(p.Choices) > 0:
		return p.Type + ": " + strings.Join(p.Choices, ", ")
	case !p.Min.IsNil() && !p.Max.IsNil():
		return fmt.Sprintf("%s, %s to %s", p.Type, p.Min, p.Max)
	case !p.Min.IsNil():
		return fmt.Sprintf("%s, at least %s", p.Type, p.Min)
	case !p.Max.IsNil():
		return fmt.Sprintf("%s, at most %s", p.Type, p.Max)
	}
	return p.Type
}

func defaultOf(p listing.Param) string {
	switch {
	case p.Required:
		return "required"
	case p.Default.IsNil():
		return "none"
	}
	return p.Default.String()
}

func (a *app) printBehaviours(listed []listing.Behaviour) error {
	const longestDefault = 32
	out := tabwriter.NewWriter(a.stdout, 0, 0, 2, ' ', 0)
	for i, b := range listed {
		if i > 0 {
			fmt.Fprintln(out)
		}
		from := strings.TrimSpace(b.From + " " + b.Version)
		if len(b.Overrides) > 0 {
			from += ", overrides " + strings.Join(b.Overrides, ", ")
		}
		fmt.Fprintln(out, diag.Printable(strings.TrimSuffix(fmt.Sprintf("%s (%s): %s", b.Name, from, b.Help), ": ")))
		printChain(out, b.Chain)
		fmt.Fprintf(out, "  states: %s\n", strings.Join(b.States, ", "))
		for _, p := range b.Params {
			fallback := []rune(defaultOf(p))
			if len(fallback) > longestDefault {
				fallback = append(fallback[:longestDefault-1], '…')
			}
			fmt.Fprintln(out, diag.Printable(fmt.Sprintf("  %s\t%s\t%s\t%s", p.Name, string(fallback), accepts(p), p.Help)))
		}
	}
	return out.Flush()
}
