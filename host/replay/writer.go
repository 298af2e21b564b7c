package replay

import (
	"bytes"
	"compress/gzip"
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"math"
	"slices"

	"github.com/npchost/npchost/abi/geom"
	"github.com/npchost/npchost/host"
	"github.com/npchost/npchost/host/driver"
	"github.com/npchost/npchost/host/scene"
)

// Writer records a driver's ticks as they happen. What it has written is a recording that
// opens, up to the last second of the world's time.
type Writer struct {
	out   io.Writer
	zip   *gzip.Writer
	world *host.World
	// start is the world's tick when the recording began, and ticks counts the frames since.
	start, ticks int
	poses        map[string]Pose

	// scene is the world's, and packed what the file has of it. behaviours is how many the
	// world had started by then.
	scene      *scene.Scene
	packed     scene.Bundle
	behaviours int

	// between holds what has been applied since the last tick.
	between entry
	part    part
	// size is the bytes written, and savedTick the last tick in them.
	size, maxSize, savedTick int
	err                      error
}

// part is the lines that have yet to be written.
type part struct {
	text  []byte
	meter meter
	err   error
}

func (p *part) add(line any, isKept bool) {
	text, err := json.Marshal(line)
	if err != nil {
		p.err = err
		return
	}
	p.text = append(append(p.text, text...), '\n')
	if isKept {
		p.meter.keep(loadOf(text))
	} else {
		p.meter.pass(loadOf(text))
	}
}

func (p *part) addScene(packed *packedScene) {
	if packed != nil {
		p.add(entry{Scene: packed}, true)
	}
}

var (
	errMissedTick = errors.New("the world was stepped without its recorder")
	errFull       = fmt.Errorf("a recording may have at most %d bytes", MaxBytes)
	errClosed     = errors.New("its writer is closed")
)

// NewWriter starts recording a driver's world from its current tick. The world must be as
// [NewRecorder] says. Each write to out is one whole part, and the first comes at once.
func NewWriter(out io.Writer, d *driver.Driver) (*Writer, error) {
	world := d.World()
	h, err := headerOf(d.Scene(), world)
	if err != nil {
		return nil, err
	}
	w := &Writer{out: out, zip: gzip.NewWriter(nil), world: world, start: h.Start, scene: d.Scene(), maxSize: MaxBytes}
	w.part.add(h, true)
	w.addScene(false)
	if err := w.flush(); err != nil {
		return nil, err
	}
	d.Observe(w.observe)
	return w, nil
}

// Err says why the recording has stopped, if it has: it is full, or a write has failed.
func (w *Writer) Err() error {
	if w.world.Tick() != w.start+w.ticks {
		w.stop(errMissedTick)
	}
	return w.err
}

func (w *Writer) stop(cause error) {
	if w.err == nil && cause != nil {
		w.err = fmt.Errorf("the recording stops at tick %d: %w", w.savedTick, cause)
	}
}

// Close writes the last ticks and the end. Call it before closing the world.
func (w *Writer) Close() error {
	if err := w.Err(); err != nil {
		return err
	}
	w.part = w.lastPart()
	w.stop(w.flush())
	err := w.err
	w.stop(errClosed)
	return err
}

func (w *Writer) observe(tick driver.Tick) {
	if !tick.NoTick {
		w.ticks++
	}
	if w.Err() != nil {
		return
	}
	if tick.Reload != nil {
		w.addScene(true)
		w.scene = tick.Reload
		w.addScene(false)
	}
	frame, err := frameOf(tick)
	if err != nil {
		w.stop(err)
		return
	}
	frame.Applied, frame.Events = w.between.Applied, append(w.between.Events, frame.Events...)
	if tick.NoTick {
		w.between = entry{Applied: append(frame.Applied, frame.Inputs), Events: frame.Events}
		return
	}
	w.between = entry{}
	if (w.ticks-1)%poseEvery == 0 {
		frame.Poses = w.changedPoses()
	}
	if w.ticks%min(w.world.TickRate(), checkEvery) != 0 {
		w.part.add(frame, false)
		return
	}
	frame.Hash = w.world.Hash()
	w.part.add(frame, false)
	if len(w.world.Usage()) != w.behaviours { // a new one has made the scene read its files
		w.addScene(true)
	}
	w.stop(w.flush())
}

func (w *Writer) addScene(again bool) {
	bundle := w.scene.Bundle()
	w.part.addScene(packScene(bundle, w.packed, again))
	w.packed, w.behaviours = bundle, len(w.world.Usage())
}

// lastPart returns the part that would end the recording now.
func (w *Writer) lastPart() part {
	last := w.part
	last.text = slices.Clone(last.text)
	last.addScene(packScene(w.scene.Bundle(), w.packed, true))
	last.add(entry{End: true, Applied: w.between.Applied, Hash: w.world.Hash()}, false)
	return last
}

func (w *Writer) flush() error {
	data, err := w.compress(w.part)
	if err != nil {
		return err
	}
	if _, err := w.out.Write(data); err != nil {
		return err
	}
	w.size, w.savedTick = w.size+len(data), w.world.Tick()
	w.part.text = w.part.text[:0]
	return nil
}

// compress returns the bytes that add a part to the file, unless a reader would refuse them.
func (w *Writer) compress(p part) ([]byte, error) {
	var out bytes.Buffer
	if w.size == 0 {
		out.Write(binary.LittleEndian.AppendUint32([]byte(mark), version))
	}
	w.zip.Reset(&out)
	_, err := w.zip.Write(p.text)
	if err := errors.Join(p.err, err, w.zip.Close()); err != nil {
		return nil, err
	}
	if out.Len() > w.maxSize-w.size {
		return nil, errFull
	}
	return out.Bytes(), p.meter.check(w.size + out.Len())
}

func frameOf(tick driver.Tick) (entry, error) {
	frame := entry{Reload: tick.Reload != nil}
	for _, input := range tick.Inputs {
		frame.Inputs = append(frame.Inputs, recodeInput(input, escape))
	}
	for _, event := range tick.Events {
		event.Data = recode(event.Data, escape)
		line, err := event.MarshalJSON()
		if err != nil {
			return entry{}, err
		}
		frame.Events = append(frame.Events, line)
	}
	return frame, nil
}

func (w *Writer) changedPoses() []Pose {
	centimetres := func(metres float64) float64 { return math.Round(metres*100) / 100 }
	var changed []Pose
	current := make(map[string]Pose, len(w.poses))
	for body := range w.world.Bodies() {
		p := body.Position
		pose := Pose{body.Name, geom.Vec3{X: centimetres(p.X), Y: centimetres(p.Y), Z: centimetres(p.Z)}, math.Round(body.Facing)}
		current[body.Name] = pose
		if pose != w.poses[body.Name] {
			changed = append(changed, pose)
		}
	}
	w.poses = current
	return changed
}
