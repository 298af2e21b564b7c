package host

import (
	"errors"
	"fmt"
	"slices"

	"github.com/npchost/npchost/abi"
	"github.com/npchost/npchost/abi/diag"
	"github.com/npchost/npchost/abi/geom"
	"github.com/npchost/npchost/host/internal/prices"
)

type verb uint8

const (
	moveTo verb = iota
	follow
	stop
	face
	faceToward
	turnBy
	setWatch
	unwatch
	setTimer
	cancelTimer
	claim
	setDoor
	setSolid
	setPrompt
	say
	makeNoise
	send
	emit
	act
	setFact
	setBody
)

// command is a checked order that waits for its handler to return.
type command struct {
	verb            verb
	solid, open     bool
	isWorlds        bool
	isOfFact        bool
	factWatch       abi.FactWatch
	target          abi.EntityID
	name, text      string
	point           geom.Vec3
	amount, seconds float64
	move            abi.Move
	timer           abi.TimerOptions
	watch           abi.Watch
	to              abi.Address
	data            abi.Value
}

// add queues a command. After a fault the caller fills in one that is never obeyed.
func (c *call) add(v verb, name string, work int, problem error) *command {
	if c.count(name, work, problem) || len(c.commands) == 0 {
		c.commands = append(c.commands, command{verb: v})
	}
	return &c.commands[len(c.commands)-1]
}

func (c *call) count(name string, work int, problem error) bool {
	c.given++
	if c.given > c.limits.Commands && c.err == nil {
		problem = diag.Faultf(diag.FaultBudget, "a call may give at most %d commands", c.limits.Commands)
	}
	return c.allow(name, prices.Command+work, problem)
}

func checkMove(move *abi.Move) error {
	return firstError(checkRange("speed", move.Speed, 0, maxSpeed), checkDistance("arrive_radius", move.ArriveRadius),
		checkRange("seconds", move.Seconds, 0, maxSeconds), takePoint("face", &move.Face))
}

// moveWork allows for a solid NPC, whose cells are freed now and blocked on arrival.
func (c *call) moveWork() int {
	if c.motion.Orders(c.slot).Solid {
		return 2 * prices.Footprint
	}
	return 0
}

func (c *call) MoveTo(to geom.Vec3, move abi.Move) {
	problem := firstError(takePoint("point", &to), checkMove(&move))
	if problem == nil && !move.Glide && (move.Seconds != 0 || move.Ease) {
		problem = errors.New("seconds and ease are for a glide only")
	}
	if problem == nil && move.Glide && move.Returnable {
		problem = errors.New("returnable is not for a glide")
	}
	order := c.add(moveTo, "move_to", c.moveWork(), problem)
	order.point, order.move = to, move
}

func (c *call) Follow(id abi.EntityID, move abi.Move) {
	problem := checkMove(&move)
	if move.Glide || move.Seconds != 0 || move.Ease {
		problem = errors.New("glide, seconds and ease are for move_to only")
	}
	order := c.add(follow, "follow", c.moveWork(), problem)
	order.target, order.move = id, move
}

func (c *call) Stop() { c.add(stop, "stop", 0, nil) }

func (c *call) Face(degrees float64) {
	c.add(face, "face", 0, checkAngle("degrees", degrees)).amount = degrees
}

func (c *call) FaceToward(point geom.Vec3) {
	order := c.add(faceToward, "face", 0, takePoint("point", &point))
	order.point = point
}

func (c *call) Turn(degrees, seconds float64) {
	order := c.add(turnBy, "turn", 0, firstError(checkAngle("degrees", degrees), checkRange("seconds", seconds, 0, maxSeconds)))
	order.amount, order.seconds = degrees, seconds
}

func (c *call) Watch(name string, watch abi.Watch) {
	problem := firstError(checkOptionalName("name", name), checkOptionalName("tag", watch.Tag), takePoint("at", &watch.At),
		checkDistance("radius", watch.Radius), checkDistance("release", watch.Release))
	order := c.add(setWatch, "watch", 0, problem)
	order.name, order.watch = name, watch
	c.checkWatches("watch")
}

