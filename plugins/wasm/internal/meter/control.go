package meter

// control checks and copies an instruction that directs control, and starts a
// new toll where the code after it may run a different number of times.
func (f *function) control(op byte, start []byte) {
	payer, splits := f.currentToll(), false
	switch op {
	case opNop:
	case opUnreachable:
		f.leave()
	case opBlock, opLoop, opIf:
		f.open(op)
		splits = op != opBlock
	case opElse:
		payer, splits = f.openElse(), true
	case opEnd:
		closed := f.close()
		payer, splits = closed.toll, closed.op != opBlock || closed.targeted
	case opBr:
		f.branch(f.target())
		f.leave()
	case opBrIf:
		target := f.target()
		f.pop(i32)
		f.branch(target)
		f.pushAll(target.labelTypes())
		f.fork()
		f.chain++
		splits = true
	case opBrTable:
		f.branchTable()
	case opCall, opCallIndirect:
		f.call(op)
	default:
		refuseProposal(op)
	}
	f.body = append(f.body, f.since(start)...)
	switch {
	case op == opLoop:
		f.startToll(noPayer)
	case splits && len(f.frames) > 0:
		f.startToll(payer)
		f.noteSplit(op)
	}
}

func (f *function) blockType() Signature {
	switch first := f.peek(); {
	case first == emptyBlock:
		f.byte()
		return Signature{}
	case first > emptyBlock && first < 0x80:
		return Signature{Results: string(rune(f.valueType()))}
	}
	index := f.signed(33)
	if index < 0 || index >= int64(len(f.types)) {
		invalid("there is no type %d", index)
	}
	return f.types[index]
}

func (f *function) open(op byte) {
	signature := f.blockType()
	if op == opIf {
		f.pop(i32)
		f.chain++
	}
	if op == opLoop {
		f.loops++
		f.merge()
		f.fork() // its check of the fuel
		if f.mayResume() {
			f.fork()
		}
		atMost(int64(f.loops), maxLoopNesting, "loops inside each other")
	}
	f.popAll(signature.Params)
	f.frames = append(f.frames, frame{Signature: signature, op: op, height: len(f.operands), toll: f.currentToll(), opened: f.place})
	atMost(int64(len(f.frames)), maxNesting, "blocks inside each other")
	f.pushAll(signature.Params)
	f.blocks++
	if op != opBlock {
		f.fork()
	}
}

// popResults checks that the innermost frame's results, and nothing else, are on its stack.
func (f *function) popResults() *frame {
	top := f.top()
	f.popAll(top.Results)
	if len(f.operands) != top.height {
		invalid("a block leaves values on the stack")
	}
	return top
}

func (f *function) openElse() (payer int) {
	top := f.popResults()
	if top.op != opIf {
		invalid("else has no if")
	}
	top.op, top.unreachable = opElse, false
	f.jump(&top.label)
	f.place = top.opened
	f.pushAll(top.Params)
	return top.toll
}

func (f *function) close() frame {
	closed := *f.popResults()
	if closed.op == opIf && closed.Params != closed.Results {
		invalid("an if that gives values has no else")
	}
	if closed.op == opLoop {
		f.loops--
		f.mergeSteps += closed.label.chains
		closed.label = label{} // its branches went to its head
	}
	f.jump(&closed.label)
	if closed.op == opIf {
		f.place = closed.opened
		f.jump(&closed.label)
	}
	f.arrive(closed.label)
	f.frames = f.frames[:len(f.frames)-1]
	f.pushAll(closed.Results)
	return closed
}

func (f *function) target() *frame {
	return &f.frames[len(f.frames)-1-int(f.index(len(f.frames), "label"))]
}

func (f *function) branch(target *frame) {
	f.hold()
	f.popAll(target.labelTypes())
	target.targeted = true
	f.jump(&target.label)
	f.targets++
}

// leave marks the rest of the innermost frame as unreachable.
func (f *function) leave() {
	top := f.top()
	f.operands, top.unreachable = f.operands[:top.height], true
	f.dead = true
}

func (f *function) branchTable() {
	count := f.count(maxFunctionSize, "labels")
	f.pop(i32)
	height, arity := len(f.operands), -1
	for range count + 1 {
		target := f.target()
		if arity >= 0 && arity != len(target.labelTypes()) {
			invalid("the labels of a br_table take different values")
		}
		arity = len(target.labelTypes())
		f.branch(target)
		f.operands = f.operands[:height] // each label sees the same operands
	}
	f.leave()
}

func (f *function) call(op byte) {
	var callee Signature
	if op == opCall {
		index := f.index(len(f.functions), "function")
		callee = f.functions[index]
		if int(index) >= f.importedFunctions {
			f.callsGuest = true
			f.noteCall(index)
		}
	} else {
		callee, f.callsGuest = f.signature(&f.reader), true
		if f.table() != funcref {
			invalid("call_indirect needs a table of funcref")
		}
		f.pop(i32)
		f.checks += 3
	}
	f.popAll(callee.Params)
	f.pushAll(callee.Results)
	f.carry(len(callee.Results))
	f.spend(callFuel + int64(len(f.locals)+f.mutableGlobals)/localsPerFuel)
	f.calls++
	f.operations += int64(len(callee.Params) + len(callee.Results))
}
