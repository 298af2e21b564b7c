package builtin_test

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/npchost/npchost/abi"
	"github.com/npchost/npchost/host"
)

func page(name string) string { return string(must(os.ReadFile("../../../docs/" + name))) }

// section returns the text under the heading that names a behaviour.
func section(text, heading string) string {
	found := regexp.MustCompile(`(?m)^#+ .*` + heading + `.*\n((?:[^#\n].*\n|\n)*)`).FindStringSubmatch(text)
	if found == nil {
		return ""
	}
	return found[1]
}

func row(p abi.Param) string {
	accepts, fallback := p.Type.String(), "none"
	if p.Of != abi.AnyParam {
		accepts += " of " + p.Of.String() + "s"
	}
	if !p.Min.IsNil() {
		accepts += fmt.Sprintf(", %.10g to %.10g", p.Min.Number(), p.Max.Number())
	} else if !p.Max.IsNil() {
		accepts += fmt.Sprintf(", up to %.10g bytes", p.Max.Number())
	}
	if !p.Default.IsNil() {
		fallback = "`" + p.Default.String() + "`"
	}
	return fmt.Sprintf("| `%s` | %s | %s | %s |", p.Name, fallback, accepts, p.Help)
}

func rowsOf(text string) []string { return regexp.MustCompile("(?m)^\\| `.*").FindAllString(text, -1) }

func TestTheManualMatchesTheManifests(t *testing.T) {
	text := page("behaviours.md")
	for _, m := range manifests() {
		own, states, rows := section(text, "`"+m.Name+"`"), []string{m.Initial}, []string{}
		for _, state := range m.States {
			if state.Name != m.Initial {
				states = append(states, state.Name)
			}
		}
		if want := "States: `" + strings.Join(states, "`, `") + "`."; !strings.Contains(own, want) {
			t.Errorf("%s: the page lacks %s", m.Name, want)
		}

		// A behaviour's own row replaces a shared one of the same name.
		listed := rowsOf(own)
		if m.StateIndex("notice") >= 0 {
			listed = append(listed, slices.DeleteFunc(rowsOf(section(text, "The alert cycle")), func(shared string) bool {
				return strings.Contains(own, "| "+strings.Fields(shared)[1]+" |")
			})...)
		}
		for _, param := range m.Params {
			rows = append(rows, row(param))
		}
		slices.Sort(listed)
		if slices.Sort(rows); !slices.Equal(listed, rows) {
			t.Errorf("%s: the page has\n%s\nwant\n%s", m.Name, strings.Join(listed, "\n"), strings.Join(rows, "\n"))
		}
	}
	for _, file := range must(filepath.Glob("lib/*.lua")) {
		if name := "`npchost." + strings.TrimSuffix(filepath.Base(file), ".lua") + "`"; !strings.Contains(section(text, "Libraries"), name) {
			t.Errorf("the page lacks %s", name)
		}
	}
}

func TestTheManualsExamplesRun(t *testing.T) {
	for name, lines := range map[string][]string{
		"behaviours.md": {"Not one step closer!", "Who is there?", "Bravo!"},
		"trees.md":      {"All is well.", "Stop, thief!"},
	} {
		examples := regexp.MustCompile("(?s)```lua\n(.*?)```").FindAllStringSubmatch(page(name), -1)
		if len(examples) != len(lines) {
			t.Fatalf("%s has %d examples, want %d", name, len(examples), len(lines))
		}
		for i, example := range examples {
			p := start(t, alone("script.lua", ""), example[1])
			p.run(6)
			p.place(p.ahead(3))
			p.step(host.Signal{Name: "song"})
			p.run(6)
			if said := p.texts(host.EventSay); !strings.Contains(said, lines[i]) {
				t.Errorf("example %d of %s said %q, want %q", i+1, name, said, lines[i])
			}
		}
	}
}
