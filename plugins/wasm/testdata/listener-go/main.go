// Each listener compares names of many lengths, which its compiler stores in its own way, and
// traps on a trade of more than 5 swords. See survey_test.go.
package main

import npc "github.com/npchost/npchost/plugins/wasm/sdk/go"

type listener struct{ Memory struct{ Heard int32 } }

func hear(l *listener, e *npc.Event) string {
	switch e.Name() {
	case "go":
		l.Memory.Heard = 1
	case "buy":
		l.Memory.Heard += 2
	case "damaged":
		l.Memory.Heard *= 3
	case "quest_completed":
		l.Memory.Heard -= 4
	case "the_bell_of_the_north_tower_has_rung":
		l.Memory.Heard ^= 5
	case "trade":
		if e.Data().Get("item").Text() == "sword" && e.Data().Get("quantity").Number() > 5 {
			panic("sold out")
		}
	}
	return npc.Stay
}

func init() {
	npc.Register(npc.Behaviour[listener]{States: []npc.State[listener]{{Name: "listen", Signal: hear}}})
}

func main() {}
