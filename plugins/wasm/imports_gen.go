// Code generated from abi/internal/description. DO NOT EDIT.

package wasm

import (
	"math"

	"github.com/npchost/npchost/abi"
)

// The values of uint32.
const (
	mathSin         uint32 = 0
	mathCos         uint32 = 1
	mathTan         uint32 = 2
	mathAsin        uint32 = 3
	mathAcos        uint32 = 4
	mathAtan2       uint32 = 5
	mathExp         uint32 = 6
	mathLn          uint32 = 7
	mathLog10       uint32 = 8
	mathPow         uint32 = 9
	mathRemainder   uint32 = 10
	mathBearing     uint32 = 11
	mathDirectionX  uint32 = 12
	mathDirectionZ  uint32 = 13
	mathWrapDegrees uint32 = 14
	mathTurnBetween uint32 = 15
)

// mathFunctionCount is how many there are. A later release may have more.
const mathFunctionCount = 16

func hostFunctions() map[string]hostFunction {
	return map[string]hostFunction{
		"self":          {"i:", (*guest).importSelf, theNPC},
		"time":          {":F", (*guest).importTime, theNPC},
		"perceived":     {"ii:i", (*guest).importPerceived, theNPC},
		"nearby":        {"FFFFii:i", (*guest).importNearby, theNPC},
		"has_tag":       {"iii:i", (*guest).importHasTag, theNPC},
		"fact":          {"iiiii:i", (*guest).importFact, theNPC},
		"random":        {":F", (*guest).importRandom, theNPC},
		"random_point":  {"FFFFi:i", (*guest).importRandomPoint, theNPC},
		"line_of_sight": {"FFF:i", (*guest).importLineOfSight, theNPC},
		"path_length":   {"FFF:F", (*guest).importPathLength, theNPC},
		"find_points":   {"iii:i", (*guest).importFindPoints, theNPC},
		"move_to":       {"FFFi:", (*guest).importMoveTo, theNPC},
		"follow":        {"ii:", (*guest).importFollow, theNPC},
		"stop":          {":", (*guest).importStop, theNPC},
		"face":          {"F:", (*guest).importFace, theNPC},
		"face_toward":   {"FFF:", (*guest).importFaceToward, theNPC},
		"turn":          {"FF:", (*guest).importTurn, theNPC},
		"watch":         {"iii:", (*guest).importWatch, theNPC},
		"unwatch":       {"ii:", (*guest).importUnwatch, theNPC},
		"set_timer":     {"iiFi:", (*guest).importSetTimer, theNPC},
		"cancel_timer":  {"ii:", (*guest).importCancelTimer, theNPC},
		"act":           {"iiiii:", (*guest).importAct, theNPC},
		"set_door":      {"iii:", (*guest).importSetDoor, theNPC},
		"claim":         {"ii:", (*guest).importClaim, theNPC},
		"set_fact":      {"iiiii:", (*guest).importSetFact, theNPC},
		"watch_fact":    {"iii:", (*guest).importWatchFact, theNPC},
		"set_body":      {"ii:", (*guest).importSetBody, theNPC},
		"set_solid":     {"i:", (*guest).importSetSolid, theNPC},
		"set_prompt":    {"ii:", (*guest).importSetPrompt, theNPC},
		"say":           {"iiF:", (*guest).importSay, theNPC},
		"noise":         {"iiFFFF:", (*guest).importNoise, theNPC},
		"send":          {"iiiiiii:", (*guest).importSend, theNPC},
		"emit":          {"iiii:", (*guest).importEmit, theNPC},
		"log":           {"ii:", (*guest).importLog, anything},
		"declare":       {"ii:", (*guest).importDeclare, anything},
		"math":          {"iFF:F", (*guest).importMath, anything},
		"fail":          {"ii:", (*guest).importFail, anything},
		"param":         {"iii:i", (*guest).importParam, theNPC},
		"post_data":     {"iiii:i", (*guest).importPostData, theNPC},
		"find_marker":   {"iii:i", (*guest).importFindMarker, theNPC},
		"marker":        {"iIi:i", (*guest).importMarker, theNPC},
	}
}

func (g *guest) importSelf(stack []uint64) {
	value := g.npc.Self()
	g.recordToFill(stack[0], selfRecord).putSelf(&value)
}

func (g *guest) importTime(stack []uint64) {
	stack[0] = math.Float64bits(g.npc.Time())
}

func (g *guest) importPerceived(stack []uint64) {
	stack[0] = putRecords(g, stack[0:], entityRecord, g.npc.Perceived(), record.putEntity)
}

func (g *guest) importNearby(stack []uint64) {
	stack[0] = putRecords(g, stack[4:], entityRecord, g.npc.Nearby(g.point(stack[0:]), g.number(stack[3])), record.putEntity)
}

