package conformance

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/npchost/npchost/abi"
	"github.com/npchost/npchost/abi/diag"
	"github.com/npchost/npchost/host/scene"
)

// mostBehaviours bounds the time that one upload can ask for.
const mostBehaviours = 64

// suiteName is the check of an upload that stands for its behaviours' reports.
const suiteName = "suite"

// Upload gives one verdict on a stranger's plugin file, mod folder or zip, which is loaded alone
// but for the mods of Loading. Whatever is wrong with it is in the report, and the error is for
// wrong options or an ended context. It does not call [Options.Progress].
func (v Vetter) Upload(ctx context.Context, name string) (*Report, error) {
	if err := v.prepare(); err != nil {
		return nil, err
	}
	v.Options.Progress, name = nil, filepath.ToSlash(filepath.Clean(name))
	limited, cancel := context.WithCancel(ctx)
	if v.Timeout > 0 {
		defer cancel()
		limited, cancel = context.WithTimeout(limited, v.Timeout)
	}
	defer cancel()
	// Loading cannot be interrupted, so work that is late is left to end by itself.
	done := make(chan *Report, 1)
	go func() { done <- v.vetUpload(limited, name) }()
	var report *Report
	select {
	case report = <-done:
	case <-limited.Done():
	}
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	if limited.Err() != nil {
		report = Unloadable(name, diag.Errorf(name, 0, "vetting it took longer than the limit of %v", v.Timeout))
		report.Checks[0].Detail = "it ran out of time"
	}
	report.Upload = true
	return report, nil
}

// vetUpload returns nil if the context ends.
func (v Vetter) vetUpload(ctx context.Context, name string) *Report {
	job, err := v.openUpload(name)
	if err != nil {
		return Unloadable(name, err)
	}
	if job.tryScenes(ctx) != nil {
		return nil
	}
	report := &Report{Plugin: diag.Printable(strings.TrimSuffix(path.Base(name), path.Ext(name))), File: diag.Printable(name), Scenario: v.Options.Scenario}
	if origin, err := job.library.Origin(job.names[0]); err == nil && origin.Mod != "" {
		report.Plugin, report.Version = origin.Mod, origin.Version
	}
	var plugins []abi.Plugin
	var unloaded []error
	for _, name := range job.names {
		plugin, params, err := job.load(name)
		if err != nil {
			unloaded = append(unloaded, diag.In(job.fileOf(name), 0, err))
			continue
		}
		plugins = append(plugins, plugin)
		behaviour, err := job.runSuite(ctx, name, plugin, params)
		if ctx.Err() != nil {
			return nil
		}
		if err != nil {
			behaviour = Unloadable(job.fileOf(name), err)
		}
		report.Behaviours = append(report.Behaviours, behaviour)
	}
	report.Overrides = job.overrides()
	load := Result{Name: loadCheck().name, Status: Passed, Detail: count(len(plugins), "behaviour")}
	if len(unloaded) > 0 {
		load = Unloadable(name, errors.Join(unloaded...)).Checks[0]
	}
	report.Checks = []Result{load, checkResult(plugins, job.own), testsResult(job.own), suiteResult(report.Behaviours), overridesResult(report.Overrides)}
	if game := job.gameResult(); game.Status != Skipped {
		report.Checks = append(report.Checks, game)
	}
	report.Profile = sharedProfile(report.Behaviours)
	report.conclude(v.Options.Strict)
	return report
}

func (v Vetter) openUpload(name string) (*vetting, error) {
	found, err := scene.FindUpload(name, v.Loading)
	if err != nil {
		return nil, err
	}
	job, err := v.open(found)
	if err == nil && len(job.names) > mostBehaviours {
		err = diag.Errorf(name, 0, "its %d behaviours are more than the limit of %d for an upload", len(job.names), mostBehaviours)
	}
	return job, err
}

func (j *vetting) overrides() (overrides []Override) {
	for _, name := range j.names {
		origin, err := j.library.Origin(name)
		if err != nil {
			continue
		}
		replaced := origin.Overrides
		if j.found.Kind == scene.PluginKind {
			// As a mod, the file would take the name.
			if namesake, err := j.library.Origin(origin.Name); err == nil && namesake.File != origin.File {
				replaced = append(slices.Clone(namesake.Overrides), namesake.Mod)
			}
		}
		for _, mod := range replaced {
			overrides = append(overrides, Override{Behaviour: diag.Printable(origin.Name), Mod: diag.Printable(mod)})
		}
	}
	return overrides
}

// overridesResult always passes, since to override is what many mods are for.
func overridesResult(overrides []Override) Result {
	var parts []string
	for _, o := range overrides {
		if o.Mod == "" {
			parts = append(parts, "the built-in "+o.Behaviour)
		} else {
			parts = append(parts, o.Behaviour+" of the mod "+o.Mod)
		}
	}
	return Result{Name: "overrides", Status: Passed, Detail: cmp.Or(strings.Join(parts, ", "), "nothing")}
}

func suiteResult(behaviours []*Report) Result {
	if len(behaviours) == 0 {
		return Result{Name: suiteName, Status: Skipped, Detail: "no behaviour loads"}
	}
	result, passed := Result{Name: suiteName, Status: Passed}, 0
	for _, behaviour := range behaviours {
		switch {
		case !behaviour.Passed:
			result.Status = Failed
			continue
		case result.Status == Passed && len(behaviour.namesWith(Warned)) > 0:
			result.Status = Warned
		}
		passed++
	}
	result.Detail = fmt.Sprintf("passed by %d of %s", passed, count(len(behaviours), "behaviour"))
	return result
}

func sharedProfile(behaviours []*Report) string {
	if len(behaviours) == 0 || slices.ContainsFunc(behaviours, func(r *Report) bool { return r.Profile != behaviours[0].Profile }) {
		return ""
	}
	return behaviours[0].Profile
}
