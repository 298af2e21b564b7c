package scene

import (
	"path"
	"regexp"
	"strings"
)

// The paths in this package have forward slashes on every system, and may begin with a
// Windows drive or share. These functions work on the text alone, the same everywhere.

var volumeName = regexp.MustCompile(`^(?:[A-Za-z]:|//[^/]+/[^/]+)/`)

// splitVolume parts a drive such as "D:", or a share such as "//server/games", from the rest.
func splitVolume(name string) (volume, rest string) {
	if !strings.HasPrefix(name, "//") && strings.IndexByte(name, ':') != 1 {
		return "", name
	}
	volume = strings.TrimSuffix(volumeName.FindString(name+"/"), "/")
	if volume == "" {
		return "", name
	}
	return volume, "/" + name[len(volume):]
}

// cleanPath returns the one spelling of a path as a user wrote it.
func cleanPath(written string) string {
	volume, rest := splitVolume(strings.ReplaceAll(written, `\`, "/"))
	return volume + path.Clean(rest)
}

func isAbsolute(name string) bool {
	_, rest := splitVolume(name)
	return path.IsAbs(rest)
}

// joinPath returns where a clean path leads from a folder.
func joinPath(dir, name string) string {
	if volume, _ := splitVolume(name); volume != "" {
		return name
	}
	volume, rest := splitVolume(dir)
	if path.IsAbs(name) {
		return volume + name
	}
	return volume + path.Join(rest, name)
}

func parentOf(name string) string {
	volume, rest := splitVolume(name)
	return volume + path.Dir(rest)
}

// isLocal reports whether a clean path stays in the folder that it starts from.
func isLocal(name string) bool {
	return !isAbsolute(name) && name != ".." && !strings.HasPrefix(name, "../")
}

// pathWithin returns a clean path from a folder on, if it lies in that folder.
func pathWithin(dir, name string) (inner string, isWithin bool) {
	dirVolume, dir := splitVolume(dir)
	volume, name := splitVolume(name)
	switch {
	case !strings.EqualFold(volume, dirVolume):
		return "", false
	case name == dir:
		return ".", true
	case dir == ".":
		return name, isLocal(name)
	}
	inner, isWithin = strings.CutPrefix(name, strings.TrimSuffix(dir, "/")+"/")
	return inner, isWithin && isLocal(inner)
}

func stem(file string) string { return strings.TrimSuffix(path.Base(file), path.Ext(file)) }

func hasEnding(file, ending string) bool { return strings.EqualFold(path.Ext(file), ending) }
