package vm

import (
	"maps"
	"slices"
	"strings"

	lua "github.com/yuin/gopher-lua"

	"github.com/npchost/npchost/abi/diag"
)

// failType raises Lua's error for an operand of the wrong type.
func (m *VM) failType(action string, operand int, v Value) {
	f, _ := m.frame(1)
	hint := m.typeHint(f.site, operand, v)
	if f.site.Operands[operand] == "" {
		m.Fail("attempt to %s a %s value%s", action, v.Type(), hint)
	}
	m.Fail("attempt to %s %s (a %s value)%s", action, f.site.Operands[operand], v.Type(), hint)
}

const emptyMemoryHint = "; npc.memory starts empty, so give the field a first value"

// UncalledHint follows an error about a function that stands where a value should.
const UncalledHint = "; a call needs brackets, as in npc:position()"

func (m *VM) typeHint(site Site, operand int, v Value) string {
	global, isGlobal := strings.CutPrefix(strings.TrimSuffix(site.Operands[operand], "'"), "global '")
	switch {
	case isGlobal && IsNil(v) && m.config.LeftOut != nil && m.config.LeftOut(global) != "":
		return "; " + m.config.LeftOut(global)
	case site.Loop && IsTable(v):
		return "; loop over a table with pairs or ipairs"
	case site.InMemory[operand] && IsNil(v):
		return emptyMemoryHint
	case site.Key != "" && IsNil(v):
		return m.suggest(site.Key)
	case site.Key != "":
		return "; it is a value, to be read with no colon or brackets"
	case v.Type() == lua.LTFunction && site.Operands[operand] != "":
		return UncalledHint
	}
	return ""
}

// suggest looks for a library function with a name like a missing one's.
func (m *VM) suggest(name string) string {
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
	var names, hint string
	if f, ok := m.caller(); ok {
		for i, kind := range []string{left, right} {
			if kind == "nil" && f.site.Operands[i] != "" {
				names += "; " + f.site.Operands[i] + " is nil"
				if f.site.InMemory[i] {
					hint = emptyMemoryHint
				}
			}
		}
	}
	if left == right {
		m.Fail("attempt to compare two %s values%s", left, names+hint)
	}
	m.Fail("attempt to compare %s with %s%s", left, right, names+hint)
}
