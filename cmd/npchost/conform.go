package main

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/npchost/npchost/abi"
	"github.com/npchost/npchost/abi/diag"
	"github.com/npchost/npchost/cmd/npchost/internal/atomicfile"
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
	var worst exitStatus
	for _, arg := range args {
		candidates, err := c.find(arg)
		if err != nil {
			c.report(err)
			c.reports, worst = append(c.reports, conformance.Unloadable(arg, err)), statusBadInput
		}
		for _, candidate := range candidates {
			report, err := c.check(ctx, candidate)
			if err != nil {
				return err
			}
			if !report.Passed {
				worst = max(worst, statusFailed)
			}
		}
	}
	if err := c.finish(); err != nil || worst == 0 {
		return err
	}
	return worst
}

func (c *conformer) prepare() (err error) {
	for _, name := range []string{c.junit, c.html} {
		if name != "" {
			if err := atomicfile.Check(name); err != nil {
				return err
			}
		}
	}
	if c.library, err = scene.NewLibrary(c.sceneOptions(c.mods)); err != nil {
		return err
	}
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
	c.options = conformance.Options{Profile: c.profile, Scenario: c.scenario, Params: abi.Table(given)}
	if c.against != "" {
		c.options.Against, err = c.library.Plugin(c.against)
	}
	return err
}

// candidate is a plugin to check, or why it could not be loaded.
type candidate struct {
	// name and mods find it again.
	name   string
	mods   []string
	plugin abi.Plugin
	err    error
	// alone means that it was named, not found in a folder or a mod.
	alone bool
}

// find returns the plugins that an argument stands for.
func (c *conformer) find(arg string) ([]candidate, error) {
	info, err := os.Stat(arg)
	isFolder := err == nil && info.IsDir()
	switch {
	case isMod(arg) || isFolder && holdsMod(arg):
		return c.inMod(arg)
	case isFolder:
		return c.inFolder(arg)
	}
	found := c.inFile(arg)
	if found.alone = true; found.err != nil {
		return nil, found.err
	}
	return []candidate{found}, nil
}

func holdsMod(dir string) bool {
	_, err := os.Stat(filepath.Join(dir, "mod.toml"))
	return err == nil
}

func (c *conformer) inFile(name string) candidate {
	plugin, err := c.library.Plugin(name)
	return candidate{name: name, mods: c.mods, plugin: plugin, err: err}
}

// inMod returns the behaviours that a mod supplies, leaving out those of --mod.
func (c *conformer) inMod(name string) (found []candidate, err error) {
	mods := withMod(name, c.mods)
	library, err := scene.NewLibrary(c.sceneOptions(mods))
	if err != nil {
		return nil, err
	}
	for _, behaviour := range library.List() {
		same := func(other scene.Origin) bool { return other.Name == behaviour.Name && other.Mod == behaviour.Mod }
		if behaviour.Mod != "" && (len(mods) == len(c.mods) || !slices.ContainsFunc(c.library.List(), same)) {
			plugin, err := library.Plugin(behaviour.Name)
			found = append(found, candidate{name: behaviour.Name, mods: mods, plugin: plugin, err: err})
		}
	}
	if len(found) == 0 {
		return nil, diag.Errorf(name, 0, "the mod has no behaviours; they go in behaviours/NAME.lua or .wasm")
	}
	return found, nil
}

func (c *conformer) inFolder(dir string) (found []candidate, err error) {
	var files []string
	err = fs.WalkDir(os.DirFS(dir), ".", func(name string, entry fs.DirEntry, err error) error {
		full := filepath.Join(dir, name)
		switch {
		case err != nil:
			found = append(found, candidate{name: full, err: err})
			return nil //nolint:nilerr // it is listed as a failure, and the rest go on
		case name == ".":
			return nil
		case strings.HasPrefix(entry.Name(), ".") || entry.Name() == "node_modules" || entry.Name() == "target":
		case isMod(full) || entry.IsDir() && holdsMod(full):
			behaviours, err := c.inMod(full)
			if found = append(found, behaviours...); err != nil {
				found = append(found, candidate{name: full, err: err})
			}
		case entry.IsDir():
			return nil
		case isPlugin(name) && !strings.HasSuffix(name, ".d.lua"):
			files = append(files, full)
		}
		if entry.IsDir() {
			return fs.SkipDir
		}
		return nil
	})
	modules := requiredBy(files)
	for _, file := range files {
		// A module is no behaviour. If it is broken, the script that requires it says so.
		if plugin := c.inFile(file); plugin.err == nil || !isAmong(file, modules) {
			found = append(found, plugin)
		}
	}
	if err == nil && len(found) == 0 {
		err = errors.New("the folder holds no plugin or mod")
	}
	return found, diag.In(dir, 0, err)
}

