package replay

import (
	"bytes"
	"compress/gzip"
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"reflect"
	"slices"

	"github.com/npchost/npchost/abi/diag"
	"github.com/npchost/npchost/abi/geom"
	"github.com/npchost/npchost/host"
	"github.com/npchost/npchost/host/scene"
)

// Recorder steps a world and keeps what went in and what came out.
type Recorder struct {
	world  *host.World
	header header
	scenes []*scene.Scene
	// changes brings the world to the last of scenes, on the next step.
	changes  []host.Input
	reloaded bool
	poses    map[string]Pose

	frames bytes.Buffer
	zip    *gzip.Writer
	err    error
}

// NewRecorder starts recording a world from its current tick. The world must have the
// scene's level, markers, cues and behaviours, since a recording takes those from the
// scene. From now on, step the world only through the recorder.
func NewRecorder(s *scene.Scene, world *host.World) (*Recorder, error) {
	r := &Recorder{world: world, scenes: []*scene.Scene{s}, poses: map[string]Pose{}}
	r.header = header{Revision: host.Revision, TickRate: world.TickRate(), Start: world.Tick(), Limits: limits(world.Limits())}
	r.zip = gzip.NewWriter(&r.frames)

	if err := checkCode(s, world); err != nil {
		return nil, err
	}
	config := s.Config()
	if config.Limits = world.Limits(); world.Tick() > 0 {
		config.NPCs, config.Players = nil, nil // the save has them
	}
	fresh, err := host.New(config)
	if err != nil {
		return nil, err
	}
	defer fresh.Close()
	switch {
	case !fresh.Level().Equal(world.Level()):
		err = errors.New("the world's level is not the scene's; give it to the scene as Options.Level")
	case !reflect.DeepEqual(fresh.Markers(), world.Markers()):
		err = errors.New("the world's markers are not the scene's; give them to the scene as objects of Options.Level")
	case !reflect.DeepEqual(fresh.Cues(), world.Cues()):
		err = errors.New("the world's cues are not the scene's; give the others to Step as inputs")
	case fresh.Hash() != world.Hash():
		r.header.Save, err = world.Save()
	}
	if err != nil {
		return nil, err
	}
	return r, nil
}

// checkCode also makes the scene read each behaviour's files, so that they are packed.
func checkCode(s *scene.Scene, world *host.World) error {
	for _, usage := range world.Usage() {
		plugin, err := s.Library.Plugin(usage.Behaviour)
		if err == nil && plugin.Manifest().Digest != world.Manifest(usage.Behaviour).Digest {
			err = errors.New("bring the world up to date with Scene.Changes")
		}
		if err != nil {
			return fmt.Errorf("the world's code for %.128q is not the scene's: %w", usage.Behaviour, err)
		}
	}
	return nil
}

// Reload makes the next step bring the world up to date with a newer load of the
// scene. It returns what [scene.Scene.Changes] says needs a restart.
func (r *Recorder) Reload(next *scene.Scene) (needRestart []string, err error) {
	kept := r.scenes
	if r.reloaded {
		kept = kept[:len(kept)-1] // that one never reached the world
	}
	changes, needRestart, err := next.Changes(kept[len(kept)-1], r.world)
	if err == nil {
		r.scenes, r.changes, r.reloaded = slices.Concat(kept, []*scene.Scene{next}), changes, true
	}
	return needRestart, err
}

var (
	errHoldsCode  = errors.New("a recording cannot hold code that is not a scene's; use Recorder.Reload")
	errMissedTick = errors.New("the recording is lost, because the world was stepped without its recorder")
)

func (r *Recorder) checkInStep() {
	if r.err == nil && r.world.Tick() != r.header.Start+r.header.Ticks {
		r.err = errMissedTick
	}
}

func holdsCode(input host.Input) bool {
	switch input.(type) {
	case host.Reload, *host.Reload, host.SetLibrary, *host.SetLibrary:
		return true
	}
	return false
}

