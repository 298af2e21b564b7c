package conformance

import (
	"context"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/npchost/npchost/abi"
	"github.com/npchost/npchost/conformance/internal/reach"
	"github.com/npchost/npchost/conformance/internal/trial"
)

func upgradeCheck() *check {
	return &check{
		name:    "upgrade",
		rule:    "A new version loads the saves of the old one, and goes on without a fault. Raise memory_version, and convert in reloaded.",
		needs:   needs{suite: func(s *suite) bool { return s.Against != nil }, scenario: isReach, health: started},
		run:     checkUpgrade,
		summary: summariseUpgrade,
	}
}

// isVersionOf reports whether a game would offer one plugin the other's memories.
func isVersionOf(newer, older *abi.Manifest) bool {
	isShared := func(name string) bool { return slices.Contains(older.Lineage, name) }
	isRelated := len(newer.Lineage) == 0 || len(older.Lineage) == 0 || slices.ContainsFunc(newer.Lineage, isShared)
	return isRelated && strings.EqualFold(path.Ext(newer.File), path.Ext(older.File))
}

// checkUpgrade saves the older version wherever a search finds it doing something new, and searches on from each save.
func checkUpgrade(ctx context.Context, c *checkRun) error {
	older := c.Against.Manifest()
	if c.search == nil || !isVersionOf(c.manifest, older) {
		return nil
	}
	if older.MemoryVersion > c.manifest.MemoryVersion {
		c.tries++
		c.note(&trial.Difference{
			Expected: fmt.Sprintf("a memory_version of at least %d", older.MemoryVersion),
			Actual:   fmt.Sprintf("%d, so each NPC of a save starts afresh", c.manifest.MemoryVersion),
		})
		return nil
	}
	before, err := reach.Search(ctx, reach.Setup{World: c.scenario.Cast(c.actor(c.Against)), Survey: surveyOf(c.Against), Given: c.Params, Lessons: c.lessons})
	if err != nil {
		return fmt.Errorf("%s: %w", older.File, err)
	}
	if c.tries = len(before.Saves); c.tries == 0 {
		return nil
	}
	c.upgraded, err = reach.Search(ctx, reach.Setup{World: c.config, Survey: c.survey, Lessons: c.lessons, From: before.Saves})
	if err == nil {
		c.coverage.Add(c.upgraded.Coverage)
	}
	return err
}

// summariseUpgrade leaves out what goes wrong in a new game too.
func summariseUpgrade(t *tally) Result {
	if !isVersionOf(t.manifest, t.Against.Manifest()) {
		return Result{Status: Skipped, Detail: "the other is of another runtime or another mod, so no game would pass its memories on"}
	}
	result, searched := t.result(Failed, "it goes on from "+count(t.tries(), "save")+" of the other"), t.reached()
	if searched == nil || searched.upgraded == nil {
		return result
	}
	list := faultList{rule: t.check.rule}
	for _, r := range t.scenarioRuns() {
		list.ignored = append(list.ignored, r.faults...)
	}
	for _, trouble := range searched.search.Troubles {
		list.ignored = append(list.ignored, mishapOf(trouble))
	}
	for _, pass := range []struct {
		madeUp bool
		status Status
	}{{false, Failed}, {true, Warned}} {
		for _, trouble := range searched.upgraded.Troubles {
			if trouble.MadeUp == pass.madeUp {
				list.add(searched, []mishap{mishapOf(trouble)})
			}
		}
		if len(list.findings) > 0 && result.Status == Passed {
			result.Status = pass.status
		}
	}
	if result.Findings = list.findings; len(list.findings) > 0 {
		result.Detail = "after a save of the other it goes wrong in " + count(len(list.findings), "place")
	}
	return result
}
