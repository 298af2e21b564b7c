package viewer

import (
	"cmp"
	"strings"
	"weak"

	"github.com/npchost/npchost/host/scene"
)

// nextCode returns the scene whose code the next new tick will run, even from the past.
func (r *run) nextCode() *scene.Scene {
	return cmp.Or(r.wanted, r.recordedCode.latest(r.tick+1).Value, r.play.Driver.Scene())
}

// nameCode holds on to no scene, so that the history can drop it.
func (r *run) nameCode(s *scene.Scene, name string) {
	if r.codeNames == nil {
		r.codeNames = map[weak.Pointer[scene.Scene]]string{}
	}
	r.codeNames[weak.Make(s)] = name + withMods(s)
}

func withMods(s *scene.Scene) string {
	switch mods := s.Bundle().Mods; len(mods) {
	case 0:
		return ""
	case 1:
		return " with the mod " + mods[0]
	default:
		return " with the mods " + strings.Join(mods, ", ")
	}
}

// codeInForce names the code of the tick that is showing.
func (r *run) codeInForce() string {
	if r.world == nil {
		return ""
	}
	s := r.play.Driver.Scene()
	name := r.codeNames[weak.Make(s)]
	if r.wanted != nil && r.wanted != s {
		name += ", until you play on"
	}
	return name
}
