package scene

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"

	"github.com/npchost/npchost/abi"
	"github.com/npchost/npchost/abi/diag"
)

// compiled is the outcome of compiling a behaviour, and the files that went into it.
type compiled struct {
	plugin abi.Plugin
	err    error
	// depends holds one source for each mod, since a runtime tells them apart by address.
	depends map[*mod]*abi.Source

	mutex sync.Mutex
	files map[rootFile]bool
}

type rootFile struct {
	root *root
	name string
}

func compile(e *entry) *compiled {
	c := &compiled{plugin: e.native, depends: map[*mod]*abi.Source{}, files: map[rootFile]bool{}}
	if e.runtime != nil {
		c.plugin, c.err = e.runtime.Compile(*c.sourceOf(e))
	} else if e.native == nil {
		c.err = fmt.Errorf("the native behaviour %q is nil", e.Name)
	}
	return c
}

// sourceOf returns nil for native code, which nothing can require.
func (c *compiled) sourceOf(e *entry) *abi.Source {
	if e == nil || e.runtime == nil {
		return nil
	}
	source := e.builtIn
	if e.root != nil {
		files := folder{root: e.root, dir: e.dir}
		if e.isAlone {
			files.only = e.file
		}
		source = c.sourceIn(files, e.mod)
		source.Name, source.File = e.Name, e.file
	}
	source.Base = c.sourceOf(e.base)
	return &source
}

// sourceIn returns a source with no entry file. The mod may be nil.
func (c *compiled) sourceIn(files folder, m *mod) abi.Source {
	files.note = func(name string) {
		c.mutex.Lock()
		defer c.mutex.Unlock()
		c.files[rootFile{files.root, name}] = true
	}
	source := abi.Source{Owner: m.owner(), FS: files, Dir: files.root.labelled(files.dir)}
	if m == nil {
		return source
	}
	source.Depends = map[string]*abi.Source{}
	for name, needed := range m.needs {
		if c.depends[needed] == nil {
			c.depends[needed] = &abi.Source{} // first, since optional dependencies may lead back here
			*c.depends[needed] = c.sourceIn(wholeOf(needed.root), needed)
		}
		source.Depends[name] = c.depends[needed]
	}
	return source
}

// asked returns the files that the runtime read or looked for.
func (c *compiled) asked() []rootFile {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	return slices.Collect(maps.Keys(c.files))
}

func (c *compiled) hasChanged() bool {
	return slices.ContainsFunc(c.asked(), func(file rootFile) bool { return file.root.hasChanged(file.name) })
}

// forUser rewrites the file that a message starts with as the user would type it. A name
// that fits two files stays as it is.
func (c *compiled) forUser(message string) string {
	rewritten := map[string]bool{}
	for _, file := range c.asked() {
		rest, isNamed := strings.CutPrefix(message, file.root.labelled(file.name))
		if seen, _ := file.root.recall(file.name); isNamed && (rest == "" || rest[0] == ':') && (seen.isRead || seen.stamp != "") {
			rewritten[file.root.shown(file.name)+rest] = true
		}
	}
	if len(rewritten) != 1 {
		return message
	}
	return slices.Collect(maps.Keys(rewritten))[0]
}

func (c *compiled) linesForUser(lines []string) []string {
	lines = slices.Clone(lines)
	for i, line := range lines {
		lines[i] = c.forUser(line)
	}
	return lines
}

func (c *compiled) located(problem *diag.Error) *diag.Error {
	moved := *problem
	moved.File, moved.Traceback = c.forUser(problem.File), c.linesForUser(problem.Traceback)
	return &moved
}

// result returns the plugin, or an error that names files as the user would type them.
func (c *compiled) result() (abi.Plugin, error) {
	if c.err == nil {
		return c.plugin, nil
	}
	parts := diag.Split(c.err)
	for i, part := range parts {
		if placed, ok := errors.AsType[*diag.Error](part); ok {
			parts[i] = c.located(placed)
		}
	}
	return nil, errors.Join(parts...)
}
