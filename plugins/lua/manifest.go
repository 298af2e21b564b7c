package lua

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/npchost/npchost/abi"
	"github.com/npchost/npchost/abi/diag"
	"github.com/npchost/npchost/plugins/lua/internal/stdlib"
	"github.com/npchost/npchost/plugins/lua/internal/vm"
)

// maxProblems bounds how many mistakes one load reports.
const maxProblems = 50

// describer reads the table that a script returned into a manifest.
type describer struct {
	*instance
	problems []error
	handlers []*vm.Function
	runs     []*vm.Info
	// handledNames holds the names that have a handler of their own.
	handledNames []string
}

// describe fills in the plugin's manifest, and returns all that is wrong with it.
func describe(in *instance, modules []*module) error {
	d := &describer{instance: in}
	d.checkGlobals(modules)
	if d.script == nil {
		d.reportAt(vm.Place{}, "the script must return a table, such as: return { states = { idle = {} } }")
	} else {
		d.m.Allow(d.loadBudget())
		if problem := d.m.Run(d.behaviour); problem != nil {
			d.problems = append(d.problems, problem)
		}
	}
	in.handlers, in.handledNames = map[*vm.Info]bool{}, d.handledNames
	for _, handler := range d.handlers {
		in.handlers[vm.InfoOf(handler)] = true
	}
	d.checkWaits(modules)
	return errors.Join(d.problems...)
}

func (d *describer) reportAt(place vm.Place, format string, args ...any) {
	problem := diag.Errorf(place.File, place.Line, format, args...)
	repeats := func(other error) bool { return other.Error() == problem.Error() }
	if len(d.problems) < maxProblems && !slices.ContainsFunc(d.problems, repeats) {
		d.problems = append(d.problems, problem)
	}
}

// report notes a mistake on the line that set a field, or else made its table.
func (d *describer) report(t *vm.Table, name, format string, args ...any) {
	place, ok := d.m.Places[vm.Field{Table: t, Name: name}]
	if !ok {
		place = d.m.Places[vm.Field{Table: t}]
	}
	d.reportAt(place, format, args...)
}

// checkGlobals reports reads of globals that no file defines. In a required file they are only
// warnings, since a library may ask what its host has, or have parts that are never used.
func (d *describer) checkGlobals(modules []*module) {
	known := fieldNames(d.m.Globals)
	defined := map[string]bool{}
	for _, mod := range modules {
		for _, write := range mod.chunk.Writes {
			defined[write.Text] = true
		}
	}
	if !vm.IsNil(d.m.Metamethod(d.m.Globals.Value(), "__index")) {
		return // any name may have a value
	}
	for _, mod := range modules {
		for _, read := range mod.chunk.Reads {
			if defined[read.Text] || !vm.IsNil(d.m.Globals.Field(read.Text)) || max(len(d.problems), len(d.warnings)) == maxProblems {
				continue
			}
			defined[read.Text] = true // once is enough
			place := vm.Place{File: mod.chunk.File, Line: read.Line}
			why := stdlib.LeftOut(read.Text)
			if why == "" {
				why = fmt.Sprintf("unknown global '%.60s'%s", read.Text, globalHint(read, known, mod))
			}
			if mod == d.entry {
				d.reportAt(place, "%s", why)
			} else {
				d.warn(place, "this reads as nil: %s", why)
			}
		}
	}
}

func globalHint(read vm.Literal, globals []string, mod *module) string {
	const longestName, mostNames = 40, 2000 // comparing is slow
	known := slices.Concat(mod.chunk.Locals, globals)
	switch {
	case len(read.Text) > longestName:
		return ""
	case read.Text == "npc":
		return "; a handler gets it as its first argument: function(npc)"
	case read.Text == "null" || read.Text == "None":
		return "; write nil"
	case read.Text == "self" || read.Text == "this":
		return "; a handler gets the NPC as its first argument: function(npc)"
	case slices.Contains(mod.chunk.Locals, read.Text):
		return "; the local of that name is declared further down, or in another block"
	}
	return diag.DidYouMean(read.Text, known[:min(len(known), mostNames)])
}

func fieldNames(t *vm.Table) (names []string) {
	for _, entry := range t.Entries() {
		if name, ok := entry.Key.(vm.String); ok {
			names = append(names, string(name))
		}
	}
	return names
}

