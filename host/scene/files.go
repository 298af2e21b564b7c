package scene

import (
	"bytes"
	"cmp"
	"errors"
	"io"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"sync"
)

// files is the tree that a scene is loaded from. It keeps what was read, so that
// the scene can be watched and packed into a recording.
type files struct {
	tree fs.FS
	// dir is where the caller's relative paths start, and modDir those of mods.
	dir, modDir string
	// root is the tree's place on disk, or "" if it has none.
	root string

	mutex sync.Mutex
	read  map[string][]byte // nil for a file that was looked for and not read
}

func newFiles(options Options) (*files, error) {
	f := &files{tree: options.FS, dir: path.Clean(options.dir), read: map[string][]byte{}}
	if f.modDir = cmp.Or(options.modDir, f.dir); options.FS != nil && !options.ModsOnDisk {
		return f, nil
	}
	working, err := os.Getwd()
	if err != nil {
		return nil, err
	}
	if resolved, err := filepath.EvalSymlinks(working); err == nil {
		working = resolved // so that ".." means what the system means by it
	}
	f.root = filepath.VolumeName(working) + string(filepath.Separator)
	f.tree, f.modDir = os.DirFS(f.root), f.join(".", working)
	if options.FS == nil {
		f.dir = f.modDir
	} else {
		f.tree, f.dir = mounted{f.tree, options.FS, f.modRoots(options)}, path.Join(mountPoint, f.dir)
	}
	return f, nil
}

func (f *files) modPath(written string) string { return f.join(f.modDir, written) }

// modRoots returns the folders and zips that the options' mods are read from.
func (f *files) modRoots(options Options) (roots []string) {
	for _, written := range options.Mods {
		name := f.modPath(written)
		if path.Base(name) == modFile || runtimeFor(options.Runtimes, name) != nil {
			name = path.Dir(name)
		}
		roots = append(roots, name)
	}
	return roots
}

// join returns the name of a path as a user wrote it, in a folder.
func (f *files) join(dir, written string) string {
	if volume := filepath.VolumeName(written); volume != "" && strings.EqualFold(volume, filepath.VolumeName(f.root)) {
		written = written[len(volume):]
	}
	if written = strings.ReplaceAll(written, `\`, "/"); strings.HasPrefix(written, "/") {
		return path.Join(".", path.Clean(written)[1:])
	}
	return path.Join(dir, written)
}

// shown returns a file's name as messages give it: relative if it is near.
func (f *files) shown(name string) string {
	top, _, _ := strings.Cut(name, "/")
	for _, dir := range []string{f.dir, f.modDir} {
		relative, err := filepath.Rel(filepath.FromSlash(dir), filepath.FromSlash(name))
		if dirTop, _, _ := strings.Cut(dir, "/"); err == nil && (dir == "." || dirTop == top) {
			return filepath.ToSlash(relative)
		}
	}
	return "/" + name
}

func (f *files) note(name string, data []byte) {
	f.mutex.Lock()
	defer f.mutex.Unlock()
	if data != nil || f.read[name] == nil {
		f.read[name] = data
	}
}

var errOutside = errors.New("the path leads outside the folder that it may read")

func (f *files) Stat(name string) (fs.FileInfo, error) {
	if !fs.ValidPath(name) {
		return nil, errOutside
	}
	f.note(name, nil)
	return fs.Stat(f.tree, name)
}

func (f *files) ReadDir(name string) ([]fs.DirEntry, error) {
	f.note(name+"/", nil)
	return fs.ReadDir(f.tree, name)
}

func (f *files) Open(name string) (fs.File, error) { return f.openAs(name, name) }

// openAs opens a file, and keeps its content under the name that was asked for.
func (f *files) openAs(resolved, asked string) (fs.File, error) {
	file, err := f.tree.Open(resolved)
	if err != nil {
		return nil, err
	}
	return &keptFile{File: file, keep: func(data []byte) { f.note(asked, data) }}, nil
}

type keptFile struct {
	fs.File
	content bytes.Buffer
	keep    func([]byte)
}

func (k *keptFile) Read(into []byte) (int, error) {
	n, err := k.File.Read(into)
	if k.content.Write(into[:n]); errors.Is(err, io.EOF) {
		k.keep(append([]byte{}, k.content.Bytes()...))
	}
	return n, err
}

// contents returns the files that were read.
func (f *files) contents() map[string][]byte {
	f.mutex.Lock()
	defer f.mutex.Unlock()
	contents := maps.Clone(f.read)
	maps.DeleteFunc(contents, func(_ string, data []byte) bool { return data == nil })
	return contents
}

// onDisk returns the paths of the files and folders that were read or looked for.
func (f *files) onDisk() []string {
	f.mutex.Lock()
	defer f.mutex.Unlock()
	var paths []string
	for name := range f.read {
		if f.root != "" && !strings.HasPrefix(name, mountPoint) {
			paths = append(paths, filepath.Join(f.root, filepath.FromSlash(name)))
		}
	}
	slices.Sort(paths)
	return slices.Compact(paths)
}
