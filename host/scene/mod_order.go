package scene

import (
	"maps"
	"slices"
	"strings"

	"github.com/npchost/npchost/abi/diag"
)

// sorter puts each mod after those that it depends on, and otherwise keeps the order given.
type sorter struct {
	byName map[string]*mod
	// after holds the optional dependencies that come first, which are those that make no circle.
	after    map[*mod][]*mod
	visiting []*mod
	ordered  []*mod
}

func inOrder(mods []*mod, found *problems) []*mod {
	s, taken := sorter{byName: map[string]*mod{}, after: map[*mod][]*mod{}}, map[string]*mod{}
	for _, m := range mods {
		// Memory belongs to a mod by its name in any letter case.
		if other := taken[diag.Fold(m.name)]; other != nil && !found.isRecorded {
			found.add(diag.Errorf(m.root.top.shown, 0, "the mod %q is loaded already, from %s", m.name, other.root.top.shown))
		}
		s.byName[m.name], taken[diag.Fold(m.name)] = m, m
	}
	optional := map[*mod]map[string]*mod{}
	for _, m := range slices.Backward(mods) { // so that in a circle the order given holds
		optional[m] = map[string]*mod{}
		for _, dependency := range m.optional {
			name := dependency.id()
			if other := taken[diag.Fold(name)]; other != nil && other != m && optional[m][name] == nil {
				optional[m][name] = other
				s.putAfter(m, other)
			}
		}
	}
	for _, m := range mods {
		s.visit(m)
		maps.Copy(m.needs, optional[m])
	}
	return s.ordered
}

func (s *sorter) putAfter(m, other *mod) {
	if !s.waitsFor(other, m, map[*mod]bool{}) {
		s.after[m] = append(s.after[m], other)
	}
}

// waitsFor reports whether one mod must come after another, however indirectly.
func (s *sorter) waitsFor(m, other *mod, seen map[*mod]bool) bool {
	if m == other || m == nil || seen[m] {
		return m == other
	}
	seen[m] = true
	return slices.ContainsFunc(m.depends, func(dependency node) bool { return s.waitsFor(s.byName[dependency.id()], other, seen) }) ||
		slices.ContainsFunc(s.after[m], func(before *mod) bool { return s.waitsFor(before, other, seen) })
}

func (s *sorter) visit(m *mod) {
	if m.needs != nil {
		return
	}
	m.needs, s.visiting = map[string]*mod{}, append(s.visiting, m)
	for _, dependency := range m.depends {
		name := dependency.id()
		other := s.byName[name]
		switch start := slices.Index(s.visiting, other); {
		case other == nil:
			others := slices.DeleteFunc(slices.Collect(maps.Keys(s.byName)), func(loaded string) bool { return loaded == m.name })
			hint := diag.DidYouMean(name, others)
			dependency.fail("%s depends on the mod %.64q, which is not loaded%s", m.name, name, hint)
		case other == m:
			dependency.fail("%s depends on itself", m.name)
		case start >= 0:
			dependency.fail("%s depend on each other", listNames(s.visiting[start:]))
		default:
			s.visit(other)
			m.needs[name] = other
		}
	}
	for _, other := range s.after[m] {
		s.visit(other)
	}
	s.visiting, s.ordered = s.visiting[:len(s.visiting)-1], append(s.ordered, m)
}

// listNames names two or more mods in words.
func listNames(mods []*mod) string {
	var names []string
	for _, m := range mods {
		names = append(names, m.name)
	}
	last := len(names) - 1
	return strings.Join(names[:last], ", ") + " and " + names[last]
}
