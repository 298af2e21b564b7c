package replay

import (
	"bufio"
	"bytes"
	"compress/gzip"
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"iter"

	"github.com/npchost/npchost/abi/diag"
	"github.com/npchost/npchost/host"
	"github.com/npchost/npchost/host/scene"
)

// Recording is a checked recording. It never changes.
type Recording struct {
	header  header
	zipped  []byte
	trusted bool
}

// Read checks a whole recording, and says why if it is cut, damaged, foreign or from
// a newer release. The recording keeps data.
func Read(data []byte) (*Recording, error) {
	const prefix = len(mark) + 4
	switch {
	case len(data) == 0:
		return nil, errors.New("the recording is empty")
	case len(data) > MaxBytes:
		return nil, fmt.Errorf("the recording is larger than the limit of %d bytes", MaxBytes)
	case !bytes.HasPrefix([]byte(mark), data[:min(len(data), len(mark))]):
		return nil, errors.New("this is not an npchost recording")
	case len(data) < prefix:
		return nil, errCutShort
	}
	if found := binary.LittleEndian.Uint32(data[len(mark):]); found > version {
		return nil, fmt.Errorf("the recording has format version %d, from a newer npchost; this one reads up to version %d", found, version)
	} else if found == 0 {
		return nil, errors.New("the recording is damaged: it has no format version")
	}
	r := &Recording{zipped: data[prefix:]}
	switch err := r.check(); {
	case errors.Is(err, io.ErrUnexpectedEOF) || errors.Is(err, io.EOF):
		return nil, errCutShort
	case err != nil:
		return nil, fmt.Errorf("the recording is damaged: %w", err)
	}
	return r, nil
}

var errCutShort = errors.New("the recording is cut short")

func (r *Recording) check() error {
	// The checksums come first, so that a cut file is not blamed on its last line.
	if err := r.eachLine(func([]byte) error { return nil }); err != nil {
		return err
	}
	lines, reloads := 0, 0
	err := r.eachLine(func(line []byte) error {
		if lines++; lines == 1 {
			return json.Unmarshal(line, &r.header)
		}
		f, err := decodeFrame(line, 0)
		if f.Reload {
			reloads++
		}
		return err
	})
	switch h := &r.header; {
	case err != nil:
		return err
	case lines <= h.Ticks || lines == 0:
		return io.ErrUnexpectedEOF
	case lines != h.Ticks+1 || reloads >= len(h.Scenes) || h.Start < 0 || h.TickRate < 1 || h.Start > 0 && h.Save == nil:
		return errors.New("its header does not fit its frames")
	}
	return r.unpackScenes()
}

func (r *Recording) unpackScenes() error {
	var before map[string][]byte
	for i := range r.header.Scenes {
		packed := &r.header.Scenes[i]
		if packed.Files == nil {
			packed.Files = map[string][]byte{}
		}
		for _, name := range packed.Unchanged {
			data, known := before[name]
			if !known {
				return fmt.Errorf("it lacks the file %.128q", name)
			}
			packed.Files[name] = data
		}
		before = packed.Files
	}
	return nil
}

func (r *Recording) eachLine(take func(line []byte) error) error {
	zip, err := gzip.NewReader(bytes.NewReader(r.zipped))
	if err != nil {
		return err
	}
	lines := bufio.NewScanner(zip)
	lines.Buffer(nil, maxLineBytes)
	for lines.Scan() {
		if err := take(lines.Bytes()); err != nil {
			return err
		}
	}
	return lines.Err()
}

// Frame is one recorded tick.
type Frame struct {
	Tick int
	// Reload means that the next of [Recording.Scenes] took over before the inputs.
	Reload bool
	Inputs []host.Input
	Events []host.Event
	// Poses holds the bodies that have moved. It is filled in on every sixth tick.
	Poses []Pose

	hash string
}

func decodeFrame(line []byte, tick int) (Frame, error) {
	var f frame
	if err := json.Unmarshal(line, &f); err != nil {
		return Frame{}, err
	}
	for i, input := range f.Inputs {
		f.Inputs[i] = recodeInput(input, unescape)
	}
	decoded := Frame{Tick: tick, Reload: f.Reload, Inputs: f.Inputs, Poses: f.Poses, hash: f.Hash}
	for _, line := range f.Events {
		var e host.Event
		if err := json.Unmarshal(line, &e); err != nil {
			return Frame{}, err
		}
		// A world's events are printable, and a stranger's file must be too.
		for _, text := range []*string{&e.NPC, (*string)(&e.Kind), &e.Name, &e.State, &e.Target, &e.Reason, &e.Text, &e.Source, &e.Plugin, &e.Message, &e.Hash} {
			*text = diag.Printable(*text)
		}
		for i := range e.Traceback {
			e.Traceback[i] = diag.Printable(e.Traceback[i])
		}
		e.Data = recode(e.Data, unescape)
		decoded.Events = append(decoded.Events, e)
	}
	return decoded, nil
}

// Frames yields what happened. It runs no plugin, so it works in every later release.
func (r *Recording) Frames() iter.Seq[Frame] {
	return func(yield func(Frame) bool) {
		tick := r.header.Start - 1
		// Read has checked every line, so the only error left is the caller's stop.
		_ = r.eachLine(func(line []byte) error {
			if tick++; tick == r.header.Start {
				return nil
			}
			if f, _ := decodeFrame(line, tick); !yield(f) {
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
}

// Info describes the recording.
func (r *Recording) Info() Info {
	h := &r.header
	return Info{Revision: h.Revision, TickRate: h.TickRate, Start: h.Start, End: h.Start + h.Ticks, Hash: diag.Printable(h.Hash)}
}

// Scenes returns the scene that the recording starts with, and then each reload of it.
func (r *Recording) Scenes() []scene.Bundle {
	bundles := make([]scene.Bundle, len(r.header.Scenes))
	for i, packed := range r.header.Scenes {
		bundles[i] = packed.Bundle
	}
	return bundles
}
