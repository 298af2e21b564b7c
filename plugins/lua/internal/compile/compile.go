// Package compile turns Lua 5.1 source into gopher-lua's bytecode.
//
// It reads the syntax tree of gopher-lua's parser and emits the instructions
// itself, since that library's own code generator gets ordinary programs wrong.
// Whatever must be charged or checked becomes a call to a [vm.Helper].
package compile

import (
	"maps"
	"slices"

	lua "github.com/yuin/gopher-lua"
	"github.com/yuin/gopher-lua/ast"

	"github.com/npchost/npchost/abi/diag"
	"github.com/npchost/npchost/plugins/lua/internal/vm"
)

// Limits of one function.
const (
	maxRegisters = 250
	maxUpvalues  = 120
	maxTreeDepth = 1000 // a chain such as a+b+c is as deep as it is long
)

// globalsName is the hidden local that holds the table of globals.
const globalsName = "(globals)"

// Chunk is a compiled file. It never changes, and any VM can run it.
type Chunk struct {
	proto *lua.FunctionProto
	// module and text let it be compiled again for its [Routine]s.
	module, text string
	// File is the name that messages show.
	File string
	// Reads and Writes list each use of a global.
	Reads, Writes []vm.Literal
	// Locals holds the name of each local, sorted.
	Locals []string
	// Members lists what it may look up in an npc, outside any pcall.
	Members []Member
	// Waits lists the calls that may be an npc's waits.
	Waits []Wait
}

// Run runs the file with its own require, and returns its first result.
func (c *Chunk) Run(m *vm.VM, require vm.Value, args ...vm.Value) vm.Value {
	return m.Call(m.L.NewFunctionFromProto(c.proto), append([]vm.Value{m.Globals.Value(), require}, args...)...)
}

// Compile compiles a file. Module is a name for it that stays the same wherever
// the plugin is installed.
func Compile(file, module, text string) (*Chunk, *diag.Error) {
	return compile(file, module, text, nil)
}

// compile also fills in the layouts, unless they are nil.
func compile(file, module, text string, layouts layouts) (chunk *Chunk, problem *diag.Error) {
	body, problem := parseText(file, text)
	if problem != nil {
		return nil, problem
	}
	defer func() {
		if thrown := recover(); thrown != nil {
			refusal, ok := thrown.(*diag.Error)
			if !ok {
				panic(thrown)
			}
			chunk, problem = nil, refusal
		}
	}()
	main := &ast.FunctionExpr{ParList: &ast.ParList{HasVargs: true, Names: []string{globalsName, "require"}}, Stmts: body}
	main.SetLine(1)
	main.SetLastLine(lastLine(text))
	// The first pass finds out which locals need a cell, and the second uses that.
	var earlier []*variable
	for range 2 {
		c := &compiler{chunk: &Chunk{File: file, module: module, text: text}, module: module, earlier: earlier, scope: map[string]*variable{}, layouts: layouts}
		c.chunk.proto, _ = c.compileFunction(main, "the file's top level", false)
		c.chunk.Locals = slices.Sorted(maps.Keys(c.scope))
		chunk, earlier = c.chunk, c.declared
	}
	return chunk, nil
}

type compiler struct {
	*function
	chunk             *Chunk
	module            string
	scope             map[string]*variable
	declared, earlier []*variable
	depth             int
	protected         int // how many calls of pcall the code is an argument of
	layouts           layouts
	// under names what will call a function that is written as its argument.
	under map[*ast.FunctionExpr]string
}

// function is the state of the function being compiled.
type function struct {
	proto     *lua.FunctionProto
	info      *vm.Info
	constants map[any]int
	locals    []*variable
	upvalues  []*variable
	free      int // the first unused register
	line      int
	joined    int // the last instruction that a jump leads to
	// moves counts the moves that end the code so far, and run as one.
	moves    int
	breaks   *[]int
	topLevel bool
	under    string // what calls it, if a sequence cannot wait under that
	// slots says what each register in use holds, if there are layouts to fill in.
	slots []Slot
}

type variable struct {
	name               string
	owner              *function
	register           int
	shadows            *variable
	captured, assigned bool
	boxed, changes     bool // as the first pass found
	startsSmall        bool // see isSmall
}

func (c *compiler) refuse(format string, args ...any) {
	panic(diag.Errorf(c.chunk.File, c.line, format, args...))
}

