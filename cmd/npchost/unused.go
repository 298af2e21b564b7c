package main

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/npchost/npchost/abi/diag"
	"github.com/npchost/npchost/host"
	"github.com/npchost/npchost/host/replay"
	"github.com/npchost/npchost/host/scene"
)

// warnIfUnused speaks up when --mod changes nothing, because its behaviours have other
// names than the NPCs'. One that is used may need the rest, so then it says nothing.
func (a *app) warnIfUnused(mods, used []string) {
	if len(mods) == 0 {
		return
	}
	library, err := scene.NewLibrary(a.sceneOptions(mods))
	if err != nil {
		return // they depend on a mod that came another way
	}
	var supplied []string
	for _, origin := range library.List() {
		if origin.Mod == "" {
			continue
		}
		if slices.ContainsFunc(used, func(name string) bool { return diag.Fold(name) == diag.Fold(origin.Name) }) {
			return
		}
		supplied = append(supplied, origin.Name)
	}
	if len(supplied) > 0 {
		fmt.Fprintln(a.stderr, diag.Printable(fmt.Sprintf(
			"warning: no NPC has a behaviour from --mod (%.200s); a mod's file replaces the behaviour of its own name", strings.Join(supplied, ", "))))
	}
}

// warnOfUnusedIn is warnIfUnused for a scene, and names the mods' NPCs that have no place in it.
func (a *app) warnOfUnusedIn(s *scene.Scene, mods, running []string) {
	if len(mods) > 0 {
		a.reportAs("warning: ", s.LintModNPCs())
	}
	a.warnIfUnused(mods, append(behavioursIn(s), running...))
}

func behavioursIn(s *scene.Scene) (names []string) {
	for _, npc := range s.Config().NPCs {
		names = append(names, npc.Behaviour)
	}
	for _, cue := range s.Config().Cues {
		if npc, isSpawn := cue.Input.(host.NPC); isSpawn {
			names = append(names, npc.Behaviour)
		}
	}
	return names
}

func behavioursRunning(world *host.World) (names []string) {
	for _, usage := range world.Usage() {
		if usage.NPCs > 0 {
			names = append(names, usage.Behaviour)
		}
	}
	return names
}

// behavioursRecorded leaves off a plugin file's folder and ending, since in a replay a
// mod replaces such a file too.
func (a *app) behavioursRecorded(recording *replay.Recording) (names []string) {
	for _, bundle := range recording.Scenes() {
		if s, err := bundle.Load(a.sceneOptions(nil)); err == nil {
			names = append(names, behavioursIn(s)...)
		}
	}
	for frame := range recording.Frames() {
		for _, input := range frame.Inputs {
			switch input := input.(type) {
			case host.NPC:
				names = append(names, input.Behaviour)
			case host.Update:
				names = append(names, input.NPC.Behaviour)
			}
		}
	}
	for i, name := range names {
		names[i] = strings.TrimSuffix(path.Base(name), path.Ext(name))
	}
	return names
}
