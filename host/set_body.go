package host

import (
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/npchost/npchost/abi"
	"github.com/npchost/npchost/abi/diag"
	"github.com/npchost/npchost/host/internal/bodies"
	"github.com/npchost/npchost/host/internal/minds"
	"github.com/npchost/npchost/host/internal/prices"
	"github.com/npchost/npchost/host/internal/save"
	"github.com/npchost/npchost/host/internal/senses"
)

// This file is what a plugin may change of its NPC's description. A change belongs to the life that
// made it: it is undone when other code takes the NPC over, and comes back with that life's memory.

// A plugin may go up to these, or as far as the game's description of the NPC does.
const (
	maxOwnSightRange = 100
	maxOwnTags       = 16
)

// alterations makes and undoes those changes.
type alterations struct{ *parts }

func alterableKeys() []string { return []string{"sight_range", "fov", "tags", "notices", "squad"} }

// alterable returns those parts of a description, by their keys in a scene.
func alterable(traits *bodies.Traits, sensing *senses.State) abi.Value {
	return abi.Table(map[string]abi.Value{
		"sight_range": abi.Number(sensing.Gaze.Range), "fov": abi.Number(sensing.Gaze.FOV),
		"tags": listOf(traits.Tags), "notices": listOf(sensing.Notices), "squad": abi.String(traits.Squad),
	})
}

func (a alterations) alterableOf(slot bodies.Slot) abi.Value {
	return alterable(&a.bodies.At(slot).Traits, a.senses.Of(slot))
}

func listOf(names []string) abi.Value {
	items := make([]abi.Value, len(names))
	for i, name := range names {
		items[i] = abi.String(name)
	}
	return abi.List(items...)
}

func namesIn(list abi.Value) []string {
	names := make([]string, list.Len())
	for i := range names {
		names[i] = list.Index(i).Text()
	}
	return names
}

func unalteredOf(progress *minds.Progress) abi.Value {
	return orDefault(progress.Unaltered, abi.Value{})
}

func setUnaltered(mind *minds.Mind, fields map[string]abi.Value) {
	mind.Unaltered = nil
	if len(fields) > 0 {
		mind.Unaltered = new(abi.Table(fields))
	}
}

func (c *call) SetBody(changes abi.Value) {
	problem, work := changes.Check(), changes.EncodedSize()
	if problem == nil && changes.Kind() != abi.TableKind {
		problem = errors.New("expected a table, got a " + changes.Kind().String())
	}
	for key, value := range changes.Fields() {
		if problem == nil {
			problem = c.checkAlteration(key, value)
		}
		if value.Kind() != abi.NumberKind {
			work += prices.Regroup(c.bodies.Len())
		}
	}
	c.add(setBody, "set_body", work, problem).data = changes
}

func (c *call) checkAlteration(key string, value abi.Value) error {
	described := unalteredOf(&c.mind.Progress).Get(key)
	wrongType := func(expected string) error {
		return &FieldError{key, fmt.Sprintf("expected %s, got a %s", expected, value.Kind())}
	}
	switch isNumber := value.Kind() == abi.NumberKind; key {
	case "sight_range", "fov":
		switch {
		case !isNumber:
			return wrongType("a number")
		case key == "fov":
			return checkRange(key, value.Number(), 0, 360)
		}
		return checkRange(key, value.Number(), 0, max(maxOwnSightRange, described.Number(), c.senses.Of(c.slot).Gaze.Range))
	case "squad":
		if value.Kind() != abi.StringKind && !value.Equal(abi.Bool(false)) {
			return wrongType("a name")
		}
		return checkOptionalName(key, value.Text())
	case "tags", "notices":
		has := len(c.body().Tags)
		if key == "notices" {
			has = len(c.senses.Of(c.slot).Notices)
		}
		if most := max(maxOwnTags, described.Len(), has); value.Len() > most {
			return &FieldError{key, fmt.Sprintf("%d are more than the limit of %d", value.Len(), most)}
		}
		if !isListOfTexts(value) {
			return &FieldError{key, `expected a list of names, such as { "guard" }`}
		}
		return checkEachName(key, namesIn(value))
	}
	return fmt.Errorf("unknown key %.60q%s", key, diag.DidYouMean(key, alterableKeys()))
}

// isListOfTexts allows an empty table, since Lua has no other empty list.
func isListOfTexts(value abi.Value) bool {
	for i := range value.Len() {
		if value.Index(i).Kind() != abi.StringKind {
			return false
		}
	}
	return value.Kind() == abi.ListKind || value.Kind() == abi.TableKind && value.Len() == 0
}

// alter makes a plugin's changes, and notes what they replace.
func (a alterations) alter(slot bodies.Slot, mind *minds.Mind, changes abi.Value) {
	unaltered := unalteredOf(&mind.Progress)
	for key := range changes.Fields() {
		if unaltered.Get(key).IsNil() {
			fields := maps.Collect(unaltered.Fields())
			fields[key] = a.alterableOf(slot).Get(key)
			setUnaltered(mind, fields)
			unaltered = *mind.Unaltered
		}
	}
	a.describe(slot, changes)
}

// describe gives an NPC the alterable parts that a table has.
func (a alterations) describe(slot bodies.Slot, table abi.Value) {
	b, sensing := a.bodies.At(slot), a.senses.Of(slot)
	traits, gaze, notices := b.Traits, sensing.Gaze, sensing.Notices
	for key, value := range table.Fields() {
		switch key {
		case "sight_range":
			gaze.Range = plainZero(value.Number())
		case "fov":
			gaze.FOV = plainZero(value.Number())
		case "tags":
			traits.Tags = bodies.FoldAll(namesIn(value))
		case "notices":
			notices = bodies.FoldAll(namesIn(value))
		case "squad":
			traits.Squad = diag.Fold(value.Text())
		}
	}
	if traits.Squad != b.Squad || !slices.Equal(traits.Tags, b.Tags) {
		a.bodies.SetTraits(b, traits)
	}
	a.senses.Describe(slot, gaze, notices)
}

// takeUp undoes the changes of an NPC's present life, and makes those of another.
func (a alterations) takeUp(slot bodies.Slot, mind *minds.Mind, present abi.Value, life *save.Life) {
	a.describe(slot, present)
	mind.Unaltered = nil
	for key := range unalteredOf(&life.Mind.Progress).Fields() {
		a.alter(slot, mind, abi.Table(map[string]abi.Value{key: alterable(&life.Traits, &life.Senses).Get(key)}))
	}
}

// redescribe gives an NPC a new description. A part that is as it was before the update is left
// to the plugin, since the game may only have copied it from [Mind.NPC].
func (a alterations) redescribe(b *bodies.Body, mind *minds.Mind, n NPC, before abi.Value) {
	left, unaltered := maps.Collect(a.alterableOf(b.Slot).Fields()), maps.Collect(unalteredOf(&mind.Progress).Fields())
	a.bodies.SetTraits(b, n.traits())
	a.senses.Describe(b.Slot, n.gaze(), bodies.FoldAll(n.Notices))
	for key, value := range a.alterableOf(b.Slot).Fields() {
		if !value.Equal(before.Get(key)) {
			delete(left, key)
			delete(unaltered, key)
		}
	}
	a.describe(b.Slot, abi.Table(left))
	setUnaltered(mind, unaltered)
}