// enter guards Go's own stack. Call leave afterwards.
func (c *compiler) enter(node ast.PositionHolder) {
	c.line = max(node.Line(), 1)
	if c.depth++; c.depth > maxTreeDepth {
		c.refuse("the expression is longer than the limit of %d steps; split it", maxTreeDepth)
	}
}

func (c *compiler) leave() { c.depth-- }

// declare names a register that holds the local's first value.
func (c *compiler) declare(name string, register int) *variable {
	v := &variable{name: name, owner: c.function, register: register, shadows: c.scope[name]}
	if c.earlier != nil {
		known := c.earlier[len(c.declared)]
		v.boxed, v.changes = known.captured && known.assigned, known.assigned
	}
	c.scope[name], c.declared, c.locals = v, append(c.declared, v), append(c.locals, v)
	if v.boxed {
		base := c.helper(vm.NewCell)
		c.move(c.reserve(), register)
		c.finishCall(base, 1, vm.Site{})
		c.move(register, base)
		c.free = base
		c.holds(register, Slot{Kind: CellSlot})
	}
	return v
}

// scoped runs body and then forgets the locals that it declared.
func (c *compiler) scoped(body func()) {
	count, free := len(c.locals), c.free
	body()
	for i := len(c.locals) - 1; i >= count; i-- {
		c.scope[c.locals[i].name] = c.locals[i].shadows
	}
	c.locals, c.free = c.locals[:count], free
}

func (c *compiler) upvalue(v *variable) int {
	v.captured = true
	for i, known := range c.upvalues {
		if known == v {
			return i
		}
	}
	if len(c.upvalues) == maxUpvalues {
		c.refuse("a function uses more than %d locals from outside it", maxUpvalues)
	}
	c.upvalues = append(c.upvalues, v)
	return len(c.upvalues) - 1
}

func (c *compiler) compileFunction(e *ast.FunctionExpr, name string, method bool) (*lua.FunctionProto, []*variable) {
	outer := c.function
	info := &vm.Info{File: c.chunk.File, Module: c.module, Name: name, Line: e.Line(), Sites: []vm.Site{{Line: e.Line()}}}
	proto := &lua.FunctionProto{SourceName: c.chunk.File, Constants: []vm.Value{info}, NumUsedRegisters: 2}
	f := &function{topLevel: outer == nil, proto: proto, info: info, constants: map[any]int{}, line: e.Line(), under: c.callerOf(e, name)}
	c.function = f
	params := e.ParList.Names
	if method {
		params = append([]string{"self"}, params...)
	}
	info.IsFile, info.Parameters = f.topLevel, params
	if e.ParList.HasVargs {
		proto.IsVarArg = lua.VarArgIsVarArg
	}
	c.scoped(func() {
		c.reserveMany(len(params))
		proto.NumParameters = uint8(len(params))
		for i, param := range params {
			c.declare(param, i)
		}
		c.statements(e.Stmts)
	})
	c.line = e.LastLine()
	c.emit(lua.OP_RETURN, 0, 1, 0)
	proto.NumUpvalues = uint8(len(f.upvalues))
	for _, v := range f.upvalues {
		proto.DbgUpvalues = append(proto.DbgUpvalues, shorten(v.name))
	}
	c.noteUpvalues()
	c.function = outer
	return proto, f.upvalues
}

// closure makes a function value. It copies what it captures at once.
func (c *compiler) closure(e *ast.FunctionExpr, name string, method bool, target int) {
	if name == "" {
		name = "a function"
	} else {
		name = "function '" + shorten(name) + "'"
	}
	proto, captured := c.compileFunction(e, name, method)
	c.emitWide(lua.OP_CLOSURE, target, len(c.proto.FunctionPrototypes))
	c.proto.FunctionPrototypes = append(c.proto.FunctionPrototypes, proto)
	for _, v := range captured {
		if v.owner == c.function {
			c.emit(lua.OP_MOVE, 0, v.register, 0)
		} else {
			c.emit(lua.OP_GETUPVAL, 0, c.upvalue(v), 0)
		}
	}
	c.emit(lua.OP_CLOSE, 0, 0, 0)
	base := c.helper(vm.Closure)
	c.move(c.reserve(), target)
	c.finishCall(base, 0, vm.Site{})
}
