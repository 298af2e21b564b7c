package wasm

import "github.com/npchost/npchost/abi"

func commands() map[string]hostFunction {
	return map[string]hostFunction{
		"move_to":      {"FFFi:", (*guest).moveTo, true},
		"follow":       {"ii:", (*guest).follow, true},
		"stop":         {":", (*guest).standStill, true},
		"face":         {"F:", (*guest).face, true},
		"face_toward":  {"FFF:", (*guest).faceToward, true},
		"turn":         {"FF:", (*guest).turn, true},
		"watch":        {"iii:", (*guest).watch, true},
		"unwatch":      {"ii:", (*guest).unwatch, true},
		"set_timer":    {"iiFi:", (*guest).setTimer, true},
		"cancel_timer": {"ii:", (*guest).cancelTimer, true},
		"set_solid":    {"i:", (*guest).setSolid, true},
		"set_prompt":   {"ii:", (*guest).setPrompt, true},
		"say":          {"iiF:", (*guest).say, true},
		"noise":        {"iiFFFF:", (*guest).noise, true},
		"send":         {"iiiiiii:", (*guest).send, true},
		"emit":         {"iiii:", (*guest).emit, true},
	}
}

func (g *guest) moveTo(stack []uint64) { g.npc.MoveTo(g.point(stack), g.readMove(stack[3])) }

func (g *guest) follow(stack []uint64) { g.npc.Follow(abi.EntityID(stack[0]), g.readMove(stack[1])) }

func (g *guest) standStill([]uint64) { g.npc.Stop() }

func (g *guest) face(stack []uint64) { g.npc.Face(g.number(stack[0])) }

func (g *guest) faceToward(stack []uint64) { g.npc.FaceToward(g.point(stack)) }

func (g *guest) turn(stack []uint64) { g.npc.Turn(g.number(stack[0]), g.number(stack[1])) }

func (g *guest) watch(stack []uint64) { g.npc.Watch(g.name(stack), g.readWatch(stack[2])) }

func (g *guest) unwatch(stack []uint64) { g.npc.Unwatch(g.name(stack)) }

func (g *guest) setTimer(stack []uint64) {
	const repeat, outlive = 1, 2
	flags := g.choice(stack[3], repeat|outlive, "timer flags")
	g.npc.SetTimer(g.name(stack), g.number(stack[2]), abi.TimerOptions{Repeat: flags&repeat != 0, Outlive: flags&outlive != 0})
}

func (g *guest) cancelTimer(stack []uint64) { g.npc.CancelTimer(g.name(stack)) }

func (g *guest) setSolid(stack []uint64) { g.npc.SetSolid(uint32(stack[0]) != 0) }

func (g *guest) setPrompt(stack []uint64) { g.npc.SetPrompt(g.text(stack, abi.MaxTextBytes)) }

func (g *guest) say(stack []uint64) { g.npc.Say(g.text(stack, abi.MaxTextBytes), g.number(stack[2])) }

func (g *guest) noise(stack []uint64) {
	g.npc.Noise(g.name(stack), g.point(stack[2:]), g.number(stack[5]))
}

func (g *guest) send(stack []uint64) {
	kind := abi.AddressKind(g.choice(stack[0], uint32(abi.ToTag), "kind of address"))
	g.npc.Send(abi.Address{Kind: kind, Name: g.name(stack[1:])}, g.name(stack[3:]), g.data(stack[5:]))
}

func (g *guest) emit(stack []uint64) { g.npc.Emit(g.name(stack), g.data(stack[2:])) }
