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
	for name, value := range options(m, 3) {
		switch name {
		case "speed":
			move.Speed = asNumber(m, name, value)
		case "arrive_radius":
			move.ArriveRadius = asNumber(m, name, value)
		case "glide":
			move.Glide = asBool(m, name, value)
		case "seconds":
			move.Seconds = asNumber(m, name, value)
		case "ease":
			move.Ease = asBool(m, name, value)
		default:
			unknownOption(m, name, "speed", "arrive_radius", "glide", "seconds", "ease")
		}
	}
	in.npc.MoveTo(goal, move)
}

func (in *instance) follow(m *vm.VM) {
	id, move := asEntityID(m, m.Arg(2)), abi.Move{}
	for name, value := range options(m, 3) {
		switch name {
		case "speed":
			move.Speed = asNumber(m, name, value)
		case "arrive_radius":
			move.ArriveRadius = asNumber(m, name, value)
		default:
			unknownOption(m, name, "speed", "arrive_radius")
		}
	}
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
	watch, watchName := abi.Watch{Radius: asNumber(m, "the radius", m.Arg(2))}, ""
	for name, value := range options(m, 3) {
		switch name {
		case "name":
			watchName = asText(m, name, value)
		case "release":
			watch.Release = asNumber(m, name, value)
		case "at":
			watch.Fixed, watch.At = true, in.point(name, value)
		case "tag":
			watch.Tag = asText(m, name, value)
		case "needs_sight":
			watch.NeedsSight = asBool(m, name, value)
		case "needs_line":
			watch.NeedsLine = asBool(m, name, value)
		case "outlive":
			watch.Outlive = asBool(m, name, value)
		default:
			unknownOption(m, name, "name", "release", "at", "tag", "needs_sight", "needs_line", "outlive")
		}
	}
	in.npc.Watch(watchName, watch)
}

func (in *instance) setTimer(m *vm.VM) {
	seconds, timer := asNumber(m, "seconds", m.Arg(2)), abi.TimerOptions{}
	timerName, onlyName := m.Arg(3).(vm.String)
	if onlyName {
		m.L.SetTop(2)
	}
	for name, value := range options(m, 3) {
		switch name {
		case "name":
			timerName = vm.String(asText(m, name, value))
		case "outlive":
			timer.Outlive = asBool(m, name, value)
		case "repeating":
			timer.Repeat = asBool(m, name, value)
		default:
			unknownOption(m, name, "name", "outlive", "repeating")
		}
	}
	in.npc.SetTimer(string(timerName), seconds, timer)
}

func (in *instance) setBody(m *vm.VM) {
	// Both are read first, so that a wrong option gives no command at all.
	var solid, prompt vm.Value
	for name, value := range options(m, 2) {
		switch {
		case name == "solid":
			solid = vm.Bool(asBool(m, name, value))
		case name == "prompt" && vm.Truthy(value):
			prompt = vm.String(asText(m, name, value))
		case name == "prompt":
			prompt = vm.String("")
		default:
			unknownOption(m, name, "solid", "prompt")
		}
	}
	if solid != nil {
		in.npc.SetSolid(vm.Truthy(solid))
	}
	if prompt != nil {
		in.npc.SetPrompt(prompt.String())
	}
}

func (in *instance) say(m *vm.VM) {
	text, seconds := asText(m, "the text", m.Arg(2)), 0.0
	for name, value := range options(m, 3) {
		if name != "seconds" {
			unknownOption(m, name, "seconds")
		}
		seconds = asNumber(m, name, value)
	}
	in.npc.Say(text, seconds)
}

func (in *instance) noise(m *vm.VM) {
	distance, at, noiseName := asNumber(m, "the range", m.Arg(2)), in.npc.Self().Position, ""
	for name, value := range options(m, 3) {
		switch name {
		case "at":
			at = in.point(name, value)
		case "name":
			noiseName = asText(m, name, value)
		default:
			unknownOption(m, name, "at", "name")
		}
	}
	in.npc.Noise(noiseName, at, distance)
}

func address(m *vm.VM) (to abi.Address) {
	if m.Arg(2) == vm.String("squad") {
		return to
	}
	if t := vm.AsTable(m.Arg(2)); t == nil || len(t.Entries()) != 1 {
		m.Fail(`send: the address must be "squad", { squad = "..." }, { name = "..." } or { tag = "..." }`)
	}
	kinds := []string{abi.ToSquad: "squad", abi.ToName: "name", abi.ToTag: "tag"}
	for name, value := range options(m, 2) {
		if !slices.Contains(kinds, name) {
			unknownOption(m, name, kinds...)
		}
		to = abi.Address{Kind: abi.AddressKind(slices.Index(kinds, name)), Name: asText(m, name, value)}
	}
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
