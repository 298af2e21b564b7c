package dialogue

import (
	"github.com/npchost/npchost/abi"
	"github.com/npchost/npchost/abi/geom"
	"github.com/npchost/npchost/host"
)

// script holds the written lines, already filtered.
type script struct {
	filter   *filter
	replaced map[string][]string // by state
	parts    map[string]part     // by behaviour
}

// part is the lines of one version of a behaviour, by state.
type part struct {
	manifest *abi.Manifest
	lines    map[string][]string
}

func newScript(replaced map[string][]string, f *filter) *script {
	s := &script{filter: f, replaced: map[string][]string{}, parts: map[string]part{}}
	for state, lines := range replaced {
		s.replaced[state] = f.written(lines)
	}
	return s
}

// pick returns a line for the state that an NPC has just entered, or "". It keeps
// no history, so a restored world says what the first one would have.
func (s *script) pick(w *host.World, body host.Body) string {
	lines, replaced := s.replaced[body.State]
	if !replaced {
		lines = s.partOf(w, body.Behaviour).lines[body.State]
	}
	switch len(lines) {
	case 0:
		return ""
	case 1:
		return lines[0]
	}
	random := geom.NewRand(uint64(w.Tick()), body.Name+"\n"+body.State)
	return lines[random.IntN(len(lines))]
}

func (s *script) partOf(w *host.World, behaviour string) part {
	p, manifest := s.parts[behaviour], w.Manifest(behaviour)
	if manifest != nil && manifest != p.manifest {
		p = part{manifest: manifest, lines: map[string][]string{}}
		for _, state := range manifest.States {
			p.lines[state.Name] = s.filter.written(state.Lines)
		}
		s.parts[behaviour] = p
	}
	return p
}
