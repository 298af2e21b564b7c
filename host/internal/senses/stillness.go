package senses

import (
	"github.com/npchost/npchost/abi/geom"
	"github.com/npchost/npchost/host/internal/prices"
)

// outlook is what an NPC's last look at other NPCs found to be unchanged. For as long as
// nothing moves in its view, another look would find and cost the same, and so is spared.
type outlook struct {
	// round is the last call of [Senses.Sense] for which it held.
	round   int
	at      geom.Vec3
	facing  float64
	limit   float64
	looking int
}

// settle notes a look that has changed nothing.
func (l *look) settle(limit float64, looking int) {
	if l.npc.outlook == nil {
		l.npc.outlook = &outlook{}
	}
	*l.npc.outlook = outlook{l.senses.round, l.eye.At, l.eye.Facing, limit, looking}
}

// isSettled reports whether the NPCs that it perceives are as they were. If so it has charged for the look.
func (l *look) isSettled() bool {
	o, t := l.npc.outlook, &l.senses.targets
	if o == nil || o.round != l.senses.round-1 || t.hasStirred || o.at != l.eye.At || o.facing != l.eye.Facing {
		return false
	}
	searching := 0
	for _, a := range l.areas(o.limit) {
		l.scratch.near = t.stirs.Within(l.scratch.near[:0], a.center, a.radius)
		for _, index := range l.scratch.near {
			at := t.stirred[index]
			if distance := l.eye.At.Distance(at); distance <= o.limit && l.maySense(at, distance) {
				return false
			}
		}
		searching += prices.Sift(a.group.index.Examines(a.center, a.radius))
	}
	o.round, l.searching, l.looking = l.senses.round, searching, o.looking
	return true
}

// isUnchanged reports whether two lists have the same percepts of NPCs.
func isUnchanged(before, now []Percept) bool {
	for {
		before, now = pastPlayers(before), pastPlayers(now)
		if len(before) == 0 || len(now) == 0 {
			return len(before) == len(now)
		}
		if before[0] != now[0] {
			return false
		}
		before, now = before[1:], now[1:]
	}
}

func pastPlayers(percepts []Percept) []Percept {
	for len(percepts) > 0 && percepts[0].Player {
		percepts = percepts[1:]
	}
	return percepts
}
