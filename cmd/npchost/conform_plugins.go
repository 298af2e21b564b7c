package main

import (
	"context"
	"fmt"
	"path/filepath"
	"slices"

	"github.com/npchost/npchost/abi/diag"
	"github.com/npchost/npchost/conformance"
	"github.com/npchost/npchost/host/scene"
)

// checkPlugins gives a report for each behaviour that the arguments stand for.
func (c *conformer) checkPlugins(ctx context.Context, args []string) error {
	byArg := make([][]scene.Found, len(args))
	for i, arg := range args {
		byArg[i] = c.find(arg)
	}
	all := slices.Concat(byArg...)
	if err := c.checkParams(all); err != nil {
		return err
	}
	if err := c.checkScenes(all); err != nil {
		return err
	}
	for i, arg := range args {
		if err := c.checkArgument(ctx, arg, byArg[i]); err != nil {
			return err
		}
	}
	return nil
}

// find returns what an argument stands for, with the mods first.
func (c *conformer) find(arg string) []scene.Found {
	var mods, loose []scene.Found
	for found := range scene.Find(arg, scene.ModKind|scene.PluginKind, c.vetter.Loading) {
		if found.Kind == scene.PluginKind {
			loose = append(loose, found)
		} else {
			mods = append(mods, found)
		}
	}
	return slices.Concat(mods, loose)
}

func (c *conformer) checkArgument(ctx context.Context, arg string, all []scene.Found) error {
	if len(all) == 0 {
		err := diag.Errorf(arg, 0, "the folder holds no plugin or mod")
		return c.addRefused(conformance.Unloadable(filepath.ToSlash(filepath.Clean(arg)), err), err)
	}
	for _, found := range all {
		c.vetter.Options.Progress = func(done, total int) {
			c.showProgress(fmt.Sprintf("%.50s: scenario %d of %d", found.Path, done, total))
		}
		for report, err := range c.vetter.Behaviours(ctx, found) {
			c.showProgress("")
			switch {
			case report == nil:
			case err != nil && found.IsNamed:
				err = c.addRefused(report, err)
			default:
				err = c.add(report)
			}
			if err != nil {
				return err
			}
		}
	}
	return nil
}

// addRefused is add for an argument that cannot be loaded, which is a wrong call.
func (c *conformer) addRefused(report *conformance.Report, why error) error {
	c.report(why)
	c.worst = statusBadInput
	if c.json {
		return c.add(report)
	}
	c.reports = append(c.reports, report)
	return nil
}
