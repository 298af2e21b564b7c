// Package bridge answers a game engine's requests, which docs/bridge.md describes. It is only
// their meaning: package protocol has their form, served the world, and transport the connection.
package bridge

import (
	"context"

	"github.com/npchost/npchost/cmd/npchost/internal/protocol"
	"github.com/npchost/npchost/cmd/npchost/internal/served"
	"github.com/npchost/npchost/cmd/npchost/internal/session"
	"github.com/npchost/npchost/host"
	"github.com/npchost/npchost/host/driver"
	"github.com/npchost/npchost/host/scene"
)

// version numbers the protocol. It rises only for a change that would break a client.
const version = 1

// Options says what a bridge serves.
type Options struct {
	// Scene is the path of the served scene, or "" for none.
	Scene string
	// Loading has the runtimes, mods and seed of every scene, and the FS of the served one.
	Loading scene.Options
	Session session.Options
	// Watch reloads the world's scene when its files change.
	Watch bool
	// OnReload, if set, is called after each reload of the scene, with why it failed or nil.
	OnReload func(error)
	// Record, if set, is given each world that is started or loaded. What it returns, unless
	// nil, is called before that world is closed.
	Record func(*driver.Driver) (end func())
	// RepliesWarn puts warnings in frames, in place of Session.Warn.
	RepliesWarn bool
}

// Bridge holds one world at a time.
type Bridge struct {
	Server *protocol.Server

	options Options
	world   *served.World
	source  source
	// stopWatching ends the watch on the files of the world's scene.
	stopWatching func()
	// reloaded is the outcome of a watched reload, until a frame has carried it.
	reloaded *protocol.Reloaded
	warnings warnings
	viewer   *attached
}

// New returns a bridge with no world yet.
func New(options Options) *Bridge {
	b := &Bridge{options: options}
	if options.RepliesWarn {
		b.options.Session.Warn = b.warnings.add
	}
	b.Server = protocol.NewServer(map[string]protocol.Handler{
		"hello": b.hello, "start": b.start, "step": b.step, "hash": b.hash, "save": b.save, "load": b.load, "reload": b.reload,
		"query": b.query, "export": b.export, "list": b.list, "view": b.view,
	})
	return b
}

// Close frees the world, once the request in hand is answered.
func (b *Bridge) Close() error {
	b.Server.Close()
	b.closeViewer()
	return b.endWorld()
}

// Poses returns the poses of the world, if there is one. They are good until the next call.
func (b *Bridge) Poses() (poses []host.Pose) {
	b.Server.Between(func() {
		if b.world != nil {
			poses = b.world.Poses()
		}
	})
	return poses
}

func (b *Bridge) endWorld() error {
	if b.world == nil {
		return nil
	}
	b.stopWatching()
	return b.world.Close()
}

func (b *Bridge) hello(_ context.Context, request protocol.Request) (any, error) {
	message := struct {
		protocol.Header
		Protocol int `json:"protocol"`
	}{Protocol: version}
	// A later protocol's hello may have fields that this one lacks, so its number comes first.
	if err := request.Peek(&message); err == nil && message.Protocol != version {
		return nil, protocol.Errorf(protocol.CodeProtocol, "this npchost speaks protocol %d, not %d", version, message.Protocol)
	}
	if err := request.Decode(&message); err != nil {
		return nil, err
	}
	reply := struct {
		Protocol int      `json:"protocol"`
		Revision int      `json:"revision"`
		Types    []string `json:"types"`
		TickRate int      `json:"tick_rate,omitzero"`
	}{Protocol: version, Revision: host.Revision, Types: b.Server.Types()}
	if b.world != nil {
		reply.TickRate = b.world.World.TickRate()
	}
	return reply, nil
}
