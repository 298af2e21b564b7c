package shadow

import (
	"slices"

	"github.com/npchost/npchost/abi"
	"github.com/npchost/npchost/abi/geom"
	"github.com/npchost/npchost/conformance/internal/guard"
)

// topic is a set of the kinds of thing that a game does.
type topic uint8

const (
	ofTime topic = 1 << iota
	ofPeople
	ofLeads
	ofStrays // messages that are no lead
	ofSignals
	ofEndings
	ofParams
)

// idea makes a step of one kind, if that fits the world.
type idea struct {
	topic  topic
	weight int
	make   maker
}

var ideas = []idea{
	{ofTime, 12, (*director).awaitNext},
	{ofTime, 3, (*director).pauseAWhile},
	{ofPeople, 4, (*director).showOne},
	{ofPeople, 2, (*director).showSeveral},
	{ofPeople, 2, (*director).moveOne},
	{ofPeople, 2, (*director).approach},
	{ofPeople, 3, (*director).hideQuarry},
	{ofPeople, 1, (*director).hideOne},
	{ofPeople, 4, (*director).hideAll},
	{ofPeople, 1, (*director).shuffle},
	{ofLeads, 2, telling((*director).noise)},
	{ofLeads, 2, telling((*director).report)},
	{ofLeads, 1, (*director).severalLeads},
	{ofStrays, 2, telling((*director).stray)},
	{ofSignals, 2, telling((*director).shove)},
	{ofSignals, 2, telling((*director).signal)},
	{ofEndings, 2, cutting(abi.ReasonUnreachable)},
	{ofEndings, 1, cutting(abi.ReasonStuck)},
	{ofEndings, 1, cutting(abi.ReasonNearest)},
	{ofEndings, 1, (*director).barPoint},
	{ofParams, 1, (*director).retuneOne},
	{ofParams, 1, (*director).changePath},
}

func (d *director) awaitNext(w *world) (step, bool) {
	patience := 21.0
	if d.isPatient(w) {
		patience = 1000
	} else if w.timerLeft() > w.ticks(patience) && d.plan.span == short {
		patience = 130
	}
	return step{kind: await, ticks: w.ticks(patience)}, w.timerLeft() > 0 || w.reference.move.kind == walking
}

func (d *director) pauseAWhile(w *world) (step, bool) {
	s := step{kind: pause, ticks: w.ticks(d.number(d.spread(0.1, 2.5), 0, 30, w.seconds))}
	switch left := w.timerLeft(); {
	case d.isPatient(w) && d.oneIn(2):
		s.ticks = w.ticks(d.number(d.spread(20, 700), 10, 8000, 1))
	case w.episode.hasty && left > 0 && d.oneIn(2): // so that the next step meets the timer
		s.ticks = min(left-choose(d, 1, 1, 1, 2, 0), w.ticks(21))
	case d.oneIn(12):
		s.ticks = w.ticks(d.spread(3, 40))
	case left > 0 && d.oneIn(2): // to just before the timer, or some of the way
		s.ticks = min(choose(d, left-w.slack-2, d.IntN(left)), w.ticks(21))
	}
	return s, s.ticks > 0
}

// around returns a place at a distance from the guard.
func (d *director) around(distance float64) *place {
	offset := geom.Direction(choose(d, d.Between(0, 360), d.Between(0, 360), float64(90*d.IntN(4)))).Scale(distance)
	offset.Y = choose(d, 0, 0, 0, 1.5, 4, -3, d.coordinate(25))
	return &place{atGuard, offset}
}

