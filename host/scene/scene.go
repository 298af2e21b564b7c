// Package scene loads TOML scenes and mods, and gives a [host.Config].
//
// It links no plugin runtime: pass in those that the game wants.
package scene

import (
	"io/fs"
	"path"
	"testing/fstest"
	"time"

	"github.com/npchost/npchost/abi"
	"github.com/npchost/npchost/host"
	"github.com/npchost/npchost/host/level"
)

// Options says where a scene's files and behaviours come from.
type Options struct {
	// Runtimes compile plugin files, and supply the built-in behaviours.
	Runtimes []abi.Runtime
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
	// terrain. A [Bundle] does not hold it, so give it to [Bundle.Load] again.
	Level *level.Map

	dir, modDir string // of a bundle
}

// Scene is a loaded and checked scene. Any number of worlds can start from it, and
// they share its level and compiled plugins.
type Scene struct {
	// Config is ready for [host.New] and [host.Restore].
	Config   host.Config
	Library  *Library
	Dialogue Dialogue
	// Warnings holds what is odd in the level but does not stop it loading.
	Warnings []error

	path    string
	options Options
	files   *files
	expects []expectation
	markers host.Markers
	// places says where each NPC, player and marker was written.
	places map[subject]*table
}

type subject struct{ kind, id string }

// Dialogue holds a scene's settings for package dialogue. Zero means its default.
type Dialogue struct {
	Timeout      time.Duration
	MaxLength    int
	BlockedWords []string
	Lines        map[string][]string // by state
}

// Load reads a scene, or a level file that stands for one. The error joins every
// problem that it finds, each with its file and line, and is a [*LoadError].
func Load(name string, options Options) (*Scene, error) { return load(name, options, nil) }

// load takes mods that come from elsewhere than the scene, to try on top of its own.
func load(name string, options Options, trials []*mod) (*Scene, error) {
	files, err := newFiles(options)
	if err != nil {
		return nil, err
	}
	s := &Scene{path: name, options: options, files: files, places: map[subject]*table{}}
	name = files.join(files.dir, name)
	l := loader{Scene: s, dir: path.Dir(name)}
	if s.Library = newLibrary(files, l.dir, options, trials, &l.found); len(l.found.list) == 0 {
		s.Config.Library = s.Library
		l.load(name)
	}
	if len(l.found.list) > 0 {
		return nil, &LoadError{Problems: l.found.sorted(), Paths: files.onDisk()}
	}
	s.Warnings = l.found.warnings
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

// NewWorld starts a world from the scene's config.
func (s *Scene) NewWorld() (*host.World, error) { return host.New(s.Config) }

// Paths returns the files and folders on disk that the scene was made from, or that
// it looked for. A change to one calls for [Scene.LoadAgain].
func (s *Scene) Paths() []string { return s.files.onDisk() }

// Bundle is a scene with every file that it has read, so that it loads the same on
// another machine.
type Bundle struct {
	// Scene and Mods are paths among Files. Messages name files from Dir and ModDir.
	Scene  string            `json:"scene"`
	Mods   []string          `json:"mods,omitzero"`
	Dir    string            `json:"dir"`
	ModDir string            `json:"mod_dir"`
	Seed   uint64            `json:"seed"`
	Files  map[string][]byte `json:"files"`
}

// Bundle packs the scene.
func (s *Scene) Bundle() Bundle {
	b := Bundle{Scene: "/" + s.files.join(s.files.dir, s.path), Dir: s.files.dir, ModDir: s.files.modDir, Seed: s.Config.Seed, Files: s.files.contents()}
	for _, written := range s.options.Mods {
		b.Mods = append(b.Mods, "/"+s.files.modPath(written))
	}
	return b
}

// Load loads the packed scene. It reads from the disk, or the options' FS, only the
// options' mods. Those replace packed mods of the same name, and their behaviours
// replace the scene's plugin files of the same name too.
func (b Bundle) Load(options Options) (*Scene, error) {
	outside, err := newFiles(options)
	if err != nil {
		return nil, err
	}
	var found problems
	trials := readMods(outside, options, &found)
	if err := found.err(); err != nil {
		return nil, err
	}
	tree := fstest.MapFS{}
	for name, data := range b.Files {
		tree[name] = &fstest.MapFile{Data: data}
	}
	return load(b.Scene, Options{Runtimes: options.Runtimes, Mods: b.Mods, FS: tree, Seed: &b.Seed, Level: options.Level, dir: b.Dir, modDir: b.ModDir}, trials)
}
