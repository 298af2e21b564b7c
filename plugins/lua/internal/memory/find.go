package memory

import (
	"slices"
	"strings"

	"github.com/npchost/npchost/plugins/lua/internal/vm"
)

// search looks for one constant in a catalogue that may be of another version.
type search struct {
	*Wanted
	in       *Catalogue
	copies   *hasher // apart from the catalogue's, which would keep them alive
	samePath *entry
	old      *arrivals
}

// Find returns the constant that is wanted, or nil. It tries the surest signs first.
func (c *Catalogue) Find(w *Wanted) vm.Value {
	c.identify()
	s := search{Wanted: w, in: c}
	s.samePath = c.byPath[s.at(w.Path)]
	if e := s.samePath; e != nil && e.name == w.name && e.contents == w.contents {
		return e.value
	}
	s.copies, s.old = newHasher(c.m), c.since(w.census)
	if w.contents == 0 && w.Copy != nil {
		w.contents = s.copies.contents(w.Copy.Value())
	}
	for _, sign := range []func() *entry{
		s.sameName, s.unchanged, s.pathAlone, s.sameTail, s.renamed, s.edited,
		s.likest, s.sameKeys, s.editedInList, s.anyTwin, s.onlyClass,
	} {
		if e := sign(); e != nil {
			return e.value
		}
	}
	return nil
}

func (s *search) at(hash uint64) address { return address{hash, s.is(flagFunction)} }

// newcomers returns what the constant may have turned into. One that had gone before
// the memory was saved has turned into nothing.
func (s *search) newcomers() []*entry {
	if s.is(flagGone) {
		return nil
	}
	return s.old.newcomers
}

func (s *search) isNewcomer(e *entry) bool { return slices.Contains(s.newcomers(), e) }

// sameName finds one that was tuned, or moved in its list.
func (s *search) sameName() *entry {
	namesakes := s.in.byName[s.at(s.name)]
	if equal := matching(namesakes, s.hasSameContents); len(equal) > 0 {
		return equal[max(slices.IndexFunc(equal, func(e *entry) bool { return e.twin == s.twin }), 0)]
	}
	if slices.Contains(namesakes, s.samePath) {
		return s.samePath
	}
	return only(namesakes)
}

func (s *search) unchanged() *entry {
	if s.samePath != nil && s.samePath.contents == s.contents && (s.name == 0 || s.isNewcomer(s.samePath)) {
		return s.samePath
	}
	return nil
}

// pathAlone is sameName for a reference that was saved with no name.
func (s *search) pathAlone() *entry {
	e := s.samePath
	switch {
	case s.name != 0 || e == nil:
		return nil
	case s.Copy == nil || !e.inList() && s.copies.label(e.value) == s.copies.label(s.Copy.Value()):
		return e
	}
	return nil
}

// sameTail finds one that lies inside a variable which was renamed.
func (s *search) sameTail() *entry {
	if s.is(flagGone) {
		return nil
	}
	alike := matching(s.in.byTail[s.at(s.tail)], s.old.hasNewName)
	if equal := matching(alike, s.hasSameContents); len(equal) > 0 {
		return only(equal)
	}
	return only(matching(alike, s.old.hasNewContents))
}

func (s *search) hasSameContents(e *entry) bool { return e.contents == s.contents }

// renamed finds the same contents under a new name.
func (s *search) renamed() *entry {
	twins := s.in.byContents[s.at(s.contents)]
	switch {
	case s.is(flagGone):
		return nil
	case s.name == 0 && s.samePath != nil && s.samePath.listed: // its list is still there
		return only(matching(twins, func(e *entry) bool { return e.parent == s.samePath.parent }))
	case s.name != 0 && s.twin < len(twins) && s.old.hasNewName(twins[s.twin]):
		return twins[s.twin]
	}
	return only(matching(twins, s.old.hasNewName))
}

// edited is sameKeys, unless that is plainly another thing.
func (s *search) edited() *entry {
	if e := s.sameKeys(); e != nil && !s.isOther(e) {
		return e
	}
	return nil
}

func (s *search) isOther(e *entry) bool {
	return s.Copy != nil && areOthers(s.Copy, vm.AsTable(e.value))
}

// sameKeys finds whatever is now under the same variable and keys.
func (s *search) sameKeys() *entry {
	if s.samePath != nil && !s.samePath.inList() {
		return s.samePath
	}
	return nil
}

// likest finds one that was both renamed and changed.
func (s *search) likest() *entry {
	if s.is(flagFunction) {
		return only(matching(s.newcomers(), func(e *entry) bool { return isFunction(e.value) && e.reference().code == s.code }))
	}
	var best []*entry
	bestScore := 0
	for _, e := range s.newcomers() {
		if !s.old.hasNewContents(e) || !s.old.hasNewTail(e) && e.tail != s.tail {
			continue // it is another, which was renamed too
		}
		switch score := s.likeness(s.Copy, vm.AsTable(e.value), likenessDepth); {
		case score > bestScore:
			best, bestScore = []*entry{e}, score
		case score == bestScore && score > 0:
			best = append(best, e)
		}
	}
	if slices.Contains(best, s.samePath) {
		return s.samePath
	}
	return only(best)
}

// editedInList finds a new item at the same place in a list.
func (s *search) editedInList() *entry {
	e := s.samePath
	if e == nil || !s.isNewcomer(e) || s.isOther(e) {
		return nil
	}
	return e
}

// anyTwin finds the same contents anywhere, if they are too telling to be the same by chance.
func (s *search) anyTwin() *entry {
	twins := s.in.byContents[s.at(s.contents)]
	if len(twins) == 0 || !s.is(flagFunction) && s.copies.label(twins[0].value) == 0 {
		return nil
	}
	return twins[0]
}

// onlyClass is for a metatable that was saved as nothing but a path.
func (s *search) onlyClass() *entry {
	if s.contents != 0 || !s.isMetatable || s.is(flagFunction) {
		return nil
	}
	isEvent := func(field vm.Entry) bool {
		handler := s.in.byValue[field.Value]
		return strings.HasPrefix(vm.KeyText(field.Key), ".__") && handler != nil && handler.isOwn()
	}
	class := only(matching(s.newcomers(), func(e *entry) bool {
		t := vm.AsTable(e.value)
		return t != nil && t != s.in.m.StringMeta && slices.ContainsFunc(t.Entries(), isEvent)
	}))
	s.guessed = class != nil
	return class
}

func matching(entries []*entry, wanted func(*entry) bool) []*entry {
	return slices.DeleteFunc(slices.Clone(entries), func(e *entry) bool { return !wanted(e) })
}

func only(entries []*entry) *entry {
	if len(entries) != 1 {
		return nil
	}
	return entries[0]
}
