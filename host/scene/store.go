package scene

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strings"
	"syscall"
)

// A store holds files: the disk, a game's own [fs.FS], a zip or a bundle.
type store interface {
	// reach returns the file system that has a path, and the file's name there.
	reach(name string) (fs.FS, string)
	// reachWithin is reach for a path from a folder, out of which no link may lead.
	reachWithin(dir, inner string) (fs.FS, string)
}

// location is a file or a folder in a store.
type location struct {
	store store
	path  string
	// shown is the path as the user would type it.
	shown string
}

func (l location) join(name string) location {
	if inner, isWithin := pathWithin(l.path, name); isWithin && l.isOnDisk() {
		name = inner // a full path is shown from here
	}
	return location{l.store, joinPath(l.path, name), joinPath(l.shown, name)}
}

// key is the same however a place is shown.
func (l location) key() location { return location{store: l.store, path: l.path} }

func (l location) parent() location { return l.join("..") }

func (l location) stat() (fs.FileInfo, error) { return fs.Stat(l.store.reach(l.path)) }

func (l location) isFolder() bool {
	info, err := l.stat()
	return err == nil && info.IsDir()
}

func (l location) isOnDisk() bool { return l.store == disk{} }

// holds returns the path from a folder to something in it.
func (l location) holds(other location) (inner string, isWithin bool) {
	inner, isWithin = pathWithin(l.path, other.path)
	return inner, isWithin && l.store == other.store
}

// is reports whether two paths lead to one thing.
func (l location) is(other location) bool {
	if !l.isOnDisk() || !other.isOnDisk() {
		return l.store == other.store && l.path == other.path
	}
	a, errA := l.stat()
	b, errB := other.stat()
	return errA == nil && errB == nil && os.SameFile(a, b)
}

var (
	errOutside = errors.New("the path leads outside the folder that it may read")
	errLink    = errors.New("the path has a symbolic link, which is not followed here")
	errHidden  = errors.New("the path has a hidden file or folder, which is not read here")
)

// checkNoLink refuses a path from a folder that passes through a link.
func (l location) checkNoLink(inner string) error {
	at := l.path
	for part := range strings.SplitSeq(inner, "/") {
		if part == "." {
			continue
		}
		at = joinPath(at, part)
		info, err := fs.Lstat(l.store.reach(at))
		if err != nil {
			return nil //nolint:nilerr // nothing lies beyond, and opening it says why
		}
		if info.Mode()&(fs.ModeSymlink|fs.ModeIrregular) != 0 { // a junction on Windows is irregular
			return errLink
		}
	}
	return nil
}

// checkInPlainView refuses a path from a folder that is hidden or passes through a link.
func (l location) checkInPlainView(inner string) error {
	if inner != "." && strings.Contains("/"+inner, "/.") {
		return errHidden
	}
	return l.checkNoLink(inner)
}

// disk takes full paths.
type disk struct{}

func workingFolder() (location, error) {
	dir, err := os.Getwd()
	if err != nil {
		return location{}, err
	}
	if resolved, err := filepath.EvalSymlinks(dir); err == nil {
		dir = resolved // so that ".." means what the system means by it
	}
	return location{store: disk{}, path: filepath.ToSlash(dir), shown: "."}, nil
}

func (disk) reach(name string) (fs.FS, string) {
	dir := parentOf(name)
	inner, _ := pathWithin(dir, name)
	return os.DirFS(filepath.FromSlash(dir)), inner
}

func (disk) reachWithin(dir, inner string) (fs.FS, string) {
	return closedFolder(filepath.FromSlash(dir)), inner
}

// closedFolder is a folder on disk that no link leads out of. It is opened for each
// call, so that it can be deleted or made anew while a scene plays.
type closedFolder string

func (dir closedFolder) Open(name string) (fs.File, error) {
	return inRoot(dir, func(files fs.FS) (fs.File, error) { return files.Open(name) })
}

func (dir closedFolder) Stat(name string) (fs.FileInfo, error) {
	return inRoot(dir, func(files fs.FS) (fs.FileInfo, error) { return fs.Stat(files, name) })
}

func inRoot[T any](dir closedFolder, do func(fs.FS) (T, error)) (result T, err error) {
	root, err := os.OpenRoot(string(dir))
	if err != nil {
		return result, err
	}
	defer root.Close()
	result, err = do(root.FS())
	// Package os does not export its error for an escape, the only one that is not the system's.
	if _, isSystems := errors.AsType[syscall.Errno](err); err != nil && !isSystems && !errors.Is(err, fs.ErrInvalid) {
		err = fmt.Errorf("it is a symbolic link, and %w", errOutside)
	}
	return result, err
}

// givenFS is [Options.FS]. A full path starts from its top.
type givenFS struct{ files fs.FS }

func (g *givenFS) top() location { return location{store: g, path: ".", shown: "."} }

func (g *givenFS) reach(name string) (fs.FS, string) {
	_, name = splitVolume(name)
	name = path.Join(".", name)
	if !isLocal(name) {
		return refuse(errOutside)
	}
	return g.files, name
}

// reachWithin follows no link at all, since an [fs.FS] cannot be told to keep to a folder.
func (g *givenFS) reachWithin(dir, inner string) (fs.FS, string) {
	if err := (location{store: g, path: dir}).checkNoLink(inner); err != nil {
		return refuse(err)
	}
	return g.reach(joinPath(dir, inner))
}

// refusal is a file system in which nothing opens.
type refusal struct{ why error }

func (r refusal) Open(string) (fs.File, error) { return nil, r.why }

func refuse(why error) (fs.FS, string) { return refusal{why}, "." }
