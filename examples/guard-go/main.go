// Command guard-go is the guard of docs/guard.md as a WASM plugin. Build it with
//
//	GOOS=wasip1 GOARCH=wasm go build -buildmode=c-shared -o guard.wasm
package main

import npc "github.com/npchost/npchost/plugins/wasm/sdk/go"

// Params is what a scene can set.
type Params struct {
	Path            npc.Path `help:"The points to walk in a loop"`
	StartIndex      int      `default:"0" min:"0" max:"1000000" help:"The first point to head for, counted from 0"`
	Speed           float64  `default:"2.2" min:"0.01" max:"100" help:"Walking speed"`
	ChaseSpeed      float64  `default:"6" min:"0.01" max:"100" help:"Running speed"`
	NoticeTime      float64  `default:"0.5" min:"0" max:"3600" help:"The pause before it acts"`
	GiveUpTime      float64  `default:"3" min:"0" max:"3600" help:"How long it chases without sight"`
	LookTime        float64  `default:"2" min:"0" max:"3600" help:"How long it looks around"`
	ArriveRadius    float64  `default:"0.5" min:"0" max:"100" help:"How near to a point is near enough"`
	CatchDistance   float64  `default:"0.8" min:"0" max:"100" help:"How near it must come to catch someone"`
	MoveDelay       float64  `default:"0" min:"0" max:"3600" help:"The pause at each point"`
	MoveDelayJitter float64  `default:"0" min:"0" max:"3600" help:"The most that chance adds to a pause"`
	Hostile         bool     `default:"true" help:"Whether it heeds sightings, noises and reports"`
}

// Memory is what each guard remembers. The host saves it.
type Memory struct {
	passed   int          // path points reached or skipped
	last     npc.Vec3     // the last known position
	failures int32        // points in a row that it could not reach
	quarry   npc.EntityID // the one it is after, while that one is in sight
	sighted  bool         // whether it has seen anyone since it last patrolled
}

// guard is the NPC that a call is about.
type guard struct {
	Params
	Memory
}

const (
	patrol = "patrol"
	notice = "notice"
	chase  = "chase"
	giveUp = "give_up"
)

func init() {
	npc.Register(npc.Behaviour[guard]{
		Help:    "Walks a path, and chases whoever it sees",
		Profile: "guard",
		States: []npc.State[guard]{{
			Name: patrol, Lines: []string{"All quiet."},
			Enter: patrolEnter, Arrived: patrolArrived, Blocked: patrolBlocked, Timer: walk,
			Signal: patrolSignal, Seen: patrolSeen, Heard: patrolLead, Message: patrolLead,
		}, {
			Name: notice, Lines: []string{"Who's there?"},
			Enter: noticeEnter, Seen: noticeSeen, Lost: noticeLost,
			Heard: noticeLead, Message: noticeLead, Timer: noticeTimer,
		}, {
			Name: chase, Lines: []string{"Stop right there!"},
			Enter: chaseEnter, Seen: chaseSeen, Lost: chaseLost,
			Near: chaseNear, Message: chaseMessage, Timer: goTo(giveUp),
		}, {
			Name: giveUp, Lines: []string{"Must have been the wind."},
			Enter: giveUpEnter, Arrived: lookAround, Blocked: lookAround,
			Heard: giveUpLead, Message: giveUpLead, Seen: giveUpSeen, Timer: goTo(patrol),
		}},
	})
}

func goTo(state string) npc.Handler[guard] {
	return func(*guard, *npc.Event) string { return state }
}

// main never runs: the host calls the handlers.
func main() {}
