package conformance_test

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path"
	"reflect"
	"runtime"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/npchost/npchost/abi"
	"github.com/npchost/npchost/conformance"
	"github.com/npchost/npchost/plugins/lua"
)

func Example() {
	report, err := conformance.Check(context.Background(), conformance.Reference(), conformance.Options{Scenario: "sighting"})
	if err != nil {
		panic(err)
	}
	fmt.Println(report.Passed, report.Comparisons[0].Verdict)
	// Output: true identical
}

func wantClean(t *testing.T, plugin abi.Plugin, profile string, verdict conformance.Verdict) {
	t.Helper()
	report := check(t, plugin, conformance.Options{})
	if !report.Passed || with(report, conformance.Warned)+with(report, conformance.Skipped) != "" ||
		report.Profile != profile || report.Comparisons[0].Verdict != verdict {
		t.Errorf("want a clean pass with the profile %q and the verdict %s:\n%s", profile, verdict, text(report))
	}
}

func TestBuiltinsPassWithoutWarnings(t *testing.T) {
	for _, source := range lua.New(lua.Options{}).Builtins() {
		t.Run(source.Name, func(t *testing.T) {
			needsMinutes(t, "guard", "emote")
			switch plugin := builtin(t, source.Name); source.Name {
			case "guard", "patrol":
				wantClean(t, plugin, "guard", conformance.Identical)
			case "roam", "stand", "still":
				wantClean(t, plugin, "alert", conformance.Conforms)
			default:
				wantClean(t, plugin, "", conformance.Differs)
			}
		})
	}
}

// The first was written by a model that had only the docs, and no sight of another guard.
func TestGuardsInOtherStylesAreIdentical(t *testing.T) {
	for _, file := range []string{"testdata/table-guard.lua", "../examples/guard-tree/guard.lua"} {
		t.Run(file, func(t *testing.T) {
			needsMinutes(t)
			plugin, err := lua.New(lua.Options{}).Compile(abi.Source{FS: os.DirFS(path.Dir(file)), File: path.Base(file)})
			if err != nil {
				t.Fatal(err)
			}
			wantClean(t, plugin, "guard", conformance.Identical)
		})
	}
}

func TestGuestGuardsAreIdentical(t *testing.T) {
	t.Run("c", func(t *testing.T) {
		needsTime(t)
		wantClean(t, module(t, "../examples/guard-c/guard.wasm"), "guard", conformance.Identical)
	})
	for _, language := range []string{"go", "rust", "assemblyscript"} {
		t.Run(language, func(t *testing.T) {
			needsMinutes(t)
			wantClean(t, guest(t, language), "guard", conformance.Identical)
		})
	}
}

// It is not parallel, since it sets the number of workers.
func TestReportIsTheSameEachTime(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1))
	var done, total int
	first := check(t, conformance.Reference(), conformance.Options{Progress: func(d, all int) { done, total = d, all }})
	if done != total || total < 80 {
		t.Errorf("progress ended at %d of %d", done, total)
	}
	runtime.GOMAXPROCS(5)
	if !first.Passed || !reflect.DeepEqual(first, check(t, conformance.Reference(), conformance.Options{})) {
		t.Error(text(first))
	}
	m := first.Comparisons[0].Plugin
	if *m.Reaction != 0.5 || *m.GiveUp != 3 || m.Distance < 4.9 || m.Distance > 5.1 { // 2.5 m out, and back
		t.Error(text(first))
	}
}

func TestHarmlessDifferencesConform(t *testing.T) {
	for name, edits := range map[string][]string{
		"speaks":        {"npc:stop()", `npc:stop() npc:say("Halt!")`},
		"a tick late":   {"set_timer(params.give_up_time)", "set_timer(params.give_up_time + 1 / 60)"},
		"notices late":  {"set_timer(npc.params.notice_time)", "set_timer(npc.params.notice_time + 1 / 60)"},
		"looks longer":  {"set_timer(npc.params.look_time)", "set_timer(npc.params.look_time + 1 / 60)"},
		"stops further": {"0.9 * params.catch_distance", "0.95 * params.catch_distance"},
	} {
		t.Run(name, func(t *testing.T) {
			needsMinutes(t)
			wantClean(t, luaVariant(t, "guard", edits...), "guard", conformance.Conforms)
		})
	}
}

func TestSlackIsTwoTicks(t *testing.T) {
	for late, want := range []conformance.Verdict{conformance.Identical, conformance.Conforms, conformance.Conforms, conformance.Differs} {
		plugin := luaVariant(t, "guard", "set_timer(npc.params.notice_time)", fmt.Sprintf("set_timer(npc.params.notice_time + %d / 60)", late))
		if report := check(t, plugin, conformance.Options{Scenario: "sighting"}); report.Comparisons[0].Verdict != want {
			t.Errorf("%d ticks late: want %s\n%s", late, want, text(report))
		}
	}
}

