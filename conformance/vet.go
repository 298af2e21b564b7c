package conformance

import (
	"context"
	"errors"
	"iter"
	"path"
	"path/filepath"
	"slices"
	"time"

	"github.com/npchost/npchost/abi"
	"github.com/npchost/npchost/abi/diag"
	"github.com/npchost/npchost/host/scene"
)

// Vetter checks plugin files and mods as "npchost conform" does. Beside the suite, it looks for
// the mistakes that "npchost check" finds, and runs a mod's own scenes and tests.
type Vetter struct {
	// Loading has the runtimes and the game's own mods.
	Loading scene.Options
	// Options holds for every behaviour, though each gets only the Params that it declares.
	Options Options
	// SceneFiles are the game's scenes. Each is loaded with what is vetted as its last mod.
	SceneFiles []string
	// Against, if not "", is the name or file of the plugin for [Options.Against].
	Against string
	// Timeout, if not 0, fails an upload that takes longer.
	Timeout time.Duration
}

// Behaviours yields a report for each behaviour of a mod or plugin file that [scene.Find] has
// found. If that cannot be loaded at all, an error comes with the one report, which says so
// too. An error with no report is for wrong options or an ended context.
func (v Vetter) Behaviours(ctx context.Context, found scene.Found) iter.Seq2[*Report, error] {
	return func(yield func(*Report, error) bool) {
		if err := v.prepare(); err != nil {
			yield(nil, err)
			return
		}
		job, err := v.open(found)
		if err != nil {
			yield(Unloadable(placeOf(found), err), err)
			return
		}
		if err := job.tryScenes(ctx); err != nil {
			yield(nil, err)
			return
		}
		for _, name := range job.names {
			report, err := job.reportOn(ctx, name)
			if !yield(report, err) || report == nil {
				return
			}
		}
	}
}

// prepare refuses options that no plugin could be checked with.
func (v *Vetter) prepare() error {
	options := Options{Profile: v.Options.Profile}
	if !isSceneScenario(v.Options.Scenario) {
		options.Scenario = v.Options.Scenario
	}
	if _, err := newSuite(Reference(), options); err != nil || v.Against == "" {
		return err
	}
	library, err := scene.NewLibrary(v.Loading)
	if err == nil {
		v.Options.Against, err = library.Plugin(v.Against)
	}
	return err
}

// placeOf names a mod by its folder or zip.
func placeOf(found scene.Found) string {
	if found.Kind == scene.ModKind && diag.Fold(path.Base(found.Path)) == "mod.toml" {
		return path.Dir(found.Path)
	}
	return filepath.ToSlash(filepath.Clean(found.Path))
}

// vetting is the work on one mod or plugin file.
type vetting struct {
	Vetter
	found   scene.Found
	names   []string
	library *scene.Library

	own []*ownScene
	// game holds those of the game's scenes that load with it, and gameErr says why the rest do not.
	game    []Scene
	gameErr error
}

func (v Vetter) open(found scene.Found) (*vetting, error) {
	names, library, err := found.Behaviours()
	if err == nil && len(names) == 0 {
		err = diag.Errorf(placeOf(found), 0, "the mod has no behaviours; they go in behaviours/NAME.lua or .wasm")
	}
	return &vetting{Vetter: v, found: found, names: names, library: library}, err
}

// reportOn is one step of [Vetter.Behaviours].
func (j *vetting) reportOn(ctx context.Context, name string) (*Report, error) {
	plugin, params, err := j.load(name)
	if err != nil && j.found.Kind == scene.PluginKind {
		return Unloadable(j.fileOf(name), err), err
	}
	if err != nil {
		return Unloadable(j.fileOf(name), err), nil
	}
	report, err := j.runSuite(ctx, name, plugin, params)
	if err != nil || slices.Contains(report.namesWith(Failed), loadCheck().name) {
		return report, err
	}
	scenes := slices.DeleteFunc(slices.Clone(j.own), func(s *ownScene) bool { return !s.concerns(plugin) })
	for _, result := range []Result{checkResult([]abi.Plugin{plugin}, scenes), testsResult(scenes), j.gameResult()} {
		if result.Status != Skipped {
			report.Checks = append(report.Checks, result)
		}
	}
	report.conclude(j.Options.Strict)
	return report, nil
}

// load returns a behaviour, and those of the options' parameters that it declares.
func (j *vetting) load(name string) (_ abi.Plugin, params abi.Value, _ error) {
	plugin, err := j.library.Plugin(name)
	if err != nil {
		return nil, params, err
	}
	var takers abi.Manifest
	own := map[string]abi.Value{}
	for _, param := range plugin.Manifest().Params {
		if value := j.Options.Params.Get(param.Name); !value.IsNil() {
			takers.Params, own[param.Name] = append(takers.Params, param), value
		}
	}
	params = abi.Table(own)
	if _, err := takers.Bind(params); err != nil {
		return nil, params, diag.Errorf(fileOf(plugin.Manifest()), 0, "--param: %v", err)
	}
	return plugin, params, nil
}

// fileOf names a behaviour that does not load, whose error may name only a module that it requires.
func (j *vetting) fileOf(name string) string {
	if origin, err := j.library.Origin(name); err == nil {
		name = origin.File
	}
	return filepath.ToSlash(filepath.Clean(name))
}

func (j *vetting) runSuite(ctx context.Context, name string, plugin abi.Plugin, params abi.Value) (*Report, error) {
	options := j.Options
	options.Params, options.Command = params, j.commandFor(name, j.found.Mods, params)
	options.Scenes = slices.Concat(options.Scenes, j.game)
	for _, own := range j.own {
		isGiven := slices.ContainsFunc(options.Scenes, func(s Scene) bool { return s.Name == own.Name })
		if slices.Contains(own.forSuite, behaviourOf(plugin)) && !isGiven {
			options.Scenes = append(options.Scenes, own.Scene)
		}
	}
	return Check(ctx, plugin, options)
}

// problemsResult lists problems as findings, each once. With none it is a pass.
func problemsResult(name string, status Status, pattern Finding, problems []error, ifClear string) Result {
	const mostListed = 100
	result, listed := Result{Name: name, Status: Passed, Detail: ifClear}, map[string]bool{}
	for _, problem := range diag.Split(errors.Join(problems...)) {
		finding := pattern
		finding.Actual = diag.Printable(problem.Error())
		if placed, ok := errors.AsType[*diag.Error](problem); ok {
			for _, frame := range placed.Traceback {
				finding.Traceback = append(finding.Traceback, diag.Printable(frame))
			}
		}
		if !listed[finding.Actual] && len(result.Findings) < mostListed {
			result.Findings = append(result.Findings, finding)
		}
		listed[finding.Actual] = true
	}
	if len(listed) > 0 {
		result.Status, result.Detail = status, count(len(listed), "problem")
	}
	return result
}
