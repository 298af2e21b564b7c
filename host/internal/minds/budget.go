package minds

import (
	"errors"
	"fmt"
	"slices"

	"github.com/npchost/npchost/host/internal/bodies"
	"github.com/npchost/npchost/host/internal/mail"
)

// creditTicks is how many ticks' allowance a plugin can save up, so that all its
// NPCs can start, or take fright, at once.
const creditTicks = 6

func (m *Minds) allowance(b *Behaviour) float64 {
	return m.limits.TickCalls + float64(m.limits.TickShare*float64(b.NPCs))
}

func (m *Minds) credit(b *Behaviour) float64 { return float64(creditTicks * m.allowance(b)) }

// Refill gives each plugin a tick's allowance.
func (m *Minds) Refill() {
	for _, b := range m.behaviours {
		b.Debt = max(b.Debt-m.allowance(b), 0)
		for i := range b.Accounts {
			b.Accounts[i].Debt -= m.allowance(b)
		}
		b.Accounts = slices.DeleteFunc(b.Accounts, func(a Account) bool { return a.Debt <= 0 })
	}
}

// spend charges a plugin for work, in budgets of one call.
func (m *Minds) spend(b *Behaviour, budgets float64) error {
	b.Debt += budgets
	if b.Debt > m.credit(b) {
		return errors.New("the plugin's NPCs together do more work each tick than its budget allows; " +
			"handle fewer events, or use timers in place of tick")
	}
	return nil
}

// Charge makes plugins pay for work that their NPCs caused outside their handlers.
func (m *Minds) Charge(charges []bodies.Charge, cause string) {
	for _, c := range charges {
		if mind := m.minds[c.Slot]; !mind.Parked {
			if err := m.spend(mind.Behaviour, float64(c.Work)/float64(m.limits.QueryWork)); err != nil {
				m.fail(c.Slot, fmt.Errorf("%s: %w", cause, err))
			}
		}
	}
}

// Account is what a plugin's NPCs have spent lately on another's messages and noises.
// It has an allowance of its own, or each plugin could use up the other's.
type Account struct {
	Sender string // the other plugin's name
	Debt   float64
}

// accountFor returns the account for a message, or nil if the reader's own plugin pays.
func (b *Behaviour) accountFor(message *mail.Message) *Account {
	if message == nil || message.Plugin == b.Name {
		return nil
	}
	place := slices.IndexFunc(b.Accounts, func(a Account) bool { return a.Sender == message.Plugin })
	if place < 0 {
		place, b.Accounts = len(b.Accounts), append(b.Accounts, Account{Sender: message.Plugin})
	}
	return &b.Accounts[place]
}
