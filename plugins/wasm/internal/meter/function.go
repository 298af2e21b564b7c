package meter

// function validates and rewrites function bodies, one after another.
type function struct {
	*module
	reader

	locals   []byte // their types, parameters first
	operands []byte
	frames   []frame
	loops    int // how many of the frames are loops

	body       []byte // the rewritten instructions, without their tolls
	out        []byte
	tolls      []toll
	account    account // that of its tolls, but for those that are moved to upkeep
	pendingNaN byte    // the type of a result that has yet to be made canonical, or 0
	shape
	flow
}

// frame is an open block, loop or if.
type frame struct {
	Signature
	op          byte
	height      int
	toll        int // the one in force where it opened
	unreachable bool
	targeted    bool
	label       label
	opened      place
}

// labelTypes returns what a branch to the frame carries.
func (fr *frame) labelTypes() string {
	if fr.op == opLoop {
		return fr.Params
	}
	return fr.Results
}

// rewrite returns the metered form of a body, which is good until the next call.
func (f *function) rewrite(signature Signature, code []byte) []byte {
	atMost(int64(len(code)), maxFunctionSize, "bytes in a function")
	f.rest, f.shape, f.flow = code, shape{}, flow{}
	f.body, f.operands = f.body[:0], f.operands[:0]
	groups, declarations := f.readLocals(signature.Params)
	f.frames = append(f.frames[:0], frame{Signature: Signature{Results: signature.Results}, op: opBlock})
	f.account = work
	if f.prices[uint32(f.current)] > 0 {
		f.account = upkeep
	}
	f.tolls = append(f.tolls[:0], toll{account: f.account, payer: noPayer, fuel: int64(len(f.locals))})
	for len(f.frames) > 0 {
		f.instruction()
	}
	f.finish("a function")
	f.addEffort()
	f.out = append(appendU32(f.out[:0], groups+len(scratchTypes)), declarations...)
	for _, t := range []byte(scratchTypes) {
		f.out = append(f.out, 1, t)
	}
	f.emitBody(signature.Results)
	return f.out
}

func (f *function) readLocals(params string) (groups int, declarations []byte) {
	f.locals = append(f.locals[:0], params...)
	groups = f.count(maxLocals, "groups of locals")
	start := f.rest
	for range groups {
		count := f.u32()
		atMost(int64(len(f.locals))+int64(count), maxLocals, "locals in a function")
		t := f.valueType()
		for range count {
			f.locals = append(f.locals, t)
		}
	}
	return groups, f.since(start)
}

func (f *function) top() *frame { return &f.frames[len(f.frames)-1] }

func (f *function) push(t byte) {
	f.operands = append(f.operands, t)
	f.values++
	atMost(int64(len(f.operands)), maxOperands, "values on the stack")
}

func (f *function) pushAll(types string) {
	for i := range len(types) {
		f.push(types[i])
	}
}

// pop removes an operand of a type, or of any type if want is unknown.
func (f *function) pop(want byte) byte {
	last := len(f.operands) - 1
	if top := f.top(); last < top.height {
		if !top.unreachable {
			invalid("an instruction needs a value that is not on the stack")
		}
		return unknown
	}
	got := f.operands[last]
	if got != want && got != unknown && want != unknown {
		invalid("an instruction needs %s and is given %s", typeName(want), typeName(got))
	}
	f.operands = f.operands[:last]
	return got
}

func (f *function) popAll(types string) {
	for i := len(types) - 1; i >= 0; i-- {
		f.pop(types[i])
	}
	f.carry(len(types))
}

// carry accounts for values that one instruction moves.
func (f *function) carry(values int) {
	f.instructions += int64(values)
	f.spend(int64(values))
}

// instruction checks the next instruction and appends it to the body.
func (f *function) instruction() {
	start := f.rest
	if f.literals != nil {
		f.literals.note(f.current, start)
	}
	op := f.byte()
	arithmetic := numerics[op]
	if f.pendingNaN != 0 && arithmetic.traits&hidesNaN == 0 {
		f.emitCanonicalNaN(f.pendingNaN)
	}
	f.pendingNaN = 0
	if op != opBlock { // it makes no code, and Go passes all of a function's blocks for each jump
		f.spend(1)
	}
	f.instructions++
	switch {
	case arithmetic.operands > 0:
		f.numeric(arithmetic)
	case op == opReturn:
		f.branch(&f.frames[0])
		f.leave()
		f.body = appendU32(append(f.body, opBr), len(f.frames)-1) // to the code that every exit shares
		return
	case op == opRefFunc:
		f.body = appendU32(append(f.body, opGlobalGet), f.functionReference())
		return
	case op <= opCallIndirect:
		f.control(op, start)
		return
	case op >= opFirstLoad && op < opMemorySize:
		f.access(op)
	case op == opPrefixed:
		f.prefixed()
	default:
		f.simple(op)
	}
	f.body = append(f.body, f.since(start)...)
}
