// Package vm runs compiled Lua on gopher-lua's interpreter, within a budget.
//
// The interpreter does calls, jumps and plain arithmetic. Tables, captured
// variables, strings and errors are this package's own, so that they are
// charged, repeatable and can be frozen.
package vm

import (
	"context"

	lua "github.com/yuin/gopher-lua"

	"github.com/npchost/npchost/abi"
	"github.com/npchost/npchost/abi/diag"
)

// Short names for the interpreter's values.
type (
	// Value is any Lua value.
	Value = lua.LValue
	// Number is a Lua number.
	Number = lua.LNumber
	// String is a Lua string.
	String = lua.LString
	// Bool is a Lua boolean.
	Bool = lua.LBool
	// Function is a Lua or Go function.
	Function = lua.LFunction
)

// MaxValues is how many values one call may take or return.
const MaxValues = 8000

// bytesPerStep is how many bytes made or compared cost as much as an instruction.
const bytesPerStep = 32

// Config holds the limits that last for a VM's life.
type Config struct {
	CallDepth, StringBytes int
	Heap                   HeapLimits
	// Unmetered stops counting instructions, as a baseline for benchmarks.
	Unmetered bool
	// LeftOut, if not nil, says why the sandbox lacks a global, or gives "".
	LeftOut func(name string) string
	// Follower is nil in a game.
	Follower *Follower
}

// Budget is what one run may use.
type Budget struct{ Instructions, Bytes int64 }

// VM is one sandbox. It starts out loading, until [VM.Freeze].
type VM struct {
	// L is the interpreter. It may be replaced when a run ends.
	L       *lua.LState
	Globals *Table
	// StringMeta is the metatable of strings.
	StringMeta *Table
	// Places, if not nil, learns where the script set each field.
	Places map[Field]Place
	Heap   Heap
	// Handler is the function that Run is about to call, if it is known. HasOneAuthor means
	// that the plugin's files, but for libraries, are all of one mod.
	Handler      *Function
	HasOneAuthor bool

	libraries map[string]bool
	births    map[*Function]birth
	// NextKey and NextItem are the iterators that pairs and ipairs give.
	NextKey, NextItem Value

	config   Config
	budget   Budget
	left     Budget
	loading  bool
	dispatch *lua.LTable // the interpreter's metatable for every value
	names    map[*Function]string
	labels   map[Value]int // what tostring shows in place of addresses
	fatal    *diag.Error
	raised   raised
	guard    Value
	probe    Value // does nothing, but needs a frame
	unwinder Value
	garbage  int // bytes allocated since L was made
	notes    int
	resumed  resumed
	// removedKey means that this run has removed an object key from a table.
	removedKey bool

	longPaths    map[*abi.Marker]*Table
	recentPoints [mostPacked]Value // spares an allocation where NPCs share a path

	lastData dataCopy

	options    *Table     // reused by newOptions
	methodMark lua.LTable // the Env of each Method
	inMethod   bool       // options may be in use; an error leaves it set for the run
}

// New returns a VM with no globals.
func New(config Config) *VM {
	m := &VM{config: config, loading: true, names: map[*Function]string{}, dispatch: newDispatch()}
	m.Heap = Heap{m: m, limits: config.Heap, scale: scale{functions: map[*Function]bool{}}}
	m.longPaths = map[*abi.Marker]*Table{}
	m.unwinder = helper(dropCallers)
	m.guard, m.probe = helper(guarded), helper(func(*lua.LState) int { return 0 })
	m.Allow(Budget{Instructions: 1 << 40, Bytes: 1 << 40})
	m.Globals, m.StringMeta, m.options = m.NewTable(0), m.NewTable(0), m.NewTable(0)
	m.resetInterpreter()
	return m
}

// maxGarbage is how much scripts may allocate before the interpreter is replaced.
// Its dead registers could otherwise keep all of that alive.
const maxGarbage = 8 << 20

func (m *VM) maxRegisters() int { return 3*MaxValues + 64*m.config.CallDepth }

func (m *VM) resetInterpreter() {
	m.garbage, m.options.entries, m.resumed = 0, nil, resumed{}
	m.L = lua.NewState(lua.Options{
		SkipOpenLibs: true, CallStackSize: m.config.CallDepth,
		RegistrySize: 256, RegistryGrowStep: 2048, RegistryMaxSize: m.maxRegisters(),
	})
	m.L.Env = &lua.LTable{Metatable: owner{m: m}}
	m.L.Panic = interpreterError
	for _, sample := range []Value{lua.LNil, lua.LTrue, Number(0), String(""), m.guard, packedPoint{}} {
		m.L.SetMetatable(sample, m.dispatch)
	}
	switch plain := (&meter{Context: context.Background(), m: m}); {
	case m.config.Follower != nil:
		m.L.SetContext(newFollower(plain, m.config.Follower))
	case !m.config.Unmetered:
		m.L.SetContext(plain)
	}
}

