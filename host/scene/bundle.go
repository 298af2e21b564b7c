package scene

import (
	"testing/fstest"

	"github.com/npchost/npchost/host/level"
)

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

// givenLevel is where a bundle's files hold [Options.Level]. No real file's name starts with a slash.
const givenLevel = "/level"

// Bundle packs the scene.
func (s *Scene) Bundle() Bundle {
	b := Bundle{Scene: "/" + s.files.join(s.files.dir, s.path), Dir: s.files.dir, ModDir: s.files.modDir, Seed: s.config.Seed, Files: s.files.contents()}
	for _, written := range s.options.Mods {
		b.Mods = append(b.Mods, "/"+s.files.modPath(written))
	}
	if s.options.Level != nil {
		b.Files[givenLevel] = packLevel(s.config.Level, s.givenObjects)
	}
	return b
}

// Load loads the packed scene. Of the options it takes the runtimes, the native behaviours,
// and the mods with the place to read them from. Those replace packed mods of the same name, and their
// behaviours replace the scene's plugin files of the same name too.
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
	var given *level.Map
	for name, data := range b.Files {
		if name != givenLevel {
			tree[name] = &fstest.MapFile{Data: data}
		} else if given, err = unpackLevel(data); err != nil {
			return nil, err
		}
	}
	return load(b.Scene, Options{Runtimes: options.Runtimes, Native: options.Native, Mods: b.Mods, FS: tree, Seed: &b.Seed, Level: given, dir: b.Dir, modDir: b.ModDir}, trials)
}
