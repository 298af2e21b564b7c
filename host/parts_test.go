package host_test

import (
	"go/parser"
	"go/token"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
)

// What each part may import of the host. None may import the host itself.
var partsMayUse = map[string][]string{
	"clock": nil, "codec": nil, "markers": nil, "prices": nil, "workers": nil,
	"bodies":  {"prices"},
	"space":   {"bodies"},
	"bakery":  {"space"},
	"places":  {"bodies", "space", "prices"},
	"senses":  {"bodies", "space", "prices", "workers"},
	"motion":  {"bodies", "space", "clock", "workers"},
	"scripts": {"bodies", "space", "motion", "clock"},
	"mail":    {"bodies", "clock"},
	"facts":   {"bodies"},
	"light":   {"bodies", "space", "facts", "prices"},
	"actions": {"bodies", "clock"},
	"minds":   {"bodies", "mail", "clock", "markers"},
	"save":    {"actions", "facts", "bodies", "space", "senses", "motion", "scripts", "mail", "minds", "clock", "codec", "markers"},
	"shelf":   {"save", "minds", "motion", "clock"},
}

func TestThePartsImportsPointOneWay(t *testing.T) {
	const host = "github.com/npchost/npchost/host"
	checked := 0
	for _, file := range must(filepath.Glob("internal/*/*.go")) {
		part := filepath.Base(filepath.Dir(file))
		allowed, known := partsMayUse[part]
		if !known {
			t.Errorf("say what %s may import", part)
		}
		for _, spec := range must(parser.ParseFile(token.NewFileSet(), file, nil, parser.ImportsOnly)).Imports {
			if used, ours := strings.CutPrefix(strings.Trim(spec.Path.Value, `"`), host); ours {
				checked++
				if used, _, _ = strings.Cut(strings.TrimPrefix(used, "/internal/"), "/"); used != part && !slices.Contains(allowed, used) {
					t.Errorf("%s imports %s", file, spec.Path.Value)
				}
			}
		}
	}
	if checked == 0 {
		t.Error("no import was found")
	}
}

func TestWorldLeavesTheWorkToItsParts(t *testing.T) {
	methods, method := 0, regexp.MustCompile(`(?m)^func \(\w+ \*(World|parts)\)`)
	for _, file := range must(filepath.Glob("*.go")) {
		methods += len(method.FindAll(must(os.ReadFile(file)), -1))
	}
	if methods == 0 || methods > 80 {
		t.Errorf("World has %d methods", methods)
	}
}