// opaque lets a Go value sit where the interpreter wants a Lua one. Scripts
// never see such a value.
type opaque struct{}

func (opaque) String() string       { return "internal" }
func (opaque) Type() lua.LValueType { return lua.LTChannel }

// owner leads from an interpreter to its VM, so that compiled code can be shared.
type owner struct {
	opaque
	m *VM
}

func of(l *lua.LState) *VM { return l.Env.Metatable.(owner).m }

// meter counts instructions: the interpreter calls Done before each one.
type meter struct {
	context.Context
	m *VM
}

func (c *meter) Done() <-chan struct{} {
	c.m.Charge(1)
	return nil
}

// Allow gives the next run its budget.
func (m *VM) Allow(budget Budget) {
	m.budget, m.left, m.labels, m.inMethod, m.raised = budget, budget, nil, false, raised{}
}

// Spent returns the instructions and charges since Allow.
func (m *VM) Spent() int64 { return m.budget.Instructions - max(m.left.Instructions, 0) }

// Allocated returns the bytes charged since Allow.
func (m *VM) Allocated() int { return int(m.budget.Bytes - m.left.Bytes) }

// Charge takes work from the budget.
func (m *VM) Charge(steps int) {
	if m.left.Instructions -= int64(steps); m.left.Instructions < 0 {
		m.overBudget()
	}
}

func (m *VM) overBudget() {
	m.AbortAs(diag.FaultBudget, "the script used up its budget of %d instructions; look for an endless loop, or spread the work over timers",
		m.budget.Instructions)
}

// ChargeBytes charges for reading bytes in bulk.
func (m *VM) ChargeBytes(n int) { m.Charge(n / bytesPerStep) }

// Allocate charges for new memory. Call it before taking the memory.
func (m *VM) Allocate(bytes int) {
	if m.left.Bytes -= int64(bytes); m.left.Bytes < 0 {
		m.AbortAs(diag.FaultMemory, "the script allocated more than the limit of %d bytes in one go", m.budget.Bytes)
	}
	m.ChargeBytes(bytes)
}

// CheckString refuses a string that would be too long.
func (m *VM) CheckString(length int) {
	if length > m.config.StringBytes {
		m.AbortAs(diag.FaultMemory, "a string would be longer than the limit of %d bytes", m.config.StringBytes)
	}
}

// AllocateString is CheckString and Allocate.
func (m *VM) AllocateString(length int) {
	const stringSteps = 4 // even a short one is two allocations
	m.CheckString(length)
	m.Charge(stringSteps)
	m.Allocate(stringBytes + length)
}

// Loading reports whether the plugin's files are still running.
func (m *VM) Loading() bool { return m.loading }

// Freeze ends loading. Every table and captured variable made so far becomes
// read-only.
func (m *VM) Freeze() { m.loading = false }

// Func wraps a Go function, which pushes its results and returns their count.
// Messages call it name, unless that is "".
func (m *VM) Func(name string, fn func(*VM) int) *Function {
	wrapped := &Function{IsG: true, Env: m.dispatch, GFunction: func(*lua.LState) int { return fn(m) }}
	if name != "" {
		m.names[wrapped] = name
	}
	return wrapped
}

// Register puts Go functions into a table.
func (m *VM) Register(t *Table, functions map[string]func(*VM) int) {
	for _, name := range sortedKeys(functions) {
		m.SetField(t, name, m.Func(name, functions[name]))
	}
}

// Call calls a value and returns its first result.
func (m *VM) Call(fn Value, args ...Value) Value {
	l := m.L
	l.Push(fn)
	for _, arg := range args {
		l.Push(arg)
	}
	l.Call(len(args), 1)
	result := l.Get(-1)
	l.Pop(1)
	return result
}

// Return pushes the results of a Go function and returns their count.
func (m *VM) Return(results ...Value) int {
	for _, result := range results {
		m.L.Push(result)
	}
	return len(results)
}

// Uncharged runs Go code that fills a cache, at no cost to the budget.
func (m *VM) Uncharged(fill func()) {
	left := m.left
	m.left = Budget{Instructions: 1 << 50, Bytes: 1 << 50}
	fill()
	m.left = left
}
