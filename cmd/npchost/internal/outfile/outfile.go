// Package outfile writes the files that a user has named, so that a failure or a kill at any
// moment leaves either the old content or the new.
package outfile

import (
	"crypto/rand"
	"errors"
	"fmt"
	"hash/crc32"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"strings"

	"github.com/natefinch/atomic"
)

// Write replaces a file's content. A new file's permissions follow the umask.
func Write(name string, data []byte) error {
	to, err := find(name)
	switch {
	case err != nil:
	case to.isDevice():
		err = os.WriteFile(name, data, 0)
	default:
		err = to.replace(data)
	}
	return explain(err)
}

// Check says whether Write is likely to work, so that a long run can fail early.
func Check(name string) error {
	to, err := find(name)
	if err != nil || to.isDevice() {
		return explain(err)
	}
	file, err := to.createTemporary()
	if err == nil {
		err = errors.Join(file.Close(), os.Remove(file.Name()))
	}
	return explain(err)
}

// Same reports whether two names lead to one file, which need not be there yet. Any number
// of outputs may go to one terminal, or to the null device.
func Same(a, b string) bool {
	first, firstErr := find(a)
	second, secondErr := find(b)
	switch {
	case firstErr != nil || secondErr != nil:
		return false
	case first.old != nil || second.old != nil:
		return os.SameFile(first.old, second.old) && first.old.Mode()&fs.ModeCharDevice == 0
	case runtime.GOOS == "windows" || runtime.GOOS == "darwin":
		return strings.EqualFold(first.path, second.path)
	}
	return first.path == second.path
}

// destination is where a name leads.
type destination struct {
	path string
	old  fs.FileInfo // nil if there is no file yet
}

// isDevice is true for a pipe too. Neither may be replaced.
func (d destination) isDevice() bool { return d.old != nil && !d.old.Mode().IsRegular() }

// find refuses a file that the user could not read and write in place. Replacing it would
// need only the folder's permission.
func find(name string) (destination, error) {
	old, err := os.Stat(name)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		path, err := followLinks(name)
		return destination{path: path}, err
	case err != nil:
		return destination{}, err
	case old.IsDir():
		return destination{}, errors.New("it is a folder")
	case !old.Mode().IsRegular():
		return destination{name, old}, nil
	case old.Mode()&0o222 == 0:
		return destination{}, errors.New("it is read-only")
	}
	file, err := os.OpenFile(name, os.O_RDWR, 0)
	if err != nil {
		return destination{}, err
	}
	path, err := followLinks(name)
	return destination{path, old}, errors.Join(err, file.Close())
}

// followLinks allows for a last link that leads to no file yet. The name must not lead in a circle.
func followLinks(name string) (string, error) {
	dir, base := filepath.Split(name)
	dir, err := filepath.EvalSymlinks(dir + ".")
	if err != nil {
		return "", err
	}
	path := filepath.Join(dir, base)
	if target, err := os.Readlink(path); err == nil {
		if !filepath.IsAbs(target) {
			target = dir + string(filepath.Separator) + target
		}
		return followLinks(target)
	}
	if filepath.IsAbs(path) {
		return path, nil
	}
	working, err := os.Getwd()
	if err == nil {
		working, err = filepath.EvalSymlinks(working)
	}
	return filepath.Join(working, path), err
}

// temporaryPrefix is the same for each write of one file, so that the next finds what a
// killed one left. The file's own name may be too long to add to.
func (d destination) temporaryPrefix() string {
	return fmt.Sprintf(".npchost-%08x-", crc32.ChecksumIEEE([]byte(filepath.Base(d.path))))
}

func (d destination) createTemporary() (*os.File, error) {
	mode := fs.FileMode(0o666)
	if d.old != nil {
		mode = d.old.Mode().Perm()
	}
	name := filepath.Join(filepath.Dir(d.path), d.temporaryPrefix()+rand.Text()+".tmp")
	return os.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, mode)
}

func (d destination) clearTemporaries() {
	dir := filepath.Dir(d.path)
	entries, _ := os.ReadDir(dir) // what cannot be cleared does no harm
	for _, entry := range entries {
		if strings.HasPrefix(entry.Name(), d.temporaryPrefix()) {
			_ = os.Remove(filepath.Join(dir, entry.Name()))
		}
	}
}

// replace makes its own temporary file, since that of atomic.WriteFile ignores the umask and
// has a name that cannot be told from a user's.
func (d destination) replace(data []byte) error {
	d.clearTemporaries()
	file, err := d.createTemporary()
	if err != nil {
		return err
	}
	defer os.Remove(file.Name())
	if d.old != nil {
		_ = file.Chmod(d.old.Mode().Perm()) // the umask may have narrowed it, and some disks have no modes
	}
	_, err = file.Write(data)
	if err := errors.Join(err, file.Sync(), file.Close()); err != nil {
		return err
	}
	return atomic.ReplaceFile(file.Name(), d.path)
}

func explain(err error) error {
	if err == nil {
		return nil
	}
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		err = pathErr.Err // its path may be the temporary one
	}
	return fmt.Errorf("cannot write the file: %w", err)
}
