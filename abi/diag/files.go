package diag

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"math"
	"strings"
)

// ReadFile reads a regular file of at most limit bytes. A larger one is refused
// before it is read. Errors name the file as shown.
func ReadFile(fsys fs.FS, name, shown string, limit int64) ([]byte, error) {
	data, err := readRegular(fsys, name, limit)
	if err == nil {
		return data, nil
	}
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		err = pathErr.Err
	}
	if errors.Is(err, fs.ErrNotExist) {
		return nil, Errorf(shown, 0, "no such file")
	}
	return nil, Errorf(shown, 0, "%v", err)
}

func readRegular(fsys fs.FS, name string, limit int64) ([]byte, error) {
	// Stat comes first because opening a pipe would wait for ever.
	info, err := fs.Stat(fsys, name)
	tooLarge := fmt.Errorf("the file is larger than the limit of %d bytes", limit)
	switch {
	case err != nil:
		return nil, err
	case info.IsDir():
		return nil, errors.New("this is a folder, not a file")
	case !info.Mode().IsRegular():
		return nil, errors.New("this is not a regular file")
	case info.Size() > limit:
		return nil, tooLarge
	}
	file, err := fsys.Open(name)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	data, err := io.ReadAll(io.LimitReader(file, min(limit, math.MaxInt64-1)+1))
	if int64(len(data)) > limit {
		return nil, tooLarge
	}
	return data, err
}

// IsBehaviourFolder reports whether a mod keeps its behaviours in a folder of this name.
func IsBehaviourFolder(name string) bool {
	return strings.EqualFold(name, "behaviours") || strings.EqualFold(name, "behaviors")
}

// BehaviourFolders returns the folders that hold a mod's behaviours, as the mod spells them.
func BehaviourFolders(mod fs.FS) (folders []string, _ error) {
	entries, err := fs.ReadDir(mod, ".")
	for _, entry := range entries {
		if IsBehaviourFolder(entry.Name()) {
			folders = append(folders, entry.Name())
		}
	}
	return folders, err
}
