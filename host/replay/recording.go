package replay

import (
	"encoding/json"
	"errors"
	"io"
	"iter"
	"slices"

	"github.com/npchost/npchost/abi/diag"
	"github.com/npchost/npchost/host"
	"github.com/npchost/npchost/host/scene"
)

// Recording is a checked recording. It never changes.
type Recording struct {
	header header
	scenes []scene.Bundle
	parts  []byte
	// end is the tick of the last frame, and hash that of the world then.
	end      int
	hash     string
	finished bool
	format   uint32
	trusted  bool
	// applied holds the inputs that came after the last frame.
	applied [][]host.Input
}

// Frame is one recorded tick.
type Frame struct {
	Tick int
	// Applied holds the inputs of each [host.World.Apply] since the last tick. Their events come first.
	Applied [][]host.Input
	// Reload means that the next of [Recording.Scenes] took over before the inputs.
	Reload bool
	Inputs []host.Input
	Events []host.Event
	// Poses holds the bodies that have moved. It is filled in on every sixth tick.
	Poses []Pose

	hash string
}

func (e *entry) frame(tick int) (Frame, error) {
	if slices.ContainsFunc(e.Poses, func(p Pose) bool { return p.Name == "" }) {
		return Frame{}, errors.New("a pose has no name")
	}
	f := Frame{Tick: tick, Applied: e.applied(), Reload: e.Reload, Inputs: unescaped(e.Inputs), Poses: e.Poses, hash: e.Hash}
	for _, line := range e.Events {
		event, err := decodeEvent(line)
		if err != nil {
			return Frame{}, err
		}
		f.Events = append(f.Events, event)
	}
	return f, nil
}

func (e *entry) applied() (all [][]host.Input) {
	for _, inputs := range e.Applied {
		all = append(all, unescaped(inputs))
	}
	return all
}

func unescaped(inputs []host.Input) []host.Input {
	for i, input := range inputs {
		inputs[i] = recodeInput(input, unescape)
	}
	return inputs
}

func decodeEvent(line []byte) (e host.Event, err error) {
	if err := json.Unmarshal(line, &e); err != nil {
		return e, err
	}
	if e.Kind == "" {
		return e, errors.New("an event has no kind")
	}
	// A world's events are printable, and a stranger's file must be too.
	for _, text := range []*string{&e.NPC, (*string)(&e.Kind), &e.Name, &e.State, &e.Target, &e.Reason, &e.Text, &e.Source, &e.Plugin, &e.Message, &e.Hash} {
		*text = diag.Printable(*text)
	}
	for i := range e.Traceback {
		e.Traceback[i] = diag.Printable(e.Traceback[i])
	}
	e.Data = recode(e.Data, unescape)
	return e, nil
}

// Frames yields what happened. It runs no plugin, so it works in every later release.
func (r *Recording) Frames() iter.Seq[Frame] {
	return func(yield func(Frame) bool) {
		tick, isHeader := r.header.Start, true
		// Read has checked every line, so the only error left is the caller's stop.
		_ = r.eachLine(func(line []byte) error {
			if isHeader {
				isHeader = false
				return nil
			}
			var e entry
			if err := json.Unmarshal(line, &e); err != nil || !e.isFrame() {
				return err
			}
			tick++
			if f, _ := e.frame(tick); !yield(f) {
				return io.EOF
			}
			return nil
		})
	}
}

// Info describes a recording.
type Info struct {
	// Revision is the [host.Revision] that made it, and the only one that can verify it.
	Revision int
	TickRate int
	// Start is the tick before its first frame, and End the tick of its last.
	Start, End int
	Hash       string // of the world at End
	// Unfinished means that the run went on after End: it was killed, or the file is cut or full.
	Unfinished bool
}

// Info describes the recording.
func (r *Recording) Info() Info {
	h := &r.header
	return Info{Revision: h.Revision, TickRate: h.TickRate, Start: h.Start, End: r.end, Hash: diag.Printable(r.hash), Unfinished: !r.finished}
}

// Scenes returns the scene that the recording starts with, and then each reload of it.
func (r *Recording) Scenes() []scene.Bundle { return slices.Clone(r.scenes) }
