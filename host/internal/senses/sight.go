package senses

import (
	"math"
	"slices"
	"sort"

	"github.com/npchost/npchost/abi"
	"github.com/npchost/npchost/abi/geom"
	"github.com/npchost/npchost/host/internal/bodies"
	"github.com/npchost/npchost/host/internal/prices"
	"github.com/npchost/npchost/navcore/crowd"
	"github.com/npchost/npchost/perceptcore"
)

const (
	// contactRelease is the gap, in metres, at which two bodies stop touching.
	contactRelease = 0.1
	// ContactHeight is how far above or below each other they can touch.
	ContactHeight = 2
)

// look is one NPC's look at the targets in its reach.
type look struct {
	senses  *Senses
	slot    bodies.Slot
	npc     *sensor
	agent   *crowd.Agent
	eye     perceptcore.Eye
	scratch *scratch
	report  *Report
	cone    cone
	// findsOnlyNoticed means that its searches are only for tags that it notices.
	findsOnlyNoticed bool
	// searching and looking are its work in indexes, and on those whom it found there.
	searching, looking int
	nothing            Percept
}

// begin turns to another NPC, field by field, since a literal this large is built aside and copied.
func (l *look) begin(slot bodies.Slot, agent *crowd.Agent) {
	l.slot, l.npc, l.agent, l.cone = slot, l.senses.own(slot), agent, cone{}
	l.findsOnlyNoticed, l.searching, l.looking = false, 0, 0
	eye, gaze := &l.eye, &l.npc.Gaze
	eye.At.X, eye.At.Y, eye.At.Z, eye.Facing = agent.Position.X, agent.Position.Y, agent.Position.Z, agent.Facing
	eye.Height, eye.FOV, eye.Range = gaze.EyeHeight, gaze.FOV, gaze.Range
}

func (l *look) run() {
	n, sum := l.npc, &l.senses.summaries[l.slot]
	players, seeks := l.playersInReach(), len(l.senses.targets.tagged) > 0 && sum.seeks
	if seeks {
		l.aim()
	}
	now := l.scratch.percepts[:0]
	switch {
	case !seeks:
	case !l.isSettled():
		limit := l.likelyLimit()
		now = l.perceiveNPCs(now, limit)
		sortByID(now)
		if isUnchanged(n.Percepts, now) {
			l.settle(limit, l.looking)
		}
	case len(players) == 0 && !n.perceivesPlayers:
		l.charge()
		return
	default:
		now = slices.DeleteFunc(append(now, n.Percepts...), func(p Percept) bool { return p.Player })
	}
	npcs := len(now)
	now = l.perceiveAll(now, players)
	n.perceivesPlayers = len(now) > npcs
	if npcs > 0 && n.perceivesPlayers {
		sortByID(now)
	}
	announced := len(l.report.Changes)
	l.announceChanges(n.Percepts, now)
	changed := (len(now) > 0) != (len(n.Percepts) > 0)
	if changed && cap(n.Percepts) == 0 {
		n = n.withRoom()
		l.senses.sensors[l.slot] = n
	}
	n.Percepts, l.scratch.percepts = append(n.Percepts[:0], now...), now
	n.linkChanges(l.report.Changes[announced:])
	if changed {
		l.senses.summarise(l.slot)
	}
	l.charge()
}

func (l *look) charge() {
	if work := l.searching + l.looking; work > 0 {
		l.report.Charges = append(l.report.Charges, bodies.Charge{Slot: l.slot, Work: work})
	}
}

// sortByID is quick for percepts that are nearly in order.
func sortByID(percepts []Percept) {
	for i := 1; i < len(percepts); i++ {
		if percepts[i].ID < percepts[i-1].ID {
			p, place := percepts[i], placeOf(percepts[:i], percepts[i].ID)
			copy(percepts[place+1:], percepts[place:i])
			percepts[place] = p
		}
	}
}

func placeOf(percepts []Percept, id abi.EntityID) int {
	return sort.Search(len(percepts), func(i int) bool { return percepts[i].ID >= id })
}

