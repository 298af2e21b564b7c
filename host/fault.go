package host

import (
	"errors"
	"fmt"

	"github.com/npchost/npchost/abi/diag"
)

func (w *World) isOff(b *behaviour) bool { return b.faults >= w.limits.Faults }

// fail reports a fault and parks the NPC.
func (w *World) fail(e *entity, err error) {
	b := e.behaviour
	err = diag.In(b.manifest.File, 0, err)
	e.fault = diag.Printable(err.Error())
	event := w.record(EventFault, e)
	event.Plugin, event.Message = diag.Printable(b.name), e.fault
	if placed, ok := errors.AsType[*diag.Error](err); ok {
		for _, frame := range placed.Traceback {
			event.Traceback = append(event.Traceback, diag.Printable(frame))
		}
	}
	w.park(e)
	b.usage.Faults++
	if b.faults++; w.isOff(b) {
		w.switchOff(b)
	}
}

func (w *World) switchOff(b *behaviour) {
	event := w.record(EventFault, nil)
	event.Plugin = diag.Printable(b.name)
	event.Message = diag.Errorf(b.manifest.File, 0, "switched off after %d faults, which parks all %d of its NPCs", b.faults, b.count).Error()
	for _, e := range w.entities {
		if !e.isPlayer() && e.behaviour == b {
			w.parkIfOff(e)
		}
	}
}

func (w *World) parkIfOff(e *entity) {
	if w.isOff(e.behaviour) && !e.parked {
		e.fault = fmt.Sprintf("its plugin was switched off after %d faults", e.behaviour.faults)
		w.park(e)
	}
}

// park freezes an NPC as it is, so that a mended plugin can carry on from there.
func (w *World) park(e *entity) {
	e.parked = true
	w.lanesOf(e).cancel(e)
	w.setMotion(e, resting)
	w.refreshPulse(e)
}

func (w *World) unpark(e *entity) {
	if e.parked {
		e.parked, e.fault = false, ""
		w.resume(e)
	}
}
