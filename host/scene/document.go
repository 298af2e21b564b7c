package scene

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"regexp"
	"slices"
	"strings"

	"github.com/BurntSushi/toml"

	"github.com/npchost/npchost/abi/diag"
	"github.com/npchost/npchost/host/scene/internal/tomlpos"
)

// maxTOMLBytes bounds a scene or a mod.toml, inline rows included.
const maxTOMLBytes = 32 << 20

// mostProblems is how many are shown.
const mostProblems = 100

// problems collects what is wrong, so that one run reports all of it.
type problems struct{ list, warnings []error }

func (p *problems) add(err error) { p.list = append(p.list, diag.Split(err)...) }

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
	if len(list) > mostProblems {
		list = append(list[:mostProblems], fmt.Errorf("and %d more problems", len(list)-mostProblems))
	}
	return list
}

func (p *problems) err() error { return errors.Join(p.sorted()...) }

// readTOML returns a file's top table, or nil after adding a problem.
func readTOML(files fs.FS, name, shown string, found *problems) *table {
	data, err := diag.ReadFile(files, name, shown, maxTOMLBytes)
	var text string
	if err == nil {
		text, err = diag.DecodeText(shown, data)
	}
	if err != nil {
		found.add(err)
		return nil
	}
	text = windowsPath.ReplaceAllStringFunc(text, func(line string) string { return strings.ReplaceAll(line, `\`, "/") })
	root, tooDeep := tomlpos.Index(text)
	if tooDeep > 0 {
		found.add(diag.Errorf(shown, tooDeep, "this is nested deeper than the limit of %d", tomlpos.MaxDepth))
		return nil
	}
	var values map[string]any
	if _, err := toml.Decode(text, &values); err != nil {
		found.add(syntaxError(shown, text, err))
		return nil
	}
	return node{value: values, file: shown, place: root, found: found}.table()
}

// windowsPath matches a file's path in double quotes, where a backslash is meant as
// a separator and TOML would read "levels\new.map" as holding a line break.
var windowsPath = regexp.MustCompile(`\b(file|behaviou?r|height_map)[ \t]*=[ \t]*"[^"\n]*\\[^"\n]*\.(?i:lua|wasm|map|tmx|tmj|json|png)"`)

func syntaxError(shown, text string, err error) error {
	parsed, ok := errors.AsType[toml.ParseError](err)
	if !ok {
		return diag.Errorf(shown, 0, "%v", err)
	}
	line, message := parsed.Position.Line, parsed.Message
	if lines := strings.Split(text, "\n"); line >= 1 && line <= len(lines) {
		switch {
		case strings.ContainsAny(lines[line-1], "“”‘’"):
			message += `; use straight quotes, not curly ones`
		case strings.Contains(lines[line-1], "\u00a0"):
			message += "; this line has a no-break space"
		}
	}
	return diag.Errorf(shown, line, "%s", message)
}
