package viewer

import (
	"cmp"
	"slices"
	"sync"
)

// maxTrouble is how many faults, and how many warnings, the page is told of.
const maxTrouble = 20

// failure is a plugin's error.
type failure struct {
	Message   string   `json:"message"`
	Traceback []string `json:"traceback,omitzero"`
}

// fault is a failure, with the first NPC that rests after it and how many do.
type fault struct {
	failure
	NPC   string `json:"npc"`
	Count int    `json:"count"`
}

// faultsOf says why some NPCs are resting.
func (r *run) faultsOf(resting []string) (faults []fault) {
	for _, name := range resting {
		why := r.past.cast.role(name).failures.latest(r.tick).Value
		why.Message = cmp.Or(why.Message, "its plugin had a fault")
		if i := slices.IndexFunc(faults, func(f fault) bool { return f.Message == why.Message }); i >= 0 {
			faults[i].Count++
		} else if len(faults) < maxTrouble {
			faults = append(faults, fault{why, name, 1})
		}
	}
	return faults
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
