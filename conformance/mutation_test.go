package conformance

import (
	"context"
	"flag"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	"golang.org/x/sync/errgroup"

	"github.com/npchost/npchost/abi"
	"github.com/npchost/npchost/abi/geom"
	"github.com/npchost/npchost/conformance/internal/mutate"
	"github.com/npchost/npchost/conformance/internal/shadow"
	"github.com/npchost/npchost/plugins/lua"
)

var (
	whichMutants = flag.String("mutants", "sample", "which mutants to try: sample, unlisted or all")
	mutated      = flag.String("mutate", "", "a right Lua guard to mutate, in place of the usual ones")
)

const mutantsInSample = 25

// TestMutation measures the suite. Each mechanical change to a right guard must fail, unless
// the guard's list in testdata/equivalent says why no rule can tell it apart.
func TestMutation(t *testing.T) {
	if testing.Short() {
		t.Skip("mutation is slow with -short")
	}
	if *mutated != "" {
		measureByMutation(t, abi.Source{FS: os.DirFS(filepath.Dir(*mutated)), File: filepath.Base(*mutated)}, nil)
		return
	}
	for name, source := range map[string]abi.Source{
		"builtin":     {FS: builtinFiles(), File: "guard.lua"},
		"plain-guard": {FS: os.DirFS("testdata"), File: "plain-guard.lua"},
	} {
		t.Run(name, func(t *testing.T) {
			measureByMutation(t, source, readEquivalents(t, filepath.Join("testdata", "equivalent", name+".txt")))
		})
	}
}

func builtinFiles() fs.FS { return lua.New(lua.Options{}).Builtins()[0].FS }

// readEquivalents returns the mutants in a list. Each stands under a reason, which starts with #.
func readEquivalents(t *testing.T, file string) map[string]bool {
	text, err := os.ReadFile(file)
	if err != nil {
		t.Fatal(err)
	}
	listed, hasReason := map[string]bool{}, false
	for i, line := range strings.Split(string(text), "\n") {
		switch line = strings.TrimSpace(line); {
		case line == "" || line[0] == '#':
			hasReason = line != ""
		case !hasReason || listed[line]:
			t.Errorf("%s:%d: the mutant has no reason above it, or is listed twice", file, i+1)
		default:
			listed[line] = true
		}
	}
	return listed
}

// chosen returns the mutants that the flag asks for. Those that are listed take longest, since nothing stops them.
func chosen(t *testing.T, mutants []mutate.Mutant, listed map[string]bool) []mutate.Mutant {
	random, count := geom.NewRand(1, "mutants"), len(mutants)
	leavesOut, known := map[string]func(mutate.Mutant) bool{
		"all":      func(mutate.Mutant) bool { return false },
		"unlisted": func(m mutate.Mutant) bool { return listed[m.Name] },
		"sample":   func(m mutate.Mutant) bool { return random.IntN(count) >= mutantsInSample || listed[m.Name] },
	}[*whichMutants]
	if !known {
		t.Fatalf("-mutants is %q, and not sample, unlisted or all", *whichMutants)
	}
	return slices.DeleteFunc(mutants, leavesOut)
}

func measureByMutation(t *testing.T, source abi.Source, listed map[string]bool) {
	program, err := mutate.Load(source, builtinFiles())
	if err != nil {
		t.Fatal(err)
	}
	if cause, err := firstFailure(t.Context(), program.Source()); cause != "" || err != nil {
		t.Fatalf("the guard itself fails %s: %v", cause, err)
	}
	mutants := program.Mutants()
	for _, name := range slices.Sorted(maps.Keys(listed)) {
		if !slices.ContainsFunc(mutants, func(m mutate.Mutant) bool { return m.Name == name }) {
			t.Errorf("the list has a mutant that there is not:\n%s", name)
		}
	}
	mutants = chosen(t, mutants, listed)
	causes := make([]string, len(mutants))
	group, ctx := errgroup.WithContext(t.Context())
	group.SetLimit(runtime.GOMAXPROCS(0))
	for i, m := range mutants {
		group.Go(func() (err error) {
			causes[i], err = firstFailure(ctx, m.Source)
			return err
		})
	}
	if err := group.Wait(); err != nil {
		t.Fatal(err)
	}
	byCause, byKind := map[string]int{}, map[mutate.Kind]int{}
	for i, m := range mutants {
		byCause[causes[i]]++
		byKind[m.Kind]++
		switch passes := causes[i] == ""; {
		case passes && !listed[m.Name]:
			t.Errorf("a mutant passes, and the list does not say why:\n%s", m.Name)
		case !passes && listed[m.Name]:
			t.Errorf("the list has a mutant that fails %s:\n%s", causes[i], m.Name)
		}
	}
	passing := byCause[""]
	delete(byCause, "")
	t.Logf("%d mutants %v; %d pass, and the rest first fail %v", len(mutants), byKind, passing, byCause)
}

// firstFailure runs the parts of the suite that judge a guard, the cheapest first, and names
// the first that it fails.
func firstFailure(ctx context.Context, source abi.Source) (cause string, err error) {
	plugin, problem := lua.New(lua.Options{}).Compile(source)
	if problem != nil {
		return "load", ctx.Err()
	}
	s, err := newSuite(plugin, Options{})
	if err != nil {
		return "load", ctx.Err() // it claims an unknown profile
	}
	if s.Profile == abi.ProfileGuard && checkParameters(&tally{suite: s, check: parametersCheck()}).Status == Failed {
		return "parameters", nil
	}
	s.checks = nil
	for i := range shadow.Searches {
		if result, err := s.subject().Search(ctx, i); err != nil || result.Length > 0 {
			return "a search", err
		}
		if i == 0 {
			if fails, err := failsAScenario(ctx, s); fails || err != nil {
				return "a scenario", err
			}
		}
	}
	return "", nil
}

func failsAScenario(ctx context.Context, s *suite) (bool, error) {
	var runs []*scenarioRun
	for i := range s.scenarios {
		run := &scenarioRun{suite: s, scenario: &s.scenarios[i]}
		if isSoak(run.scenario) || isReach(run.scenario) {
			continue
		}
		if err := run.play(ctx); err != nil {
			return false, err
		}
		runs = append(runs, run)
		// A jittered one can be judged only with all the others.
		if len(run.faults) > 0 || !run.scenario.Jittered && s.scenarioComparison([]*scenarioRun{run}).Verdict == Differs {
			return true, nil
		}
	}
	return s.scenarioComparison(runs).Verdict == Differs, nil
}
