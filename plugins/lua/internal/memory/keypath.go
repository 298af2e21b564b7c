package memory

import (
	"strings"

	"github.com/npchost/npchost/plugins/lua/internal/vm"
)

// keyPath is the keys that lead to a part of a memory. Nil stands for a metatable.
type keyPath []vm.Value

func (p *keyPath) push(key vm.Value) { *p = append(*p, key) }
func (p *keyPath) pop()              { *p = (*p)[:len(*p)-1] }

func (p keyPath) endsInMetatable() bool { return len(p) > 0 && p[len(p)-1] == nil }

// in names the part. The way to it from a sequence's locals is not known.
func (p keyPath) in(sequence bool) string {
	if sequence {
		return "a local of run"
	}
	return p.String()
}

func (p keyPath) String() string {
	const mostKeys = 12
	var text strings.Builder
	text.WriteString("memory")
	for _, key := range p[:min(len(p), mostKeys)] {
		if key == nil {
			text.WriteString(" (its metatable)")
		} else {
			text.WriteString(vm.KeyText(key))
		}
	}
	if len(p) > mostKeys {
		text.WriteString("...")
	}
	return text.String()
}
