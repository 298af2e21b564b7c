package meter

import (
	"math/bits"
	"strings"
)

// toll is a place in a body that pays in advance for the straight run of code after it.
type toll struct {
	offset  int
	fuel    int64
	account account
	// payer is an earlier toll that is passed every time that this one is reached.
	// It can pay in this one's place. Function entries and loop heads have none, and
	// are where the fuel is checked.
	payer    int
	advanced int64 // how much of fuel is for code that may be skipped
}

const (
	noPayer = -1
	// maxAdvance bounds what a toll pays for code that may not run, in exchange for
	// fewer tolls.
	maxAdvance = 48
	// A function this short needs no check as it ends, since the call depth bounds
	// how many can end in a row.
	shortCallerBytes = 2048
)

// scratchTypes are the locals added to each function.
const scratchTypes = "\x7f\x7d\x7c"

func (f *function) scratch(t byte) int { return len(f.locals) + strings.IndexByte(scratchTypes, t) }

func (f *function) currentToll() int { return len(f.tolls) - 1 }

func (f *function) spend(fuel int64) { f.tolls[f.currentToll()].fuel += fuel }

func (f *function) startToll(payer int) {
	moves := int64(len(f.locals)+f.mutableGlobals+len(f.operands)) / localsPerFuel
	f.tolls = append(f.tolls, toll{offset: len(f.body), account: f.account, payer: payer, fuel: moves})
}

// mergeTolls moves small tolls to their payers, but never work into upkeep.
func (f *function) mergeTolls() {
	for i := len(f.tolls) - 1; i > 0; i-- {
		t := &f.tolls[i]
		if t.payer == noPayer {
			continue
		}
		if payer := &f.tolls[t.payer]; payer.advanced+t.fuel <= maxAdvance && (payer.account == work || t.account == upkeep) {
			payer.fuel += t.fuel
			payer.advanced += t.fuel
			t.fuel = 0
		}
	}
}

// emitBody appends the body with its tolls. It goes inside a block, so that every
// way out passes the code that gives back the call depth.
func (f *function) emitBody(results string) {
	f.noteEntries()
	f.mergeTolls()
	depth := 1 + (f.values+int64(len(f.locals))+f.merges*f.variables()/2)/valuesPerFrame
	if f.callsGuest {
		f.out = f.appendDepthChange(f.out, -depth)
		f.out = append(appendU32(append(f.out, opGlobalGet), f.added(depthGlobal)),
			opI32Const, 0, opI32LtS, opIf, emptyBlock, opUnreachable, opEnd)
	}
	f.out = f.appendBlockType(append(f.out, opBlock), results)
	copied := 0
	for _, t := range f.tolls {
		f.out, copied = append(f.out, f.body[copied:t.offset]...), t.offset
		if t.fuel > 0 {
			f.out = appendSigned(append(f.appendGetFuel(f.out, t.account), opI64Const), t.fuel)
			f.out = f.appendSubtractFuel(f.out, t.account)
		}
		if t.payer == noPayer {
			f.emitChecks()
		}
	}
	f.out = append(f.out, f.body[copied:]...)
	if f.callsGuest {
		if len(f.body) > shortCallerBytes {
			f.emitChecks()
		}
		f.out = f.appendDepthChange(f.out, depth)
	}
	f.out = append(f.out, opEnd)
}

// emitChecks checks each account that the function's tolls are paid from.
func (f *function) emitChecks() {
	f.out = f.appendCheck(f.out, f.account)
	if f.mayResume() {
		f.out = f.appendCheck(f.out, upkeep)
	}
}

// emitBulkToll charges for the count on top of the stack before it is acted on.
// Each item costs as much as moving itemBytes bytes.
func (f *function) emitBulkToll(a account, itemBytes int64) {
	f.spend(bulkFuel)
	f.merge() // after its check
	f.forks += 3
	f.checks += 4
	f.calls++
	count := f.scratch(i32)
	b := f.appendGetFuel(appendU32(append(f.body, opLocalTee), count), a)
	b = append(appendU32(append(b, opLocalGet), count), opI64ExtendU)
	if itemBytes != 1 {
		b = append(appendSigned(append(b, opI64Const), itemBytes), opI64Mul)
	}
	b = append(b, opI64Const, byte(bits.TrailingZeros(bytesPerFuel)), opI64ShrU)
	f.body = f.appendCheck(f.appendSubtractFuel(b, a), a)
}

// emitCanonicalNaN replaces a NaN on top of the stack with the positive quiet one.
func (f *function) emitCanonicalNaN(t byte) {
	nan, equal := "\x44\x00\x00\x00\x00\x00\x00\xf8\x7f", byte(opF64Eq)
	if t == f32 {
		nan, equal = "\x43\x00\x00\xc0\x7f", opF32Eq
	}
	value := f.scratch(t)
	b := append(appendU32(append(f.body, opLocalTee), value), nan...)
	b = appendU32(append(b, opLocalGet), value)
	f.body = append(appendU32(append(b, opLocalGet), value), equal, opSelect)
}

func (m *module) appendGetFuel(dst []byte, a account) []byte {
	return appendU32(append(dst, opGlobalGet), m.added(fuelGlobal+int(a)))
}

func (m *module) appendSubtractFuel(dst []byte, a account) []byte {
	return appendU32(append(dst, opI64Sub, opGlobalSet), m.added(fuelGlobal+int(a)))
}

// appendCheck calls the pause function if the fuel is below the pause level.
func (m *module) appendCheck(dst []byte, a account) []byte {
	dst = appendU32(append(m.appendGetFuel(dst, a), opGlobalGet), m.added(pauseGlobal+int(a)))
	return append(appendU32(append(dst, opI64LtS, opIf, emptyBlock, opCall), len(m.functions)+int(a)), opEnd)
}

func (m *module) appendDepthChange(dst []byte, change int64) []byte {
	dst = appendU32(append(dst, opGlobalGet), m.added(depthGlobal))
	dst = appendSigned(append(dst, opI32Const), change)
	return appendU32(append(dst, opI32Add, opGlobalSet), m.added(depthGlobal))
}

// pauseBody returns the function that traps if the fuel is spent, and otherwise
// lowers the pause level and visits Go by growing the memory by nothing.
func (m *module) pauseBody(a account) []byte {
	b := append(m.appendGetFuel([]byte{0}, a), opI64Const, 0, opI64LtS, opIf, emptyBlock, opUnreachable, opEnd)
	b = append(appendSigned(append(m.appendGetFuel(b, a), opI64Const), PauseFuel), opI64Sub, opI64Const, 0)
	b = append(appendSigned(append(m.appendGetFuel(b, a), opI64Const), PauseFuel), opI64GtS, opSelect)
	b = appendU32(append(b, opGlobalSet), m.added(pauseGlobal+int(a)))
	if m.hasMemory {
		b = append(b, opI32Const, 0, opMemoryGrow, 0, opDrop)
	}
	return append(b, opEnd)
}
