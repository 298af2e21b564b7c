package bridge

import (
	"context"

	"github.com/npchost/npchost/cmd/npchost/internal/protocol"
	"github.com/npchost/npchost/cmd/npchost/internal/transport"
	"github.com/npchost/npchost/cmd/npchost/internal/viewer"
	"github.com/npchost/npchost/host"
)

// attached is a viewer that the game has turned on.
type attached struct {
	live     *viewer.Live
	listener *transport.Listener
	cancel   func()
}

func (b *Bridge) view(_ context.Context, request protocol.Request) (any, error) {
	var message struct {
		protocol.Header
		Port int  `json:"port"`
		Off  bool `json:"off"`
	}
	if err := b.decodeForWorld(request, &message); err != nil {
		return nil, err
	}
	if message.Off {
		b.closeViewer()
		return nil, nil
	}
	if b.viewer == nil {
		if err := b.openViewer(message.Port); err != nil {
			return nil, err
		}
	}
	return map[string]string{"url": b.viewer.listener.PageURL(), "one_use_url": b.viewer.listener.OneUseURL()}, nil
}

func (b *Bridge) openViewer(port int) error {
	listener, err := transport.Listen(port)
	if err != nil {
		return err
	}
	serving, cancel := context.WithCancel(context.Background())
	live := viewer.NewLive(func(read func()) {
		b.Server.Between(func() {
			if serving.Err() == nil {
				read()
			}
		})
	})
	b.viewer = &attached{live, listener, cancel}
	b.tellViewer(nil)
	go func() { _ = live.Serve(serving, listener) }() // the page says so if it ends
	return nil
}

// closeViewer cannot wait for the page's request, which may be waiting for this one.
func (b *Bridge) closeViewer() {
	if b.viewer != nil {
		b.viewer.cancel()
		b.viewer.listener.Close()
		b.viewer = nil
	}
}

// tellViewer must follow each change of the world, before the request ends.
func (b *Bridge) tellViewer(events []host.Event) {
	if b.viewer != nil {
		b.viewer.live.Follow(b.world.Session, events)
	}
}
