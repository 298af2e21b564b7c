package host

import (
	"errors"
	"fmt"

	"github.com/npchost/npchost/abi/diag"
)

// creditTicks is how many ticks' allowance a plugin can save up, so that all its
// NPCs can start, or take fright, at once.
const creditTicks = 6

func (w *World) allowance(b *behaviour) float64 {
	return w.limits.TickCalls + float64(w.limits.TickShare*float64(b.count))
}

// refillBudgets gives each plugin a tick's allowance.
func (w *World) refillBudgets() {
	for _, b := range w.behaviours {
		b.debt = max(b.debt-w.allowance(b), 0)
	}
}

// spend charges a plugin for work, in budgets of one call.
func (w *World) spend(b *behaviour, budgets float64) error {
	if b.debt += budgets; b.debt > float64(creditTicks*w.allowance(b)) {
		return errors.New("the plugin's NPCs together do more work each tick than its budget allows; " +
			"handle fewer events, or use timers in place of tick")
	}
	return nil
}

// charge is work that an NPC caused outside its handlers, as a worker counted it.
type charge struct {
	slot int32
	work int
}

func (w *World) settle(charges []charge, cause string) {
	for _, c := range charges {
		if e := w.entities[c.slot]; !e.parked {
			if err := w.spend(e.behaviour, float64(c.work)/float64(w.limits.QueryWork)); err != nil {
				w.fail(e, fmt.Errorf("%s: %w", cause, err))
			}
		}
	}
}

// postage is what one plugin's NPCs have spent this tick on another's messages and
// noises. Neither plugin is charged, or each could use up the other's allowance.
// Once it comes to a full credit, the rest of that mail is dropped.
type postage struct {
	from, to *behaviour
	spent    float64
}

// postageOf returns the account for one of the tick's letters, or nil if the
// reader's own plugin pays.
func (w *World) postageOf(letter uint32, reader *behaviour) *postage {
	if letter < w.firstParcel || w.senders[letter-w.firstParcel] == reader {
		return nil
	}
	from := w.senders[letter-w.firstParcel]
	for i := range w.postage {
		if p := &w.postage[i]; p.from == from && p.to == reader {
			return p
		}
	}
	w.postage = append(w.postage, postage{from: from, to: reader})
	return &w.postage[len(w.postage)-1]
}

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
