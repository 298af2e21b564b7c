package meter

import (
	"bytes"
	"slices"
	"strings"
)

const header = "\x00asm\x01\x00\x00\x00"

// The sections' ids.
const (
	customSection = iota
	typeSection
	importSection
	functionSection
	tableSection
	memorySection
	globalSection
	exportSection
	startSection
	elementSection
	codeSection
	dataSection
	dataCountSection
	tagSection
)

var sectionOrder = [...]byte{
	typeSection, importSection, functionSection, tableSection, memorySection, globalSection,
	exportSection, startSection, elementSection, dataCountSection, codeSection, dataSection,
}

type global struct {
	valueType byte
	mutable   bool
	readBy    int // one more than the index of the last function that read it
}

// module is what has been read so far.
type module struct {
	sections [tagSection][]byte // nil if absent

	types                              []Signature
	imports, exports                   []Extern
	functions                          []Signature
	tables, elements                   []byte // their reference types
	globals                            []global
	importedFunctions, importedGlobals int
	mutableGlobals                     int
	hasMemory                          bool
	memoryPages                        int64
	dataCount, dataSegments            int64
	start                              uint32
	declared                           map[uint32]bool // the functions that ref.func may name
	names                              map[uint32]string

	bodies, current   int // how many were read, and the function being read or -1
	effort, maxEffort int64
	changesReferences bool      // its code can change a table, a segment or a global that holds a reference
	literals          *Literals // nil unless they are wanted
	heapCode
	additions
}

func (m *module) parse(binary []byte) {
	m.split(binary)
	readers := [...]func(*reader){
		typeSection: m.readTypes, importSection: m.readImports, functionSection: m.readFunctions,
		tableSection: m.readTables, memorySection: m.readMemories, globalSection: m.readGlobals,
		exportSection: m.readExports, startSection: m.readStart, elementSection: m.readElements,
		codeSection: m.readCode, dataSection: m.readData,
		dataCountSection: func(r *reader) { m.dataCount = int64(r.u32()) },
	}
	for _, id := range sectionOrder {
		if content := m.sections[id]; content != nil {
			r := &reader{content}
			readers[id](r)
			r.finish("a section")
		}
	}
	if declared := len(m.functions) - m.importedFunctions; m.bodies != declared {
		invalid("it has code for %d of its %d functions", m.bodies, declared)
	}
	if m.sections[dataCountSection] != nil && m.dataCount != m.dataSegments {
		invalid("it has %d of its %d data segments", m.dataSegments, m.dataCount)
	}
}

// split finds the sections, and reads function names first so that errors can use them.
func (m *module) split(binary []byte) {
	switch {
	case bytes.HasPrefix(binary, []byte("\x00asm\x0d\x00\x01\x00")):
		unsupported("component-model")
	case bytes.HasPrefix(bytes.TrimSpace(binary), []byte("(")):
		invalid("this is the text format; convert it with wat2wasm")
	case !bytes.HasPrefix(binary, []byte(header)):
		invalid("the file does not begin as a module does")
	}
	r := &reader{binary[len(header):]}
	last := -1
	var names []byte
	for len(r.rest) > 0 {
		id := r.byte()
		content := &reader{r.sized()}
		place := slices.Index(sectionOrder[:], id)
		switch {
		case id == customSection:
			if content.name() == "name" {
				names = content.rest
			}
		case id == tagSection:
			unsupported("exception-handling")
		case place <= last:
			invalid("section %d is unknown, repeated or out of order", id)
		default:
			m.sections[id], last = content.rest, place
		}
	}
	m.readNames(&reader{names})
}

// readNames keeps what it can, since a damaged name section does not make a module invalid.
func (m *module) readNames(r *reader) {
	defer func() { _ = recover() }()
	const functionNames = 1
	for r.byte() != functionNames {
		r.sized()
	}
	r = &reader{r.sized()}
	for range r.count(maxFunctions, "names") {
		index, name := r.u32(), r.sized()
		m.names[index] = string(name[:min(len(name), maxNameBytes)])
	}
}

func (m *module) readTypes(r *reader) {
	list := func(what string) string {
		types := make([]byte, r.count(maxArity, what))
		for i := range types {
			types[i] = r.valueType()
		}
		return string(types)
	}
	for range r.count(maxTypes, "types") {
		switch form := r.byte(); form {
		case 0x60:
			m.types = append(m.types, Signature{list("parameters"), list("results")})
			m.effort += typeEffort(m.types[len(m.types)-1])
		case 0x4e, 0x4f, 0x50, 0x5e, 0x5f:
			unsupported("gc")
		default:
			invalid("unknown form of type 0x%02x", form)
		}
	}
}

func (m *module) signature(r *reader) Signature { return m.types[r.index(len(m.types), "type")] }

func externKind(r *reader) ExternKind {
	kind := ExternKind(r.byte())
	if kind == Global+1 {
		unsupported("exception-handling")
	} else if kind > Global {
		invalid("unknown kind of import or export %d", byte(kind))
	}
	return kind
}

