// Package scene loads TOML scenes and mods, and gives a [host.Config].
//
// It links no plugin runtime: pass in those that the game wants.
package scene

import (
	"io/fs"
	"slices"
	"time"

	"github.com/npchost/npchost/abi"
	"github.com/npchost/npchost/abi/diag"
	"github.com/npchost/npchost/host"
	"github.com/npchost/npchost/host/internal/markers"
	"github.com/npchost/npchost/host/level"
	"github.com/npchost/npchost/navcore/mesh"
)

// Options says where a scene's files and behaviours come from.
type Options struct {
	// Runtimes compile plugin files, and supply the built-in behaviours.
	Runtimes []abi.Runtime
	// Native holds the game's own behaviours, by name. They replace built-ins, and mods replace them.
	Native host.Plugins
	// Mods lists folders and zips. A later one overrides an earlier one. A plugin file
	// counts as a mod with that one behaviour.
	Mods []string
	// FS holds the scene, its files and the mods. Nil means the disk.
	FS fs.FS
	// ModsOnDisk reads the mods from the disk even though the scene is in FS, as for a
	// game that embeds its scenes. The rest of the disk stays out of the scene's reach.
	ModsOnDisk bool
	// Seed, if not nil, replaces the scene's.
	Seed *uint64
	// Level, if not nil, replaces the scene's [level], as for a game that samples its own
	// terrain.
	Level *level.Map
	// LevelKeys holds keys of [level], as TOML would give them, for a level file that stands for
	// a scene. A [Bundle] does not keep them.
	LevelKeys map[string]any
	// Bake says how a level of triangles is baked.
	Bake host.BakeOptions
	// Rebake passes over a baked navmesh, which may be stale or absent, if the level has a file.
	Rebake bool
	// PluginsAlone lets a plugin file that is in no mod require no other file, as for
	// uploads from strangers that lie in one folder.
	PluginsAlone bool
}

// Scene is a loaded and checked scene. Any number of worlds can start from it, and
// they share its level and compiled plugins.
type Scene struct {
	Library  *Library
	Dialogue Dialogue
	// Warnings holds what is odd in the level but does not stop it loading.
	Warnings []error

	config host.Config
	// loaded is the files and behaviours as they were at the load.
	loaded  *catalogue
	expects []expectation
	// spawned holds the NPCs that cues bring in.
	spawned []host.NPC
	markers markers.Set
	// places says where each NPC, player and marker was written.
	places map[subject]*table
	// givenObjects holds the objects of [Options.Level] as they were at the load.
	givenObjects []packedObject
	// built and sizes are only for a level of triangles.
	built *builtLevel
	sizes []host.BodySize
}

type subject struct{ kind, id string }

// Dialogue holds a scene's settings for package dialogue. Zero means its default.
type Dialogue struct {
	Timeout      time.Duration
	MaxLength    int
	BlockedWords []string
	Lines        map[string][]string // by state
}

// Load reads a scene, or a level file that stands for one. A scene that lies in a mod is
// loaded with it, and reads only that mod and the others. The error joins every
// problem that it finds, each with its file and line, and is a [*LoadError].
func Load(name string, options Options) (*Scene, error) {
	return request{Options: options, scene: &name}.load(newCache())
}

func (r request) load(shared cache) (*Scene, error) {
	found := r.newProblems()
	c := newCatalogue(r.open(shared, found))
	c.readModTemplates()
	s := &Scene{Library: libraryOf(c), config: host.Config{Library: c, Mods: c.modList()}, loaded: c, places: map[subject]*table{}}
	if len(found.list) == 0 {
		(&loader{Scene: s, found: found, baked: map[*mesh.Mesh]bool{}}).load()
	}
	if err := r.allowance.admitLoad(s, len(found.list)); err != nil {
		found.add(diag.In(*r.scene, 0, err))
	}
	if len(found.list) > 0 {
		return nil, &LoadError{Problems: found.sorted(), Paths: c.onDisk()}
	}
	c.earlierLevel = nil // or each load would keep the last one's level alive
	s.Warnings = found.warnings
	return s, nil
}

// LoadError is everything that is wrong with a scene.
type LoadError struct {
	Problems []error
	// Paths is what [Scene.Paths] would have been, as far as the loading got.
	Paths []string
}

// Error gives one problem a line.
func (e *LoadError) Error() string {
	text := ""
	for _, problem := range e.Problems {
		text += "\n" + problem.Error()
	}
	return text[1:]
}

// Unwrap returns the problems.
func (e *LoadError) Unwrap() []error { return e.Problems }

// Config returns the scene ready for [host.New] and [host.Restore]. The caller may set
// its fields, such as Workers and Limits, and append to its lists. What those hold is shared.
// Its library, unlike [Scene.Library], keeps to the files as the scene first read them.
func (s *Scene) Config() host.Config {
	c := s.config
	c.Markers, c.Doors, c.Cues = slices.Clip(c.Markers), slices.Clip(c.Doors), slices.Clip(c.Cues)
	c.NPCs, c.Players, c.Mods = slices.Clip(c.NPCs), slices.Clip(c.Players), slices.Clip(c.Mods)
	return c
}

// NewWorld starts a world from the scene as it is.
func (s *Scene) NewWorld() (*host.World, error) { return host.New(s.config) }

// Locate returns a fault with its files named as the user would type them. A world names
// them from their scene or mod, so that no trace or recording gives away the user's folders.
func (s *Scene) Locate(fault host.Event) host.Event {
	s.loaded.mutex.Lock()
	defer s.loaded.mutex.Unlock()
	if code := s.loaded.compiled[s.loaded.canonical(fault.Plugin)]; code != nil {
		fault.Message, fault.Traceback = code.forUser(fault.Message), code.linesForUser(fault.Traceback)
	}
	return fault
}

// Paths returns the files and folders on disk that the scene was made from, or that
// it looked for. A change to one calls for [Scene.LoadAgain].
func (s *Scene) Paths() []string { return s.loaded.onDisk() }
