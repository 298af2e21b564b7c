package scene

import (
	"path"
	"slices"
	"strings"

	"github.com/npchost/npchost/abi/diag"
)

// Layer is one of the behaviours that bear a name, each of which overrides the one before.
type Layer struct {
	Origin
	// Discarded means that none of its code runs, because a later layer does not build on it.
	Discarded bool
	// Warning, for a mod's layer that is discarded, names the mod that does so and the mend.
	Warning error
}

// Chain returns the layers of a named behaviour, the first one first. It is empty for a
// plugin file, and for a behaviour that does not load.
func (l *Library) Chain(name string) []Layer {
	c := l.latest.Load()
	last := c.named(diag.Fold(name))
	if last == nil {
		return nil
	}
	result, _ := c.compile(name)
	if result.err != nil {
		return nil
	}
	var chain []Layer
	kept, asked := last, result.asked()
	for e := last; e != nil; e = e.base {
		isRead := slices.Contains(asked, rootFile{e.root, e.file}) ||
			e.root == nil && e.native == nil && slices.Contains(result.plugin.Manifest().Lineage, e.builtIn.Identity())
		layer := Layer{Origin: e.Origin, Discarded: e != last && !isRead}
		if !layer.Discarded {
			kept = e
		} else if e.mod != nil {
			layer.Warning = discardWarning(e, kept)
		}
		chain = append(chain, layer)
	}
	slices.Reverse(chain)
	return chain
}

func discardWarning(lost, by *entry) error {
	mend := `to keep both, build on require("base"), as in npchost.extend(require("base"), { ... })`
	if !strings.EqualFold(path.Ext(lost.file), ".lua") || !strings.EqualFold(path.Ext(by.file), ".lua") {
		mend = `only Lua can build on Lua with require("base"), so load just one of them`
	}
	return diag.Errorf(by.File, 0, "the mod %q discards the %s of the mod %q; %s", by.Mod, lost.Name, lost.Mod, mend)
}
