package lua

import (
	"slices"

	"github.com/npchost/npchost/abi"
	"github.com/npchost/npchost/plugins/lua/internal/compile"
	"github.com/npchost/npchost/plugins/lua/internal/vm"
)

var (
	_ abi.Surveyor = (*plugin)(nil)
	_ abi.Gauge    = (*brain)(nil)
)

// survey is made once, when a tool first asks for it.
type survey struct {
	code compile.Survey
	// constants has those of the author's files first.
	constants []vm.Value
}

func (p *plugin) readCode() *survey {
	s := &survey{}
	for _, library := range []bool{false, true} {
		tested, others := len(s.code.Tested), len(s.code.Others)
		for _, mod := range p.modules {
			if mod.library == library {
				s.code.Add(mod.chunk, library)
			}
		}
		s.constants = slices.Concat(s.constants, s.code.Tested[tested:], s.code.Others[others:])
	}
	return s
}

func (p *plugin) Survey() abi.Survey {
	s := p.survey()
	found := abi.Survey{Blocks: slices.Clone(s.code.Blocks), Words: slices.Clone(p.handledNames)}
	for _, constant := range s.constants {
		switch constant := constant.(type) {
		case vm.String:
			found.Words = append(found.Words, string(constant))
		case vm.Number:
			found.Numbers = append(found.Numbers, float64(constant))
		}
	}
	return found
}

// follower returns nil unless someone wants to know what runs.
func (p *plugin) follower(ran func(block int)) *vm.Follower {
	if ran == nil {
		return nil
	}
	return &vm.Follower{Blocks: p.survey().code.Starts, Ran: ran}
}

func (b *brain) MemoryUse() abi.MemoryUse {
	use := abi.MemoryUse{Limit: b.instance.runtime.limits.MemoryBytes}
	if b.memory != nil {
		use.Bytes = b.instance.m.Heap.BytesOf(b.memory)
	}
	return use
}
