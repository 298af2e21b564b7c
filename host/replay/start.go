package replay

import (
	"errors"
	"fmt"
	"reflect"
	"slices"

	"github.com/npchost/npchost/abi"
	"github.com/npchost/npchost/host"
	"github.com/npchost/npchost/host/scene"
)

// headerOf says how to make a world again from its scene, or why that cannot be done.
func headerOf(s *scene.Scene, world *host.World) (header, error) {
	h := header{Revision: host.Revision, TickRate: world.TickRate(), Limits: limits(world.Limits()), Start: world.Tick(), Hash: world.Hash()}
	if err := checkCode(s, world); err != nil {
		return h, err
	}
	config := s.Config()
	config.Limits = world.Limits()
	if world.Tick() > 0 {
		config.NPCs, config.Players = nil, nil // the save has them
	}
	fresh, err := host.New(config)
	if err != nil {
		return h, err
	}
	defer fresh.Close()
	switch {
	case !fresh.Level().Equal(world.Level()):
		err = errors.New("the world's level is not the scene's; give it to the scene as Options.Level")
	case !slices.EqualFunc(fresh.Markers(), world.Markers(), sameButForClaims) && !hasEditedMarkers(config, world):
		err = errors.New("the world's markers are not the scene's; give them to the scene as objects of Options.Level")
	case !reflect.DeepEqual(fresh.Cues(), world.Cues()):
		err = errors.New("the world's cues are not the scene's; give the others to Step as inputs")
	case fresh.Hash() != h.Hash:
		h.Save, err = world.Save()
	}
	return h, err
}

// checkCode also makes the scene read each behaviour's files, so that they are packed.
func checkCode(s *scene.Scene, world *host.World) error {
	for _, usage := range world.Usage() {
		plugin, err := s.Config().Library.Plugin(usage.Behaviour)
		if err == nil && plugin.Manifest().Digest != world.Manifest(usage.Behaviour).Digest {
			err = errors.New("bring the world up to date with Scene.Changes")
		}
		if err != nil {
			return fmt.Errorf("the world's code for %.128q is not the scene's: %w", usage.Behaviour, err)
		}
	}
	return nil
}

// hasEditedMarkers reports whether a world's markers are a config's, but for what its save holds.
func hasEditedMarkers(config host.Config, world *host.World) bool {
	saved, err := world.Save()
	if err != nil {
		return false
	}
	restored, err := host.Restore(config, saved, host.RestoreOptions{})
	if err != nil {
		return false
	}
	defer restored.Close()
	return slices.EqualFunc(restored.Markers(), world.Markers(), sameButForClaims)
}

func sameButForClaims(a, b *abi.Marker) bool {
	unclaimed := *b
	unclaimed.Free = a.Free
	return reflect.DeepEqual(*a, unclaimed)
}
