package viewer

import (
	"reflect"
	"slices"

	"github.com/npchost/npchost/abi"
	"github.com/npchost/npchost/abi/geom"
	"github.com/npchost/npchost/cmd/npchost/internal/protocol"
	"github.com/npchost/npchost/host"
)

// maxEvents is as many as the map can show at once.
const maxEvents = 200

// earshot is in metres. page/speech.js has the same.
const earshot = 5

// lens is what the page is looking at.
type lens struct {
	// Area is [left, top, right, bottom] in metres. Without it, everything is sent.
	Area   *[4]float64 `json:"area"`
	Chosen string      `json:"chosen"`
}

func (l lens) shows(b *host.Body) bool {
	a, p, reach := l.Area, b.Position, b.SightRange+b.Radius
	return a == nil || b.Player || b.Name == l.Chosen ||
		p.X+reach >= a[0] && p.Z+reach >= a[1] && p.X-reach <= a[2] && p.Z-reach <= a[3]
}

// status is what the page shows until it is mended.
type status struct {
	// Errors says why the latest reload failed, and Reloads counts those that did not.
	Errors      []protocol.Problem `json:"errors,omitzero"`
	Reloads     int                `json:"reloads"`
	NeedRestart *needs             `json:"need_restart,omitzero"`
	// Faults has those after which an NPC is resting on the tick that shows.
	Faults   []fault  `json:"faults,omitzero"`
	Warnings []string `json:"warnings,omitzero"`
	// Code and Ghost name what runs, and what the ghosts are of.
	Code  string `json:"code,omitzero"`
	Ghost string `json:"ghost,omitzero"`
}

// sent is what the page has been told, of the things that are sent only when they change.
type sent struct {
	run     int
	status  status
	doors   []host.Door
	markers []*abi.Marker
}

// extra is what the viewer adds to the bridge's frame.
type extra struct {
	Run int `json:"run"`
	// Start and End span the history, and the inputs of an old future last until Queued.
	Start  int `json:"start"`
	End    int `json:"end"`
	Queued int `json:"queued"`
	// Branches changes when the ghosts do.
	Branches     int               `json:"branches"`
	DoorsChanged bool              `json:"doors_changed,omitzero"`
	Markers      []marker          `json:"markers,omitzero"`
	Status       *status           `json:"status,omitzero"`
	Plans        []plan            `json:"plans,omitzero"`
	Claims       map[string][2]int `json:"claims,omitempty"`
	Game         *gameState        `json:"game,omitzero"`
}

// frame returns what the lens shows, with the events after a tick.
func (v *Viewer) frame(through lens, since int) *protocol.Frame {
	r := v.run
	var inView []host.Body
	var resting []string
	var players []geom.Vec3
	bodies, doors := r.picture()
	for body := range bodies {
		if body.Parked {
			resting = append(resting, body.Name)
		} else if body.Player {
			players = append(players, body.Position)
		}
		if through.shows(&body) {
			if !body.Player && body.Name != through.Chosen && !r.isWatchful(body.Behaviour) {
				body.SightRange = 0 // a cone that changes nothing is clutter
			}
			body.Velocity = geom.Vec3{} // the page has no use for it, and it is half of a pose
			inView = append(inView, body)
		}
	}
	frame := v.server.View.Frame(r.tick, slices.Values(inView))
	if frame.Full || v.runs != v.sent.run {
		since = r.tick - echoSeconds*r.past.rate
	}
	frame.Events = r.eventsAfter(since, through, players)
	more := extra{
		Run: v.runs, Start: r.past.start, End: r.past.end(), Queued: r.past.end() + len(r.queued),
		Branches: r.branches, Plans: r.plans(inView, through.Chosen), Claims: r.claims(),
	}
	more.Game = r.gameState(through, inView)
	if frame.Full || !slices.Equal(doors, v.sent.doors) {
		frame.Doors, more.DoorsChanged = doors, true
	}
	markers := r.markers()
	if frame.Full || !slices.EqualFunc(markers, v.sent.markers, lookAlike) {
		more.Markers = r.drawn(markers)
	}
	now := v.status
	now.Faults, now.Warnings = r.faultsOf(resting), v.warnings.list()
	now.NeedRestart, now.Code, now.Ghost = r.needs, r.codeInForce(), r.ghostName()
	if frame.Full || v.runs != v.sent.run || !reflect.DeepEqual(now, v.sent.status) {
		more.Status = &now
	}
	v.sent, frame.Extra = sent{v.runs, now, doors, markers}, more
	return frame
}

// eventsAfter returns the newest of the events to draw, oldest first. A crowd cannot push out
// those of the chosen NPC, or of one within earshot of a player.
func (r *run) eventsAfter(since int, through lens, players []geom.Vec3) (events []host.Event) {
	room := map[bool]int{true: maxEvents, false: maxEvents}
	for tick := r.tick; tick > max(since, r.past.start); tick-- {
		for _, event := range slices.Backward(r.past.at(tick).shown) {
			leads := event.NPC == through.Chosen
			if r.world != nil && event.Kind != host.EventNoise {
				body, _ := r.world.Body(event.NPC)
				if !through.shows(&body) {
					continue
				}
				leads = leads || slices.ContainsFunc(players, func(p geom.Vec3) bool { return p.Distance(body.Position) <= earshot })
			}
			if room[leads] > 0 {
				room[leads]--
				events = append(events, event)
			}
		}
	}
	slices.Reverse(events)
	return events
}
