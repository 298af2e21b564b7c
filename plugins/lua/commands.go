package lua

import (
	"slices"

	"github.com/npchost/npchost/abi"
	"github.com/npchost/npchost/plugins/lua/internal/stdlib"
	"github.com/npchost/npchost/plugins/lua/internal/vm"
)

func commands() map[string]method {
	all := map[string]method{}
	for name, run := range map[string]func(*instance, *vm.VM){
		"move_to": (*instance).moveTo, "follow": (*instance).follow, "face": (*instance).face,
		"watch": (*instance).watch, "set_timer": (*instance).setTimer, "set_body": (*instance).setBody,
		"say": (*instance).say, "noise": (*instance).noise,
		"stop": func(in *instance, _ *vm.VM) { in.npc.Stop() },
		"turn": func(in *instance, m *vm.VM) {
			in.npc.Turn(asNumber(m, "degrees", m.Arg(2)), optional(asNumber, m, "seconds", m.Arg(3)))
		},
		"unwatch":      func(in *instance, m *vm.VM) { in.npc.Unwatch(optional(asText, m, "the name", m.Arg(2))) },
		"cancel_timer": func(in *instance, m *vm.VM) { in.npc.CancelTimer(optional(asText, m, "the name", m.Arg(2))) },
		"send": func(in *instance, m *vm.VM) {
			in.npc.Send(address(m), asText(m, "the name", m.Arg(3)), payload(m, 4))
		},
		"emit": func(in *instance, m *vm.VM) { in.npc.Emit(asText(m, "the name", m.Arg(2)), payload(m, 3)) },
		"log":  func(in *instance, m *vm.VM) { in.npc.Log(stdlib.Line(m, 2)) },
	} {
		all[name] = func(in *instance, m *vm.VM) vm.Value {
			run(in, m)
			return nil
		}
	}
	return all
}

func (in *instance) moveTo(m *vm.VM) {
	goal, move := in.point("the goal", m.Arg(2)), abi.Move{}
	readOptions(m, 3, []string{"speed", "arrive_radius", "glide", "seconds", "ease"},
		&move.Speed, &move.ArriveRadius, &move.Glide, &move.Seconds, &move.Ease)
	in.npc.MoveTo(goal, move)
}

func (in *instance) follow(m *vm.VM) {
	id, move := asEntityID(m, m.Arg(2)), abi.Move{}
	readOptions(m, 3, []string{"speed", "arrive_radius"}, &move.Speed, &move.ArriveRadius)
	in.npc.Follow(id, move)
}

func (in *instance) face(m *vm.VM) {
	if degrees, ok := m.Arg(2).(vm.Number); ok {
		in.npc.Face(float64(degrees))
	} else {
		in.npc.FaceToward(in.point("what to face", m.Arg(2)))
	}
}

func (in *instance) watch(m *vm.VM) {
	var at vm.Value
	watch, name := abi.Watch{Radius: asNumber(m, "the radius", m.Arg(2))}, ""
	readOptions(m, 3, []string{"name", "release", "at", "tag", "needs_sight", "needs_line", "outlive"},
		&name, &watch.Release, &at, &watch.Tag, &watch.NeedsSight, &watch.NeedsLine, &watch.Outlive)
	if at != nil {
		watch.Fixed, watch.At = true, in.point("at", at)
	}
	in.npc.Watch(name, watch)
}

func (in *instance) setTimer(m *vm.VM) {
	seconds, name, timer := asNumber(m, "seconds", m.Arg(2)), "", abi.TimerOptions{}
	if text, ok := m.Arg(3).(vm.String); ok {
		name = string(text)
	} else {
		readOptions(m, 3, []string{"name", "outlive", "repeating"}, &name, &timer.Outlive, &timer.Repeat)
	}
	in.npc.SetTimer(name, seconds, timer)
}

func (in *instance) setBody(m *vm.VM) {
	var solid, prompt vm.Value
	readOptions(m, 2, []string{"solid", "prompt"}, &solid, &prompt)
	text := "" // read first, so that a wrong prompt gives no command at all
	if prompt != nil && vm.Truthy(prompt) {
		text = asText(m, "prompt", prompt)
	}
	if solid != nil {
		in.npc.SetSolid(asBool(m, "solid", solid))
	}
	if prompt != nil {
		in.npc.SetPrompt(text)
	}
}

func (in *instance) say(m *vm.VM) {
	text, seconds := asText(m, "the text", m.Arg(2)), 0.0
	readOptions(m, 3, []string{"seconds"}, &seconds)
	in.npc.Say(text, seconds)
}

func (in *instance) noise(m *vm.VM) {
	var at vm.Value
	distance, place, name := asNumber(m, "the range", m.Arg(2)), in.npc.Self().Position, ""
	if readOptions(m, 3, []string{"at", "name"}, &at, &name); at != nil {
		place = in.point("at", at)
	}
	in.npc.Noise(name, place, distance)
}

func address(m *vm.VM) (to abi.Address) {
	if m.Arg(2) == vm.String("squad") {
		return to
	}
	t := vm.AsTable(m.Arg(2))
	if t == nil || len(t.Entries()) != 1 {
		m.Fail(`send: the address must be "squad", { squad = "..." }, { name = "..." } or { tag = "..." }`)
	}
	kinds := []string{abi.ToSquad: "squad", abi.ToName: "name", abi.ToTag: "tag"}
	readOptions(m, 2, kinds, &to.Name, &to.Name, &to.Name)
	to.Kind = abi.AddressKind(slices.Index(kinds, t.Entries()[0].Key.String()))
	return to
}

func payload(m *vm.VM, arg int) abi.Value {
	data, err := toData(m, m.Arg(arg))
	if err != nil {
		m.Fail("%s: %v", m.Running(), err)
	}
	m.ChargeBytes(data.EncodedSize())
	return data
}
