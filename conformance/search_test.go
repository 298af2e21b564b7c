package conformance_test

import (
	"flag"
	"os"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/npchost/npchost/abi"
	"github.com/npchost/npchost/conformance"
	"github.com/npchost/npchost/conformance/internal/shadow"
)

var allVariants = flag.Bool("all-variants", false, "try every rare mistake, and every search on each right guard")

// variant is testdata/plain-guard.lua with some edits.
type variant struct {
	name         string
	rules, edits []string
}

// readVariants reads headings, which start with =. Under each, the + lines replace the - line above them.
func readVariants(file string) (all []variant) {
	for line := range strings.Lines(string(must(os.ReadFile(file)))) {
		rest := strings.TrimSpace(line[1:])
		switch line[0] {
		case '=':
			name, rules, _ := strings.Cut(rest, ":")
			all = append(all, variant{name: name, rules: strings.Fields(rules)})
		case '-':
			all[len(all)-1].edits = append(all[len(all)-1].edits, rest, "")
		case '+':
			edits := all[len(all)-1].edits
			edits[len(edits)-1] += rest + " "
		}
	}
	return all
}

func (v variant) plugin(t *testing.T) abi.Plugin {
	t.Helper()
	files := map[string]string{"": string(must(os.ReadFile("testdata/plain-guard.lua")))}
	patch(t, files, v.edits)
	return script(t, files[""])
}

// firstDifference runs some searches in turn, and returns the first result with a difference.
func firstDifference(t *testing.T, subject shadow.Subject, searches int) (result shadow.Result, found bool) {
	t.Helper()
	for i := range searches {
		if result = must(subject.Search(t.Context(), i)); result.Length > 0 {
			t.Log("found by", shadow.Name(i))
			return result, true
		}
	}
	return result, false
}

// brokenRule returns the rule that a report would cite.
func brokenRule(t *testing.T, plugin abi.Plugin) shadow.Finding {
	t.Helper()
	subject, results := shadow.Subject{Plugin: plugin}, make([]shadow.Result, shadow.Searches)
	for i := range results {
		results[i] = must(subject.Search(t.Context(), i))
	}
	plainest := shadow.Plainest(results)
	if plainest < 0 {
		t.Fatal("no search finds a difference")
	}
	return must(subject.Explain(t.Context(), results[plainest]))
}

func TestSearchNamesTheRuleThatAMistakeBreaks(t *testing.T) {
	for _, v := range readVariants("testdata/mistakes.txt") {
		t.Run(v.name, func(t *testing.T) {
			needsTime(t)
			if f := brokenRule(t, v.plugin(t)); !slices.Contains(v.rules, string(f.Rule)) {
				t.Errorf("want a rule of %v, got %+v", v.rules, f)
			}
		})
	}
}

func TestSearchFindsRareMistakes(t *testing.T) {
	for i, v := range readVariants("testdata/rare-mistakes.txt") {
		if !*allVariants && i%12 != 0 {
			continue
		}
		t.Run(v.name, func(t *testing.T) {
			needsTime(t)
			if _, found := firstDifference(t, shadow.Subject{Plugin: v.plugin(t)}, shadow.Searches); !found {
				t.Error("no search finds a difference")
			}
		})
	}
}

func TestSearchFindsARareMistakeInWASM(t *testing.T) {
	t.Parallel()
	plugin := cVariant(t, "npc_turn(360,", "npc_turn(params.look_time == 1.75 ? 300 : 360,")
	if f := brokenRule(t, plugin); f.Rule != "give_up.look" || !strings.Contains(f.Setting, "look_time = 1.75") {
		t.Errorf("%+v", f)
	}
}

func TestAFindingIsTheSameForAnyNumberOfWorkers(t *testing.T) {
	if !*allPlugins {
		t.Skip("it takes -all-plugins")
	}
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1))
	plugin := variant{edits: []string{"needs_line = true", "needs_line = true, outlive = true"}}.plugin(t)
	alone := check(t, plugin, conformance.Options{})
	runtime.GOMAXPROCS(7)
	if several := check(t, plugin, conformance.Options{}); alone.Passed || text(alone) != text(several) {
		t.Errorf("one worker gives\n%s\nand seven give\n%s", text(alone), text(several))
	}
}

func TestRightGuardsInOtherStylesPass(t *testing.T) {
	searches := 1
	if *allVariants {
		searches = shadow.Searches
	}
	for _, v := range readVariants("testdata/right-styles.txt") {
		t.Run(v.name, func(t *testing.T) {
			needsTime(t)
			subject := shadow.Subject{Plugin: v.plugin(t)}
			if result, found := firstDifference(t, subject, searches); found {
				t.Errorf("%+v", must(subject.Explain(t.Context(), result)))
			}
		})
	}
}

func TestAGuardThatDrawsForItsSpeechIsJudgedByItsPauses(t *testing.T) {
	needsTime(t)
	const enter = "walk(npc) -- enter"
	jitter := conformance.Options{Scenario: "patrol-jitter"}
	speaks := []string{enter, "walk(npc) npc:log(npc:random())"}
	if report := check(t, variant{edits: speaks}.plugin(t), jitter); !report.Passed {
		t.Error(text(report))
	}
	if report := check(t, variant{edits: []string{enter, "walk(npc) npc:random()"}}.plugin(t), jitter); report.Passed {
		t.Errorf("a silent guard may draw:\n%s", text(report))
	}
	halved := variant{edits: append(speaks, "p.move_delay_jitter * npc:random()", "p.move_delay_jitter * npc:random() / 2")}
	if _, found := firstDifference(t, shadow.Subject{Plugin: halved.plugin(t)}, 1); !found {
		t.Error("no search finds that its pauses are short")
	}
}
