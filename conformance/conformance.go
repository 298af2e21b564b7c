// Package conformance answers "can I ship this plugin?" with no tests from its
// author. docs/conformance.md lists every check.
//
// [Check] puts a plugin through scripted and seeded scenarios, sets it beside the
// [Reference] guard, and returns a [Report]. [Test] does that in a Go test. A
// [Vetter] does it for files, mods and a portal's uploads.
package conformance

import (
	"bytes"
	"context"
	"fmt"

	"github.com/npchost/npchost/abi"
	"github.com/npchost/npchost/conformance/internal/guard"
)

// Reference returns the guard that docs/guard.md defines, in native Go.
func Reference() abi.Plugin { return guard.New() }

// Options configures [Check]. The zero value runs the whole suite.
type Options struct {
	// Profile holds the plugin to the profile "guard", "alert" or "none". With "" its
	// manifest decides.
	Profile string
	// Against is another plugin, such as an older version, that it must conform to.
	Against abi.Plugin
	// Scenario, if not "", is the only one to run.
	Scenario string
	// Params is a table of values for the plugin's parameters, for those that
	// cannot be guessed from their types. It may be nil.
	Params abi.Value
	// Scenes are the game's own and the mod's. A fault in one of them is real.
	Scenes []Scene
	// Strict makes each warning a failure.
	Strict bool
	// Limits are the game's.
	Limits abi.Limits
	// Command repeats this check in a shell. A finding adds --scenario to it. The
	// default is "npchost conform" and the plugin's file.
	Command string
	// Progress, if not nil, is called after each scenario, on the caller's goroutine.
	Progress func(done, total int)
}

// Check runs the suite on several goroutines. The same plugin and options always
// give the same report. A plugin's failure is in the report, and the error is for
// wrong options or an ended context.
func Check(ctx context.Context, plugin abi.Plugin, options Options) (*Report, error) {
	manifest := plugin.Manifest()
	if err := manifest.Validate(); err != nil {
		return Unloadable(fileOf(manifest), err), nil
	}
	s, err := newSuite(plugin, options)
	if err != nil {
		return nil, err
	}
	if err := s.start(); err != nil {
		return Unloadable(fileOf(manifest), err), nil
	}
	runs, err := s.runAll(ctx)
	if err != nil {
		return nil, err
	}
	if err := s.search(ctx, runs); err != nil {
		return nil, err
	}
	return s.report(runs), nil
}

// T is what [Test] needs of a [testing.TB].
type T interface {
	Helper()
	Context() context.Context
	Log(args ...any)
	Error(args ...any)
}

// Test runs the suite in a Go test, which fails with the report if the plugin does.
func Test(t T, plugin abi.Plugin, options Options) {
	t.Helper()
	report, err := Check(t.Context(), plugin, options)
	var text bytes.Buffer
	if err == nil {
		err = WriteText(&text, report)
	}
	switch {
	case err != nil:
		t.Error(fmt.Errorf("conformance: %w", err))
	case report.Passed:
		t.Log("\n" + text.String())
	default:
		t.Error("\n" + text.String())
	}
}
