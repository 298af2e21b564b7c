package scene

import (
	"cmp"
	"errors"
	"io/fs"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/npchost/npchost/abi/diag"
)

// mod is a folder with a mod.toml, or a loose plugin file that stands for a mod.
type mod struct {
	name, version string
	root          *root
	// file is the plugin file of a loose mod, and otherwise "".
	file string
	// behaviours holds the path of each behaviour's file, by its folded name. It may be shared.
	behaviours map[string]string
	// defining lists the files and folders that say what the mod is.
	defining          []string
	depends, optional []node
	// templates and npcs hold its [[template]] and [[npc]] tables, which the catalogue reads.
	templates, npcs []*table
	// needs holds the loaded mods that those two name, once they are in order.
	needs map[string]*mod
	// isTrial marks a mod that is tried on a packed scene.
	isTrial bool
	// isAlone keeps a loose mod to its one file.
	isAlone bool
}

// owner is the mod's [abi.Source.Owner].
func (m *mod) owner() string {
	if m == nil || m.file != "" || diag.Fold(m.name) == builtInOwner {
		return ""
	}
	return diag.Fold(m.name)
}

const (
	modFile      = "mod.toml"
	builtInOwner = "npchost"
)

// modFileIn returns a folder's mod.toml as it is spelt there, or "" if it is no mod.
func modFileIn(dir location) string {
	for _, name := range []string{modFile, "Mod.toml", "MOD.TOML", "mod.TOML", "MOD.toml"} {
		if _, err := fs.Lstat(dir.store.reach(joinPath(dir.path, name))); err == nil {
			return name
		}
	}
	return ""
}

func isModFile(name string) bool { return strings.EqualFold(path.Base(name), modFile) }

// zippedMod returns the mod in a zip. Zipping a folder puts everything under its name.
func zippedMod(top location) location {
	entries, _ := fs.ReadDir(top.store.reach(top.path)) // a zip's top always lists
	entries = slices.DeleteFunc(entries, func(entry fs.DirEntry) bool { return modFileIn(top.join(entry.Name())) == "" })
	if modFileIn(top) == "" && len(entries) == 1 {
		top.path = joinPath(top.path, entries[0].Name())
	}
	return top
}

// modAround returns the mod that a file lies in. A mod.toml further up than its own folder
// may be a stray or another program's, so it needs a second sign.
func modAround(file location, loaded []location) (_ location, found bool) {
	below := file
	for dir := file.parent(); dir.path != below.path && !strings.HasPrefix(dir.path+"/", "../"); below, dir = dir, dir.parent() {
		if modFileIn(dir) == "" {
			continue
		}
		_, isZipped := dir.store.(*memory)
		if below == file || isSceneFolder(below) || isZipped || slices.ContainsFunc(loaded, dir.is) {
			return dir, true
		}
		if folders, _ := diag.BehaviourFolders(wholeOf(newRoot(dir))); len(folders) > 0 {
			return dir, true
		}
	}
	return location{}, false
}

func isSceneFolder(dir location) bool {
	name := diag.Fold(path.Base(dir.path))
	return name == "tests" || name == "scenes"
}

func wholeOf(r *root) folder { return folder{root: r, dir: ".", note: func(string) {}} }

// readLooseMod returns the mod that one plugin file stands for, or nil after adding a problem.
func (o *opening) readLooseMod(r *root, file string, found *problems) *mod {
	r.closeIn(bound{location: r.top, looseFile: file})
	if _, err := r.Stat(file); errors.Is(err, fs.ErrNotExist) {
		found.add(diag.Errorf(r.shown(file), 0, "no such file%s", r.similar(file)))
		return nil
	}
	// A bundle needs the file even if no NPC does. Compiling reports what is wrong with it.
	_, _ = diag.ReadFile(wholeOf(r), file, file, maxZipBytes)
	return &mod{name: file, root: r, file: file, behaviours: map[string]string{diag.Fold(stem(file)): file}, isAlone: r.top.join(file).key() == o.alone}
}

var modName = regexp.MustCompile(`^[\pL\pM\pN_-]{1,64}$`)

// readMod returns the mod in a root, or nil after adding a problem.
func (o *opening) readMod(r *root, found *problems) *mod {
	r.closeIn(bound{location: r.top})
	before, file := len(found.list), cmp.Or(modFileIn(r.top), modFile)
	top := readTOML(r, file, found)
	if top == nil {
		return nil
	}
	m := &mod{root: r, defining: []string{file}}
	m.readKeys(top)
	o.listingOf(r).addTo(m, found)
	if len(found.list) > before {
		return nil
	}
	return m
}

func (m *mod) readKeys(top *table) {
	name, version := top.get("name"), top.get("version")
	m.name = name.id()
	isReserved := slices.Contains([]string{builtInOwner, "base"}, diag.Fold(m.name)) && !top.found.isRecorded
	if name.present() && (!modName.MatchString(m.name) || isReserved) {
		name.fail("name: %.64q must be letters, digits, - and _, and not npchost or base", m.name)
	}
	m.version = diag.Printable(version.id())
	m.depends = top.get("depends").items("a list of mods' names")
	m.optional = top.get("optional_depends").items("a list of mods' names")
	m.templates = top.get("template").tables()
	m.npcs = top.get("npc").tables()
	top.get("description").text()
	// Other keys, such as author, are for people and for the game.
	before := len(top.found.list)
	for _, key := range top.unknown() {
		hint := top.slipHint(key)
		if key == "dependencies" || key == "requires" {
			hint = `; did you mean "depends"?`
		}
		if key == "optional_dependencies" {
			hint = `; did you mean "optional_depends"?`
		}
		if hint != "" {
			top.child(key).fail("unknown key %.128q%s", key, hint)
		}
	}
	isSpeltRight := len(top.found.list) == before
	for _, required := range []node{name, version} {
		if !required.present() && isSpeltRight {
			top.fail("this mod needs %q", required.name)
		}
	}
}

func (m *mod) hasChanged() bool { return slices.ContainsFunc(m.defining, m.root.hasChanged) }
