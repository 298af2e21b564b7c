package viewer

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/npchost/npchost/abi/diag"
	"github.com/npchost/npchost/cmd/npchost/internal/protocol"
	"github.com/npchost/npchost/host"
	"github.com/npchost/npchost/host/replay"
	"github.com/npchost/npchost/host/scene"
)

func (v *Viewer) open(_ context.Context, request protocol.Request) (any, error) {
	var message struct {
		protocol.Header
		Name      string `json:"name"`
		Recording []byte `json:"recording"`
	}
	if err := request.Decode(&message); err != nil {
		return nil, err
	}
	recording, err := replay.Read(message.Recording)
	if err == nil {
		err = v.play(message.Name, recording)
	}
	return nil, diag.In(message.Name, 0, err)
}

// play puts a recording in place of the run, at its start.
func (v *Viewer) play(title string, recording *replay.Recording) error {
	r := &run{options: &v.options, title: title, recording: recording, tunings: tunings{}}
	if err := r.load(recording); err != nil {
		return errors.Join(err, r.close())
	}
	v.takeOver(r)
	return nil
}

func (r *run) load(recording *replay.Recording) error {
	info, bundles := recording.Info(), recording.Scenes()
	asRecorded := scene.Options{Runtimes: r.options.Loading.Runtimes}
	first, err := r.firstCheckpoint(recording, asRecorded)
	if err != nil {
		return err
	}
	r.origin, r.tick, r.sceneFile = first.scene, info.Start, bundles[0].Scene
	r.past = newHistory(info.Start, info.TickRate, first, r.options.HistoryBytes)
	film := newFilm(r.origin, r.past)
	if info.Revision != host.Revision {
		r.film, r.warnings = film, []error{errPlaybackOnly}
	} else if err := r.restore(first); err != nil {
		return err
	} else {
		r.past.cast.introduce(r.world)
	}
	if info.Unfinished {
		r.warnings = append(r.warnings, fmt.Errorf("the recording stops at tick %d, before its run did", info.End))
	}
	if err := r.addRecordedCode(info.Start, r.origin, bundles[0]); err != nil {
		return err
	}
	for frame := range recording.Frames() {
		if r.past.size() > r.past.budget/2 {
			seconds := (r.past.end() - r.past.start) / info.TickRate
			r.warnings = append(r.warnings, fmt.Errorf("only the first %d s of the recording fit in the history", seconds))
			break
		}
		next := moment{applied: frame.Applied, inputs: frame.Inputs}
		if frame.Reload && r.world != nil {
			bundles = bundles[1:]
			if next.reload, err = bundles[0].Load(asRecorded); err != nil {
				return err
			}
			if err := r.addRecordedCode(r.past.end()+1, next.reload, bundles[0]); err != nil {
				return err
			}
		}
		r.past.add(next)
		film.shoot(frame)
	}
	r.recordedEnd = r.past.end()
	if r.edited = r.triesMods(); r.edited {
		mods := strings.Join(r.nextCode().Bundle().Trials, ", ")
		r.warnings = append(r.warnings, fmt.Errorf("playing tries --mod %s on the recorded input, and shows the recording as ghosts", mods))
	}
	return nil
}

func (r *run) triesMods() bool { return r.world != nil && len(r.options.Loading.Mods) > 0 }

// addRecordedCode notes the load of the scene that a recording has from a tick.
func (r *run) addRecordedCode(tick int, code *scene.Scene, bundle scene.Bundle) (err error) {
	name := "the recording's code"
	if edit := len(r.recordedCode); edit > 0 {
		name = fmt.Sprintf("the recording's edit %d", edit)
	}
	r.nameCode(code, name)
	if r.triesMods() {
		if code, err = bundle.Load(r.options.Loading); err != nil {
			return err
		}
		r.nameCode(code, name)
	}
	r.recordedCode.set(tick, code)
	return nil
}

// firstCheckpoint also gives the run the recording's limits.
func (r *run) firstCheckpoint(recording *replay.Recording, options scene.Options) (c checkpoint, err error) {
	if recording.Info().Revision != host.Revision {
		c.scene, err = recording.Scenes()[0].Load(options)
		return c, err
	}
	rerun, err := recording.Rerun(options)
	if err != nil {
		return c, err
	}
	if tick, start := rerun.World.Tick(), recording.Info().Start; tick != start {
		return c, errors.Join(fmt.Errorf("the recording is damaged: it starts on tick %d, and its save on tick %d", start, tick), rerun.World.Close())
	}
	c.scene, r.limits = rerun.Scene, rerun.World.Limits()
	c.save, err = rerun.World.Save()
	return c, errors.Join(err, rerun.World.Close())
}

// record runs the whole history again through a recorder.
func (v *Viewer) record(ctx context.Context, request protocol.Request) (any, error) {
	if _, err := v.worldFor(request, &protocol.Header{}); err != nil {
		return nil, err
	}
	past := v.run.past
	_, first := past.checkpointFor(past.start)
	from, err := v.run.from(first)
	if err != nil {
		return nil, err
	}
	world, err := from.World(v.options.Session.Workers)
	if err != nil {
		return nil, err
	}
	defer world.Close()
	// A recording starts from one scene's files, and these are not the ones that are running.
	_, unused, _ := first.scene.Changes(v.run.origin, world)
	unused = slices.DeleteFunc(unused, func(part string) bool { return part == npcStarts }) // its save says where they are
	if len(unused) > 0 {
		return nil, fmt.Errorf("start again before saving: the history is newer than an edit to %s, which it does not have", strings.Join(unused, ", "))
	}
	recorder, err := replay.NewRecorder(first.scene, world)
	for tick := past.start + 1; tick <= past.end() && err == nil; tick++ {
		m := past.at(tick)
		for _, inputs := range m.applied {
			_, _ = recorder.Apply(inputs...)
		}
		if err = ctx.Err(); err == nil && m.reload != nil {
			_, err = recorder.Reload(m.reload)
		}
		_, _ = recorder.Step(m.inputs...) // it leaves out what is refused
	}
	if err != nil {
		return nil, err
	}
	data, err := recorder.Bytes()
	return map[string][]byte{"recording": data}, err
}