// before returns what the NPC perceived of a body on the last tick.
func (l *look) before(id abi.EntityID) *Percept {
	percepts := l.npc.Percepts
	if len(percepts) > 0 && percepts[0].ID == id {
		return &percepts[0]
	}
	if place := placeOf(percepts, id); place < len(percepts) && percepts[place].ID == id {
		return &percepts[place]
	}
	return &l.nothing
}

// perceiveAll appends the percepts of those targets that it senses.
func (l *look) perceiveAll(now []Percept, indexes []int32) []Percept {
	for _, index := range indexes {
		other := &l.senses.targets.list[index]
		if seen, inside, touching := l.perceive(other); seen || inside != 0 || touching {
			now = append(now, Percept{})
			p := &now[len(now)-1]
			p.ID, p.Inside, p.Player, p.Seen, p.Touching = other.id, inside, other.player, seen, touching
			p.Name, p.At, p.Facing, p.Radius = other.name, other.shape.At, other.facing, other.radius
		}
	}
	return now
}

func (l *look) centerOf(watch *Watch) geom.Vec3 {
	if watch.Fixed {
		return watch.At
	}
	return l.eye.At
}

func (l *look) perceive(other *target) (seen bool, inside uint32, touching bool) {
	n, body, eye := l.npc, &other.shape, &l.eye
	if l.isWellInCone(body.At) || n.Gaze.isClose(eye.At, body.At) && l.before(other.id).Seen {
		eye.FOV = 360
	}
	verdict := l.senses.terrain.Look(*eye, *body)
	eye.FOV = n.Gaze.FOV
	noticed := other.player || l.findsOnlyNoticed || slices.ContainsFunc(n.Notices, other.body.HasTag)
	for i := range n.Watches {
		watch := &n.Watches[i]
		applies := watch.Tag == "" && noticed || watch.Tag != "" && other.body.HasTag(watch.Tag)
		if applies && l.holds(watch, other, verdict) {
			inside |= watch.Bit
		}
	}
	touching = other.player && touches(l.agent, other, contactRelease) && (touches(l.agent, other, 0) || l.before(other.id).Touching) &&
		!l.senses.terrain.HasFloorBetween(eye.At, body.At)
	return noticed && verdict == perceptcore.Visible, inside, touching
}

func (g *Gaze) isClose(a, b geom.Vec3) bool { return a.Distance(b) <= g.CloseRange+bodies.Slack }

func allRound(eye perceptcore.Eye) perceptcore.Eye {
	eye.FOV = 360
	return eye
}

func touches(agent *crowd.Agent, other *target, gap float64) bool {
	most := agent.Radius + other.radius + gap + bodies.Slack
	return agent.Position.DistanceSquared(other.shape.At) <= float64(most*most) && math.Abs(agent.Position.Y-other.shape.At.Y) < ContactHeight
}

func (l *look) holds(watch *Watch, other *target, verdict perceptcore.Verdict) bool {
	body := &other.shape
	distance := l.centerOf(watch).Distance(body.At)
	isWithin := func(radius float64) bool {
		return distance <= radius+bodies.Slack && l.isLevelWith(watch, body.At, radius)
	}
	switch {
	case !isWithin(watch.Release) || !isWithin(watch.Radius) && l.before(other.id).Inside&watch.Bit == 0:
		return false
	case verdict == perceptcore.Visible || !watch.NeedsSight && !watch.NeedsLine:
		return true
	case verdict == perceptcore.Hidden || watch.NeedsSight:
		return false
	}
	hit := l.senses.Ray(l.slot, *body)
	l.looking += prices.Query + hit.Cells
	return !hit.Blocked
}

// isLevelWith reports whether a body is near enough to a watch in height: within its radius,
// or within touching height with no floor between.
func (l *look) isLevelWith(watch *Watch, at geom.Vec3, radius float64) bool {
	center := l.eye.At
	if watch.Fixed {
		center = l.senses.terrain.NotUnderground(watch.At)
	}
	rise := math.Abs(at.Y-center.Y) - bodies.Slack
	return rise <= min(radius, ContactHeight/2) || rise <= max(radius, ContactHeight) && (radius > ContactHeight || !l.senses.terrain.HasFloorBetween(center, at))
}
