package compile

import (
	lua "github.com/yuin/gopher-lua"

	"github.com/npchost/npchost/abi"
	"github.com/npchost/npchost/plugins/lua/internal/vm"
)

// Survey is read from finished bytecode, so a game that never asks for one pays nothing.
type Survey struct {
	Blocks []abi.Block
	// Starts is what a [vm.Follower] needs.
	Starts map[*lua.FunctionProto][]int32
	// Tested holds the constants that are compared with something or used as keys, and
	// Others the rest.
	Tested, Others []vm.Value
}

// Add surveys one more file.
func (s *Survey) Add(chunk *Chunk, library bool) {
	if s.Starts == nil {
		s.Starts = map[*lua.FunctionProto][]int32{}
	}
	for pending := []*lua.FunctionProto{chunk.proto}; len(pending) > 0; pending = pending[1:] {
		s.addBlocks(pending[0], library)
		s.addConstants(pending[0])
		pending = append(pending, pending[0].FunctionPrototypes...)
	}
}

type instruction uint32

func (i instruction) op() int   { return int(i >> 26) }
func (i instruction) a() int    { return int(i >> 18 & 0xff) }
func (i instruction) b() int    { return int(i & 0x1ff) }
func (i instruction) c() int    { return int(i >> 9 & 0x1ff) }
func (i instruction) wide() int { return int(i & maxWide) }

// successors returns the instructions that may run after one.
func successors(proto *lua.FunctionProto, pc int) []int {
	i := instruction(proto.Code[pc])
	target := pc + 1 + i.wide() - jumpBias
	switch i.op() {
	case lua.OP_RETURN, lua.OP_TAILCALL:
		return nil
	case lua.OP_JMP, lua.OP_FORPREP:
		return []int{target}
	case lua.OP_FORLOOP:
		return []int{pc + 1, target}
	case lua.OP_EQ, lua.OP_LT, lua.OP_LE, lua.OP_TEST, lua.OP_TFORLOOP:
		return []int{pc + 1, pc + 2}
	case lua.OP_LOADBOOL:
		return []int{pc + 1 + i.c()}
	case lua.OP_CLOSURE: // what it captures follows it
		return []int{pc + 1 + int(proto.FunctionPrototypes[i.wide()].NumUpvalues)}
	}
	return []int{pc + 1}
}

// flow says of each instruction whether it can run at all, and whether a jump or a test leads to it.
func flow(proto *lua.FunctionProto) (live, joined []bool) {
	live, joined = make([]bool, len(proto.Code)), make([]bool, len(proto.Code))
	live[0], joined[0] = true, true
	for pending := []int{0}; len(pending) > 0; pending = pending[1:] {
		pc := pending[0]
		after := successors(proto, pc)
		for _, next := range after {
			joined[next] = joined[next] || len(after) > 1 || instruction(proto.Code[pc]).op() == lua.OP_JMP
			if !live[next] {
				live[next], pending = true, append(pending, next)
			}
		}
	}
	return live, joined
}

func (s *Survey) addBlocks(proto *lua.FunctionProto, library bool) {
	info := proto.Constants[0].(*vm.Info)
	live, joined := flow(proto)
	starts, led := make([]int32, len(proto.Code)), map[int]bool{}
	line := 0 // of the open block, or 0 if there is none
	for pc, code := range proto.Code {
		starts[pc] = -1
		if joined[pc] {
			line = 0
		}
		// These stand for nothing that the author wrote.
		op := instruction(code).op()
		isGlue := op == lua.OP_JMP || op == lua.OP_LOADBOOL || op == lua.OP_FORLOOP || pc == len(proto.Code)-1
		if here := info.Sites[proto.DbgSourcePositions[pc]].Line; live[pc] && !isGlue && here != line {
			line, starts[pc] = here, int32(len(s.Blocks))
			s.Blocks = append(s.Blocks, abi.Block{File: info.File, Line: line, Leads: !led[line], Library: library})
			led[line] = true
		}
	}
	s.Starts[proto] = starts
}

func (s *Survey) addConstants(proto *lua.FunctionProto) {
	add := func(list *[]vm.Value, operands ...int) {
		for _, operand := range operands {
			if operand&constantBit != 0 {
				*list = append(*list, proto.Constants[operand&^constantBit])
			}
		}
	}
	for _, code := range proto.Code {
		switch i := instruction(code); i.op() {
		case lua.OP_EQ, lua.OP_LT, lua.OP_LE, lua.OP_GETTABLE:
			add(&s.Tested, i.b(), i.c())
		case lua.OP_LOADK:
			constant := proto.Constants[i.wide()]
			s.Others = append(s.Others, constant)
			if shape, ok := constant.(*vm.Shape); ok {
				for _, field := range shape.Fields {
					s.Others = append(s.Others, field.Key)
				}
			}
		}
	}
}
