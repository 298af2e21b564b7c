package host

import (
	"fmt"

	"github.com/npchost/npchost/host/internal/bodies"
)

// CheckSquares finds an NPC that has been moved with no note of its square, which would blind it.
func CheckSquares(w *World) error {
	for b := range w.bodies.All() {
		at := w.bodies.Agent(b.Slot).Position
		if !b.Player && w.bodies.Squares(b.Slot, b.Slot+1)[0] != bodies.SquareOf(at.X, at.Z) {
			return fmt.Errorf("tick %d: %s has left its square", w.Tick(), b.Name)
		}
	}
	return nil
}
