package host

import (
	"github.com/npchost/npchost/abi"
	"github.com/npchost/npchost/abi/diag"
	"github.com/npchost/npchost/abi/geom"
	"github.com/npchost/npchost/host/internal/mail"
)

// obey carries out the commands of a handler that has returned without a fault.
func (c *call) obey() {
	before := c.motion.Replaced(c.slot)
	for i := range c.commands {
		c.carryOut(&c.commands[i])
	}
	if c.motion.Replaced(c.slot) != before {
		c.mail.Box(c.slot).DropEndings()
	}
	c.motion.FitFootprint(c.slot)
}

func (c *call) carryOut(order *command) {
	switch order.verb {
	case moveTo:
		c.motion.MoveTo(c.slot, order.point, order.move)
	case follow:
		c.motion.Follow(c.slot, order.target, order.move)
	case stop:
		c.motion.Stop(c.slot)
	case face:
		c.motion.Face(c.slot, order.amount)
	case faceToward:
		c.motion.FaceToward(c.slot, order.point)
	case turnBy:
		c.motion.TurnBy(c.slot, order.amount, order.seconds)
	case setDoor:
		c.workDoor(order.name, order.open)
	case claim:
		c.claim(c.body(), order.name)
	case setSolid:
		c.motion.SetSolid(c.slot, order.solid)
	case setWatch:
		c.startWatch(order)
	case unwatch:
		c.senses.Unwatch(c.slot, order.name)
		c.facts.Unwatch(c.slot, order.name)
	case setFact:
		c.putFact(order)
	case setBody:
		alterations{&c.parts}.alter(c.slot, c.mind, order.data)
	case setTimer:
		c.mail.SetTimer(c.slot, order.name, order.seconds, order.timer)
	case cancelTimer:
		c.mail.Box(c.slot).CancelTimer(order.name)
	case act:
		c.startAction(order)
	case setPrompt:
		if prompt := diag.Printable(order.text); prompt != c.mind.Prompt {
			c.mind.Prompt, c.trace.add(EventPrompt, c.body()).Text = prompt, prompt
		}
	case say:
		event := c.trace.add(EventSay, c.body())
		event.Text, event.Seconds = diag.Printable(order.text), order.seconds
	case makeNoise:
		at := c.meant(order.point)
		c.trace.noise(c.body(), Noise{Name: order.name, At: at, Range: order.amount})
		c.mail.Send(mail.Message{Plugin: c.mind.Behaviour.Name, From: c.body().ID, At: at, Name: order.name, IsNoise: true, Distance: order.amount})
	case send:
		if order.to.Name != "" {
			c.post(order)
		}
	case emit:
		event := c.trace.add(EventEmit, c.body())
		event.Name, event.Data = order.name, order.data
	}
}

// startWatch replaces any watch with the same name, of either kind.
func (c *call) startWatch(order *command) {
	if order.isOfFact {
		c.senses.Unwatch(c.slot, order.name)
		c.facts.Watch(c.slot, order.name, order.factWatch)
		return
	}
	if order.watch.Fixed {
		order.watch.At = c.meant(order.watch.At)
	}
	c.facts.Unwatch(c.slot, order.name)
	c.senses.Watch(c.slot, order.name, order.watch, c.clock.Tick)
}

// meant returns the place of a noise or a watch, which may be in the air. A point elsewhere at
// the NPC's own height is how a script leaves the height out, and so is on the ground.
func (c *call) meant(p geom.Vec3) geom.Vec3 {
	if own := c.agent().Position; p.Y == own.Y && p != own {
		return c.space.OnGround(p)
	}
	return c.space.NotUnderground(p)
}

// post counts the readers for the trace, since a message to a misspelt name fails in silence.
func (c *call) post(order *command) {
	b, readers := c.body(), c.bodies.Group(order.to)
	event := c.trace.add(EventSend, b)
	event.Name, event.Data, event.Readers = order.name, order.data, len(readers)
	event.Target = [...]string{abi.ToSquad: "squad ", abi.ToName: "", abi.ToTag: "tag "}[order.to.Kind] + order.to.Name
	if b.IsIn(readers) {
		event.Readers--
	}
	c.mail.Send(mail.Message{
		Plugin: c.mind.Behaviour.Name, From: b.ID, FromName: b.Name, At: c.agent().Position, Facing: c.agent().Facing, Radius: c.agent().Radius,
		Name: order.name, To: order.to, Data: order.data,
	})
}
