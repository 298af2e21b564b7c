package conformance

import (
	"context"
	"slices"

	"github.com/npchost/npchost/abi"
	"github.com/npchost/npchost/conformance/internal/reach"
	"github.com/npchost/npchost/conformance/internal/scenario"
)

// The scenario "reach" is a search, whose finds several checks report.

func isReach(sc *scenario.Scenario) bool { return sc.Name == scenario.Reach }

func surveyOf(plugin abi.Plugin) abi.Survey {
	if surveyor, canSurvey := plugin.(abi.Surveyor); canSurvey {
		return surveyor.Survey()
	}
	return abi.Survey{}
}

func (r *scenarioRun) searchForCode(ctx context.Context) (err error) {
	if r.lessons, err = r.learnFromScenes(ctx); err != nil {
		return err
	}
	r.search, err = reach.Search(ctx, reach.Setup{World: r.config, Survey: r.survey, Given: r.Params, Lessons: r.lessons, Facts: r.facts(), IsBrief: r.Profile != ""})
	if err != nil {
		r.noteRefusal(refusalOf(0, err))
		return ctx.Err()
	}
	r.coverage.Add(r.search.Coverage)
	for _, trouble := range r.search.Troubles {
		switch {
		case trouble.MadeUp:
			r.suspicions = append(r.suspicions, mishapOf(trouble))
		case trouble.Sort == reach.Faulted && !hasPlace(r.faults, trouble.Place):
			r.faults = append(r.faults, mishapOf(trouble))
		}
	}
	return nil
}

func mishapOf(trouble reach.Trouble) mishap {
	return mishap{trouble.Fault, trouble.Story, trouble.Others}
}

// noteTrouble takes the first real trouble of the search's that is this check's business.
func (c *checkRun) noteTrouble(isOwn func(reach.Trouble) bool) {
	if c.search == nil || c.found != nil {
		return
	}
	if i := slices.IndexFunc(c.search.Troubles, func(t reach.Trouble) bool { return !t.MadeUp && isOwn(t) }); i >= 0 {
		c.found = c.findingOf(c.check.rule, new(mishapOf(c.search.Troubles[i])))
	}
}

// reached returns the run that made the search, or nil.
func (t *tally) reached() *scenarioRun {
	for _, c := range t.runs {
		if c.search != nil {
			return c.scenarioRun
		}
	}
	return nil
}
