// Package atomicfile writes a file whole or not at all.
package atomicfile

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/npchost/npchost/abi/diag"
)

// Write replaces a file. After a failure or a crash the old one is still whole.
func Write(name string, data []byte) error {
	target, mode, err := destination(name)
	switch {
	case err != nil:
	case !mode.IsRegular():
		err = os.WriteFile(target, data, 0) // a pipe or a device must not be replaced
	default:
		err = replace(target, data, mode)
	}
	return explain(name, err)
}

// Check says whether Write is likely to work, so that a long run can fail early.
func Check(name string) error {
	target, mode, err := destination(name)
	if err == nil && mode.IsRegular() {
		var file *os.File
		if file, err = temporary(target); err == nil {
			err = errors.Join(file.Close(), os.Remove(file.Name()))
		}
	}
	return explain(name, err)
}

// destination follows links, and returns the mode that the file has or will have.
func destination(name string) (string, fs.FileMode, error) {
	info, err := os.Stat(name)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return name, 0o644, nil
	case err != nil:
		return "", 0, err
	case info.IsDir():
		return "", 0, errors.New("it is a folder")
	case !info.Mode().IsRegular():
		return name, info.Mode(), nil
	}
	target, err := filepath.EvalSymlinks(name)
	return target, info.Mode(), err
}

func temporary(target string) (*os.File, error) {
	return os.CreateTemp(filepath.Dir(target), ".npchost-*.tmp")
}

func replace(target string, data []byte, mode fs.FileMode) error {
	file, err := temporary(target)
	if err != nil {
		return err
	}
	defer os.Remove(file.Name())
	_, err = file.Write(data)
	for _, next := range []error{file.Chmod(mode), file.Sync(), file.Close()} {
		if err == nil {
			err = next
		}
	}
	if err != nil {
		return err
	}
	return os.Rename(file.Name(), target)
}

func explain(name string, err error) error {
	if err == nil {
		return nil
	}
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		err = pathErr.Err // its path is the temporary one
	}
	return diag.Errorf(name, 0, "cannot write the file: %v", err)
}
