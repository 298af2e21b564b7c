package replay

import (
	"bytes"
	"errors"
	"slices"

	"github.com/npchost/npchost/abi/diag"
	"github.com/npchost/npchost/host"
	"github.com/npchost/npchost/host/driver"
	"github.com/npchost/npchost/host/scene"
)

// Recorder steps a world and keeps its recording in memory: it is a driver with a [Writer].
type Recorder struct {
	driver *driver.Driver
	writer *Writer
	file   bytes.Buffer
}

// NewRecorder starts recording a world from its current tick. The world must have the
// scene's level, markers, cues and behaviours, since a recording takes those from the
// scene. From now on, step the world only through the recorder.
func NewRecorder(s *scene.Scene, world *host.World) (_ *Recorder, err error) {
	r := &Recorder{driver: driver.New(s, world)}
	if r.writer, err = NewWriter(&r.file, r.driver); err != nil {
		return nil, err
	}
	return r, nil
}

// Reload makes the next step bring the world up to date with a newer load of the
// scene. It returns what [scene.Scene.Changes] says needs a restart.
func (r *Recorder) Reload(next *scene.Scene) (needRestart []string, err error) {
	return r.driver.Reload(next)
}

var errHoldsCode = errors.New("a recording cannot hold code that is not a scene's; use Recorder.Reload")

func holdsCode(input host.Input) bool {
	switch input.(type) {
	case host.Reload, *host.Reload, host.SetLibrary, *host.SetLibrary:
		return true
	}
	return false
}

// Step is [host.World.Step], but refuses a [host.Reload] or a [host.SetLibrary]: use
// [Recorder.Reload]. Its error also says when the recording has stopped.
func (r *Recorder) Step(inputs ...host.Input) ([]host.Event, error) {
	return r.give(r.driver.Step, inputs)
}

// Apply is [host.World.Apply], and refuses what [Recorder.Step] does.
func (r *Recorder) Apply(inputs ...host.Input) ([]host.Event, error) {
	return r.give(r.driver.Apply, inputs)
}

func (r *Recorder) give(take func(...host.Input) ([]host.Event, error), inputs []host.Input) ([]host.Event, error) {
	allowed := slices.Clone(inputs)
	for i, input := range inputs {
		if holdsCode(input) {
			allowed[i] = nil // which the world refuses
		}
	}
	events, refused := take(allowed...)
	problems := diag.Split(refused)
	for _, problem := range problems {
		if wrong, ok := errors.AsType[*host.InputError](problem); ok && wrong.Index >= 0 && holdsCode(inputs[wrong.Index]) {
			wrong.Err = errHoldsCode
		}
	}
	return events, errors.Join(append(problems, r.writer.Err())...)
}

// Bytes returns the recording so far, as a file's content. Recording can go on. One that
// has reached [MaxBytes] is returned as far as it goes, and is [Info.Unfinished].
func (r *Recorder) Bytes() ([]byte, error) {
	var last []byte
	err := r.writer.Err()
	if err == nil {
		last, err = r.writer.compress(r.writer.lastPart())
	}
	if err != nil && !errors.Is(err, errFull) {
		return nil, err
	}
	return slices.Concat(r.file.Bytes(), last), nil
}
