package scene

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/npchost/npchost/abi/diag"
	"github.com/npchost/npchost/abi/geom"
	"github.com/npchost/npchost/host"
	"github.com/npchost/npchost/navcore/mesh"
)

// LintIslands returns one warning of the large pieces of ground on a level of triangles that
// nobody can reach, or nil. It is no mistake, since a roof is such an island too.
func (s *Scene) LintIslands() error {
	const leastArea, mostShown = 8, 3
	ground, err := s.config.Level.Mesh(host.NPC{}.Size())
	if err != nil {
		return nil //nolint:nilerr // a grid has none
	}
	var unreached []mesh.Island
	inhabited := s.inhabited(ground)
	for number, island := range ground.Islands() {
		if !inhabited[number] && island.Area >= leastArea {
			unreached = append(unreached, island)
		}
	}
	slices.SortStableFunc(unreached, func(a, b mesh.Island) int { return cmp.Compare(b.Area, a.Area) })
	if len(inhabited) == 0 && len(unreached) > 0 {
		unreached = unreached[1:] // the largest is the level
	}
	if len(unreached) == 0 {
		return nil
	}
	var places []string
	for _, island := range unreached[:min(len(unreached), mostShown)] {
		places = append(places, fmt.Sprintf("%.0f square metres at (%.1f, %.1f, %.1f)", island.Area, island.At.X, island.At.Y, island.At.Z))
	}
	subject := "an island of ground"
	if len(unreached) > 1 {
		subject = fmt.Sprintf("%d islands of ground", len(unreached))
	}
	if len(unreached) > mostShown {
		places = append(places, "and smaller ones")
	}
	return diag.Errorf(s.loaded.home.shown(s.loaded.file), 0, "%s cannot be reached: %s", subject, strings.Join(places, ", "))
}

// inhabited returns the numbers of the islands on which someone starts, or to which a player teleports.
func (s *Scene) inhabited(ground *mesh.Mesh) map[int]bool {
	numbers := map[int]bool{}
	add := func(p geom.Vec3) { numbers[ground.IslandAt(s.config.Level.OnGround(p))] = true }
	for _, npc := range s.config.NPCs {
		add(npc.At)
	}
	for _, player := range s.config.Players {
		add(player.At)
		for _, step := range player.Script {
			if step.Teleport != nil {
				add(*step.Teleport)
			}
		}
	}
	delete(numbers, -1)
	return numbers
}
