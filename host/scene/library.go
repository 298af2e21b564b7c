package scene

import (
	"errors"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/npchost/npchost/abi"
	"github.com/npchost/npchost/abi/diag"
)

// Library finds behaviours: the runtimes' built-ins, the game's own, then each mod's in turn, and
// plugin files by their path. It compiles each once, when first asked, and is safe
// for concurrent use.
type Library struct {
	files    *files
	dir      string // where plugin files' paths start
	runtimes []abi.Runtime
	named    map[string]*entry
	// emptyMod is a mod with no behaviours, as one is before its first build.
	emptyMod string

	mutex    sync.Mutex
	compiled map[string]compiled
}

type compiled struct {
	plugin abi.Plugin
	err    error
}

type entry struct {
	Origin
	source  abi.Source
	runtime abi.Runtime
	native  abi.Plugin // in place of those two
	isTrial bool
}

func (e *entry) compile() (abi.Plugin, error) {
	switch {
	case e.runtime != nil:
		return e.runtime.Compile(e.source)
	case e.native == nil:
		return nil, fmt.Errorf("the native behaviour %q is nil", e.Name)
	}
	return e.native, nil
}

// asBase returns what a file that overrides this one can require.
func (e *entry) asBase() *abi.Source {
	if e.runtime == nil {
		return nil
	}
	return &e.source
}

// Origin says where a behaviour comes from.
type Origin struct {
	Name string
	// Mod and Version are those of the mod that supplies it, or "" if no mod does.
	Mod, Version string
	// File is its entry file, as messages name it, or "" for native code.
	File string
	// Overrides lists the earlier mods that had one of this name, with "" for the built-in.
	Overrides []string
}

// NewLibrary loads the mods of the options. Plugin files are found as the paths in
// the options are.
func NewLibrary(options Options) (*Library, error) {
	files, err := newFiles(options)
	if err != nil {
		return nil, err
	}
	var found problems
	l := newLibrary(files, files.dir, options, nil, &found)
	return l, found.err()
}

func newLibrary(files *files, dir string, options Options, trials []*mod, found *problems) *Library {
	l := &Library{files: files, dir: dir, runtimes: options.Runtimes, named: map[string]*entry{}, compiled: map[string]compiled{}}
	for _, runtime := range l.runtimes {
		for _, source := range runtime.Builtins() {
			l.add(&entry{Origin: Origin{Name: source.Name}, source: source, runtime: runtime})
		}
	}
	for _, name := range slices.Sorted(maps.Keys(options.Native)) {
		l.add(&entry{Origin: Origin{Name: name}, native: options.Native[name]})
	}
	mods := readMods(files, options, found)
	for _, trial := range trials {
		trial.isTrial = true
		if index := slices.IndexFunc(mods, func(m *mod) bool { return m.name == trial.name }); index >= 0 {
			mods[index] = trial
		} else {
			mods = append(mods, trial)
		}
	}
	for _, m := range inOrder(mods, found) {
		l.addMod(m, found)
	}
	return l
}

func (l *Library) addMod(m *mod, found *problems) {
	if len(m.behaviours) == 0 {
		l.emptyMod = m.name
	}
	for _, file := range m.behaviours {
		runtime := runtimeFor(l.runtimes, file)
		if runtime == nil {
			continue
		}
		source := m.root
		source.File, source.Name = file, stem(file)
		if other := l.named[diag.Fold(source.Name)]; other != nil && other.Mod == m.name && other.source.Dir == source.Dir {
			found.add(diag.Errorf(path.Join(source.Dir, file), 0, "the mod has %s too; keep one", other.source.File))
			continue
		}
		l.add(&entry{Origin: Origin{Name: source.Name, Mod: m.name, Version: m.version}, source: source, runtime: runtime, isTrial: m.isTrial})
	}
}

func (l *Library) add(e *entry) {
	e.File = path.Join(e.source.Dir, e.source.File)
	if base := l.named[diag.Fold(e.Name)]; base != nil {
		e.source.Base, e.Overrides = base.asBase(), append(slices.Clone(base.Overrides), base.Mod)
	}
	l.named[diag.Fold(e.Name)] = e
}

