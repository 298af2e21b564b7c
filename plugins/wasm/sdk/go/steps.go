package npc

import (
	"slices"
	"strconv"
	"unsafe"
)

// Steps is what a state does in turn after Enter, as in Steps[T]{}.Wait(1).Say("Well?").
// They end with the state, and how far each NPC has got is saved with its memory. The state's
// handlers go on firing, but not for the event that ends a wait.
type Steps[T any] struct{ list []step[T] }

type step[T any] struct {
	// start gives a state, or Stay to go on or to wait.
	start Handler[T]
	// waitsFor holds the events that end it, and name the one name that they must have, if any.
	waitsFor  []EventKind
	name      string
	kind      stepKind
	otherwise string
}

type stepKind uint8

const (
	callStep stepKind = iota
	walkStep
	waitStep
	waitForStep
	performStep
	goToStep
)

const stepTimer = "(steps)"

func (s Steps[T]) add(next step[T]) Steps[T] { return Steps[T]{append(slices.Clip(s.list), next)} }

// Call runs a function, which gets the event that ended the last wait. A state that it names ends the steps.
func (s Steps[T]) Call(handler Handler[T]) Steps[T] { return s.add(step[T]{start: handler}) }

func (s Steps[T]) run(next step[T], start func(npc *T)) Steps[T] {
	next.start = func(npc *T, _ *Event) string {
		start(npc)
		return Stay
	}
	return s.add(next)
}

// Say shows a line, and goes on at once.
func (s Steps[T]) Say(text string) Steps[T] { return s.run(step[T]{}, func(*T) { Say(text, 0) }) }

// Walk moves to a point. It fails if it is blocked, or if a handler gives another move.
func (s Steps[T]) Walk(goal func(npc *T) Vec3, move Move) Steps[T] {
	return s.run(step[T]{kind: walkStep, waitsFor: []EventKind{Arrived, Blocked}}, func(npc *T) { MoveTo(goal(npc), move) })
}

// Wait waits for some seconds.
func (s Steps[T]) Wait(seconds float64) Steps[T] {
	return s.WaitBy(func(*T) float64 { return seconds })
}

// WaitBy waits for as many seconds as a function gives.
func (s Steps[T]) WaitBy(seconds func(npc *T) float64) Steps[T] {
	return s.run(step[T]{kind: waitStep, waitsFor: []EventKind{Timer}, name: stepTimer}, func(npc *T) { SetTimer(stepTimer, seconds(npc)) })
}

// WaitFor waits for an event with a name, or with any if that is "". It fails after a timeout, unless that is 0.
func (s Steps[T]) WaitFor(kind EventKind, name string, timeout float64) Steps[T] {
	return s.run(step[T]{kind: waitForStep, waitsFor: []EventKind{kind, Timer}, name: name}, func(*T) {
		if timeout != 0 {
			SetTimer(stepTimer, timeout)
		}
	})
}

// Perform starts an action that takes some seconds, and waits for its end. It fails if the action does.
func (s Steps[T]) Perform(name string, seconds float64) Steps[T] {
	return s.run(step[T]{kind: performStep, waitsFor: []EventKind{Acted}, name: name}, func(*T) {
		Act(name, ActOptions{Seconds: seconds, Timed: true}, Value{})
	})
}

// GoTo changes to a state. With [Restart] the steps begin again.
func (s Steps[T]) GoTo(state string) Steps[T] {
	return s.add(step[T]{kind: goToStep, otherwise: state, start: func(*T, *Event) string { return state }})
}

// Else changes to a state if the step before it fails. Without it the steps go on.
func (s Steps[T]) Else(state string) Steps[T] {
	list := slices.Clone(s.list)
	if len(list) == 0 {
		hostFail("Else must follow a step")
	}
	list[len(list)-1].otherwise = state
	return Steps[T]{list}
}

// check fails for a state that the behaviour lacks.
func (s Steps[T]) check(b *Behaviour[T]) {
	for i := range s.list {
		b.stateNumber(s.list[i].otherwise)
	}
}

// progress is the part of the current NPC's memory that the steps keep.
var progress struct {
	// list is the shape of the steps that it is in, and waiting the number from 1 of the one that waits, or 0.
	list, waiting uint32
}

