package lua

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"hash"
	"io/fs"
	"maps"
	"path"
	"slices"
	"strings"
	"syscall"

	glua "github.com/yuin/gopher-lua"

	"github.com/npchost/npchost/abi"
	"github.com/npchost/npchost/abi/diag"
	"github.com/npchost/npchost/plugins/lua/internal/compile"
	"github.com/npchost/npchost/plugins/lua/internal/vm"
)

// totalSources is how many files of the largest size a plugin's files may add up to.
const totalSources = 4

// module is a compiled file, and what each of its requires led to.
type module struct {
	chunk     *compile.Chunk
	requires  map[string]requirement
	library   bool // it comes with the runtime, and is not the entry file
	isBuiltIn bool
	// identity is its mod and its file's name, wherever those are installed.
	identity string
}

// requirement is a module, or why there is none.
type requirement struct {
	module  *module
	missing string
}

type location struct {
	source *abi.Source
	file   string
}

// reader finds and compiles one plugin's files. Only Compile has one.
type reader struct {
	runtime *Runtime
	modules []*module
	known   map[location]*module
	places  map[*module]location
	hash    hash.Hash
	bytes   int
}

func newReader(r *Runtime) *reader {
	return &reader{runtime: r, known: map[location]*module{}, places: map[*module]location{}, hash: sha256.New()}
}

func (r *reader) digest() string { return hex.EncodeToString(r.hash.Sum(nil)[:16]) }

// haveOneAuthor reports whether all files but the built-in ones are of one mod or folder.
func (r *reader) haveOneAuthor() bool {
	sources := map[*abi.Source]bool{}
	for mod, at := range r.places {
		if !mod.isBuiltIn {
			sources[at.source] = true
		}
	}
	return len(sources) == 1
}

// read compiles a file once. Its name is the one by which it was first required.
func (r *reader) read(source *abi.Source, file, name string) (*module, *diag.Error) {
	at, limits := location{source, file}, r.runtime.limits
	if known := r.known[at]; known != nil {
		return known, nil
	}
	shown := path.Join(source.Dir, file)
	if source.FS == nil {
		return nil, diag.Errorf(shown, 0, "the source has no file system")
	}
	data, err := diag.ReadFile(source.FS, file, shown, int64(limits.SourceBytes))
	var text string
	if err == nil {
		text, err = diag.DecodeText(shown, data)
	}
	if problem, ok := errors.AsType[*diag.Error](err); ok {
		return nil, problem
	}
	if r.bytes += len(text); len(r.modules) >= limits.Files || r.bytes > totalSources*limits.SourceBytes {
		return nil, diag.Errorf(shown, 0, "the plugin loads more than the limit of %d files or %d bytes",
			limits.Files, totalSources*limits.SourceBytes)
	}
	chunk, problem := compile.Compile(shown, name, text)
	if problem != nil {
		return nil, problem
	}
	fmt.Fprintf(r.hash, "%q %d %s", name, len(text), text)
	mod := &module{chunk: chunk, requires: map[string]requirement{}, library: source.Owner == builtinOwner && len(r.modules) > 0, isBuiltIn: source.Owner == builtinOwner, identity: identityOf(at)}
	r.known[at], r.places[mod], r.modules = mod, at, append(r.modules, mod)
	return mod, nil
}

// find returns the file that a name means to a module.
func (r *reader) find(from location, name string) (location, error) {
	if name == "base" {
		return findBase(from.source)
	}
	file := strings.ReplaceAll(name, ".", "/") + extension
	if abi.CheckName(name) != nil || !fs.ValidPath(file) || strings.ContainsAny(name, `\:`) || strings.HasSuffix(name, ".") {
		return location{}, errors.New(`a module's name is words joined by dots, such as "lib.routes", inside the plugin's own folder`)
	}
	source, folders := from.source, []string{path.Dir(from.file), ".", path.Dir(from.source.File)}
	first, rest, nested := strings.Cut(file, "/")
	if nested && first == "npchost" {
		source, folders, file = r.runtime.builtins, []string{".", "lib"}, rest
	} else if mod := source.Depends[first]; nested && mod != nil && mod.FS != nil {
		source, folders, file = mod, append(behaviourFolders(mod), "."), rest
	}
	tried := candidates(source, folders, file)
	further := slices.Clone(folders)
	if source == from.source { // a library's files name each other from the folder that it was put in
		for dir := path.Dir(path.Dir(from.file)); dir != "."; dir = path.Dir(dir) {
			further = append(further, dir)
		}
	}
	places := slices.Concat(tried, candidates(source, further, strings.TrimSuffix(file, extension)+"/"+initFile), candidates(source, further[len(folders):], file))
	if mod := source.Depends[name]; mod != nil && mod.FS != nil {
		places = append(places, location{mod, initFile})
	}
	if i := slices.IndexFunc(places, location.exists); i >= 0 {
		return places[i], nil
	}
	return location{}, notFound(from, name, tried)
}

