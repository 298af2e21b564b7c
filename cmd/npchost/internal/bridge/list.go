package bridge

import (
	"context"
	"testing/fstest"

	"github.com/npchost/npchost/cmd/npchost/internal/listing"
	"github.com/npchost/npchost/cmd/npchost/internal/protocol"
	"github.com/npchost/npchost/host/scene"
)

func (b *Bridge) list(_ context.Context, request protocol.Request) (any, error) {
	var message struct {
		protocol.Header
		Behaviour string `json:"behaviour"`
	}
	if err := request.Decode(&message); err != nil {
		return nil, err
	}
	options := b.options.Loading
	options.FS, options.ModsOnDisk = fstest.MapFS{}, len(options.Mods) > 0 // so that a name opens no other file
	library, err := scene.NewLibrary(options)
	if err != nil {
		return nil, err
	}
	var reply struct {
		Names     []string          `json:"names"`
		Behaviour listing.Behaviour `json:"behaviour,omitzero"`
	}
	for _, origin := range library.List() {
		reply.Names = append(reply.Names, origin.Name)
	}
	if message.Behaviour != "" {
		reply.Behaviour, err = listing.Describe(library, message.Behaviour)
	}
	return reply, err
}
