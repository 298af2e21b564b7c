package served

import (
	"maps"
	"slices"

	"github.com/npchost/npchost/abi"
	"github.com/npchost/npchost/cmd/npchost/internal/session"
	"github.com/npchost/npchost/host"
	"github.com/npchost/npchost/host/driver"
	"github.com/npchost/npchost/host/scene"
)

// code finds plugins in the latest load of a scene.
type code struct {
	scene *scene.Scene
	// swapped holds the code that the world has accepted in place of the scene's.
	swapped map[string]abi.Plugin
}

func (c *code) Plugin(name string) (abi.Plugin, error) {
	if plugin := c.swapped[name]; plugin != nil {
		return plugin, nil
	}
	return c.scene.Config().Library.Plugin(name)
}

func (c *code) Template(id string) (host.NPC, error) { return c.scene.Library.Template(id) }

// Reload has the next tick bring the world up to date with a newer load of its scene, which
// ends every swap. It names the changes that only a restart can show.
func (w *World) Reload(next *scene.Scene) (needRestart []string, err error) {
	if needRestart, err = w.Session.Reload(next); err != nil {
		return nil, err
	}
	*w.code, w.swaps = code{scene: next}, nil
	return needRestart, nil
}

// catchUp reloads a restored world, and keeps the swaps that the reload would end.
func (w *World) catchUp(restored *session.Session) error {
	if _, err := restored.Driver.Reload(w.code.scene); err != nil {
		return err
	}
	for _, name := range slices.Sorted(maps.Keys(w.code.swapped)) {
		w.queueSwap(restored.Driver, host.Reload{Behaviour: name, Plugin: w.code.swapped[name]})
	}
	return nil
}

// queueSwap also has the world look among the swaps again, since a reload gives it the scene's own library.
func (w *World) queueSwap(d *driver.Driver, swap host.Reload) {
	d.Queue(host.SetLibrary{Library: w.code}, swap)
}

// Swap has the next tick put code in place of a behaviour's, until the scene is next reloaded.
func (w *World) Swap(behaviour string, plugin abi.Plugin) {
	w.swaps = slices.DeleteFunc(w.swaps, func(r host.Reload) bool { return r.Behaviour == behaviour })
	w.swaps = append(w.swaps, host.Reload{Behaviour: behaviour, Plugin: plugin})
}

// keepSwaps remembers the code that the world has accepted, so that a load keeps it.
func (w *World) keepSwaps(tick driver.Tick) {
	for _, input := range tick.Inputs {
		if swap, ok := input.(host.Reload); ok {
			if w.code.swapped == nil {
				w.code.swapped = map[string]abi.Plugin{}
			}
			w.code.swapped[swap.Behaviour] = swap.Plugin
		}
	}
}
