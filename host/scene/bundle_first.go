package scene

import (
	"bytes"
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/BurntSushi/toml"

	"github.com/npchost/npchost/abi/diag"
	"github.com/npchost/npchost/host"
	"github.com/npchost/npchost/host/internal/codec"
	"github.com/npchost/npchost/host/level"
	"github.com/npchost/npchost/host/scene/internal/tomlpos"
)

// A bundle in a recording of format 1 is one tree, in which the scene and its mods lie at
// their full paths. Its files were read by other rules, and are migrated to mean the same.

// firstLevelFile holds the parts of [Options.Level], one after another.
const firstLevelFile = "/level"

func unpackFirstLevel(data []byte) (*level.Map, error) {
	if data == nil {
		return nil, nil
	}
	var p packedLevel
	c := codec.NewReader(data)
	for _, code := range []func(*codec.Codec){p.codeLayout, p.codeRules, p.codeObjects, p.codePalette, p.codeCells} {
		code(c)
	}
	return p.unpack(c.Err())
}

func (o *opening) openFirstBundle(found *problems) {
	files := maps.Clone(o.bundle.Files)
	delete(files, firstLevelFile)
	for _, written := range o.bundle.Mods {
		expandZip(files, path.Join(".", written))
	}
	scene := path.Join(".", o.bundle.Scene)
	for name, data := range files {
		files[name] = migrateFile(name, data, name == scene && !level.IsLevel(name) || path.Base(name) == modFile)
		if path.Base(name) == modFile {
			files[name] = withoutLaterModKeys(files[name])
		}
	}

	top := (&givenFS{newMemory(files)}).top()
	var places []location
	for _, written := range o.bundle.Mods {
		at := top.join(path.Join(".", written))
		if path.Base(at.path) == modFile {
			at = at.parent()
		}
		at.shown = path.Base(at.path)
		places = append(places, at)
	}
	home := top.join(path.Dir(scene))
	home.shown = "."
	o.home, o.file, o.mods = o.addRoot(home), path.Base(scene), o.readMods(places, found)
}

// withoutLaterModKeys takes out of a mod.toml the keys that were a game's own in format 1, and have since gained a meaning.
func withoutLaterModKeys(data []byte) []byte {
	var keys map[string]any
	if _, tooDeep := tomlpos.Index(string(data)); tooDeep > 0 || toml.Unmarshal(data, &keys) != nil {
		return data // reading it will say what is wrong
	}
	count := len(keys)
	for _, key := range []string{"template", "npc", "optional_depends"} {
		delete(keys, key)
	}
	if rest, err := toml.Marshal(keys); err == nil && len(keys) < count {
		return rest
	}
	return data
}

// expandZip puts a folder in place of a zipped mod. Anything else stays as it is.
func expandZip(files map[string][]byte, name string) {
	unzipped, err := unzip(files[name])
	if err != nil {
		return
	}
	delete(files, name)
	dir := zippedMod(newMemory(unzipped).top("")).path
	for file, data := range unzipped {
		if inner, isInMod := pathWithin(dir, file); isInMod {
			files[path.Join(name, inner)] = data
		}
	}
}

// firstPathKey matches a path in double quotes, in which format 1 took a backslash for a slash.
var firstPathKey = regexp.MustCompile(`\b(file|behaviou?r|height_map)[ \t]*=[ \t]*"[^"\n]*\\[^"\n]*\.(?i:lua|wasm|map|tmx|tmj|json|png)"`)

// firstIgnoredProperty matches a Tiled property that made no wall in format 1.
var firstIgnoredProperty = regexp.MustCompile(`(?i)(["'])(collidable["'])`)

// firstLevel returns a level that has been loaded as the first release read it, if that
// was otherwise, so that the saves which were made on it open.
func (r *root) firstLevel(name string, options level.Options) []*host.Level {
	r.mutex.Lock()
	differs := false
	for _, file := range r.seen {
		differs = differs || bytes.Contains(bytes.ToLower(file.data), []byte("collidable"))
	}
	r.mutex.Unlock()
	if !differs {
		return nil
	}
	m, err := level.Load(level.Files{FS: firstReading{r}}, name, options)
	if err != nil {
		return nil
	}
	first, err := host.NewLevel(m.Terrain)
	if err != nil {
		return nil
	}
	return []*host.Level{first}
}

// firstReading shows files as the first release understood them.
type firstReading struct{ *root }

func (f firstReading) ReadPath(name string, limit int64) ([]byte, error) {
	data, err := f.root.ReadPath(name, limit)
	return migrateFile(name, data, false), err
}

// migrateFile counts a mod.toml as a scene, since the two are read alike.
func migrateFile(name string, data []byte, isScene bool) []byte {
	data = withByteOrderMark(data)
	isTiled := slices.Contains([]string{".tmx", ".tmj", ".tsx", ".tsj", ".tx", ".tj", ".json", ".xml"}, strings.ToLower(path.Ext(name)))
	if !isScene && !isTiled {
		return data
	}
	text, err := diag.DecodeText(name, data)
	switch {
	case err != nil:
		return data
	case isScene:
		return []byte(firstPathKey.ReplaceAllStringFunc(text, func(key string) string { return strings.ReplaceAll(key, `\`, "/") }))
	}
	return []byte(firstIgnoredProperty.ReplaceAllString(text, "${1}ignored ${2}"))
}

// withByteOrderMark marks UTF-16, which format 1 also knew by the zero bytes of two ASCII
// characters at its start.
func withByteOrderMark(data []byte) []byte {
	if len(data) < 4 {
		return data
	}
	switch [4]bool{data[0] == 0, data[1] == 0, data[2] == 0, data[3] == 0} {
	case [4]bool{false, true, false, true}:
		return slices.Concat([]byte{0xff, 0xfe}, data)
	case [4]bool{true, false, true, false}:
		return slices.Concat([]byte{0xfe, 0xff}, data)
	}
	return data
}
