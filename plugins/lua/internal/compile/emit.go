package compile

import (
	"math"

	lua "github.com/yuin/gopher-lua"

	"github.com/npchost/npchost/plugins/lua/internal/vm"
)

// An instruction is 6 bits of opcode, 8 of A, 9 of C and 9 of B. A wide operand
// takes the place of B and C.
const (
	maxWide     = 1<<18 - 1
	jumpBias    = maxWide >> 1
	constantBit = 1 << 8 // marks B or C as a constant, not a register
)

// many stands for any number of values.
const many = -1

func (c *compiler) emit(op, a, b, cc int) { c.emitAt(vm.Site{}, op, a, cc<<9|b) }

func (c *compiler) emitWide(op, a, wide int) { c.emitAt(vm.Site{}, op, a, wide) }

func (c *compiler) emitAt(site vm.Site, op, a, operands int) {
	if operands > maxWide || len(c.proto.Code) >= jumpBias {
		c.refuse("the function is too long; split it")
	}
	site.Line, c.moves = c.line, 0
	if last := len(c.info.Sites) - 1; last == 0 || site != c.info.Sites[last] {
		c.info.Sites = append(c.info.Sites, site)
	}
	c.proto.Code = append(c.proto.Code, uint32(op)<<26|uint32(a)<<18|uint32(operands))
	c.proto.DbgSourcePositions = append(c.proto.DbgSourcePositions, len(c.info.Sites)-1)
}

func (c *compiler) here() int { return len(c.proto.Code) }

// jump emits a jump whose end is set later.
func (c *compiler) jump() int {
	c.emitWide(lua.OP_JMP, 0, 0)
	return c.here() - 1
}

func (c *compiler) aim(target int, jumps ...int) {
	for _, at := range jumps {
		c.proto.Code[at] |= uint32(target - at - 1 + jumpBias)
	}
}

// label returns the next instruction, for a jump to lead to.
func (c *compiler) label() int {
	c.joined = c.here()
	return c.joined
}

func (c *compiler) land(jumps ...int) {
	if len(jumps) > 0 {
		c.aim(c.label(), jumps...)
	}
}

func (c *compiler) reserve() int { return c.reserveMany(1) }

func (c *compiler) reserveMany(n int) int {
	if c.free += n; c.free > maxRegisters {
		c.refuse("the function needs more than %d locals and temporary values at once; split it", maxRegisters)
	}
	// The interpreter drops the last register in a tail call, so one is spare.
	c.proto.NumUsedRegisters = max(c.proto.NumUsedRegisters, uint8(c.free+1))
	if c.layouts != nil {
		c.slots = append(c.slots[:c.free-n], make([]Slot, n)...)
	}
	return c.free - n
}

// move joins up to a few moves of one line, so that the interpreter takes them in one turn.
func (c *compiler) move(to, from int) {
	const mostJoined = 4
	if to == from {
		return
	}
	before := c.moves
	if before == mostJoined || c.joined == c.here() || c.info.Sites[len(c.info.Sites)-1].Line != c.line {
		before = 0
	}
	c.emit(lua.OP_MOVE, to, from, 0)
	if c.moves = before + 1; before > 0 {
		const opAndC = 0x3f<<26 | 0x1ff<<9
		first := &c.proto.Code[c.here()-c.moves]
		*first = *first&^opAndC | uint32(lua.OP_MOVEN)<<26 | uint32(before)<<9
	}
}

// store is move for a value that has just been pushed, and is not needed there. Where it can, it
// has the instruction that made the value write it in its place.
func (c *compiler) store(to, pushed int) {
	last := &c.proto.Code[c.here()-1]
	switch i := instruction(*last); i.op() {
	case lua.OP_MOVE, lua.OP_LOADK, lua.OP_GETUPVAL, lua.OP_GETTABLE, lua.OP_ADD, lua.OP_SUB, lua.OP_MUL, lua.OP_DIV:
		if i.a() == pushed && c.joined != c.here() {
			*last = *last&^(0xff<<18) | uint32(to)<<18
			return
		}
	}
	c.move(to, pushed)
}

func (c *compiler) constant(value vm.Value) int {
	var key any = value
	if n, ok := value.(vm.Number); ok {
		key = math.Float64bits(float64(n)) // 0 and -0 are different constants
	}
	return c.intern(key, func() vm.Value { return value })
}

func (c *compiler) intern(key any, value func() vm.Value) int {
	index, ok := c.constants[key]
	if !ok {
		index = len(c.proto.Constants)
		c.constants[key], c.proto.Constants = index, append(c.proto.Constants, value())
	}
	return index
}

func (c *compiler) loadConstant(target int, value vm.Value) {
	c.emitWide(lua.OP_LOADK, target, c.constant(value))
}

// constantOperand returns a constant as B or C, through a register if need be.
func (c *compiler) constantOperand(value vm.Value) int {
	if index := c.constant(value); index < constantBit {
		return index | constantBit
	}
	register := c.reserve()
	c.loadConstant(register, value)
	return register
}

// helper starts a call. Push the arguments, then use finishCall.
func (c *compiler) helper(h vm.Helper) (base int) {
	base = c.reserve()
	index := c.intern(h, h.Function)
	c.emitWide(lua.OP_LOADK, base, index)
	c.holds(base, Slot{Kind: ConstantSlot, Constant: c.proto.Constants[index]})
	return base
}

// finishCall calls the function in base with the registers after it.
func (c *compiler) finishCall(base, results int, site vm.Site) {
	c.finishOpenCall(lua.OP_CALL, base, false, results, site)
}

// finishOpenCall is finishCall where, if open is set, the last argument gave any
// number of values.
func (c *compiler) finishOpenCall(op, base int, open bool, results int, site vm.Site) {
	count := c.free - base
	if open {
		count = 0
	}
	c.free = base
	c.reserveMany(max(results, 0))
	c.emitAt(site, op, base, (results+1)<<9|count)
}
