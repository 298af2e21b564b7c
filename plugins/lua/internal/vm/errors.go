package vm

import (
	"errors"
	"fmt"
	"strings"

	lua "github.com/yuin/gopher-lua"

	"github.com/npchost/npchost/abi/diag"
)

// raised remembers the parts of the latest error's text.
type raised struct {
	text    String
	place   Place
	message string
}

// Throw raises any value as an error that pcall can catch.
func (m *VM) Throw(value Value) {
	// With no trace of its own the interpreter would build one, at any cost.
	panic(&lua.ApiError{Type: lua.ApiErrorRun, Object: value, StackTrace: "-"})
}

// ThrowAt raises a message with a place before it, unless the place is zero.
func (m *VM) ThrowAt(place Place, message string) {
	if place.Line == 0 {
		m.Throw(String(message))
	}
	m.AllocateString(len(message))
	// A script sees no folder, so that it acts the same wherever it is installed.
	name := place.File[strings.LastIndexAny(place.File, `/\`)+1:]
	m.raised = raised{String(fmt.Sprintf("%s:%d: %s", name, place.Line, message)), place, message}
	m.Throw(m.raised.text)
}

// Fail raises an error on the running line. As in Lua, a Go function that was
// called by another, such as pcall, gives no line.
func (m *VM) Fail(format string, args ...any) {
	place := m.Where()
	if f, ok := m.frame(0); ok && f.fn.IsG && !isHelper(f.fn) {
		place = m.Level(1)
	}
	m.ThrowAt(place, fmt.Sprintf(format, args...))
}

// Abort ends the run with an error that pcall cannot catch.
func (m *VM) Abort(format string, args ...any) { m.AbortWith(diag.Errorf("", 0, format, args...)) }

// AbortAs is Abort for a fault of a certain kind.
func (m *VM) AbortAs(kind diag.FaultKind, format string, args ...any) {
	m.AbortWith(diag.Faultf(kind, format, args...))
}

// AbortWith is Abort for an error that may have a place of its own.
func (m *VM) AbortWith(err *diag.Error) {
	if err.File == "" {
		place := m.Where()
		err.File, err.Line = place.File, place.Line
	}
	err.Traceback = m.traceback()
	m.fatal = m.blame(err)
	m.Throw(lua.LNil)
}

// interpreterError rewords the few errors that the interpreter raises itself.
func interpreterError(l *lua.LState) {
	m, text := of(l), l.Get(-1).String()
	if _, types, ok := strings.Cut(text, "attempt to compare "); ok {
		left, right, _ := strings.Cut(types, " with ")
		m.failCompare(left, right)
	}
	if strings.HasSuffix(text, "registry overflow") {
		m.failRegisters()
	}
	if strings.HasSuffix(text, "overflow") {
		m.failOverflow()
	}
	m.Fail("%s", text)
}

func (m *VM) failOverflow() {
	m.Fail("stack overflow: calls nest deeper than the limit of %d, or pass too many values", m.config.CallDepth)
}

func (m *VM) failRegisters() {
	// To fit its message the interpreter may have copied its registers and added
	// one, which the next run must not inherit.
	m.garbage = maxGarbage + 1
	m.Charge(m.maxRegisters() / 8)
	m.failOverflow()
}

// catchTailOverflow runs body. When a tail call finds the registers full, the
// interpreter looks for the line of a function that has not begun, and panics
// in place of raising its error.
func (m *VM) catchTailOverflow(body func()) {
	finished := false
	defer func() {
		if finished {
			return
		}
		if f, _ := m.frame(0); f.entering && recover() != nil {
			m.failRegisters()
		}
	}()
	body()
	finished = true
}

// Try calls the function that lies under its arguments on the stack, and leaves
// its results there. If the call fails it returns the error's value.
func (m *VM) Try(args int) (thrown Value, ok bool) {
	const catchSteps = 200 // unwinding Go's stack is slow
	// Overflow here if at all. PCall's own error would name the plugin's folder,
	// and come with a trace that nobody pays for.
	m.L.Push(m.probe)
	m.L.Call(0, 0)
	m.L.Insert(m.guard, m.L.GetTop()-args)
	err := m.L.PCall(args+1, lua.MultRet, nil)
	if err == nil {
		return lua.LNil, true
	}
	failure, _ := errors.AsType[*lua.ApiError](err)
	switch {
	case m.fatal != nil:
		m.Throw(lua.LNil)
	case failure.Type != lua.ApiErrorRun:
		m.Abort("internal error: %s", failure.Object)
	}
	m.Charge(catchSteps)
	return failure.Object, false
}

// guarded runs inside PCall, which has just replaced the error hook.
func guarded(l *lua.LState) int {
	l.Panic = interpreterError
	of(l).Charge(l.GetTop() / 4)
	of(l).catchTailOverflow(func() { l.Call(l.GetTop()-1, lua.MultRet) })
	return l.GetTop()
}

// Run calls body, which may use the VM, and returns the error that ended it.
func (m *VM) Run(body func()) (err *diag.Error) {
	defer func() {
		sound := true
		if thrown := recover(); thrown != nil {
			err = m.explain(thrown)
			_, isLuaError := thrown.(*lua.ApiError)
			sound = isLuaError && m.unwind()
			m.fatal = nil
			m.resumed.stop()
		}
		m.garbage += m.Allocated()
		if !sound || m.garbage > maxGarbage {
			m.resetInterpreter()
		}
	}()
	m.catchTailOverflow(body)
	return nil
}

// unwind drops the frames that an error left, which costs far less than a new
// interpreter. It needs room for one more call, and reports whether there was any.
func (m *VM) unwind() (done bool) {
	defer func() { done = recover() == nil }()
	if _, ok := m.L.GetStack(0); ok {
		m.L.Push(m.unwinder)
		m.L.Call(0, 0)
	}
	m.L.SetTop(0)
	return true
}

// dropCallers takes the place of each of its callers in turn, as a tail call does.
func dropCallers(l *lua.LState) int {
	for callers := 1; callers > 0; {
		callers = l.RemoveCallerFrame().Idx
	}
	return 0
}

func (m *VM) explain(thrown any) *diag.Error {
	const longestMessage = 1000
	if m.fatal != nil {
		return m.fatal
	}
	place, message := m.Where(), ""
	failure, ok := thrown.(*lua.ApiError)
	switch {
	case !ok:
		message = fmt.Sprint("internal error: ", thrown)
	case failure.Object == m.raised.text && m.raised.text != "":
		place, message = m.raised.place, m.raised.message
	default:
		if message, ok = Text(failure.Object); !ok {
			message = fmt.Sprintf("the script raised a %s value as an error", failure.Object.Type())
		}
	}
	if len(message) > longestMessage {
		message = strings.ToValidUTF8(message[:longestMessage], "") + "..."
	}
	return m.blame(&diag.Error{File: place.File, Line: place.Line, Message: message, Traceback: m.traceback()})
}
