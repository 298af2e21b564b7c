package timeline

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/npchost/npchost/abi"
	"github.com/npchost/npchost/abi/geom"
	"github.com/npchost/npchost/host"
)

// inspection is the line that --inspect adds to a JSON trace.
type inspection struct {
	Tick     int                `json:"tick"`
	NPC      string             `json:"npc"`
	Event    string             `json:"event"`
	State    string             `json:"state"`
	At       geom.Vec3          `json:"at"`
	Facing   float64            `json:"facing"`
	Move     string             `json:"move"`
	Memory   abi.Value          `json:"memory"`
	Timers   map[string]float64 `json:"timers"`
	Watches  []string           `json:"watches"`
	Facts    abi.Value          `json:"facts,omitzero"`
	Action   *host.Act          `json:"action,omitzero"`
	Sequence []string           `json:"sequence,omitempty"`
}

// PrintInside prints an NPC's state, move, memory, facts, timers and watches as they are now.
func (p *Printer) PrintInside(world *host.World, name string) error {
	mind, err := world.Inspect(name)
	if err != nil {
		return err
	}
	body, _ := world.Body(name)
	watches := slices.AppendSeq(slices.AppendSeq([]string{}, maps.Keys(mind.Watches)), maps.Keys(mind.FactWatches))
	slices.Sort(watches)
	if p.JSON {
		line, err := json.Marshal(inspection{
			Tick: world.Tick(), NPC: body.Name, Event: "inspect", State: body.State, At: body.Position, Facing: body.Facing,
			Move: mind.Doing, Memory: mind.Memory, Timers: mind.Timers, Watches: watches, Facts: mind.Facts, Action: mind.Action, Sequence: mind.Sequence,
		})
		fmt.Fprintln(p.out, escapeControls(string(line)))
		return err
	}
	var timers []string
	for _, name := range slices.Sorted(maps.Keys(mind.Timers)) {
		timers = append(timers, fmt.Sprintf("%q in %.2f s", name, mind.Timers[name]))
	}
	for i, name := range watches {
		watches[i] = fmt.Sprintf("%q within %g m", name, mind.Watches[name].Radius)
		if watch, isOfFact := mind.FactWatches[name]; isOfFact && watch.Own {
			watches[i] = fmt.Sprintf("its fact %q", name)
		} else if isOfFact {
			watches[i] = fmt.Sprintf("the world's fact %q", name)
		}
	}
	rows := [][2]string{
		{"state", body.State + " of " + body.Behaviour},
		{"place", fmt.Sprintf("(%.2f, %.2f) at height %.2f, facing %.0f", body.Position.X, body.Position.Z, body.Position.Y, body.Facing)},
		{"move", mind.Doing},
		{"memory", mind.Memory.String()},
		{"facts", abi.Table(maps.Collect(mind.Facts.Fields())).String()},
		{"timers", listOrNone(timers)},
		{"watches", listOrNone(watches)},
	}
	if act := mind.Action; act != nil {
		rows = append(rows, [2]string{"action", fmt.Sprintf("%q for %.2f s so far", act.Name, act.Elapsed)})
	}
	if len(mind.Sequence) > 0 {
		rows = append(rows, [2]string{"waits", strings.Join(mind.Sequence, ", called from ")})
	}
	for _, row := range rows {
		p.printLine(world.Tick(), body.Name, plain, fmt.Sprintf("%-8s %s", row[0]+":", row[1]))
	}
	return nil
}

func listOrNone(items []string) string {
	if len(items) == 0 {
		return "none"
	}
	return strings.Join(items, ", ")
}
