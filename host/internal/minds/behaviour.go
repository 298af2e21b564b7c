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

	queue queue
	// parting pays for the last signals of NPCs that go on this tick, up to partingCredit.
	parting       Account
	partingCredit float64
	// backlog is the weight of its NPCs' backlogs, if backlogTick is this tick.
	backlog, backlogTick int
}

// Standing is how a plugin has behaved lately. New code starts with a clean one.
type Standing struct {
	Burst Burst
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

// ForgetBindings follows the removal of a marker, which some may name.
func (m *Minds) ForgetBindings() {
	for _, b := range m.behaviours {
		clear(b.bound)
	}
}

// Brain is an NPC's memory and parameters under some code.
type Brain struct {
	abi.Brain
	// Given holds the parameters as the game gave them, but for those that are withheld.
	Given    abi.Value
	withheld *abi.Value
	Params   *abi.Params
}

// Withheld returns the parameters that this code does not take, and later code may.
func (b *Brain) Withheld() abi.Value {
	if b.withheld == nil {
		return abi.Value{}
	}
	return *b.withheld
}

// BindWhatFits binds parameters, and withholds those that the code does not take, so that a
// saved or spawned NPC survives a newer plugin. The brain that it returns has no memory yet.
func (m *Minds) BindWhatFits(c *Code, given, withheld abi.Value) (brain Brain, refusals []*abi.ParamError, err error) {
	if withheld.Len() > 0 {
		all := maps.Collect(withheld.Fields())
		maps.Insert(all, given.Fields())
		given = abi.Table(all)
	}
	brain.Given = given
	if brain.Params, err = m.Bind(c, given); err == nil {
		return brain, nil, nil
	}
	kept, left := maps.Collect(given.Fields()), map[string]abi.Value{}
	for _, problem := range diag.Split(err) {
		if wrong, ok := errors.AsType[*abi.ParamError](problem); ok {
			if value, found := kept[wrong.Name]; found {
				left[wrong.Name], refusals = value, append(refusals, wrong)
				delete(kept, wrong.Name)
			}
		}
	}
	brain.Given, brain.withheld = abi.Table(kept), new(abi.Table(left))
	brain.Params, err = m.Bind(c, brain.Given)
	return brain, refusals, err
}

// Replace gives a behaviour new code and a clean standing. Each of its NPCs must be
// given a new brain, and woken.
func (b *Behaviour) Replace(c *Code) { b.Code, b.Standing = c, Standing{} }