// somewhere returns a place, most often a short walk away.
func (d *director) somewhere(w *world) *place {
	radius := w.reference.params.Get("arrive_radius").Number()
	switch d.IntN(22) {
	case 0:
		return d.around(d.spread(0.05, 1))
	case 1, 2:
		return d.around(radius + d.spread(8, choose(d, 30.0, 300)))
	case 3:
		return &place{anchor: choose(d, atLast, atLast, atHome, atOrigin)}
	case 4:
		return &place{atLast, d.around(d.spread(0.4, 3)).offset}
	case 5:
		return &place{choose(d, atLast, atHome), d.around(d.number(d.spread(1, 60), 0, 2000, 0.01)).offset}
	case 6:
		if d.plan.span == short {
			return &place{atOrigin, geom.XZ(d.coordinate(7), d.coordinate(-4))}
		}
	}
	return d.around(d.number(radius+d.spread(0.6, 9), 0.05, d.plan.span.reach(), 0.01))
}

func arranging(changes ...change) (step, bool) {
	return step{kind: arrange, changes: changes}, len(changes) > 0
}

func (d *director) shown(w *world, role int) change {
	c := change{role: role, view: inSight, to: d.somewhere(w), fenced: d.oneIn(12)}
	if d.oneIn(4) && slices.ContainsFunc(w.people, func(p *person) bool { return p.role == role }) {
		c.to = nil
	}
	return c
}

func (d *director) unseen(w *world, role int) change {
	c := change{role: role, view: choose(d, hidden, hidden, behind, beyond, gone)}
	switch {
	case c.view == beyond:
		c.to = d.around(1000)
	case d.oneIn(2):
		c.to = d.somewhere(w)
	}
	return c
}

func (d *director) showOne(w *world) (step, bool) {
	role := d.IntN(d.people)
	if slices.ContainsFunc(w.inSight(), func(p *person) bool { return p.role == role }) {
		return step{}, false
	}
	return arranging(d.shown(w, role))
}

// showSeveral sometimes puts two on one spot, where only their ids tell them apart, or nearly as far away.
func (d *director) showSeveral(w *world) (step, bool) {
	count, first := 2+d.IntN(2), d.IntN(d.people)
	if d.plan.span == short && d.oneIn(16) {
		count = d.count(crowd, 2, 3*crowd)
	}
	var changes []change
	for i := range count {
		changes = append(changes, d.shown(w, (first+i)%max(d.people, count)))
	}
	switch distance := d.spread(1, 12); d.IntN(6) {
	case 0, 1:
		changes[0].to = d.somewhere(w)
		changes[1].to = changes[0].to
	case 2:
		changes[0].to, changes[1].to = d.around(distance), d.around(distance+d.spread(0.01, 0.5))
	}
	return arranging(changes...)
}

func (d *director) moveOne(w *world) (step, bool) {
	people := w.inSight()
	if len(people) == 0 {
		return step{}, false
	}
	return arranging(change{role: choose(d, people...).role, view: inSight, to: d.somewhere(w)})
}

// approach puts someone just inside or outside the distances at which a catch begins and ends.
func (d *director) approach(w *world) (step, bool) {
	margin := choose(d, 0.02, 0.004)
	reach := w.reference.params.Get("catch_distance").Number()
	distance := choose(d, reach/2, reach-margin, reach-margin, reach+margin, reach+0.5-margin, reach+0.5+margin)
	c := change{role: d.IntN(d.people), view: choose(d, inSight, inSight, behind, behind, hidden), to: d.around(max(distance, 0.02))}
	if i := slices.IndexFunc(w.people, func(p *person) bool { return p.percepts[w.reference.side].inside != 0 }); i >= 0 && d.oneIn(2) {
		c.role, c.view = w.people[i].role, w.people[i].view
	}
	s, fits := arranging(c)
	if w.reference.stateName() == guard.Chase && d.oneIn(2) { // in, out to the edge, and in again
		for _, distance := range [...]float64{reach / 2, reach + 0.5 + choose(d, margin, -margin), reach / 2} {
			c.to = d.around(max(distance, 0.02))
			s.sequel = append(s.sequel, step{kind: arrange, changes: []change{c}})
		}
	}
	return s, fits
}

func (d *director) hideQuarry(w *world) (step, bool) {
	quarry := w.person(w.memory().Quarry)
	if quarry == nil {
		return step{}, false
	}
	return arranging(d.unseen(w, quarry.role))
}

