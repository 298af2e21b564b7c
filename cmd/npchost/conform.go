package main

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/npchost/npchost/abi"
	"github.com/npchost/npchost/abi/diag"
	"github.com/npchost/npchost/conformance"
	"github.com/npchost/npchost/host/scene"
)

// conformer is one call of the conform command.
type conformer struct {
	*app
	profile, against, scenario string
	junit, html                string
	json                       bool
	mods, params               []string

	library *scene.Library
	options conformance.Options
	reports []*conformance.Report
}

func (a *app) conformCommand() *cobra.Command {
	c := &conformer{app: a}
	cmd := &cobra.Command{
		Use:   "conform PLUGIN...",
		Short: "Put plugins through the conformance suite",
		Long: "Put plugins through the conformance suite, and set each beside the reference guard.\n" +
			"PLUGIN is a behaviour's name, a .lua or .wasm file, a mod, or a folder of those.\n\n" +
			"The exit status is 1 if a check fails, and 2 if something that is named cannot be loaded.",
		Example: "  npchost conform stranger.wasm --html report.html\n  npchost conform new/guard.lua --against old/guard.lua",
		Args:    needsArgs(1, -1),
		RunE:    func(cmd *cobra.Command, args []string) error { return c.run(cmd.Context(), args) },
	}
	flags := cmd.Flags()
	flags.StringVar(&c.profile, "profile", "", "hold each plugin to the profile `NAME`, guard, alert or none, whatever it claims")
	flags.StringVar(&c.against, "against", "", "fail unless each plugin also conforms to `PLUGIN`")
	flags.StringVar(&c.scenario, "scenario", "", "run only the scenario `NAME`, and show its states")
	flags.StringArrayVar(&c.params, "param", nil, "give a parameter a value, as `NAME=JSON` or NAME=text")
	flags.BoolVar(&c.json, "json", false, "print one JSON object for each plugin")
	flags.StringVar(&c.junit, "junit", "", "write JUnit XML to `FILE`")
	flags.StringVar(&c.html, "html", "", "write a page with routes and timelines to `FILE`")
	addModFlag(cmd, &c.mods)
	return cmd
}

func (c *conformer) run(ctx context.Context, args []string) error {
	if err := c.prepare(); err != nil {
		return err
	}
	var candidates []candidate
	for _, arg := range args {
		candidates = append(candidates, c.find(arg)...)
	}
	if err := c.giveParams(candidates); err != nil {
		return err
	}
	var worst exitStatus
	for _, found := range candidates {
		status, err := c.check(ctx, found)
		if err != nil {
			return err
		}
		worst = max(worst, status)
	}
	if err := c.finish(); err != nil || worst == 0 {
		return err
	}
	return worst
}

func (c *conformer) prepare() (err error) {
	if err := c.prepareOutputs(output{"--junit", c.junit, junitFile()}, output{"--html", c.html, htmlFile()}); err != nil {
		return err
	}
	if c.library, err = scene.NewLibrary(c.sceneOptions(c.mods)); err != nil {
		return err
	}
	c.options = conformance.Options{Profile: c.profile, Scenario: c.scenario}
	if c.against != "" {
		c.options.Against, err = c.library.Plugin(c.against)
	}
	return err
}

// giveParams gives each value of --param to the plugins that have the parameter.
// A plugin that refuses one fails, and the rest go on.
func (c *conformer) giveParams(candidates []candidate) error {
	given := map[string]abi.Value{}
	for _, param := range c.params {
		name, text, ok := strings.Cut(param, "=")
		if !ok {
			return fmt.Errorf("--param %s: expected NAME=VALUE", param)
		}
		var value abi.Value
		if value.UnmarshalJSON([]byte(text)) != nil {
			value = abi.String(text)
		}
		given[name] = value
	}
	var declared []string
	allLoad := true
	for i := range candidates {
		found := &candidates[i]
		if found.err != nil {
			allLoad = false
			continue
		}
		var takers abi.Manifest
		own := map[string]abi.Value{}
		for _, param := range found.plugin.Manifest().Params {
			if declared = append(declared, param.Name); !given[param.Name].IsNil() {
				takers.Params, own[param.Name] = append(takers.Params, param), given[param.Name]
			}
		}
		found.params = abi.Table(own)
		if _, err := takers.Bind(found.params); err != nil {
			found.err = diag.Errorf(found.file, 0, "--param: %v", err)
		}
	}
	for _, name := range slices.Sorted(maps.Keys(given)) {
		if allLoad && !slices.Contains(declared, name) {
			return fmt.Errorf("--param %s: no plugin here has this parameter%s", name, diag.DidYouMean(name, declared))
		}
	}
	return nil
}

// check checks one plugin and prints its report.
func (c *conformer) check(ctx context.Context, found candidate) (status exitStatus, err error) {
	var report *conformance.Report
	if found.err != nil {
		report = conformance.Unloadable(found.file, found.err)
	} else if report, err = c.runSuite(ctx, found); err != nil {
		return 0, err
	}
	c.reports = append(c.reports, report)
	switch {
	case found.err != nil && found.isArgument:
		c.report(found.err)
		status = statusBadInput
	case !report.Passed:
		status = statusFailed
	}
	if c.json {
		err = conformance.WriteJSON(c.stdout, report)
	} else if status != statusBadInput {
		err = conformance.WriteText(c.stdout, report)
	}
	return status, err
}

func (c *conformer) runSuite(ctx context.Context, found candidate) (*conformance.Report, error) {
	options := c.options
	options.Params, options.Command = found.params, c.commandFor(found)
	if isTerminal(c.stderr) {
		const clearLine = "\r\x1b[K"
		defer fmt.Fprint(c.stderr, clearLine)
		options.Progress = func(done, total int) {
			fmt.Fprintf(c.stderr, "%s%.50s: scenario %d of %d", clearLine, diag.Printable(found.name), done, total)
		}
	}
	return conformance.Check(ctx, found.plugin, options)
}

// finish sums up several reports, and writes the files that were asked for.
func (c *conformer) finish() error {
	if len(c.reports) > 1 && !c.json {
		var lines strings.Builder
		passed := 0
		for _, report := range c.reports {
			fmt.Fprintf(&lines, "  %s: %s\n", report.File, report.Headline())
			if report.Passed {
				passed++
			}
		}
		fmt.Fprintf(c.stdout, "%d of %d plugins pass\n%s", passed, len(c.reports), &lines)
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
