package meter

// readConstant checks an expression that gives a global's value, an element or an offset.
func (m *module) readConstant(r *reader, want byte) {
	var got []byte
	for op := r.byte(); op != opEnd; op = r.byte() {
		got = append(got[:min(len(got), 1)], m.readConstantInstruction(r, op))
	}
	if len(got) != 1 || got[0] != want {
		invalid("a constant expression does not give one %s", typeName(want))
	}
}

func (m *module) readConstantInstruction(r *reader, op byte) byte {
	switch op {
	case opI32Const, opI64Const, opF32Const, opF64Const:
		return readNumber(r, op)
	case opRefNull:
		return r.referenceType()
	case opRefFunc:
		m.declared[r.index(len(m.functions), "function")] = true
		return funcref
	case opGlobalGet:
		if g := m.globals[r.index(m.importedGlobals, "imported global")]; !g.mutable {
			return g.valueType
		}
	case opI32Add, opI32Sub, opI32Mul, opI64Add, opI64Sub, opI64Mul:
		unsupported("extended-const")
	}
	refuseProposal(op)
	invalid("instruction 0x%02x is not constant", op)
	return unknown
}

// readNumber reads the operand of a const instruction, and returns its type.
func readNumber(r *reader, op byte) byte {
	switch op {
	case opI32Const:
		r.signed(32)
		return i32
	case opI64Const:
		r.signed(64)
		return i64
	case opF32Const:
		r.take(4)
		return f32
	}
	r.take(8)
	return f64
}

func (m *module) readElements(r *reader) {
	total := r.count(maxElements, "table elements")
	for range total {
		total += m.readElementSegment(r)
		atMost(int64(total), maxElements, "table elements")
	}
}

func (m *module) readElementSegment(r *reader) (items int) {
	const inactive, namesTable, expressions = 1, 2, 4
	flags := r.u32()
	if flags > inactive|namesTable|expressions {
		invalid("unknown kind of element segment %d", flags)
	}
	var table uint32
	if flags&inactive == 0 {
		if flags&namesTable != 0 {
			table = r.u32()
		}
		m.readConstant(r, i32)
	}
	t := byte(funcref)
	switch {
	case flags&(inactive|namesTable) == 0:
	case flags&expressions != 0:
		t = r.referenceType()
	case r.byte() != 0:
		invalid("unknown kind of element")
	}
	if flags&inactive == 0 && (uint64(table) >= uint64(len(m.tables)) || m.tables[table] != t) {
		invalid("there is no table %d of %s", table, typeName(t))
	}
	m.elements = append(m.elements, t)
	items = r.count(maxElements, "table elements")
	for range items {
		if flags&expressions != 0 {
			m.readConstant(r, t)
		} else {
			m.declared[r.index(len(m.functions), "function")] = true
		}
	}
	return items
}

func (m *module) readData(r *reader) {
	const active, passive, namesMemory = 0, 1, 2
	m.dataSegments = int64(r.count(maxSegments, "data segments"))
	for range m.dataSegments {
		var offset []byte
		switch kind := r.u32(); kind {
		case passive:
		case namesMemory:
			r.index(1, "memory")
			fallthrough
		case active:
			m.needMemory()
			offset = r.rest
			m.readConstant(r, i32)
		default:
			invalid("unknown kind of data segment %d", kind)
		}
		content := r.sized()
		if m.literals != nil {
			m.literals.place(offset, content, m.memoryPages*pageBytes)
		}
	}
}

func (m *module) needMemory() {
	if !m.hasMemory {
		invalid("it uses a memory and has none")
	}
}
