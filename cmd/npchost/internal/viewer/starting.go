package viewer

import (
	"context"
	"errors"

	"github.com/npchost/npchost/cmd/npchost/internal/protocol"
	"github.com/npchost/npchost/host"
)

// begin starts what the options name. On an error the old run goes on.
func (v *Viewer) begin() error {
	if v.options.Recording != nil {
		return v.play(v.options.Title, v.options.Recording)
	}
	next, err := startRun(v.latest, &v.options)
	if err != nil {
		return err
	}
	if v.run != nil && v.run.recording == nil {
		next.tunings = v.run.tunings.forNewRun()
		next.edited = len(next.tunings) > 0
		next.fitTunings(v.latest, v.latest) // its markers may be others
	}
	if v.options.Save != nil && v.latest != v.options.Scene {
		next.queued = [][]host.Input{v.editsSinceLoading(next.world)}
		next.needs = v.needsOf(next, nil)
	}
	v.takeOver(next)
	return nil
}

// editsSinceLoading returns what the user has changed of the NPCs and facts that the save has its own of.
func (v *Viewer) editsSinceLoading(world *host.World) (inputs []host.Input) {
	changes, _, _ := v.latest.Changes(v.options.Scene, world) // the world has started with this code
	for _, change := range changes {
		switch change.(type) {
		case host.Update, host.Remove, host.SetFact:
			inputs = append(inputs, change)
		}
	}
	return inputs
}

// takeOver keeps the run that it replaces, unless that would push out one with more of the user's work.
func (v *Viewer) takeOver(next *run) {
	dropped := v.run
	if v.left == nil || v.run.hasWork {
		dropped, v.left = v.left, v.run
	}
	_ = dropped.close() // the new run is sound however the old one ends
	next.files = v.latest
	v.show(next)
}

func (v *Viewer) show(next *run) {
	v.run = next
	v.runs++
	v.warnings.clear()
}

// The ways to start again.
const (
	startSame        = ""
	startWithoutSave = "without_save"
	startScene       = "scene"
)

func (v *Viewer) restart(_ context.Context, request protocol.Request) (any, error) {
	var message struct {
		protocol.Header
		How string `json:"how"`
	}
	if err := request.Decode(&message); err != nil {
		return nil, err
	}
	v.takeReload()
	switch {
	case message.How == startSame && v.run.recording != nil:
		return nil, v.play(v.run.title, v.run.recording)
	case message.How == startWithoutSave:
		v.options.Save = nil
	}
	err := v.begin()
	if err == nil && !v.filesBroken {
		v.status.Errors = nil // only the old world refused the files
	}
	return nil, err
}

// undo changes places with the run that was left.
func (v *Viewer) undo(_ context.Context, request protocol.Request) (any, error) {
	if err := request.Decode(&protocol.Header{}); err != nil {
		return nil, err
	}
	if v.left == nil {
		return nil, errors.New("there is no earlier run to go back to")
	}
	next := v.left
	v.left = v.run
	v.show(next)
	if next.files != v.latest {
		return nil, v.reload()
	}
	return nil, nil
}
