package senses

import (
	"github.com/npchost/npchost/host/internal/bodies"
	"github.com/npchost/npchost/navcore/crowd"
	"github.com/npchost/npchost/perceptcore"
)

// Report is what one run of NPCs has sensed.
type Report struct {
	Changes []Change
	Charges []bodies.Charge
	former  []Percept // of the changes that end something
	_       [64]byte  // keeps workers off each other's cache lines
}

// scratch is one worker's own.
type scratch struct {
	found, near []int32
	fetched     uint32 // keeps the reads of prefetch from being optimised away
	percepts    []Percept
	ranked      []bodies.Ranked
	areas       []area
	_           [64]byte
}

// Sense brings every NPC's percepts up to date, and returns what has changed. The
// reports are good until the next call.
func (s *Senses) Sense() []Report {
	s.round++
	s.indexTargets()
	s.reports = bodies.PerRun(s.bodies, s.reports)
	s.pool.Run(len(s.reports), s.job)
	return s.reports
}

func (s *Senses) senseRun(worker, run int) {
	own, report := &s.scratch[worker], &s.reports[run]
	report.Changes, report.Charges, report.former = report.Changes[:0], report.Charges[:0], report.former[:0]
	var room [bodies.RunLength + 1]bodies.Slot
	slots := s.sift(run, &room)
	s.prefetch(slots, own)
	l := look{senses: s, scratch: own, report: report}
	for _, slot := range slots {
		sum, agent := &s.summaries[slot], s.bodies.Agent(slot)
		if sum.reach == 0 {
			continue
		}
		own.found = s.targets.players.within(own.found[:0], agent.Position, sum.reach)
		if sum.alert || len(own.found) > 0 && (sum.watches || s.spotsAny(agent, &s.sensors[slot].Gaze, own.found)) ||
			sum.seeks && s.targets.mayHaveNPC(agent.Position, sum.reach, own) {
			l.begin(slot, agent)
			l.run()
		}
	}
}

// sift returns the slots of a run that may have something to sense. Writing each and counting
// only those needs no branch, which would be unpredictable.
func (s *Senses) sift(run int, room *[bodies.RunLength + 1]bodies.Slot) []bodies.Slot {
	first, end := s.bodies.Run(run)
	players, summaries, count := s.targets.vicinity, s.summaries[first:end], 0
	for i, square := range s.bodies.Squares(first, end) {
		room[count] = first + bodies.Slot(i)
		count += int(players.holds(square) | bit(summaries[i].isKeen))
	}
	return room[:count]
}

func bit(is bool) uint64 {
	if is {
		return 1
	}
	return 0
}

// prefetch reads a little of some NPCs, to bring them into the cache. In a loop this tight
// the misses overlap, where the real work meets them one by one.
func (s *Senses) prefetch(slots []bodies.Slot, own *scratch) {
	var sum uint32
	for _, slot := range slots {
		if n := s.sensors[slot]; n != nil {
			agent := s.bodies.Agent(slot)
			sum += uint32(len(n.Watches)) + uint32(bit(n.isShared)+bit(agent.Position.X > agent.Radius))
		}
	}
	for _, slot := range slots {
		if n := s.sensors[slot]; n != nil && len(n.Percepts) > 0 && len(n.Watches) > 0 {
			sum += n.Percepts[0].Inside + uint32(len(n.Watches[0].Tag)) + n.Watches[0].Bit
		}
	}
	own.fetched = sum
}

// spotsAny reports whether an NPC with no watches that perceives nobody may now see or
// touch one of some players. Most do not, and are done without a look at their sensor.
func (s *Senses) spotsAny(agent *crowd.Agent, gaze *Gaze, players []int32) bool {
	eye := gaze.from(agent)
	for _, index := range players {
		other := &s.targets.list[index]
		if touches(agent, other, 0) || s.terrain.Look(eye, other.shape) == perceptcore.Visible {
			return true
		}
	}
	return false
}

func (g *Gaze) from(agent *crowd.Agent) perceptcore.Eye {
	return perceptcore.Eye{At: agent.Position, Height: g.EyeHeight, Facing: agent.Facing, FOV: g.FOV, Range: g.Range}
}