func TestProfiles(t *testing.T) {
	sighting := conformance.Options{Scenario: "sighting"}
	unclaimed := luaVariant(t, "guard", append([]string{`profile = "guard",`, ""}, luaMutants[0].edits...)...)
	if report := check(t, unclaimed, sighting); with(report, conformance.Failed) != "guard" {
		t.Errorf("the four state names do not claim the profile:\n%s", text(report))
	}
	if report := check(t, unclaimed, conformance.Options{Scenario: "sighting", Profile: "none"}); !report.Passed {
		t.Errorf("the option does not waive the profile:\n%s", text(report))
	}
	hasty := luaVariant(t, "roam", "set_timer(params.give_up_time)", "set_timer(1)")
	if report := check(t, hasty, sighting); with(report, conformance.Failed) != "alert" || !strings.Contains(text(report), "after 90 ticks in chase") {
		t.Errorf("roam is not held to the reference's timing:\n%s", text(report))
	}
	if report := check(t, luaVariant(t, "stand", luaMutants[0].edits...), sighting); with(report, conformance.Failed) != "alert" {
		t.Errorf("stand may skip notice:\n%s", text(report))
	}
	deaf := luaVariant(t, "still", "calm.heard = calm.heard or npchost.latest(notice_lead)", "")
	if report := check(t, deaf, conformance.Options{Scenario: "noise"}); !report.Passed || with(report, conformance.Warned) != "alert" {
		t.Errorf("a calm state may not ignore a noise:\n%s", text(report))
	}
	sighting.Profile = "guard"
	if report := check(t, builtin(t, "idle"), sighting); with(report, conformance.Failed) != "parameters guard" {
		t.Errorf("the option does not claim the profile:\n%s", text(report))
	}
}

func TestAlertStatesThatAreNeverEnteredFail(t *testing.T) {
	needsTime(t)
	report := check(t, script(t, `return { initial = "nap", states = { nap = {}, notice = {}, chase = {}, give_up = {} } }`), conformance.Options{})
	if with(report, conformance.Failed) != "alert" || !strings.Contains(text(report), "none enters chase, give_up, notice") {
		t.Error(text(report))
	}
}

func TestAgainst(t *testing.T) {
	options := conformance.Options{Scenario: "patrol-loop", Against: builtin(t, "guard")}
	if report := check(t, conformance.Reference(), options); !report.Passed || report.Comparisons[1].Verdict != conformance.Identical {
		t.Error(text(report))
	}
	// Both are guards, but a changed default is a change.
	if report := check(t, builtin(t, "patrol"), options); with(report, conformance.Failed) != "against" {
		t.Error(text(report))
	}
}

func TestWrongOptions(t *testing.T) {
	for want, options := range map[string]conformance.Options{
		`did you mean "sighting"?`: {Scenario: "sigthing"},
		`unknown profile "cook"`:   {Profile: "cook"},
		`no such parameter`:        {Params: must(abi.ValueOf(map[string]int{"sped": 1}))},
	} {
		if _, err := conformance.Check(t.Context(), conformance.Reference(), options); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
	ctx, cancel := context.WithCancel(t.Context())
	_, err := conformance.Check(ctx, conformance.Reference(), conformance.Options{Progress: func(int, int) { cancel() }})
	if !errors.Is(err, context.Canceled) {
		t.Errorf("got %v after cancelling", err)
	}
}

// fickle is a native plugin whose instances start in turn, or fail to.
type fickle struct {
	abi.Plugin
	other  abi.Plugin
	starts atomic.Int32
}

func (f *fickle) NewInstance(options abi.InstanceOptions) (abi.Instance, error) {
	switch {
	case f.other == nil:
		return nil, errors.New("no licence")
	case f.starts.Add(1)%2 == 0:
		return f.other.NewInstance(options)
	}
	return f.Plugin.NewInstance(options)
}

func TestRunsThatDisagreeFail(t *testing.T) {
	facing := func(degrees string) abi.Plugin {
		return script(t, `return { states = { idle = { enter = function(npc) npc:face(`+degrees+`) end } } }`)
	}
	report := check(t, &fickle{Plugin: facing("10"), other: facing("20")}, conformance.Options{Scenario: "sighting"})
	if with(report, conformance.Failed) != "repeat" || result(t, report, "repeat").Findings[0].Tick != 2 {
		t.Error(text(report))
	}
	if report = check(t, &fickle{Plugin: facing("10")}, conformance.Options{}); report.Passed || !strings.Contains(text(report), "no licence") {
		t.Error(text(report))
	}
}

type spy struct {
	*testing.T
	errors []any
}

func (s *spy) Error(args ...any) { s.errors = append(s.errors, args...) }
func (s *spy) Log(...any)        {}

func TestTest(t *testing.T) {
	s := &spy{T: t}
	conformance.Test(s, conformance.Reference(), conformance.Options{Scenario: "sighting"})
	conformance.Test(s, builtin(t, "idle"), conformance.Options{Scenario: "sighting", Profile: "guard"})
	conformance.Test(s, builtin(t, "idle"), conformance.Options{Scenario: "none"})
	if len(s.errors) != 2 || !strings.Contains(fmt.Sprint(s.errors[0]), "FAIL guard") {
		t.Error(s.errors)
	}
}