// Step is [host.World.Step], but refuses a [host.Reload] or a [host.SetLibrary]: use
// [Recorder.Reload]. Its error also says when the recording has failed.
func (r *Recorder) Step(inputs ...host.Input) ([]host.Event, error) {
	r.checkInStep()
	all := slices.Concat(r.changes, inputs)
	for i, input := range inputs {
		if holdsCode(input) {
			all[len(r.changes)+i] = nil // which the world refuses
		}
	}
	events, refused := r.world.Step(all...)

	// A refused input changed nothing, and may have no JSON form.
	skip := map[int]bool{}
	for _, problem := range diag.Split(refused) {
		if wrong, ok := errors.AsType[*host.InputError](problem); ok && wrong.Index >= 0 {
			wrong.Index = max(wrong.Index-len(r.changes), -1)
			if skip[wrong.Index] = true; wrong.Index >= 0 && holdsCode(inputs[wrong.Index]) {
				wrong.Err = errHoldsCode
			}
		}
	}
	f := frame{Reload: r.reloaded}
	for i, input := range inputs {
		if !skip[i] {
			f.Inputs = append(f.Inputs, recodeInput(input, escape))
		}
	}
	r.changes, r.reloaded = nil, false
	if r.write(f, events); r.err != nil {
		return events, errors.Join(append(diag.Split(refused), r.err)...)
	}
	return events, refused
}

func (r *Recorder) write(f frame, events []host.Event) {
	if r.err != nil {
		return
	}
	if f.Events, r.err = encodeEvents(events); r.err != nil {
		return
	}
	if r.header.Ticks%poseEvery == 0 {
		f.Poses = r.changedPoses()
	}
	if r.header.Ticks++; r.header.Ticks%checkEvery == 0 {
		f.Hash = r.world.Hash()
	}
	r.err = json.NewEncoder(r.zip).Encode(f)
}

func encodeEvents(events []host.Event) (lines []json.RawMessage, err error) {
	for _, event := range events {
		event.Data = recode(event.Data, escape)
		line, err := json.Marshal(event)
		if err != nil {
			return nil, err
		}
		lines = append(lines, line)
	}
	return lines, nil
}

func (r *Recorder) changedPoses() []Pose {
	centimetres := func(metres float64) float64 { return math.Round(metres*100) / 100 }
	var changed []Pose
	current := make(map[string]Pose, len(r.poses))
	for body := range r.world.Bodies() {
		p := body.Position
		pose := Pose{body.Name, geom.Vec3{X: centimetres(p.X), Y: centimetres(p.Y), Z: centimetres(p.Z)}, math.Round(body.Facing)}
		if current[body.Name] = pose; pose != r.poses[body.Name] {
			changed = append(changed, pose)
		}
	}
	r.poses = current
	return changed
}

// Bytes returns the recording so far, as a file's content. Recording can go on.
func (r *Recorder) Bytes() ([]byte, error) {
	r.checkInStep()
	if err := errors.Join(r.err, r.zip.Close()); err != nil {
		return nil, err
	}
	r.zip.Reset(&r.frames)

	// The scenes are packed last, since a spawn may have made them read more files.
	h := r.header
	h.Hash = r.world.Hash()
	var before map[string][]byte
	for _, s := range r.scenes {
		packed := packedScene{Bundle: s.Bundle()}
		all := packed.Files
		packed.Files = map[string][]byte{}
		for name, data := range all {
			if old, known := before[name]; known && bytes.Equal(old, data) {
				packed.Unchanged = append(packed.Unchanged, name)
			} else {
				packed.Files[name] = data
			}
		}
		slices.Sort(packed.Unchanged)
		h.Scenes, before = append(h.Scenes, packed), all
	}
	out := bytes.NewBuffer(binary.LittleEndian.AppendUint32([]byte(mark), version))
	zip := gzip.NewWriter(out)
	if err := errors.Join(json.NewEncoder(zip).Encode(h), zip.Close()); err != nil {
		return nil, err
	}
	return append(out.Bytes(), r.frames.Bytes()...), nil
}
