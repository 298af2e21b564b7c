package reach

import (
	"hash/fnv"
	"math"

	"github.com/npchost/npchost/abi"
	"github.com/npchost/npchost/conformance/internal/spy"
)

// mark is a hash of what a call did.
type mark uint64

func (m mark) with(n uint64) mark {
	m = (m ^ mark(n)) * 0x9e3779b97f4a7c15
	return m ^ m>>29 + 1
}

func (m mark) withText(text string) mark {
	hash := fnv.New64a()
	_, _ = hash.Write([]byte(text)) // a hash takes any write
	return m.with(hash.Sum64())
}

// withWay adds the way that a call went, but none of the text that it passed on.
func (m mark) withWay(call *spy.Call) mark {
	for _, block := range call.Blocks {
		m = m.with(uint64(block))
	}
	const mostActs = 8
	for _, act := range call.Acts[:min(len(call.Acts), mostActs)] {
		m = m.with(uint64(act.Verb)).with(uint64(min(len(act.Name), 1)))
		// The host would refuse these, and a rehearsal has no host.
		if act.Amount < 0 || math.IsNaN(act.Amount) || math.IsInf(act.Amount, 0) {
			m = m.with(1)
		}
	}
	if call.Err != nil {
		m = m.with(uint64(len(call.Err.Error())))
	}
	return m.withText(call.Result.Next)
}

// withShape adds the types that a memory holds.
func (m mark) withShape(value abi.Value, depth int) mark {
	const mostItems = 24
	m = m.with(uint64(value.Kind()))
	if value.Kind() == abi.ListKind && value.Len() > 0 && depth > 0 {
		return m.withShape(value.Index(value.Len()-1), depth-1)
	}
	for i := 0; i < min(value.Len(), mostItems) && depth > 0; i++ {
		m = m.withShape(value.Index(i), depth-1)
	}
	return m
}

const shapeDepth = 3

// novelty remembers what has run. What has run only after something made up is still new
// when it runs without, since a fault beyond it would then be real.
type novelty struct {
	real, any map[mark]bool
	// counts bounds the marks of a family that has no natural end.
	counts map[mark]int
}

func (n *novelty) isNew(family, m mark, most int, madeUp bool) bool {
	if n.any == nil {
		n.real, n.any, n.counts = map[mark]bool{}, map[mark]bool{}, map[mark]int{}
	}
	m = m.with(uint64(family))
	if madeUp {
		family = family.with(1)
	}
	if n.real[m] || madeUp && n.any[m] || n.counts[family] >= most {
		return false
	}
	n.counts[family]++
	n.any[m], n.real[m] = true, !madeUp
	return true
}

// isNewCall goes by a script's blocks. Compiled code has none, so there it goes by what the
// call did and by its work.
func (n *novelty) isNewCall(call *spy.Call, isScript, madeUp bool) (isNew bool) {
	const mostWays, mostWorks = 16, 4
	state := mark(0).with(uint64(call.Event.State))
	if isScript {
		for _, block := range call.Blocks {
			isNew = n.isNew(state, mark(0).with(uint64(block)), math.MaxInt, madeUp) || isNew
		}
		// One line of a sequence may wait for many things in turn.
		const mostWaits = 64
		if waits := call.Sequence; waits.Awaits != 0 {
			isNew = n.isNew(state.with(4), mark(waits.Awaits).withText(waits.Name), mostWaits, madeUp) || isNew
		}
		// A state may have no code of its own to show that it has been entered.
		return call.Result.Next != "" && n.isNew(state, mark(1).withText(call.Result.Next), math.MaxInt, madeUp) || isNew
	}
	handler, way := state.with(uint64(call.Event.Kind)), mark(0).withWay(call)
	if call.Event.Kind == abi.Signal || call.Event.Kind == abi.Message || call.Event.Kind == abi.Timer {
		handler = handler.withText(call.Event.Name)
	}
	for _, act := range call.Acts {
		way = way.withText(act.Name)
	}
	work := mark(0).with(uint64(call.Result.Spent - call.Result.Upkeep))
	isNew = n.isNew(handler, way, mostWays, madeUp)
	return call.Event.Kind == abi.Signal && n.isNew(handler.with(2), work, mostWorks, madeUp) || isNew
}

// isNewMemory notices made-up data that is put away, for another handler to trip over.
func (n *novelty) isNewMemory(memory abi.Value, m *move) bool {
	const mostShapes = 6
	return m.isMail() && n.isNew(mark(2).withText(m.topic), mark(0).withShape(memory, shapeDepth), mostShapes, true)
}

// isNewPile notices a count that has run up, for another handler to look at.
func (n *novelty) isNewPile(m *move, madeUp bool) bool {
	const mostOfATopic = 4
	return m.isMail() && n.isNew(mark(3).withText(m.topic), mark(0).withText(m.about), mostOfATopic, madeUp)
}
