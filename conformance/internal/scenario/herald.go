package scenario

import (
	"github.com/npchost/npchost/abi"
	"github.com/npchost/npchost/abi/geom"
	"github.com/npchost/npchost/host"
)

// Herald names the behaviour and the NPC that stands in for the rest of a squad.
// It sends the squad each signal that it gets as a message, and emits each message
// that it gets, which puts a plugin's reports in the trace.
const Herald = "herald"

func withHerald() part {
	return add(host.NPC{Name: Herald, Behaviour: Herald, At: geom.XZ(1.5, 1.5), Squad: squad, SightRange: new(0.0), Avoid: new(false)})
}

// tell has the squad get a message on the tick after a time.
func tell(time float64, name string, data abi.Value) part {
	return at(time, host.Signal{Name: name, To: Herald, Data: data})
}

func report(time, x, z float64) part { return tell(time, "sighting", abi.Point(geom.XZ(x, z))) }

// herald has no state, so it is its own plugin, instance and brain.
type herald struct{ manifest abi.Manifest }

func newHerald() *herald {
	return &herald{abi.Manifest{
		ABI: abi.Version, Name: Herald, Initial: "relay",
		States: []abi.State{{Name: "relay", Handles: abi.Events(abi.Signal, abi.Message)}},
	}}
}

func (h *herald) Handle(npc abi.NPC, event *abi.Event) (abi.Result, error) {
	if event.Kind == abi.Signal {
		npc.Send(abi.Address{}, event.Name, event.Data)
	} else {
		npc.Emit(event.Name, event.Data)
	}
	return abi.Result{}, nil
}

func (h *herald) Manifest() *abi.Manifest                               { return &h.manifest }
func (h *herald) NewInstance(abi.InstanceOptions) (abi.Instance, error) { return h, nil }
func (h *herald) NewBrain(*abi.Params, []byte) (abi.Brain, error)       { return h, nil }
func (*herald) Footprint() int                                          { return 0 }
func (*herald) Close() error                                            { return nil }
func (*herald) Memory(dst []byte) ([]byte, error)                       { return dst, nil }
func (*herald) Inspect() abi.Value                                      { return abi.Value{} }
func (*herald) Release()                                                {}
