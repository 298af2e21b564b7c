package viewer

import (
	"context"
	"slices"

	"github.com/npchost/npchost/cmd/npchost/internal/protocol"
	"github.com/npchost/npchost/cmd/npchost/internal/session"
	"github.com/npchost/npchost/cmd/npchost/internal/transport"
	"github.com/npchost/npchost/host"
)

// liveSeconds is the least that the timeline of a game's world shows.
const liveSeconds = 30

// Live shows a world that a game steps, and never changes it. It keeps events but no saves, so it cannot go back.
type Live struct {
	viewer *Viewer
	// shown is the tick of the page's latest frame.
	shown int
	// events holds those of the game's latest tick.
	events []host.Event
}

// NewLive makes a viewer that reads the world only inside between, which must keep the game out
// meanwhile. Call [Live.Follow] before [Live.Serve].
func NewLive(between func(read func())) *Live {
	v := &Viewer{isLive: true}
	l := &Live{viewer: v}
	handlers := map[string]protocol.Handler{
		"step": l.frame, "seek": l.frame, "level": v.level, "lanes": v.lanes, "floor": v.floor, "inspect": v.inspect,
	}
	for name, handler := range handlers {
		handlers[name] = func(ctx context.Context, request protocol.Request) (reply any, err error) {
			err = errGameEnded
			between(func() { reply, err = handler(ctx, request) })
			return reply, err
		}
	}
	v.server = protocol.NewServer(handlers)
	return l
}

var errGameEnded = protocol.Errorf(protocol.CodeNoWorld, "the game has closed its world")

// Serve is [Viewer.Serve].
func (l *Live) Serve(ctx context.Context, listener *transport.Listener) error {
	return l.viewer.Serve(ctx, listener)
}

// Follow takes the game's world as it is now, with the events since the last call. The game calls it where between would wait.
func (l *Live) Follow(play *session.Session, events []host.Event) {
	v, now := l.viewer, play.World.Tick()
	if v.run == nil || v.run.play != play {
		v.run = &run{options: &v.options, title: "the game", origin: play.Origin(), play: play, world: play.World, tick: now}
		v.run.past = newHistory(now, play.World.TickRate(), checkpoint{}, 0)
		v.run.past.cast.introduce(play.World)
		v.runs, l.shown, l.events = v.runs+1, now, nil
	}
	r := v.run
	for ; ; r.tick++ {
		if r.tick > r.past.end() {
			r.past.add(moment{})
			l.events = nil
		}
		count := 0
		for count < len(events) && events[count].Tick <= r.tick {
			count++
		}
		if count > 0 {
			l.events = append(l.events, events[:count]...) // inputs may add to a tick after it has run
			r.note(slices.Clone(l.events))
		}
		if events = events[count:]; r.tick >= now {
			break
		}
	}
	if kept := liveSeconds * r.past.rate; len(r.past.moments) > 2*kept {
		r.past.startAt(now - kept)
		r.past.cast.forgetTheRemoved(now - kept)
	}
}

// frame answers whatever the page asks of time with the present.
func (l *Live) frame(_ context.Context, request protocol.Request) (any, error) {
	var through lens
	if err := request.Peek(&through); err != nil {
		return nil, protocol.BadMessage("%s: %v", request.Type, err)
	}
	r := l.viewer.run
	since := max(l.shown, r.tick-echoSeconds*r.past.rate)
	l.shown = r.tick
	return l.viewer.frame(through, since), nil
}