// names returns a table's keys, sorted, and reports any that is not a name.
func (d *describer) names(t *vm.Table, what string) []string {
	if t == nil {
		return nil
	}
	d.m.Charge(len(t.Entries()))
	names := fieldNames(t)
	if len(names) != len(t.Entries()) || len(t.List()) > 0 || t.HasObjectKeys() {
		d.report(t, "", "each entry of %s needs a name, as in { name = value }", what)
	}
	return names
}

func (d *describer) onlyKeys(t *vm.Table, what string, known ...string) {
	for _, name := range d.names(t, what) {
		if !slices.Contains(known, name) && len(d.problems) < maxProblems {
			d.report(t, name, "unknown key %.60q in %s%s", name, what, diag.DidYouMean(name, known))
		}
	}
}

// field returns a field that may be missing but must have one type.
func field[T vm.Value](d *describer, t *vm.Table, name, want string) T {
	value := t.Field(name)
	typed, ok := value.(T)
	if !ok && !vm.IsNil(value) {
		d.report(t, name, "%.60s must be %s, not a %s", name, want, value.Type())
	}
	return typed
}

func (d *describer) text(t *vm.Table, name string) string {
	return string(field[vm.String](d, t, name, "a string"))
}

func (d *describer) table(t *vm.Table, name string) *vm.Table {
	value := t.Field(name)
	if vm.AsTable(value) == nil && !vm.IsNil(value) {
		d.report(t, name, "%.60s must be a table, not a %s", name, value.Type())
	}
	return vm.AsTable(value)
}

func (d *describer) whole(t *vm.Table, name string) int {
	n := float64(field[vm.Number](d, t, name, "a whole number"))
	if !(n >= 0 && n <= math.MaxInt32) || n != math.Trunc(n) {
		d.report(t, name, "%s must be a whole number from 0 up, not %s", name, vm.FormatNumber(n))
		return 0
	}
	return int(n)
}

func (d *describer) texts(t *vm.Table, name string) (texts []string) {
	list := d.table(t, name)
	if list == nil {
		return nil
	}
	d.m.Charge(len(list.List()))
	for _, item := range list.List() {
		if text, ok := item.(vm.String); ok {
			d.m.Allocate(len(text)) // one string may be there many times
			texts = append(texts, string(text))
		}
	}
	if len(texts) != len(list.List()) || len(list.Entries()) > 0 {
		d.report(t, name, "%s must be a list of strings", name)
	}
	return texts
}

func behaviourKeys() []string {
	return append(namedKeys(), "params", "initial", "states", "on", "help", "profile", "memory_version", "opens_doors", "abi")
}

func (d *describer) behaviour() {
	script, manifest := d.script, d.manifest
	before := len(d.problems)
	d.checkExtensions()
	if len(d.problems) > before {
		return
	}
	d.onlyKeys(script, "the behaviour", behaviourKeys()...)
	manifest.ABI = abi.Version
	if !vm.IsNil(script.Field("abi")) {
		manifest.ABI = d.whole(script, "abi")
	}
	manifest.Help, manifest.Profile = d.text(script, "help"), d.text(script, "profile")
	manifest.MemoryVersion, manifest.Initial = d.whole(script, "memory_version"), d.text(script, "initial")
	manifest.OpensDoors = bool(field[vm.Bool](d, script, "opens_doors", "true or false"))
	manifest.States, manifest.Latest = d.readStates(script), d.latestEvents()
	params := d.table(script, "params")
	for _, name := range d.names(params, "params") {
		manifest.Params = append(manifest.Params, d.param(params, name))
	}
	if len(manifest.States) == 1 && manifest.Initial == "" {
		manifest.Initial = manifest.States[0].Name
	} else if len(manifest.States) > 1 && manifest.Initial == "" {
		d.report(script, "", "there are several states, so say which comes first, as in initial = %.60q", manifest.States[0].Name)
		manifest.Initial = manifest.States[0].Name
	}
	d.validate(params)
	d.checkReturns()
}

