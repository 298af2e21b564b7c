package scene

import (
	"bytes"
	"io"
	"io/fs"
	"reflect"
	"slices"
	"time"

	"github.com/npchost/npchost/host"
	"github.com/npchost/npchost/host/level"
)

// meshSource is what a scene says of its level of triangles.
type meshSource struct {
	file    string
	options level.Options
}

// builtLevel is a level of triangles with what it was made from, so that a reload can keep it.
type builtLevel struct {
	// given is [Options.Level], which takes the place of source and files.
	given   *level.Map
	source  meshSource
	files   []levelFile
	level   *host.Level // with no links
	isBaked bool
}

type levelFile struct {
	name string
	data []byte
	// stamp is "" if the file's size and time could hide a change.
	stamp string
}

// levelFiles notes what a level reads from a root.
type levelFiles struct {
	*root
	read []levelFile
}

func (f *levelFiles) ReadPath(name string, limit int64) ([]byte, error) {
	stamp := f.settledStamp(name)
	data, err := f.root.ReadPath(name, limit)
	f.read = append(f.read, levelFile{name, data, stamp})
	return data, err
}

// settledStamp returns "" for a file with no time, or one so new that it could be written again with the same.
func (r *root) settledStamp(name string) string {
	const coarsestClock = 2 * time.Second
	info, err := fs.Stat(r.reach("", name))
	if err != nil || info.ModTime().IsZero() || time.Since(info.ModTime()) < coarsestClock {
		return ""
	}
	return r.stamp(name)
}

// reuse returns the level for a new root, or nil if its keys or files have changed. b may be nil.
func (b *builtLevel) reuse(source meshSource, home *root) *builtLevel {
	if b == nil || !reflect.DeepEqual(b.source, source) {
		return nil
	}
	kept := *b
	kept.files = slices.Clone(b.files)
	for i, file := range kept.files {
		kept.files[i].stamp = home.settledStamp(file.name)
		if file.stamp != "" && file.stamp == kept.files[i].stamp {
			continue
		}
		if now, err := home.ReadPath(file.name, int64(len(file.data))); err != nil || !bytes.Equal(now, file.data) {
			return nil
		}
	}
	for _, file := range kept.files {
		home.keep(file.name, seenFile{data: file.data, isRead: true})
	}
	return &kept
}

// isBakedLevel looks at the start of a file.
func (r *root) isBakedLevel(name string) bool {
	if info, err := r.Stat(name); err != nil || !info.Mode().IsRegular() { // opening a pipe would wait for ever
		return false
	}
	file, err := r.Open(name)
	if err != nil {
		return false
	}
	defer file.Close()
	start, _ := io.ReadAll(io.LimitReader(file, 64)) // reading it whole will say what is wrong
	return host.IsBakedLevel(start)
}
