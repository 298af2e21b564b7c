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
	// OnRefusal, if set, is told why saved files were not reloaded. It may be called on any goroutine.
	OnRefusal func(error)
	// OnFaults, if set, is given the faults of a tick that runs for the first time, and the code that had them.
	OnFaults func([]host.Event, *scene.Scene)
}

// Viewer answers one page at a time. Its world outlives a connection.
type Viewer struct {
	options Options
	server  *protocol.Server
	edits   *edits
	// latest is the newest sound load of the served scene.
	latest *scene.Scene
	// filesBroken means that there has been a load since, which failed.
	filesBroken bool
	run         *run
	// left is the run that a restart or a recording has replaced, kept so that this can be undone.
	left *run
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
		"step": v.step, "seek": v.seek, "hash": v.hash, "restart": v.restart, "undo": v.undo, "level": v.level, "lanes": v.lanes,
		"floor": v.floor, "ghosts": v.ghosts, "inspect": v.inspect, "tune": v.tune, "record": v.record, "open": v.open,
	})
	if err := v.begin(); err != nil {
		return nil, err
	}
	if options.Scene != nil {
		var err error
		if v.edits, err = watchEdits(options.Scene, &v.options); err != nil {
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
	return errors.Join(v.edits.close(), v.run.close(), v.left.close())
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
