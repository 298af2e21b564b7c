package wasm

import (
	"bytes"
	"crypto/sha256"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"time"

	"github.com/tetratelabs/wazero"

	"github.com/npchost/npchost/abi/diag"
)

const (
	minCachedModule = 64 << 10 // smaller ones compile faster than a disk answers
	maxCacheBytes   = 512 << 20
	cacheEnding     = ".npccode"
)

// diskCache keeps machine code between runs.
//
// wazero trusts most of what its own cache holds, so it only ever sees a private
// temporary folder. An entry here is a SHA-256 of its name and the rest, then the
// path of wazero's file in that folder, a zero byte, and the file.
type diskCache struct {
	dir      string
	maxBytes int64
}

// around calls build with the cached code for a module, or saves what it
// compiles. Any trouble with the disk only costs time.
func (c diskCache) around(binary []byte, build func(wazero.RuntimeConfig) error) error {
	config := wazero.NewRuntimeConfig()
	if c.dir == "" || len(binary) < minCachedModule {
		return build(config)
	}
	private, err := os.MkdirTemp("", "npchost-code-")
	if err != nil {
		return build(config)
	}
	defer os.RemoveAll(private)
	entry := fmt.Sprintf("%x-%s-%s%s", sha256.Sum256(binary), runtime.GOOS, runtime.GOARCH, cacheEnding)
	cache, err := wazero.NewCompilationCacheWithDir(private)
	restored := c.restore(entry, private)
	if err != nil || build(config.WithCompilationCache(cache)) != nil {
		return build(config)
	}
	// Another version of wazero, or another processor, makes a file of another name.
	made, _ := fs.Glob(os.DirFS(private), "*/*")
	for _, name := range made {
		if name != restored {
			c.save(entry, private, name)
		}
	}
	return nil
}

func checksum(entry string, content []byte) []byte {
	hash := sha256.New()
	hash.Write([]byte(entry))
	hash.Write(content)
	return hash.Sum(nil)
}

// restore unpacks an entry if it is whole, and returns the name of the file that it made.
func (c diskCache) restore(entry, private string) string {
	data, err := diag.ReadFile(os.DirFS(c.dir), entry, entry, c.maxBytes)
	if err != nil || len(data) < sha256.Size || !bytes.Equal(data[:sha256.Size], checksum(entry, data[sha256.Size:])) {
		return ""
	}
	name, content, _ := bytes.Cut(data[sha256.Size:], []byte{0})
	file := filepath.Join(private, string(name))
	if !filepath.IsLocal(string(name)) || os.WriteFile(file, content, 0o600) != nil {
		return ""
	}
	_ = os.Chtimes(filepath.Join(c.dir, entry), time.Time{}, time.Now()) // so that prune keeps it
	return string(name)
}

func (c diskCache) save(entry, private, name string) {
	content, err := os.ReadFile(filepath.Join(private, name))
	if err != nil || os.MkdirAll(c.dir, 0o700) != nil {
		return
	}
	temporary, err := os.CreateTemp(c.dir, "unfinished-*"+cacheEnding)
	if err != nil {
		return
	}
	defer os.Remove(temporary.Name())
	content = slices.Concat([]byte(name), []byte{0}, content)
	_, err = temporary.Write(append(checksum(entry, content), content...))
	if temporary.Close() == nil && err == nil && os.Rename(temporary.Name(), filepath.Join(c.dir, entry)) == nil {
		c.prune()
	}
}

// prune removes the entries that were used longest ago, since every edit of a plugin adds one.
func (c diskCache) prune() {
	listed, _ := os.ReadDir(c.dir)
	var entries []os.FileInfo
	for _, item := range listed {
		if info, err := item.Info(); err == nil && filepath.Ext(item.Name()) == cacheEnding {
			entries = append(entries, info)
		}
	}
	slices.SortFunc(entries, func(a, b os.FileInfo) int { return b.ModTime().Compare(a.ModTime()) })
	var total int64
	for _, info := range entries {
		if total += info.Size(); total > c.maxBytes {
			_ = os.Remove(filepath.Join(c.dir, info.Name()))
		}
	}
}
