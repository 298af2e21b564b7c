// Package spy wraps a plugin, to see each call that a world makes to it. The world runs
// exactly as it would without it.
package spy

import (
	"slices"

	"github.com/npchost/npchost/abi"
)

// Call is one call to a handler. It is good until the next.
type Call struct {
	Self   abi.Self
	Time   float64
	Event  *abi.Event
	Result abi.Result
	Err    error
	Acts   []Act
	// AskedTime means that it read the clock.
	AskedTime bool
	// Blocks lists those that ran, each once.
	Blocks []int
	// Sequence is how the state's sequence stands afterwards.
	Sequence abi.Sequence
	Brain    abi.Brain
	Params   *abi.Params
}

// Plugin serves one goroutine, unlike the one that it wraps.
type Plugin struct {
	abi.Plugin
	// Called, if not nil, is told of each call.
	Called func(*Call)
	// Coverage grows as the plugin runs.
	Coverage *Coverage
	// Refused is the first error with which it would not take a saved memory.
	Refused error

	shared abi.Instance
	call   Call
	npc    recorder
	calls  int
	lastIn []int // for each block, the last call that ran it
}

// On returns a spy on a plugin whose survey has so many blocks.
func On(plugin abi.Plugin, blocks int) *Plugin {
	return &Plugin{Plugin: plugin, Coverage: NewCoverage(plugin.Manifest(), blocks), lastIn: make([]int, blocks)}
}

// Share starts one instance for all worlds to come, since starting can cost more than a short run.
func (p *Plugin) Share() (abi.Instance, error) {
	var err error
	p.shared, err = p.Plugin.NewInstance(abi.InstanceOptions{Ran: p.follower()})
	return p.shared, err
}

// NewInstance implements [abi.Plugin].
func (p *Plugin) NewInstance(options abi.InstanceOptions) (abi.Instance, error) {
	if p.shared != nil {
		return &instance{Instance: p.shared, spy: p}, nil
	}
	options.Ran = p.follower()
	inner, err := p.Plugin.NewInstance(options)
	if err != nil {
		return nil, err
	}
	return &instance{Instance: inner, spy: p}, nil
}

// follower is nil with no blocks to follow, as when a game's own wrapper hides the survey.
func (p *Plugin) follower() func(block int) {
	if len(p.lastIn) == 0 {
		return nil
	}
	return p.ran
}

func (p *Plugin) ran(block int) {
	if block >= len(p.lastIn) { // a game's own wrapper may give another plugin's survey
		return
	}
	p.Coverage.Blocks[block] = true
	if p.lastIn[block] != p.calls {
		p.lastIn[block], p.call.Blocks = p.calls, append(p.call.Blocks, block)
	}
}

// Handle calls a brain of the wrapped plugin.
func (p *Plugin) Handle(brain abi.Brain, npc abi.NPC, event *abi.Event) *Call {
	p.calls++
	call := &p.call
	*call = Call{Self: npc.Self(), Time: npc.Time(), Event: event, Acts: call.Acts[:0], Blocks: call.Blocks[:0], Brain: brain}
	p.npc = recorder{npc, call}
	call.Result, call.Err = brain.Handle(&p.npc, event)
	call.Sequence = Wrapped{brain}.Sequence(event.State)
	p.Coverage.note(call)
	return call
}

type instance struct {
	abi.Instance
	spy    *Plugin
	brains []*brain // that a shared instance has yet to get back
}

func (in *instance) NewBrain(params *abi.Params, memory []byte) (abi.Brain, error) {
	inner, err := in.Instance.NewBrain(params, memory)
	if err != nil {
		if memory != nil && in.spy.Refused == nil {
			in.spy.Refused = err
		}
		return nil, err
	}
	b := &brain{Wrapped{inner}, in, params}
	in.brains = append(in.brains, b)
	return b, nil
}

func (in *instance) Close() error {
	if in.spy.shared == nil {
		return in.Instance.Close()
	}
	for _, b := range in.brains {
		b.Brain.Release()
	}
	in.brains = nil
	return nil
}

type brain struct {
	Wrapped
	instance *instance
	params   *abi.Params
}

func (b *brain) Handle(npc abi.NPC, event *abi.Event) (abi.Result, error) {
	spy := b.instance.spy
	call := spy.Handle(b.Brain, npc, event)
	call.Params = b.params
	if spy.Called != nil {
		spy.Called(call)
	}
	return call.Result, call.Err
}

func (b *brain) Undo() {
	if undoer, canUndo := b.Brain.(abi.Undoer); canUndo {
		undoer.Undo()
	}
}

func (b *brain) Release() {
	if i := slices.Index(b.instance.brains, b); i >= 0 {
		b.instance.brains = slices.Delete(b.instance.brains, i, i+1)
		b.Brain.Release()
	}
}
