// Package wasm runs behaviours that are compiled to WebAssembly.
//
// A module is validated and made to count its own work before wazero compiles
// it, so it can neither hang nor exhaust the game. docs/wasm.md describes the
// binding, and the guest SDKs are under sdk/.
package wasm

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"path"
	"runtime"
	"strings"
	"sync"
	"weak"

	"github.com/tetratelabs/wazero"

	"github.com/npchost/npchost/abi"
	"github.com/npchost/npchost/abi/diag"
	"github.com/npchost/npchost/plugins/wasm/internal/meter"
)

// Options configures a [Runtime].
type Options struct {
	Limits Limits
	// CacheDir, if set, is a folder that keeps the machine code of large modules
	// between runs. It may be missing, damaged, read-only or in use by another
	// process, but whoever can write to it can run code as this one.
	CacheDir string
	// Interpreter makes no machine code, for a process that may not. Results are the same, but
	// handlers are slower, and Limits.CallDepth cannot be raised.
	Interpreter bool
}

// interpreterDepth leaves room, among the 2,000 frames of wazero's interpreter, for those that are not counted.
const interpreterDepth = 1990

// Limits is what a WASM plugin may use. The game sets them, and a zero field
// takes its default. One unit of fuel is about one instruction.
type Limits struct {
	// ModuleBytes is the size of a module's file.
	ModuleBytes int
	// CompileWork is the estimated work of compiling a module, which cannot be
	// interrupted. A unit is roughly a nanosecond. One function may take a quarter.
	CompileWork int64
	// MemoryBytes is the size of a plugin's linear memory in one world.
	MemoryBytes int
	// RecordBytes is the size of one NPC's memory, and of its parameter record.
	RecordBytes int
	// Fuel is the work that one call may do.
	Fuel int64
	// ReserveFuel is how much more a rare heavy call may do, all of which counts toward the
	// plugin's share of a tick. A guest's allocator and collector get three times as much.
	// Each call that runs out halves it for the rest of that tick.
	ReserveFuel int64
	// StartFuel is the work that a module may do to start and describe itself.
	StartFuel int64
	// CallDepth is how deep calls may nest. A large function counts as several.
	CallDepth int
}

func (l Limits) withDefaults() Limits {
	const mostFuel = 1 << 60 // as good as no limit, and sums of it do not overflow
	return Limits{
		ModuleBytes: cmp.Or(l.ModuleBytes, 8<<20),
		CompileWork: cmp.Or(l.CompileWork, meter.DefaultEffort),
		MemoryBytes: cmp.Or(l.MemoryBytes, 64<<20),
		RecordBytes: cmp.Or(l.RecordBytes, 16<<10),
		Fuel:        min(cmp.Or(l.Fuel, 1_000_000), mostFuel),
		ReserveFuel: min(max(cmp.Or(l.ReserveFuel, 30_000_000), 0), mostFuel),
		StartFuel:   min(cmp.Or(l.StartFuel, 50_000_000), mostFuel),
		CallDepth:   cmp.Or(l.CallDepth, interpreterDepth),
	}
}

// Runtime compiles .wasm files. It implements [abi.Runtime].
type Runtime struct {
	limits Limits
	engine engine

	mutex sync.Mutex
	// live holds the code that some plugin still uses, by digest. It is nil after Close.
	live map[string]weak.Pointer[code]
}

var errClosed = errors.New("the WASM runtime is closed")

// New returns a runtime. It costs nothing until it compiles a module.
func New(options Options) *Runtime {
	r := &Runtime{
		limits: options.Limits.withDefaults(),
		engine: newDiskCache(options.CacheDir).around,
		live:   map[string]weak.Pointer[code]{},
	}
	if options.Interpreter {
		r.engine, r.limits.CallDepth = interpret, min(r.limits.CallDepth, interpreterDepth)
	}
	return r
}

// engine calls build with the configuration under which a module is to run.
type engine func(binary []byte, build func(wazero.RuntimeConfig) error) error

func interpret(_ []byte, build func(wazero.RuntimeConfig) error) error {
	return build(wazero.NewRuntimeConfigInterpreter())
}

// Extension returns ".wasm".
func (*Runtime) Extension() string { return ".wasm" }

// Builtins returns nothing: the built-in behaviours are Lua.
func (*Runtime) Builtins() []abi.Source { return nil }

// Compile checks and compiles a module, and runs it once for its manifest. Files
// with the same bytes share machine code, which is freed once nothing uses it.
func (r *Runtime) Compile(source abi.Source) (abi.Plugin, error) {
	file := path.Join(source.Dir, source.File)
	binary, err := diag.ReadFile(source.FS, source.File, file, int64(r.limits.ModuleBytes))
	if err != nil {
		return nil, err
	}
	sum := sha256.Sum256(binary)
	base := path.Base(source.File)
	source.Name = cmp.Or(source.Name, strings.TrimSuffix(base, path.Ext(base)))
	p := &plugin{limits: r.limits, manifest: abi.Manifest{
		ABI:     abi.Version,
		Name:    source.Name,
		Lineage: []string{source.Identity()},
		File:    file,
		Digest:  hex.EncodeToString(sum[:]),
	}}
	if p.code, err = r.codeFor(p.manifest.Digest, binary); err == nil {
		err = p.describe()
	}
	if err != nil {
		return nil, inFile(file, err)
	}
	return p, nil
}

// Close makes Compile fail from now on. Plugins that were compiled keep working,
// and the garbage collector frees each one's code when the last user drops it.
func (r *Runtime) Close() error {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	r.live = nil
	return nil
}

func (r *Runtime) codeFor(digest string, binary []byte) (*code, error) {
	r.mutex.Lock()
	closed, known := r.live == nil, r.live[digest].Value()
	r.mutex.Unlock()
	if closed {
		return nil, errClosed
	}
	if known != nil {
		return known, nil
	}
	c, err := compile(binary, r.limits, r.engine)
	if err != nil {
		return nil, err
	}
	r.mutex.Lock()
	defer r.mutex.Unlock()
	if r.live != nil {
		r.live[digest] = weak.Make(c)
		runtime.AddCleanup(c, r.forget, digest)
	}
	return c, nil
}

func (r *Runtime) forget(digest string) {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	if r.live[digest].Value() == nil {
		delete(r.live, digest)
	}
}

// inFile gives a file to each problem in err. A lone one stays a plain [*diag.Error].
func inFile(file string, err error) error {
	err = diag.In(file, 0, err)
	if problems := diag.Split(err); len(problems) == 1 {
		return problems[0]
	}
	return err
}
