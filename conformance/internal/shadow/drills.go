package shadow

import (
	"slices"

	"github.com/npchost/npchost/abi"
	"github.com/npchost/npchost/conformance/internal/guard"
)

// drill makes one thing happen hundreds of times in a row, for the mistakes that count.
type drill struct {
	// In each state the game does the first of these that fits, or else waits.
	patrol, notice, chase, giveUp []maker
	// endless names the time that does not run out.
	endless  string
	peaceful bool
	// points holds the lengths that the path may have, if that matters.
	points []int
	// steps is how many one round takes.
	steps int
}

// maker makes a step, if that fits the world.
type maker = func(*director, *world) (s step, fits bool)

func firstOf(makers ...maker) []maker { return makers }

var (
	lead     = firstOf(telling((*director).lead))
	sighting = firstOf((*director).showOne)
	loss     = firstOf((*director).hideAll)
	blink    = firstOf((*director).hideAll, (*director).showOne)
	ignored  = firstOf(telling((*director).anythingIgnored))
	block    = firstOf((*director).blockWalk)
)

// A path changes once in an episode, so these need many episodes.
var (
	losingPoints = drill{steps: 1, patrol: firstOf((*director).shortenWhenFailing, (*director).blockOften), points: []int{4, 6}}
	gainingAPath = drill{steps: 1, patrol: firstOf((*director).leadInPause, (*director).blockWalk), notice: firstOf((*director).changePath), points: []int{0}}
)

// guardDrills are of what the profile alert leaves to the plugin.
var guardDrills = []drill{
	{steps: 1},
	{steps: 2},
	{steps: 2, patrol: block, points: []int{abi.MaxPathPoints}},
	{steps: 2, patrol: block, points: []int{40, 70, 130}},
	{steps: 3, patrol: block, points: []int{1, 2, 3}},
	{steps: 2, patrol: block, points: []int{4, 5, 6}},
	{steps: 2, patrol: block, points: []int{7, 9, 12}},
	{steps: 3, patrol: block, points: []int{0}},
	{steps: 3, patrol: firstOf((*director).endWalk), points: []int{2, 3, 4}},
	gainingAPath,
	{steps: 1, patrol: lead, peaceful: true},
	{steps: 2, patrol: blink, peaceful: true},
	losingPoints,
	{steps: 2, patrol: firstOf((*director).shoveAtRest), points: []int{0}},
	{steps: 2, patrol: firstOf((*director).shoveAtRest), points: []int{1}},
	{steps: 3, patrol: ignored, points: []int{3}},
	{steps: 1, patrol: ignored, points: []int{0}},
	{steps: 2, patrol: lead, notice: ignored, endless: "notice_time"},
	{steps: 2, patrol: sighting, chase: ignored},
	{steps: 2, patrol: sighting, chase: slices.Concat(loss, ignored), endless: "give_up_time"},
	{steps: 2, patrol: lead, giveUp: ignored, endless: "look_time"},
}

var alertDrills = []drill{
	{steps: 4, patrol: lead},
	{steps: 6, patrol: sighting, chase: loss},
	{steps: 6, patrol: firstOf((*director).showClose), notice: loss},
	{steps: 7, patrol: sighting, chase: firstOf((*director).catchOnce, (*director).hideAll)},
	{steps: 3, patrol: sighting, chase: loss, giveUp: sighting},
	{steps: 1, patrol: lead, notice: lead, endless: "notice_time"},
	{steps: 2, patrol: sighting, notice: blink, endless: "notice_time"},
	{steps: 2, patrol: sighting, chase: blink, endless: "give_up_time"},
	{steps: 2, patrol: sighting, chase: firstOf((*director).catchOnce, (*director).release), endless: "give_up_time"},
	{steps: 1, patrol: sighting, chase: firstOf((*director).hideAll, telling((*director).report)), endless: "give_up_time"},
	{steps: 1, patrol: lead, giveUp: lead},
	{steps: 2, patrol: lead, giveUp: firstOf((*director).leadAtRest)},
	{steps: 3, patrol: lead, giveUp: firstOf((*director).endWalk, (*director).leadAtRest)},
}

// drillPlans returns this search's share of the drills. Each goes past 256 rounds, or past the plugin's own numbers.
func (d *director) drillPlans(alertOnly bool) (plans []plan) {
	const usualRounds, mostSteps, afterwards = 270, 5000, 40
	drills := slices.Repeat(alertDrills, 2)
	if !alertOnly {
		drills = append(drills, guardDrills...)
	}
	// Brief ones have any parameters and path, for a mistake that needs those as well as a count.
	for range 32 {
		dr := &drills[len(alertDrills)+d.IntN(len(drills)-len(alertDrills))]
		steps := dr.steps * choose(d, 3, 5, 8, 13, 13)
		plans = append(plans, plan{span: short, steps: steps + 10, ticks: 3000, drill: dr, drilled: steps})
	}
	for i := d.index; i < len(drills); i += Searches {
		rounds := usualRounds
		if i >= len(alertDrills) { // an alert's drill comes twice, and only once at length
			rounds = max(rounds, int(d.highest(float64(mostSteps/drills[i].steps))*1.1))
		}
		steps := rounds * drills[i].steps
		plans = append(plans, plan{span: long, steps: steps + afterwards, ticks: 40 * steps, drill: &drills[i], drilled: steps})
	}
	return plans
}

func pathPlans(alertOnly bool) []plan {
	if alertOnly {
		return nil
	}
	return slices.Repeat([]plan{
		{span: long, steps: 60, ticks: 3000, drill: &losingPoints, drilled: 60},
		{span: long, steps: 20, ticks: 3000, drill: &gainingAPath, drilled: 20},
	}, 2)
}

