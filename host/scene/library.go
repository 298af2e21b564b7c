package scene

import (
	"fmt"
	"slices"
	"sync/atomic"

	"github.com/npchost/npchost/abi"
	"github.com/npchost/npchost/abi/diag"
	"github.com/npchost/npchost/host"
)

// Library finds behaviours: the runtimes' built-ins, the game's own, then each mod's in turn, and
// plugin files by their path. It compiles each when first asked, and again once its files
// have changed. It is safe for concurrent use.
type Library struct {
	latest atomic.Pointer[catalogue]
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
	c, err := request{Options: options}.catalogue(newCache())
	if err != nil {
		return nil, err
	}
	return libraryOf(c), nil
}

func (r request) catalogue(shared cache) (*catalogue, error) {
	found := r.newProblems()
	c := newCatalogue(r.open(shared, found))
	c.readModTemplates()
	return c, found.err()
}

func libraryOf(c *catalogue) *Library {
	l := &Library{}
	l.latest.Store(c)
	return l
}

// List returns the named behaviours, sorted by name.
func (l *Library) List() []Origin {
	var list []Origin
	c := l.latest.Load()
	for _, name := range c.names() {
		list = append(list, c.named(name).Origin)
	}
	return list
}

// Mods returns the mods in order, for [host.Config.Mods]. A loose file has its file's name and no version.
func (l *Library) Mods() []host.Mod { return l.latest.Load().modList() }

// Origin says where [Library.Plugin] finds a behaviour, without compiling it.
func (l *Library) Origin(name string) (Origin, error) {
	c := l.latest.Load()
	e, err := c.find(c.canonical(name))
	if err != nil {
		return Origin{}, err
	}
	return e.Origin, nil
}

// PluginForSave is [Library.Plugin] for a name that a save gives. A plugin file must be one
// that the game has asked for, or lie in plain view where the paths start from.
func (l *Library) PluginForSave(name string) (abi.Plugin, error) {
	c := l.latest.Load()
	if file := c.canonical(name); c.file == "" && c.isPluginFile(name) && !slices.Contains(c.asked(), file) {
		if !isLocal(file) {
			return nil, fmt.Errorf("the behaviour %.128q is outside the game's folder, and the game has not asked for it", name)
		}
		if err := c.home.top.checkInPlainView(file); err != nil {
			return nil, fmt.Errorf("the game has not asked for the behaviour %.128q, and %w", name, err)
		}
	}
	return l.Plugin(name)
}

// Plugin returns the behaviour with a name, in any letter case, or in a plugin file, as
// its files are now.
func (l *Library) Plugin(name string) (abi.Plugin, error) {
	old := l.latest.Load()
	result, isNew := old.compile(name)
	// The mods are looked at only for a name that comes again, or listing them all would take quadratic time.
	if !result.hasChanged() && (isNew || !old.modsHaveChanged()) {
		return result.result()
	}
	next, err := old.catalogue(newCache())
	if err != nil {
		return nil, err
	}
	next.offered, next.sceneTemplates = old.offered, old.sceneTemplates
	l.latest.CompareAndSwap(old, next)
	result, _ = next.compile(name)
	return result.result()
}

// Lint returns the lines of a behaviour that will fault if they run, and those that work but
// hardly as their author meant. Both are empty if it does not load.
func (l *Library) Lint(name string) (mistakes, warnings []error) {
	result, _ := l.latest.Load().compile(name)
	forUser := func(problems []*diag.Error) (located []error) {
		for _, problem := range problems {
			located = append(located, result.located(problem))
		}
		return located
	}
	if linter, ok := result.plugin.(abi.Linter); ok {
		mistakes = forUser(linter.Lint())
	}
	if warner, ok := result.plugin.(abi.Warner); ok {
		warnings = forUser(warner.Warnings())
	}
	return mistakes, warnings
}
