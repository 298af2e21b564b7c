package scene

import (
	"cmp"
	"fmt"
	"maps"
	"path"
	"slices"
	"sync"

	"github.com/npchost/npchost/abi"
	"github.com/npchost/npchost/abi/diag"
	"github.com/npchost/npchost/host"
)

// catalogue is the behaviours of one load. It compiles each once, and never looks at a
// file again, so every world of a scene runs the same code.
type catalogue struct {
	*opening
	// unmodded holds the built-in and the native behaviours, by their folded names.
	unmodded map[string]*entry
	// offered holds the plugin files that the scene names. It is fixed once the scene has loaded.
	offered map[string]bool
	// sceneTemplates is fixed then too. Both are by folded id.
	sceneTemplates, modTemplates map[string]template

	mutex    sync.Mutex
	compiled map[string]*compiled
}

// entry is a behaviour that has been found. It is native code, a built-in, or a file in a root.
type entry struct {
	Origin
	native  abi.Plugin
	runtime abi.Runtime
	builtIn abi.Source
	// file is the entry file's path from dir, which is all that the plugin may read of root.
	root      *root
	dir, file string
	isAlone   bool
	mod       *mod
	// base is the behaviour that this one overrides.
	base *entry
}

func newCatalogue(o *opening) *catalogue {
	c := &catalogue{opening: o, unmodded: map[string]*entry{}, offered: map[string]bool{}, compiled: map[string]*compiled{}}
	c.sceneTemplates, c.modTemplates = map[string]template{}, map[string]template{}
	add := func(e *entry) { c.unmodded[diag.Fold(e.Name)] = e.over(c.unmodded[diag.Fold(e.Name)]) }
	for _, runtime := range o.Runtimes {
		for _, source := range runtime.Builtins() {
			source.Owner = builtInOwner
			add(&entry{Origin: Origin{Name: source.Name, File: path.Join(source.Dir, source.File)}, runtime: runtime, builtIn: source})
		}
	}
	for _, name := range slices.Sorted(maps.Keys(o.Native)) {
		add(&entry{Origin: Origin{Name: name}, native: o.Native[name]})
	}
	return c
}

// over makes an entry override another, which may be nil, and returns it.
func (e *entry) over(base *entry) *entry {
	if base != nil {
		e.base, e.Overrides = base, append(slices.Clone(base.Overrides), base.Mod)
	}
	return e
}

// named returns the last behaviour with a folded name, or nil. Entries are made on demand,
// so that a scene's load takes no longer for the behaviours that it does not use.
func (c *catalogue) named(name string) *entry {
	last := c.unmodded[name]
	for _, m := range c.mods {
		if file, has := m.behaviours[name]; has {
			origin := Origin{Name: stem(file), Mod: m.name, Version: m.version, File: m.root.shown(file)}
			e := &entry{Origin: origin, runtime: c.runtimeFor(file), root: m.root, dir: ".", file: file, isAlone: m.isAlone, mod: m}
			last = e.over(last)
		}
	}
	return last
}

// names returns the folded names of all behaviours, sorted.
func (c *catalogue) names() []string {
	names := slices.Collect(maps.Keys(c.unmodded))
	for _, m := range c.mods {
		names = slices.AppendSeq(names, maps.Keys(m.behaviours))
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// modList is never nil, which to [host.SetLibrary] would mean no change.
func (c *catalogue) modList() []host.Mod {
	list := make([]host.Mod, len(c.mods))
	for i, m := range c.mods {
		list[i] = host.Mod{Name: m.name, Version: m.version}
	}
	return list
}

// canonical returns the one spelling of a behaviour's name or path.
func (c *catalogue) canonical(name string) string {
	if c.isPluginFile(name) {
		return cleanPath(name)
	}
	return diag.Fold(name)
}

// Plugin names files in its errors as a recording may hold them.
func (c *catalogue) Plugin(name string) (abi.Plugin, error) {
	result, _ := c.compile(name)
	return result.plugin, result.err
}

func (c *catalogue) pluginForUser(name string) (abi.Plugin, error) {
	result, _ := c.compile(name)
	return result.result()
}

// compile also reports whether the work was done by this call.
func (c *catalogue) compile(name string) (_ *compiled, isNew bool) {
	name = c.canonical(name)
	c.mutex.Lock()
	defer c.mutex.Unlock()
	if known := c.compiled[name]; known != nil {
		return known, false
	}
	e, err := c.find(name)
	if err == nil {
		err = c.allowance.admitBehaviours(len(c.compiled) + 1)
	}
	if err != nil {
		return &compiled{err: err}, false
	}
	c.compiled[name] = compile(e)
	return c.compiled[name], true
}

// asked returns the behaviours that have been compiled.
func (c *catalogue) asked() []string {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	return slices.Sorted(maps.Keys(c.compiled))
}

func (c *catalogue) find(name string) (*entry, error) {
	if c.isPluginFile(name) {
		return c.findFile(name)
	}
	if e := c.named(name); e != nil {
		return e, nil
	}
	if c.file != "" && !isLocal(cleanPath(name)) {
		return nil, errOutsideScene(name)
	}
	return nil, fmt.Errorf("unknown behaviour %.128q%s", name, c.hintFor(name))
}

func (c *catalogue) hintFor(unknown string) string {
	if len(c.Runtimes) == 0 {
		return "; Options.Runtimes is empty"
	}
	for _, runtime := range c.Runtimes {
		file := cleanPath(unknown + runtime.Extension())
		if c.checkOffered(file) != nil {
			continue
		}
		if _, err := c.home.Stat(file); err == nil {
			return fmt.Sprintf("; did you mean %q?", file)
		}
	}
	hint := diag.DidYouMean(unknown, c.names())
	for _, m := range slices.Backward(c.mods) {
		if len(m.behaviours) == 0 {
			return cmp.Or(hint, fmt.Sprintf("; the mod %q has no file in behaviours/, so it may need building", m.name))
		}
	}
	return hint
}

func (c *catalogue) findFile(name string) (*entry, error) {
	base := c.named(diag.Fold(stem(name)))
	if base != nil && base.mod != nil && base.mod.isTrial {
		return base, nil
	}
	if err := c.checkOffered(name); err != nil {
		return nil, err
	}
	if err := c.home.missing(name); err != nil {
		return nil, err
	}
	return &entry{
		Origin: Origin{Name: stem(name), File: c.home.shown(name)}, runtime: c.runtimeFor(name),
		root: c.home, dir: parentOf(name), file: path.Base(name), isAlone: c.PluginsAlone, base: base,
	}, nil
}

// checkOffered keeps a stranger's save or input to the plugin files that the scene names,
// and those in plain view in its folder.
func (c *catalogue) checkOffered(name string) error {
	if c.file == "" || c.offered[name] {
		return nil
	}
	if c.bundle != nil {
		if _, err := c.home.Stat(name); err == nil {
			return nil // it was on offer when it was packed
		}
	}
	if !isLocal(name) {
		return errOutsideScene(name)
	}
	if err := c.home.top.checkInPlainView(name); err != nil {
		return fmt.Errorf("the scene does not name the behaviour %.128q, and %w", name, err)
	}
	return nil
}

func errOutsideScene(behaviour string) error {
	return fmt.Errorf("the behaviour %.128q is outside the scene's folder, and no [[npc]] or [[template]] names it", behaviour)
}