// keepProgressAfter has the host keep the author's memory and the progress as one record.
func keepProgressAfter(memory []byte) {
	const size = int(unsafe.Sizeof(progress))
	start := (len(memory) + 3) &^ 3
	record, own := make([]byte, start+size), (*[size]byte)(unsafe.Pointer(&progress))
	plugin.frame.Memory, plugin.frame.MemorySize = address(unsafe.Pointer(&record[0])), uint32(len(record))
	for i, name := range []string{"(steps).list", "(steps).waiting"} {
		declare("field", quote(name), "type", quote("u32"), "offset", strconv.Itoa(start+4*i))
	}
	handle := plugin.handle
	plugin.handle = func() int32 {
		copy(memory, record)
		copy(own[:], record[start:])
		next := handle()
		copy(record, memory)
		copy(record[start:], own[:])
		return next
	}
}

// shape is a hash, the same in each SDK, that changes when progress would no longer fit.
func (s Steps[T]) shape(state string) uint32 {
	hash := uint32(2166136261)
	add := func(kind byte, name string) {
		for _, b := range append([]byte(name), kind) {
			hash = (hash ^ uint32(b)) * 16777619
		}
	}
	add(0, state)
	for i := range s.list {
		switch step := &s.list[i]; step.kind {
		case waitForStep:
			add(byte(step.waitsFor[0]), "")
			fallthrough
		case performStep:
			add(byte(step.kind), step.name)
		default:
			add(byte(step.kind), "")
		}
	}
	return hash
}

// attach puts the steps before those of a state's handlers that they need. A walk needs
// all, since any may give another move.
func (s Steps[T]) attach(state string, handlers *[eventKindCount]Handler[T]) {
	if len(s.list) == 0 {
		return
	}
	shape := s.shape(state)
	for kind, own := range *handlers {
		kind := EventKind(kind)
		isAwaited := slices.ContainsFunc(s.list, func(step step[T]) bool { return slices.Contains(step.waitsFor, kind) })
		if kind != Exit && (own != nil || isAwaited || kind == Enter || kind == Reloaded) {
			handlers[kind] = func(npc *T, event *Event) string { return s.handle(state, shape, own, npc, event) }
		}
	}
}

func (s Steps[T]) handle(state string, shape uint32, own Handler[T], npc *T, event *Event) string {
	var waiting *step[T]
	if event.Kind == Enter {
		progress.list, progress.waiting = shape, 0
	} else if progress.list == shape && progress.waiting-1 < uint32(len(s.list)) {
		waiting = &s.list[progress.waiting-1]
	}
	if waiting != nil && waiting.isEndedBy(event) {
		return s.resume(waiting.failsBy(event), npc, event)
	}
	plugin.hasMoved = false
	if own != nil {
		if next := own(npc, event); next != Stay && next != state {
			return next
		}
	}
	switch {
	case event.Kind == Enter:
		return s.advance(npc, event)
	case event.Kind == Reloaded && progress.list != shape:
		return Restart
	case waiting != nil && (waiting.kind == walkStep && plugin.hasMoved || waiting.kind == performStep && event.Kind == Acted):
		return s.resume(true, npc, event)
	}
	return Stay
}

func isStepTimer(event *Event) bool { return event.Kind == Timer && event.Name() == stepTimer }

func (s *step[T]) isEndedBy(event *Event) bool {
	if s.kind == waitForStep {
		return isStepTimer(event) || event.Kind == s.waitsFor[0] && (s.name == "" || event.Name() == s.name)
	}
	return slices.Contains(s.waitsFor, event.Kind) && (s.kind == walkStep || event.Name() == s.name)
}

func (s *step[T]) failsBy(event *Event) bool {
	if s.kind == waitForStep {
		return isStepTimer(event)
	}
	return event.Kind == Blocked || event.Kind == Acted && !event.Succeeded()
}

func (s Steps[T]) resume(failed bool, npc *T, event *Event) string {
	ended := &s.list[progress.waiting-1]
	if ended.kind == waitForStep && !failed {
		CancelTimer(stepTimer)
	}
	if failed && ended.otherwise != Stay {
		progress.waiting = 0
		return ended.otherwise
	}
	return s.advance(npc, event)
}

// advance runs the steps after the one that waited, as far as the next that waits.
func (s Steps[T]) advance(npc *T, event *Event) string {
	first := int(progress.waiting)
	progress.waiting = 0
	for i := first; i < len(s.list); i++ {
		if next := s.list[i].start(npc, event); next != Stay {
			return next
		}
		if s.list[i].waitsFor != nil {
			progress.waiting = uint32(i + 1)
			break
		}
	}
	return Stay
}
