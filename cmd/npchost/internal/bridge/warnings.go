package bridge

import (
	"sync"

	"github.com/npchost/npchost/abi/diag"
)

// maxWarnings bounds what is remembered of a long game.
const maxWarnings = 1000

// warnings holds each warning until one frame has carried it. Any goroutine may use it.
type warnings struct {
	mutex   sync.Mutex
	known   map[string]bool
	waiting []string
}

func (w *warnings) add(warning error) {
	w.mutex.Lock()
	defer w.mutex.Unlock()
	if len(w.known) == maxWarnings || w.known == nil {
		w.known = map[string]bool{}
	}
	if text := diag.Printable(warning.Error()); !w.known[text] {
		w.known[text], w.waiting = true, append(w.waiting, text)
	}
}

func (w *warnings) take() (texts []string) {
	w.mutex.Lock()
	defer w.mutex.Unlock()
	texts, w.waiting = w.waiting, nil
	return texts
}
