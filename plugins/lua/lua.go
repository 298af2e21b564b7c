// Package lua runs behaviours written in Lua 5.1, in a sandbox that bounds their
// work and memory and makes them repeatable. docs/lua.md is the manual.
package lua

import (
	"cmp"
	"embed"
	"io/fs"
	"reflect"
	"strings"
	"sync"

	"github.com/npchost/npchost/abi"
	"github.com/npchost/npchost/abi/diag"
	"github.com/npchost/npchost/plugins/lua/internal/memory"
	"github.com/npchost/npchost/plugins/lua/internal/vm"
)

//go:embed builtin/*.lua builtin/lib/*.lua
var builtinFiles embed.FS

//go:embed npchost.d.lua
var annotations string

const (
	extension    = ".lua"
	builtinDir   = "builtin"
	builtinOwner = "npchost"
)

// Annotations returns a file that teaches the Lua language server the API.
func Annotations() string { return annotations }

// Limits bounds what a script may use. A zero field takes its default.
type Limits struct {
	// SourceBytes bounds one file, and Files how many files a plugin loads.
	SourceBytes, Files int
	// Instructions bounds one handler call, charges for library work included.
	// LoadInstructions bounds the top level of all of a plugin's files.
	Instructions, LoadInstructions int
	// CallBytes bounds what one handler call allocates, and LoadBytes what loading does.
	CallBytes, LoadBytes int
	// CallDepth bounds how deep calls nest.
	CallDepth int
	// StringBytes bounds a string that a script makes.
	StringBytes int
	// MemoryBytes bounds one NPC's memory.
	MemoryBytes int
	// PluginBytes bounds all of a plugin's memories in one world, and each of its
	// NPCs adds PluginBytesPerNPC to that.
	PluginBytes, PluginBytesPerNPC int
}

func (l Limits) withDefaults() Limits {
	return Limits{
		SourceBytes:       cmp.Or(l.SourceBytes, 256<<10),
		Files:             cmp.Or(l.Files, 64),
		Instructions:      cmp.Or(l.Instructions, 200_000),
		LoadInstructions:  cmp.Or(l.LoadInstructions, 5_000_000),
		CallBytes:         cmp.Or(l.CallBytes, 2<<20),
		LoadBytes:         cmp.Or(l.LoadBytes, 16<<20),
		CallDepth:         cmp.Or(l.CallDepth, 200),
		StringBytes:       cmp.Or(l.StringBytes, 64<<10),
		MemoryBytes:       cmp.Or(l.MemoryBytes, 256<<10),
		PluginBytes:       cmp.Or(l.PluginBytes, 32<<20),
		PluginBytesPerNPC: cmp.Or(l.PluginBytesPerNPC, 4<<10),
	}
}

// Options configures a [Runtime]. The zero value is ready to use.
type Options struct {
	Limits Limits
}

// Runtime compiles Lua behaviours. It is safe for concurrent use.
type Runtime struct {
	limits    Limits
	builtins  *abi.Source
	unmetered bool // the baseline of the metering benchmark
}

var _ abi.Runtime = (*Runtime)(nil)

// New returns a runtime.
func New(options Options) *Runtime {
	files, _ := fs.Sub(builtinFiles, builtinDir) // fails only for a malformed name
	return &Runtime{limits: options.Limits.withDefaults(), builtins: &abi.Source{Owner: builtinOwner, FS: files, Dir: builtinDir}}
}

// Extension returns ".lua".
func (r *Runtime) Extension() string { return extension }

// Builtins returns the behaviours that come with the runtime, sorted by name.
func (r *Runtime) Builtins() []abi.Source {
	files, _ := fs.Glob(r.builtins.FS, "*"+extension) // fails only for a malformed pattern
	sources := make([]abi.Source, len(files))
	for i, file := range files {
		sources[i] = abi.Source{Name: strings.TrimSuffix(file, extension), Owner: builtinOwner, FS: r.builtins.FS, File: file, Dir: builtinDir}
	}
	return sources
}

// Compile reads a behaviour and the files that it requires, runs their top level
// and checks the result. Each problem in the error is a [*diag.Error].
func (r *Runtime) Compile(source abi.Source) (abi.Plugin, error) {
	for field, value := range reflect.ValueOf(r.limits).Fields() {
		if value.Int() < 0 {
			return nil, diag.Errorf(source.File, 0, "the game's Lua limit %s is below 0", field.Name)
		}
	}
	files := newReader(r)
	entry, problem := files.read(&source, source.File, "")
	if problem != nil {
		return nil, problem
	}
	p := &plugin{runtime: r, entry: entry}
	first, problem := p.load(files, nil, nil)
	if problem != nil {
		return nil, problem
	}
	p.modules, p.survey = files.modules, sync.OnceValue(p.readCode)
	p.hasOneAuthor = files.haveOneAuthor()
	p.routines = sync.OnceValue(p.readRoutines)
	p.manifest = &abi.Manifest{
		Name:    nameOf(source),
		File:    entry.chunk.File,
		Digest:  files.digest(),
		Lineage: lineage(files, first.results),
	}
	if err := describe(first, files.modules); err != nil {
		return nil, diag.In(entry.chunk.File, 0, err)
	}
	return p, nil
}

// plugin is a compiled behaviour. Loading is repeatable, so each instance runs
// the same files to the same result.
type plugin struct {
	runtime  *Runtime
	entry    *module
	modules  []*module
	survey   func() *survey
	routines func() *memory.Routines
	manifest *abi.Manifest
	// handlers holds the functions that get the npc first, and handledNames the names that have one of their own.
	handlers     map[*vm.Info]bool
	handledNames []string
	warnings     []*diag.Error // those that loading found
	hasOneAuthor bool
}

func (p *plugin) Manifest() *abi.Manifest { return p.manifest }

func (p *plugin) NewInstance(options abi.InstanceOptions) (abi.Instance, error) {
	in, problem := p.load(nil, options.Log, options.Ran)
	if problem != nil {
		return nil, problem
	}
	in.prepare()
	return in, nil
}
