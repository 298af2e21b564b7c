package reach

import (
	"slices"

	"github.com/npchost/npchost/abi"
	"github.com/npchost/npchost/conformance/internal/spy"
	"github.com/npchost/npchost/host"
)

// orderSignal makes a puppet send a message. The plugin never sees it.
const orderSignal = "(send this)"

func orderToSend(from, to, name string, data abi.Value) host.Signal {
	return host.Signal{Name: orderSignal, To: from, Data: abi.Table(map[string]abi.Value{"to": abi.String(to), "name": abi.String(name), "data": data})}
}

// puppet is a plugin whose NPCs can be made to send any message, which then comes from its own kind.
type puppet struct {
	abi.Plugin
	manifest abi.Manifest
}

func newPuppet(plugin abi.Plugin) *puppet {
	p := &puppet{plugin, *plugin.Manifest()}
	p.manifest.States = slices.Clone(p.manifest.States)
	for i := range p.manifest.States {
		p.manifest.States[i].Handles |= abi.Events(abi.Signal)
		p.manifest.States[i].Awaits &^= abi.Events(abi.Signal)
	}
	return p
}

func (p *puppet) Manifest() *abi.Manifest { return &p.manifest }

func (p *puppet) NewInstance(options abi.InstanceOptions) (abi.Instance, error) {
	inner, err := p.Plugin.NewInstance(options)
	return puppetInstance{inner, p.Plugin.Manifest()}, err
}

type puppetInstance struct {
	abi.Instance
	own *abi.Manifest
}

func (in puppetInstance) NewBrain(params *abi.Params, memory []byte) (abi.Brain, error) {
	inner, err := in.Instance.NewBrain(params, memory)
	if err != nil {
		return nil, err
	}
	return &puppetBrain{Wrapped: spy.Wrapped{Brain: inner}, own: in.own}, nil
}

type puppetBrain struct {
	spy.Wrapped
	own       *abi.Manifest
	hasPassed bool // the last call went to the plugin
}

func (b *puppetBrain) Handle(npc abi.NPC, event *abi.Event) (abi.Result, error) {
	isOrder := event.Kind == abi.Signal && event.Name == orderSignal
	b.hasPassed = !isOrder && b.own.States[event.State].Handles.Has(event.Kind)
	if b.hasPassed {
		return b.Brain.Handle(npc, event)
	}
	if order := event.Data; isOrder {
		npc.Send(abi.Address{Kind: abi.ToName, Name: order.Get("to").Text()}, order.Get("name").Text(), order.Get("data"))
	}
	return abi.Result{}, nil
}

func (b *puppetBrain) Undo() {
	if undoer, canUndo := b.Brain.(abi.Undoer); canUndo && b.hasPassed {
		undoer.Undo()
	}
}
