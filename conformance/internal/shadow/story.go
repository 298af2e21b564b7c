package shadow

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/npchost/npchost/abi"
	"github.com/npchost/npchost/abi/geom"
	"github.com/npchost/npchost/conformance/internal/guard"
)

// story is an episode as the reference lived it.
type story struct {
	lines []string
	calls []call
	// lapse, if not nil, makes the reference forget something in the call numbered lapseAt, and in later ones of its rule.
	lapse   lapse
	lapseAt int
	// outlasts makes its watches outlive their states.
	outlasts bool
}

// call is one event that the reference got.
type call struct {
	tick          int
	kind          abi.EventKind
	rule          guard.Rule
	gave          aspects
	before, after guard.Memory
}

// witness runs the reference's handler for the world's event, and writes it down.
func (s *story) witness(w *world) (next string) {
	event, a := &w.event, &w.reference
	c := call{tick: w.tick, kind: event.Kind, rule: guard.RuleFor(a.stateName(), event, len(w.points())), before: *w.memory()}
	if event.Kind != abi.Far && event.Kind != abi.Reloaded {
		s.note(w, "%s [%s]", a.showEvent(event), c.rule)
	}
	next = a.invoke()
	if s.lapse != nil && (s.lapseAt == len(s.calls) || s.lapseAt < len(s.calls) && s.calls[s.lapseAt].rule == c.rule) {
		s.lapse(w.memory(), &c.before)
	}
	for i := range a.watches {
		a.watches[i].Outlive = s.outlasts
	}
	c.gave, c.after = a.gave, *w.memory()
	if next != "" {
		c.gave |= ofState
	}
	s.calls = append(s.calls, c)
	return next
}

func (s *story) note(w *world, format string, args ...any) {
	if s != nil {
		s.lines = append(s.lines, fmt.Sprintf("tick %d: ", w.tick)+fmt.Sprintf(format, args...))
	}
}

// noteChange tells of a change that gives no event of sight.
func (s *story) noteChange(w *world, p *person) {
	if s == nil || p.percepts[w.reference.side].seen != (p.view == inSight) {
		return
	}
	how := [...]string{gone: "gone", inSight: "in sight", behind: "outside its cone", beyond: "out of range", hidden: "behind a wall"}
	s.note(w, "%s is at %s, %s", p.name, showPoint(p.at), how[p.view])
}

// abridged keeps the start and the end of a long story.
func (s *story) abridged() []string {
	const head, tail = 8, 16
	left := len(s.lines) - head - tail
	if left <= 1 {
		return s.lines
	}
	return slices.Concat(s.lines[:head], []string{fmt.Sprintf("… and %d more …", left)}, s.lines[head+left:])
}

func (a *actor) showEvent(e *abi.Event) string {
	who := "the NPC " + e.Entity.Name
	if e.Entity.Player {
		who = "the player " + e.Entity.Name
	}
	if p := a.world.person(e.Entity.ID); p != nil && p.tag != "" && p.tag != usualTag {
		who += fmt.Sprintf(" with the tag %q", p.tag)
	}
	who += fmt.Sprintf(" at %s, %s m away", showPoint(e.Entity.Position), showNumber(e.Entity.Distance))
	text := e.Kind.String()
	switch e.Kind {
	case abi.Enter:
		text += " " + a.stateName() + " at " + showPoint(a.world.position)
	case abi.Seen, abi.Lost, abi.Near:
		text += " " + who
	case abi.Heard:
		text += fmt.Sprintf(" %q at %s, %s m away", e.Name, showPoint(e.At), showNumber(e.Number))
	case abi.Message, abi.Signal:
		text += fmt.Sprintf(" %q with %s", e.Name, showData(e.Data))
		if e.Entity.ID != 0 {
			text += fmt.Sprintf(", from %s, %s m away", e.Entity.Name, showNumber(e.Entity.Distance))
		}
	}
	if e.Reason != abi.ReasonNone {
		text += fmt.Sprintf(", reason %q", e.Reason)
	}
	return text
}

func (a *actor) showMove() string {
	m := &a.move
	if m.kind == standing {
		return "stands at " + showPoint(a.world.position)
	}
	verb := "moves to"
	switch {
	case m.Glide:
		verb = "glides to"
	case m.kind == following:
		verb = "follows " + m.target.name + ", who is at"
	}
	text := fmt.Sprintf("%s %s, at %.4g m/s to within %s m", verb, showPoint(m.goal), m.Speed, showNumber(m.ArriveRadius))
	if m.looksAside() {
		text += ", with the option face"
	}
	return text
}

func (a *actor) showFacing() string {
	text := fmt.Sprintf("faces %s° on tick %d", showNumber(a.facing), a.world.tick)
	switch t := a.turn; {
	case t.toFacing:
		text += fmt.Sprintf(", and is turning to %s°", showNumber(geom.WrapDegrees(t.degrees)))
	case t.ticks > 0:
		text += fmt.Sprintf(", and has %s° to turn in %d ticks", showNumber(t.degrees), t.ticks)
	}
	return text
}

func (a *actor) showEffect(e *effect, aspect aspects) string {
	switch {
	case e != nil:
		return e.String()
	case aspect == ofState:
		return "stays in " + a.stateName()
	case aspect == ofEmit:
		return "emits nothing more"
	case aspect == ofMessage:
		return "sends nothing more"
	}
	return "does no such thing"
}

func showNumber(x float64) string { return fmt.Sprint(math.Round(x*100)/100 + 0) }

func showPoint(p geom.Vec3) string { return "(" + showNumber(p.X) + ", " + showNumber(p.Z) + ")" }

func showData(data abi.Value) string { return fmt.Sprintf("%.200s", rounded(data)) }

func rounded(data abi.Value) abi.Value {
	switch data.Kind() {
	case abi.NumberKind:
		return abi.Number(math.Round(data.Number()*100) / 100)
	case abi.ListKind:
		items := make([]abi.Value, data.Len())
		for i := range items {
			items[i] = rounded(data.Index(i))
		}
		return abi.List(items...)
	case abi.TableKind:
		fields := map[string]abi.Value{}
		for key, value := range data.Fields() {
			fields[key] = rounded(value)
		}
		return abi.Table(fields)
	}
	return data
}

func showPath(points []geom.Vec3) string {
	const most = 4
	if len(points) == 0 {
		return "no path"
	}
	text := fmt.Sprintf("a path of %d:", len(points))
	for _, point := range points[:min(len(points), most)] {
		text += " " + showPoint(point)
	}
	if len(points) > most {
		text += " …"
	}
	return text
}

// showSetting says how a guard starts, but for what is as the reference has it by default.
func (w *world) showSetting() string {
	var parts []string
	for _, param := range w.reference.manifest.Params {
		value := w.reference.params.Get(param.Name)
		if param.Type != abi.PathParam && !value.IsNil() && !value.Equal(param.Default) {
			parts = append(parts, fmt.Sprintf("%s = %s", param.Name, value))
		}
	}
	e := w.episode
	if e.born != 0 {
		parts = append(parts, fmt.Sprintf("spawned after %d s", e.born/e.rate))
	}
	return strings.Join(append(parts, showPath(w.points()), fmt.Sprintf("named %s with the id %d", e.self.Name, e.self.ID), fmt.Sprintf("first facing %s°", showNumber(e.self.HomeFacing)), fmt.Sprintf("%d ticks a second", e.rate)), ", ")
}
