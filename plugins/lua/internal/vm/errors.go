package vm

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	lua "github.com/yuin/gopher-lua"

	"github.com/npchost/npchost/abi/diag"
)

// Place is a line of a file.
type Place struct {
	File string
	Line int
}

// Site says what an instruction works on, for messages.
type Site struct {
	Line int
	// Operands describe values by where they came from, as in "local 'x'".
	Operands [2]string
	// Changed describes what the instruction or call may write to.
	Changed string
	// Key is the name by which a called function was looked up.
	Key string
}

// Literal is a string or a name and the line that it stands on.
type Literal struct {
	Text string
	Line int
}

// Info describes a compiled function, and is its first constant. The
// function's source positions are indexes into Sites, and none is 0.
type Info struct {
	opaque
	File, Module, Name string
	Line               int
	Sites              []Site
	// Returns holds the strings that it returns as they are written.
	Returns []Literal
}

// InfoOf returns what is known of a Lua function, or nil for a Go one.
func InfoOf(fn *Function) *Info {
	if fn.IsG {
		return nil
	}
	return fn.Proto.Constants[0].(*Info)
}

type frame struct {
	fn   *Function
	info *Info
	site Site
	kind string // "main" at the bottom of the stack, "tail" after a tail call
	// entering is set for a Lua function that has yet to run an instruction.
	entering bool
}

func (f frame) place() Place { return Place{f.info.File, f.site.Line} }

// frame returns a level of the stack. The levels that tail calls replaced all
// give the bottom frame.
func (m *VM) frame(level int) (frame, bool) {
	debug, ok := m.L.GetStack(level)
	if !ok {
		return frame{}, false
	}
	fn, err := m.L.GetInfo("flS", debug, lua.LNil)
	if err != nil {
		return frame{}, false
	}
	f := frame{fn: fn.(*Function), kind: debug.What}
	if f.info = InfoOf(f.fn); f.info != nil {
		f.site, f.entering = f.info.Sites[debug.CurrentLine], debug.CurrentLine == 0
	}
	return f, true
}

// caller returns the innermost Lua function.
func (m *VM) caller() (frame, bool) {
	for level := 0; ; level++ {
		if f, ok := m.frame(level); !ok || f.info != nil {
			return f, ok
		}
	}
}

// Where returns the line that is running.
func (m *VM) Where() Place {
	if f, ok := m.caller(); ok {
		return f.place()
	}
	return Place{}
}

// Level returns the line that a caller of the running Go function is on, as
// Lua's error counts them. It is zero for a Go function or a tail call.
func (m *VM) Level(n int) Place {
	for level := 1; ; level++ {
		m.Charge(1 + level/8)
		f, ok := m.frame(level)
		if ok && isHelper(f.fn) {
			continue // Lua itself would have made no call
		}
		switch n--; {
		case n == 0 && f.info != nil:
			return f.place()
		case !ok || n == 0 || f.kind == "tail":
			return Place{}
		}
	}
}

func (m *VM) traceback() []string {
	const mostLevels, mostLines = 2000, 12
	var lines []string
	var bottom []string
	for level := range mostLevels {
		f, ok := m.frame(level)
		if !ok {
			break
		}
		if f.info == nil {
			continue
		}
		line := diag.Printable(fmt.Sprintf("%s:%d: in %s", f.info.File, f.site.Line, f.info.Name))
		switch {
		case f.kind == "main":
			bottom = []string{line}
		case len(lines) < mostLines:
			lines = append(lines, line)
		case len(lines) == mostLines:
			lines = append(lines, "...")
		}
	}
	return append(lines, bottom...)
}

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

// AbortWith is Abort for an error that may have a place of its own.
func (m *VM) AbortWith(err *diag.Error) {
	if err.File == "" {
		place := m.Where()
		err.File, err.Line = place.File, place.Line
	}
	err.Traceback = m.traceback()
	m.fatal = err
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
		if thrown := recover(); thrown != nil {
			err = m.explain(thrown)
			m.fatal, m.loose = nil, true // a store may have been cut short
			m.resetInterpreter()
		}
	}()
	m.catchTailOverflow(body)
	if m.garbage += m.Allocated(); m.garbage > maxGarbage {
		m.resetInterpreter()
	}
	return nil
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
	return &diag.Error{File: place.File, Line: place.Line, Message: message, Traceback: m.traceback()}
}

// failType raises Lua's error for an operand of the wrong type.
func (m *VM) failType(action string, operand int, v Value) {
	f, ok := m.frame(1)
	if !ok || f.site.Operands[operand] == "" {
		m.Fail("attempt to %s a %s value", action, v.Type())
	}
	m.Fail("attempt to %s %s (a %s value)%s", action, f.site.Operands[operand], v.Type(), m.suggest(f.site.Key))
}

// suggest looks for a library function with a name like a missing one's.
func (m *VM) suggest(name string) string {
	if name == "" {
		return ""
	}
	m.Charge(len(m.names))
	known := slices.Sorted(maps.Values(m.names))
	if slices.Contains(known, name) {
		return ""
	}
	return m.DidYouMean(name, known)
}

// DidYouMean is [diag.DidYouMean] with a charge.
func (m *VM) DidYouMean(wrong string, known []string) string {
	const longestWord, pairsPerStep = 128, 8
	for _, word := range known {
		m.Charge(4 + min(len(wrong), longestWord)*min(len(word), longestWord)/pairsPerStep)
	}
	return diag.DidYouMean(wrong, known)
}

func (m *VM) failCompare(left, right string) {
	var names string
	if f, ok := m.caller(); ok {
		for i, kind := range []string{left, right} {
			if kind == "nil" && f.site.Operands[i] != "" {
				names += "; " + f.site.Operands[i] + " is nil"
			}
		}
	}
	if left == right {
		m.Fail("attempt to compare two %s values%s", left, names)
	}
	m.Fail("attempt to compare %s with %s%s", left, right, names)
}
