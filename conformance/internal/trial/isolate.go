package trial

import (
	"errors"

	"github.com/npchost/npchost/abi"
)

// Isolate returns a plugin that starts another anew for each NPC, so that nothing
// can pass between them but through the world.
func Isolate(plugin abi.Plugin) abi.Plugin { return isolated{plugin} }

type isolated struct{ abi.Plugin }

func (p isolated) NewInstance(options abi.InstanceOptions) (abi.Instance, error) {
	options.Log = nil
	return &cells{plugin: p.Plugin, options: options}, nil
}

type cells struct {
	plugin    abi.Plugin
	options   abi.InstanceOptions
	instances []abi.Instance
}

func (c *cells) NewBrain(params *abi.Params, memory []byte) (abi.Brain, error) {
	instance, err := c.plugin.NewInstance(c.options)
	if err != nil {
		return nil, err
	}
	c.instances = append(c.instances, instance)
	return instance.NewBrain(params, memory)
}

func (c *cells) Footprint() (total int) {
	for _, instance := range c.instances {
		total += instance.Footprint()
	}
	return total
}

func (c *cells) Close() (err error) {
	for _, instance := range c.instances {
		err = errors.Join(err, instance.Close())
	}
	return err
}
