package wasm

import (
	"bytes"
	"slices"

	"github.com/tetratelabs/wazero/api"

	"github.com/npchost/npchost/abi/geom"
)

const (
	wasmPage     = 1 << 16
	snapshotPage = 4096
	bytesPerFuel = 16 // of memory that is put back
)

// snapshot is a guest as it was when it had started. Going back to it is far quicker than starting again.
type snapshot struct {
	size      int
	pages     [][]byte // nil for one that is all zero, as most are
	variables []uint64
	random    geom.Rand
}

func takeSnapshot(g *guest) *snapshot {
	s := &snapshot{size: len(g.memory.bytes), random: g.random}
	zeros := make([]byte, snapshotPage)
	for page := range slices.Chunk(g.memory.bytes, snapshotPage) {
		if bytes.Equal(page, zeros) {
			page = nil
		}
		s.pages = append(s.pages, slices.Clone(page))
	}
	for _, name := range g.plugin.code.variables {
		s.variables = append(s.variables, g.module.ExportedGlobal(name).Get())
	}
	return s
}

// restore returns the fuel that it costs.
func (s *snapshot) restore(g *guest) (int64, error) {
	fuel := int64(len(g.memory.bytes) / bytesPerFuel)
	if len(g.memory.bytes) > s.size { // a module's memory cannot shrink
		room := g.memory.bytes
		g.close()
		clear(room)
		g.memory.bytes = room[:0]
		if err := g.instantiate(); err != nil {
			return fuel, err
		}
		g.module.Memory().Grow(uint32((s.size - len(g.memory.bytes)) / wasmPage)) // it has been larger, so it can
	}
	for i, saved := range s.pages {
		page := g.memory.bytes[i*snapshotPage:][:snapshotPage]
		clear(page[copy(page, saved):])
	}
	for i, name := range g.plugin.code.variables {
		g.module.ExportedGlobal(name).(api.MutableGlobal).Set(s.variables[i])
	}
	g.resetDepth()
	g.random, g.failure = s.random, nil
	return fuel, nil
}