func (g *guest) importHasTag(stack []uint64) {
	stack[0] = flag(g.npc.HasTag(abi.EntityID(stack[0]), g.name(stack[1:])))
}

func (g *guest) importFact(stack []uint64) {
	stack[0] = g.putData(stack[3:], g.npc.Fact(g.name(stack[0:]), abi.EntityID(stack[2])))
}

func (g *guest) importRandom(stack []uint64) {
	stack[0] = math.Float64bits(g.npc.Random())
}

func (g *guest) importRandomPoint(stack []uint64) {
	point, found := g.npc.RandomPoint(g.point(stack[0:]), g.number(stack[3]))
	g.putPoint(stack[4], point)
	stack[0] = flag(found)
}

func (g *guest) importLineOfSight(stack []uint64) {
	stack[0] = flag(g.npc.LineOfSight(g.point(stack[0:])))
}

func (g *guest) importPathLength(stack []uint64) {
	length, found := g.npc.PathLength(g.point(stack[0:]))
	if !found {
		length = -1
	}
	stack[0] = math.Float64bits(length)
}

func (g *guest) importFindPoints(stack []uint64) {
	stack[0] = putRecords(g, stack[1:], placeRecord, g.npc.FindPoints(g.readSearch(stack[0])), record.putPlace)
}

func (g *guest) importMoveTo(stack []uint64) {
	g.npc.MoveTo(g.point(stack[0:]), g.readMove(stack[3]))
}

func (g *guest) importFollow(stack []uint64) {
	g.npc.Follow(abi.EntityID(stack[0]), g.readMove(stack[1]))
}

func (g *guest) importStop(stack []uint64) {
	g.npc.Stop()
}

func (g *guest) importFace(stack []uint64) {
	g.npc.Face(g.number(stack[0]))
}

func (g *guest) importFaceToward(stack []uint64) {
	g.npc.FaceToward(g.point(stack[0:]))
}

func (g *guest) importTurn(stack []uint64) {
	g.npc.Turn(g.number(stack[0]), g.number(stack[1]))
}

func (g *guest) importWatch(stack []uint64) {
	g.npc.Watch(g.name(stack[0:]), g.readWatch(stack[2]))
}

func (g *guest) importUnwatch(stack []uint64) {
	g.npc.Unwatch(g.name(stack[0:]))
}

func (g *guest) importSetTimer(stack []uint64) {
	g.npc.SetTimer(g.name(stack[0:]), g.number(stack[2]), g.readTimerOptions(stack[3]))
}

func (g *guest) importCancelTimer(stack []uint64) {
	g.npc.CancelTimer(g.name(stack[0:]))
}

func (g *guest) importAct(stack []uint64) {
	g.npc.Act(g.name(stack[0:]), g.readActOptions(stack[2]), g.data(stack[3:]))
}

func (g *guest) importSetDoor(stack []uint64) {
	g.npc.SetDoor(g.name(stack[0:]), uint32(stack[2]) != 0)
}

func (g *guest) importClaim(stack []uint64) {
	g.npc.Claim(g.name(stack[0:]))
}

func (g *guest) importSetFact(stack []uint64) {
	g.npc.SetFact(g.name(stack[0:]), g.data(stack[2:]), g.readFactOptions(stack[4]))
}

func (g *guest) importWatchFact(stack []uint64) {
	g.npc.WatchFact(g.name(stack[0:]), g.readFactWatch(stack[2]))
}

func (g *guest) importSetBody(stack []uint64) {
	g.npc.SetBody(g.data(stack[0:]))
}

func (g *guest) importSetSolid(stack []uint64) {
	g.npc.SetSolid(uint32(stack[0]) != 0)
}

func (g *guest) importSetPrompt(stack []uint64) {
	g.npc.SetPrompt(g.text(stack[0:], abi.MaxTextBytes))
}

func (g *guest) importSay(stack []uint64) {
	g.npc.Say(g.text(stack[0:], abi.MaxTextBytes), g.number(stack[2]))
}

func (g *guest) importNoise(stack []uint64) {
	g.npc.Noise(g.name(stack[0:]), g.point(stack[2:]), g.number(stack[5]))
}

func (g *guest) importSend(stack []uint64) {
	g.npc.Send(abi.Address{Kind: abi.AddressKind(g.choice(stack[0], abi.AddressKindCount-1, "address kind")), Name: g.name(stack[1:])}, g.name(stack[3:]), g.data(stack[5:]))
}

func (g *guest) importEmit(stack []uint64) {
	g.npc.Emit(g.name(stack[0:]), g.data(stack[2:]))
}
