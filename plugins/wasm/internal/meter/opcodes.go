package meter

// The opcodes that are handled by name.
const (
	opUnreachable  = 0x00
	opNop          = 0x01
	opBlock        = 0x02
	opLoop         = 0x03
	opIf           = 0x04
	opElse         = 0x05
	opEnd          = 0x0b
	opBr           = 0x0c
	opBrIf         = 0x0d
	opBrTable      = 0x0e
	opReturn       = 0x0f
	opCall         = 0x10
	opCallIndirect = 0x11
	opDrop         = 0x1a
	opSelect       = 0x1b
	opSelectTyped  = 0x1c
	opLocalGet     = 0x20
	opLocalSet     = 0x21
	opLocalTee     = 0x22
	opGlobalGet    = 0x23
	opGlobalSet    = 0x24
	opTableGet     = 0x25
	opTableSet     = 0x26
	opFirstLoad    = 0x28
	opFirstStore   = 0x36
	opMemorySize   = 0x3f
	opMemoryGrow   = 0x40
	opI32Const     = 0x41
	opI64Const     = 0x42
	opF32Const     = 0x43
	opF64Const     = 0x44
	opI32LtS       = 0x48
	opI64LtS       = 0x53
	opI64GtS       = 0x55
	opF32Eq        = 0x5b
	opF64Eq        = 0x61
	opI32Add       = 0x6a
	opI32Sub       = 0x6b
	opI32Mul       = 0x6c
	opI64Add       = 0x7c
	opI64Sub       = 0x7d
	opI64Mul       = 0x7e
	opI64ShrU      = 0x88
	opI64ExtendU   = 0xad
	opRefNull      = 0xd0
	opRefIsNull    = 0xd1
	opRefFunc      = 0xd2
	opPrefixed     = 0xfc

	emptyBlock = 0x40
)

// The instructions after opPrefixed. Those below memoryInit are saturating conversions.
const (
	memoryInit = iota + 8
	dataDrop
	memoryCopy
	memoryFill
	tableInit
	elemDrop
	tableCopy
	tableGrow
	tableSize
	tableFill
)

// refuseProposal refuses an opcode that belongs to a known proposal.
func refuseProposal(op byte) {
	switch op {
	case 0x06, 0x07, 0x08, 0x09, 0x0a, 0x18, 0x19, 0x1f:
		unsupported("exception-handling")
	case 0x12, 0x13:
		unsupported("tail-call")
	case 0x14, 0x15, 0xd4, 0xd5, 0xd6:
		unsupported("function-references")
	case 0xd3, 0xfb:
		unsupported("gc")
	case 0xfd:
		unsupported("simd")
	case 0xfe:
		unsupported("threads")
	}
}

// accesses holds the type and greatest alignment of each load and store, from opFirstLoad.
var accesses = [...]struct{ valueType, alignment byte }{
	{i32, 2}, {i64, 3}, {f32, 2}, {f64, 3},
	{i32, 0}, {i32, 0}, {i32, 1}, {i32, 1},
	{i64, 0}, {i64, 0}, {i64, 1}, {i64, 1}, {i64, 2}, {i64, 2},
	{i32, 2}, {i64, 3}, {f32, 2}, {f64, 3},
	{i32, 0}, {i32, 1}, {i64, 0}, {i64, 1}, {i64, 2},
}

// numeric describes an instruction that has no immediate operand.
type numeric struct {
	operands, from, to byte
	traits             byte
}

// The traits of a numeric instruction.
const (
	slow     = 1 << iota
	makesNaN // its NaNs have bits that differ between processors
	hidesNaN // its result does not depend on which NaN it was given

	floatArithmetic = slow | makesNaN | hidesNaN
)

var numerics = func() (table [256]numeric) {
	op := 0x45
	for _, run := range []struct {
		last int
		numeric
	}{
		// Comparisons.
		{0x45, numeric{1, i32, i32, 0}}, {0x4f, numeric{2, i32, i32, 0}},
		{0x50, numeric{1, i64, i32, 0}}, {0x5a, numeric{2, i64, i32, 0}},
		{0x60, numeric{2, f32, i32, hidesNaN}}, {0x66, numeric{2, f64, i32, hidesNaN}},
		// Integer arithmetic.
		{0x69, numeric{1, i32, i32, 0}}, {0x6c, numeric{2, i32, i32, 0}},
		{0x70, numeric{2, i32, i32, slow}}, {0x78, numeric{2, i32, i32, 0}},
		{0x7b, numeric{1, i64, i64, 0}}, {0x7e, numeric{2, i64, i64, 0}},
		{0x82, numeric{2, i64, i64, slow}}, {0x8a, numeric{2, i64, i64, 0}},
		// Float arithmetic. abs, neg and copysign only move bits.
		{0x8c, numeric{1, f32, f32, 0}}, {0x91, numeric{1, f32, f32, floatArithmetic}},
		{0x97, numeric{2, f32, f32, floatArithmetic}}, {0x98, numeric{2, f32, f32, 0}},
		{0x9a, numeric{1, f64, f64, 0}}, {0x9f, numeric{1, f64, f64, floatArithmetic}},
		{0xa5, numeric{2, f64, f64, floatArithmetic}}, {0xa6, numeric{2, f64, f64, 0}},
		// Conversions.
		{0xa7, numeric{1, i64, i32, 0}}, {0xa9, numeric{1, f32, i32, hidesNaN}}, {0xab, numeric{1, f64, i32, hidesNaN}},
		{0xad, numeric{1, i32, i64, 0}}, {0xaf, numeric{1, f32, i64, hidesNaN}}, {0xb1, numeric{1, f64, i64, hidesNaN}},
		{0xb3, numeric{1, i32, f32, 0}}, {0xb5, numeric{1, i64, f32, 0}}, {0xb6, numeric{1, f64, f32, floatArithmetic}},
		{0xb8, numeric{1, i32, f64, 0}}, {0xba, numeric{1, i64, f64, 0}}, {0xbb, numeric{1, f32, f64, floatArithmetic}},
		// Reinterpretation and sign extension.
		{0xbc, numeric{1, f32, i32, 0}}, {0xbd, numeric{1, f64, i64, 0}},
		{0xbe, numeric{1, i32, f32, 0}}, {0xbf, numeric{1, i64, f64, 0}},
		{0xc1, numeric{1, i32, i32, 0}}, {0xc4, numeric{1, i64, i64, 0}},
	} {
		for ; op <= run.last; op++ {
			table[op] = run.numeric
		}
	}
	return table
}()
