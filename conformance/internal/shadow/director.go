package shadow

import (
	"github.com/npchost/npchost/abi"
	"github.com/npchost/npchost/abi/geom"
)

// director makes up episodes. Of a few steps that it thinks of, it takes the one that the
// reference has met least often in its present situation, and after the step before.
type director struct {
	geom.Rand
	clues
	index    int
	episodes int
	tried    map[attempt]int
	logs     map[float64]float64

	// The rest is of the present episode.
	plan    plan
	ideas   []int // indexes of ideas, each as often as its weight
	last    int   // the idea of the step before
	people  int
	repeats []step
	// credulity is how seldom a number is one of the clues.
	credulity int
}

// situation is what decides which branch of the reference an event takes.
type situation struct {
	state                    int
	previous                 string
	move                     moveKind
	timed, quarry, sighted   bool
	peaceful, lastTry        bool
	points, failures, inView int
}

type attempt struct {
	situation
	before, idea int
}

func newDirector(index int, c clues) *director {
	return &director{Rand: geom.NewRand(uint64(index), "search"), index: index, clues: c, tried: map[attempt]int{}, logs: map[float64]float64{}}
}

func (d *director) oneIn(n int) bool { return d.IntN(n) == 0 }

func choose[T any](d *director, among ...T) T { return among[d.IntN(len(among))] }

// spread returns a round number between two, as likely in each power of ten as in the next.
func (d *director) spread(low, high float64) float64 {
	return hundredths(geom.Exp(d.Between(d.log(low), d.log(high))))
}

// log keeps its answers, since the same few bounds come again and again.
func (d *director) log(x float64) float64 {
	y, known := d.logs[x]
	if !known {
		y = geom.Log(x)
		d.logs[x] = y
	}
	return y
}

func hundredths(x float64) float64 { return float64(int(x*100)) / 100 }

func (w *world) situation() situation {
	a, memory, points := &w.reference, w.memory(), len(w.points())
	s := situation{
		state: a.state, previous: w.previous, move: a.move.kind, timed: len(a.timers) > 0,
		quarry: memory.Quarry != 0, sighted: memory.Sighted, peaceful: a.params.Get("hostile").Equal(abi.Bool(false)),
		inView: min(len(w.inSight()), 2),
	}
	if a.stateName() == a.manifest.Initial {
		s.points, s.lastTry = min(points, 3), int(memory.Failures)+1 >= points
	}
	s.failures = min(int(memory.Failures), 1)
	return s
}

func (w *world) inSight() (people []*person) {
	for _, p := range w.people {
		if p.view == inSight {
			people = append(people, p)
		}
	}
	return people
}

// isPatient reports whether the episode has time for a wait of many minutes.
func (d *director) isPatient(w *world) bool { return w.tick < d.plan.patience }

// next returns the episode's next step.
func (d *director) next(w *world) step {
	switch played := len(w.episode.steps); {
	case played < d.plan.drilled:
		return d.plan.drill.next(d, w)
	case played == d.plan.drilled && d.plan.vigil > 0:
		return step{kind: pause, ticks: w.ticks(d.plan.vigil)}
	case d.isPatient(w) && w.timerLeft() > w.ticks(60) && !d.oneIn(4):
		return step{kind: await, ticks: w.timerLeft()}
	}
	if len(d.repeats) == 0 && d.plan.span == long && d.plan.drill == nil && d.oneIn(25) {
		d.repeatLastSteps(w.episode.steps)
	}
	if len(d.repeats) > 0 {
		s := d.repeats[0]
		d.repeats = d.repeats[1:]
		return s
	}
	const candidates = 3
	now := w.situation()
	best, fewest := step{kind: pause, ticks: 1}, -1
	var bestTries [2]attempt
	for found, left := 0, 8*candidates; found < candidates && left > 0; left-- {
		i := choose(d, d.ideas...)
		s, fits := ideas[i].make(d, w)
		if !fits {
			continue
		}
		found++
		tries := [...]attempt{{now, -1, i}, {situation{state: now.state, quarry: now.quarry}, d.last, i}}
		if count := (d.tried[tries[0]] + d.tried[tries[1]]) * 4 / ideas[i].weight; fewest < 0 || count < fewest {
			best, fewest, bestTries = s, count, tries
		}
	}
	d.tried[bestTries[0]]++
	d.tried[bestTries[1]]++
	d.last, d.repeats = bestTries[0].idea, best.sequel
	if w.episode.hasty {
		return d.crowded(w, best)
	}
	return best
}

// crowded may put a lead on the tick of a change of sight.
func (d *director) crowded(w *world, s step) step {
	if s.kind == arrange && d.oneIn(3) {
		s.news = []news{d.lead(w)}
	}
	return s
}

// repeatLastSteps finds the mistakes that show only the nth time in a row.
func (d *director) repeatLastSteps(steps []step) {
	motif := steps[max(len(steps)-choose(d, 1, 1, 2, 2, 2, 3, 4, 6, 8), 0):]
	for range choose(d, 3, 4, 6, 12, 12, 35) {
		d.repeats = append(d.repeats, motif...)
	}
}
