package markers

import (
	"cmp"
	"slices"

	"github.com/npchost/npchost/abi"
	"github.com/npchost/npchost/abi/diag"
)

// MostAdded is how many markers a game may have added at once.
const MostAdded = 100_000

// Edits is what a game has done to the markers of its config.
type Edits struct {
	// Dropped names those of the config that it has removed or replaced.
	Dropped []Name
	// Added holds its own, oldest first.
	Added []abi.Marker
}

// Name is a marker's kind and id.
type Name struct {
	Kind abi.MarkerKind
	ID   string
}

// Edits returns what [Set.Put] and [Set.Remove] have done.
func (m *Set) Edits() Edits {
	edits := Edits{Dropped: m.dropped}
	for _, marker := range m.list[len(m.list)-m.added:] {
		edits.Added = append(edits.Added, *marker)
	}
	return edits
}

// IsFull reports whether the game may add no more.
func (m *Set) IsFull() bool { return m.added >= MostAdded }

// Put adds a game's valid marker, in place of any of its kind with its id. It returns the
// claims on the old one, for which the new has no room.
func (m *Set) Put(marker abi.Marker) (ended []Claim) {
	claims := m.Remove(Name{marker.Kind, marker.ID})
	m.Add(marker)
	m.added++
	for _, claim := range claims {
		if !m.Take(claim.Holder, m.list[len(m.list)-1]) {
			ended = append(ended, claim)
		}
	}
	return ended
}

// Remove takes a marker away, if it is there, and returns the claims that this ends.
func (m *Set) Remove(name Name) (ended []Claim) {
	marker := m.Find(name.Kind, name.ID)
	if marker == nil {
		return nil
	}
	place := slices.Index(m.list, marker)
	if place < len(m.list)-m.added {
		m.dropped = append(m.dropped, name)
	} else {
		m.added--
	}
	m.list = slices.Delete(slices.Clone(m.list), place, place+1) // a caller may hold the list
	delete(m.byID[name.Kind], diag.Fold(name.ID))
	return m.removePost(marker)
}

func (p *posts) removePost(post *abi.Marker) (ended []Claim) {
	for _, tag := range post.Tags {
		tag = diag.Fold(tag)
		p.byTag[tag] = slices.DeleteFunc(p.byTag[tag], func(other *abi.Marker) bool { return other == post })
		if len(p.byTag[tag]) == 0 {
			delete(p.byTag, tag)
		}
	}
	if post.Free == post.Capacity {
		return nil
	}
	for holder, held := range p.claims {
		if held == post {
			ended = append(ended, Claim{holder, post.ID})
			p.Release(holder)
		}
	}
	slices.SortFunc(ended, func(a, b Claim) int { return cmp.Compare(a.Holder, b.Holder) })
	return ended
}

// Restore makes valid edits again, to a set that has had none.
func (m *Set) Restore(edits Edits) {
	for _, name := range edits.Dropped {
		m.Remove(name)
	}
	m.dropped = slices.Clone(edits.Dropped) // also those that this config lacks
	for _, marker := range edits.Added {
		m.Put(marker)
	}
}

// IsIn reports whether a parameter's value names the marker.
func (n Name) IsIn(param *abi.Param, value abi.Value) bool {
	is := func(t abi.ParamType, value abi.Value) bool {
		kind, isMarker := t.Marker()
		return isMarker && kind == n.Kind && diag.Fold(value.Text()) == diag.Fold(n.ID)
	}
	found := is(param.Type, value)
	for item := 0; !found && item < value.Len(); item++ {
		found = is(param.Of, value.Index(item))
	}
	return found
}

// IsAmong is [Name.IsIn] for each of a manifest's parameters, whose values a function gives.
func (n Name) IsAmong(manifest *abi.Manifest, value func(index int) abi.Value) bool {
	for i := range manifest.Params {
		if n.IsIn(&manifest.Params[i], value(i)) {
			return true
		}
	}
	return false
}

// Bit returns one of 64 bits for an id, so that a small mask can say which markers an NPC may hold.
func Bit(id string) uint64 {
	sum := uint32(0)
	for _, r := range diag.Fold(id) {
		sum = 31*sum + uint32(r)
	}
	return 1 << (sum * 0x9e3779b1 >> 26)
}
