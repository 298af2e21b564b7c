// Package embedded is a bridge that lives in an engine's process: all of the C library
// that is not C. docs/c-library.md describes it.
package embedded

import (
	"context"
	"runtime"

	"github.com/npchost/npchost/abi"
	"github.com/npchost/npchost/cmd/npchost/internal/bridge"
	"github.com/npchost/npchost/cmd/npchost/internal/protocol"
	"github.com/npchost/npchost/cmd/npchost/internal/session"
	"github.com/npchost/npchost/cmd/npchost/internal/transport"
	"github.com/npchost/npchost/host"
	"github.com/npchost/npchost/host/scene"
	"github.com/npchost/npchost/plugins/lua"
	"github.com/npchost/npchost/plugins/wasm"
)

// Host answers the requests of one handle. Use it from one goroutine at a time.
type Host struct {
	options bridge.Options
	bridge  *bridge.Bridge
	reply   []byte
}

// Open takes options as JSON, which may be empty. If they are wrong it returns an error reply.
func Open(text []byte) (_ *Host, refusal []byte) {
	o, err := readOptions(text)
	if err != nil {
		return nil, protocol.AppendError(nil, nil, err)
	}
	runtimes := []abi.Runtime{
		lua.New(lua.Options{Limits: o.Limits.lua}),
		wasm.New(wasm.Options{Limits: o.Limits.wasm, CacheDir: o.Cache, Interpreter: o.Interpreter}),
	}
	h := &Host{options: bridge.Options{
		Scene: o.Scene, Watch: o.Watch, RepliesWarn: true,
		Loading: scene.Options{Runtimes: runtimes, Mods: o.Mods, Bake: session.BakeOptions(o.Cache)},
		Session: session.Options{Workers: o.workers(runtime.GOMAXPROCS(0)), Limits: o.Limits.host, Model: o.model()},
	}}
	if o.Scene != "" {
		h.options.Loading.Mods = session.WithOwnMod(o.Scene, h.options.Loading)
	}
	h.bridge = bridge.New(h.options)
	return h, nil
}

// Answer returns the reply to a request, and the poses after it. Both are good until the next.
// The reply has a zero byte past its end, for C.
func (h *Host) Answer(request []byte) (reply []byte, poses []host.Pose) {
	defer func() {
		if cause := recover(); cause != nil {
			reply, poses = terminated(h.abandon(cause)), nil
		}
	}()
	h.reply = terminated(h.bridge.Server.Answer(context.Background(), transport.Reuse(h.reply), request))
	return h.reply, h.bridge.Poses()
}

func terminated(text []byte) []byte { return append(text, 0)[:len(text)] }

// abandon gives up a world that a panic may have left half changed.
func (h *Host) abandon(cause any) (reply []byte) {
	h.Close()
	h.bridge = bridge.New(h.options)
	err := protocol.Errorf(protocol.CodeInternal, `npchost has a bug, and its world is lost; send "start" again: %v`, cause)
	return protocol.AppendError(nil, nil, err)
}

// Close frees the world.
func (h *Host) Close() {
	defer func() { _ = recover() }() // a broken world is left to the collector
	_ = h.bridge.Close()             // nobody is left to tell
}
