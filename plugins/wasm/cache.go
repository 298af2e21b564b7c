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

	"github.com/tetratelabs/wazero"

	"github.com/npchost/npchost/abi/cachedir"
)

const (
	minCachedModule = 64 << 10 // smaller ones compile faster than a disk answers
	maxCacheBytes   = 512 << 20
	cacheEnding     = ".npccode"
)

// diskCache keeps machine code between runs.
//
// wazero trusts most of what its own cache holds, so it only ever sees a private
// temporary folder. An entry here is the path of wazero's file in that folder, a
// zero byte, and the file.
type diskCache struct{ cachedir.Cache }

func newDiskCache(dir string) diskCache {
	return diskCache{cachedir.Cache{Dir: dir, Ending: cacheEnding, MaxBytes: maxCacheBytes}}
}

// around calls build with the cached code for a module, or saves what it
// compiles. Any trouble with the disk only costs time.
func (c diskCache) around(binary []byte, build func(wazero.RuntimeConfig) error) error {
	config := wazero.NewRuntimeConfig()
	if c.Dir == "" || len(binary) < minCachedModule {
		return build(config)
	}
	private, err := os.MkdirTemp("", "npchost-code-")
	if err != nil {
		return build(config)
	}
	defer os.RemoveAll(private)
	entry := fmt.Sprintf("%x-%s-%s", sha256.Sum256(binary), runtime.GOOS, runtime.GOARCH)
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

// restore unpacks an entry if it is whole, and returns the name of the file that it made.
func (c diskCache) restore(entry, private string) string {
	name, content, _ := bytes.Cut(c.Load(entry), []byte{0})
	file := filepath.Join(private, string(name))
	if !filepath.IsLocal(string(name)) || os.WriteFile(file, content, 0o600) != nil {
		return ""
	}
	return string(name)
}

func (c diskCache) save(entry, private, name string) {
	if content, err := os.ReadFile(filepath.Join(private, name)); err == nil {
		c.Store(entry, slices.Concat([]byte(name), []byte{0}, content))
	}
}
