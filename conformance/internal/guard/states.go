package guard

import (
	"github.com/npchost/npchost/abi"
	"github.com/npchost/npchost/abi/geom"
)

const (
	retrySeconds  = 1   // before it tries a path again of which it can reach nothing
	followShare   = 0.9 // of catch_distance, so that a follower stops inside it
	releaseMargin = 0.5 // beyond catch_distance, where an approach ends
	sighting      = "sighting"
)

func (b *brain) Handle(npc abi.NPC, event *abi.Event) (abi.Result, error) {
	var next string
	switch event.State {
	case inPatrol:
		next = b.patrol(npc, event)
	case inNotice:
		next = b.notice(npc, event)
	case inChase:
		next = b.chase(npc, event)
	case inGiveUp:
		next = b.giveUp(npc, event)
	}
	return abi.Result{Next: next}, npc.Err()
}

func (b *brain) patrol(npc abi.NPC, event *abi.Event) string {
	switch event.Kind {
	case abi.Enter:
		b.Sighted, b.Failures = false, 0
		b.walk(npc, b.points(npc))
	case abi.Arrived:
		b.reachPoint(npc, b.points(npc))
	case abi.Blocked:
		b.skipPoint(npc, b.points(npc))
	case abi.Timer:
		b.walk(npc, b.points(npc))
	case abi.Signal:
		if points := b.points(npc); event.Name == abi.SignalShoved && len(points) <= 1 {
			b.walk(npc, points)
		}
	case abi.Seen:
		if b.hostile {
			b.pick(npc)
			return Notice
		}
	case abi.Heard, abi.Message:
		if b.hostile && b.takeLead(event) {
			return Notice
		}
	}
	return ""
}

func (b *brain) points(npc abi.NPC) []geom.Vec3 {
	if b.path == "" {
		return nil
	}
	if marker := npc.Marker(abi.Path, b.path); marker != nil {
		return marker.Points
	}
	return nil
}

func (b *brain) walk(npc abi.NPC, points []geom.Vec3) {
	if len(points) == 0 {
		npc.MoveTo(npc.Self().Home, abi.Move{Speed: b.speed})
		return
	}
	npc.MoveTo(points[(b.startIndex+b.Passed)%uint64(len(points))], abi.Move{Speed: b.speed, ArriveRadius: b.arriveRadius})
}

func (b *brain) reachPoint(npc abi.NPC, points []geom.Vec3) {
	if len(points) == 0 {
		npc.Face(npc.Self().HomeFacing)
	}
	if len(points) <= 1 {
		return
	}
	b.Passed++
	b.Failures = 0
	pause := b.moveDelay
	if b.moveDelayJitter > 0 {
		pause += float64(b.moveDelayJitter * npc.Random())
	}
	if pause > 0 {
		wait(npc, pause)
		return
	}
	b.walk(npc, points)
}

func (b *brain) skipPoint(npc abi.NPC, points []geom.Vec3) {
	if len(points) == 0 {
		npc.Face(npc.Self().HomeFacing)
		wait(npc, retrySeconds)
		return
	}
	b.Passed++
	b.Failures++
	if int(b.Failures) >= len(points) {
		b.Failures = 0
		wait(npc, retrySeconds)
		return
	}
	b.walk(npc, points)
}

func (b *brain) notice(npc abi.NPC, event *abi.Event) string {
	switch event.Kind {
	case abi.Enter:
		npc.Stop()
		npc.FaceToward(b.Last)
		wait(npc, b.noticeTime)
	case abi.Seen:
		if b.Quarry == 0 {
			b.pick(npc)
			npc.FaceToward(b.Last)
		}
	case abi.Lost:
		if b.lose(event) {
			b.pick(npc)
			npc.FaceToward(b.Last)
		}
	case abi.Heard, abi.Message:
		if !b.Sighted && b.takeLead(event) {
			npc.FaceToward(b.Last)
		}
	case abi.Timer:
		if b.Sighted {
			return Chase
		}
		return GiveUp
	}
	return ""
}

func (b *brain) chase(npc abi.NPC, event *abi.Event) string {
	switch event.Kind {
	case abi.Enter:
		for _, entity := range npc.Perceived() {
			if entity.ID == b.Quarry {
				b.Last = entity.Position
			}
		}
		npc.Watch("catch", abi.Watch{Radius: b.catchDistance, Release: b.catchDistance + releaseMargin, NeedsLine: true})
		b.report(npc)
		b.pursue(npc)
	case abi.Seen:
		if b.Quarry == 0 {
			b.pick(npc)
			b.pursue(npc)
		}
	case abi.Lost:
		if b.lose(event) {
			b.report(npc)
			b.pick(npc)
			b.pursue(npc)
		}
	case abi.Near:
		npc.Emit("caught", abi.Table(map[string]abi.Value{"target": abi.String(event.Entity.Name)}))
	case abi.Message:
		if b.Quarry == 0 && b.takeLead(event) {
			b.moveToLast(npc, b.chaseSpeed)
		}
	case abi.Timer:
		return GiveUp
	}
	return ""
}

func (b *brain) pursue(npc abi.NPC) {
	if b.Quarry == 0 {
		b.moveToLast(npc, b.chaseSpeed)
		wait(npc, b.giveUpTime)
		return
	}
	npc.CancelTimer("")
	npc.Follow(b.Quarry, abi.Move{Speed: b.chaseSpeed, ArriveRadius: followShare * b.catchDistance, Returnable: b.owner.returns})
}

func (b *brain) giveUp(npc abi.NPC, event *abi.Event) string {
	switch event.Kind {
	case abi.Enter:
		b.moveToLast(npc, b.speed)
	case abi.Arrived, abi.Blocked:
		npc.Turn(360, b.lookTime)
		wait(npc, b.lookTime)
	case abi.Heard, abi.Message:
		if b.takeLead(event) {
			npc.CancelTimer("")
			b.moveToLast(npc, b.speed)
		}
	case abi.Seen:
		b.pick(npc)
		return Chase
	case abi.Timer:
		return Patrol
	}
	return ""
}

// pick goes after the nearest one in sight, or nobody.
func (b *brain) pick(npc abi.NPC) {
	b.Quarry = 0
	for _, entity := range npc.Perceived() {
		if entity.Seen {
			b.Quarry, b.Last, b.Sighted = entity.ID, entity.Position, true
			return
		}
	}
}

// lose reports whether the one who left its sight is the quarry, and notes where.
func (b *brain) lose(event *abi.Event) bool {
	if event.Entity.ID != b.Quarry {
		return false
	}
	b.Last = event.Entity.Position
	return true
}

// takeLead reports whether a noise or a message gives a place, and notes it.
func (b *brain) takeLead(event *abi.Event) bool {
	if event.Kind == abi.Heard {
		b.Last = event.At
		return true
	}
	place, isPoint := event.Data.Point()
	if event.Name != sighting || !isPoint {
		return false
	}
	b.Last = place
	return true
}

func (b *brain) report(npc abi.NPC) { npc.Send(abi.Address{}, sighting, abi.Point(b.Last)) }

func (b *brain) moveToLast(npc abi.NPC, speed float64) {
	npc.MoveTo(b.Last, abi.Move{Speed: speed, ArriveRadius: b.arriveRadius, Returnable: b.owner.returns})
}

func wait(npc abi.NPC, seconds float64) { npc.SetTimer("", seconds, abi.TimerOptions{}) }