var requireCall = regexp.MustCompile(`\brequire\s*\(?\s*["']([^"']+)["']`)

// requiredBy returns the modules that each script names, as the ends of paths.
func requiredBy(files []string) map[string][]string {
	const largestScript = 1 << 20
	modules := map[string][]string{}
	for _, file := range files {
		if !strings.EqualFold(filepath.Ext(file), ".lua") {
			continue
		}
		data, _ := readFile(file, largestScript) // loading it reports what is wrong
		text, _ := diag.DecodeText(file, data)
		for _, call := range requireCall.FindAllStringSubmatch(text, -1) {
			modules[file] = append(modules[file], "/"+strings.ReplaceAll(call[1], ".", "/"))
		}
	}
	return modules
}

// isAmong reports whether another script requires a file, and not the other way
// round as well, which would hide both.
func isAmong(file string, modules map[string][]string) bool {
	requires := func(script, file string) bool {
		stem := "/" + strings.TrimSuffix(filepath.ToSlash(file), ".lua")
		return slices.ContainsFunc(modules[script], func(module string) bool { return strings.HasSuffix(stem, module) })
	}
	return slices.ContainsFunc(slices.Collect(maps.Keys(modules)), func(script string) bool {
		return requires(script, file) && !requires(file, script)
	})
}

// check checks one plugin and prints its report.
func (c *conformer) check(ctx context.Context, found candidate) (report *conformance.Report, err error) {
	if found.err != nil {
		report = conformance.Unloadable(found.name, found.err)
	} else if report, err = c.runSuite(ctx, found); err != nil {
		return nil, err
	}
	c.reports = append(c.reports, report)
	if c.json {
		return report, conformance.WriteJSON(c.stdout, report)
	}
	return report, conformance.WriteText(c.stdout, report)
}

func (c *conformer) runSuite(ctx context.Context, found candidate) (*conformance.Report, error) {
	options := c.options
	if !found.alone {
		// Among many plugins, a value is for those that have the parameter.
		given := map[string]abi.Value{}
		for _, param := range found.plugin.Manifest().Params {
			given[param.Name] = options.Params.Get(param.Name)
		}
		options.Params = abi.Table(given)
	}
	options.Command = c.commandFor(found, options.Params)
	if isTerminal(c.stderr) {
		const clearLine = "\r\x1b[K"
		defer fmt.Fprint(c.stderr, clearLine)
		options.Progress = func(done, total int) {
			fmt.Fprintf(c.stderr, "%s%.50s: scenario %d of %d", clearLine, diag.Printable(found.name), done, total)
		}
	}
	return conformance.Check(ctx, found.plugin, options)
}

var plainWord = regexp.MustCompile(`^[\pL\pN_./=:+,@-]+$`)

// shellWord quotes a word for a POSIX shell, if it needs that.
func shellWord(word string) string {
	if plainWord.MatchString(word) {
		return word
	}
	return "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
}

// commandFor returns the command that checks one plugin alone, for a POSIX shell.
func (c *conformer) commandFor(found candidate, params abi.Value) string {
	words := []string{"npchost", "conform", found.name}
	if strings.HasPrefix(found.name, "-") && isPlugin(found.name) {
		words[2] = "./" + found.name
	}
	flag := func(name, value string) {
		if value != "" {
			words = append(words, name, value)
		}
	}
	for _, mod := range found.mods {
		flag("--mod", mod)
	}
	flag("--profile", c.profile)
	flag("--against", c.against)
	for name, value := range params.Fields() {
		flag("--param", name+"="+value.String())
	}
	for i, word := range words {
		words[i] = shellWord(word)
	}
	return strings.Join(words, " ")
}

// finish sums up several reports, and writes the files that were asked for.
func (c *conformer) finish() error {
	if len(c.reports) > 1 && !c.json {
		var failed []string
		for _, report := range c.reports {
			if !report.Passed {
				failed = append(failed, report.File)
			}
		}
		fmt.Fprintf(c.stdout, "%d of %d plugins pass\n", len(c.reports)-len(failed), len(c.reports))
		for _, file := range failed {
			fmt.Fprintln(c.stdout, "  FAIL  "+file)
		}
	}
	return errors.Join(c.write(c.junit, conformance.WriteJUnit), c.write(c.html, conformance.WriteHTML))
}

func (c *conformer) write(name string, format func(io.Writer, ...*conformance.Report) error) error {
	if name == "" {
		return nil
	}
	var content bytes.Buffer
	if err := format(&content, c.reports...); err != nil {
		return err
	}
	return atomicfile.Write(name, content.Bytes())
}
