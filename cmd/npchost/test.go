package main

import (
	"archive/zip"
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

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
			t := tester{app: a, mods: mods, named: args}
			narrow := func(found []string) []string { return slices.DeleteFunc(found, isPlugin) }
			err := a.forEach(cmd, args, narrow, func(name string) exitStatus { return t.test(cmd.Context(), name) })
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
	mods, named              []string
	passed, failed, unloaded int
}

func (t *tester) test(ctx context.Context, name string) exitStatus {
	switch {
	case strings.EqualFold(filepath.Ext(name), ".zip"):
		return t.testZip(ctx, name)
	case isMod(name):
		return 0
	}
	s, err := t.loadScene([]string{name}, t.sceneOptions(t.mods))
	if err == nil && s.Expectations() == 0 && slices.Contains(t.named, name) {
		err = diag.Errorf(name, 0, "the scene has no [[expect]] table")
	}
	return t.run(ctx, name, s, err)
}

// testZip runs the scenes in a zipped mod, with that mod.
func (t *tester) testZip(ctx context.Context, name string) (worst exitStatus) {
	options := t.sceneOptions(withMod(name, t.mods))
	if _, err := scene.NewLibrary(options); err != nil { // which also bounds what it unpacks to
		return t.run(ctx, name, nil, err)
	}
	archive, err := zip.OpenReader(name)
	if err != nil {
		return t.run(ctx, name, nil, diag.In(name, 0, err))
	}
	defer archive.Close()
	options.FS, options.ModsOnDisk = archive, true
	files, err := filesIn(archive)
	if err != nil {
		return t.run(ctx, name, nil, diag.In(name, 0, err))
	}
	for _, file := range files {
		if !isMod(file) && !isPlugin(file) && ctx.Err() == nil {
			s, err := scene.Load(file, options)
			worst = max(worst, t.run(ctx, name+"/"+file, s, err))
		}
	}
	return worst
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
