package scene

import (
	"io/fs"
	"strings"
)

// folder is what a plugin may read of a root: its own folder or mod.
type folder struct {
	root *root
	dir  string
	// only, unless it is "", is the one file that shows.
	only string
	// note is told of each file that is asked for, by its name in the root.
	note func(name string)
}

func (f folder) admit(name string) error {
	switch {
	case !fs.ValidPath(name) || strings.Contains(name, `\`) || isAbsolute(name):
		return errOutside
	case f.only != "" && name != f.only:
		return fs.ErrNotExist
	}
	return nil
}

func (f folder) Stat(name string) (fs.FileInfo, error) {
	if err := f.admit(name); err != nil {
		return nil, err
	}
	f.note(joinPath(f.dir, name))
	return f.root.stat(f.dir, name)
}

func (f folder) Open(name string) (fs.File, error) {
	if _, err := f.Stat(name); err != nil {
		return nil, err
	}
	return f.root.open(f.dir, name)
}

func (f folder) ReadDir(name string) ([]fs.DirEntry, error) {
	if err := f.admit(name); err != nil {
		return nil, err
	}
	return f.root.list(f.dir, name)
}
