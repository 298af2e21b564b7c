package main

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/spf13/cobra"

	"github.com/npchost/npchost/abi/diag"
)

func (a *app) testCommand() *cobra.Command {
	var mods []string
	cmd := &cobra.Command{
		Use:     "test PATH...",
		Short:   "Run the scenes that state expectations with [[expect]]",
		Long:    "Run the scenes that state expectations with [[expect]]. A folder stands for the scenes in it.",
		Example: "  npchost test sentry\n  npchost test keep.toml --mod braver",
		Args:    needsArgs(1, -1),
		RunE: func(cmd *cobra.Command, args []string) error {
			t := tester{app: a, mods: mods, named: args}
			err := a.forEach(cmd, args, func(name string) exitStatus { return t.test(cmd.Context(), name) })
			if interrupted := cmd.Context().Err(); interrupted != nil {
				return interrupted
			}
			if t.passed+t.failed == 0 {
				if err == nil {
					err = errors.New("no scene there has an [[expect]] table")
				}
				return err
			}
			fmt.Fprintf(a.stdout, "%d passed, %d failed\n", t.passed, t.failed)
			return err
		},
	}
	addModFlag(cmd, &mods)
	return cmd
}

type tester struct {
	*app
	mods, named    []string
	passed, failed int
}

func (t *tester) test(ctx context.Context, name string) exitStatus {
	if isMod(name) || isPlugin(name) && !slices.Contains(t.named, name) {
		return 0
	}
	s, err := t.loadScene([]string{name}, t.sceneOptions(t.mods))
	if err == nil && s.Expectations() == 0 {
		if !slices.Contains(t.named, name) {
			return 0
		}
		err = diag.Errorf(name, 0, "the scene has no [[expect]] table")
	}
	if err != nil {
		t.report(err)
		return statusBadInput
	}
	failures := diag.Split(s.Test(ctx))
	if ctx.Err() != nil {
		return statusInterrupted
	}
	if len(failures) == 0 {
		t.passed++
		fmt.Fprintf(t.stdout, "ok    %s (%s)\n", diag.Printable(name), plural(s.Expectations(), "expectation"))
		return 0
	}
	t.failed++
	fmt.Fprintf(t.stdout, "FAIL  %s\n", diag.Printable(name))
	for _, failure := range failures {
		fmt.Fprintf(t.stdout, "      %s\n", diag.Printable(failure.Error()))
	}
	return statusFailed
}
