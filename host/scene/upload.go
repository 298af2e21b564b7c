package scene

import (
	"errors"
	"fmt"
	"io/fs"
	"path"
	"path/filepath"
	"strings"
	"unicode/utf8"

	"github.com/npchost/npchost/abi/diag"
)

// maxUploadTOMLBytes bounds all of an upload's TOML files, which take far more memory once parsed.
const maxUploadTOMLBytes = 8 << 20

// FindUpload returns the plugin file or the mod that a stranger has sent. It reads nothing outside
// it but the options' mods. A folder has a zip's limits, so that both get one verdict.
func FindUpload(name string, options Options) (Found, error) {
	name = filepath.ToSlash(filepath.Clean(name))
	if base := path.Base(name); strings.Contains(name, `\`) || isAbsolute(base) {
		return Found{}, diag.In(name, 0, errAmbiguousName)
	}
	f, err := newFinder(ModKind|PluginKind, options)
	if err != nil {
		return Found{}, err
	}
	at := f.start.join(name)
	info, err := fs.Lstat(at.store.reach(at.path))
	switch {
	case !utf8.ValidString(name):
		return Found{}, diag.Errorf(at.shown, 0, "its name is not UTF-8; rename it")
	case err != nil:
		return Found{}, diag.Errorf(at.shown, 0, "no such file")
	case info.IsDir():
		return f.uploadedMod(at)
	case !info.Mode().IsRegular():
		return Found{}, diag.Errorf(at.shown, 0, "this is a link or a device, which an upload may not be")
	case hasEnding(at.path, ".zip"):
		top, err := f.unzip(at)
		if err != nil {
			return Found{}, err
		}
		return f.uploadedMod(top)
	case f.isPluginFile(at.path):
		f.PluginsAlone = true
		return f.found(PluginKind, at, location{}), nil
	}
	return Found{}, diag.Errorf(at.shown, 0, "an upload is a plugin file, or a mod's folder or zip%s", f.endingHint(path.Base(at.path)))
}

// errAmbiguousName is for a name that would lead elsewhere, since paths are read the same on every system.
var errAmbiguousName = errors.New("a name with a backslash, or like a drive's, means something else on Windows; rename it")

// endingHint knows an ending that an editor or a browser has added, as in monk.lua.txt.
func (f *finder) endingHint(name string) string {
	for meant := stem(name); path.Ext(meant) != ""; meant = stem(meant) {
		if f.isPluginFile(meant) || hasEnding(meant, ".zip") {
			return fmt.Sprintf("; rename it to %q", meant)
		}
	}
	var endings []string
	for _, runtime := range f.Runtimes {
		endings = append(endings, runtime.Extension())
	}
	return ", and this name does not end in " + strings.Join(append(endings, ".zip"), " or ")
}

func (f *finder) uploadedMod(top location) (Found, error) {
	if err := checkUploaded(top); err != nil {
		return Found{}, diag.In(top.shown, 0, err)
	}
	own := zippedMod(top)
	if modFileIn(own) == "" {
		return Found{}, diag.Errorf(top.shown, 0, "there is no %s in it, so a game cannot load it as a mod", modFile)
	}
	if inner, _ := top.holds(own); own.store == f.start.store {
		own = top.join(inner)
	}
	return f.found(ModKind, own, own), nil
}

// checkUploaded stops at the first thing that is refused, so a huge folder costs little.
func checkUploaded(top location) error {
	var entries, bytes, tomlBytes int64
	files, dir := top.store.reachWithin(top.path, ".")
	return fs.WalkDir(files, dir, func(name string, entry fs.DirEntry, err error) error {
		if err != nil || name == dir {
			return err
		}
		info, err := entry.Info()
		if err != nil {
			return err
		}
		name, _ = pathWithin(dir, name)
		entries++
		if !entry.IsDir() {
			bytes += info.Size()
		}
		if !entry.IsDir() && isTOML(name) {
			tomlBytes += info.Size()
		}
		switch {
		case !entry.IsDir() && !entry.Type().IsRegular():
			return fmt.Errorf("%.128q is a link or a device, which an upload may not hold", name)
		case strings.Contains(name, `\`) || isAbsolute(entry.Name()):
			return fmt.Errorf("%.128q: %w", name, errAmbiguousName)
		case strings.Count(name, "/") > maxZipDepth:
			return fmt.Errorf("%.128q lies deeper than the limit of %d folders", name, maxZipDepth)
		case entries > maxZipFiles:
			return fmt.Errorf("it holds more than the limit of %d files and folders", maxZipFiles)
		case bytes > maxUnzippedBytes:
			return fmt.Errorf("it holds more than the limit of %d bytes", maxUnzippedBytes)
		case tomlBytes > maxUploadTOMLBytes:
			return fmt.Errorf("its TOML files hold more than the limit of %d bytes", maxUploadTOMLBytes)
		}
		return nil
	})
}
