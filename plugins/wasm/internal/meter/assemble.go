package meter

import "strconv"

// additions is what the rewriter adds to a module.
type additions struct {
	code       []byte         // the rewritten bodies
	newTypes   vector         // they follow the module's own
	typeOf     map[string]int // the new type that takes nothing and gives these results
	references vector         // globals that hold ref.func's results
	globalOf   map[uint32]int
	variables  []string // the exports of the module's own mutable globals
}

// vector holds encoded items to go at the end of a section.
type vector struct {
	count int
	items []byte
}

func (v *vector) add(item ...byte) {
	v.count++
	v.items = append(v.items, item...)
}

// The added globals, in order. References follow them.
const (
	fuelGlobal = iota // one for each account
	_
	pauseGlobal // likewise
	_
	depthGlobal
	firstReferenceGlobal
)

func (m *module) added(global int) int { return len(m.globals) + global }

func (m *module) referenceGlobal(function uint32) int {
	index, known := m.globalOf[function]
	if !known {
		index = m.added(firstReferenceGlobal + m.references.count)
		m.globalOf[function] = index
		m.references.add(append(appendU32([]byte{funcref, 0, opRefFunc}, function), opEnd)...)
		atMost(int64(m.references.count), maxGlobals, "functions named by ref.func")
	}
	return index
}

func (m *module) resultType(results string) int {
	index, known := m.typeOf[results]
	if !known {
		index = len(m.types) + m.newTypes.count
		m.typeOf[results] = index
		m.newTypes.add(appendSized([]byte{0x60, 0}, results)...)
	}
	return index
}

func (m *module) appendBlockType(dst []byte, results string) []byte {
	switch len(results) {
	case 0:
		return append(dst, emptyBlock)
	case 1:
		return append(dst, results[0])
	}
	return appendSigned(dst, int64(m.resultType(results)))
}

// extend adds items to a section, which is made if there is none.
func (m *module) extend(id byte, extra vector) {
	r := reader{m.sections[id]}
	if r.rest != nil {
		extra.count += int(r.u32())
	}
	m.sections[id] = append(append(appendU32(nil, extra.count), r.rest...), extra.items...)
}

// assemble returns the rewritten module. Custom sections are left out, so that
// wazero parses nothing that has not been checked.
func (m *module) assemble() []byte {
	var globals, exports vector
	export := func(name string, kind ExternKind, index int) {
		exports.add(appendU32(append(appendSized(nil, name), byte(kind)), index)...)
	}
	for i, name := range []string{FuelGlobal, UpkeepGlobal, PauseGlobal, UpkeepPauseGlobal} {
		globals.add(i64, 1, opI64Const, 0, opEnd)
		export(name, Global, m.added(i))
	}
	globals.add(i32, 1, opI32Const, 0, opEnd)
	export(DepthGlobal, Global, m.added(depthGlobal))
	for i, g := range m.globals {
		if g.mutable {
			name := reservedPrefix + strconv.Itoa(i)
			m.variables = append(m.variables, name)
			export(name, Global, i)
		}
	}
	if m.sections[startSection] != nil {
		export(StartFunction, Function, int(m.start))
		m.sections[startSection] = nil
	}
	m.extend(globalSection, globals)
	m.extend(globalSection, m.references)
	m.extend(exportSection, exports)
	m.sections[codeSection] = append(appendU32(nil, m.bodies), m.code...)
	for _, a := range []account{work, upkeep} {
		m.extend(functionSection, vector{1, appendU32(nil, m.resultType(""))})
		m.extend(codeSection, vector{1, appendSized(nil, m.pauseBody(a))})
	}
	m.extend(typeSection, m.newTypes)

	binary := []byte(header)
	for _, id := range sectionOrder {
		if content := m.sections[id]; content != nil {
			binary = appendSized(append(binary, id), content)
		}
	}
	return binary
}
