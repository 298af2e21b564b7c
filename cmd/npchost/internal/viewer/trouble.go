package viewer

import (
	"slices"
	"sync"

	"github.com/npchost/npchost/host"
)

// maxTrouble is how many faults, and how many warnings, the page is told of.
const maxTrouble = 20

// fault is a plugin's error, with the first NPC that had it and how many have.
type fault struct {
	Message   string   `json:"message"`
	Traceback []string `json:"traceback,omitzero"`
	NPC       string   `json:"npc,omitzero"`
	Tick      int      `json:"tick"`
	Count     int      `json:"count"`

	npcs map[string]bool
}

func (r *run) noteFault(event host.Event) {
	i := slices.IndexFunc(r.faults, func(f fault) bool { return f.Message == event.Message })
	if i < 0 {
		if len(r.faults) == maxTrouble {
			return
		}
		i = len(r.faults)
		r.faults = append(r.faults, fault{Message: event.Message, Traceback: event.Traceback, NPC: event.NPC, Tick: event.Tick, npcs: map[string]bool{}})
	}
	f := &r.faults[i]
	f.npcs[event.NPC] = true
	f.Count = len(f.npcs)
}

// warnings holds what the page shows of [session.Options.Warn]. Any goroutine may use it.
type warnings struct {
	mutex sync.Mutex
	texts []string
}

// tee returns a function that keeps a warning, and passes it on if there is a next.
func (w *warnings) tee(next func(error)) func(error) {
	return func(warning error) {
		if next != nil {
			next(warning)
		}
		w.mutex.Lock()
		defer w.mutex.Unlock()
		if len(w.texts) < maxTrouble && !slices.Contains(w.texts, warning.Error()) {
			w.texts = append(w.texts, warning.Error())
		}
	}
}

func (w *warnings) list() []string {
	w.mutex.Lock()
	defer w.mutex.Unlock()
	return w.texts // it is only ever added to or dropped
}

func (w *warnings) clear() {
	w.mutex.Lock()
	defer w.mutex.Unlock()
	w.texts = nil
}
