package viewer

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/npchost/npchost/cmd/npchost/internal/protocol"
	"github.com/npchost/npchost/host"
	"github.com/npchost/npchost/host/scene"
)

// npcStarts is how [scene.Scene.Changes] names a change to an NPC's at or facing.
const npcStarts = "where NPCs start"

// needs says what of the saved files only a new run can show, and which way to start again will show it.
type needs struct {
	Parts []string `json:"parts"`
	How   string   `json:"how"`
}

// takeReload takes what has been saved, if anything, for the next tick.
func (v *Viewer) takeReload() {
	loaded := v.edits.take()
	if loaded == nil {
		return
	}
	var refusal error
	if loaded.Scene != nil {
		v.latest = loaded.Scene
		refusal = v.reload()
	}
	if refusal != nil && v.options.OnRefusal != nil {
		v.options.OnRefusal(refusal)
	}
	v.filesBroken = loaded.Err != nil
	v.status.Errors = protocol.Problems(cmp.Or(loaded.Err, refusal))
}

// reload has the run go on with the latest files.
func (v *Viewer) reload() error {
	r, old, next := v.run, v.run.files, v.latest
	r.files = next
	if !r.isOf(next) {
		return nil
	}
	r.fitTunings(old, next)
	parts, err := r.play.NeedRestart(next)
	if err != nil {
		return err
	}
	if r.movesAddedNPC(next) {
		parts = including(parts, npcStarts)
	}
	v.status.Reloads++
	r.wanted, r.edited, r.hasWork, r.needs = next, true, true, v.needsOf(r, parts)
	r.nameCode(next, fmt.Sprintf("your edit %d", v.status.Reloads))
	return nil
}

// isOf is false for a recording of some other scene, which has no use for these files.
func (r *run) isOf(files *scene.Scene) bool {
	if r.world == nil || files == nil {
		return false
	}
	return r.recording == nil || r.sceneFile == files.Bundle().Scene && r.origin.Config().Level.Equal(files.Config().Level)
}

// movesAddedNPC covers those whom an edit has brought in, and so the run's origin does not have.
func (r *run) movesAddedNPC(next *scene.Scene) (moves bool) {
	if r.added == nil {
		r.added = map[string]host.NPC{}
	}
	original := map[string]bool{}
	for _, npc := range r.origin.Config().NPCs {
		original[npc.Name] = true
	}
	for _, npc := range next.Config().NPCs {
		_, isLiving := r.world.Body(npc.Name)
		if first, isKnown := r.added[npc.Name]; isKnown && isLiving {
			moves = moves || first.At != npc.At || first.Facing != npc.Facing
		} else if !original[npc.Name] {
			r.added[npc.Name] = npc
		}
	}
	return moves
}

// needsOf returns nil if a run lacks nothing. It adds to the parts that differ from the run's
// origin those that a loaded save would bring back as they were.
func (v *Viewer) needsOf(r *run, parts []string) *needs {
	n := &needs{Parts: parts, How: startSame}
	if r.recording != nil {
		n.How = startScene
	}
	if v.options.Save != nil {
		_, sinceLoading, _ := v.latest.Changes(v.options.Scene, r.world) // the run has accepted these files
		for _, part := range sinceLoading {
			if slices.Contains([]string{"the seed", "the tick rate", "doors", "players", npcStarts}, part) {
				n.How, n.Parts = startWithoutSave, including(n.Parts, part)
			}
		}
	}
	if len(n.Parts) == 0 {
		return nil
	}
	return n
}

// howToMend says how the user can give a run other code.
func (v *Viewer) howToMend() string {
	switch r := v.run; {
	case r.isOf(v.latest) && len(v.latest.Paths()) > 0:
		return "Save a mend to wake it at once."
	case r.recording != nil:
		return "A recording has its own copy of the code. To try a mended file, view the recording with --mod FILE."
	}
	return ""
}
