package memory

import (
	"strings"

	"github.com/npchost/npchost/plugins/lua/internal/vm"
)

// hashDepth is how many levels of a constant its hash takes in, which also ends cycles.
const hashDepth = 4

// hasher hashes values by what they hold, whatever they are called.
type hasher struct {
	m     *vm.VM
	known map[level]uint64
	codes map[any]uint64
}

type level struct {
	value vm.Value
	depth int
}

func newHasher(m *vm.VM) *hasher {
	return &hasher{m: m, known: map[level]uint64{}, codes: map[any]uint64{}}
}

// mix adds a word to a hash. It gives no 0, which stands for unknown.
func mix(hash, word uint64) uint64 {
	const odd = 0x9e3779b97f4a7c15
	hash = (hash*odd ^ word) * odd
	return max(hash^hash>>32, 1)
}

// hashText reads only the ends of a long text, which a table may hold many times.
func hashText(text string) uint64 {
	const end = 256
	head, tail := text[:min(len(text), end)], text[max(len(text)-end, 0):]
	return pathOf(pathOf(uint64(len(text)), head), tail)
}

// contents returns the hash of a value, or of the constant that it is a copy of.
func (h *hasher) contents(v vm.Value) uint64 {
	if r := referenceOf(v); r != nil && r.contents != 0 {
		return r.contents
	}
	return h.hash(v, hashDepth)
}

func (h *hasher) hash(v vm.Value, depth int) uint64 {
	kind := mix(1, uint64(v.Type()))
	switch v := v.(type) {
	case vm.Number:
		return mix(kind, bitsOf(float64(v)))
	case vm.String:
		return mix(kind, hashText(string(v)))
	case vm.Bool:
		return mix(kind, hashText(v.String()))
	}
	if depth == 0 || vm.IsNil(v) {
		return kind
	}
	at := level{v, depth}
	if h.known[at] == 0 {
		h.known[at] = h.hashObject(kind, v, depth-1)
	}
	return h.known[at]
}

func (h *hasher) hashObject(hash uint64, v vm.Value, depth int) uint64 {
	if fn, ok := v.(*vm.Function); ok {
		hash = mix(hash, h.code(fn))
		for name, value := range vm.Captured(fn) {
			if !strings.HasPrefix(name, "(") { // the hidden local that holds the globals
				hash = mix(hash, h.hash(value, depth))
			}
		}
		return hash
	}
	t := vm.AsTable(v)
	for key, value := range t.All() {
		hash = mix(mix(hash, h.hash(key, depth)), h.hash(value, depth))
	}
	if t.Meta() != nil {
		hash = mix(hash, h.hash(t.Meta().Value(), depth))
	}
	return hash
}

func (h *hasher) code(fn *vm.Function) uint64 {
	var source any = fn
	if !fn.IsG {
		source = fn.Proto
	}
	if h.codes[source] == 0 {
		h.codes[source] = pathOf(0, string(h.m.Code(fn)))
	}
	return h.codes[source]
}

// label is a hash of a table's own strings, or 0 if it has none. Strings tend to say
// what a thing is, and numbers how it is tuned.
func (h *hasher) label(v vm.Value) (label uint64) {
	t := vm.AsTable(v)
	if t == nil {
		return 0
	}
	for key, value := range t.All() {
		if text, ok := value.(vm.String); ok {
			label = mix(mix(label, h.hash(key, 0)), hashText(string(text)))
		}
	}
	return label
}
