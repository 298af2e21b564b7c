// Package listing describes behaviours as JSON, for `npchost list` and for an engine's editor.
package listing

import (
	"cmp"

	"github.com/npchost/npchost/abi"
	"github.com/npchost/npchost/abi/diag"
	"github.com/npchost/npchost/host/scene"
)

// Behaviour is a manifest with its origin.
type Behaviour struct {
	Name string `json:"name"`
	// From is "built-in", a mod's name, or a plugin's file.
	From      string   `json:"from"`
	Version   string   `json:"version,omitzero"`
	Overrides []string `json:"overrides,omitzero"`
	Chain     []Layer  `json:"chain,omitzero"`
	Help      string   `json:"help,omitzero"`
	States    []string `json:"states"`
	Params    []Param  `json:"params"`
}

// Layer is the built-in, or a mod that overrides what comes before it.
type Layer struct {
	From      string `json:"from"`
	Discarded bool   `json:"discarded,omitzero"`
	Warning   string `json:"warning,omitzero"`
}

// Param is one of its parameters.
type Param struct {
	Name     string    `json:"name"`
	Type     string    `json:"type"`
	Default  abi.Value `json:"default,omitzero"`
	Required bool      `json:"required,omitzero"`
	Min      abi.Value `json:"min,omitzero"`
	Max      abi.Value `json:"max,omitzero"`
	Choices  []string  `json:"choices,omitzero"`
	Help     string    `json:"help,omitzero"`
}

const builtIn = "built-in"

// Describe compiles a behaviour of a library.
func Describe(library *scene.Library, name string) (Behaviour, error) {
	plugin, err := library.Plugin(name)
	if err != nil {
		return Behaviour{}, err
	}
	b := describeManifest(plugin.Manifest())
	if origin, err := library.Origin(name); err == nil && diag.Fold(origin.Name) == diag.Fold(name) {
		b.From, b.Version = cmp.Or(origin.Mod, builtIn), origin.Version
		for _, mod := range origin.Overrides {
			b.Overrides = append(b.Overrides, cmp.Or(mod, builtIn))
		}
		if len(b.Overrides) > 0 {
			b.Chain = describeChain(library.Chain(name))
		}
	}
	return b, nil
}

func describeChain(chain []scene.Layer) (listed []Layer) {
	for _, layer := range chain {
		described := Layer{From: cmp.Or(layer.Mod, builtIn), Discarded: layer.Discarded}
		if layer.Warning != nil {
			described.Warning = layer.Warning.Error()
		}
		listed = append(listed, described)
	}
	return listed
}

func describeManifest(m *abi.Manifest) Behaviour {
	b := Behaviour{Name: m.Name, From: m.File, Help: m.Help, States: []string{m.Initial}, Params: []Param{}}
	for _, state := range m.States {
		if state.Name != m.Initial {
			b.States = append(b.States, state.Name)
		}
	}
	for _, p := range m.Params {
		kind := p.Type.String()
		if p.Of != abi.AnyParam {
			kind += " of " + p.Of.String()
		}
		b.Params = append(b.Params, Param{p.Name, kind, p.Default, p.Required, p.Min, p.Max, p.Choices, p.Help})
	}
	return b
}
