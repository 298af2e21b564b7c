package meter

const threeI32 = "\x7f\x7f\x7f"

func (f *function) numeric(n numeric) {
	for range n.operands {
		f.pop(n.from)
	}
	f.push(n.to)
	f.operations++
	if isFloat(n.from) || isFloat(n.to) {
		f.floats++
	}
	if n.traits&slow != 0 {
		f.spend(slowFuel - 1)
	}
	if n.traits&slow != 0 || n.from != n.to && isFloat(n.from) {
		f.checks++
	}
	if n.traits&makesNaN != 0 {
		f.pendingNaN = n.to
	}
}

func (f *function) access(op byte) {
	const namesMemory = 0x40
	access := accesses[op-opFirstLoad]
	f.needMemory()
	if alignment := f.u32(); alignment&^(namesMemory-1) == namesMemory {
		unsupported("multi-memory")
	} else if alignment > uint32(access.alignment) {
		invalid("an access is aligned to more than its size")
	}
	f.u32()
	f.checks++
	f.readVariable() // the memory's address
	f.readVariable() // and its size
	if op >= opFirstStore {
		f.pop(access.valueType)
	}
	f.pop(i32)
	if op < opFirstStore {
		f.push(access.valueType)
	}
}

func (f *function) table() byte { return f.tables[f.index(len(f.tables), "table")] }

func (f *function) memory() {
	f.needMemory()
	if f.byte() != 0 {
		unsupported("multi-memory")
	}
}

// simple checks the one-byte instructions that no other method does.
func (f *function) simple(op byte) {
	switch op {
	case opDrop:
		f.pop(unknown)
	case opSelect, opSelectTyped:
		f.selection(op)
		f.operations++
	case opLocalGet, opLocalSet, opLocalTee:
		t := f.locals[f.index(len(f.locals), "local")]
		if op != opLocalGet {
			f.pop(t)
		}
		if op != opLocalSet {
			f.push(t)
			f.readVariable()
		}
	case opGlobalGet:
		f.readGlobal(&f.globals[f.index(len(f.globals), "global")])
	case opGlobalSet:
		g := f.globals[f.index(len(f.globals), "global")]
		if !g.mutable {
			invalid("it sets a global that is constant")
		}
		f.pop(g.valueType)
		f.operations++
	case opTableGet:
		f.pop(i32)
		f.push(f.table())
		f.checks++
	case opTableSet:
		f.changesReferences = true
		f.pop(f.table())
		f.pop(i32)
		f.checks++
	case opMemorySize:
		f.checks++
		f.memory()
		f.push(i32)
	case opMemoryGrow:
		f.memory()
		f.pop(i32)
		f.push(i32)
		f.growsMemory = true
		f.emitBulkToll(upkeep, fuelPerPage*bytesPerFuel)
	case opI32Const, opI64Const, opF32Const, opF64Const:
		f.push(readNumber(&f.reader, op))
	case opRefNull:
		f.push(f.referenceType())
	case opRefIsNull:
		if t := f.pop(unknown); t != unknown && !isReference(t) {
			invalid("ref.is_null is given %s", typeName(t))
		}
		f.push(i32)
	default:
		refuseProposal(op)
		invalid("unknown instruction 0x%02x", op)
	}
}

func (f *function) readGlobal(g *global) {
	f.push(g.valueType)
	f.readVariable()
	if g.readBy != f.current+1 {
		g.readBy = f.current + 1
		f.globalsRead++
	}
}

func (f *function) selection(op byte) {
	f.pop(i32)
	if op == opSelectTyped {
		if f.u32() != 1 {
			invalid("select must name one type")
		}
		t := f.valueType()
		f.pop(t)
		f.pop(t)
		f.push(t)
		return
	}
	first := f.pop(unknown)
	t := max(first, f.pop(first))
	if isReference(t) {
		invalid("select of references must name their type")
	}
	f.push(t)
}

// functionReference checks ref.func, and returns a global that holds its result.
// wazero would allocate for the instruction each time, and never free it.
func (f *function) functionReference() int {
	index := f.index(len(f.functions), "function")
	if !f.declared[index] {
		invalid("ref.func names function %d, which is not declared", index)
	}
	f.push(funcref)
	return f.referenceGlobal(index)
}

func (f *function) prefixed() {
	f.checks++ // none is less work to compile than one
	switch op := f.u32(); {
	case op < memoryInit:
		f.pop([]byte{f32, f64}[op>>1&1])
		f.push([]byte{i32, i64}[op>>2])
		f.floats++
	case op <= memoryFill:
		f.bulkMemory(op)
	case op <= tableFill:
		f.bulkTable(op)
	case op <= tableFill+5:
		unsupported("wide-arithmetic")
	default:
		invalid("unknown instruction 0xfc %d", op)
	}
}

func (f *function) bulkMemory(op uint32) {
	if op == memoryInit || op == dataDrop {
		f.index(int(min(f.dataCount, maxSegments)), "counted data segment")
	}
	if op == dataDrop {
		f.changesReferences = true
		return
	}
	if op == memoryCopy {
		f.memory()
	}
	f.memory()
	f.popAll(threeI32)
	f.emitBulkToll(f.account, 1)
}

func (f *function) bulkTable(op uint32) {
	element := func() byte { return f.elements[f.index(len(f.elements), "element segment")] }
	f.changesReferences = f.changesReferences || op != tableSize
	switch op {
	case elemDrop:
		element()
		return
	case tableSize:
		f.table()
		f.push(i32)
		return
	case tableInit, tableCopy:
		first := f.table
		if op == tableInit {
			first = element
		}
		if first() != f.table() {
			invalid("it copies references between different types")
		}
		f.popAll(threeI32)
	case tableGrow:
		f.pop(i32)
		f.pop(f.table())
		f.push(i32)
	case tableFill:
		f.pop(i32)
		f.pop(f.table())
		f.pop(i32)
	}
	f.emitBulkToll(f.account, fuelPerElement*bytesPerFuel)
}
