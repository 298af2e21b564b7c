package vm

import (
	"fmt"
	"slices"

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
	// InMemory is set for an operand that looks like a field of npc.memory.
	InMemory [2]bool
	// Loop is set for the call that a generic for makes.
	Loop bool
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
	// IsFile marks a file's top level.
	IsFile     bool
	Parameters []string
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
	if f.fn == m.resumed.entry {
		f.info, f.site.Line = InfoOf(m.resumed.entering.Function), m.resumed.entering.Place().Line
	} else if f.info = InfoOf(f.fn); f.info != nil {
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
		case !ok:
			return m.waitingLevel(n)
		case n == 0 || f.kind == "tail":
			return Place{}
		}
	}
}

// waitingLevel is Level for the callers that wait outside the interpreter, counted from 0.
func (m *VM) waitingLevel(n int) Place {
	for call := range m.resumed.waiting.Outward() {
		if n == 0 {
			return call.Place()
		}
		n--
	}
	return Place{}
}

const mostTracebackLines = 12

func (m *VM) traceback() []string {
	const mostLevels, mostLines = 2000, mostTracebackLines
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
	return slices.Concat(lines, bottom, m.resumed.waiting.Traceback())
}