const initFile = "init" + extension

func candidates(source *abi.Source, folders []string, file string) (places []location) {
	for _, folder := range folders {
		if at := (location{source, path.Join(folder, file)}); !slices.Contains(places, at) {
			places = append(places, at)
		}
	}
	return places
}

// exists is true too of a file that cannot be read, so that reading it says why.
func (at location) exists() bool {
	_, err := fs.Stat(at.source.FS, at.file)
	return !errors.Is(err, fs.ErrNotExist) && !errors.Is(err, syscall.ENOTDIR)
}

func notFound(from location, name string, tried []location) error {
	var files, others []string
	source := tried[0].source
	for _, at := range tried {
		files, others = append(files, at.file), append(others, neighbours(source.FS, at.file, name)...)
	}
	hint := diag.DidYouMean(name, others)
	if strings.HasSuffix(name, extension) {
		hint = "; leave out " + extension
	} else if first, _, nested := strings.Cut(name, "."); nested && hint == "" && source == from.source {
		hint = "; another mod must be listed in depends or optional_depends, and be loaded" + diag.DidYouMean(first, slices.Collect(maps.Keys(source.Depends)))
	} else if source.Depends[name] != nil {
		hint = fmt.Sprintf("; the mod has no %s, so name one of its files, as in \"%s.NAME\"", initFile, name)
	}
	return fmt.Errorf("there is no file %s%s", strings.Join(files, " or "), hint)
}

func behaviourFolders(mod *abi.Source) []string {
	folders, _ := diag.BehaviourFolders(mod.FS) // the search then says which file is missing
	return folders
}

// neighbours returns the names of the modules in a missing one's folder.
func neighbours(files fs.FS, missing, name string) (names []string) {
	entries, _ := fs.ReadDir(files, path.Dir(missing)) // they only feed a hint
	for _, entry := range entries {
		if other, ok := strings.CutSuffix(entry.Name(), extension); ok {
			names = append(names, name[:strings.LastIndexAny(name, "./")+1]+other)
		}
	}
	return names
}

func findBase(source *abi.Source) (location, error) {
	switch base := source.Base; {
	case base == nil:
		return location{}, errors.New("this file overrides no behaviour")
	case !strings.EqualFold(path.Ext(base.File), extension):
		return location{}, fmt.Errorf("the behaviour that this file overrides, %s, is not written in Lua", cmp.Or(base.File, base.Name))
	default:
		return location{base, base.File}, nil
	}
}

// loader runs a plugin's modules in one VM.
type loader struct {
	m       *vm.VM
	files   *reader // nil when every require is known already
	results map[*module]vm.Value
	running []*module
	param   vm.Value
}

func (l *loader) run(mod *module, args ...vm.Value) vm.Value {
	if value, done := l.results[mod]; done {
		return value
	}
	if start := slices.Index(l.running, mod); start >= 0 {
		var circle []string
		for _, waiting := range l.running[start:] {
			circle = append(circle, path.Base(waiting.chunk.File))
		}
		l.m.Abort("the files require each other in a circle: %s -> %s", strings.Join(circle, " -> "), circle[0])
	}
	if mod.isBuiltIn {
		l.m.AddLibrary(mod.chunk.File)
	}
	l.running = append(l.running, mod)
	defer func() { l.running = l.running[:len(l.running)-1] }()
	value := mod.chunk.Run(l.m, l.m.Func("require", func(m *vm.VM) int { return m.Return(l.requireNamed(mod, m.StringArg(1))) }), args...)
	l.results[mod] = value
	return value
}

func (l *loader) requireNamed(from *module, name string) vm.Value {
	const searchSteps = 5000 // a search reads folders
	m := l.m
	if !m.Loading() {
		m.Fail("require works only while the plugin loads; call it at the top of the file")
	}
	if name == "npchost.param" {
		return l.param
	}
	m.Charge(searchSteps)
	found, known := from.requires[name]
	if !known && l.files != nil {
		found = l.search(from, name)
		from.requires[name] = found
	}
	isStandard := slices.Contains([]string{"_G", "math", "string", "table"}, name)
	if isStandard && (found.module == nil || slices.Contains(l.running, found.module)) {
		return m.Globals.Field(name)
	}
	if found.module == nil {
		m.Fail("cannot require %.128q: %s", name, found.missing)
	}
	if value := l.run(found.module, vm.String(name)); !vm.IsNil(value) {
		return value
	}
	return glua.LTrue
}

func (l *loader) search(from *module, name string) requirement {
	at, err := l.files.find(l.files.places[from], name)
	if err != nil {
		return requirement{missing: err.Error()}
	}
	mod, problem := l.files.read(at.source, at.file, name)
	if problem != nil {
		l.m.AbortWith(problem)
	}
	return requirement{module: mod}
}
