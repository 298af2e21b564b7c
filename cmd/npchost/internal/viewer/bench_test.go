package viewer

import (
	"io"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/npchost/npchost/cmd/npchost/internal/transport"
	"github.com/npchost/npchost/host/scene"
)

// BenchmarkTickOf2000NPCs sets a tick with its history and a frame of everyone beside a bare one.
func BenchmarkTickOf2000NPCs(b *testing.B) {
	text := "level.rows = '''\n" + strings.Repeat(strings.Repeat(".", 512)+"\n", 512) + "'''\n" +
		"zone = [{ id = 'all', center = [256, 256], radius = 250 }]\nnpc = [{ behaviour = 'roam', count = 2000, zone = 'all' }]"
	options := loading()
	options.FS = fstest.MapFS{"s.toml": {Data: []byte(text)}}
	s, err := scene.Load("s.toml", options)
	if err != nil {
		b.Fatal(err)
	}
	b.Run("world", func(b *testing.B) {
		world, _ := s.NewWorld()
		defer world.Close()
		for b.Loop() {
			_, _ = world.Step()
		}
	})
	b.Run("viewer", func(b *testing.B) {
		v, err := New(Options{Scene: s})
		if err != nil {
			b.Fatal(err)
		}
		defer v.Close()
		b.ResetTimer()
		if err := transport.ServeLines(b.Context(), v.server, strings.NewReader(strings.Repeat(`{"type":"step"}`+"\n", b.N)), io.Discard); err != nil {
			b.Fatal(err)
		}
	})
}
