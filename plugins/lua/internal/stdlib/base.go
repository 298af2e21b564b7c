// Package stdlib is the part of Lua 5.1's library that scripts get: base, string,
// table and math. Each function charges for its work before doing it.
package stdlib

import (
	"strconv"
	"strings"

	lua "github.com/yuin/gopher-lua"

	"github.com/npchost/npchost/plugins/lua/internal/vm"
)

// Host is what the library needs from outside the VM.
type Host struct {
	Print  func(text string)
	Random func() float64
}

type functions = map[string]func(*vm.VM) int

// Open puts the library among a VM's globals.
func Open(m *vm.VM, host Host) {
	m.NextKey, m.NextItem = m.Func("next", next), m.Func("ipairs", nextItem)
	m.Register(m.Globals, functions{
		"assert": assert, "error": raise, "pcall": pcall, "xpcall": xpcall, "select": selectArgs, "unpack": unpack,
		"getmetatable": getMetatable, "setmetatable": setMetatable, "tonumber": toNumber,
		"rawget": rawGet, "rawset": rawSet,
		"rawequal": func(m *vm.VM) int { return m.Return(vm.Bool(m.RawEqual(m.AnyArg(1), m.AnyArg(2)))) },
		"tostring": func(m *vm.VM) int { return m.Return(m.ToString(m.AnyArg(1))) },
		"type":     typeName(),
		"ipairs":   iterate(m.NextItem, vm.Number(0)),
		"pairs":    iterate(m.NextKey, lua.LNil),
		"print": func(m *vm.VM) int {
			host.Print(Line(m, 1))
			return 0
		},
	})
	m.SetField(m.Globals, "next", m.NextKey)
	m.SetField(m.Globals, "_G", m.Globals.Value())
	m.SetField(m.Globals, "_VERSION", vm.String(lua.LuaVersion))
	m.SetField(m.StringMeta, "__index", library(m, "string", stringFunctions()).Value())
	library(m, "table", tableFunctions())
	openMath(m, host)
}

func library(m *vm.VM, name string, members functions) *vm.Table {
	t := m.NewTable(len(members))
	m.Register(t, members)
	m.SetField(m.Globals, name, t.Value())
	return t
}

// LeftOut explains why a name of standard Lua is missing, or returns "".
func LeftOut(name string) string {
	var mend string
	switch name {
	case "coroutine":
		mend = "; a state's run can wait, and can be saved"
	case "os":
		mend = "; npc:time() gives the world's time"
	case "io":
		mend = "; print writes to the trace"
	case "load", "loadstring", "loadfile", "dofile", "module", "package":
		mend = "; use require"
	case "math.randomseed":
		mend = "; each NPC has its own stream, made from the scene's seed"
	case "debug", "collectgarbage", "gcinfo", "getfenv", "setfenv", "newproxy", "string.dump":
	default:
		return ""
	}
	return "'" + name + "' is not available in the sandbox" + mend
}

func leftOut(name string) func(*vm.VM) int {
	return func(m *vm.VM) int {
		m.Fail("%s", LeftOut(name))
		return 0
	}
}

// Line joins the arguments from one on as print does.
func Line(m *vm.VM, first int) string { return join(m, first, addValue) }

func addValue(line *builder, v vm.Value) {
	text, ok := vm.Text(line.m.ToString(v))
	if !ok {
		line.m.Fail("'tostring' must return a string to 'print'")
	}
	line.add(text)
}

func join(m *vm.VM, first int, add func(*builder, vm.Value)) string {
	const lineSteps = 100
	m.Charge(lineSteps)
	line := builder{m: m}
	for i := first; i <= m.Args(); i++ {
		if i > first {
			line.add("\t")
		}
		add(&line, m.Arg(i))
	}
	return string(line.finish())
}

func typeName() func(*vm.VM) int {
	var names [lua.LTChannel + 1]vm.Value
	for i := range names {
		names[i] = vm.String(lua.LValueType(i).String())
	}
	return func(m *vm.VM) int { return m.Return(names[m.AnyArg(1).Type()]) }
}

func assert(m *vm.VM) int {
	if !vm.Truthy(m.AnyArg(1)) {
		message := "assertion failed!"
		if !vm.IsNil(m.Arg(2)) {
			message = m.StringArg(2)
		}
		m.ThrowAt(m.Level(1), message)
	}
	m.Charge(m.Args() / 4)
	return m.Args()
}

func raise(m *vm.VM) int {
	level := m.OptionalInt(2, 1)
	if message, ok := m.ToText(m.Arg(1)); ok && level > 0 {
		m.ThrowAt(m.Level(level), message)
	}
	m.Throw(m.Arg(1))
	return 0
}

func pcall(m *vm.VM) int {
	m.AnyArg(1)
	if thrown, ok := m.Try(m.Args() - 1); !ok {
		return m.Return(lua.LFalse, thrown)
	}
	return succeed(m)
}

