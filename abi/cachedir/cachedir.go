// Package cachedir keeps what is slow to make in a folder between runs. Any trouble with the
// disk only costs time.
package cachedir

import (
	"bytes"
	"crypto/sha256"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/npchost/npchost/abi/diag"
)

// Cache is the files with one ending in a folder. Each is a SHA-256 of its name and the rest,
// and then the rest.
type Cache struct {
	Dir, Ending string
	MaxBytes    int64
}

func checksum(entry string, content []byte) []byte {
	hash := sha256.New()
	hash.Write([]byte(entry))
	hash.Write(content)
	return hash.Sum(nil)
}

// Load returns nil unless the entry is there and whole.
func (c Cache) Load(key string) []byte {
	entry := key + c.Ending
	data, err := diag.ReadFile(os.DirFS(c.Dir), entry, entry, c.MaxBytes)
	if err != nil || len(data) < sha256.Size || !bytes.Equal(data[:sha256.Size], checksum(entry, data[sha256.Size:])) {
		return nil
	}
	_ = os.Chtimes(filepath.Join(c.Dir, entry), time.Time{}, time.Now()) // so that prune keeps it
	return data[sha256.Size:]
}

// Store adds an entry, which no reader sees before it is whole.
func (c Cache) Store(key string, content []byte) {
	if os.MkdirAll(c.Dir, 0o700) != nil {
		return
	}
	temporary, err := os.CreateTemp(c.Dir, "unfinished-*"+c.Ending)
	if err != nil {
		return
	}
	defer os.Remove(temporary.Name())
	entry := key + c.Ending
	_, err = temporary.Write(append(checksum(entry, content), content...))
	if temporary.Close() == nil && err == nil && os.Rename(temporary.Name(), filepath.Join(c.Dir, entry)) == nil {
		c.prune()
	}
}

// prune removes the entries that were used longest ago, since every edit adds one.
func (c Cache) prune() {
	listed, _ := os.ReadDir(c.Dir)
	var entries []os.FileInfo
	for _, item := range listed {
		if info, err := item.Info(); err == nil && filepath.Ext(item.Name()) == c.Ending {
			entries = append(entries, info)
		}
	}
	slices.SortFunc(entries, func(a, b os.FileInfo) int { return b.ModTime().Compare(a.ModTime()) })
	var total int64
	for _, info := range entries {
		if total += info.Size(); total > c.MaxBytes {
			_ = os.Remove(filepath.Join(c.Dir, info.Name()))
		}
	}
}
