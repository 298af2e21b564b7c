package host

import (
	"math"
	"slices"

	"github.com/npchost/npchost/abi"
	"github.com/npchost/npchost/abi/diag"
	"github.com/npchost/npchost/abi/geom"
)

// obey carries out a command of a handler that has returned without a fault.
func (w *World) obey(e *entity, c *command) {
	switch c.verb {
	case moveTo:
		if c.move.Glide {
			w.startGlide(e, c.point, c.move)
		} else {
			w.startWalk(e, c.point, c.move)
		}
	case follow:
		w.startFollow(e, c.target, c.move)
	case stop:
		w.stop(e)
	case face:
		w.startTurn(e, turn{kind: toFacing, degrees: geom.WrapDegrees(c.amount)})
	case faceToward:
		w.faceToward(e, c.point)
	case turnBy:
		ticks := max(1, int(math.Ceil(math.Abs(c.amount)/float64(w.agent(e).TurnRate*w.seconds)-slack)))
		if c.seconds > 0 {
			ticks = w.ticksIn(c.seconds)
		}
		w.startTurn(e, turn{kind: byAngle, degrees: c.amount, ticks: ticks})
	case setWatch:
		w.setWatch(e, c.name, c.watch)
	case unwatch:
		if index := e.watchIndex(c.name); index >= 0 {
			w.dropWatch(e, index)
		}
	case setTimer, cancelTimer:
		w.setTimer(e, c)
	case setSolid:
		e.solid = c.solid
	case setPrompt:
		if prompt := diag.Printable(c.text); prompt != e.prompt {
			e.prompt, w.record(EventPrompt, e).Text = prompt, prompt
		}
	case say:
		event := w.record(EventSay, e)
		event.Text, event.Seconds = diag.Printable(c.text), c.seconds
	case makeNoise:
		at := w.onGround(c.point)
		w.recordNoise(e, Noise{Name: c.name, At: at, Range: c.amount})
		w.outbox = append(w.outbox, parcel{behaviour: e.behaviour.name, from: e.id, at: at, name: c.name, isNoise: true, distance: c.amount})
	case send:
		if c.to.Name != "" {
			w.recordSend(e, c)
			w.outbox = append(w.outbox, parcel{
				behaviour: e.behaviour.name, from: e.id, fromName: e.name, at: w.agent(e).Position,
				name: c.name, to: c.to, data: c.data,
			})
		}
	case emit:
		event := w.record(EventEmit, e)
		event.Name, event.Data = c.name, c.data
	}
}

// recordSend counts the readers, since a message to a misspelt name fails in silence.
func (w *World) recordSend(e *entity, c *command) {
	readers := w.groups[c.to]
	if named := w.byName[c.to.Name]; c.to.Kind == abi.ToName && named != nil && !named.isPlayer() {
		readers = []*entity{named}
	}
	event := w.record(EventSend, e)
	event.Name, event.Data, event.Readers = c.name, c.data, len(readers)
	event.Target = [...]string{abi.ToSquad: "squad ", abi.ToName: "", abi.ToTag: "tag "}[c.to.Kind] + c.to.Name
	if place := placeAmong(readers, e); place < len(readers) && readers[place] == e {
		event.Readers--
	}
}

func (w *World) setTimer(e *entity, c *command) {
	e.timers = slices.DeleteFunc(e.timers, func(t timer) bool { return t.name == c.name })
	if c.verb == cancelTimer {
		return
	}
	ticks := w.ticksIn(c.seconds)
	t := timer{name: c.name, due: w.tick + ticks, outlive: c.timer.Outlive}
	if c.timer.Repeat {
		t.period = ticks
	}
	e.timers = append(e.timers, t)
}

// setWatch starts a watch. One that replaces another keeps who is inside it.
func (w *World) setWatch(e *entity, name string, options abi.Watch) {
	options.Release, options.Tag = max(options.Release, options.Radius), diag.Fold(options.Tag)
	w.countWatch(options.Tag, 1)
	if index := e.watchIndex(name); index >= 0 {
		w.countWatch(e.watches[index].Tag, -1)
		e.watches[index].Watch = options
		return
	}
	var taken uint32
	for i := range e.watches {
		taken |= e.watches[i].bit
	}
	e.watches = append(e.watches, watch{Watch: options, name: name, bit: ^taken & (taken + 1), since: w.tick})
}
