package minds

import (
	"cmp"
	"errors"
	"maps"
	"slices"

	"github.com/npchost/npchost/abi"
	"github.com/npchost/npchost/abi/diag"
	"github.com/npchost/npchost/abi/geom"
)

// Behaviour is a plugin as one world runs it.
type Behaviour struct {
	Name string
	*Code
	NPCs int
	Standing
	Usage Usage
}

// Standing is how a plugin has behaved lately. New code starts with a clean one.
type Standing struct {
	Faults int
	// Debt is the work that its allowance has yet to pay for, in budgets of one call.
	Debt float64
	// Accounts holds what it has spent on other plugins' mail.
	Accounts []Account
}

// Code is the part of a behaviour that a reload replaces.
type Code struct {
	Manifest *abi.Manifest
	Instance abi.Instance
	// Printed holds what it printed as it started.
	Printed []string
	// bound lets NPCs with equal parameters share them.
	bound map[string]*abi.Params
}

// Start starts a plugin for this world.
func (m *Minds) Start(plugin abi.Plugin) (*Code, error) {
	c := &Code{Manifest: plugin.Manifest(), bound: map[string]*abi.Params{}}
	if err := c.Manifest.Validate(); err != nil {
		return nil, diag.In(c.Manifest.File, 0, err)
	}
	starting := true
	instance, err := plugin.NewInstance(abi.InstanceOptions{
		Seed: uint64(geom.NewRand(m.seed, "")),
		Log: func(text string) {
			if starting && len(c.Printed) < m.limits.Commands {
				c.Printed = append(c.Printed, text)
			}
		},
	})
	starting = false
	if err != nil {
		return nil, err
	}
	c.Instance = instance
	return c, nil
}

// Behaviours returns the behaviours that have been added, sorted by name.
func (m *Minds) Behaviours() []*Behaviour { return m.behaviours }

// Behaviour returns the behaviour with a name, or nil.
func (m *Minds) Behaviour(name string) *Behaviour {
	if place, found := m.placeOf(name); found {
		return m.behaviours[place]
	}
	return nil
}

// Add gives started code a name that is free.
func (m *Minds) Add(name string, c *Code) *Behaviour {
	place, _ := m.placeOf(name)
	m.behaviours = slices.Insert(m.behaviours, place, &Behaviour{Name: name, Code: c})
	return m.behaviours[place]
}

func (m *Minds) placeOf(name string) (int, bool) {
	return slices.BinarySearchFunc(m.behaviours, name, func(b *Behaviour, name string) int { return cmp.Compare(b.Name, name) })
}

// Close ends every plugin's instance.
func (m *Minds) Close() error {
	var problems []error
	for _, b := range m.behaviours {
		problems = append(problems, b.Instance.Close())
	}
	return errors.Join(problems...)
}

// Bind checks parameters against a manifest and the world's markers.
func (m *Minds) Bind(c *Code, given abi.Value) (*abi.Params, error) {
	key := given.Append(nil)
	if params := c.bound[string(key)]; params != nil {
		return params, nil
	}
	params, err := c.Manifest.Bind(given)
	if err == nil {
		err = m.markers.Check(c.Manifest, params)
	}
	if err != nil {
		return nil, err
	}
	const mostShared = 1024 // a game may make up new parameters for ever
	if len(c.bound) >= mostShared {
		clear(c.bound)
	}
	c.bound[string(key)] = params
	return params, nil
}

// Brain is an NPC's memory and parameters under some code.
type Brain struct {
	abi.Brain
	// Given holds the parameters as the game gave them.
	Given  abi.Value
	Params *abi.Params
}

// NewBrain returns an empty memory, or refuses the parameters.
func (m *Minds) NewBrain(c *Code, given abi.Value) (Brain, error) {
	params, err := m.Bind(c, given)
	if err != nil {
		return Brain{}, err
	}
	brain, err := c.Instance.NewBrain(params, nil)
	return Brain{Brain: brain, Given: given, Params: params}, err
}

// Carried is a brain that has been carried over to other code.
type Carried struct {
	Brain
	// Forgot means that the code could not read the memory, and has a fresh one.
	Forgot bool
	// Losses says what did not carry over.
	Losses []string
}

// Carry gives a memory to other code. It leaves out the parameters that the code does
// not take, so that a saved or spawned NPC survives a newer plugin.
func (m *Minds) Carry(c *Code, given abi.Value, memory []byte) (carried Carried, err error) {
	carried.Given = given
	if carried.Params, err = m.Bind(c, given); err != nil {
		kept := maps.Collect(given.Fields())
		for _, problem := range diag.Split(err) {
			if wrong, ok := errors.AsType[*abi.ParamError](problem); ok {
				delete(kept, wrong.Name)
				carried.Losses = append(carried.Losses, "dropped "+wrong.Error())
			}
		}
		carried.Given = abi.Table(kept)
		if carried.Params, err = m.Bind(c, carried.Given); err != nil {
			return carried, err
		}
	}
	if carried.Brain.Brain, err = c.Instance.NewBrain(carried.Params, memory); err != nil {
		carried.Forgot, carried.Losses = true, append(carried.Losses, "starts afresh, because its memory cannot be read: "+err.Error())
		carried.Brain.Brain, err = c.Instance.NewBrain(carried.Params, nil)
	}
	return carried, err
}
