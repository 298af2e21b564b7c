// Each keeper has another layout for the same fields, makes garbage on a tick, and faults on a
// message or a noise. See carry_test.go and upkeep_test.go.
package main

import (
	"encoding/json"
	"fmt"
	"sort"
	"strings"

	npc "github.com/npchost/npchost/plugins/wasm/sdk/go"
)

type keeper struct {
	Memory struct {
		HP    int32
		Gold  int
		Stats struct{ Level uint8 }
		Bag   [3]struct {
			ID    uint16
			Count float64
		}
		Grid [2][3]int16
		Home npc.Vec3
	}
}

func fill(k *keeper, _ *npc.Event) string {
	m := &k.Memory
	m.HP, m.Gold, m.Stats.Level, m.Home = -7, 500, 9, npc.Vec3{X: 1, Y: 2, Z: 3}
	for i := range m.Bag {
		m.Bag[i].ID, m.Bag[i].Count = uint16(10+i), float64(20+i)
	}
	for i := range 6 {
		m.Grid[i/3][i%3] = int16(i/3*10 + i%3 + 1)
	}
	return npc.Stay
}

type node struct {
	next *node
	name string
	load []byte
}

func chain(length int) *node {
	if length == 0 {
		return nil
	}
	return &node{chain(length - 1), fmt.Sprint("n", length), make([]byte, 30*length)}
}

func churn(_ *keeper, e *npc.Event) string {
	sizes, names := map[string]int{}, []string{}
	for n := chain(int(e.Number)); n != nil; n = n.next {
		sizes[n.name] = len(n.load)
		names = append(names, n.name)
	}
	sort.Strings(names)
	total := 0
	for _, size := range sizes {
		total += size
	}
	text, _ := json.Marshal(names)
	npc.Emit("churned", npc.List(npc.String(strings.ToUpper(string(text))), npc.Number(float64(total))))
	return npc.Stay
}

func crash(k *keeper, e *npc.Event) string {
	k.Memory.Gold++
	return chain(int(e.Number)).pastTheEnd()
}

func (n *node) pastTheEnd() string { return string(n.load[len(n.load)]) }

func runAway(k *keeper, _ *npc.Event) string {
	for {
		k.Memory.Gold += len(chain(3).name)
	}
}

var hoarded []*node

// hoard keeps up to a number of objects alive, and makes garbage too.
func hoard(_ *keeper, e *npc.Event) string {
	for range min(20, int(e.Number)-len(hoarded)) {
		hoarded = append(hoarded, &node{name: "kept"})
	}
	hoarded[0].load = make([]byte, 10_000)
	return npc.Stay
}

func init() {
	npc.Register(npc.Behaviour[keeper]{States: []npc.State[keeper]{{Name: "keep", Signal: fill, Tick: churn, Message: crash, Heard: runAway, Timer: hoard}}})
}

func main() {}