func (c *call) checkWatches(command string) {
	watches := c.senses.Of(c.slot).Watches
	if limit := c.limits.Watches; c.err == nil && len(watches)+c.facts.WatchCount(c.slot)+len(c.commands) > limit {
		var names []string
		for i := range watches {
			names = append(names, watches[i].Name)
		}
		for _, watch := range c.facts.Watches(c.slot) {
			names = append(names, watch.Key)
		}
		c.allow(command, 0, c.checkHeld(names, setWatch, unwatch, limit, "watches"))
	}
}

func (c *call) Unwatch(name string) {
	c.add(unwatch, "unwatch", 0, checkOptionalName("name", name)).name = name
}

func (c *call) SetTimer(name string, seconds float64, timer abi.TimerOptions) {
	order := c.add(setTimer, "set_timer", 0, firstError(checkOptionalName("name", name), checkRange("seconds", seconds, 0, maxSeconds)))
	order.name, order.seconds, order.timer = name, seconds, timer
	timers := c.mail.Box(c.slot).Timers
	if limit := c.limits.Timers; c.err == nil && len(timers)+len(c.commands) > limit {
		var names []string
		for i := range timers {
			names = append(names, timers[i].Name)
		}
		c.allow("set_timer", 0, c.checkHeld(names, setTimer, cancelTimer, limit, "timers"))
	}
}

// checkHeld works out how many timers or watches the queued commands would leave.
func (c *call) checkHeld(names []string, start, end verb, limit int, what string) error {
	c.work += len(c.commands) * prices.Query
	for i := range c.commands {
		order := &c.commands[i]
		if order.verb == start || order.verb == end {
			names = slices.DeleteFunc(names, func(name string) bool { return name == order.name })
		}
		if order.verb == start {
			names = append(names, order.name)
		}
	}
	if len(names) > limit {
		return fmt.Errorf("an NPC may have at most %d %s at once", limit, what)
	}
	return nil
}

func (c *call) CancelTimer(name string) {
	c.add(cancelTimer, "cancel_timer", 0, checkOptionalName("name", name)).name = name
}

func (c *call) SetSolid(solid bool) {
	work := 0
	if solid != c.motion.Orders(c.slot).Solid {
		work = prices.Footprint
	}
	c.add(setSolid, "set_body", work, nil).solid = solid
}

func (c *call) SetPrompt(text string) {
	c.add(setPrompt, "set_body", len(text), checkText("prompt", text)).text = text
}

func (c *call) Say(text string, seconds float64) {
	order := c.add(say, "say", len(text), firstError(checkText("text", text), checkRange("seconds", seconds, 0, maxSeconds)))
	order.text, order.seconds = text, seconds
}

func (c *call) Noise(name string, at geom.Vec3, distance float64) {
	problem := firstError(checkOptionalName("name", name), takePoint("at", &at), checkDistance("range", distance))
	work := 0
	if problem == nil && c.err == nil {
		work = c.senses.NoiseWork(at, distance)
		c.surcharge += prices.SoundSurcharge * min(c.space.SoundWork(distance), c.limits.QueryWork)
	}
	order := c.add(makeNoise, "noise", work, problem)
	order.name, order.point, order.amount = name, at, distance
}

func (c *call) Send(to abi.Address, name string, data abi.Value) {
	problem := firstError(checkName("name", name), inField("data", data.Check()))
	switch {
	case to.Kind > abi.ToTag:
		problem = &FieldError{"to", "it is not a squad, a name or a tag"}
	case to == abi.Address{}:
		to.Name = c.body().Squad
	case problem == nil:
		if problem = checkName("to", to.Name); problem == nil {
			to.Name = diag.Fold(to.Name)
		}
	}
	// Each reader has to unpack the data, and that must not be free for the sender.
	readers := 0
	if to.Kind != abi.ToName {
		readers = len(c.bodies.Group(to))
	}
	order := c.add(send, "send", data.EncodedSize()+readers*(1+data.EncodedSize()/64), problem)
	order.to, order.name, order.data = to, name, data
}

func (c *call) Emit(name string, data abi.Value) {
	order := c.add(emit, "emit", data.EncodedSize(), firstError(checkName("name", name), inField("data", data.Check())))
	order.name, order.data = name, data
}

func (c *call) Log(text string) {
	if c.count("log", min(len(text), abi.MaxTextBytes), nil) {
		c.trace.log(c.body(), text)
	}
}
