package wasm

import (
	"slices"

	"github.com/npchost/npchost/abi"
	"github.com/npchost/npchost/plugins/wasm/internal/meter"
	"github.com/npchost/npchost/plugins/wasm/internal/words"
)

var (
	_ abi.Surveyor = (*plugin)(nil)
	_ abi.Gauge    = (*brain)(nil)
)

// Survey guesses at the module's strings, since compiled code does not say what is one.
func (p *plugin) Survey() abi.Survey {
	literals := meter.ReadLiterals(p.code.binary)
	var own, others [][]meter.Literal
	// Go's linker puts the main package last, which is all that is known when the names are gone.
	for index, constants := range slices.Backward(literals.Functions) {
		if isLibrary(readableName(meter.FunctionName(p.code.names, uint32(index)))) {
			others = append(others, constants)
		} else {
			own = append(own, constants)
		}
	}
	survey := abi.Survey{Words: words.Find(slices.Concat(own, others), literals.Memory)}
	for _, constant := range slices.Concat(own...) {
		if constant.IsFloat {
			survey.Numbers = append(survey.Numbers, constant.Float)
		}
	}
	return survey
}

// MemoryUse is the instance's, since an NPC's own record never grows.
func (b *brain) MemoryUse() abi.MemoryUse {
	use := abi.MemoryUse{Limit: b.instance.plugin.limits.MemoryBytes, Shared: true}
	if g := b.instance.guest; g != nil {
		use.Bytes = len(g.memory.bytes)
	}
	return use
}
