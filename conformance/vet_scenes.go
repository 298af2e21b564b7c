package conformance

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/npchost/npchost/abi"
	"github.com/npchost/npchost/abi/diag"
	"github.com/npchost/npchost/host"
	"github.com/npchost/npchost/host/scene"
)

// The suite plays a scene hundreds of times, so it takes only so much of a mod's own for
// each behaviour. Every scene is still played once.
const (
	mostOwnScenes    = 16
	mostOwnBodyTicks = 400_000
	mostOwnCells     = 512 * 512
	mostOwnCues      = 1000
)

// mostUnaskedBodyTicks cuts short the one play of a scene that has no expectations.
const mostUnaskedBodyTicks = 1_000_000

// ownScene is what came of one of a mod's scenes. Its Config is kept only if the suite needs it.
type ownScene struct {
	Scene
	hasLoaded, isTest bool
	// uses holds the behaviours of the mod that its NPCs have, and forSuite those for which
	// every check runs in it.
	uses, forSuite []string

	mistakes, warnings []error
	failure            error
}

func isSceneScenario(name string) bool { return strings.HasPrefix(name, "scene:") }

func behaviourOf(plugin abi.Plugin) string { return diag.Fold(plugin.Manifest().Name) }

// concerns makes a scene that uses none of its mod's behaviours, or does not load, count for them all.
func (o *ownScene) concerns(plugin abi.Plugin) bool {
	return len(o.uses) == 0 || slices.Contains(o.uses, behaviourOf(plugin))
}

// tryScenes loads the game's scenes and plays the mod's own. Its error is the context's.
func (j *vetting) tryScenes(ctx context.Context) error {
	for _, file := range j.SceneFiles {
		s, err := j.found.LoadInto(file)
		if err != nil {
			j.gameErr = errors.Join(j.gameErr, err)
			continue
		}
		j.game = append(j.game, Scene{Name: sceneName(file), Config: s.Config()})
	}
	taken := map[string]*suiteShare{}
	for found := range j.found.OwnScenes() {
		own := &ownScene{Scene: Scene{Name: sceneName(found.Path)}}
		j.own = append(j.own, own)
		s, err := found.Scene()
		if err != nil {
			own.mistakes = []error{err}
		} else {
			own.hasLoaded, own.uses = true, j.found.UsedIn(s)
			own.play(ctx, s)
			own.offerToSuite(s.Config(), taken)
		}
		if err := ctx.Err(); err != nil {
			return err
		}
	}
	return nil
}

func sceneName(file string) string { return diag.Printable(filepath.ToSlash(filepath.Clean(file))) }

func (o *ownScene) play(ctx context.Context, s *scene.Scene) {
	o.isTest, o.mistakes, o.warnings = s.Expectations() > 0, s.Lint(), s.Warnings
	if o.isTest {
		o.failure = s.Test(ctx)
		return
	}
	seconds, bodyTicks := spanOf(s.Config())
	o.failure = s.Play(ctx, seconds*min(1, mostUnaskedBodyTicks/bodyTicks))
}

// spanOf returns how long a scene with no end of its own runs, and how much work that is.
func spanOf(config host.Config) (seconds, bodyTicks float64) {
	seconds = 30
	for _, cue := range config.Cues {
		seconds = max(seconds, cue.Time+10)
	}
	const usualRate, tickAsBodies = 60, 8
	rate := cmp.Or(config.TickRate, usualRate)
	return seconds, float64(seconds * float64(rate*(tickAsBodies+len(config.NPCs)+len(config.Players))))
}

// suiteShare is how much of its mod's scenes one behaviour has been given.
type suiteShare struct {
	scenes    int
	bodyTicks float64
}

func (o *ownScene) offerToSuite(config host.Config, taken map[string]*suiteShare) {
	layout := config.Level.Layout()
	if layout.Columns*layout.Rows > mostOwnCells || len(config.Cues) > mostOwnCues {
		return
	}
	_, bodyTicks := spanOf(config)
	for _, name := range o.uses {
		if taken[name] == nil {
			taken[name] = &suiteShare{}
		}
		share := taken[name]
		if share.scenes < mostOwnScenes && share.bodyTicks+bodyTicks <= mostOwnBodyTicks {
			share.scenes++
			share.bodyTicks += bodyTicks
			o.Config, o.forSuite = config, append(o.forSuite, name)
		}
	}
}

// checkResult holds what "npchost check" would report.
func checkResult(plugins []abi.Plugin, scenes []*ownScene) Result {
	var mistakes, warnings []error
	scripts := 0
	for _, plugin := range plugins {
		if linter, ok := plugin.(abi.Linter); ok {
			scripts++
			for _, mistake := range linter.Lint() {
				mistakes = append(mistakes, mistake)
			}
		}
		if warner, ok := plugin.(abi.Warner); ok {
			for _, warning := range warner.Warnings() {
				warnings = append(warnings, warning)
			}
		}
	}
	for _, s := range scenes {
		mistakes, warnings = append(mistakes, s.mistakes...), append(warnings, s.warnings...)
	}
	const name = "check"
	pattern := Finding{Rule: "Its scripts and scenes have no mistake that npchost check finds.", Expected: "no mistake"}
	switch {
	case scripts+len(scenes) == 0:
		return Result{Name: name, Status: Skipped, Detail: "it has no script or scene to look at"}
	case len(mistakes) > 0:
		return problemsResult(name, Failed, pattern, mistakes, "")
	}
	return problemsResult(name, Warned, pattern, warnings, "no mistake in "+countBoth(scripts, "script", len(scenes), "scene"))
}

// testsResult holds what "npchost test" would report, and the faults of the other scenes.
func testsResult(scenes []*ownScene) Result {
	const name = "tests"
	scenes = slices.DeleteFunc(slices.Clone(scenes), func(s *ownScene) bool { return !s.hasLoaded })
	if len(scenes) == 0 {
		return Result{Name: name, Status: Skipped, Detail: "it has no test or scene that loads"}
	}
	var failures []error
	tests, playedOnce := 0, 0
	for _, s := range scenes {
		if s.failure != nil {
			failures = append(failures, s.placed())
		}
		if s.isTest {
			tests++
		}
		if len(s.forSuite) < len(s.uses) {
			playedOnce++
		}
	}
	pattern := Finding{Rule: "Its own tests pass, and its own scenes play with no fault.", Expected: "no failure"}
	played := countBoth(tests, "test", len(scenes)-tests, "scene")
	result := problemsResult(name, Failed, pattern, failures, "no failure in "+played)
	if len(failures) > 0 {
		result.Detail = fmt.Sprintf("%d failed, of %s", len(failures), played)
	}
	if playedOnce > 0 {
		result.Detail += fmt.Sprintf("; the other checks leave out %d for their size or number", playedOnce)
	}
	return result
}

// placed returns a scene's first failures, with its name on each that names only a script.
func (o *ownScene) placed() error {
	const mostOfOneScene = 5
	failures := diag.Split(o.failure)
	return diag.In(o.Name, 0, errors.Join(failures[:min(len(failures), mostOfOneScene)]...))
}

// gameResult fails what keeps one of the game's scenes from loading.
func (j *vetting) gameResult() Result {
	const name = "game"
	if len(j.SceneFiles) == 0 {
		return Result{Name: name, Status: Skipped}
	}
	pattern := Finding{Rule: "The game's scenes load with it.", Expected: "the scene loads"}
	return problemsResult(name, Failed, pattern, []error{j.gameErr}, "it loads into "+count(len(j.SceneFiles), "scene")+" of the game's")
}
