package conformance

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/npchost/npchost/abi"
	"github.com/npchost/npchost/abi/diag"
	"github.com/npchost/npchost/conformance/internal/reach"
	"github.com/npchost/npchost/conformance/internal/scenario"
	"github.com/npchost/npchost/conformance/internal/spy"
	"github.com/npchost/npchost/conformance/internal/trial"
	"github.com/npchost/npchost/host"
)

// Scene is a world of the game's own, or of a mod's. Every check runs in it too, and
// its cues show what the game really sends.
type Scene struct {
	// Name is its file, as messages show it. Its scenario is "scene:" and that name.
	Name string
	// Config has its own library. If no NPC has the plugin, the first one is given it.
	Config host.Config
	// Seconds is how long it runs. 0 means until 10 s after its last cue, and at least 30 s.
	Seconds float64
}

// Uses reports whether one of the scene's NPCs has a plugin, or another version of it.
func (s Scene) Uses(plugin abi.Plugin) bool {
	return len(scenario.BehavioursOf(s.Config, plugin.Manifest())) > 0
}

// scenarioOf also reports whether the plugin has been given a part that was another's.
func (s *suite) scenarioOf(scene Scene) (sc scenario.Scenario, isGuest bool) {
	return scenario.FromScene(diag.Printable(scene.Name), scene.Config, scene.Seconds, s.manifest)
}

// allScenarios puts the game's own before the suite's search and soak, which take the longest.
func (s *suite) allScenarios() ([]scenario.Scenario, error) {
	all, err := scenario.All()
	if err != nil {
		return nil, err
	}
	var own []scenario.Scenario
	for _, scene := range s.Scenes {
		sc, _ := s.scenarioOf(scene)
		switch {
		case scene.Config.Level == nil || !(scene.Seconds >= 0):
			return nil, fmt.Errorf("the scene %q needs a level, and seconds that are not below 0", scene.Name)
		case len(scenario.NPCsOf(scene.Config)) > 0: // without any, its cues still teach
			own = append(own, sc)
		}
	}
	return slices.Insert(all, slices.IndexFunc(all, func(sc scenario.Scenario) bool { return isReach(&sc) }), own...), nil
}

// facts returns those that the game's scenes start with.
func (s *suite) facts() (facts scenario.Facts) {
	for _, scene := range s.Scenes {
		sc, _ := s.scenarioOf(scene)
		facts.Learn(sc.World)
	}
	return facts
}

// learnFromScenes finds what the game really sends.
func (s *suite) learnFromScenes(ctx context.Context) ([]reach.Lesson, error) {
	var lessons lessonList
	for _, scene := range s.Scenes {
		sc, isGuest := s.scenarioOf(scene)
		lessons.addCues(sc.World, isGuest)
		if !s.handles(abi.Message) {
			continue
		}
		// What other plugins send shows only when they run.
		spied := spy.On(s.plugin, len(s.survey.Blocks))
		own := map[abi.EntityID]bool{}
		spied.Called = func(call *spy.Call) {
			own[call.Self.ID] = true
			if event := call.Event; event.Kind == abi.Message && !own[event.Entity.ID] {
				lessons.add(reach.Lesson{Kind: abi.Message, Name: event.Name, Data: event.Data})
			}
		}
		config := scenario.Replace(sc.Cast(s.actor(s.plugin)), spied)
		if _, _, err := record(ctx, config, trial.Plan{Ticks: sc.Ticks()}); err != nil {
			return nil, err
		}
	}
	return lessons, nil
}

type lessonList []reach.Lesson

// add keeps a few of each name, since each is then sent in every state.
func (l *lessonList) add(lesson reach.Lesson) {
	const most, mostOfAName = 100, 6
	namesakes := 0
	for _, old := range *l {
		if old.Kind != lesson.Kind || old.Name != lesson.Name || old.IsForOthers != lesson.IsForOthers {
			continue
		}
		if old.Data.Equal(lesson.Data) && old.From == lesson.From {
			return
		}
		namesakes++
	}
	if len(*l) < most && namesakes < mostOfAName {
		*l = append(*l, lesson)
	}
}

// addCues takes all signals to be meant for a guest, which could stand in for any NPC.
func (l *lessonList) addCues(world host.Config, isGuest bool) {
	npcs := scenario.NPCsOf(world)
	for _, cue := range world.Cues {
		switch input := cue.Input.(type) {
		case host.Noise:
			l.add(reach.Lesson{Kind: abi.Heard, Name: input.Name})
		case host.SetFact:
			l.add(factLesson(input, npcs))
		case host.Signal:
			isRead := slices.ContainsFunc(npcs, func(n host.NPC) bool { return n.Behaviour == scenario.Subject && reads(n, input) })
			lesson := reach.Lesson{Kind: abi.Signal, Name: input.Name, Data: input.Data, IsForOthers: !isGuest && !isRead}
			if input.From != "" {
				isNPC := slices.ContainsFunc(npcs, func(n host.NPC) bool { return strings.EqualFold(n.Name, input.From) })
				lesson.From = abi.Entity{ID: 1, Player: !isNPC}
			}
			l.add(lesson)
		}
	}
}

func reads(n host.NPC, signal host.Signal) bool {
	switch {
	case signal.To != "":
		return strings.EqualFold(n.Name, signal.To)
	case signal.Tag != "":
		return slices.ContainsFunc(n.Tags, func(tag string) bool { return strings.EqualFold(tag, signal.Tag) })
	}
	return signal.Squad == "" || strings.EqualFold(n.Squad, signal.Squad)
}

func factLesson(set host.SetFact, npcs []host.NPC) reach.Lesson {
	lesson := reach.Lesson{Kind: abi.Changed, Name: set.Key, Data: set.Value}
	if set.Of != "" {
		i := slices.IndexFunc(npcs, func(n host.NPC) bool { return strings.EqualFold(n.Name, set.Of) })
		lesson.From, lesson.IsForOthers = abi.Entity{ID: 1, Player: i < 0}, i >= 0 && npcs[i].Behaviour != scenario.Subject
	}
	return lesson
}
