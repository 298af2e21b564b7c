// Code generated from abi/internal/description. DO NOT EDIT.

package lua

import (
	glua "github.com/yuin/gopher-lua"

	"github.com/npchost/npchost/abi"
	"github.com/npchost/npchost/plugins/lua/internal/vm"
)

func methods() map[string]method {
	return map[string]method{
		"time":          (*instance).callTime,
		"perceived":     (*instance).callPerceived,
		"has_tag":       (*instance).callHasTag,
		"fact":          (*instance).callFact,
		"random":        (*instance).callRandom,
		"random_point":  (*instance).callRandomPoint,
		"line_of_sight": (*instance).callLineOfSight,
		"path_length":   (*instance).callPathLength,
		"position":      (*instance).callPosition,
		"facing":        (*instance).callFacing,
		"target":        (*instance).callTarget,
		"in_sight":      (*instance).callInSight,
		"nearby":        (*instance).callNearby,
		"count_nearby":  (*instance).callCountNearby,
		"path":          (*instance).callPath,
		"zone":          (*instance).callZone,
		"post":          (*instance).callPost,
		"find_points":   (*instance).callFindPoints,
		"move_to":       (*instance).callMoveTo,
		"follow":        (*instance).callFollow,
		"stop":          (*instance).callStop,
		"turn":          (*instance).callTurn,
		"unwatch":       (*instance).callUnwatch,
		"cancel_timer":  (*instance).callCancelTimer,
		"act":           (*instance).callAct,
		"set_door":      (*instance).callSetDoor,
		"set_fact":      (*instance).callSetFact,
		"watch_fact":    (*instance).callWatchFact,
		"say":           (*instance).callSay,
		"send":          (*instance).callSend,
		"emit":          (*instance).callEmit,
		"face":          (*instance).callFace,
		"watch":         (*instance).callWatch,
		"set_timer":     (*instance).callSetTimer,
		"claim":         (*instance).callClaim,
		"set_body":      (*instance).callSetBody,
		"noise":         (*instance).callNoise,
		"log":           (*instance).callLog,
		"walk":          (*instance).callWalk,
		"wait":          (*instance).callWait,
		"wait_for":      (*instance).callWaitFor,
		"perform":       (*instance).callPerform,
	}
}

func (in *instance) callTime(m *vm.VM) vm.Value {
	return vm.Box(in.npc.Time())
}

func (in *instance) callPerceived(m *vm.VM) vm.Value {
	return newEntities(m, in.npc.Perceived())
}

func (in *instance) callHasTag(m *vm.VM) vm.Value {
	entity := asEntityID(m, m.Arg(2))
	tag := asText(m, "the tag", m.Arg(3))
	return vm.Bool(in.npc.HasTag(entity, tag))
}

func (in *instance) callFact(m *vm.VM) vm.Value {
	key := asText(m, "the key", m.Arg(2))
	var entity abi.EntityID
	if !vm.IsNil(m.Arg(3)) {
		entity = asEntityID(m, m.Arg(3))
	}
	return fromData(m, in.npc.Fact(key, entity))
}

func (in *instance) callRandom(m *vm.VM) vm.Value {
	return vm.Box(in.npc.Random())
}

func (in *instance) callRandomPoint(m *vm.VM) vm.Value {
	center := in.point("the center", m.Arg(2))
	radius := asNumber(m, "the radius", m.Arg(3))
	result, found := in.npc.RandomPoint(center, radius)
	if !found {
		return glua.LNil
	}
	return newPoint(m, result).Value()
}

func (in *instance) callLineOfSight(m *vm.VM) vm.Value {
	point := in.point("the point", m.Arg(2))
	return vm.Bool(in.npc.LineOfSight(point))
}

func (in *instance) callPathLength(m *vm.VM) vm.Value {
	point := in.point("the point", m.Arg(2))
	length, found := in.npc.PathLength(point)
	if !found {
		return glua.LNil
	}
	return vm.Box(length)
}

func (in *instance) callMoveTo(m *vm.VM) vm.Value {
	goal := in.point("the goal", m.Arg(2))
	var move abi.Move
	var secondsOption vm.Value
	var faceOption vm.Value
	readOptions(m, 3, []string{"speed", "arrive_radius", "glide", "seconds", "ease", "returnable", "face"},
		&move.Speed, &move.ArriveRadius, &move.Glide, &secondsOption, &move.Ease, &move.Returnable, &faceOption)
	if secondsOption != nil {
		move.Seconds = asNumber(m, "seconds", secondsOption)
		move.Timed = true
	}
	if faceOption != nil {
		move.FaceEntity, move.Face, move.Faces = in.entityOrPoint("face", faceOption)
	}
	in.npc.MoveTo(goal, move)
	return nil
}

