// Package viewer serves the page of `npchost view`, and answers its requests. It
// keeps a world with its past, so that the page can go back and run on with other code.
// docs/viewer.md is the manual.
package viewer

import (
	"cmp"
	"context"
	"errors"

	"github.com/npchost/npchost/cmd/npchost/internal/protocol"
	"github.com/npchost/npchost/cmd/npchost/internal/session"
	"github.com/npchost/npchost/cmd/npchost/internal/transport"
	"github.com/npchost/npchost/host"
	"github.com/npchost/npchost/host/replay"
	"github.com/npchost/npchost/host/scene"
)

// Options says what a viewer shows. Set either Scene or Recording.
type Options struct {
	Title string
	Scene *scene.Scene
	// Save, if not nil, is restored in place of starting the scene.
	Save      []byte
	Recording *replay.Recording
	// Loading has the runtimes that load recordings, and the mods to try on them.
	Loading scene.Options
	Session session.Options
	// HistoryBytes bounds the past that is kept. 0 means 256 MiB.
	HistoryBytes int
	// OnReload, if set, is called after each reload of the scene, with why it failed or nil.
	OnReload func(error)
}

// Viewer answers one page at a time. Its world outlives a connection.
type Viewer struct {
	options Options
	server  *protocol.Server
	watcher *session.Watcher
	// latest is the newest sound load of the served scene.
	latest *scene.Scene
	// filesBroken means that there has been a load since, which failed.
	filesBroken bool
	run         *run
	// runs counts the runs, so that the page knows when to ask for the level again.
	runs     int
	status   status
	warnings warnings
	sent     sent
	// surveyed is the latest level of triangles that the page has asked about.
	surveyed *building
	// isLive means that the world is a game's. See [Live].
	isLive bool
}

// New starts the scene or opens the recording.
func New(options Options) (*Viewer, error) {
	options.HistoryBytes = cmp.Or(options.HistoryBytes, 256<<20)
	v := &Viewer{options: options, latest: options.Scene}
	v.options.Session.Warn = v.warnings.tee(options.Session.Warn)
	v.server = protocol.NewServer(map[string]protocol.Handler{
		"step": v.step, "seek": v.seek, "hash": v.hash, "restart": v.restart, "level": v.level, "lanes": v.lanes,
		"floor": v.floor, "ghosts": v.ghosts, "inspect": v.inspect, "tune": v.tune, "record": v.record, "open": v.open,
	})
	if err := v.begin(); err != nil {
		return nil, err
	}
	if options.Scene != nil {
		var err error
		if v.watcher, err = session.Watch(options.Scene, v.options.Session.Warn); err != nil {
			return nil, errors.Join(err, v.Close())
		}
	}
	return v, nil
}

// Serve serves the page and its socket until the context ends, and returns its error.
func (v *Viewer) Serve(ctx context.Context, listener *transport.Listener) error {
	return listener.Serve(ctx, v.server, page())
}

// Close frees the world, once the request in hand is answered.
func (v *Viewer) Close() error {
	v.server.Close()
	var err error
	if v.watcher != nil {
		err = v.watcher.Close()
	}
	return errors.Join(err, v.run.close())
}

// begin starts what the options name. On an error the old run goes on.
func (v *Viewer) begin() error {
	if v.options.Recording != nil {
		return v.play(v.options.Title, v.options.Recording)
	}
	next, err := startRun(v.latest, &v.options)
	if err != nil {
		return err
	}
	if v.run != nil && !v.run.recorded {
		next.tunings, next.edited = v.run.tunings, len(v.run.tunings) > 0
		next.fitTunings(v.latest, v.latest) // its markers may be others
	}
	v.takeOver(next)
	return nil
}

func (v *Viewer) takeOver(next *run) {
	if v.run != nil {
		_ = v.run.close() // the new run is sound however the old one ends
	}
	v.run, v.runs, v.status.NeedRestart = next, v.runs+1, nil
	v.warnings.clear()
}

func (v *Viewer) restart(_ context.Context, request protocol.Request) (any, error) {
	if err := request.Decode(&protocol.Header{}); err != nil {
		return nil, err
	}
	v.takeReload()
	err := v.begin()
	if err == nil && !v.filesBroken {
		v.status.Errors = nil // only the old world refused the files
	}
	return nil, err
}

func (v *Viewer) hash(_ context.Context, request protocol.Request) (any, error) {
	world, err := v.worldFor(request, &protocol.Header{})
	if err != nil {
		return nil, err
	}
	return map[string]any{"tick": world.Tick(), "hash": world.Hash()}, nil
}

var errPlaybackOnly = errors.New("another revision of the simulation made this recording, so it can only be played back")

// worldFor decodes a request that needs a living world.
func (v *Viewer) worldFor(request protocol.Request, into any) (*host.World, error) {
	if err := request.Decode(into); err != nil {
		return nil, err
	}
	if v.run.world == nil {
		return nil, errPlaybackOnly
	}
	return v.run.world, nil
}

// takeReload takes what the watcher has loaded, if anything, for the next tick.
func (v *Viewer) takeReload() {
	if v.watcher == nil {
		return
	}
	select {
	case loaded := <-v.watcher.Loads:
		err := loaded.Err
		if v.filesBroken = err != nil; err == nil {
			err = v.reload(loaded.Scene)
		}
		if v.status.Errors = protocol.Problems(err); v.options.OnReload != nil {
			v.options.OnReload(err)
		}
	default:
	}
}

func (v *Viewer) reload(next *scene.Scene) error {
	r, old := v.run, v.latest
	v.latest = next
	// A recording of some other scene has no use for these files.
	if r.world == nil || r.origin.Bundle().Scene != next.Bundle().Scene || r.recorded && !r.origin.Config().Level.Equal(next.Config().Level) {
		return nil
	}
	r.fitTunings(old, next)
	needRestart, err := r.play.NeedRestart(next)
	if err != nil {
		return err
	}
	r.wanted, r.edited, r.faults = next, true, nil
	v.status.NeedRestart = needRestart
	v.status.Reloads++
	return nil
}
