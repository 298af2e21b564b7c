package main

import (
	"context"
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/npchost/npchost/abi/diag"
	"github.com/npchost/npchost/host/scene"
)

func (a *app) testCommand() *cobra.Command {
	var mods []string
	cmd := &cobra.Command{
		Use:     "test PATH...",
		Short:   "Run the scenes that state expectations with [[expect]]",
		Long:    "Run the scenes that state expectations with [[expect]]. A folder or a zipped mod stands for the scenes in it.",
		Example: "  npchost test sentry\n  npchost test keep.toml --mod braver",
		Args:    needsArgs(1, -1),
		RunE: func(cmd *cobra.Command, args []string) error {
			t := tester{app: a}
			job := func(found scene.Found) exitStatus { return t.test(cmd.Context(), found) }
			err := a.forEach(cmd.Context(), args, scene.SceneKind|scene.ModKind, mods, job)
			if interrupted := cmd.Context().Err(); interrupted != nil {
				return interrupted
			}
			if t.passed+t.failed == 0 {
				if err == nil {
					err = errors.New("no scene there has an [[expect]] table")
				}
				return err
			}
			summary := fmt.Sprintf("%d passed, %d failed", t.passed, t.failed)
			if t.unloaded > 0 {
				summary += fmt.Sprintf(", %d did not load", t.unloaded)
			}
			fmt.Fprintln(a.stdout, summary)
			return err
		},
	}
	addModFlag(cmd, &mods)
	return cmd
}

type tester struct {
	*app
	passed, failed, unloaded int
}

func (t *tester) test(ctx context.Context, found scene.Found) exitStatus {
	if found.Kind == scene.ModKind {
		return 0 // its scenes follow
	}
	s, err := t.loadFound(found)
	if err == nil && s.Expectations() == 0 && found.IsNamed {
		err = diag.Errorf(found.Path, 0, "the scene has no [[expect]] table")
	}
	return t.run(ctx, found.Path, s, err)
}

// run tests a scene if it has expectations, or reports why it did not load.
func (t *tester) run(ctx context.Context, name string, s *scene.Scene, err error) exitStatus {
	if err != nil {
		t.unloaded++
		t.report(err)
		return statusBadInput
	}
	if s.Expectations() == 0 {
		return 0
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
