package wasm

import (
	"errors"

	"github.com/npchost/npchost/abi"
)

// plugin is a compiled module and what it declared.
type plugin struct {
	code     *code
	limits   Limits
	manifest abi.Manifest

	memoryBytes, paramBytes int
	paramOffsets            []int   // in the parameter record, or notPlaced
	layout                  *layout // of an NPC's memory
	fields                  []field
	declaredItself          bool
}

const notPlaced = -1

func (p *plugin) Manifest() *abi.Manifest { return &p.manifest }

// describe runs the module once to fill in the manifest.
func (p *plugin) describe() error {
	g := newGuest(p, abi.InstanceOptions{})
	g.onDeclare = p.declare
	if err := g.start(); err != nil {
		return err
	}
	defer g.close()
	p.memoryBytes, p.paramBytes = g.frame.memory.size(), g.frame.params.size()
	if p.manifest.Initial == "" && len(p.manifest.States) > 0 {
		p.manifest.Initial = p.manifest.States[0].Name
	}
	if err := p.manifest.Validate(); err != nil {
		return err
	}
	var err error
	p.layout, err = newLayout(p.memoryBytes, p.fields)
	return errors.Join(p.checkParamOffsets(), err)
}

func (p *plugin) NewInstance(options abi.InstanceOptions) (abi.Instance, error) {
	in := &instance{
		plugin: p, seed: options.Seed, random: tickRandom{seed: options.Seed}, budget: newBudget(p.limits),
		paramRecords: map[*abi.Params]*paramRecord{}, layouts: layoutCache{}, spare: make(record, p.memoryBytes),
	}
	if err := in.start(options.Log); err != nil {
		return nil, err
	}
	return in, nil
}

func (p *plugin) startGuest(options abi.InstanceOptions) (*guest, error) {
	g := newGuest(p, options)
	if err := g.start(); err != nil {
		return nil, err
	}
	if g.frame.memory.size() != p.memoryBytes || g.frame.params.size() != p.paramBytes {
		g.close()
		return nil, errors.New("the plugin's records change size from one start to the next")
	}
	return g, nil
}
