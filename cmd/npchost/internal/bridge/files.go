package bridge

import (
	"io/fs"
	"maps"
	"slices"
	"strings"
	"testing/fstest"

	"github.com/npchost/npchost/cmd/npchost/internal/protocol"
	"github.com/npchost/npchost/host/scene"
)

// sentScene is the name of a client's scene among its files, and in messages.
const sentScene = "scene.toml"

// Limits on the files that a client has sent for one world, reloads included.
const (
	maxSentFiles = 1024
	maxSentBytes = 128 << 20
)

// source is where a world's scene comes from.
type source struct {
	name    string
	options scene.Options
	// sent holds the client's files. It is nil for the served scene.
	sent fstest.MapFS
}

func (from source) load() (*scene.Scene, error) {
	if from.sent != nil {
		from.options.FS, from.options.ModsOnDisk = from.sent, len(from.options.Mods) > 0
	}
	return scene.Load(from.name, from.options)
}

// sentFiles is the part of a request that carries files.
type sentFiles struct {
	Scene  *string           `json:"scene"`
	Files  map[string]string `json:"files"`
	Binary map[string][]byte `json:"binary_files"`
}

func (f sentFiles) empty() bool { return f.Scene == nil && len(f.Files)+len(f.Binary) == 0 }

// over returns a copy of a tree with the files added.
func (f sentFiles) over(old fstest.MapFS) (fstest.MapFS, error) {
	contents := map[string][]byte{}
	maps.Copy(contents, f.Binary)
	for name, text := range f.Files {
		contents[name] = []byte(text)
	}
	if f.Scene != nil {
		contents[sentScene] = []byte(*f.Scene)
	}
	tree := maps.Clone(old)
	for _, written := range slices.Sorted(maps.Keys(contents)) {
		name := strings.ReplaceAll(written, `\`, "/")
		if !fs.ValidPath(name) || name == "." {
			return nil, protocol.BadMessage(`the file name %.128q must be a relative path with no "." or ".." in it`, written)
		}
		tree[name] = &fstest.MapFile{Data: contents[written]}
	}
	size := 0
	for _, file := range tree {
		size += len(file.Data)
	}
	if len(tree) > maxSentFiles || size > maxSentBytes {
		return nil, protocol.Errorf(protocol.CodeTooLarge, "a world may have %d files and %d bytes in them", maxSentFiles, maxSentBytes)
	}
	return tree, nil
}

// sourceOf works out which scene a start message means.
func (b *Bridge) sourceOf(files sentFiles, hasTerrain bool) (source, error) {
	from := source{name: b.options.Scene, options: b.options.Loading}
	switch {
	case files.Scene == nil && from.name != "" && files.empty():
		return from, nil
	case files.Scene == nil && from.name != "":
		return from, protocol.BadMessage(`start: files need a "scene"; the served scene reads its own from the disk`)
	case files.Scene == nil && !hasTerrain:
		return from, protocol.BadMessage(`start: send a "scene" or a "terrain", since no scene is being served`)
	}
	var err error
	from.name = sentScene
	from.sent, err = files.over(fstest.MapFS{sentScene: {}})
	return from, err
}
