package main

import npc "github.com/npchost/npchost/plugins/wasm/sdk/go"

// pick takes the nearest one in sight as the quarry.
func (g *guard) pick() {
	g.quarry = npc.Nobody
	around := npc.Perceived()
	for i := range around {
		if other := &around[i]; other.Seen {
			g.quarry, g.last, g.sighted = other.ID, other.Position, true
			return
		}
	}
}

// takeLead notes the place of a noise or of a squad's report, if the event is one.
func (g *guard) takeLead(e *npc.Event) bool {
	place, isLead := e.At, e.Kind == npc.Heard
	if e.Kind == npc.Message && e.Name() == "sighting" {
		place, isLead = e.Data().Point()
	}
	if isLead {
		g.last = place
	}
	return isLead
}

// lose notes where the quarry was last seen, if it is the one that was lost.
func (g *guard) lose(e *npc.Event) bool {
	if e.Entity.ID != g.quarry {
		return false
	}
	g.last = e.Entity.Position
	return true
}

func (g *guard) report() { npc.Send(npc.ToSquad(""), "sighting", npc.Point(g.last)) }

func (g *guard) moveToLast(speed float64) {
	npc.MoveTo(g.last, npc.Move{Speed: speed, ArriveRadius: g.ArriveRadius})
}

// The state patrol.

func walk(g *guard, _ *npc.Event) string {
	if path := g.Path.Read(g.StartIndex + g.passed); path.Count > 0 {
		npc.MoveTo(path.Point, npc.Move{Speed: g.Speed, ArriveRadius: g.ArriveRadius})
	} else {
		npc.MoveTo(npc.Self().Home, npc.Move{Speed: g.Speed})
	}
	return npc.Stay
}

func patrolEnter(g *guard, e *npc.Event) string {
	g.sighted, g.failures = false, 0
	return walk(g, e)
}

func patrolArrived(g *guard, e *npc.Event) string {
	switch g.Path.Len() {
	case 0:
		npc.Face(npc.Self().HomeFacing)
	case 1:
	default:
		g.passed++
		g.failures = 0
		pause := g.MoveDelay
		if g.MoveDelayJitter > 0 {
			pause += float64(g.MoveDelayJitter * npc.Random())
		}
		if pause <= 0 {
			return walk(g, e)
		}
		npc.SetTimer("", pause)
	}
	return npc.Stay
}

func patrolBlocked(g *guard, e *npc.Event) string {
	if points := g.Path.Len(); points == 0 {
		npc.Face(npc.Self().HomeFacing)
	} else {
		g.passed++
		if g.failures++; int(g.failures) < points {
			return walk(g, e)
		}
		g.failures = 0
	}
	npc.SetTimer("", 1)
	return npc.Stay
}

func patrolSignal(g *guard, e *npc.Event) string {
	if e.Name() == "shoved" && g.Path.Len() <= 1 {
		return walk(g, e)
	}
	return npc.Stay
}

func patrolSeen(g *guard, _ *npc.Event) string {
	if !g.Hostile {
		return npc.Stay
	}
	g.pick()
	return notice
}

func patrolLead(g *guard, e *npc.Event) string {
	if g.Hostile && g.takeLead(e) {
		return notice
	}
	return npc.Stay
}

// The state notice.

func noticeEnter(g *guard, _ *npc.Event) string {
	npc.Stop()
	npc.FaceToward(g.last)
	npc.SetTimer("", g.NoticeTime)
	return npc.Stay
}

func noticeSeen(g *guard, _ *npc.Event) string {
	if g.quarry == npc.Nobody {
		g.pick()
		npc.FaceToward(g.last)
	}
	return npc.Stay
}

func noticeLost(g *guard, e *npc.Event) string {
	if g.lose(e) {
		g.pick()
		npc.FaceToward(g.last)
	}
	return npc.Stay
}

func noticeLead(g *guard, e *npc.Event) string {
	if !g.sighted && g.takeLead(e) {
		npc.FaceToward(g.last)
	}
	return npc.Stay
}

func noticeTimer(g *guard, _ *npc.Event) string {
	if g.sighted {
		return chase
	}
	return giveUp
}

// The state chase.

func (g *guard) pursue() {
	if g.quarry != npc.Nobody {
		npc.CancelTimer("")
		npc.Follow(g.quarry, npc.Move{Speed: g.ChaseSpeed, ArriveRadius: 0.9 * g.CatchDistance})
	} else {
		g.moveToLast(g.ChaseSpeed)
		npc.SetTimer("", g.GiveUpTime)
	}
}

func chaseEnter(g *guard, _ *npc.Event) string {
	for _, other := range npc.Perceived() {
		if other.ID == g.quarry {
			g.last = other.Position
		}
	}
	npc.Watch("catch", npc.WatchOptions{Radius: g.CatchDistance, Release: g.CatchDistance + 0.5, NeedsLine: true})
	g.report()
	g.pursue()
	return npc.Stay
}

func chaseSeen(g *guard, _ *npc.Event) string {
	if g.quarry == npc.Nobody {
		g.pick()
		g.pursue()
	}
	return npc.Stay
}

func chaseLost(g *guard, e *npc.Event) string {
	if g.lose(e) {
		g.report()
		g.pick()
		g.pursue()
	}
	return npc.Stay
}

func chaseNear(_ *guard, e *npc.Event) string {
	npc.Emit("caught", npc.Table(npc.Field{Key: "target", Value: npc.String(e.Entity.Name())}))
	return npc.Stay
}

func chaseMessage(g *guard, e *npc.Event) string {
	if g.quarry == npc.Nobody && g.takeLead(e) {
		g.moveToLast(g.ChaseSpeed)
	}
	return npc.Stay
}

// The state give_up.

func giveUpEnter(g *guard, _ *npc.Event) string {
	g.moveToLast(g.Speed)
	return npc.Stay
}

func lookAround(g *guard, _ *npc.Event) string {
	npc.Turn(360, g.LookTime)
	npc.SetTimer("", g.LookTime)
	return npc.Stay
}

func giveUpLead(g *guard, e *npc.Event) string {
	if g.takeLead(e) {
		npc.CancelTimer("")
		g.moveToLast(g.Speed)
	}
	return npc.Stay
}

func giveUpSeen(g *guard, _ *npc.Event) string {
	g.pick()
	return chase
}
