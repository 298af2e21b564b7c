package bridge

import (
	"context"
	"fmt"
	"path"
	"strings"
	"testing/fstest"

	"github.com/npchost/npchost/cmd/npchost/internal/protocol"
	"github.com/npchost/npchost/cmd/npchost/internal/session"
	"github.com/npchost/npchost/host/scene"
)

func (b *Bridge) reload(_ context.Context, request protocol.Request) (any, error) {
	var message struct {
		protocol.Header
		sentFiles
		Behaviour string  `json:"behaviour"`
		Lua       *string `json:"lua"`
		WASM      []byte  `json:"wasm"`
	}
	err := b.decodeForWorld(request, &message)
	switch {
	case err != nil:
		return nil, err
	case message.Behaviour == "" && message.Lua == nil && message.WASM == nil:
		return b.reloadFiles(message.sentFiles)
	case message.Behaviour == "" || (message.Lua == nil) == (message.WASM == nil) || !message.empty():
		return nil, protocol.BadMessage(`reload: send files, or a "behaviour" with either "lua" or "wasm"`)
	case message.Lua != nil:
		return nil, b.swap(message.Behaviour, ".lua", []byte(*message.Lua))
	}
	return nil, b.swap(message.Behaviour, ".wasm", message.WASM)
}

func (b *Bridge) reloadFiles(files sentFiles) (_ any, err error) {
	from := b.source
	if !files.empty() {
		if from.sent == nil {
			return nil, protocol.BadMessage(`reload: the served scene reads its files from the disk; send a "behaviour" with "lua" or "wasm"`)
		}
		if from.sent, err = files.over(from.sent); err != nil {
			return nil, err
		}
	}
	needRestart, err := b.apply(from.load())
	if err == nil {
		b.source = from
	}
	return protocol.Reloaded{NeedRestart: needRestart}, err
}

// apply takes the result of loading the world's scene again.
func (b *Bridge) apply(next *scene.Scene, err error) (needRestart []string, _ error) {
	if err == nil {
		needRestart, err = b.world.Reload(next)
	}
	if b.options.OnReload != nil {
		b.options.OnReload(err)
	}
	return needRestart, err
}

// swap compiles code for the next tick to put in place of a running behaviour's.
func (b *Bridge) swap(behaviour, ending string, code []byte) error {
	if b.world.World.Manifest(behaviour) == nil {
		return fmt.Errorf("no NPC has had the behaviour %.128q", behaviour)
	}
	file := strings.TrimSuffix(path.Base(behaviour), path.Ext(behaviour)) + ending
	library, err := scene.NewLibrary(scene.Options{Runtimes: b.options.Loading.Runtimes, FS: fstest.MapFS{file: {Data: code}}})
	if err != nil {
		return err
	}
	plugin, err := library.Plugin(file)
	if err != nil {
		return err
	}
	b.world.Swap(behaviour, plugin)
	return nil
}

// watch reloads a scene when its files change, if the options ask for that.
func (b *Bridge) watch(loaded *scene.Scene) (stop func(), err error) {
	if !b.options.Watch {
		return func() {}, nil
	}
	watcher, err := session.Watch(loaded, b.options.Session.Warn)
	if err != nil {
		return nil, err
	}
	watching, stop := context.WithCancel(context.Background())
	go func() {
		defer watcher.Close()
		for {
			select {
			case next := <-watcher.Loads:
				b.Server.Between(func() { b.filesChanged(watching, next) })
			case <-watching.Done():
				return
			}
		}
	}()
	return stop, nil
}

func (b *Bridge) filesChanged(watching context.Context, loaded session.Loaded) {
	if watching.Err() != nil {
		return
	}
	if b.source.sent != nil { // the watcher has not seen what the client sent since the start
		loaded.Scene, loaded.Err = b.source.load()
	}
	needRestart, err := b.apply(loaded.Scene, loaded.Err)
	b.reloaded = &protocol.Reloaded{NeedRestart: needRestart, Problems: protocol.Problems(err)}
}
