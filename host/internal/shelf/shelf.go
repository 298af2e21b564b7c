// Package shelf keeps the lives that no code in a world can run now, and says which life
// some code should take up.
package shelf

import (
	"cmp"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/npchost/npchost/abi"
	"github.com/npchost/npchost/abi/diag"
	"github.com/npchost/npchost/abi/geom"
	"github.com/npchost/npchost/host/internal/minds"
	"github.com/npchost/npchost/host/internal/motion"
	"github.com/npchost/npchost/host/internal/save"
)

// MaxLives is how many lives are kept under one name.
const MaxLives = 16

// Shelf holds lives by their NPCs' names. The zero value is empty.
type Shelf struct {
	lives map[string][]*save.Life // oldest first
}

// AtRest returns a copy of a life, without what belongs to its being in a world.
func AtRest(life save.Life, why save.Sleep) save.Life {
	life.Sleep, life.Mind = why, new(*life.Mind)
	life.Gait, life.Route, life.Footprint, life.Agent.Velocity = motion.Resting, nil, nil, geom.Vec3{}
	life.Move.Planner, life.Placing = 0, nil
	life.Acting, life.Facts = life.Acting.Paused(life.Since), slices.Clone(life.Facts)
	life.Timers, life.Backlog = slices.Clone(life.Timers), slices.Clone(life.Backlog)
	life.Senses.Percepts, life.Senses.Watches = slices.Clone(life.Senses.Percepts), slices.Clone(life.Senses.Watches)
	life.Mind.Behaviour, life.Mind.Memory = 0, slices.Clone(life.Mind.Memory)
	life.Mind.Rest, life.Mind.Wait = minds.Rest{Doubt: life.Mind.Rest.Doubt}, minds.Wait{}
	return life
}

// Put keeps a copy of a life, at rest. If its name has too many, the oldest is returned.
func (s *Shelf) Put(life save.Life, why save.Sleep) (lost *save.Life) {
	life = AtRest(life, why)
	if s.lives == nil {
		s.lives = map[string][]*save.Life{}
	}
	name := diag.Fold(life.Name)
	all := s.lives[name]
	if len(all) >= MaxLives {
		lost, all = all[0], all[1:]
	}
	s.lives[name] = append(all, &life)
	return lost
}

// Take takes a life off the shelf, and moves its times on as if it had not slept.
func (s *Shelf) Take(life *save.Life, tick int) {
	s.drop(life.Name, func(other *save.Life) bool { return other == life })
	life.Delay(tick - life.Since)
	life.Since = tick
}

// Forget drops the lives of an NPC that has gone for good. A living NPC takes with it only
// its own, and not those of a sleeper whose name it has used.
func (s *Shelf) Forget(name string, wasLiving bool) {
	if !wasLiving || s.Sleeper(name) == nil {
		delete(s.lives, diag.Fold(name))
	}
}

func (s *Shelf) drop(name string, isIt func(*save.Life) bool) {
	name = diag.Fold(name)
	s.lives[name] = slices.DeleteFunc(s.lives[name], isIt)
	if len(s.lives[name]) == 0 {
		delete(s.lives, name)
	}
}

// Of returns the lives under a name, oldest first.
func (s *Shelf) Of(name string) []*save.Life {
	if len(s.lives) == 0 {
		return nil
	}
	return s.lives[diag.Fold(name)]
}

// Sleeper returns the last whole NPC that has gone to sleep under a name, or nil.
func (s *Shelf) Sleeper(name string) *save.Life {
	for _, life := range slices.Backward(s.Of(name)) {
		if life.Sleep != save.Shelved {
			return life
		}
	}
	return nil
}

// All returns every life, by name and then oldest first.
func (s *Shelf) All() (all []*save.Life) {
	for _, name := range slices.Sorted(maps.Keys(s.lives)) {
		all = append(all, s.lives[name]...)
	}
	return all
}

// Candidates returns the lives that some code may take up for an NPC, best first: its own
// before those of code that it shares, then the newest memory, then the latest life. Current
// is the life that the NPC has now, or nil. It comes first if this very code wrote it.
func (s *Shelf) Candidates(name string, current *save.Life, code save.Origin) (lives []*save.Life) {
	if current != nil && Refusal(current, code) == "" {
		lives = append(lives, current)
	}
	for _, life := range slices.Backward(s.Of(name)) {
		if life != current && Refusal(life, code) == "" {
			lives = append(lives, life)
		}
	}
	borrowed := func(life *save.Life) int {
		if len(life.Origin.Lineage) > 0 && len(code.Lineage) > 0 && life.Origin.Lineage[0] != code.Lineage[0] {
			return 1
		}
		return 0
	}
	ranked := lives
	if len(lives) > 0 && lives[0] == current && current.Origin.Equal(code) {
		ranked = lives[1:]
	}
	slices.SortStableFunc(ranked, func(a, b *save.Life) int {
		return cmp.Or(borrowed(a)-borrowed(b), cmp.Compare(MemoryVersion(b), MemoryVersion(a)))
	})
	return lives
}

// MemoryVersion returns the version of a life's memory, which is still an older one until
// its code has handled reloaded.
func MemoryVersion(life *save.Life) int {
	if len(life.Backlog) > 0 && life.Backlog[0].Kind == abi.Reloaded {
		return int(life.Backlog[0].Number)
	}
	return life.Origin.MemoryVersion
}

// Refusal says why some code cannot own a life's memory, or is empty if it can.
func Refusal(life *save.Life, code save.Origin) string {
	wrote := life.Origin
	isShared := func(name string) bool { return slices.Contains(code.Lineage, name) }
	switch {
	case wrote.Name != code.Name && !isMoved(wrote, code):
		return fmt.Sprintf("its memory belongs to the behaviour %.128q", wrote.Name)
	case len(wrote.Lineage) > 0 && len(code.Lineage) > 0 && !slices.ContainsFunc(wrote.Lineage, isShared) && !isSameCode(wrote, code):
		return "its memory belongs to " + describe(wrote.Lineage[0])
	case MemoryVersion(life) > code.MemoryVersion:
		return fmt.Sprintf("its memory has version %d, and this code knows only up to %d", MemoryVersion(life), code.MemoryVersion)
	}
	return ""
}

func isSameCode(a, b save.Origin) bool { return a.Digest != "" && a.Digest == b.Digest }

// isMoved reports whether two behaviours differ only in where their file lies.
func isMoved(a, b save.Origin) bool {
	stem := func(name string) string { return strings.TrimSuffix(path.Base(name), path.Ext(name)) }
	return isSameCode(a, b) || diag.Fold(stem(a.Name)) == diag.Fold(stem(b.Name))
}

func describe(identity string) string {
	switch owner, _, _ := strings.Cut(identity, "/"); owner {
	case "":
		return "another plugin file"
	case "npchost":
		return "the built-in behaviour"
	default:
		return fmt.Sprintf("the mod %.128q", owner)
	}
}
