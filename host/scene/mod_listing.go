package scene

import (
	"fmt"
	"path"
	"strings"

	"github.com/npchost/npchost/abi/diag"
)

// listing is what lies in a mod's behaviours folders.
type listing struct {
	// files holds the path of each behaviour's file, by its folded name.
	files map[string]string
	// twins pairs a file with an earlier one for the same behaviour.
	twins [][2]string
	// stamps describes the folders, so that a change to one shows.
	stamps map[string]string
	err    error
}

func (o *opening) listingOf(r *root) *listing {
	l := o.listings[r.top.key()]
	if l == nil {
		l = &listing{files: map[string]string{}, stamps: map[string]string{}}
		l.err = l.read(r, o.isPluginFile)
		o.listings[r.top.key()] = l
	}
	return l
}

func (l *listing) read(r *root, isPluginFile func(string) bool) error {
	folders, err := diag.BehaviourFolders(wholeOf(r))
	if err != nil {
		return err
	}
	// The usual folder is watched even before a first build has made it.
	l.stamps["behaviours"] = r.stamp("behaviours")
	for _, dir := range folders {
		l.stamps[dir] = r.stamp(dir)
		entries, err := r.list("", dir)
		if err != nil {
			return fmt.Errorf("%s: %w", dir, err)
		}
		for _, entry := range entries {
			// Editors and archivers leave hidden files such as ._guard.lua behind.
			if !entry.IsDir() && !strings.HasPrefix(entry.Name(), ".") && isPluginFile(entry.Name()) {
				l.add(path.Join(dir, entry.Name()))
			}
		}
	}
	return nil
}

func (l *listing) add(file string) {
	name := diag.Fold(stem(file))
	if earlier, isTaken := l.files[name]; isTaken {
		l.twins = append(l.twins, [2]string{file, earlier})
	} else {
		l.files[name] = file
	}
}

func (l *listing) addTo(m *mod, found *problems) {
	m.behaviours = l.files
	for dir, stamp := range l.stamps {
		m.defining = append(m.defining, dir)
		m.root.keep(dir, seenFile{stamp: stamp})
	}
	found.add(diag.In(m.root.top.shown, 0, l.err))
	for _, twins := range l.twins {
		found.add(diag.Errorf(m.root.shown(twins[0]), 0, "the mod has %s too; keep one", twins[1]))
	}
}
