package bodies

import (
	"cmp"
	"slices"

	"github.com/npchost/npchost/abi"
	"github.com/npchost/npchost/abi/diag"
)

// FoldAll returns tags as [Traits] holds them.
func FoldAll(tags []string) []string {
	var folded []string
	for _, tag := range tags {
		folded = append(folded, diag.Fold(tag))
	}
	slices.Sort(folded)
	return slices.Compact(folded)
}

// HasTag reports whether a body has a folded tag.
func (b *Body) HasTag(folded string) bool { return slices.Contains(b.Tags, folded) }

// SetTraits changes a body's traits.
func (t *Table) SetTraits(b *Body, traits Traits) {
	t.changes++
	// Leaving and joining shift a whole group, so they are only for a change.
	if traits.Squad == b.Squad && slices.Equal(traits.Tags, b.Tags) {
		b.Traits = traits
		return
	}
	t.leaveGroups(b)
	b.Traits = traits
	t.joinGroups(b)
}

// Group returns the NPCs that a folded address names, in order of id. Do not change the list.
func (t *Table) Group(address abi.Address) []*Body {
	if address.Kind != abi.ToName {
		return t.groups[address]
	}
	if b := t.byName[address.Name]; b != nil && !b.Player {
		return t.rows[b.Slot : b.Slot+1]
	}
	return nil
}

// IsIn reports whether a body is in what [Table.Group] returned.
func (b *Body) IsIn(group []*Body) bool {
	_, found := placeAmong(group, b.ID)
	return found
}

func (b *Body) addresses() []abi.Address {
	if b.Player {
		return nil
	}
	var addresses []abi.Address
	if b.Squad != "" {
		addresses = append(addresses, abi.Address{Kind: abi.ToSquad, Name: b.Squad})
	}
	for _, tag := range b.Tags {
		addresses = append(addresses, abi.Address{Kind: abi.ToTag, Name: tag})
	}
	return addresses
}

func placeAmong(group []*Body, id abi.EntityID) (place int, found bool) {
	return slices.BinarySearchFunc(group, id, func(b *Body, id abi.EntityID) int { return cmp.Compare(b.ID, id) })
}

func (t *Table) joinGroups(b *Body) {
	for _, address := range b.addresses() {
		place, _ := placeAmong(t.groups[address], b.ID)
		t.groups[address] = slices.Insert(t.groups[address], place, b)
	}
}

func (t *Table) leaveGroups(b *Body) {
	for _, address := range b.addresses() {
		group := t.groups[address]
		if len(group) == 1 {
			delete(t.groups, address)
			continue
		}
		place, _ := placeAmong(group, b.ID)
		t.groups[address] = slices.Delete(group, place, place+1)
	}
}
