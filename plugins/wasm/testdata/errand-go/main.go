// Each errand uses every kind of step, a list, a text and a handler for all states. See steps_test.go.
package main

import (
	"os"
	"time"

	npc "github.com/npchost/npchost/plugins/wasm/sdk/go"
)

type caller struct {
	Memory struct {
		Reloads uint32
		Word    npc.ShortText[[8]byte]
		Marks   npc.BoundedList[int32, [3]int32]
		Shelves [2]npc.BoundedList[jar, [2]jar]
	}
}

type jar struct{ Label npc.ShortText[[4]byte] }

var garbage []byte

func door(*caller) npc.Vec3 { return npc.Vec3{X: 5.5, Z: 0.5} }

func note(c *caller, e *npc.Event) string {
	c.Memory.Word.Set(e.Data().Text())
	npc.Say(c.Memory.Word.String(), 0)
	return npc.Stay
}

func obey(c *caller, e *npc.Event) string {
	marks, n := &c.Memory.Marks, int32(e.Data().Number())
	switch e.Name() {
	case "halt":
		npc.Stop()
	case "again":
		return npc.Restart
	case "push":
		if !marks.Push(n) {
			npc.Say("Full.", 0)
		}
	case "evict":
		marks.PushEvicting(n)
	case "clear":
		marks.Clear()
	case "remove":
		marks.Remove(int(n)) // fault
	case "shelve":
		c.Memory.Shelves[1].Push(jar{})
		c.Memory.Shelves[1].Items()[0].Label.Set("jam")
	case "sleep":
		time.Sleep(time.Second)
	case "churn":
		for {
			garbage = make([]byte, 1<<18)
		}
	case "file":
		npc.Say(os.Remove("save").Error(), 0)
	default:
		npc.Say("Not now.", 0)
	}
	return npc.Stay
}

func count(c *caller, _ *npc.Event) string {
	c.Memory.Reloads++
	return npc.Stay
}

func begin(*caller, *npc.Event) string { return "errand" }

var errand = npc.State[caller]{Name: "errand", Signal: obey, Steps: npc.Steps[caller]{}.
	Walk(door, npc.Move{Speed: 5}).Else("stuck").
	Perform("knock", 0.5).
	WaitFor(npc.Signal, "go", 2).Else("bored").
	Call(note).
	Wait(0.5).
	Say("At last.").
	GoTo("done"),
}

func init() {
	bored := npc.Steps[caller]{}.WaitBy(func(*caller) float64 { return 1 }).Say("Ho hum.").GoTo(npc.Restart)
	npc.Register(npc.Behaviour[caller]{
		States: []npc.State[caller]{errand, {Name: "stuck"}, {Name: "bored", Steps: bored}, {Name: "done"}},
		On:     npc.State[caller]{Reloaded: count, Signal: begin},
	})
}

func main() {}
