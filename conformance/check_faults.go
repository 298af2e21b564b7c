package conformance

import "context"

func faultsCheck() *check {
	return &check{
		name: "faults",
		rule: "A handler never faults.",
		run: func(_ context.Context, c *checkRun) error {
			c.tries++
			c.note(c.firstTrouble)
			return nil
		},
		summary: func(t *tally) Result {
			// Each fault has its own cause, so one does not stand for the rest.
			sameCause := func(a, b Finding) bool { return a.Actual == b.Actual }
			return t.groupedResult(Failed, count(t.tries(), "scenario")+" run", sameCause)
		},
	}
}
