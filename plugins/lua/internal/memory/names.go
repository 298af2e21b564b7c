package memory

import (
	"github.com/npchost/npchost/plugins/lua/internal/vm"
)

// identify gives each constant what a [Reference] says of it.
func (c *Catalogue) identify() {
	if c.hasher != nil {
		return
	}
	c.hasher = newHasher(c.m)
	c.byName, c.byTail, c.byContents = map[address][]*entry{}, map[address][]*entry{}, map[address][]*entry{}
	type sibling struct {
		parent *entry
		label  uint64
	}
	labels, alike := make([]uint64, len(c.entries)), map[sibling]int{}
	for i, e := range c.entries {
		labels[i] = c.hasher.label(e.value)
		alike[sibling{e.parent, labels[i]}]++
	}
	// A way is a variable and the steps from it, which stay the same when a list is reordered.
	type way struct{ variable, steps uint64 }
	ways := make([]way, len(c.entries))
	for i, e := range c.entries {
		e.contents = c.hasher.contents(e.value)
		step := pathOf(0, e.step)
		if e.listed {
			step = e.contents
			if labels[i] != 0 && alike[sibling{e.parent, labels[i]}] == 1 {
				step = labels[i]
			}
		}
		switch {
		case e.isStart():
			ways[i].variable = e.path
		case e.parent == nil:
			ways[i].variable = step
		case e.parent.isStart(): // a global or a parameter
			ways[i].variable = mix(e.parent.path, step)
		default:
			from := ways[e.parent.order]
			ways[i] = way{from.variable, mix(from.steps, step)}
			e.tail = mix(ways[i].steps, labels[i])
			e.addTo(c.byTail, e.tail)
		}
		e.name = mix(mix(ways[i].variable, ways[i].steps), labels[i])
		e.twin = len(c.byContents[e.at(e.contents)])
		e.addTo(c.byName, e.name)
		e.addTo(c.byContents, e.contents)
	}
}

func (e *entry) isStart() bool { return e.parent == nil && e.step == "" }

func (e *entry) addTo(index map[address][]*entry, hash uint64) {
	index[e.at(hash)] = append(index[e.at(hash)], e)
}

func (e *entry) reference() Reference {
	e.of.identify()
	r := Reference{Root: e.of.root, Path: e.path, name: e.name, tail: e.tail, contents: e.contents, twin: e.twin}
	if fn, ok := e.value.(*vm.Function); ok {
		r.flags, r.code = flagFunction, e.of.hasher.code(fn)
	}
	return r
}
