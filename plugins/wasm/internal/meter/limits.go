package meter

// Limits on a module's shape. They bound what the compiler can be made to
// allocate or do, and sit far above what real toolchains emit.
const (
	maxTypes        = 2048
	maxArity        = 128 // parameters or results of one type
	maxImports      = 256
	maxExports      = 4096
	maxFunctions    = 30_000
	maxGlobals      = 1024
	maxTables       = 8
	maxTableSize    = 65_536
	maxSegments     = 100_000 // of data; Go emits up to this many
	maxElements     = 131_072 // element segments and their items, all together
	maxLocals       = 2048
	maxOperands     = 2048
	maxNesting      = 4096
	maxLoopNesting  = 64
	maxFunctionSize = 512 << 10
	maxNameBytes    = 512 // longer function names are cut
)

const (
	pageBytes = 1 << 16
	maxPages  = 1 << 16
)

// What work costs, in fuel. Opening a block is free, and any other instruction costs 1.
const (
	callFuel       = 4
	slowFuel       = 8  // division, and arithmetic on floats
	bulkFuel       = 32 // to start a bulk operation or grow something
	bytesPerFuel   = 16
	fuelPerPage    = 1024
	fuelPerElement = 1
	localsPerFuel  = 8 // a jump may have to move every local
)

// A function counts as one more call of depth for each valuesPerFrame values
// that it computes, since each may take a slot of the native stack. So may each
// variable wherever ways merge, though few do, and those count half.
const valuesPerFrame = 512
