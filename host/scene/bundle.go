package scene

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// Bundle is a scene with every file that it has read, so that it loads the same on
// another machine. It holds no path but those that the scene itself has in it.
type Bundle struct {
	// Form is 2, or 0 for a bundle from a recording of format 1.
	Form int `json:"form,omitzero"`
	// Scene is the name of the scene's file.
	Scene string `json:"scene"`
	// Mods has a mod's name, or the file of a loose one, for each mod in order.
	Mods []string `json:"mods,omitzero"`
	// Trials lists those of Mods that were tried on top of a bundle.
	Trials []string `json:"trials,omitzero"`
	Seed   uint64   `json:"seed"`
	// Files holds each file as "ROOT:PATH". The roots are "scene", "mod 1" and up, and "level".
	Files map[string][]byte `json:"files"`
}

const (
	bundleForm = 2
	sceneRoot  = "scene"
	// levelRoot holds the parts of [Options.Level].
	levelRoot = "level"
)

func modRoot(index int) string { return "mod " + strconv.Itoa(index+1) }

// Bundle packs the scene.
func (s *Scene) Bundle() Bundle {
	b := Bundle{Form: bundleForm, Scene: s.loaded.file, Seed: s.config.Seed, Files: map[string][]byte{}}
	b.pack(sceneRoot, s.loaded.home)
	for i, m := range s.loaded.mods {
		b.pack(modRoot(i), m.root)
		b.Mods = append(b.Mods, m.name)
		if m.isTrial {
			b.Trials = append(b.Trials, m.name)
		}
	}
	if s.loaded.Level != nil {
		for name, data := range packLevel(s.config.Level, s.givenObjects) {
			b.Files[levelRoot+":"+name] = data
		}
	}
	return b
}

func (b Bundle) pack(rootName string, r *root) {
	for _, name := range r.names() {
		if file, _ := r.recall(name); file.isRead {
			b.Files[rootName+":"+name] = file.data
		}
	}
}

// roots returns the files of each root.
func (b Bundle) roots() map[string]map[string][]byte {
	roots := map[string]map[string][]byte{}
	for key, data := range b.Files {
		rootName, name, _ := strings.Cut(key, ":")
		if roots[rootName] == nil {
			roots[rootName] = map[string][]byte{}
		}
		roots[rootName][name] = data
	}
	return roots
}

// Load loads the packed scene. Of the options it takes the runtimes, the native behaviours, the way to bake,
// and the mods with the place to read them from. Those replace packed mods of the same name, and their
// behaviours replace the scene's plugin files of the same name too.
func (b Bundle) Load(options Options) (_ *Scene, err error) {
	options.Seed, options.PluginsAlone, options.LevelKeys, options.Rebake = &b.Seed, false, nil, false
	switch b.Form {
	case 0:
		options.Level, err = unpackFirstLevel(b.Files[firstLevelFile])
	case bundleForm:
		options.Level, err = unpackLevel(b.roots()[levelRoot])
	default:
		err = fmt.Errorf("the packed scene has form %d, from a newer npchost; this one reads up to form %d", b.Form, bundleForm)
	}
	if err != nil {
		return nil, err
	}
	return request{Options: options, bundle: &b}.load(newCache())
}

func (o *opening) openBundle(trials []*mod, found *problems) {
	if o.bundle.Form == 0 {
		o.openFirstBundle(found)
	} else {
		o.openPackedRoots(found)
	}
	for _, trial := range trials {
		trial.isTrial = true
		index := slices.IndexFunc(o.mods, func(m *mod) bool { return m.name == trial.name })
		if index >= 0 {
			o.mods[index] = trial
		} else {
			o.mods = append(o.mods, trial)
		}
	}
}

func (o *opening) openPackedRoots(found *problems) {
	roots := o.bundle.roots()
	o.home, o.file = o.addRoot(newMemory(roots[sceneRoot]).top(".")), cleanPath(o.bundle.Scene)
	for i, name := range o.bundle.Mods {
		files := newMemory(roots[modRoot(i)])
		var m *mod
		if strings.Contains(name, ".") { // which no declared name does
			m = o.readLooseMod(o.addRoot(files.top(".")), name, found)
		} else {
			m = o.readMod(o.addRoot(files.top(name)), found)
		}
		if m != nil {
			m.isTrial = slices.Contains(o.bundle.Trials, name)
			o.mods = append(o.mods, m)
		}
	}
}
