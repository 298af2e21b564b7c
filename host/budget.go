package host

import (
	"errors"
	"fmt"
	"slices"
)

// creditTicks is how many ticks' allowance a plugin can save up, so that all its
// NPCs can start, or take fright, at once.
const creditTicks = 6

func (w *World) allowance(b *behaviour) float64 {
	return w.limits.TickCalls + float64(w.limits.TickShare*float64(b.count))
}

func (w *World) credit(b *behaviour) float64 { return float64(creditTicks * w.allowance(b)) }

// refillBudgets gives each plugin a tick's allowance.
func (w *World) refillBudgets() {
	for _, b := range w.behaviours {
		b.debt = max(b.debt-w.allowance(b), 0)
		for i := range b.postage {
			b.postage[i].debt -= w.allowance(b)
		}
		b.postage = slices.DeleteFunc(b.postage, func(p postage) bool { return p.debt <= 0 })
	}
}

// spend charges a plugin for work, in budgets of one call.
func (w *World) spend(b *behaviour, budgets float64) error {
	if b.debt += budgets; b.debt > w.credit(b) {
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

// postage is what a plugin's NPCs have spent lately on another's messages and noises.
// It has an allowance of its own, or each plugin could use up the other's. While it is
// past the credit, that mail is dropped.
type postage struct {
	from string // the other plugin's name
	debt float64
}

// postageOf returns the account for one of the tick's letters, or nil if the
// reader's own plugin pays.
func (w *World) postageOf(letter uint32, reader *behaviour) *postage {
	if letter < w.firstParcel || w.senders[letter-w.firstParcel] == reader {
		return nil
	}
	from := w.senders[letter-w.firstParcel].name
	place := slices.IndexFunc(reader.postage, func(p postage) bool { return p.from == from })
	if place < 0 {
		place, reader.postage = len(reader.postage), append(reader.postage, postage{from: from})
	}
	return &reader.postage[place]
}
