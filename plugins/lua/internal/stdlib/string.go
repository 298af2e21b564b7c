package stdlib

import (
	"slices"
	"strings"

	"github.com/npchost/npchost/plugins/lua/internal/vm"
)

func stringFunctions() functions {
	return functions{
		"byte": byteValues, "char": char, "rep": repeat, "sub": sub, "format": format,
		"gmatch": gmatch, "gsub": gsub, "dump": leftOut("string.dump"),
		"find":    func(m *vm.VM) int { return search(m, true) },
		"match":   func(m *vm.VM) int { return search(m, false) },
		"len":     func(m *vm.VM) int { return m.Return(vm.Box(float64(len(m.StringArg(1))))) },
		"lower":   transform(shiftCase('A')),
		"upper":   transform(shiftCase('a')),
		"reverse": transform(slices.Reverse[[]byte]),
	}
}

// builder makes a string, and stops the script as soon as it is too long.
type builder struct {
	m     *vm.VM
	bytes []byte
}

func (b *builder) add(text string) {
	b.m.CheckString(len(b.bytes) + len(text))
	b.m.Charge(1)
	b.m.ChargeBytes(len(text))
	b.bytes = append(b.bytes, text...)
}

func (b *builder) finish() vm.String {
	b.m.AllocateString(len(b.bytes))
	return vm.String(b.bytes)
}

// piece copies part of a string, so that it does not keep the rest alive.
func piece(m *vm.VM, text string) vm.Value {
	m.AllocateString(len(text))
	return vm.String(strings.Clone(text))
}

// fromStart turns a position that may count from the end into one from the start.
func fromStart(position int, text string) int {
	if position < 0 {
		position += len(text) + 1
	}
	return max(position, 0)
}

func between(text string, first, last int) string {
	first, last = max(fromStart(first, text), 1), min(fromStart(last, text), len(text))
	if first > last {
		return ""
	}
	return text[first-1 : last]
}

func sub(m *vm.VM) int {
	return m.Return(piece(m, between(m.StringArg(1), m.IntArg(2), m.OptionalInt(3, -1))))
}

func byteValues(m *vm.VM) int {
	text, first := m.StringArg(1), m.OptionalInt(2, 1)
	text = between(text, first, m.OptionalInt(3, first))
	if len(text) > vm.MaxValues {
		m.Fail("string slice too long")
	}
	m.Charge(len(text))
	for i := range len(text) {
		m.Return(vm.Box(float64(text[i])))
	}
	return len(text)
}

func char(m *vm.VM) int {
	m.Charge(m.Args())
	out := builder{m: m, bytes: make([]byte, m.Args())}
	for i := range out.bytes {
		code := m.IntArg(i + 1)
		if code < 0 || code > 255 {
			m.FailArg(i+1, "invalid value")
		}
		out.bytes[i] = byte(code)
	}
	return m.Return(out.finish())
}

func repeat(m *vm.VM) int {
	text, count := m.StringArg(1), max(m.IntArg(2), 0)
	m.AllocateString(int(min(int64(len(text))*int64(count), 1<<30)))
	return m.Return(vm.String(strings.Repeat(text, count)))
}

func transform(change func([]byte)) func(*vm.VM) int {
	return func(m *vm.VM) int {
		text := m.StringArg(1)
		m.Charge(len(text) / 8)
		out := builder{m: m, bytes: []byte(text)}
		change(out.bytes)
		return m.Return(out.finish())
	}
}

// shiftCase returns what swaps the case of the 26 letters from a on.
func shiftCase(a byte) func([]byte) {
	return func(text []byte) {
		for i, c := range text {
			if c-a < 26 {
				text[i] = c ^ 0x20
			}
		}
	}
}
