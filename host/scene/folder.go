package scene

import (
	"fmt"
	"io/fs"
	"path"
	"path/filepath"
	"strings"
	"testing/fstest"
)

// folder is a plugin's or a mod's own part of the tree. No link leads out of it.
type folder struct {
	files *files
	dir   string
}

// resolve follows the symbolic links in a name, as long as they stay inside.
func (d folder) resolve(name string) (string, error) {
	const mostLinks = 32
	done, rest := ".", strings.Split(name, "/")
	for links := 0; len(rest) > 0; {
		next := path.Join(done, rest[0])
		if rest = rest[1:]; !fs.ValidPath(next) || strings.Contains(next, `\`) {
			return "", errOutside
		}
		full := path.Join(d.dir, next)
		if info, err := fs.Lstat(d.files.tree, full); err != nil || next == "." || info.Mode()&(fs.ModeSymlink|fs.ModeIrregular) == 0 {
			done = next
			continue
		}
		target, err := fs.ReadLink(d.files.tree, full)
		if links++; err != nil || links > mostLinks || filepath.IsAbs(target) || path.IsAbs(filepath.ToSlash(target)) {
			return "", fmt.Errorf("it is a symbolic link, and %w", errOutside)
		}
		rest = append(strings.Split(filepath.ToSlash(target), "/"), rest...)
	}
	return path.Join(d.dir, done), nil
}

func (d folder) Stat(name string) (fs.FileInfo, error) {
	resolved, err := d.resolve(name)
	if err != nil {
		return nil, err
	}
	return d.files.Stat(resolved)
}

func (d folder) ReadDir(name string) ([]fs.DirEntry, error) {
	resolved, err := d.resolve(name)
	if err != nil {
		return nil, err
	}
	return d.files.ReadDir(resolved)
}

func (d folder) Open(name string) (fs.File, error) {
	resolved, err := d.resolve(name)
	if err != nil {
		return nil, err
	}
	return d.files.openAs(resolved, path.Join(d.dir, name))
}

// mountPoint is where an embedded tree appears among the disk's folders.
const mountPoint = "(embedded)"

// mounted is the disk with an embedded tree in it, so that one tree holds a scene
// and its mods. Of the disk, only the mods show.
type mounted struct {
	disk, embedded fs.FS
	mods           []string
}

func (m mounted) pick(name string) (fs.FS, string) {
	if rest, inside := strings.CutPrefix(name+"/", mountPoint+"/"); inside {
		return m.embedded, path.Clean(rest)
	}
	for _, mod := range m.mods {
		if mod == "." || strings.HasPrefix(name+"/", mod+"/") {
			return m.disk, name
		}
	}
	return fstest.MapFS{}, name
}

func (m mounted) Open(name string) (fs.File, error) {
	tree, name := m.pick(name)
	return tree.Open(name)
}

func (m mounted) Stat(name string) (fs.FileInfo, error) { return fs.Stat(m.pick(name)) }

func (m mounted) Lstat(name string) (fs.FileInfo, error) { return fs.Lstat(m.pick(name)) }

func (m mounted) ReadLink(name string) (string, error) { return fs.ReadLink(m.pick(name)) }
