package scene

import (
	"archive/zip"
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"path"
	"regexp"
	"strings"
	"testing/fstest"

	"github.com/npchost/npchost/abi"
	"github.com/npchost/npchost/abi/diag"
)

// Limits on a mod's archive.
const (
	maxZipBytes      = 64 << 20
	maxUnzippedBytes = 128 << 20
	maxZipFiles      = 4096
)

const modFile = "mod.toml"

// mod is a loaded mod.toml, and the files beside it.
type mod struct {
	name, version string
	depends       []node
	// root has the mod's files and what it depends on, and no entry file.
	root abi.Source
	// behaviours lists the paths of the files in its behaviours folder.
	behaviours []string
	// isTrial marks a mod that is tried on a packed scene.
	isTrial bool
}

var modName = regexp.MustCompile(`^[\pL\pN_-]{1,64}$`)

func readMods(files *files, options Options, found *problems) []*mod {
	var mods []*mod
	for _, written := range options.Mods {
		name := files.modPath(written)
		if info, err := files.Stat(name); runtimeFor(options.Runtimes, name) != nil && (err != nil || !info.IsDir()) {
			dir, file := path.Split(name)
			root := abi.Source{FS: folder{files, path.Clean(dir)}, Dir: files.shown(path.Clean(dir))}
			if _, err := fs.Stat(root.FS, file); err != nil {
				found.add(diag.Errorf(files.shown(name), 0, "no such file%s", files.similar(name)))
			}
			// A bundle needs the file even if no NPC does. Compiling reports what is wrong with it.
			_, _ = diag.ReadFile(root.FS, file, file, maxZipBytes)
			mods = append(mods, &mod{name: file, root: root, behaviours: []string{file}})
		} else if m := readMod(files, name, found); m != nil {
			mods = append(mods, m)
		}
	}
	return mods
}

// readMod loads a folder or a zip, or returns nil after adding a problem.
func readMod(files *files, name string, found *problems) *mod {
	if path.Base(name) == modFile {
		name = path.Dir(name)
	}
	shown := files.shown(name)
	tree, err := openMod(files, name, shown)
	if err != nil {
		found.add(err)
		return nil
	}
	before := len(found.list)
	top := readTOML(tree, modFile, path.Join(shown, modFile), found)
	if top == nil {
		return nil
	}
	top.name = "mod"
	m := &mod{root: abi.Source{FS: tree, Dir: shown}}
	nameKey := top.need("name")
	if m.name = nameKey.id(); nameKey.present() && (!modName.MatchString(m.name) || m.name == "npchost" || m.name == "base") {
		nameKey.fail("name: %.64q must be letters, digits, - and _, and not npchost or base", m.name)
	}
	m.version = diag.Printable(top.need("version").id())
	m.depends = top.get("depends").items("a list of mods' names")
	top.get("description").text()
	top.finish()

	m.behaviours, err = behaviourFiles(tree)
	if err != nil {
		found.add(diag.Errorf(shown, 0, "%v", err))
	}
	if len(found.list) > before {
		return nil
	}
	return m
}

func behaviourFiles(tree fs.FS) ([]string, error) {
	var names []string
	for _, dir := range []string{"behaviours", "behaviors"} {
		entries, err := fs.ReadDir(tree, dir)
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			return nil, fmt.Errorf("%s: %w", dir, err)
		}
		for _, entry := range entries {
			// Editors and archivers leave hidden files such as ._guard.lua behind.
			if !entry.IsDir() && !strings.HasPrefix(entry.Name(), ".") {
				names = append(names, path.Join(dir, entry.Name()))
			}
		}
	}
	return names, nil
}

func openMod(files *files, name, shown string) (fs.FS, error) {
	if info, err := files.Stat(name); err == nil && info.IsDir() {
		return folder{files, name}, nil
	}
	data, err := diag.ReadFile(files, name, shown, maxZipBytes)
	if err != nil {
		return nil, err
	}
	tree, err := unzip(data)
	if err != nil {
		return nil, diag.Errorf(shown, 0, "%v", err)
	}
	// Zipping a folder puts everything under that folder's name.
	if inner, _ := fs.Glob(tree, "*/"+modFile); tree[modFile] == nil && len(inner) == 1 {
		return fs.Sub(tree, path.Dir(inner[0]))
	}
	return tree, nil
}

func unzip(data []byte) (fstest.MapFS, error) {
	archive, err := zip.NewReader(bytes.NewReader(data), int64(len(data)))
	if err != nil && !errors.Is(err, zip.ErrInsecurePath) {
		return nil, fmt.Errorf("a mod is a folder or a zip, and this is neither: %w", err)
	}
	if len(archive.File) > maxZipFiles {
		return nil, fmt.Errorf("its %d files are more than the limit of %d", len(archive.File), maxZipFiles)
	}
	var total uint64
	for _, file := range archive.File {
		if total += min(file.UncompressedSize64, maxUnzippedBytes+1); total > maxUnzippedBytes {
			return nil, fmt.Errorf("it unpacks to more than the limit of %d bytes", maxUnzippedBytes)
		}
	}
	tree := fstest.MapFS{}
	for _, file := range archive.File {
		name := path.Clean(strings.ReplaceAll(file.Name, `\`, "/"))
		switch {
		case !fs.ValidPath(name):
			return nil, fmt.Errorf("%.128q: %w", file.Name, errOutside)
		case file.Mode().IsDir() || strings.HasSuffix(file.Name, `\`):
			continue
		case !file.Mode().IsRegular():
			return nil, fmt.Errorf("%.128q is a link or a device, which a zipped mod may not hold", name)
		case tree[name] != nil:
			return nil, fmt.Errorf("it holds %.128q twice", name)
		}
		content, err := unzipFile(file)
		if err != nil {
			return nil, fmt.Errorf("%.128q: %w", name, err)
		}
		tree[name] = &fstest.MapFile{Data: content}
	}
	return tree, nil
}

// unzipFile relies on package zip to refuse more bytes than the header declared.
func unzipFile(file *zip.File) ([]byte, error) {
	reader, err := file.Open()
	if err != nil {
		return nil, err
	}
	defer reader.Close()
	return io.ReadAll(reader)
}

// inOrder puts each mod after those that it depends on, and otherwise keeps the
// order given.
func inOrder(mods []*mod, found *problems) []*mod {
	byName, names := map[string]*mod{}, []string(nil)
	for _, m := range mods {
		if other := byName[m.name]; other != nil {
			found.add(diag.Errorf(m.root.Dir, 0, "the mod %q is loaded already, from %s", m.name, other.root.Dir))
		}
		byName[m.name], names = m, append(names, m.name)
	}
	var ordered []*mod
	done := map[*mod]bool{} // false while its dependencies are being visited
	var visit func(m *mod)
	visit = func(m *mod) {
		if _, begun := done[m]; begun {
			return
		}
		done[m], m.root.Depends = false, map[string]*abi.Source{}
		for _, dependency := range m.depends {
			name := dependency.id()
			other := byName[name]
			if finished, begun := done[other]; other == nil {
				dependency.fail("%s depends on the mod %.64q, which is not loaded%s", m.name, name, diag.DidYouMean(name, names))
			} else if begun && !finished {
				dependency.fail("%s and %s depend on each other", m.name, name)
			} else {
				visit(other)
				m.root.Depends[name] = &other.root
			}
		}
		done[m], ordered = true, append(ordered, m)
	}
	for _, m := range mods {
		visit(m)
	}
	return ordered
}
