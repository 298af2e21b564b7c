package reach

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/npchost/npchost/conformance/internal/spy"
	"github.com/npchost/npchost/conformance/internal/trial"
)

// Sort says which promise a trouble breaks.
type Sort uint8

// The sorts of trouble.
const (
	Faulted    Sort = iota
	Overspent       // its NPCs spent their share, or answered each other for ever
	Unsaved         // a part of a memory cannot be saved
	Unreadable      // it would not go on from another version's save
)

// Trouble is something that went wrong, and the shortest way to it that was found.
type Trouble struct {
	trial.Fault
	Sort Sort
	// MadeUp means that the way has a signal, a message, a noise or a fact which the search invented.
	MadeUp bool
	// Story tells the way.
	Story string
	// Others holds a few more messages from the same place.
	Others []string

	cast  *cast
	steps []step
}

const mostOthers = 3

func (st *stage) meet(sort Sort, fault trial.Fault) {
	isKnown := func(t Trouble) bool { return t.Actual == fault.Actual }
	if len(st.met) < trial.MostFaults && !slices.ContainsFunc(st.met, isKnown) {
		st.met = append(st.met, Trouble{Fault: fault, Sort: sort, MadeUp: st.isMadeUp, cast: st.cast, steps: slices.Clone(st.steps)})
	}
}

// end meets a trouble after which nothing more can be learnt.
func (st *stage) end(sort Sort, d *trial.Difference) {
	st.isOver = true
	st.meet(sort, trial.Fault{Difference: *d, Place: d.Expected})
}

func (st *stage) checkShare() {
	const longChain = 12
	switch hasWaited := st.usage.Waits > 0; {
	case st.ledger.Chain < longChain && !hasWaited:
	// Faults are charged, and a made-up count of hops may ask for a long exchange.
	case st.hasFaulted || slices.ContainsFunc(st.steps, func(s step) bool { return s.isLarge }):
		st.isOver = true
	case st.ledger.Chain >= spy.LongestChain:
		st.end(Overspent, trial.EndlessChain(st.world.Tick(), st.ledger.Answer.Text(st.manifest)))
	case hasWaited:
		d := trial.SpentShare(st.world.Tick())
		d.Actual += "; " + st.ledger.Dearest(st.manifest)
		st.end(Overspent, d)
	}
}

// checkSaved reports whether the last save was whole.
func (st *stage) checkSaved() bool {
	err := st.world.Unsaved()
	if err != nil {
		st.end(Unsaved, &trial.Difference{Tick: st.world.Tick(), Expected: "all of its memory can be saved", Actual: err.Error()})
	}
	return err == nil
}

func (st *stage) checkUpgrade(refusal error) {
	const expected = "it takes up each NPC of the save, with its memory"
	origin := st.cast.origin
	if err := cmp.Or(refusal, st.spy.Refused); err != nil {
		st.end(Unreadable, &trial.Difference{Expected: expected, Actual: err.Error()})
		return
	}
	if origin.mind == nil || st.isHere(origin.focus) {
		return
	}
	d := &trial.Difference{NPC: st.cast.npcs[origin.focus].Name, Expected: expected, Actual: "the NPC is left out"}
	events, _ := st.world.Step() // for the notice that says why
	for _, event := range events {
		if event.Text != "" {
			d.Actual += "; " + event.Text
		}
	}
	st.end(Unreadable, d)
}

// remember keeps one trouble for each place, and a real one before a made-up one.
func (s *search) remember(met []Trouble) {
	for _, t := range met {
		i := slices.IndexFunc(s.troubles, func(old *Trouble) bool { return old.Place == t.Place })
		switch {
		case i < 0 && len(s.troubles) < trial.MostFaults:
			s.troubles = append(s.troubles, &t)
		case i < 0:
		case s.troubles[i].MadeUp && !t.MadeUp:
			s.troubles[i] = &t
		case s.troubles[i].MadeUp == t.MadeUp && t.Sort == Faulted:
			s.troubles[i].addOther(t.Actual)
		}
	}
}

// addOther keeps a message unless it starts as one that is known does, and so only names another type or value.
func (t *Trouble) addOther(message string) {
	gist := func(message string) string {
		words := strings.Fields(strings.TrimPrefix(message, t.Place))
		return strings.Join(words[:min(len(words), 5)], " ")
	}
	isAlike := func(known string) bool { return gist(known) == gist(message) }
	if len(t.Others) < mostOthers && !isAlike(t.Actual) && !slices.ContainsFunc(t.Others, isAlike) {
		t.Others = append(t.Others, message)
	}
}

// shrink leaves out each step, and the cast's changes, that a trouble does not need.
func (s *search) shrink(t *Trouble) {
	const mostShrinking = mostEffort / 8
	if t.cast.origin == nil && t.cast != s.wardrobe.plain && s.mayGoOn(mostShrinking) {
		s.replay(t, s.wardrobe.plain, t.steps)
	}
	for i := len(t.steps) - 1; i > 0 && s.mayGoOn(mostShrinking); i-- {
		if i < len(t.steps) {
			shorter := slices.Delete(slices.Clone(t.steps), i, i+1)
			if i == len(shorter) { // the trouble may only have needed the last step's time
				shorter[i-1].ticks += t.steps[i].ticks + 2
			}
			s.replay(t, t.cast, shorter)
		}
	}
	t.Story = story(t.cast, t.steps)
}

// replay takes another way to a trouble for its own, if it does lead there.
func (s *search) replay(t *Trouble, c *cast, steps []step) {
	st := s.open(&node{cast: c})
	defer st.close()
	for _, next := range steps {
		if !st.isOver {
			st.play(next)
		}
	}
	if t.Sort == Unsaved && !st.isOver {
		_, _ = st.world.Save() // only its loss is wanted
		st.checkSaved()
	}
	if i := slices.IndexFunc(st.met, func(met Trouble) bool { return met.Place == t.Place }); i >= 0 {
		found := st.met[i]
		for _, message := range slices.Concat([]string{t.Actual}, t.Others) {
			if found.MadeUp == t.MadeUp && t.Sort == Faulted {
				found.addOther(message)
			}
		}
		*t = found
	}
}

func story(c *cast, steps []step) string {
	var parts []string
	if c.origin != nil {
		parts = append(parts, "In the older version: "+story(c.origin.cast, c.origin.steps)+" The new one loads the save.")
	} else if c.about != "" {
		parts = append(parts, c.about)
	}
	for _, s := range steps {
		if s.move != pause {
			text := strings.ReplaceAll(s.about, theNPC, c.npcs[s.npc].Name)
			if s.again > 0 {
				text += fmt.Sprintf(", %d times", s.again+1)
			}
			parts = append(parts, text+".")
		}
		if s.ticks >= rate {
			parts = append(parts, fmt.Sprintf("%g s pass.", float64(s.ticks)/rate))
		}
	}
	return cmp.Or(strings.Join(parts, " "), "Three NPCs start.")
}
