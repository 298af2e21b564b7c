package conformance

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/npchost/npchost/abi"
	"github.com/npchost/npchost/abi/diag"
	"github.com/npchost/npchost/conformance/internal/spy"
)

// coverageCheck only informs. Code that the suite cannot reach may well be sound.
func coverageCheck() *check { return &check{name: "coverage", summary: summariseCoverage} }

// covered is what has run in any scenario.
func (t *tally) covered() *spy.Coverage {
	all := spy.NewCoverage(t.manifest, len(t.survey.Blocks))
	for _, c := range t.runs {
		all.Add(c.coverage)
	}
	return all
}

func summariseCoverage(t *tally) Result {
	if t.reached() == nil {
		return Result{Status: Skipped, Detail: "it takes the scenario reach"}
	}
	covered := t.covered()
	handlers, unrun := 0, []string(nil)
	for i, state := range t.manifest.States {
		for kind := range abi.EventKind(abi.EventKindCount) {
			if !(state.Handles &^ state.Awaits).Has(kind) {
				continue
			}
			handlers++
			if !covered.Handled[i].Has(kind) {
				unrun = append(unrun, state.Name+"."+kind.String())
			}
		}
	}
	result := Result{Status: Passed, Detail: fmt.Sprintf("%d of %s", handlers-len(unrun), count(handlers, "handler"))}
	if len(unrun) > 0 {
		result.Notes = []string{"handlers that never ran: " + diag.Printable(strings.Join(unrun, ", "))}
	}
	if files := filesOf(t.survey.Blocks, covered.Blocks); len(files) > 0 {
		lines, never := 0, 0
		for _, file := range files {
			lines, never = lines+len(file.lines), never+len(file.with(neverRan))
			result.Notes = slices.Concat(result.Notes, file.note("lines that never ran", neverRan), file.note("lines that ran only in part", partlyRan))
		}
		result.Detail += fmt.Sprintf(" and %d of %s", lines-never, count(lines, "line"))
	}
	result.Detail += " ran"
	return result
}

// lineFate is how much of a line has run. Of its blocks' the worst counts.
type lineFate int

const (
	whollyRan lineFate = iota
	partlyRan
	neverRan
)

type coveredFile struct {
	name  string
	lines map[int]lineFate
}

// filesOf leaves out the runtime's own libraries.
func filesOf(blocks []abi.Block, ran []bool) (files []coveredFile) {
	for i, block := range blocks {
		if block.Library {
			continue
		}
		if len(files) == 0 || files[len(files)-1].name != block.File {
			files = append(files, coveredFile{block.File, map[int]lineFate{}})
		}
		fate, lines := whollyRan, files[len(files)-1].lines
		if !ran[i] {
			fate = partlyRan
		}
		if !ran[i] && block.Leads {
			fate = neverRan
		}
		lines[block.Line] = max(lines[block.Line], fate)
	}
	return files
}

func (f coveredFile) with(fate lineFate) (lines []int) {
	for line, its := range f.lines {
		if its == fate {
			lines = append(lines, line)
		}
	}
	slices.SortFunc(lines, cmp.Compare)
	return lines
}

// note gives lines as in "a.lua:3, 7-9", or nothing if there are none.
func (f coveredFile) note(heading string, fate lineFate) []string {
	var spans []string
	for lines := f.with(fate); len(lines) > 0; {
		length := 1
		for length < len(lines) && lines[length] == lines[0]+length {
			length++
		}
		span := strconv.Itoa(lines[0])
		if length > 1 {
			span += "-" + strconv.Itoa(lines[length-1])
		}
		spans, lines = append(spans, span), lines[length:]
	}
	if spans == nil {
		return nil
	}
	return []string{fmt.Sprintf("%s: %s:%s", heading, diag.Printable(f.name), strings.Join(spans, ", "))}
}

func quoted(names []string) (all []string) {
	for _, name := range names {
		all = append(all, strconv.Quote(name))
	}
	return all
}

// some lists the first few of some items.
func some(items []string, most int) string {
	if len(items) <= most {
		return strings.Join(items, ", ")
	}
	return fmt.Sprintf("%s and %d more", strings.Join(items[:most], ", "), len(items)-most)
}