func succeed(m *vm.VM) int {
	const protectSteps = 8
	m.Charge(protectSteps + m.Args()/4)
	m.L.Insert(lua.LTrue, 1)
	return m.Args()
}

func xpcall(m *vm.VM) int {
	handler := m.AnyArg(2)
	m.L.SetTop(1)
	thrown, ok := m.Try(0)
	if ok {
		return succeed(m)
	}
	m.Return(handler, thrown)
	if _, ok := m.Try(1); !ok {
		return m.Return(lua.LFalse, vm.String("error in error handling"))
	}
	return m.Return(lua.LFalse, m.Arg(1))
}

func selectArgs(m *vm.VM) int {
	count := m.Args() - 1
	if text, ok := m.Arg(1).(vm.String); ok && strings.HasPrefix(string(text), "#") {
		return m.Return(vm.Box(float64(count)))
	}
	n := m.IntArg(1)
	if n < 0 {
		n += count + 1
	}
	if n < 1 {
		m.FailArg(1, "index out of range")
	}
	m.Charge(count / 4)
	return max(count-n+1, 0)
}

func unpack(m *vm.VM) int {
	t := m.TableArg(1)
	first, last := m.OptionalInt(2, 1), m.OptionalInt(3, t.Len())
	count := max(last-first+1, 0)
	if count > vm.MaxValues {
		m.Fail("too many results to unpack")
	}
	m.Charge(count)
	for i := first; i <= last; i++ {
		m.Return(t.At(i))
	}
	return count
}

func getMetatable(m *vm.VM) int {
	v := m.AnyArg(1)
	if shown := m.Metamethod(v, "__metatable"); !vm.IsNil(shown) {
		return m.Return(shown)
	}
	if t := vm.AsTable(v); t != nil && t.Meta() != nil {
		return m.Return(t.Meta().Value())
	}
	if v.Type() == lua.LTString {
		return m.Return(m.StringMeta.Value())
	}
	return m.Return(lua.LNil)
}

func setMetatable(m *vm.VM) int {
	t, meta := m.TableArg(1), vm.AsTable(m.Arg(2))
	if m.Args() < 2 || meta == nil && !vm.IsNil(m.Arg(2)) {
		m.FailArg(2, "nil or table expected")
	}
	if !vm.IsNil(m.Metamethod(t.Value(), "__metatable")) {
		m.Fail("cannot change a protected metatable")
	}
	m.SetMeta(t, meta)
	return m.Return(t.Value())
}

func rawGet(m *vm.VM) int {
	t, key := m.TableArg(1), m.AnyArg(2)
	if name, ok := key.(vm.String); ok {
		m.ChargeBytes(len(name))
	}
	return m.Return(t.Get(key))
}

func rawSet(m *vm.VM) int {
	m.Set(m.TableArg(1), m.AnyArg(2), m.AnyArg(3))
	return m.Return(m.Arg(1))
}

func toNumber(m *vm.VM) int {
	base := m.OptionalInt(2, 10)
	if base == 10 {
		if n, ok := m.ToNumber(m.AnyArg(1)); ok {
			return m.Return(vm.Box(n))
		}
		return m.Return(lua.LNil)
	}
	text := m.StringArg(1)
	if base < 2 || base > 36 {
		m.FailArg(2, "base out of range")
	}
	m.Charge(len(text))
	text = strings.ToLower(strings.Trim(text, vm.Spaces))
	if base == 16 {
		text = strings.TrimPrefix(text, "0x")
	}
	if n, err := strconv.ParseInt(text, base, 64); err == nil {
		return m.Return(vm.Number(n))
	}
	// As C's strtoul does, this gives the largest number for any that is larger.
	digits := strings.TrimPrefix(text, "+")
	if n, _ := strconv.ParseUint(digits, base, 64); n > 0 && strings.Trim(digits, "0123456789abcdefghijklmnopqrstuvwxyz"[:base]) == "" {
		return m.Return(vm.Number(n))
	}
	return m.Return(lua.LNil)
}

func iterate(step, start vm.Value) func(*vm.VM) int {
	return func(m *vm.VM) int {
		if !vm.IsTable(m.Arg(1)) {
			m.FailArgType(1, "table")
		}
		return m.Return(step, m.Arg(1), start)
	}
}

func next(m *vm.VM) int {
	m.Charge(2)
	entry := m.Next(m.TableArg(1), m.Arg(2))
	if vm.IsNil(entry.Key) {
		return m.Return(lua.LNil)
	}
	return m.Return(entry.Key, entry.Value)
}

func nextItem(m *vm.VM) int {
	m.Charge(2)
	i := m.IntArg(2) + 1
	item := m.ItemOfArg(1, i)
	if vm.IsNil(item) {
		return 0
	}
	return m.Return(vm.Box(float64(i)), item)
}
