package minds

import (
	"slices"

	"github.com/npchost/npchost/abi"
	"github.com/npchost/npchost/host/internal/bodies"
	"github.com/npchost/npchost/host/internal/mail"
)

// creditTicks is how many ticks of its NPCs' shares a plugin can save up, so that all its
// NPCs can start, or take fright, at once.
const creditTicks = 6

func (m *Minds) allowance(b *Behaviour) float64 {
	return m.limits.TickCalls + float64(m.limits.TickShare*float64(b.NPCs))
}

func (m *Minds) credit(b *Behaviour) float64 {
	return m.limits.BurstCalls + float64(creditTicks*float64(m.limits.TickShare*float64(b.NPCs)))
}

// Refill gives each plugin a tick's allowance.
func (m *Minds) Refill() {
	for _, b := range m.behaviours {
		b.Debt = max(b.Debt-m.allowance(b), 0)
		for i := range b.Accounts {
			b.Accounts[i].Debt -= m.allowance(b)
		}
		b.Accounts = slices.DeleteFunc(b.Accounts, func(a Account) bool { return a.Debt <= 0 })
	}
	m.RefillPartings()
}

// RefillPartings renews what each plugin may spend on the last signals of NPCs that go.
func (m *Minds) RefillPartings() {
	for _, b := range m.behaviours {
		b.parting.Debt, b.partingCredit = 0, m.credit(b)
	}
}

// Task is work that an NPC causes outside its handlers.
type Task uint8

// The tasks.
const (
	Sensing Task = iota
	Moving
)

// Charge makes plugins pay for a task. An NPC that its plugin cannot afford stops that
// task, and waits for its turn.
func (m *Minds) Charge(charges []bodies.Charge, task Task) {
	for _, c := range charges {
		mind, cost := m.minds[c.Slot], float64(c.Work)/float64(m.limits.QueryWork)
		b := mind.Behaviour
		b.Debt += cost
		if b.Debt <= m.credit(b) || mind.IsResting() {
			continue
		}
		if task == Sensing {
			m.wait(c.Slot, mind, m.clock.Tick)
			mind.Wait.Sensing = cost
		} else {
			m.wait(c.Slot, mind, m.clock.Tick+1)
			mind.Wait.Moving = cost
		}
		m.actors.Settle(c.Slot, mind)
	}
}

// Account is what a plugin's NPCs have spent lately on another's messages and noises.
// It has an allowance of its own, or each plugin could use up the other's.
type Account struct {
	Sender string // the other plugin's name
	Debt   float64
	// After is the reader at which the allowance ran out, or 0. Those after it have their
	// turns before the first has another.
	After abi.EntityID

	// These last for one tick: the last reader that it paid for in turn, whether it then
	// ran out, and whether it paid for one from the queue.
	last          abi.EntityID
	spent, queued bool
}

// admits reports whether an account pays for a reader's mail on this tick. Readers from the
// queue come first and out of turn, so one other is always paid for after them.
func (a *Account) admits(reader abi.EntityID, fromQueue bool, credit float64) bool {
	canPay := a.Debt <= credit
	switch {
	case fromQueue:
		a.queued = a.queued || canPay
		return canPay
	case reader <= a.After:
		return false
	case canPay || a.queued && a.last == 0:
		a.last = reader
		return true
	}
	a.spent = true
	return false
}

func (a *Account) endTick() {
	after := abi.EntityID(0)
	if a.spent {
		after = max(a.After, a.last)
	}
	*a = Account{Sender: a.Sender, Debt: a.Debt, After: after}
}

// accountFor returns the account for a message, or nil if the reader's own plugin pays.
func (b *Behaviour) accountFor(message *mail.Message) *Account {
	if message == nil || message.Plugin == b.Name {
		return nil
	}
	return b.accountOf(message.Plugin)
}

func (b *Behaviour) accountOf(sender string) *Account {
	place := slices.IndexFunc(b.Accounts, func(a Account) bool { return a.Sender == sender })
	if place < 0 {
		place, b.Accounts = len(b.Accounts), append(b.Accounts, Account{Sender: sender})
	}
	return &b.Accounts[place]
}
