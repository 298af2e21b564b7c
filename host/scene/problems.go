package scene

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/npchost/npchost/abi/diag"
)

// mostProblems is how many are shown.
const mostProblems = 100

// problems collects what is wrong, so that one run reports all of it.
type problems struct {
	list, warnings []error
	// isCutShort means that the search for more was given up.
	isCutShort bool
	// isRecorded marks files from a recording. The release that made it accepted them,
	// so a check that came later must not refuse them.
	isRecorded bool
}

func (r request) newProblems() *problems { return &problems{isRecorded: r.bundle != nil} }

func (p *problems) add(err error) { p.list = append(p.list, diag.Split(err)...) }

// isFull reports whether to stop looking. Each hint looks through every name of its kind,
// so going on would take quadratic time.
func (p *problems) isFull() bool { return len(p.list) > mostProblems }

// sorted returns the problems by line within each file, without repeats.
func (p *problems) sorted() []error {
	order, seen := map[string]int{}, map[string]bool{}
	place := func(err error) (file, line int) {
		at, ok := errors.AsType[*diag.Error](err)
		if !ok {
			return 0, 0
		}
		if _, known := order[at.File]; !known {
			order[at.File] = len(order)
		}
		return order[at.File], at.Line
	}
	var list []error
	for _, err := range p.list {
		if text := err.Error(); !seen[text] {
			place(err)
			seen[text], list = true, append(list, err)
		}
	}
	slices.SortStableFunc(list, func(a, b error) int {
		fileA, lineA := place(a)
		fileB, lineB := place(b)
		return cmp.Or(cmp.Compare(fileA, fileB), cmp.Compare(lineA, lineB))
	})
	if p.isCutShort {
		return append(list[:min(len(list), mostProblems)], errors.New("and perhaps more problems"))
	}
	if len(list) > mostProblems {
		list = append(list[:mostProblems], fmt.Errorf("and %d more problems", len(list)-mostProblems))
	}
	return list
}

func (p *problems) err() error { return errors.Join(p.sorted()...) }
