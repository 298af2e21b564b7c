package lua

import (
	"slices"

	"github.com/npchost/npchost/abi"
	"github.com/npchost/npchost/plugins/lua/internal/stdlib"
	"github.com/npchost/npchost/plugins/lua/internal/vm"
)

func (in *instance) callFace(m *vm.VM) vm.Value {
	if degrees, ok := m.Arg(2).(vm.Number); ok {
		in.npc.Face(float64(degrees))
	} else {
		in.npc.FaceToward(in.point("what to face", m.Arg(2)))
	}
	return nil
}

func (in *instance) callWatch(m *vm.VM) vm.Value {
	var at vm.Value
	watch, name := abi.Watch{Radius: asNumber(m, "the radius", m.Arg(2))}, ""
	readOptions(m, 3, []string{"name", "release", "at", "tag", "needs_sight", "needs_line", "outlive"},
		&name, &watch.Release, &at, &watch.Tag, &watch.NeedsSight, &watch.NeedsLine, &watch.Outlive)
	if at != nil {
		watch.Fixed, watch.At = true, in.point("at", at)
	}
	in.npc.Watch(name, watch)
	return nil
}

func (in *instance) callSetTimer(m *vm.VM) vm.Value {
	seconds, name, timer := asNumber(m, "seconds", m.Arg(2)), "", abi.TimerOptions{}
	if text, ok := m.Arg(3).(vm.String); ok {
		name = string(text)
	} else {
		readOptions(m, 3, []string{"name", "outlive", "repeating"}, &name, &timer.Outlive, &timer.Repeat)
	}
	in.npc.SetTimer(name, seconds, timer)
	return nil
}

func (in *instance) callSetBody(m *vm.VM) vm.Value {
	var solid, prompt vm.Value
	var traits [5]vm.Value
	names := []string{"sight_range", "fov", "tags", "notices", "squad", "solid", "prompt"}
	readOptions(m, 2, names, &traits[0], &traits[1], &traits[2], &traits[3], &traits[4], &solid, &prompt)
	changes := map[string]abi.Value{}
	for i, value := range traits {
		if value != nil {
			changes[names[i]] = payload(m, value)
		}
	}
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
	if len(changes) > 0 {
		in.npc.SetBody(abi.Table(changes))
	}
	return nil
}

func (in *instance) callNoise(m *vm.VM) vm.Value {
	var at vm.Value
	distance, place, name := asNumber(m, "the range", m.Arg(2)), in.npc.Self().Position, ""
	readOptions(m, 3, []string{"at", "name"}, &at, &name)
	if at != nil {
		place = in.point("at", at)
	}
	in.npc.Noise(name, place, distance)
	return nil
}

func (in *instance) callLog(m *vm.VM) vm.Value {
	in.npc.Log(stdlib.LineWithContents(m, 2))
	return nil
}

func address(m *vm.VM, arg int) (to abi.Address) {
	if m.Arg(arg) == vm.String("squad") {
		return to
	}
	t := vm.AsTable(m.Arg(arg))
	if t == nil || len(t.Entries()) != 1 {
		m.Fail(`%s: the address must be "squad", { squad = "..." }, { name = "..." } or { tag = "..." }`, m.Running())
	}
	kinds := []string{abi.ToSquad.String(), abi.ToName.String(), abi.ToTag.String()}
	readOptions(m, arg, kinds, &to.Name, &to.Name, &to.Name)
	to.Kind = abi.AddressKind(slices.Index(kinds, t.Entries()[0].Key.String()))
	return to
}

func payload(m *vm.VM, v vm.Value) abi.Value {
	data, err := toData(m, v)
	if err != nil {
		m.Fail("%s: %v", m.Running(), err)
	}
	m.ChargeBytes(data.EncodedSize())
	return data
}
