// Package served is the world that a game engine drives: it starts, steps, saves, loads and
// reloads one. It speaks Go values, and knows of no message and no connection.
package served

import (
	"crypto/sha256"
	"errors"

	"github.com/npchost/npchost/cmd/npchost/internal/session"
	"github.com/npchost/npchost/host"
	"github.com/npchost/npchost/host/scene"
)

// World lasts from one start to the next. Use it from one goroutine at a time.
type World struct {
	// Session is replaced by each load.
	*session.Session

	options session.Options
	// origin is the scene at the start, and code has its latest load.
	origin *scene.Scene
	code   *code
	// swaps holds the code that the next tick puts in place.
	swaps []host.Reload
	// savedUnder gives the load of the scene that each of its own saves had, by the save's digest.
	savedUnder map[[sha256.Size]byte]*scene.Scene
	placed     placed
	recent     recent
}

// Start starts a scene, or with a save that is not nil restores it.
func Start(s *scene.Scene, save []byte, options session.Options) (*World, error) {
	w := &World{options: options, origin: s, code: &code{scene: s}, savedUnder: map[[sha256.Size]byte]*scene.Scene{}}
	if err := w.Load(save, host.RestoreOptions{}); err != nil {
		return nil, err
	}
	return w, nil
}

// Save saves the world.
func (w *World) Save() ([]byte, error) {
	save, err := w.World.Save()
	if err == nil {
		w.savedUnder[sha256.Sum256(save)] = w.Driver.Scene()
	}
	return save, err
}

// Load goes back to a save, on the same level and under the latest code. Its next tick brings
// in the edits that the scene has had since. On an error the world goes on as it was.
func (w *World) Load(save []byte, options host.RestoreOptions) error {
	under, isOwn := w.savedUnder[sha256.Sum256(save)]
	from := session.From{Origin: w.origin, Save: save, Restore: options, Scene: under, Exact: isOwn, Library: w.code, Limits: w.options.Limits}
	next, err := session.New(from, w.options)
	if err != nil {
		return err
	}
	if next.Driver.Scene() != w.code.scene {
		if err := w.catchUp(next); err != nil {
			return errors.Join(err, next.Close())
		}
	}
	if w.Session != nil {
		_ = w.Close() // the new world is sound however the old one ends
	}
	w.Session, w.placed, w.recent = next, placed{}, recent{}
	w.Driver.Observe(w.keepSwaps)
	return nil
}
