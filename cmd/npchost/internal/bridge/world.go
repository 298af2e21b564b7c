package bridge

import (
	"context"
	"encoding/json"
	"errors"

	"github.com/npchost/npchost/cmd/npchost/internal/protocol"
	"github.com/npchost/npchost/cmd/npchost/internal/served"
	"github.com/npchost/npchost/cmd/npchost/internal/session"
	"github.com/npchost/npchost/host"
	"github.com/npchost/npchost/host/scene"
)

// Start replaces the world with one of the served scene, which the caller has loaded.
// A save that is not nil is restored. On an error the old world goes on.
func (b *Bridge) Start(loaded *scene.Scene, save []byte) error {
	return b.begin(source{name: b.options.Scene, options: b.options.Loading}, loaded, save, b.options.Session)
}

func (b *Bridge) begin(from source, loaded *scene.Scene, save []byte, playing session.Options) error {
	world, err := served.Start(loaded, save, playing)
	if err != nil {
		return err
	}
	stop, err := b.watch(loaded)
	if err != nil {
		return errors.Join(err, world.Close())
	}
	_ = b.endWorld() // the new world is sound however the old one ends
	b.world, b.source, b.stopWatching, b.reloaded = world, from, stop, nil
	b.noteNewWorld()
	return nil
}

func (b *Bridge) noteNewWorld() {
	if b.options.Record != nil {
		b.world.BeforeClose = b.options.Record(b.world.Driver)
	}
	b.Server.View.Forget()
	b.tellViewer(nil)
}

func (b *Bridge) start(_ context.Context, request protocol.Request) (any, error) {
	var message struct {
		protocol.Header
		sentFiles
		Terrain *terrain        `json:"terrain"`
		Seed    *uint64         `json:"seed"`
		Limits  json.RawMessage `json:"limits"`
	}
	if err := request.Decode(&message); err != nil {
		return nil, err
	}
	playing := b.options.Session
	if message.Limits != nil {
		if err := protocol.DecodeLimits(message.Limits, &playing.Limits, nil); err != nil {
			return nil, protocol.BadMessage("start: limits: %v", err)
		}
	}
	from, err := b.sourceOf(message.sentFiles, message.Terrain != nil)
	if err != nil {
		return nil, err
	}
	if message.Seed != nil {
		from.options.Seed = message.Seed
	}
	if message.Terrain != nil {
		if from.options.Level, err = message.Terrain.level(); err != nil {
			return nil, err
		}
	}
	loaded, err := from.load()
	if err != nil {
		return nil, err
	}
	if err := b.begin(from, loaded, nil, playing); err != nil {
		return nil, err
	}
	frame := b.frame(true)
	frame.Problems = protocol.Problems(errors.Join(loaded.Warnings...))
	return frame, nil
}

var errNoWorld = protocol.Errorf(protocol.CodeNoWorld, `there is no world yet; send "start" first`)

// decodeForWorld decodes a request that needs a world.
func (b *Bridge) decodeForWorld(request protocol.Request, into any) error {
	err := request.Decode(into)
	if err == nil && b.world == nil {
		return errNoWorld
	}
	return err
}

func (b *Bridge) hash(_ context.Context, request protocol.Request) (any, error) {
	if err := b.decodeForWorld(request, &protocol.Header{}); err != nil {
		return nil, err
	}
	return struct {
		Tick int    `json:"tick"`
		Hash string `json:"hash"`
	}{b.world.World.Tick(), b.world.World.Hash()}, nil
}

func (b *Bridge) save(_ context.Context, request protocol.Request) (any, error) {
	if err := b.decodeForWorld(request, &protocol.Header{}); err != nil {
		return nil, err
	}
	save, err := protocol.Loadable(b.world.Save())
	return struct {
		Tick     int                `json:"tick"`
		Save     []byte             `json:"save"`
		Problems []protocol.Problem `json:"problems,omitzero"`
	}{b.world.World.Tick(), save, protocol.Problems(b.world.World.Unsaved())}, err
}

func (b *Bridge) export(_ context.Context, request protocol.Request) (any, error) {
	var message struct {
		protocol.Header
		Name string `json:"name"`
	}
	if err := b.decodeForWorld(request, &message); err != nil {
		return nil, err
	}
	npc, err := b.world.World.Export(message.Name)
	return struct {
		Tick     int                `json:"tick"`
		NPC      []byte             `json:"npc"`
		Problems []protocol.Problem `json:"problems,omitzero"`
	}{b.world.World.Tick(), npc, protocol.Problems(b.world.World.Unsaved())}, err
}

func (b *Bridge) load(_ context.Context, request protocol.Request) (any, error) {
	var message struct {
		protocol.Header
		Save     []byte `json:"save"`
		AnyLevel bool   `json:"any_level"`
	}
	if err := b.decodeForWorld(request, &message); err != nil {
		return nil, err
	}
	if len(message.Save) == 0 {
		return nil, protocol.BadMessage(`load: "save" must be the text from a save reply`)
	}
	if err := b.world.Load(message.Save, host.RestoreOptions{AnyLevel: message.AnyLevel}); err != nil {
		return nil, err
	}
	b.noteNewWorld()
	return b.frame(true), nil
}
