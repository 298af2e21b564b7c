package scene

import (
	"bytes"
	"fmt"
	"io/fs"
	"maps"
	"path"
	"slices"
	"strings"
	"time"
)

// memory is the store of a zip or a bundle. Unlike fstest.MapFS, it finds a folder or a
// missing file without a look at every name.
type memory struct {
	files map[string][]byte
	names []string // sorted, so that a folder's files lie together
}

func newMemory(files map[string][]byte) *memory {
	return &memory{files: files, names: slices.Sorted(maps.Keys(files))}
}

func (m *memory) top(shown string) location { return location{store: m, path: ".", shown: shown} }

func (m *memory) reach(name string) (fs.FS, string) { return m, name }

func (m *memory) reachWithin(dir, inner string) (fs.FS, string) { return m, joinPath(dir, inner) }

// startingWith returns the names that begin with a folder's path and its slash.
func (m *memory) startingWith(prefix string) []string {
	first, _ := slices.BinarySearch(m.names, prefix)
	end, _ := slices.BinarySearch(m.names, prefix+"\xff") // no UTF-8 has this byte
	return m.names[first:end]
}

// checkIsTree refuses what no disk could hold.
func (m *memory) checkIsTree() error {
	for _, name := range m.names {
		if len(m.startingWith(name+"/")) > 0 {
			return fmt.Errorf("it holds %.128q as a file and as a folder", name)
		}
	}
	return nil
}

func folderPrefix(dir string) string { return strings.TrimPrefix(dir+"/", "./") }

func (m *memory) Open(name string) (fs.File, error) {
	if data, isFile := m.files[name]; isFile {
		return newMemoryFile(name, data), nil
	}
	if name != "." && len(m.startingWith(folderPrefix(name))) == 0 {
		return nil, fs.ErrNotExist
	}
	return &memoryFile{name: name, mode: fs.ModeDir}, nil
}

func (m *memory) ReadDir(dir string) ([]fs.DirEntry, error) {
	if _, err := m.Open(dir); err != nil {
		return nil, err
	}
	var entries []fs.DirEntry
	prefix := folderPrefix(dir)
	for names := m.startingWith(prefix); len(names) > 0; {
		child, _, isFolder := strings.Cut(names[0][len(prefix):], "/")
		file, count := newMemoryFile(child, m.files[names[0]]), 1
		if isFolder {
			file.mode, count = fs.ModeDir, max(1, len(m.startingWith(prefix+child+"/")))
		}
		entries, names = append(entries, fs.FileInfoToDirEntry(file)), names[count:]
	}
	slices.SortFunc(entries, func(a, b fs.DirEntry) int { return strings.Compare(a.Name(), b.Name()) })
	return entries, nil
}

// memoryFile is an open file and its description.
type memoryFile struct {
	bytes.Reader
	name string
	mode fs.FileMode
}

func newMemoryFile(name string, data []byte) *memoryFile {
	return &memoryFile{Reader: *bytes.NewReader(data), name: name}
}

func (f *memoryFile) Stat() (fs.FileInfo, error) { return f, nil }
func (f *memoryFile) Close() error               { return nil }
func (f *memoryFile) Name() string               { return path.Base(f.name) }
func (f *memoryFile) Mode() fs.FileMode          { return f.mode }
func (f *memoryFile) ModTime() time.Time         { return time.Time{} }
func (f *memoryFile) IsDir() bool                { return f.mode.IsDir() }
func (f *memoryFile) Sys() any                   { return nil }
