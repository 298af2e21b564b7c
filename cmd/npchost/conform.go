package main

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"runtime"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/npchost/npchost/abi/diag"
	"github.com/npchost/npchost/conformance"
)

// conformer is one call of the conform command.
type conformer struct {
	*app
	junit, html  string
	json, each   bool
	mods, params []string

	vetter  conformance.Vetter
	reports []*conformance.Report
	worst   exitStatus
}

func (a *app) conformCommand() *cobra.Command {
	c := &conformer{app: a}
	cmd := &cobra.Command{
		Use:   "conform {PLUGIN... | --each DIR}",
		Short: "Put plugins through the conformance suite",
		Long: "Put plugins through the conformance suite, and set each beside the reference guard.\n" +
			"PLUGIN is a behaviour's name, a .lua or .wasm file, a mod, or a folder of those. A mod's own\nscenes and tests count too.\n\n" +
			"The exit status is 1 if a check fails, and 2 if something that is named cannot be loaded.",
		Example: "  npchost conform stranger.wasm --html report.html\n  npchost conform new/guard.lua --against old/guard.lua\n" +
			"  npchost conform --each uploads --scene town.toml --strict --json",
		Args: needsArgs(1, -1),
		RunE: func(cmd *cobra.Command, args []string) error { return c.run(cmd.Context(), args) },
	}
	flags, options := cmd.Flags(), &c.vetter.Options
	flags.BoolVar(&c.each, "each", false, "give one verdict on each file, folder or zip in DIR, loaded alone")
	flags.DurationVar(&c.vetter.Timeout, "timeout", 15*time.Minute, "with --each, fail an upload that takes longer than `TIME`; 0 is no limit")
	flags.BoolVar(&options.Strict, "strict", false, "fail on warnings too")
	flags.StringArrayVar(&c.vetter.SceneFiles, "scene", nil, "also run every check in the game's own scene `FILE`")
	flags.StringVar(&options.Profile, "profile", "", "hold each plugin to the profile `NAME`, guard, alert or none, whatever it claims")
	flags.StringVar(&c.vetter.Against, "against", "", "fail unless each plugin also conforms to `PLUGIN`")
	flags.StringVar(&options.Scenario, "scenario", "", "run only the scenario `NAME`, and show its states")
	flags.StringArrayVar(&c.params, "param", nil, "give a parameter a value, as `NAME=JSON` or NAME=text")
	flags.BoolVar(&c.json, "json", false, "print one JSON object for each plugin or upload")
	flags.StringVar(&c.junit, "junit", "", "write JUnit XML to `FILE`")
	flags.StringVar(&c.html, "html", "", "write a page with routes and timelines to `FILE`")
	addModFlag(cmd, &c.mods)
	return cmd
}

// ballastBytes, which are never touched, put off the collector. The suite keeps little and
// discards much, and a higher GOGC would also multiply what a greedy upload takes.
const ballastBytes = 96 << 20

func (c *conformer) run(ctx context.Context, args []string) error {
	defer runtime.KeepAlive(make([]byte, ballastBytes))
	if err := c.prepare(); err != nil {
		return err
	}
	var err error
	if c.each {
		err = c.checkUploads(ctx, args)
	} else {
		err = c.checkPlugins(ctx, args)
	}
	if err == nil {
		err = c.finish()
	}
	if err != nil || c.worst == 0 {
		return err
	}
	return c.worst
}

// add prints a report as soon as it is ready.
func (c *conformer) add(report *conformance.Report) error {
	c.reports = append(c.reports, report)
	if !report.Passed {
		c.worst = max(c.worst, statusFailed)
	}
	if c.json {
		return conformance.WriteJSON(c.stdout, report)
	}
	return conformance.WriteText(c.stdout, report)
}

// showProgress replaces the last such line on a terminal. With "" it only clears that.
func (c *conformer) showProgress(text string) {
	if isTerminal(c.stderr) {
		fmt.Fprintf(c.stderr, "\r\x1b[K%.75s", diag.Printable(text))
	}
}

// finish sums up the reports, and writes the files that were asked for.
func (c *conformer) finish() error {
	noun := "plugins"
	if c.each {
		noun = "uploads"
	}
	if (len(c.reports) > 1 || c.each) && !c.json {
		var lines strings.Builder
		passed := 0
		for _, report := range c.reports {
			fmt.Fprintf(&lines, "  %s: %s\n", report.File, report.Headline())
			if report.Passed {
				passed++
			}
		}
		fmt.Fprintf(c.stdout, "%d of %d %s pass\n%s", passed, len(c.reports), noun, &lines)
	}
	return errors.Join(c.write(c.junit, conformance.WriteJUnit), c.write(c.html, conformance.WriteHTML))
}

func (c *conformer) write(name string, format func(io.Writer, ...*conformance.Report) error) error {
	return writeIfNamed(name, func() ([]byte, error) {
		var content bytes.Buffer
		err := format(&content, c.reports...)
		return content.Bytes(), err
	})
}
