package host

import (
	"cmp"
	"slices"

	"github.com/npchost/npchost/abi"
	"github.com/npchost/npchost/abi/diag"
	"github.com/npchost/npchost/abi/geom"
)

// behaviour is a plugin as one world runs it.
type behaviour struct {
	name string
	code
	count  int // of its NPCs
	faults int // since it was loaded
	lanes  lanes

	// debt is the work that its allowance has yet to pay for, in budgets of one
	// call. It is saved but not hashed, because a guest's collector makes its spending vary.
	debt    float64
	postage []postage // likewise
	usage   Usage
}

// code is the part of a behaviour that a reload replaces.
type code struct {
	manifest *abi.Manifest
	instance abi.Instance
	// bound lets NPCs with equal parameters share them.
	bound map[string]*abi.Params
}

func (c *code) handles(state int, kind abi.EventKind) bool {
	return c.manifest.States[state].Handles.Has(kind)
}

// behaviour returns the behaviour with a name, and starts it if need be.
func (w *World) behaviour(name string) (*behaviour, error) {
	place, found := w.placeOfBehaviour(name)
	if found {
		return w.behaviours[place], nil
	}
	plugin, err := w.library.Plugin(name)
	if err != nil {
		return nil, err
	}
	c, err := w.start(name, plugin)
	if err != nil {
		return nil, err
	}
	b := &behaviour{name: name, code: c}
	w.behaviours = slices.Insert(w.behaviours, place, b)
	return b, nil
}

func (w *World) placeOfBehaviour(name string) (int, bool) {
	return slices.BinarySearchFunc(w.behaviours, name, func(b *behaviour, name string) int { return cmp.Compare(b.name, name) })
}

func (w *World) start(name string, plugin abi.Plugin) (code, error) {
	manifest := plugin.Manifest()
	if err := manifest.Validate(); err != nil {
		return code{}, diag.In(manifest.File, 0, err)
	}
	lines, loading := 0, true
	instance, err := plugin.NewInstance(abi.InstanceOptions{
		Seed: uint64(geom.NewRand(w.seed, "")),
		Log: func(text string) {
			if lines++; loading && lines <= w.limits.Commands {
				event := w.record(EventLog, nil)
				event.Plugin, event.Text = diag.Printable(name), logText(text)
			}
		},
	})
	loading = false
	return code{manifest: manifest, instance: instance, bound: map[string]*abi.Params{}}, err
}

func logText(text string) string {
	if len(text) > abi.MaxTextBytes {
		text = text[:abi.MaxTextBytes] + "…"
	}
	return diag.Printable(text)
}

// bind checks parameters against a manifest and the world's markers.
func (w *World) bind(c *code, given abi.Value) (*abi.Params, error) {
	if given.EncodedSize() > abi.MaxParams*abi.MaxDataBytes {
		return nil, &FieldError{"params", "they are too large"}
	}
	key := given.Append(nil)
	if params := c.bound[string(key)]; params != nil {
		return params, nil
	}
	params, err := c.manifest.Bind(given)
	if err == nil {
		err = w.markers.Check(c.manifest, params)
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

// newMind starts the NPC's behaviour if need be, but not for one that is refused.
func (w *World) newMind(n NPC) (m *mind, err error) {
	before := len(w.events)
	place, started := w.placeOfBehaviour(n.Behaviour)
	b, err := w.behaviour(n.Behaviour)
	if err == nil {
		if m, err = w.mindOf(b, n); err != nil && !started {
			w.behaviours = slices.Delete(w.behaviours, place, place+1)
			_ = b.instance.Close() // the refusal is what matters
		}
	}
	if err != nil {
		w.events = w.events[:before]
	}
	return m, err
}

func (w *World) mindOf(b *behaviour, n NPC) (*mind, error) {
	params, err := w.bind(&b.code, n.Params)
	if err != nil {
		return nil, err
	}
	brain, err := b.instance.NewBrain(params, nil)
	if err != nil {
		return nil, err
	}
	return &mind{behaviour: b, brain: brain, given: n.Params, params: params, state: b.manifest.StateIndex(b.manifest.Initial)}, nil
}