func (d *director) hideOne(w *world) (step, bool) {
	others := slices.DeleteFunc(w.inSight(), func(p *person) bool { return p.id == w.memory().Quarry })
	if len(others) == 0 {
		return step{}, false
	}
	return arranging(d.unseen(w, choose(d, others...).role))
}

func (d *director) hideAll(w *world) (step, bool) {
	var changes []change
	for _, p := range w.inSight() {
		changes = append(changes, d.unseen(w, p.role))
	}
	return arranging(changes...)
}

// shuffle shows some and hides others on one tick.
func (d *director) shuffle(w *world) (step, bool) {
	var changes []change
	for role := range d.people {
		changes = append(changes, choose(d, d.shown, d.unseen)(w, role))
	}
	return arranging(changes...)
}

func telling(one func(*director, *world) news) maker {
	return func(d *director, w *world) (step, bool) { return step{kind: tell, news: []news{one(d, w)}}, true }
}

func (d *director) noise(w *world) news {
	n := news{kind: abi.Heard, name: d.word(noiseNames...), at: *d.somewhere(w), fenced: d.oneIn(8), screened: d.oneIn(3)}
	if n.screened {
		n.travelled = d.number(d.spread(1, 60), 0, 2000, 0.01)
	}
	return n
}

// sender returns a squad mate, or nil for one that has gone.
func (d *director) sender() *sender {
	if d.oneIn(8) {
		return nil
	}
	return &sender{at: *d.around(d.number(d.spread(1, 300), 0, 2000, 0.01)), mate: d.IntN(len(mateNames)), inView: d.oneIn(2)}
}

func (d *director) report(w *world) news {
	n := d.noise(w)
	n.kind, n.name, n.form, n.from = abi.Message, "sighting", d.pointForm(), d.sender()
	return n
}

func (d *director) severalLeads(w *world) (step, bool) {
	s := step{kind: tell}
	for range 2 + d.IntN(2) {
		s.news = append(s.news, d.lead(w))
	}
	return s, true
}

func (d *director) stray(w *world) news {
	n := d.report(w)
	if d.oneIn(2) {
		n.name, n.form = d.word(messageNames...), d.anyForm()
	} else {
		n.form = d.otherForm()
	}
	return n
}

func (d *director) shove(w *world) news {
	n := news{kind: abi.Signal}
	if d.oneIn(4) {
		n = d.signal(w)
	}
	n.name, n.at, n.fenced = abi.SignalShoved, *d.around(d.number(d.spread(0.3, 8), 0.05, 60, 0.01)), false
	return n
}

func (d *director) signal(w *world) news {
	n := d.report(w)
	n.kind, n.name, n.form = abi.Signal, d.word(signalNames...), d.anyForm()
	if d.oneIn(4) {
		n.from = nil
	}
	return n
}

func cutting(reason abi.Reason) maker {
	return func(_ *director, w *world) (step, bool) {
		return step{kind: cut, ending: reason}, w.canCut(reason)
	}
}

func (d *director) barPoint(*world) (step, bool) { return step{kind: bar, point: d.IntN(3)}, true }

func (d *director) changePath(w *world) (step, bool) {
	return step{kind: reroute}, w.otherPath() != nil
}

func (d *director) retuneOne(w *world) (step, bool) {
	name := choose(d, tunable...)
	switch jitter := w.wishes["move_delay_jitter"].Number(); {
	case w.wishes["hostile"].Equal(abi.Bool(false)):
		name = "hostile"
	case jitter > 0 && jitter < 0.1: // only a larger one shows what it has drawn
		name = "move_delay_jitter"
	}
	return d.retuneParam(w, name)
}

func (d *director) retuneParam(w *world, name string) (step, bool) {
	return step{kind: retune, param: name, value: d.value(name, w.episode.rate)}, w.isIdle(name)
}