func stem(file string) string { return strings.TrimSuffix(path.Base(file), path.Ext(file)) }

func runtimeFor(runtimes []abi.Runtime, file string) abi.Runtime {
	for _, runtime := range runtimes {
		if strings.EqualFold(path.Ext(file), runtime.Extension()) {
			return runtime
		}
	}
	return nil
}

func (l *Library) isPluginFile(file string) bool { return runtimeFor(l.runtimes, file) != nil }

// List returns the named behaviours, sorted by name.
func (l *Library) List() []Origin {
	var list []Origin
	for _, name := range slices.Sorted(maps.Keys(l.named)) {
		list = append(list, l.named[name].Origin)
	}
	return list
}

// Origin says where [Library.Plugin] finds a behaviour, without compiling it.
func (l *Library) Origin(name string) (Origin, error) {
	e, err := l.find(l.canonical(name))
	if err != nil {
		return Origin{}, err
	}
	return e.Origin, nil
}

// canonical returns the one spelling of a behaviour's name or path.
func (l *Library) canonical(name string) string {
	if l.isPluginFile(name) {
		return path.Clean(strings.ReplaceAll(name, `\`, "/"))
	}
	return diag.Fold(name)
}

// Plugin returns the behaviour with a name, in any letter case, or in a plugin file.
func (l *Library) Plugin(name string) (abi.Plugin, error) {
	name = l.canonical(name)
	l.mutex.Lock()
	defer l.mutex.Unlock()
	result, known := l.compiled[name]
	if !known {
		e, err := l.find(name)
		if err != nil {
			return nil, err
		}
		result.plugin, result.err = e.compile()
		l.compiled[name] = result
	}
	return result.plugin, result.err
}

// asked returns the behaviours that have been compiled.
func (l *Library) asked() []string {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	return slices.Sorted(maps.Keys(l.compiled))
}

func (l *Library) find(name string) (*entry, error) {
	if runtime := runtimeFor(l.runtimes, name); runtime != nil {
		file := l.files.join(l.dir, name)
		if _, err := l.files.Stat(file); err != nil {
			if errors.Is(err, errOutside) {
				return nil, fmt.Errorf("%s: %w", name, err)
			}
			return nil, fmt.Errorf("there is no file %s%s", l.files.shown(file), l.files.similar(file))
		}
		dir := path.Dir(file)
		source := abi.Source{Name: stem(file), FS: folder{l.files, dir}, File: path.Base(file), Dir: l.files.shown(dir)}
		if base := l.named[diag.Fold(source.Name)]; base != nil && base.isTrial {
			return base, nil
		} else if base != nil {
			source.Base = base.asBase()
		}
		return &entry{Origin: Origin{Name: source.Name, File: l.files.shown(file)}, source: source, runtime: runtime}, nil
	}
	if e := l.named[name]; e != nil {
		return e, nil
	}
	hint := diag.DidYouMean(name, slices.Collect(maps.Keys(l.named)))
	if hint == "" && l.emptyMod != "" {
		hint = fmt.Sprintf("; the mod %q has no file in behaviours/, so it may need building", l.emptyMod)
	}
	if len(l.runtimes) == 0 {
		hint = "; Options.Runtimes is empty"
	}
	for _, runtime := range l.runtimes {
		if _, err := l.files.Stat(l.files.join(l.dir, name+runtime.Extension())); err == nil {
			hint = fmt.Sprintf("; did you mean %q?", name+runtime.Extension())
		}
	}
	return nil, fmt.Errorf("unknown behaviour %.128q%s", name, hint)
}

// similar suggests a file beside a missing one.
func (f *files) similar(missing string) string {
	entries, _ := f.ReadDir(path.Dir(missing)) // with no folder there is nothing to suggest
	names := make([]string, len(entries))
	for i, entry := range entries {
		names[i] = entry.Name()
	}
	return diag.DidYouMean(path.Base(missing), names)
}
