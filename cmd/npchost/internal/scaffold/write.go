package scaffold

import (
	"errors"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"github.com/npchost/npchost/abi/diag"
)

// Write puts the mod's files in a folder, which it makes if need be. It overwrites
// nothing, and after a failure it removes all that it made.
func (m *Mod) Write(dir string) error {
	names := slices.Sorted(maps.Keys(m.files))
	var taken []error
	for _, name := range names {
		file := filepath.Join(dir, name)
		if _, err := os.Lstat(file); err == nil {
			taken = append(taken, diag.Errorf(file, 0, "it exists already"))
		}
	}
	if len(taken) > 0 {
		return errors.Join(append(taken, errors.New("nothing was written; choose another folder"))...)
	}
	var w writer
	for _, name := range names {
		if err := w.file(filepath.Join(dir, name), m.files[name]); err != nil {
			if failed, ok := errors.AsType[*fs.PathError](err); ok {
				err = diag.Errorf(failed.Path, 0, "cannot make it: %v", failed.Err)
			}
			return errors.Join(err, w.undo())
		}
	}
	return nil
}

// writer remembers the files and folders that it has made.
type writer struct{ made []string }

func (w *writer) folder(dir string) error {
	switch info, err := os.Stat(dir); {
	case err == nil && !info.IsDir():
		return diag.Errorf(dir, 0, "it is a file, where a folder is needed")
	case err == nil || dir == filepath.Dir(dir):
		return err
	}
	if err := w.folder(filepath.Dir(dir)); err != nil {
		return err
	}
	if err := os.Mkdir(dir, 0o777); err != nil {
		return err
	}
	w.made = append(w.made, dir)
	return nil
}

func (w *writer) file(name, text string) error {
	if err := w.folder(filepath.Dir(name)); err != nil {
		return err
	}
	mode := fs.FileMode(0o666)
	if filepath.Base(name) == BuildFile {
		mode = 0o777
	}
	file, err := os.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, mode)
	if err != nil {
		return err
	}
	w.made = append(w.made, name)
	_, err = file.WriteString(text)
	return errors.Join(err, file.Close())
}

func (w *writer) undo() (err error) {
	for _, name := range slices.Backward(w.made) {
		err = errors.Join(err, os.Remove(name))
	}
	return err
}