// retuneDrills change a parameter between two moves of one state. The last is of the calm state.
var retuneDrills = []drill{
	{patrol: sighting, chase: firstOf(retuning("chase_speed"), (*director).hideAll, (*director).showAtRest), endless: "give_up_time"},
	{patrol: lead, giveUp: firstOf(retuning("speed", "arrive_radius"), (*director).leadAtRest)},
	{patrol: firstOf(retuning("speed", "arrive_radius"))},
}

func retunePlans(alertOnly bool) (plans []plan) {
	const steps = 16
	for i := range retuneDrills {
		if !alertOnly || i < len(retuneDrills)-1 {
			plans = append(plans, plan{span: long, steps: steps, ticks: 1000, drill: &retuneDrills[i], drilled: steps})
		}
	}
	return plans
}

// vigilPlans leave a guard alone for over an hour, some way into a drill.
func (d *director) vigilPlans() (plans []plan) {
	for range 4 {
		drilled, seconds := d.IntN(7), choose(d, 3700, max(d.highest(20_000)*1.1, d.spread(100, 1000)))
		plans = append(plans, plan{
			span: ages, steps: drilled + 12, ticks: noEnd, drill: &alertDrills[d.IntN(len(alertDrills))], drilled: drilled, vigil: seconds,
		})
	}
	return plans
}

// prepare sets parameters with which every round shows all that the guard does.
func (dr *drill) prepare(d *director, e *episode) {
	e.params = map[string]abi.Value{"speed": abi.Number(8), "chase_speed": abi.Number(11), "arrive_radius": abi.Number(0.1)}
	for _, name := range times {
		e.params[name] = abi.Number(choose(d, 0.8, 1, 1.6, 2.4))
	}
	if dr.steps == 1 || dr.patrol != nil && d.oneIn(2) { // a pause at a point takes a step
		delete(e.params, "move_delay")
		delete(e.params, "move_delay_jitter")
	}
	dr.insist(e, 3600)
	count := choose(d, 3, 7) // which divide no round number
	switch {
	case dr.points != nil:
		count, e.params["speed"] = choose(d, dr.points...), abi.Number(2) // too slow to arrive by chance
	case d.plan.vigil > 0:
		count, e.params["speed"] = choose(d, 0, 1, count), abi.Number(choose(d, 0.01, 2))
	}
	d.layPath(e, count, 15)
}

// insist sets the parameters without which it is no drill.
func (dr *drill) insist(e *episode, endless float64) {
	e.params["hostile"] = abi.Bool(!dr.peaceful)
	if dr.endless != "" {
		e.params[dr.endless] = abi.Number(endless)
	}
}

func (dr *drill) next(d *director, w *world) step {
	byState := map[string][]maker{guard.Patrol: dr.patrol, guard.Notice: dr.notice, guard.Chase: dr.chase, guard.GiveUp: dr.giveUp}
	for _, idea := range byState[w.reference.stateName()] {
		if s, fits := idea(d, w); fits {
			return s
		}
	}
	if s, fits := d.awaitNext(w); fits {
		return s
	}
	s, _ := telling((*director).shove)(d, w) // a guard at its post needs a reason to walk
	return s
}

func (d *director) lead(w *world) news { return choose(d, d.noise, d.report)(w) }

func (d *director) anythingIgnored(w *world) news {
	return choose(d, d.stray, d.stray, d.signal, d.signal, d.signal, d.shove)(w)
}

func (d *director) leadAtRest(w *world) (step, bool) {
	return step{kind: tell, news: []news{d.lead(w)}}, w.reference.move.kind == standing
}

func (d *director) showAtRest(w *world) (step, bool) {
	s, fits := d.showClose(w)
	return s, fits && w.reference.move.kind == standing
}

// retuning changes one of some parameters, unless the last step did.
func retuning(names ...string) maker {
	return func(d *director, w *world) (step, bool) {
		s, fits := d.retuneParam(w, choose(d, names...))
		played := w.episode.steps
		return s, fits && len(played) > 0 && played[len(played)-1].kind != retune
	}
}

func (d *director) leadInPause(w *world) (step, bool) {
	return step{kind: tell, news: []news{d.lead(w)}}, w.timerLeft() > 0
}

func (d *director) shoveAtRest(w *world) (step, bool) {
	return step{kind: tell, news: []news{d.shove(w)}}, w.reference.move.kind == standing
}

func (d *director) blockWalk(w *world) (step, bool) {
	return cutting(choose(d, abi.ReasonUnreachable, abi.ReasonUnreachable, abi.ReasonStuck))(d, w)
}

func (d *director) endWalk(w *world) (step, bool) {
	return choose(d, (*director).blockWalk, (*director).blockWalk, cutting(abi.ReasonNearest))(d, w)
}

func (d *director) blockOften(w *world) (step, bool) {
	s, fits := d.blockWalk(w)
	return s, fits && !d.oneIn(5)
}

func (d *director) shortenWhenFailing(w *world) (step, bool) {
	s, fits := d.changePath(w)
	return s, fits && int(w.memory().Failures) >= len(w.points())/2
}

func (d *director) showClose(*world) (step, bool) {
	return arranging(change{view: inSight, to: d.around(d.spread(2, 6))})
}

func (d *director) catchOnce(w *world) (step, bool) {
	quarry := w.person(w.memory().Quarry)
	if quarry == nil || quarry.percepts[w.reference.side].inside != 0 {
		return step{}, false
	}
	return arranging(change{role: quarry.role, view: inSight, to: d.around(0.5)})
}

func (d *director) release(w *world) (step, bool) {
	var changes []change
	for _, p := range w.inSight() {
		changes = append(changes, change{role: p.role, view: inSight, to: d.around(9)})
	}
	return arranging(changes...)
}