func (d *describer) readStates(behaviour *vm.Table) (described []abi.State) {
	everywhere := d.events(d.table(behaviour, "on"), "on") | d.namedEvents(behaviour)
	states := d.table(behaviour, "states")
	for _, name := range d.names(states, "states") {
		state := abi.State{Name: name, Handles: everywhere}
		if t := d.table(states, name); t != nil && len(described) <= abi.MaxStates {
			state.Handles |= d.events(t, fmt.Sprintf("state %.60q", name), append(namedKeys(), "lines", "run")...) | d.namedEvents(t)
			d.readRun(t, &state)
			state.Lines = d.texts(t, "lines")
		}
		described = append(described, state)
	}
	return described
}

func (d *describer) refuseMetatable(t *vm.Table, what string) {
	if t != nil && t.Meta() != nil {
		d.report(t, "", "%s has a metatable, and handlers are not looked up through one; copy them into it", what)
	}
}

// handler checks a field that may hold a handler, and reports whether it does.
func (d *describer) handler(t *vm.Table, name string) bool {
	handler := field[*vm.Function](d, t, name, "a function")
	if handler != nil {
		d.handlers = append(d.handlers, handler)
	}
	return handler != nil
}

// events returns the events that a table has handlers for.
func (d *describer) events(t *vm.Table, what string, otherKeys ...string) (set abi.EventSet) {
	d.refuseMetatable(t, what)
	for _, name := range d.names(t, what) {
		kind, ok := abi.ParseEventKind(name)
		switch {
		case ok:
			if d.handler(t, name) {
				set |= abi.Events(kind)
			}
		case what == "on" && name == "run":
			d.report(t, name, "run goes in a state")
		case what == "on" && slices.Contains(namedKeys(), name):
			d.report(t, name, "%s goes beside on, or in a state", name)
		case !slices.Contains(otherKeys, name) && len(d.problems) < maxProblems:
			hint := diag.DidYouMean(name, append(abi.EventNames(), otherKeys...))
			if hint == "" {
				hint = "; the game's own events come to signal, and the handlers are " + strings.Join(abi.EventNames(), ", ")
			}
			d.report(t, name, "unknown handler %.60q in %s%s", name, what, hint)
		}
	}
	return set
}

// validate applies the rules that hold for every runtime, one part at a time, so
// that each mistake gets its own line.
func (d *describer) validate(params *vm.Table) {
	whole, states := d.manifest, vm.AsTable(d.script.Field("states"))
	if len(whole.States) == 0 || len(whole.States) > abi.MaxStates || len(whole.Params) > abi.MaxParams {
		d.report(d.script, "states", "%v", whole.Validate())
		return
	}
	check := func(t *vm.Table, name string, add func(part *abi.Manifest)) {
		part := abi.Manifest{ABI: abi.Version, Name: "part", Initial: "part", States: []abi.State{{Name: "part"}}}
		add(&part)
		for _, err := range diag.Split(part.Validate()) {
			d.report(t, name, "%v", err)
		}
	}
	check(d.script, "", func(part *abi.Manifest) { part.Name = whole.Name })
	check(d.script, "abi", func(part *abi.Manifest) { part.ABI = whole.ABI })
	check(d.script, "help", func(part *abi.Manifest) { part.Help = whole.Help })
	check(d.script, "profile", func(part *abi.Manifest) { part.Profile = whole.Profile })
	for _, state := range whole.States {
		check(states, state.Name, func(part *abi.Manifest) { part.Initial, part.States[0] = state.Name, state })
	}
	for _, param := range whole.Params {
		check(params, param.Name, func(part *abi.Manifest) { part.Params = []abi.Param{param} })
	}
	if whole.StateIndex(whole.Initial) < 0 {
		d.report(d.script, "initial", "initial: %v", whole.UnknownState(whole.Initial))
	}
}

// checkReturns reports handlers that name a state which does not exist. It leaves
// required files alone: they may name states that this behaviour took out.
func (d *describer) checkReturns() {
	for _, handler := range d.handlers {
		info := vm.InfoOf(handler)
		if info == nil || info.Module != "" {
			continue
		}
		for _, name := range info.Returns {
			d.m.Charge(len(d.manifest.States))
			if name.Text != "" && d.manifest.StateIndex(name.Text) < 0 && len(d.problems) < maxProblems {
				d.m.Charge(50 * len(d.manifest.States))
				d.reportAt(vm.Place{File: info.File, Line: name.Line}, "%v", d.manifest.UnknownState(name.Text))
			}
		}
	}
}