func (m *module) readImports(r *reader) {
	for range r.count(maxImports, "imports") {
		extern := Extern{Module: r.name(), Name: r.name(), Kind: externKind(r)}
		switch extern.Kind {
		case Function:
			extern.Signature = m.signature(r)
			m.functions = append(m.functions, extern.Signature)
		case Table:
			m.readTable(r)
		case Memory:
			m.readMemory(r)
		case Global:
			m.readGlobalType(r)
		}
		m.imports = append(m.imports, extern)
	}
	m.importedFunctions, m.importedGlobals = len(m.functions), len(m.globals)
}

func (m *module) readFunctions(r *reader) {
	for range r.count(maxFunctions, "functions") {
		m.functions = append(m.functions, m.signature(r))
	}
}

// readLimits returns the least and greatest size of a table or a memory.
func readLimits(r *reader, ceiling uint32) (least, greatest uint32) {
	flags := r.byte()
	switch {
	case flags > 15:
		invalid("unknown kind of limits 0x%02x", flags)
	case flags&8 != 0:
		unsupported("custom-page-sizes")
	case flags&4 != 0:
		unsupported("memory64")
	case flags&2 != 0:
		unsupported("threads")
	}
	least, greatest = r.u32(), ceiling
	if flags == 1 {
		greatest = r.u32()
	}
	if least > greatest || greatest > ceiling {
		invalid("sizes from %d to %d are not possible", least, greatest)
	}
	return least, greatest
}

// readTable returns the table's type, with a greatest size that is within the limit.
func (m *module) readTable(r *reader) []byte {
	if r.peek() == 0x40 {
		unsupported("function-references")
	}
	t := r.referenceType()
	least, greatest := readLimits(r, 1<<32-1)
	m.tables = append(m.tables, t)
	atMost(int64(len(m.tables)), maxTables, "tables")
	atMost(int64(least), maxTableSize, "entries in a table")
	return appendU32(appendU32([]byte{t, 1}, least), min(greatest, maxTableSize))
}

func (m *module) readTables(r *reader) {
	count := r.count(maxTables, "tables")
	capped := appendU32(nil, count)
	for range count {
		capped = append(capped, m.readTable(r)...)
	}
	m.sections[tableSection] = capped
}

func (m *module) readMemory(r *reader) {
	if m.hasMemory {
		unsupported("multi-memory")
	}
	least, _ := readLimits(r, maxPages)
	m.hasMemory, m.memoryPages = true, int64(least)
}

func (m *module) readMemories(r *reader) {
	for range r.u32() {
		m.readMemory(r)
	}
}

func (m *module) readGlobalType(r *reader) byte {
	t, mutable := r.valueType(), r.byte()
	if mutable > 1 {
		invalid("unknown kind of global 0x%02x", mutable)
	}
	m.globals = append(m.globals, global{valueType: t, mutable: mutable == 1})
	m.mutableGlobals += int(mutable)
	m.changesReferences = m.changesReferences || mutable == 1 && isReference(t)
	return t
}

func (m *module) readGlobals(r *reader) {
	for range r.count(maxGlobals, "globals") {
		m.readConstant(r, m.readGlobalType(r))
	}
}

func (m *module) readExports(r *reader) {
	counts := [...]int{Function: len(m.functions), Table: len(m.tables), Memory: 0, Global: len(m.globals)}
	if m.hasMemory {
		counts[Memory] = 1
	}
	seen := map[string]bool{}
	for range r.count(maxExports, "exports") {
		extern := Extern{Name: r.name(), Kind: externKind(r)}
		index := r.index(counts[extern.Kind], extern.Kind.String())
		if seen[extern.Name] || strings.HasPrefix(extern.Name, reservedPrefix) {
			invalid("the export name %.128q is taken", extern.Name)
		}
		seen[extern.Name] = true
		if extern.Kind == Function {
			extern.Signature, m.declared[index] = m.functions[index], true
			if m.names[index] == "" {
				m.names[index] = extern.Name[:min(len(extern.Name), maxNameBytes)]
			}
		}
		m.exports = append(m.exports, extern)
	}
}

func (m *module) readStart(r *reader) {
	m.start = r.index(len(m.functions), "function")
	if m.functions[m.start] != (Signature{}) {
		invalid("the start function takes or returns values")
	}
}

func (m *module) readCode(r *reader) {
	m.bodies = r.count(maxFunctions, "functions")
	if m.bodies != len(m.functions)-m.importedFunctions {
		invalid("it has code for %d of its %d functions", m.bodies, len(m.functions)-m.importedFunctions)
	}
	m.findUpkeepByName()
	bodies, effort := *r, m.effort
	m.rewriteBodies(r)
	if m.spreadUpkeep() { // only now is it known who calls whom
		m.effort = effort
		m.rewriteBodies(&bodies)
	}
}

func (m *module) rewriteBodies(r *reader) {
	m.code = slices.Grow(m.code[:0], len(r.rest)*3/2)
	f := &function{module: m}
	if m.literals != nil {
		m.literals.Functions = make([][]Literal, len(m.functions))
	}
	for m.current = m.importedFunctions; m.current < len(m.functions); m.current++ {
		m.code = appendSized(m.code, f.rewrite(m.functions[m.current], r.sized()))
	}
	m.current = -1
}
