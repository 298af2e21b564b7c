package scene

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/npchost/npchost/abi/diag"
)

// root is the files of a scene or of one mod, named by their paths from its folder. It
// keeps what it reads, so that a scene never changes, and can be watched and packed.
type root struct {
	top location
	// label stands for the folder in messages that may be recorded. With none they show its path.
	label string
	// bounds holds folders out of which no link leads. A closed root reads only in those.
	bounds   []bound
	isClosed bool

	mutex sync.Mutex
	seen  map[string]seenFile
}

type bound struct {
	location
	// looseFile is the plugin file of a loose mod. Its folder may be the user's home, so
	// of the rest only what lies in plain view is read.
	looseFile string
}

// seenFile is a file's content, or a description of one that was only looked for.
type seenFile struct {
	data   []byte
	isRead bool
	stamp  string
}

func newRoot(top location) *root { return &root{top: top, seen: map[string]seenFile{}} }

func (r *root) closeIn(bounds ...bound) { r.bounds, r.isClosed = bounds, true }

func (r *root) shown(name string) string { return r.top.join(name).shown }

// labelled returns a file's name for a runtime to put in its messages.
func (r *root) labelled(name string) string {
	if r.label == "" {
		return r.shown(name)
	}
	return joinPath(r.label, name)
}

// locate also finds a full path in a bound on disk, for a scene that is not on the disk itself.
func (r *root) locate(name string) (location, *bound) {
	at := r.top.join(name)
	for _, candidate := range []location{{store: disk{}, path: name}, at} {
		for i := range r.bounds {
			if _, isWithin := r.bounds[i].holds(candidate); isWithin {
				return candidate, &r.bounds[i]
			}
		}
	}
	return at, nil
}

// reach returns the file system that has a file. No link leads out of dir, unless that is "".
func (r *root) reach(dir, inner string) (fs.FS, string) {
	name := joinPath(dir, inner)
	at, bound := r.locate(name)
	if bound == nil && r.isClosed {
		return refuse(errOutside)
	}
	if bound != nil {
		withinBound, _ := bound.holds(at)
		if bound.looseFile != "" && bound.looseFile != withinBound {
			if err := bound.checkInPlainView(withinBound); err != nil {
				return refuse(err)
			}
		}
		if dir == "" {
			return at.store.reachWithin(bound.path, withinBound)
		}
	}
	if dir == "" {
		return at.store.reach(at.path)
	}
	folder, _ := r.locate(dir)
	return folder.store.reachWithin(folder.path, inner)
}

func (r *root) recall(name string) (seenFile, bool) {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	file, isKnown := r.seen[name]
	return file, isKnown
}

func (r *root) keep(name string, file seenFile) {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	if old, isKnown := r.seen[name]; !isKnown || file.isRead && !old.isRead {
		r.seen[name] = file
	}
}

func (r *root) stat(dir, inner string) (fs.FileInfo, error) {
	name := joinPath(dir, inner)
	file, isKnown := r.recall(name)
	if file.isRead {
		return newMemoryFile(name, file.data), nil
	}
	if !isKnown {
		r.keep(name, seenFile{stamp: r.stamp(name)})
	}
	return fs.Stat(r.reach(dir, inner))
}

// stamp describes a file or a folder so that a change shows.
func (r *root) stamp(name string) string {
	info, err := fs.Stat(r.reach("", name))
	switch {
	case err != nil:
		return ""
	case !info.IsDir():
		return fmt.Sprint(info.Mode(), info.Size(), info.ModTime().UnixNano())
	}
	return "/" + strings.Join(r.namesIn(name), "/")
}

// namesIn counts a folder that cannot be listed as empty.
func (r *root) namesIn(dir string) (names []string) {
	entries, _ := r.list("", dir)
	for _, entry := range entries {
		names = append(names, entry.Name())
	}
	return names
}

func (r *root) list(dir, inner string) ([]fs.DirEntry, error) {
	files, name := r.reach(dir, inner)
	// Opening a pipe would wait for ever.
	info, err := fs.Stat(files, name)
	if err != nil {
		return nil, err
	}
	if !info.IsDir() {
		return nil, errors.New("this is not a folder")
	}
	return fs.ReadDir(files, name)
}

func (r *root) open(dir, inner string) (fs.File, error) {
	name := joinPath(dir, inner)
	if file, _ := r.recall(name); file.isRead {
		return newMemoryFile(name, file.data), nil
	}
	files, nameThere := r.reach(dir, inner)
	file, err := files.Open(nameThere)
	if err != nil {
		return nil, err
	}
	return &keptFile{File: file, keep: func(data []byte) { r.keep(name, seenFile{data: data, isRead: true}) }}, nil
}

// keptFile gives its content to keep once it has been read to the end.
type keptFile struct {
	fs.File
	content bytes.Buffer
	keep    func([]byte)
}

func (k *keptFile) Read(into []byte) (int, error) {
	n, err := k.File.Read(into)
	k.content.Write(into[:n])
	if errors.Is(err, io.EOF) {
		k.keep(append([]byte{}, k.content.Bytes()...))
	}
	return n, err
}

// Stat and Open let package diag read a path that an [fs.FS] would refuse, such as "../town.map".
func (r *root) Stat(name string) (fs.FileInfo, error) { return r.stat("", name) }

func (r *root) Open(name string) (fs.File, error) { return r.open("", name) }

// ReadPath is how package level reads the same.
func (r *root) ReadPath(name string, limit int64) ([]byte, error) {
	return diag.ReadFile(r, name, r.shown(name), limit)
}

// missing says why a file cannot be had, or returns nil.
func (r *root) missing(name string) error {
	_, err := r.Stat(name)
	switch {
	case err == nil:
		return nil
	case errors.Is(err, errOutside), errors.Is(err, errLink), errors.Is(err, errHidden):
		return fmt.Errorf("%s: %w", name, err)
	}
	return fmt.Errorf("there is no file %s%s", name, r.similar(name))
}

// similar suggests a file beside a missing one.
func (r *root) similar(missing string) string {
	return diag.DidYouMean(path.Base(missing), r.namesIn(parentOf(missing)))
}

// hasChanged reports whether a file is no longer as it was seen.
func (r *root) hasChanged(name string) bool {
	file, isKnown := r.recall(name)
	if !file.isRead {
		return isKnown && r.stamp(name) != file.stamp
	}
	files, nameThere := r.reach("", name)
	now, err := diag.ReadFile(files, nameThere, "", int64(len(file.data)))
	return err != nil || !bytes.Equal(now, file.data)
}

// names returns what was read or looked for.
func (r *root) names() []string {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	return slices.Sorted(maps.Keys(r.seen))
}

func (r *root) anyHasChanged() bool { return slices.ContainsFunc(r.names(), r.hasChanged) }

// onDisk returns the full paths of what was read or looked for.
func (r *root) onDisk() (paths []string) {
	for _, name := range r.names() {
		if at, bound := r.locate(name); at.isOnDisk() && (bound != nil || !r.isClosed) {
			paths = append(paths, filepath.FromSlash(at.path))
		}
	}
	return paths
}
