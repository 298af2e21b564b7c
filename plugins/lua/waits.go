package lua

import (
	"fmt"
	"slices"
	"strings"

	glua "github.com/yuin/gopher-lua"

	"github.com/npchost/npchost/abi"
	"github.com/npchost/npchost/abi/diag"
	"github.com/npchost/npchost/plugins/lua/internal/compile"
	"github.com/npchost/npchost/plugins/lua/internal/vm"
)

func (in *instance) callWalk(m *vm.VM) vm.Value {
	m.CheckCanWait()
	in.callMoveTo(m)
	return in.suspend(vm.Wait{Verb: vm.Walk})
}

func (in *instance) callPerform(m *vm.VM) vm.Value {
	m.CheckCanWait()
	in.callAct(m)
	return in.suspend(vm.Wait{Verb: vm.Perform, Event: abi.Acted})
}

func (in *instance) callWait(m *vm.VM) vm.Value {
	m.CheckCanWait()
	in.setSequenceTimer(m, "seconds", m.Arg(2))
	return in.suspend(vm.Wait{Verb: vm.Pause, Event: abi.Timer, Timed: true})
}

func (in *instance) callWaitFor(m *vm.VM) vm.Value {
	m.CheckCanWait()
	kind, problem := awaitableNamed(asText(m, "the event", m.Arg(2)))
	if problem != "" {
		m.Charge(100 * int(abi.EventKindCount))
		m.Fail("%s", problem)
	}
	wait, options := vm.Wait{Verb: vm.Listen, Event: kind}, 4
	if name, isNamed := m.Arg(3).(vm.String); isNamed {
		wait.Name, wait.Named = string(name), true
		checkAwaitedName(m, wait)
	} else if !vm.IsNil(m.Arg(3)) {
		options = 3
	}
	if o, isOwner := in.npc.(*owner); isOwner && ownable().Has(kind) {
		wait.Name = o.awaited(wait)
	}
	var timeout vm.Value
	readOptions(m, options, []string{"timeout"}, &timeout)
	if timeout != nil {
		wait.Timed = true
		in.setSequenceTimer(m, "timeout", timeout)
	}
	return in.suspend(wait)
}

func awaitableNamed(name string) (kind abi.EventKind, problem string) {
	kind, isEvent := abi.ParseEventKind(name)
	switch {
	case isEvent && awaitable().Has(kind):
		return kind, ""
	case isEvent && kind == abi.Tick:
		return kind, "wait_for: it cannot wait for tick; npc:wait(0) waits for one"
	case isEvent:
		return kind, fmt.Sprintf("wait_for: it cannot wait for %s; give the state a handler for that", name)
	}
	var names []string
	for kind := range abi.EventKind(abi.EventKindCount) {
		if awaitable().Has(kind) {
			names = append(names, kind.String())
		}
	}
	hint := diag.DidYouMean(name, names)
	if hint == "" {
		hint = fmt.Sprintf(`; the game's own events are signals, as in npc:wait_for("signal", %.60q), and the events are %s`, name, strings.Join(names, ", "))
	}
	return kind, fmt.Sprintf("wait_for: unknown event %.60q%s", name, hint)
}

func checkAwaitedName(m *vm.VM, wait vm.Wait) {
	if abi.Events(abi.Seen, abi.Lost, abi.Arrived, abi.Blocked).Has(wait.Event) {
		m.Fail("wait_for: %s has no name; wait for any, and look at what it gives", wait.Event)
	}
	if err := abi.CheckName(wait.Name); err != nil && wait.Name != "" {
		m.Fail("wait_for: %v", err)
	}
}

// awaited returns the name under which an extension waits for a timer or a watch.
func (o *owner) awaited(wait vm.Wait) string {
	switch {
	case !wait.Named && o.only != nil:
		return ""
	case wait.Event == abi.Timer:
		return o.owned(abi.Timer, wait.Name)
	}
	return o.owned(abi.Near, wait.Name)
}

// setSequenceTimer sets a timer that is no extension's own, since they all share the one sequence.
func (in *instance) setSequenceTimer(m *vm.VM, name string, v vm.Value) {
	const mostSeconds = 1e9
	seconds, npc := asNumber(m, name, v), in.npc
	if !(seconds >= 0 && seconds <= mostSeconds) {
		m.Fail("%s: %s must be from 0 to %g, not %s", m.Running(), name, mostSeconds, vm.FormatNumber(seconds))
	}
	if o, isOwner := npc.(*owner); isOwner {
		npc = o.NPC
	}
	npc.SetTimer(abi.SequenceTimer, seconds, abi.TimerOptions{})
}

func (in *instance) suspend(wait vm.Wait) vm.Value {
	in.check() // while the line is still known
	in.wait = wait
	in.m.Suspend()
	return nil
}

// pushOutcome pushes what a wait gives for the event that ends it, and returns how many values that is.
func (in *instance) pushOutcome(wait *vm.Wait, event *abi.Event) int {
	m := in.m
	switch {
	case wait.Verb == vm.Pause:
		return 0
	case wait.Verb == vm.Perform:
		return m.Return(vm.Bool(event.Reason == abi.ReasonNone))
	case wait.Verb == vm.Walk && event.Kind == abi.Arrived:
		return m.Return(glua.LTrue)
	case wait.Verb == vm.Walk:
		return m.Return(glua.LFalse, textOrNil(event.Reason.String()))
	case isSequenceTimer(event):
		return m.Return(glua.LNil)
	}
	if wait.Timed {
		in.npc.CancelTimer(abi.SequenceTimer)
	}
	names := argumentNames(event.Kind)
	arguments, base := m.NewTable(len(names)), m.Args()
	pushEvent(m, event, vm.MaxValues)
	for i, name := range names {
		m.SetField(arguments, name, m.Arg(base+1+i))
	}
	m.L.SetTop(base)
	return m.Return(arguments.Value())
}

// readRun adds what a state's run needs to its description.
func (d *describer) readRun(t *vm.Table, state *abi.State) {
	if !d.handler(t, "run") {
		return
	}
	d.runs = append(d.runs, vm.InfoOf(t.Field("run").(*vm.Function)))
	state.Awaits = (awaitable() | abi.Events(abi.Exit)) &^ state.Handles
	state.Handles |= state.Awaits | abi.Events(abi.Enter)
}

// checkWaits reports the waits that are sure to fail.
func (d *describer) checkWaits(modules []*module) {
	for _, mod := range modules {
		for _, wait := range mod.chunk.Waits {
			if problem := d.mistakeIn(wait); problem != "" {
				d.reportAt(vm.Place{File: mod.chunk.File, Line: wait.Line}, "%s", problem)
			}
		}
	}
}

func (d *describer) mistakeIn(wait compile.Wait) string {
	isRun := wait.First && slices.Contains(d.runs, wait.Of)
	if !isRun && wait.First && wait.In == wait.Of && wait.Under == "" && d.plugin.handlers[wait.Of] {
		return vm.OutsideRun(wait.Text)
	}
	// Another function's parameter may be the script's own object, with a method of that name.
	if !isRun && (!wait.Named || len(d.runs) == 0) {
		return ""
	}
	if wait.Under != "" {
		return vm.CannotWait(wait.Text, wait.Under)
	}
	if wait.Text == "wait_for" && wait.Event != nil {
		_, problem := awaitableNamed(*wait.Event)
		return problem
	}
	return ""
}