func (in *instance) callFollow(m *vm.VM) vm.Value {
	entity := asEntityID(m, m.Arg(2))
	var move abi.Move
	var faceOption vm.Value
	readOptions(m, 3, []string{"speed", "arrive_radius", "returnable", "face"},
		&move.Speed, &move.ArriveRadius, &move.Returnable, &faceOption)
	if faceOption != nil {
		move.FaceEntity, move.Face, move.Faces = in.entityOrPoint("face", faceOption)
	}
	in.npc.Follow(entity, move)
	return nil
}

func (in *instance) callStop(m *vm.VM) vm.Value {
	in.npc.Stop()
	return nil
}

func (in *instance) callTurn(m *vm.VM) vm.Value {
	degrees := asNumber(m, "degrees", m.Arg(2))
	var seconds float64
	if !vm.IsNil(m.Arg(3)) {
		seconds = asNumber(m, "seconds", m.Arg(3))
	}
	in.npc.Turn(degrees, seconds)
	return nil
}

func (in *instance) callUnwatch(m *vm.VM) vm.Value {
	var name string
	if !vm.IsNil(m.Arg(2)) {
		name = asText(m, "the name", m.Arg(2))
	}
	in.npc.Unwatch(name)
	return nil
}

func (in *instance) callCancelTimer(m *vm.VM) vm.Value {
	var name string
	if !vm.IsNil(m.Arg(2)) {
		name = asText(m, "the name", m.Arg(2))
	}
	in.npc.CancelTimer(name)
	return nil
}

func (in *instance) callAct(m *vm.VM) vm.Value {
	name := asText(m, "the name", m.Arg(2))
	var options abi.ActOptions
	var data abi.Value
	var secondsOption vm.Value
	var targetOption vm.Value
	var dataOption vm.Value
	readOptions(m, 3, []string{"seconds", "target", "data"},
		&secondsOption, &targetOption, &dataOption)
	if secondsOption != nil {
		options.Seconds = asNumber(m, "seconds", secondsOption)
		options.Timed = true
	}
	if targetOption != nil {
		options.Target = asEntityID(m, targetOption)
	}
	if dataOption != nil {
		data = payload(m, dataOption)
	}
	in.npc.Act(name, options, data)
	return nil
}

func (in *instance) callSetDoor(m *vm.VM) vm.Value {
	id := asText(m, "the id", m.Arg(2))
	open := asBool(m, "the open", m.Arg(3))
	in.npc.SetDoor(id, open)
	return nil
}

func (in *instance) callSetFact(m *vm.VM) vm.Value {
	key := asText(m, "the key", m.Arg(2))
	var value abi.Value
	if !vm.IsNil(m.Arg(3)) {
		value = payload(m, m.Arg(3))
	}
	var options abi.FactOptions
	readOptions(m, 4, []string{"world"},
		&options.World)
	in.npc.SetFact(key, value, options)
	return nil
}

func (in *instance) callWatchFact(m *vm.VM) vm.Value {
	key := asText(m, "the key", m.Arg(2))
	var options abi.FactWatch
	readOptions(m, 3, []string{"own", "outlive"},
		&options.Own, &options.Outlive)
	in.npc.WatchFact(key, options)
	return nil
}

func (in *instance) callSay(m *vm.VM) vm.Value {
	text := asText(m, "the text", m.Arg(2))
	var seconds float64
	readOptions(m, 3, []string{"seconds"},
		&seconds)
	in.npc.Say(text, seconds)
	return nil
}

func (in *instance) callSend(m *vm.VM) vm.Value {
	to := address(m, 2)
	name := asText(m, "the name", m.Arg(3))
	var data abi.Value
	if !vm.IsNil(m.Arg(4)) {
		data = payload(m, m.Arg(4))
	}
	in.npc.Send(to, name, data)
	return nil
}

func (in *instance) callEmit(m *vm.VM) vm.Value {
	name := asText(m, "the name", m.Arg(2))
	var data abi.Value
	if !vm.IsNil(m.Arg(3)) {
		data = payload(m, m.Arg(3))
	}
	in.npc.Emit(name, data)
	return nil
}
